#include "harness/criterion.h"

#include "engine/samples.h"
#include "harness/launch.h"
#include "harness/sampling.h"
#include "util/clock.h"

#include <math.h>
#include <string.h>

/* More sides than this, as in a sweep, run one after the other to bound the memory in use. */
enum { MAX_LIVE_SIDES = 3 };
/* In a short round, an earlier benchmark is run for its side effects only if it is this cheap. */
static const double max_predecessor_s = 0.005;
/* Set-up that takes this much longer than it did alone is waiting for the other side. */
static const double deadlock_factor = 10, min_deadlock_s = 5;

/* One side's process in a round. */
struct side_process {
    size_t side;
    struct program *program;
    struct session session;
    struct map requests, listed; /* by name */
    size_t pending_count;
    struct round_request *waiting; /* the request at whose benchmark the driver waits, or NULL */
    bool has_skipped;              /* it did not run some benchmark */
    bool is_open;
};

/* One try at the pending requests of a round, on some of its sides. */
struct attempt {
    struct arena *arena;
    struct round *round;
    struct round_request *requests; /* those of round that it covers */
    size_t request_count;
    bool uses_driver;
    struct side_process processes[MAX_LIVE_SIDES];
    size_t process_count;
    struct side_process *failure; /* the first process that failed, or NULL */
    struct outcome failure_result;
};

static struct program *get_program(const struct round *round, size_t side)
{
    return round->requests.items[0].benchmark->sides[side].program;
}

static bool has_long_request(const struct attempt *attempt)
{
    for (size_t i = 0; i < attempt->request_count; i++)
        if (attempt->requests[i].benchmark->next_type == ROUND_LONG)
            return true;
    return false;
}

/* A benchmark that is not measured still runs once, for the state that a later one may use. If a
 * short round omits that and it matters, the round disagrees with the long ones, which then decide.
 */
static bool pass_benchmark(const struct attempt *attempt, struct side_process *process)
{
    struct session *session = &process->session;
    struct listed_benchmark *listed = map_get(&process->listed, session->name);
    bool runs = listed && !listed->has_failed;
    if (runs && !process->program->runs_every_benchmark)
        runs = process->pending_count && !listed->is_excluded &&
               (listed->first_call_s < max_predecessor_s || has_long_request(attempt));
    if (runs && !session_sample(session, 1, 1, attempt->round->schedule->timeout_s))
        return false;
    if (runs)
        listed->first_call_s = session->samples.elapsed_s;
    process->has_skipped |= !runs;
    session_end_benchmark(session);
    return true;
}

/* Criterion's samples grow in length and follow its own warm-up, so they serve as both types. */
static void store_own_samples(const struct attempt *attempt, struct side_process *process,
                              struct round_request *request)
{
    const struct session *session = &process->session;
    struct sample sample = samples_summarise(attempt->arena, &session->samples.iterations,
                                             &session->samples.totals, session->scale);
    request->results[process->side] = (struct side_result){
        .is_complete = true, .unit = session->unit, .samples = {sample, sample}};
    process->pending_count--;
}

static void close_process(struct attempt *attempt, struct side_process *process, bool kills)
{
    struct outcome result = session_close(&process->session, kills);
    process->is_open = false;
    process->waiting = NULL;
    result.flaw = launch_get_failure(&process->session, &result);
    if (!result.flaw && process->pending_count)
        result.flaw = "left no result, though it was listed";
    if (result.flaw && !attempt->failure) {
        attempt->failure = process;
        attempt->failure_result = result;
    }
}

/* Run process until its driver waits at a pending benchmark, or until it ends. */
static void advance_process(struct attempt *attempt, struct side_process *process)
{
    double timeout_s = attempt->round->schedule->timeout_s;
    if (attempt->process_count > 1)
        timeout_s =
            fmin(timeout_s, min_deadlock_s + deadlock_factor * process->program->start_up_s);
    for (;;) {
        enum session_event event = session_advance(&process->session, timeout_s);
        if (event == SESSION_ENDED)
            break;
        struct round_request *request = map_get(&process->requests, process->session.name);
        if (request && event == SESSION_WAITING) {
            process->waiting = request;
            session_pause(&process->session);
            return;
        }
        if (request && event == SESSION_MEASURED)
            store_own_samples(attempt, process, request);
        else if (event == SESSION_WAITING && !pass_benchmark(attempt, process))
            break;
    }
    close_process(attempt, process, false);
}

static void start_process(struct attempt *attempt, struct side_process *process)
{
    struct arena *arena = attempt->arena;
    struct program *program = process->program;
    const struct listed_benchmark *only = NULL;
    for (size_t i = 0; i < attempt->request_count; i++) {
        struct round_request *request = &attempt->requests[i];
        if (!request_is_pending(request, process->side))
            continue;
        only = request->benchmark->sides[process->side].listed;
        *map_at(arena, &process->requests, only->name) = request;
        process->pending_count++;
    }
    for (size_t i = 0; attempt->uses_driver && i < program->benchmarks.count; i++)
        *map_at(arena, &process->listed, program->benchmarks.items[i].name) =
            &program->benchmarks.items[i];
    struct process command = launch_create_round_process(arena, program, attempt->round->pass,
                                                         attempt->uses_driver ? NULL : only,
                                                         attempt->round->schedule->window_s);
    command.timeout_s = attempt->round->schedule->timeout_s;
    if (attempt->process_count > 1)
        command.timeout_s =
            fmin(command.timeout_s, min_deadlock_s + deadlock_factor * program->start_up_s);
    session_open(arena, &command, &process->session);
    process->is_open = true;
    advance_process(attempt, process);
}

/* Measure request on every side that waits at it, and advance those sides. */
static void measure_waiting(struct attempt *attempt, struct round_request *request)
{
    struct sampled_side sides[MAX_LIVE_SIDES];
    size_t count = 0;
    for (size_t i = 0; i < attempt->process_count; i++)
        if (attempt->processes[i].waiting == request)
            sides[count++] =
                (struct sampled_side){&attempt->processes[i].session, attempt->processes[i].side};
    double start_s = clock_steady_s();
    const struct session *failure =
        sampling_measure(attempt->arena, attempt->round, request, sides, count);
    request->elapsed_s += clock_steady_s() - start_s;
    for (size_t i = 0; i < attempt->process_count; i++) {
        struct side_process *process = &attempt->processes[i];
        if (failure == &process->session)
            close_process(attempt, process, false);
        if (failure || process->waiting != request)
            continue;
        process->pending_count--;
        session_end_benchmark(&process->session);
        if (!attempt->failure)
            advance_process(attempt, process);
    }
}

static void run_attempt(struct attempt *attempt)
{
    for (size_t i = 0; i < attempt->process_count && !attempt->failure; i++)
        start_process(attempt, &attempt->processes[i]);
    for (size_t i = 0; i < attempt->process_count; i++)
        while (attempt->processes[i].waiting && !attempt->failure)
            measure_waiting(attempt, attempt->processes[i].waiting);
    for (size_t i = 0; i < attempt->process_count; i++)
        if (attempt->processes[i].is_open)
            close_process(attempt, &attempt->processes[i], true);
}

/* Choose the next sides with pending requests. Return whether there are any. */
static bool choose_sides(struct attempt *attempt)
{
    const struct round *round = attempt->round;
    size_t max_count =
        attempt->uses_driver && round->side_count <= MAX_LIVE_SIDES ? MAX_LIVE_SIDES : 1;
    for (size_t side = 0; side < round->side_count; side++)
        if (get_program(round, side) && get_program(round, side)->runs_alone)
            max_count = 1;
    for (size_t position = 0; position < round->side_count && attempt->process_count < max_count;
         position++) {
        size_t side = round_get_side(round, position);
        bool is_pending = false;
        for (size_t i = 0; i < attempt->request_count; i++)
            is_pending |= request_is_pending(&attempt->requests[i], side);
        if (is_pending)
            attempt->processes[attempt->process_count++] =
                (struct side_process){.side = side, .program = get_program(round, side)};
    }
    return attempt->process_count > 0;
}

/* Make the results that the failed process delivered in this attempt pending again. */
static void discard_results(const struct attempt *attempt)
{
    const struct side_process *process = attempt->failure;
    for (size_t i = 0; i < attempt->request_count; i++) {
        const struct listed_benchmark *listed =
            attempt->requests[i].benchmark->sides[process->side].listed;
        if (listed && map_get(&process->requests, listed->name))
            attempt->requests[i].results[process->side].is_complete = false;
    }
}

/* Give the failure to the benchmark that was running. Between benchmarks it is the whole program's.
 */
static void report_failure(const struct attempt *attempt, struct errors *errors)
{
    struct side_process *process = attempt->failure;
    const struct session *session = &process->session;
    const char *name =
        session->is_in_benchmark && !session->connection.contested ? session->name : NULL;
    struct listed_benchmark *listed = name ? map_get(&process->listed, name) : NULL;
    const struct round_request *culprit = name ? map_get(&process->requests, name) : NULL;
    /* A benchmark that is not measured is simply skipped from now on. */
    if (listed && !listed->has_failed) {
        listed->has_failed = true;
        if (!culprit)
            return;
    }
    if (!culprit && (!process->pending_count || session->connection.contested))
        discard_results(attempt);
    const char *subject = name ? name : process->program->label;
    if (!name && !attempt->uses_driver)
        subject = attempt->requests[0].benchmark->sides[process->side].listed->name;
    const char *message = program_report_failure(attempt->arena, process->program, subject,
                                                 &attempt->failure_result, errors);
    for (size_t i = 0; message && i < attempt->request_count; i++) {
        struct round_request *request = &attempt->requests[i];
        if (culprit ? request == culprit : request_is_pending(request, process->side))
            request->results[process->side] = (struct side_result){
                .is_complete = true, .error_message = message, .samples = {no_sample, no_sample}};
    }
}

/* A failure may come from a skipped benchmark or from the other side's process, so it counts only
 * when it recurs without either. Return whether the program was restricted further. */
static bool restrict_program(const struct attempt *attempt)
{
    const struct side_process *process = attempt->failure;
    struct program *program = process->program;
    bool could_need_skipped = process->has_skipped && !program->runs_every_benchmark;
    bool could_conflict = attempt->process_count > 1;
    program->runs_every_benchmark |= could_need_skipped;
    /* A failure after the last benchmark is most likely a main that uses their results. */
    program->runs_alone |= could_conflict && (process->pending_count || !could_need_skipped);
    return could_need_skipped || could_conflict;
}

static void measure_requests(const struct attempt *prototype, struct errors *errors)
{
    size_t contested_count = 0;
    size_t restricted_side = SIZE_MAX;
    struct program unrestricted = {0};
    for (struct attempt attempt = *prototype; choose_sides(&attempt) && !process_interrupted();
         attempt = *prototype) {
        run_attempt(&attempt);
        if (!attempt.failure || process_interrupted())
            continue;
        struct program *program = attempt.failure->program;
        if (attempt.failure->session.connection.contested &&
            ++contested_count < MAX_CONNECTION_ATTEMPTS) {
            discard_results(&attempt);
            continue;
        }
        if (restricted_side != attempt.failure->side)
            unrestricted = *program;
        restricted_side = attempt.failure->side;
        if (restrict_program(&attempt)) {
            if (!attempt.failure->pending_count)
                discard_results(&attempt);
            continue;
        }
        report_failure(&attempt, errors);
        program->runs_alone = unrestricted.runs_alone;
        program->runs_every_benchmark = unrestricted.runs_every_benchmark;
    }
}

static void reject_zero_times(struct arena *arena, const struct round_request *request, size_t side,
                              struct errors *errors)
{
    struct side_result *result = &request->results[side];
    const struct benchmark_side *benchmark = &request->benchmark->sides[side];
    if (result->unit || !(result->samples[ROUND_SHORT].ns[STATISTIC_MEDIAN] <= 0 ||
                          result->samples[ROUND_LONG].ns[STATISTIC_MEAN] <= 0))
        return;
    struct outcome failure = {
        .flaw = "measured a time that is not positive", .output = "", .diagnostics = ""};
    result->error_message = program_report_failure(arena, benchmark->program,
                                                   benchmark->listed->name, &failure, errors);
}

static void measure(struct arena *arena, struct round *round, struct errors *errors)
{
    struct attempt prototype = {.arena = arena, .round = round, .uses_driver = true};
    /* All sides are measured in the same way, so one without the driver decides for all. */
    for (size_t side = 0; side < round->side_count; side++)
        prototype.uses_driver &= !get_program(round, side) || get_program(round, side)->has_driver;
    prototype.request_count = prototype.uses_driver ? round->requests.count : 1;
    for (size_t i = 0; i < round->requests.count; i += prototype.request_count) {
        double start_s = clock_steady_s();
        prototype.requests = &round->requests.items[i];
        measure_requests(&prototype, errors);
        if (!prototype.uses_driver)
            prototype.requests->elapsed_s = clock_steady_s() - start_s;
    }
    for (size_t i = 0; i < round->requests.count; i++)
        for (size_t side = 0; side < round->side_count; side++)
            reject_zero_times(arena, &round->requests.items[i], side, errors);
}

const struct harness criterion_harness = {.list = launch_list_benchmarks, .measure = measure};
