#include "harness/sampling.h"

#include "engine/samples.h"
#include "harness/schedstat.h"
#include "stats/sequential.h"
#include "util/clock.h"

#include <math.h>

/* The wall time of a short sample, of one side's turn, and of all of one side's turns in a round.
 * The first half of a turn refills the caches, and is discarded. */
static const double short_sample_s = 1e-4, turn_s = 8e-4, short_round_s = 0.004, max_scale = 4;
/* Criterion's own warm-up time. */
static const double max_warm_up_s = 3;
/* A pooled value covers this many iterations, if those take at most max_pooled_s. */
static const double pooled_iterations = 100, max_pooled_s = 0.03;
/* A shorter sample does not show how a benchmark uses the CPU. */
static const double min_classified_s = 5e-4, min_timed_fraction = 0.95;
static const double max_iterations = 1e10, max_growth = 32;

enum { MAX_TURN_SIZE = 32 };

struct sampler {
    struct arena *arena;
    const struct round *round;
    const struct benchmark *benchmark;
    const struct sampled_side *sides;
    size_t count;
    double *iterations;                 /* for each of sides, of its latest sample */
    double *latest_values;              /* likewise, for one iteration */
    struct session *active;             /* the one that is not paused, or NULL */
    const struct sampled_side *failure; /* or NULL */
    bool is_pinned;
};

static struct listed_benchmark *get_listed(const struct sampler *sampler, size_t index)
{
    return sampler->benchmark->sides[sampler->sides[index].side].listed;
}

/* Return the iterations that take about duration_s on the side at index. Sides of similar speed get
 * the same number, so that periodic costs and growing state affect them alike. */
static double count_iterations(const struct sampler *sampler, size_t index, double duration_s)
{
    double own_s = get_listed(sampler, index)->iteration_s, iteration_s = own_s, overhead_s = 0;
    for (size_t side = 0; side < sampler->round->side_count; side++) {
        const struct listed_benchmark *other = sampler->benchmark->sides[side].listed;
        if (other && other->iteration_s < 3 * own_s)
            iteration_s = fmax(iteration_s, other->iteration_s);
        if (other)
            overhead_s = fmax(overhead_s, other->overhead_s);
    }
    return fmin(ceil(fmax(duration_s, overhead_s / 2) / iteration_s), max_iterations);
}

/* Return the reply of the side at index, or NULL if it failed. */
static const struct message *take_samples(struct sampler *sampler, size_t index, double iterations,
                                          size_t sample_count)
{
    struct session *session = sampler->sides[index].session;
    if (sampler->failure)
        return NULL;
    if (sampler->active && sampler->active != session)
        session_pause(sampler->active);
    sampler->active = session;
    sampler->iterations[index] = iterations;
    if (session_sample(session, (uint64_t)iterations, sample_count,
                       sampler->round->schedule->timeout_s))
        return &session->samples;
    sampler->failure = &sampler->sides[index];
    return NULL;
}

static pid_t get_pid(const struct sampler *sampler, size_t index)
{
    return sampler->sides[index].session->connection.child.pid;
}

/* Update the side at index from the one sample that it has just taken, since start. Its value
 * omits any time that the process waited for a CPU. */
static void record_sample(struct sampler *sampler, size_t index, struct schedstat start)
{
    const struct session *session = sampler->sides[index].session;
    struct listed_benchmark *listed = get_listed(sampler, index);
    struct schedstat usage = schedstat_read(get_pid(sampler, index), start);
    double total = session->samples.totals.items[0] * session->scale;
    double timed_s = session->unit ? 0 : total / 1e9, elapsed_s = session->samples.elapsed_s;
    double own_fraction = schedstat_get_own_fraction(usage, elapsed_s, timed_s);
    if (!sampler->is_pinned && elapsed_s > min_classified_s) {
        listed->is_cpu_bound = schedstat_is_cpu_bound(usage, elapsed_s);
        listed->is_fully_timed = timed_s > min_timed_fraction * elapsed_s && timed_s <= elapsed_s;
    }
    if (listed->iteration_s == 0 && !session->unit)
        listed->overhead_s = fmax(elapsed_s - timed_s, 0);
    elapsed_s -= (1 - own_fraction) * timed_s;
    listed->overhead_s = fmin(listed->overhead_s, elapsed_s);
    listed->iteration_s = fmax(elapsed_s - listed->overhead_s, 1e-8) / sampler->iterations[index];
    sampler->latest_values[index] = own_fraction * total / sampler->iterations[index];
}

/* Take one sample of iterations[i] on each side, one side after the other. */
static void sample_in_turn(struct sampler *sampler, const double *iterations)
{
    for (size_t i = 0; i < sampler->count; i++) {
        struct schedstat start = schedstat_read(get_pid(sampler, i), (struct schedstat){0});
        if (take_samples(sampler, i, iterations[i], 1))
            record_sample(sampler, i, start);
    }
}

/* Take one sample on each side, with all of them sharing the one CPU that they are pinned to. The
 * kernel then alternates between them every few milliseconds, within a single long sample. */
static void sample_time_sliced(struct sampler *sampler, const double *iterations)
{
    struct schedstat *starts = NEW(sampler->arena, struct schedstat, sampler->count);
    for (size_t i = 0; i < sampler->count; i++)
        starts[i] = schedstat_read(get_pid(sampler, i), (struct schedstat){0});
    for (size_t i = 0; i < sampler->count; i++) {
        sampler->iterations[i] = iterations[i];
        session_request_samples(sampler->sides[i].session, (uint64_t)iterations[i], 1);
    }
    for (size_t i = 0; i < sampler->count && !sampler->failure; i++) {
        struct session *session = sampler->sides[i].session;
        if (session_receive_samples(session, 1, sampler->round->schedule->timeout_s))
            record_sample(sampler, i, starts[i]);
        else
            sampler->failure = &sampler->sides[i];
        session_pause(session);
    }
}

/* A CPU's speed varies with what else its core runs, which differs between CPUs. So sides that only
 * compute on one thread are pinned to the same CPU. */
static void set_pinned(struct sampler *sampler, bool is_pinned)
{
    pid_t *pids = NEW(sampler->arena, pid_t, sampler->count);
    for (size_t i = 0; i < sampler->count; i++) {
        pids[i] = get_pid(sampler, i);
        is_pinned &= sampler->count > 1 && get_listed(sampler, i)->is_cpu_bound;
    }
    if (is_pinned != sampler->is_pinned && schedstat_set_pinned(pids, sampler->count, is_pinned))
        sampler->is_pinned = is_pinned;
}

/* Take ever larger samples until one on each side has lasted about duration_s. A sample that ends
 * in less than min_fraction of that shows that the benchmark is still speeding up. */
static void ramp_up(struct sampler *sampler, double duration_s, double min_fraction)
{
    double *iterations = NEW(sampler->arena, double, sampler->count), spent_s = 0;
    for (bool is_first = true; !sampler->failure; is_first = false) {
        bool is_reached = true, can_time_slice = sampler->is_pinned;
        for (size_t i = 0; i < sampler->count; i++) {
            double target = count_iterations(sampler, i, duration_s);
            is_reached &= sampler->iterations[i] >= floor(min_fraction * target);
            iterations[i] = fmin(target, max_growth * sampler->iterations[i]);
            can_time_slice &= get_listed(sampler, i)->is_fully_timed;
        }
        if (!is_first && (is_reached || spent_s > fmax(max_warm_up_s, 4 * duration_s)))
            return;
        double start_s = clock_steady_s();
        if (can_time_slice)
            sample_time_sliced(sampler, iterations);
        else
            sample_in_turn(sampler, iterations);
        spent_s += (clock_steady_s() - start_s) / (double)sampler->count;
    }
}

static double get_slowest_iteration_s(const struct sampler *sampler)
{
    double iteration_s = 0;
    for (size_t side = 0; side < sampler->round->side_count; side++)
        if (sampler->benchmark->sides[side].listed)
            iteration_s = fmax(iteration_s, sampler->benchmark->sides[side].listed->iteration_s);
    return iteration_s;
}

static void measure_short(struct sampler *sampler, struct sample *results)
{
    struct numbers *values = NEW(sampler->arena, struct numbers, sampler->count);
    double sample_s = 0, min_iterations = INFINITY;
    for (size_t i = 0; i < sampler->count; i++) {
        const struct listed_benchmark *listed = get_listed(sampler, i);
        double iterations = count_iterations(sampler, i, short_sample_s);
        sample_s = fmax(sample_s, listed->overhead_s + iterations * listed->iteration_s);
        min_iterations = fmin(min_iterations, iterations);
    }
    /* A benchmark that needs many rounds is noisy, often because each switch empties its caches. */
    size_t round_count = sampler->benchmark->is_forward[ROUND_SHORT].count;
    double scale = fmin(fmax((double)round_count / MIN_ROUNDS, 1), max_scale);
    size_t turn_size = (size_t)fmax(fmin(scale * turn_s / sample_s, MAX_TURN_SIZE), 1);
    size_t discarded_count = turn_size / 2, kept_count = turn_size - discarded_count,
           block_size = 1;
    double turn_count = scale * short_round_s / (sample_s * (double)turn_size);
    /* A median of samples with few iterations would miss a cost that comes once in fifty. */
    if (sampler->benchmark->pools_samples &&
        pooled_iterations * get_slowest_iteration_s(sampler) <= max_pooled_s)
        block_size = (size_t)ceil(pooled_iterations / min_iterations);
    turn_count = fmax(fmin(turn_count, 64), (double)block_size / (double)kept_count);
    if (sample_s < sampler->round->schedule->window_s / 4)
        turn_count = fmax(turn_count, 2);
    for (size_t turn = 0; (double)turn < turn_count; turn++)
        for (size_t i = 0; i < sampler->count; i++) {
            double iterations = count_iterations(sampler, i, short_sample_s);
            const struct message *reply = take_samples(sampler, i, iterations, turn_size);
            for (size_t k = discarded_count; reply && k < reply->totals.count; k++)
                PUSH(sampler->arena, &values[i],
                     reply->totals.items[k] * sampler->sides[i].session->scale / iterations);
        }
    if (!sampler->failure)
        samples_reduce_interleaved(sampler->arena, values, sampler->count, block_size, results);
}

/* The first call is never measured, and does not count as warm-up: it may fill a lazy table. */
static void make_first_calls(struct sampler *sampler)
{
    for (size_t i = 0; i < sampler->count; i++) {
        const struct message *reply = take_samples(sampler, i, 1, 1);
        if (reply)
            get_listed(sampler, i)->first_call_s = reply->elapsed_s;
    }
}

/* Fill samples, which has one for each side and round type. */
static void measure_benchmark(struct sampler *sampler, struct sample *samples[ROUND_TYPE_COUNT])
{
    const struct benchmark *benchmark = sampler->benchmark;
    double window_s = sampler->round->schedule->window_s;
    bool is_calibrated = true;
    for (size_t i = 0; i < sampler->count; i++)
        is_calibrated &= get_listed(sampler, i)->iteration_s > 0;
    make_first_calls(sampler);
    /* If one iteration is a long sample, it is a short one as well. */
    bool is_slow = false;
    if (!is_calibrated || get_listed(sampler, 0)->iteration_s >= window_s) {
        is_slow = true;
        sample_in_turn(sampler, sampler->iterations);
        for (size_t i = 0; i < sampler->count; i++)
            is_slow &= get_listed(sampler, i)->iteration_s >= window_s;
    }
    if (!is_slow && benchmark->next_type == ROUND_SHORT) {
        if (!is_calibrated)
            ramp_up(sampler, 8 * short_sample_s, 0.5);
        set_pinned(sampler, true);
        measure_short(sampler, samples[ROUND_SHORT]);
        return;
    }
    if (!is_slow) {
        ramp_up(sampler, benchmark->needs_warm_up ? window_s : window_s / 24, 0.5);
        set_pinned(sampler, true);
        ramp_up(sampler, window_s, benchmark->needs_warm_up ? 0.7 : 0.5);
    }
    for (size_t i = 0; i < sampler->count; i++) {
        samples[ROUND_LONG][i].ns[STATISTIC_MEAN] = sampler->latest_values[i];
        samples[ROUND_LONG][i].ns[STATISTIC_MEDIAN] = sampler->latest_values[i];
        if (is_slow)
            samples[ROUND_SHORT][i] = samples[ROUND_LONG][i];
    }
}

struct session *sampling_measure(struct arena *arena, const struct round *round,
                                 struct round_request *request, const struct sampled_side *sides,
                                 size_t count)
{
    struct sampler sampler = {.arena = arena,
                              .round = round,
                              .benchmark = request->benchmark,
                              .sides = sides,
                              .count = count,
                              .iterations = NEW(arena, double, count),
                              .latest_values = NEW(arena, double, count)};
    struct sample *samples[ROUND_TYPE_COUNT];
    for (enum round_type type = 0; type < ROUND_TYPE_COUNT; type++) {
        samples[type] = NEW(arena, struct sample, count);
        for (size_t i = 0; i < count; i++)
            samples[type][i] = no_sample;
    }
    measure_benchmark(&sampler, samples);
    set_pinned(&sampler, false);
    if (sampler.active)
        session_pause(sampler.active);
    for (size_t i = 0; i < count && !sampler.failure; i++)
        request->results[sides[i].side] =
            (struct side_result){.is_complete = true,
                                 .unit = sides[i].session->unit,
                                 .samples = {samples[ROUND_SHORT][i], samples[ROUND_LONG][i]}};
    return sampler.failure ? sampler.failure->session : NULL;
}
