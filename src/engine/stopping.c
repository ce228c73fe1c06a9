#include "engine/stopping.h"

#include "engine/samples.h"
#include "stats/order.h"

#include <math.h>

/* A long sample contains every interruption, so it resolves nothing finer than this. */
static const double long_resolution_percent = 3;
/* If long samples differ from short ones by this factor, the short ones measure another state, such
 * as a cold cache. A shared host alone can halve a CPU's speed for seconds. */
static const double max_gap_factor = 2.5;
/* A large slowdown needs few rounds, but more narrow its interval. They may take this long. */
static const double refinement_s = 0.5;
enum { VALIDATION_ROUNDS = 3 };

enum agreement { SAMPLES_AGREE, SAMPLES_UNCERTAIN, SAMPLES_DISAGREE };

static double get_limit_percent(const struct stopping_criteria *criteria)
{
    return setting_or(criteria->limits.of[KEY_REGRESSION_LIMIT],
                      criteria->standard->regression_percent);
}

/* Return how far the side's nearest long sample is from its short ones, in percent, or NAN. One
 * long sample that agrees is enough, because noise only adds time. */
static double get_gap_percent(struct arena *arena, const struct benchmark_side *side)
{
    struct numbers shorts =
        samples_list_values(arena, &side->samples[ROUND_SHORT], STATISTIC_MEDIAN);
    struct numbers longs = samples_list_values(arena, &side->samples[ROUND_LONG], STATISTIC_MEAN);
    double typical = numbers_median(&shorts), gap = NAN;
    for (size_t i = 0; shorts.count && i < longs.count; i++) {
        double percent = percent_change(typical, longs.items[i]);
        if (!(fabs(gap) <= fabs(percent)))
            gap = percent;
    }
    return gap;
}

/* Return whether the short samples of benchmark can stand in for its long ones. */
static enum agreement compare_sample_lengths(struct arena *arena, const struct benchmark *benchmark,
                                             double limit_percent)
{
    const struct benchmark_side *base = &benchmark->sides[BASE], *head = &benchmark->sides[HEAD];
    double base_gap = get_gap_percent(arena, base), head_gap = get_gap_percent(arena, head);
    struct numbers shorts = samples_list_changes(arena, &base->samples[ROUND_SHORT],
                                                 &head->samples[ROUND_SHORT], STATISTIC_MEDIAN);
    struct numbers longs = samples_list_changes(arena, &base->samples[ROUND_LONG],
                                                &head->samples[ROUND_LONG], STATISTIC_MEAN);
    double gap = fmax(fabs(base_gap), fabs(head_gap));
    if (fmax(fabs(percent_to_log(base_gap)), fabs(percent_to_log(head_gap))) > log(max_gap_factor))
        return SAMPLES_DISAGREE;
    if (!longs.count || !shorts.count)
        return SAMPLES_AGREE;
    double short_change = numbers_median(&shorts), long_change = numbers_median(&longs);
    /* On a log scale: how far the short samples are from the other verdict, and from the long. */
    double margin = fabs(percent_to_log(short_change) - percent_to_log(limit_percent));
    double difference = fabs(percent_to_log(short_change) - percent_to_log(long_change));
    double resolution = percent_to_log(long_resolution_percent);
    bool sides_agree = gap <= fmax(long_resolution_percent, fmin(limit_percent, 10)) &&
                       fabs(head_gap - base_gap) / 100 <= fmax(margin, resolution);
    struct interval short_range = sequential_spread(&shorts);
    bool is_in_range = short_range.lower <= long_change && long_change <= short_range.upper;
    if (sides_agree || is_in_range || difference <= fmax(margin, resolution) / 2)
        return SAMPLES_AGREE;
    if (longs.count < VALIDATION_ROUNDS)
        return SAMPLES_UNCERTAIN;
    /* Noise that affects only long samples scatters their changes around the short samples'. */
    bool is_scattered =
        longs.items[0] <= short_change && short_change <= longs.items[longs.count - 1];
    bool is_unresolvable = limit_percent < long_resolution_percent;
    bool is_noise = (is_scattered || is_unresolvable) && difference <= fmax(margin, resolution);
    return is_noise ? SAMPLES_AGREE : SAMPLES_DISAGREE;
}

static const struct rounds *get_rounds(struct arena *arena, const struct benchmark *benchmark,
                                       enum round_type type)
{
    struct rounds *rounds = NEW(arena, struct rounds, 1);
    *rounds = (struct rounds){.base = benchmark->sides[BASE].samples[type],
                              .head = benchmark->sides[HEAD].samples[type],
                              .base_first = {.items = benchmark->is_forward[type].items,
                                             .count = benchmark->is_forward[type].count}};
    return rounds;
}

void stopping_update_comparison(struct arena *arena, const struct engine *engine,
                                const struct benchmark *benchmark,
                                const struct stopping_criteria *criteria,
                                struct comparison *comparison)
{
    comparison->rounds = get_rounds(arena, benchmark, ROUND_SHORT);
    comparison->windows = get_rounds(arena, benchmark, ROUND_LONG);
    comparison_set_unit(comparison, benchmark->unit);
    samples_fill_reading(&comparison->by[STATISTIC_MEDIAN], comparison->rounds, engine->test);
    samples_fill_reading(&comparison->by[STATISTIC_MEAN], comparison->windows, engine->test);
    if (comparison->evidence == EVIDENCE_COMPARED)
        comparison_per_unit(comparison,
                            throughput_factor(&benchmark->sides[BASE].listed->id.throughput,
                                              &benchmark->sides[HEAD].listed->id.throughput));
    comparison->windows_decide =
        compare_sample_lengths(arena, benchmark, get_limit_percent(criteria)) == SAMPLES_DISAGREE;
}

/* Return whether more rounds are unlikely to change the status of row. */
static bool is_change_decided(const struct row *row, const struct limits *limits)
{
    struct interval change = row->change_percent;
    double max_slowdown = row_reading(row)->baseline.estimate * change.upper / 100;
    if (row->regressed || !exceeds(change.upper, row->limit_percent))
        return true;
    if (row->status == STATUS_WAIVED)
        return !exceeds(change.upper, setting_or(limits->of[KEY_WAIVER], 0));
    return row->status == STATUS_PASS && isfinite(change.upper) &&
           !exceeds(max_slowdown, setting_or(limits->of[KEY_MIN_CHANGE], 0));
}

/* Return the rounds of type that count towards comparison: with both sides, if it has two. */
static size_t count_rounds(const struct comparison *comparison, enum round_type type)
{
    const struct rounds *rounds = type == ROUND_LONG ? comparison->windows : comparison->rounds;
    return comparison->evidence == EVIDENCE_COMPARED ? rounds_count_pairs(rounds)
                                                     : rounds->head.count;
}

/* row is judged on the rounds of type. */
static bool needs_comparison_round(const struct engine *engine, const struct benchmark *benchmark,
                                   const struct row *row, const struct limits *limits,
                                   enum round_type type)
{
    double rounds_to_narrow =
        (double)engine->test.rounds_to_reject - (double)count_rounds(row->comparison, type);
    if (row->regressed && rounds_to_narrow > 0 &&
        rounds_to_narrow * engine_estimate_round_s(engine, benchmark, type) < refinement_s)
        return true;
    return !is_change_decided(row, limits) ||
           !schedule_is_precise(&engine->schedule, row->change_percent);
}

/* A few rounds give no interval, but they decide a time that is a factor of two from its limit. */
static bool is_near_absolute_limit(const struct reading *reading, size_t round_count, double limit)
{
    if (round_count < MIN_ROUNDS)
        return reading->value.estimate > limit / 2 && reading->value.estimate < 2 * limit;
    return exceeds(reading->value.upper, limit) && !exceeds(reading->value.lower, limit);
}

static struct next_action choose_action(struct arena *arena, const struct engine *engine,
                                        const struct benchmark *benchmark, const struct row *row,
                                        const struct stopping_criteria *criteria)
{
    const struct comparison *comparison = row->comparison;
    bool has_statistic = criteria->limits.of[KEY_STATISTIC] != NULL;
    enum round_type type = row->statistic == STATISTIC_MEAN ? ROUND_LONG : ROUND_SHORT;
    enum round_type absolute_type = has_statistic ? type : ROUND_LONG;
    size_t absolute_count = benchmark->is_forward[absolute_type].count;
    bool is_ignored = setting_or(criteria->limits.of[KEY_IGNORE], 0) != 0;
    struct next_action comparing = {.phase = type == ROUND_LONG ? PHASE_LONG : PHASE_SHORT,
                                    .round_type = type,
                                    .looks_slower =
                                        exceeds(row->change_percent.estimate, row->limit_percent)};

    if (!has_statistic && !is_ignored && !absolute_count &&
        !(criteria->omits_long_sample && isnan(row->least_time_limit)))
        return (struct next_action){.phase = PHASE_PROBE, .round_type = ROUND_LONG};
    if (count_rounds(comparison, type) < engine->schedule.min_rounds)
        return comparing;
    if (is_ignored || row->status == STATUS_ERROR)
        return (struct next_action){.phase = PHASE_DONE};
    if (!has_statistic &&
        compare_sample_lengths(arena, benchmark, row->limit_percent) == SAMPLES_UNCERTAIN)
        return (struct next_action){.phase = PHASE_VALIDATE, .round_type = ROUND_LONG};
    struct round_progress progress = engine_get_progress(engine, benchmark, type);
    progress.looks_slower = comparing.looks_slower;
    bool needs_comparison = comparison->evidence == EVIDENCE_COMPARED &&
                            needs_comparison_round(engine, benchmark, row, &criteria->limits, type);
    if (needs_comparison && schedule_count_remaining_rounds(&engine->schedule, progress, 1) > 0)
        return comparing;
    if (absolute_count < 3 * engine->test.rounds_to_reject &&
        is_near_absolute_limit(&comparison->by[has_statistic ? row->statistic : STATISTIC_MEAN],
                               absolute_count, row->least_time_limit))
        return (struct next_action){.phase = PHASE_ABSOLUTE, .round_type = absolute_type};
    return needs_comparison ? comparing : (struct next_action){.phase = PHASE_DONE};
}

struct next_action get_next_action(const struct engine *engine, const struct benchmark *benchmark,
                                   const struct comparison *comparison,
                                   const struct stopping_criteria *criteria)
{
    struct arena scratch = {0};
    struct row row = judge(&scratch, comparison, &criteria->limits, criteria->standard);
    struct next_action action = choose_action(&scratch, engine, benchmark, &row, criteria);
    arena_free(&scratch);
    return action;
}

void stopping_plan_round(struct benchmark *benchmark, const struct comparison *comparison,
                         const struct stopping_criteria *criteria, struct next_action action)
{
    struct arena scratch = {0};
    double limit_percent = get_limit_percent(criteria);
    struct numbers changes = samples_list_changes(&scratch, &comparison->rounds->base,
                                                  &comparison->rounds->head, STATISTIC_MEDIAN);
    benchmark->next_type = action.round_type;
    benchmark->looks_slower = action.looks_slower;
    benchmark->sides[HEAD].is_requested = true;
    benchmark->sides[BASE].is_requested =
        comparison->evidence == EVIDENCE_COMPARED && action.phase != PHASE_ABSOLUTE;
    benchmark->pools_samples =
        !criteria->limits.of[KEY_STATISTIC] && limit_percent < long_resolution_percent;
    benchmark->needs_warm_up |= action.phase == PHASE_LONG;
    for (size_t side = 0; side < RUN_SIDES; side++)
        benchmark->needs_warm_up |= get_gap_percent(&scratch, &benchmark->sides[side]) < -50;
    benchmark->fraction_over = 0;
    benchmark->fraction_under = 0;
    for (size_t i = 0; i < changes.count; i++) {
        double percent = (100 + changes.items[i]) / (1 + comparison->work_percent / 100) - 100;
        benchmark->fraction_over += exceeds(percent, limit_percent) / (double)changes.count;
        benchmark->fraction_under += exceeds(-percent, limit_percent) / (double)changes.count;
    }
    arena_free(&scratch);
}
