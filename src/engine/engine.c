#include "engine/engine.h"

#include "engine/samples.h"
#include "util/escape.h"
#include "util/text.h"

#include <math.h>

/* A round ends often enough for progress and the budget, unless its processes are slow to start. */
static const double max_round_s = 1, max_overhead_fraction = 0.1, default_short_round_s = 0.004;

struct round_progress engine_get_progress(const struct engine *engine,
                                          const struct benchmark *benchmark, enum round_type type)
{
    return (struct round_progress){.round_count = benchmark->is_forward[type].count,
                                   .rounds_to_reject = engine->test.rounds_to_reject,
                                   .spent_s = benchmark->spent_s,
                                   .looks_slower = benchmark->looks_slower};
}

double engine_estimate_round_s(const struct engine *engine, const struct benchmark *benchmark,
                               enum round_type type)
{
    if (benchmark->round_s[type] > 0)
        return benchmark->round_s[type];
    return (double)engine->side_count *
           (type == ROUND_LONG ? 1.2 * engine->schedule.window_s : default_short_round_s);
}

static bool have_same_programs(const struct engine *engine, const struct benchmark *left,
                               const struct benchmark *right)
{
    for (size_t side = 0; side < engine->side_count; side++)
        if (left->sides[side].program != right->sides[side].program)
            return false;
    return true;
}

/* Return a round for the benchmark at first and some later ones, and clear their is_pending. */
static struct round create_round(struct arena *arena, const struct engine *engine, bool *is_pending,
                                 size_t first)
{
    const struct benchmark *leader = &engine->benchmarks.items[first];
    struct round round = {.side_count = engine->side_count,
                          .pass = engine->pass,
                          .is_forward = schedule_is_forward(engine->seed, engine->pass),
                          .schedule = &engine->schedule};
    double remaining_s = fmin(fmax(max_round_s, leader->process_overhead_s / max_overhead_fraction),
                              engine->schedule.budget_s - engine->measuring_s);
    for (size_t i = first; i < engine->benchmarks.count && remaining_s > 0; i++) {
        const struct benchmark *benchmark = &engine->benchmarks.items[i];
        if (!is_pending[i] || !have_same_programs(engine, leader, benchmark))
            continue;
        struct side_result *results = NEW(arena, struct side_result, engine->side_count);
        for (size_t side = 0; side < engine->side_count; side++)
            for (enum round_type type = 0; type < ROUND_TYPE_COUNT; type++)
                results[side].samples[type] = no_sample;
        PUSH(arena, &round.requests,
             (struct round_request){.benchmark = benchmark, .results = results});
        is_pending[i] = false;
        remaining_s -= engine_estimate_round_s(engine, benchmark, benchmark->next_type);
    }
    return round;
}

/* Record failures and the unit. Return whether results may be stored. */
static bool check_results(struct arena *arena, struct engine *engine, struct benchmark *benchmark,
                          const struct side_result *results)
{
    bool has_unit = benchmark->spent_s > 0;
    for (size_t side = 0; side < engine->side_count; side++) {
        const struct side_result *result = &results[side];
        const char *error_message = result->error_message;
        if (!result->is_complete)
            continue;
        if (!error_message && has_unit && !text_equal(result->unit, benchmark->unit))
            error_message = arena_printf(
                arena, "%s is measured in %s on one side, and in %s on another",
                quoted(arena, benchmark->name), quoted(arena, result->unit ? result->unit : "ns"),
                quoted(arena, benchmark->unit ? benchmark->unit : "ns"));
        if (!error_message && !has_unit) {
            benchmark->unit = arena_copy(arena, result->unit);
            has_unit = true;
        }
        if (!error_message)
            continue;
        if (!benchmark->error_message)
            benchmark->error_message = arena_copy(arena, error_message);
        benchmark->sides[side].program = NULL;
        if (!engine->survives_failure)
            benchmark->stop_reason = STOP_FAILED;
    }
    for (size_t side = 0; side < engine->side_count; side++)
        if (benchmark->sides[side].program && benchmark->sides[side].is_requested &&
            !results[side].is_complete) {
            engine->is_halted = true;
            return false;
        }
    return benchmark->stop_reason == STOP_NONE;
}

static void store_results(struct arena *arena, const struct round *round,
                          struct benchmark *benchmark, const struct round_request *request)
{
    for (enum round_type type = 0; type < ROUND_TYPE_COUNT; type++) {
        bool has_sample = false;
        for (size_t side = 0; side < round->side_count; side++)
            has_sample |= !isnan(request->results[side].samples[type].ns[STATISTIC_MEAN]);
        if (!has_sample)
            continue;
        PUSH(arena, &benchmark->is_forward[type], round->is_forward);
        for (size_t side = 0; side < round->side_count; side++)
            PUSH(arena, &benchmark->sides[side].samples[type],
                 benchmark->sides[side].program ? request->results[side].samples[type] : no_sample);
    }
    benchmark->round_s[benchmark->next_type] = request->elapsed_s;
}

static void run_round(struct arena *arena, struct engine *engine, bool *is_pending, size_t first,
                      struct errors *errors)
{
    struct arena scratch = {0};
    struct round round = create_round(&scratch, engine, is_pending, first);
    double start_s = engine->get_time_s();
    engine->measure_round(&scratch, &round, errors);
    double overhead_s = engine->get_time_s() - start_s;
    for (size_t i = 0; i < round.requests.count; i++)
        overhead_s -= round.requests.items[i].elapsed_s;
    for (size_t i = 0; i < round.requests.count; i++) {
        const struct round_request *request = &round.requests.items[i];
        struct benchmark *benchmark =
            &engine->benchmarks.items[request->benchmark - engine->benchmarks.items];
        if (!check_results(arena, engine, benchmark, request->results))
            continue;
        store_results(arena, &round, benchmark, request);
        benchmark->spent_s += request->elapsed_s + overhead_s / (double)round.requests.count;
    }
    /* The next round of these programs may have other benchmarks, and the same overhead. */
    for (size_t i = first; i < engine->benchmarks.count; i++)
        if (have_same_programs(engine, &engine->benchmarks.items[first],
                               &engine->benchmarks.items[i]))
            engine->benchmarks.items[i].process_overhead_s = overhead_s;
    arena_free(&scratch);
}

static enum stop_reason plan_benchmark(struct engine *engine, size_t index)
{
    struct benchmark *benchmark = &engine->benchmarks.items[index];
    for (size_t side = 0; side < engine->side_count; side++)
        benchmark->sides[side].is_requested = false;
    if (!engine->plan_round(engine, index))
        return STOP_DECIDED;
    struct round_progress progress = engine_get_progress(engine, benchmark, benchmark->next_type);
    if (schedule_count_remaining_rounds(&engine->schedule, progress, 1) > 0)
        return STOP_NONE;
    return progress.round_count < engine->schedule.max_rounds ? STOP_TIME_LIMIT : STOP_MAX_ROUNDS;
}

/* Set is_pending for each benchmark that gets a round in this pass. Return whether any does. */
static bool plan_pass(struct engine *engine, bool *is_pending)
{
    bool has_pending = false;
    for (size_t i = 0; i < engine->benchmarks.count; i++) {
        struct benchmark *benchmark = &engine->benchmarks.items[i];
        if (benchmark->stop_reason == STOP_NONE)
            benchmark->stop_reason = plan_benchmark(engine, i);
        is_pending[i] = benchmark->stop_reason == STOP_NONE;
        has_pending |= is_pending[i];
    }
    return has_pending;
}

static bool can_continue(const struct engine *engine)
{
    return !engine->is_halted && engine->measuring_s < engine->schedule.budget_s;
}

void engine_run(struct arena *arena, struct engine *engine, struct errors *errors)
{
    bool *is_pending = NEW(arena, bool, engine->benchmarks.count);
    double start_s = engine->get_time_s() - engine->measuring_s - engine->preparing_s;
    for (; plan_pass(engine, is_pending) && can_continue(engine); engine->pass++) {
        double pass_start_s = engine->get_time_s();
        if (engine->prepare_pass)
            engine->prepare_pass(arena, engine, errors);
        engine->preparing_s += engine->get_time_s() - pass_start_s;
        for (size_t first = 0; first < engine->benchmarks.count && can_continue(engine); first++) {
            if (!is_pending[first])
                continue;
            run_round(arena, engine, is_pending, first, errors);
            engine->measuring_s = engine->get_time_s() - start_s - engine->preparing_s;
            if (engine->show_progress)
                engine->show_progress(engine);
        }
    }
}
