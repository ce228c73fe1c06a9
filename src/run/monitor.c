#include "run/monitor.h"

#include "engine/forecast.h"
#include "gate/suggest.h"
#include "harness/harness.h"
#include "run/relink.h"
#include "util/clock.h"
#include "util/number.h"
#include "util/progress.h"

enum slow_reason { SLOW_NO_DRIVER, SLOW_RUNS_ALONE, SLOW_START_UP, SLOW_SET_UP, SLOW_NONE };

static const char *const advice[SLOW_NONE] = {
    [SLOW_NO_DRIVER] = "its executable lacks critgate's driver, so Criterion chose the iterations "
                       "and the sides were not interleaved, which is slower and noisier",
    [SLOW_RUNS_ALONE] = "its bench fails beside a second process, as with a fixed port or a lock "
                        "file, so the sides were not interleaved, which is noisier",
    [SLOW_START_UP] =
        "set-up outside the closures runs at every start; make it lazy, or split the bench file",
    [SLOW_SET_UP] =
        "set-up inside the closure runs for every sample; build the input once, on first use",
};

static enum slow_reason get_slow_reason(const struct engine *engine,
                                        const struct benchmark *benchmark)
{
    const struct benchmark_side *last = &benchmark->sides[engine->side_count - 1];
    if (!last->program || last->program->command || benchmark->spent_s == 0)
        return SLOW_NONE;
    for (size_t side = 0; side < engine->side_count; side++) {
        const struct program *program = benchmark->sides[side].program;
        if (program && (!program->has_driver || program->runs_alone))
            return program->has_driver ? SLOW_RUNS_ALONE : SLOW_NO_DRIVER;
    }
    if (last->program->start_up_s > 0.05 * (double)last->program->benchmarks.count)
        return SLOW_START_UP;
    bool has_costly_set_up = last->listed->overhead_s > 0.01 &&
                             last->listed->overhead_s > 10 * last->listed->iteration_s;
    return has_costly_set_up ? SLOW_SET_UP : SLOW_NONE;
}

static struct strings list_advice(struct arena *arena, const struct engine *engine)
{
    struct strings names[SLOW_NONE + 1] = {0}, notes = {0};
    double spent_s[SLOW_NONE + 1] = {0};
    for (size_t i = 0; i < engine->benchmarks.count; i++) {
        const struct benchmark *benchmark = &engine->benchmarks.items[i];
        enum slow_reason reason = get_slow_reason(engine, benchmark);
        PUSH(arena, &names[reason], benchmark->name);
        spent_s[reason] += benchmark->spent_s;
    }
    for (enum slow_reason reason = 0; reason < SLOW_NONE; reason++)
        if (names[reason].count)
            PUSH(arena, &notes,
                 arena_printf(arena, "%s took %s to measure\n%s",
                              list_words(arena, &names[reason], 3, "and"),
                              number_span(spent_s[reason]).text, advice[reason]));
    return notes;
}

static void show_progress(struct engine *engine)
{
    static bool has_advised[SLOW_NONE], has_forecast;
    static double shown_s;
    /* This visits every benchmark, which after each round of a large suite would add up. */
    if (engine->get_time_s() - shown_s < 0.25)
        return;
    shown_s = engine->get_time_s();
    size_t undecided_count = 0, measured_count = 0, count = engine->benchmarks.count;
    double remaining_s = forecast_remaining_s(engine);
    for (size_t i = 0; i < count; i++) {
        const struct benchmark *benchmark = &engine->benchmarks.items[i];
        enum slow_reason reason = remaining_s > 10 ? get_slow_reason(engine, benchmark) : SLOW_NONE;
        undecided_count += benchmark->stop_reason == STOP_NONE;
        measured_count += benchmark->stop_reason != STOP_NONE || benchmark->spent_s > 0;
        if (reason == SLOW_NONE || has_advised[reason])
            continue;
        progress_say("%s is slow to measure: %s", benchmark->name, advice[reason]);
        has_advised[reason] = true;
    }
    if (engine->pass == 0) {
        progress_update("first round: %zu of %zu", measured_count, count);
    } else if (!has_forecast && engine->pass > 1 && remaining_s > 10) {
        progress_say("the rest should take about %s", number_span(remaining_s).text);
        has_forecast = true;
    } else {
        progress_update("round %zu, %zu of %zu undecided, about %s left", engine->pass + 1,
                        undecided_count, count, number_span(remaining_s).text);
    }
}

static void measure_round(struct arena *arena, struct round *round, struct errors *errors)
{
    const struct benchmark_side *side = round->requests.items[0].benchmark->sides;
    while (!side->program)
        side++;
    side->program->harness->measure(arena, round, errors);
}

struct engine monitor_create_engine(const struct policy *policy, size_t side_count, uint64_t seed)
{
    return (struct engine){.side_count = side_count,
                           .schedule = schedule_from_policy(policy),
                           .seed = seed,
                           .prepare_pass = relink_for_pass,
                           .measure_round = measure_round,
                           .get_time_s = clock_steady_s,
                           .show_progress = show_progress};
}

struct strings monitor_run_engine(struct arena *arena, struct engine *engine, struct errors *errors)
{
    engine_run(arena, engine, errors);
    progress_clear();
    struct strings notes = list_advice(arena, engine);
    const char *linker_note = relink_finish(arena, engine);
    if (linker_note)
        PUSH(arena, &notes, linker_note);
    return notes;
}
