/* Criterion measures the wall time of one thread, so each tick is a slice of that thread's time.
 * It goes in equal parts to the threads that are working, or to that thread if it only waits. */
#include "profile/sampler.h"

#include "profile/threads.h"
#include "profile/unwinder.h"
#include "stats/order.h"
#include "util/clock.h"
#include "util/number.h"

#include <math.h>
#include <string.h>
#include <sys/timerfd.h>
#include <unistd.h>

enum { ENOUGH_TICKS = 4000, FEWEST_TICKS = 20, MAX_WORKERS = 8, CLOCK_SLOTS = 256 };
#define PERIOD_S 200e-6
#define SEARCH_PERIOD_S 2e-3
/* Being stopped and let go costs a thread less than this. One that has used no more since its last
 * sample was waiting for a core, and would only give the same stack again. */
#define PROGRESS_NS 30e3

struct thread_clock {
    pid_t id;
    double cpu_ns, released_s;
};

struct sampler {
    struct arena *arena;
    struct arena scratch; /* for one tick */
    struct child child;
    int timer;
    uint64_t random;
    double deadline_s;
    pid_t pid;
    pid_t timing_thread; /* the one inside Criterion's `iter`; 0 until it is seen there */
    int refusal;         /* ptrace's errno */
    bool was_allowed;
    struct unwinder unwinder;
    struct thread_clock clocks[CLOCK_SLOTS];
    struct samples *samples;
};

/* A thread at one tick. */
struct sighting {
    struct stack stack;
    bool is_timing, running, progressed;
    double overrun_s; /* how long it ran on after it was told to stop */
};
struct sightings LIST_OF(struct sighting);

const char *sampler_unavailable(void)
{
    return elfutils_load() ? NULL
                           : "libdw.so.1, which reads a benchmark's stacks, is not installed";
}

/* Lets the program run, for a time that varies so as not to fall in step with it. False once it
 * has ended or the time is up. */
static bool let_run(struct sampler *sampler, double mean_s)
{
    double spread = 0.5 + (double)(random_next(&sampler->random) % 1024) / 1024;
    struct itimerspec once = {.it_value.tv_nsec = (long)(mean_s * spread * 1e9)};
    arena_reset(&sampler->scratch);
    return timerfd_settime(sampler->timer, 0, &once, NULL) == 0 &&
           process_await(&sampler->child, sampler->timer, -1) >= 0 && !process_interrupted() &&
           clock_steady_s() < sampler->deadline_s;
}

/* The timing thread and a fair few of the running ones; while that one is unknown, any few. */
static struct threads choose_threads(struct sampler *sampler)
{
    struct threads all = threads_list(&sampler->scratch, sampler->pid), chosen = {0};
    for (size_t workers = 0; all.count > 0;) {
        size_t pick = (size_t)(random_next(&sampler->random) % all.count);
        struct thread thread = all.items[pick];
        all.items[pick] = all.items[--all.count];
        if (thread.id == (sampler->timing_thread ? sampler->timing_thread : sampler->pid) ||
            ((thread.running || !sampler->timing_thread) && workers++ < MAX_WORKERS))
            PUSH(&sampler->scratch, &chosen, thread);
    }
    return chosen;
}

static struct thread_clock *clock_of(struct sampler *sampler, const struct thread *thread)
{
    return &sampler->clocks[thread->id % CLOCK_SLOTS];
}

static struct sighting sight(struct sampler *sampler, const struct thread *thread, double asked_s)
{
    struct sighting seen = {.stack = unwinder_read(&sampler->unwinder, thread->id),
                            .running = thread->running,
                            .progressed = true};
    const struct thread_clock *last = clock_of(sampler, thread);
    if (last->id == thread->id && thread->cpu_ns > 0) {
        double used_ns = thread->cpu_ns - last->cpu_ns;
        seen.progressed = used_ns > PROGRESS_NS;
        seen.overrun_s = fmax(used_ns / 1e9 - (asked_s - last->released_s) - PERIOD_S, 0);
    }
    if (seen.stack.role != ROLE_OTHER)
        sampler->timing_thread = thread->id;
    seen.is_timing = thread->id == sampler->timing_thread;
    return seen;
}

static struct sightings sight_threads(struct sampler *sampler)
{
    struct sightings sightings = {0};
    struct threads threads = choose_threads(sampler);
    double asked_s = clock_steady_s();
    sampler->refusal = threads_hold(&threads, sampler->pid, sampler->deadline_s);
    for (size_t i = 0; i < threads.count; i++)
        if (threads.items[i].held)
            PUSH(&sampler->scratch, &sightings, sight(sampler, &threads.items[i], asked_s));
    double released_s = clock_steady_s();
    for (const struct thread *at = threads.items; at && at < threads.items + threads.count; at++)
        if (at->held)
            *clock_of(sampler, at) = (struct thread_clock){at->id, at->cpu_ns, released_s};
    threads_release(&threads, sampler->pid);
    sampler->was_allowed |= sightings.count > 0;
    return sightings;
}

static const struct sighting *timed_sighting(const struct sightings *sightings)
{
    for (size_t i = 0; i < sightings->count; i++) {
        const struct sighting *seen = &sightings->items[i];
        if (seen->is_timing && (seen->stack.role == ROLE_TIMED || seen->stack.cut))
            return seen;
    }
    return NULL;
}

/* A worker in none of the project's functions is a pool that spins, or a library's own thread. Its
 * time stays with the function that waits for it. */
static bool has_work(const struct sighting *seen)
{
    return seen->running && (seen->is_timing || seen->stack.in_project);
}

/* A long system call puts off the stop, so its one sample stands for the ticks that it missed. */
static void keep(struct sampler *sampler, const struct sighting *seen, size_t sharers)
{
    struct samples *samples = sampler->samples;
    double weight = (1 + seen->overrun_s / PERIOD_S) / (double)sharers;
    PUSH(sampler->arena, samples,
         (struct sample){seen->stack.sites, seen->stack.depth, samples->ticks, weight,
                         !seen->is_timing});
    samples->weight += weight;
}

static void tick(struct sampler *sampler)
{
    struct sightings sightings = sight_threads(sampler);
    const struct sighting *timed = timed_sighting(&sightings);
    size_t with_work = 0, working = 0;
    for (size_t i = 0; i < sightings.count; i++) {
        with_work += has_work(&sightings.items[i]);
        working += has_work(&sightings.items[i]) && sightings.items[i].progressed;
    }
    if (!timed || (with_work && !working))
        return;
    if (!working)
        keep(sampler, timed, 1);
    for (size_t i = 0; i < sightings.count; i++)
        if (has_work(&sightings.items[i]) && sightings.items[i].progressed)
            keep(sampler, &sightings.items[i], working);
    sampler->samples->ticks++;
}

/* An exiting thread refuses too, so a refusal counts only if nothing has ever been allowed. */
static bool is_refused(const struct sampler *sampler)
{
    return sampler->refusal && !sampler->was_allowed;
}

/* Returns a flaw that the samples cannot show, or NULL. */
static const char *watch(struct sampler *sampler, const struct subject *subject)
{
    while (!sampler->pid && let_run(sampler, SEARCH_PERIOD_S))
        sampler->pid =
            threads_find_process(&sampler->scratch, sampler->child.pid, subject->executable);
    /* A process has its new name before its new memory map. */
    if (!sampler->pid || !let_run(sampler, SEARCH_PERIOD_S))
        return NULL;
    if (!unwinder_open(sampler->arena, &sampler->unwinder, sampler->pid, subject->root))
        return "its memory map could not be read";
    do
        tick(sampler);
    while (!is_refused(sampler) && sampler->samples->ticks < ENOUGH_TICKS &&
           let_run(sampler, sampler->timing_thread ? PERIOD_S : SEARCH_PERIOD_S));
    return is_refused(sampler)
               ? arena_printf(sampler->arena, "ptrace was refused (%s)", strerror(sampler->refusal))
               : NULL;
}

static const char *why_too_few(const struct sampler *sampler, double allowed_s)
{
    const char *state = !sampler->pid             ? "its runner had not started the executable"
                        : !sampler->timing_thread ? "it had not reached its timed code"
                                                  : "it had spent too little time in timed code";
    return arena_printf(sampler->arena, "%s after %s", state, number_time(allowed_s * 1e9).text);
}

const char *sampler_run(struct arena *arena, const struct subject *subject, struct samples *samples)
{
    struct sampler sampler = {.arena = arena,
                              .timer = timerfd_create(CLOCK_MONOTONIC, TFD_CLOEXEC),
                              .deadline_s = clock_steady_s() + subject->allowed_s,
                              .samples = samples};
    if (sampler.timer < 0)
        return "no timer could be made";
    struct process process = *subject->process;
    process.discard_output = process.leaves_nothing = true;
    const char *flaw =
        process_start(arena, &process, &sampler.child) ? watch(&sampler, subject) : NULL;
    bool ended = clock_steady_s() < sampler.deadline_s;
    process_kill(&sampler.child);
    struct outcome outcome = process_finish(arena, &sampler.child);
    unwinder_close(&sampler.unwinder);
    arena_free(&sampler.scratch);
    close(sampler.timer);
    if (process_interrupted())
        return "it was interrupted";
    if (flaw || samples->ticks >= FEWEST_TICKS)
        return flaw;
    if (ended)
        return arena_printf(arena, "it %s", outcome.flaw ? outcome.flaw : "ended too soon");
    return why_too_few(&sampler, subject->allowed_s);
}
