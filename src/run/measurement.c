#include "run/measurement.h"

#include "cargo/image.h"
#include "gate/suggest.h"
#include "run/monitor.h"
#include "util/number.h"
#include "util/progress.h"

static bool is_overlay_repeat(const struct benchmark *benchmark)
{
    return benchmark->overlay.program && benchmark->sides[BASE].listed == benchmark->overlay.listed;
}

struct comparison measurement_create_comparison(const struct pairing *pairing,
                                                const struct benchmark *benchmark)
{
    const struct benchmark_side *base = &benchmark->sides[BASE], *head = &benchmark->sides[HEAD];
    struct comparison comparison = comparison_new(benchmark->name, EVIDENCE_COMPARED, NULL);
    comparison.bare_name = benchmark->bare_name;
    if (!head->program) {
        comparison.evidence = EVIDENCE_STALE;
        comparison.note = "in the base, but not in the head";
        return comparison;
    }
    comparison.throughput = head->listed->id.throughput;
    if (!base->program && pairing->base_errors.count)
        comparison_part(&comparison,
                        "the base's benches are broken, and the head's do not run on its library");
    else if (!base->program)
        comparison_part(&comparison, "new in the head");
    else if (isnan(throughput_factor(&base->listed->id.throughput, &comparison.throughput)))
        comparison_per_unit(&comparison, NAN);
    else if (is_overlay_repeat(benchmark))
        comparison.note = "the bench and the library both changed, so the head's bench also ran on "
                          "the base's library, and this is that comparison";
    else if (base->program->side == &pairing->overlay)
        comparison.note =
            "the base has none like it, so the head's bench ran on the base's library";
    return comparison;
}

/* Return a digest of the code and data that program loads, or 0 if that is unknown. */
static uint64_t get_image_digest(struct measurement *measurement, const struct program *program)
{
    if (!program || !program->side || program->command)
        return 0;
    uint64_t *digest = map_get(&measurement->image_digests, program->path);
    if (!digest) {
        digest = NEW(measurement->arena, uint64_t, 1);
        *digest = image_digest(program->path);
        *map_at(measurement->arena, &measurement->image_digests, program->path) = digest;
    }
    return *digest;
}

static void add_comparison(struct measurement *measurement, const struct benchmark *benchmark,
                           struct criteria_set criteria)
{
    struct comparison comparison = measurement_create_comparison(measurement->pairing, benchmark);
    uint64_t base_digest = get_image_digest(measurement, benchmark->sides[BASE].program);
    comparison.same_code =
        comparison.evidence == EVIDENCE_COMPARED && base_digest &&
        base_digest == get_image_digest(measurement, benchmark->sides[HEAD].program);
    for (size_t i = 0; i < criteria.count; i++)
        criteria.items[i].omits_long_sample = comparison.same_code && !measurement->needs_times &&
                                              measurement->pairing->differs_only_in_markdown;
    PUSH(measurement->arena, &measurement->comparisons, comparison);
    PUSH(measurement->arena, &measurement->criteria, criteria);
    PUSH(measurement->arena, &measurement->engine.benchmarks, *benchmark);
}

void measurement_add(struct measurement *measurement, const struct benchmark *benchmark,
                     const struct criteria_set *criteria)
{
    add_comparison(measurement, benchmark, *criteria);
    if (!benchmark->overlay.program)
        return;
    struct benchmark repeat = *benchmark;
    repeat.sides = NEW(measurement->arena, struct benchmark_side, RUN_SIDES);
    repeat.sides[BASE] = benchmark->overlay;
    repeat.sides[HEAD] = benchmark->sides[HEAD];
    add_comparison(measurement, &repeat, *criteria);
}

struct row measurement_judge(const struct measurement *measurement, size_t index)
{
    const struct stopping_criteria *criteria = &measurement->criteria.items[index].items[0];
    return judge(measurement->arena, &measurement->comparisons.items[index], &criteria->limits,
                 criteria->standard);
}

bool measurement_needs_confirmation(const struct measurement *measurement, size_t index,
                                    const struct row *row)
{
    const struct program *head = measurement->engine.benchmarks.items[index].sides[HEAD].program;
    return row->regressed && head && !head->command && !row->comparison->same_code &&
           row->change_percent.estimate < measurement->confirmation_percent;
}

/* Update comparison, and return the first action that a config requires, and *config its index. */
static struct next_action update_comparison(struct arena *arena,
                                            const struct measurement *measurement, size_t index,
                                            struct comparison *comparison, size_t *config)
{
    const struct benchmark *benchmark = &measurement->engine.benchmarks.items[index];
    const struct criteria_set *criteria = &measurement->criteria.items[index];
    stopping_update_comparison(arena, &measurement->engine, benchmark, &criteria->items[0],
                               comparison);
    for (*config = 0; *config < criteria->count; ++*config) {
        struct next_action action =
            get_next_action(&measurement->engine, benchmark, comparison, &criteria->items[*config]);
        if (action.phase != PHASE_DONE)
            return action;
    }
    return (struct next_action){.phase = PHASE_DONE};
}

static bool plan_round(struct engine *engine, size_t index)
{
    const struct measurement *measurement = engine->context;
    const struct stopping_criteria *criteria = measurement->criteria.items[index].items;
    struct comparison comparison = measurement->comparisons.items[index];
    struct arena scratch = {0};
    size_t config;
    if (comparison.evidence == EVIDENCE_STALE)
        return false;
    struct next_action action =
        update_comparison(&scratch, measurement, index, &comparison, &config);
    if (action.phase != PHASE_DONE) {
        stopping_plan_round(&engine->benchmarks.items[index], &comparison, &criteria[config],
                            action);
    } else {
        struct row row = judge(&scratch, &comparison, &criteria->limits, criteria->standard);
        if (row.status == STATUS_FAIL &&
            !measurement_needs_confirmation(measurement, index, &row)) {
            progress_say("failed: %s, %s", comparison.name,
                         row.reasons.items[row.reasons.count - 1]);
            engine->is_halted |= measurement->fails_fast;
        }
    }
    arena_free(&scratch);
    return action.phase != PHASE_DONE;
}

/* Return "; so far +1.20% [-0.50%, +3.10%]", or the head's value, or "" if nothing was measured. */
static const char *format_estimate(struct arena *arena, const struct comparison *comparison,
                                   enum round_type type)
{
    const struct reading *reading =
        &comparison->by[type == ROUND_LONG ? STATISTIC_MEAN : STATISTIC_MEDIAN];
    if (!reading_has_value(reading))
        reading = &comparison->by[STATISTIC_MEAN];
    if (reading_has_change(reading))
        return arena_printf(arena, "; so far %s [%s, %s]",
                            number_change(reading->change_percent.estimate).text,
                            number_change(reading->change_percent.lower).text,
                            number_change(reading->change_percent.upper).text);
    if (reading_has_value(reading))
        return arena_printf(arena, "; so far %s",
                            value_text(arena, reading->value.estimate, reading->unit));
    return "";
}

/* Finish the comparison at index. One that stopped before it could have failed was not tested, and
 * becomes an error. Return false if --fail-fast cut it off instead. */
static bool conclude_comparison(struct measurement *measurement, size_t index)
{
    const struct engine *engine = &measurement->engine;
    const struct benchmark *benchmark = &engine->benchmarks.items[index];
    struct comparison *comparison = &measurement->comparisons.items[index];
    size_t config;
    if (comparison->evidence == EVIDENCE_STALE)
        return true;
    struct next_action action =
        update_comparison(measurement->arena, measurement, index, comparison, &config);
    if (benchmark->error_message) {
        comparison->evidence = EVIDENCE_BROKEN;
        comparison->note = benchmark->error_message;
        return true;
    }
    if (benchmark->stop_reason != STOP_NONE || action.phase == PHASE_DONE)
        return true;
    if (engine->is_halted && !process_interrupted())
        return false;
    size_t count = benchmark->is_forward[action.round_type].count;
    bool is_compared = comparison->evidence == EVIDENCE_COMPARED && action.phase != PHASE_ABSOLUTE;
    size_t needed_count = is_compared ? engine->test.rounds_to_reject : 1;
    if (count >= needed_count)
        return true;
    comparison->evidence = EVIDENCE_BROKEN;
    comparison->note =
        arena_printf(measurement->arena, "%s after %zu %sround%s, and failing it would take %zu%s",
                     process_interrupted() ? "interrupted" : "the budget ran out", count,
                     action.round_type == ROUND_LONG ? "long " : "", plural(count), needed_count,
                     format_estimate(measurement->arena, comparison, action.round_type));
    return true;
}

/* Return how far the comparison at index is from a plain pass, first under the head's config. */
static int get_severity(const struct measurement *measurement, size_t index)
{
    static const int severities[STATUS_COUNT] = {
        [STATUS_INCONCLUSIVE] = 1, [STATUS_WAIVED] = 2, [STATUS_ERROR] = 3, [STATUS_FAIL] = 4};
    const struct criteria_set *criteria = &measurement->criteria.items[index];
    int severity = 0;
    for (size_t i = 0; i < criteria->count; i++) {
        struct row row = judge(measurement->arena, &measurement->comparisons.items[index],
                               &criteria->items[i].limits, criteria->items[i].standard);
        severity = severity * (int)STATUS_COUNT + severities[row.status];
    }
    return severity;
}

/* Return the index of the comparison that becomes the row of the benchmark at index, which is the
 * worse one if the overlay repeats it. Return SIZE_MAX if it is undecided. */
static size_t choose_comparison(struct measurement *measurement, size_t index)
{
    const struct benchmark *benchmark = &measurement->engine.benchmarks.items[index];
    bool is_decided = conclude_comparison(measurement, index);
    if (!benchmark->overlay.program || benchmark[1].error_message)
        return is_decided ? index : SIZE_MAX;
    bool is_repeat_decided = conclude_comparison(measurement, index + 1);
    int severity = is_decided ? get_severity(measurement, index) : 0;
    int repeat_severity = is_repeat_decided ? get_severity(measurement, index + 1) : 0;
    if (!(is_decided && is_repeat_decided) && !severity && !repeat_severity)
        return SIZE_MAX;
    return repeat_severity > severity ? index + 1 : index;
}

/* Report failures, except those that concern only ignored benchmarks or only the overlay, where the
 * head's bench need not work. */
static void report_failures(const struct measurement *measurement, const struct errors *failures,
                            struct errors *errors)
{
    const struct benchmarks *benchmarks = &measurement->engine.benchmarks;
    for (size_t f = 0; f < failures->count; f++) {
        bool is_tolerated = false, is_fatal = false;
        for (size_t i = 0; i < benchmarks->count; i++) {
            const struct benchmark *benchmark = &benchmarks->items[i];
            if (!benchmark->error_message ||
                !text_starts(failures->items[f].message, benchmark->error_message))
                continue;
            const struct limits *limits = &measurement->criteria.items[i].items[0].limits;
            bool may_fail =
                setting_or(limits->of[KEY_IGNORE], 0) != 0 || is_overlay_repeat(benchmark);
            is_tolerated |= may_fail;
            is_fatal |= !may_fail;
        }
        if (is_fatal || !is_tolerated)
            PUSH(measurement->arena, errors, failures->items[f]);
    }
}

/* Name the limit that stopped each inconclusive row. */
static void add_stop_notes(const struct measurement *measurement, struct strings *notes)
{
    static const char *const advice[] = {
        [STOP_NONE] = "when the budget ran out; raise `budget`",
        [STOP_MAX_ROUNDS] = "at the maximum number of rounds; raise `max_rounds`",
        [STOP_TIME_LIMIT] =
            "at the default time limit for one benchmark; set `max_rounds` to lift it"};
    for (enum stop_reason reason = 0; reason < COUNT_OF(advice); reason++) {
        struct strings names = {0};
        for (size_t i = 0; advice[reason] && i < measurement->comparisons.count; i++)
            if (measurement->engine.benchmarks.items[i].stop_reason == reason &&
                measurement_judge(measurement, i).status == STATUS_INCONCLUSIVE)
                PUSH(measurement->arena, &names, measurement->comparisons.items[i].name);
        if (names.count && !(reason == STOP_NONE && process_interrupted()))
            PUSH(measurement->arena, notes,
                 arena_printf(measurement->arena, "%s stopped undecided %s",
                              list_words(measurement->arena, &names, 3, "and"), advice[reason]));
    }
}

void measurement_run(struct measurement *measurement, struct strings *notes, struct errors *errors)
{
    struct arena *arena = measurement->arena;
    struct benchmarks *benchmarks = &measurement->engine.benchmarks;
    struct errors failures = {.arena = arena};
    measurement->engine.plan_round = plan_round;
    measurement->engine.context = measurement;
    struct strings advice = monitor_run_engine(arena, &measurement->engine, &failures);
    report_failures(measurement, &failures, errors);
    size_t row_count = 0;
    for (size_t i = 0; i < benchmarks->count; i++) {
        if (is_overlay_repeat(&benchmarks->items[i]))
            continue;
        size_t chosen = choose_comparison(measurement, i);
        if (chosen == SIZE_MAX) {
            PUSH(arena, &measurement->undecided, measurement->comparisons.items[i]);
            continue;
        }
        benchmarks->items[row_count] = benchmarks->items[chosen];
        measurement->comparisons.items[row_count] = measurement->comparisons.items[chosen];
        measurement->criteria.items[row_count] = measurement->criteria.items[chosen];
        row_count++;
    }
    benchmarks->count = row_count;
    measurement->comparisons.count = row_count;
    measurement->criteria.count = row_count;
    add_stop_notes(measurement, notes);
    strings_append(arena, notes, &advice);
}
