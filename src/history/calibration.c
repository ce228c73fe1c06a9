/* Each benchmark gets a noise scale, shrunk towards the suite's when runs are few. Each run gets a
 * score: its worst lower bound in units of those scales. A further unchanged run is as likely as
 * any to have the highest score, so a limit at the top score of n fails about 1 suite in n + 1. */
#include "history/calibration.h"

#include "stats/order.h"
#include "stats/steps.h"
#include "util/text.h"

/* Bursts of noise can span two records, so a new level of times must hold longer than in `history`.
 */
enum { STEP_HOLD = 4, COMPARISON_STEP_HOLD = 2, ENOUGH_SAME_COMMIT = 5 };
static const double least_limit_percent = 1, least_scale = 1e-4;

/* One benchmark's comparisons with real changes taken out, as logarithms. NAN is no comparison. */
struct noise {
    double *centre, *lower;
    size_t count;
    double size, variance; /* of the centres' absolute values */
    double scale;
    double outlier_size; /* a change of this size is taken as real */
    size_t level_from;   /* the entry at which its present level began */
};

struct study {
    struct arena *arena;
    const struct run_group *group;
    size_t entries, tracks;
    size_t *repeats; /* for each entry, how many clean records have its commit */
    bool *used;
    struct calibration result;
};

/* A change at a commit is real, even if it was reverted, when it is above both of these. */
static const double min_outlier_percent = 10, outlier_to_median_ratio = 8;

static bool has_value(const struct data_point *point)
{
    return !isnan(point->value.estimate);
}

static bool compares_with_itself(const struct record_entry *entry)
{
    return entry->commit && !entry->is_dirty && text_equal(entry->commit, entry->base);
}

static void choose_entries(struct study *study)
{
    const struct record_entry *const *entries = study->group->records.items;
    struct map counts = {0};
    size_t same = 0;
    for (size_t e = 0; e < study->entries; e++)
        if (entries[e]->commit && !entries[e]->is_dirty && !entries[e]->is_partial)
            map_tally(study->arena, &counts, entries[e]->commit);
    for (size_t e = 0; e < study->entries; e++) {
        const size_t *count = entries[e]->commit && !entries[e]->is_dirty
                                  ? map_get(&counts, entries[e]->commit)
                                  : NULL;
        study->repeats[e] = count ? *count : 0;
        study->used[e] = study->repeats[e] >= 3 || compares_with_itself(entries[e]);
        same += study->used[e];
    }
    study->result.same_commit = same >= ENOUGH_SAME_COMMIT;
    for (size_t e = 0; e < study->entries && !study->result.same_commit; e++)
        study->used[e] = true;
}

static bool same_code(const struct study *study, size_t a, size_t b)
{
    const struct record_entry *const *entries = study->group->records.items;
    return study->repeats[a] > 1 && study->repeats[b] > 1 &&
           text_equal(entries[a]->commit, entries[b]->commit);
}

/* Against a fixed baseline a real change stays in every later comparison, as a level. A level
 * within the noise is left in, since taking it out would shrink the noise. */
static void remove_level(struct noise *noise, size_t from, size_t to)
{
    struct arena scratch = {0};
    struct numbers values = {0};
    for (size_t e = from; e < to; e++)
        if (!isnan(noise->centre[e]))
            PUSH(&scratch, &values, noise->centre[e]);
    double level = numbers_median(&values);
    bool real = values.count >= 3 &&
                (sorted_quantile(&values, 0.15) > 0 || sorted_quantile(&values, 0.85) < 0) &&
                fabs(level) > sorted_quantile(&values, 0.75) - sorted_quantile(&values, 0.25);
    for (size_t e = from; real && e < to; e++) {
        noise->centre[e] -= level;
        noise->lower[e] -= level;
    }
    arena_free(&scratch);
}

static void remove_levels(const struct study *study, struct noise *noise, struct arena *scratch)
{
    double *ratios = NEW(scratch, double, study->entries);
    for (size_t e = 0; e < study->entries; e++)
        ratios[e] = exp(noise->centre[e]);
    struct track track = track_of(scratch, ratios, study->entries);
    struct steps steps = steps_find(scratch, &track, study->tracks, COMPARISON_STEP_HOLD);
    for (size_t from = 0, to = 1, next = 0; from < study->entries; to++) {
        bool at_step = next < steps.count && steps.items[next].after == to;
        next += at_step;
        if (to == study->entries ||
            (study->result.same_commit ? study->used[to] && !same_code(study, from, to)
                                       : at_step && !same_code(study, to - 1, to))) {
            remove_level(noise, from, to);
            from = to;
        }
    }
}

/* Return the steps in points that last for hold records, except those within one commit. */
static struct steps find_time_steps(const struct study *study, const struct data_point *points,
                                    size_t hold, struct arena *scratch)
{
    double *times = NEW(scratch, double, study->entries);
    for (size_t e = 0; e < study->entries; e++)
        times[e] = points[e].value.estimate;
    struct track track = track_of(scratch, times, study->entries);
    struct steps all = steps_find(scratch, &track, study->tracks, hold), steps = {0};
    for (size_t i = 0; i < all.count; i++)
        if (!same_code(study, all.items[i].before, all.items[i].after))
            PUSH(scratch, &steps, all.items[i]);
    return steps;
}

/* A real change shows in one comparison, or against a fixed baseline in the next few as well. */
static void remove_steps(struct study *study, struct noise *noise, const struct data_point *points,
                         struct arena *scratch)
{
    struct steps steps = find_time_steps(study, points, COMPARISON_STEP_HOLD, scratch);
    for (size_t i = 0; i < steps.count && !study->result.same_commit; i++) {
        double change = percent_to_log(steps.items[i].change_percent.estimate);
        size_t e = steps.items[i].after;
        study->result.steps += noise->centre[e] / change > 0.5;
        for (; e < study->entries && noise->centre[e] / change > 0.5; e++) {
            noise->centre[e] = NAN;
            noise->lower[e] = NAN;
        }
    }
}

/* Return whether the code can explain a change, as a logarithm, at the entry at index: its commit
 * is known, and no other run of that commit differs from it by half as much. */
static bool is_explained_by_commit(const struct study *study, const struct data_point *points,
                                   size_t index, double change)
{
    const struct record_entry *entry = study->group->records.items[index];
    if (!entry->commit || compares_with_itself(entry))
        return false;
    for (size_t e = 0; e < study->entries && study->repeats[index] > 1; e++)
        if (same_code(study, index, e) &&
            fabs(log(points[index].value.estimate / points[e].value.estimate)) > fabs(change) / 2)
            return false;
    return true;
}

/* Remove the changes that are far outside the noise and that a commit can explain, such as a
 * regression and its revert. Set noise->outlier_size. */
static void remove_outliers(struct study *study, struct noise *noise,
                            const struct data_point *points)
{
    struct arena scratch = {0};
    struct numbers sizes = {0};
    for (size_t e = 0; e < study->entries; e++)
        if (!isnan(noise->centre[e]))
            PUSH(&scratch, &sizes, fabs(noise->centre[e]));
    noise->outlier_size =
        fmax(percent_to_log(min_outlier_percent), outlier_to_median_ratio * numbers_median(&sizes));
    arena_free(&scratch);
    for (size_t e = 0; e < study->entries; e++)
        if (fabs(noise->centre[e]) > noise->outlier_size &&
            is_explained_by_commit(study, points, e, noise->centre[e])) {
            noise->centre[e] = NAN;
            noise->lower[e] = NAN;
            study->result.steps++;
        }
}

/* Return the highest value since the last step, leaving out regressions that were reverted. */
static double find_highest_value(const struct study *study, const struct noise *noise,
                                 const struct data_point *points)
{
    double highest = 0;
    for (size_t e = study->entries; e > noise->level_from; e--) {
        double value = points[e - 1].value.estimate;
        double rise = highest > 0 ? log(value / highest) : 0;
        if (!(rise > noise->outlier_size && is_explained_by_commit(study, points, e - 1, rise)))
            highest = fmax(highest, value);
    }
    return highest;
}

/* The recorded change. A run that had no baseline is compared with the record before it. */
static struct interval change_at(const struct study *study, const struct data_point *points,
                                 size_t at)
{
    if (!isnan(points[at].change_percent))
        return (struct interval){points[at].change_percent, points[at].change_lower_percent, NAN};
    if (!has_value(&points[at]) || !at || !has_value(&points[at - 1]) ||
        study->group->kind == REPORT_RUN ||
        (study->result.same_commit && !same_code(study, at - 1, at)))
        return no_reading.change_percent;
    return change_between(points[at].value, points[at - 1].value);
}

static struct noise noise_of(struct study *study, const struct data_point *points)
{
    struct arena scratch = {0};
    struct noise noise = {.centre = NEW(study->arena, double, study->entries),
                          .lower = NEW(study->arena, double, study->entries)};
    for (size_t e = 0; e < study->entries; e++) {
        struct interval change = change_at(study, points, e);
        bool counts = study->used[e] && change.estimate > -100 && isfinite(change.estimate) &&
                      isfinite(change.lower);
        noise.centre[e] = counts ? percent_to_log(change.estimate) : NAN;
        noise.lower[e] = counts ? percent_to_log(fmax(-99, change.lower)) : NAN;
    }
    remove_levels(study, &noise, &scratch);
    remove_steps(study, &noise, points, &scratch);
    remove_outliers(study, &noise, points);
    struct steps steps = find_time_steps(study, points, STEP_HOLD, &scratch);
    noise.level_from = steps.count ? steps.items[steps.count - 1].after : 0;
    arena_free(&scratch);

    double squares = 0;
    for (size_t e = 0; e < study->entries; e++)
        if (!isnan(noise.centre[e])) {
            noise.count++;
            noise.size += fabs(noise.centre[e]);
            squares += pow(noise.centre[e], 2);
        }
    double count = fmax(1, (double)noise.count);
    noise.size /= count;
    noise.variance = fmax(0, squares - count * pow(noise.size, 2)) / fmax(1, count - 1);
    return noise;
}

/* Empirical Bayes: the suite counts for more runs the less its benchmarks are shown to differ. */
static double shrink(struct noise *noises, size_t count)
{
    double mean = 0, within = 0, between = 0, runs = 0, measured = 0;
    for (size_t b = 0; b < count; b++) {
        measured += noises[b].count > 0;
        runs += (double)noises[b].count;
        mean += noises[b].size;
        within += noises[b].variance;
    }
    mean /= measured;
    within /= measured;
    for (size_t b = 0; b < count; b++)
        between += noises[b].count ? pow(noises[b].size - mean, 2) / fmax(1, measured - 1) : 0;
    double real_spread = fmax(between - within * measured / runs, 1e-18);
    double weight = fmin(fmax(within / real_spread, 2), 200);
    for (size_t b = 0; b < count; b++) {
        double own = (double)noises[b].count;
        noises[b].scale =
            fmax(least_scale, (own * noises[b].size + weight * mean) / (own + weight));
    }
    return fmax(least_scale, mean);
}

/* Each run's worst lower bound, in units of the benchmarks' scales. */
static struct numbers scores_of(const struct study *study, const struct noise *noises, size_t count)
{
    struct numbers scores = {0};
    for (size_t e = 0; e < study->entries; e++) {
        double worst = NAN;
        for (size_t b = 0; b < count; b++)
            if (noises[b].count)
                worst = fmax(worst, noises[b].lower[e] / noises[b].scale);
        if (!isnan(worst))
            PUSH(study->arena, &scores, worst);
    }
    numbers_sort(&scores);
    return scores;
}

/* Up to two significant digits, or three for a time. */
static double round_up(double value, int digits)
{
    if (value <= 0)
        return 0;
    double unit = pow(10, floor(log10(value)) + 1 - digits);
    return ceil(value / unit - 1e-9) * unit;
}

static double limit_from(double log_limit)
{
    return round_up(fmax(least_limit_percent, log_to_percent(log_limit)), 2);
}

static struct proposal propose(const struct study *study, const struct noise *noise,
                               const struct data_point *points, double multiple)
{
    struct arena scratch = {0};
    struct numbers lowers = {0};
    struct proposal proposal = {.runs = noise->count,
                                .highest = find_highest_value(study, noise, points)};
    for (size_t e = 0; e < study->entries; e++) {
        if (!isnan(noise->lower[e]))
            PUSH(&scratch, &lowers, noise->lower[e]);
    }
    numbers_sort(&lowers);
    double limit_percent = limit_from(multiple * noise->scale);
    proposal.limit_percent = noise->count ? limit_percent : NAN;
    proposal.highest_percent = log_to_percent(sorted_quantile(&lowers, 1));
    proposal.caught_percent =
        log_to_percent(percent_to_log(limit_percent) - sorted_quantile(&lowers, 0.1));
    /* A time takes the whole of a slow run's noise, where a change takes only its lower bound. */
    proposal.absolute_limit = round_up(proposal.highest * (1 + fmax(25, limit_percent) / 100), 3);
    arena_free(&scratch);
    return proposal;
}

struct calibration calibrate(struct arena *arena, const struct run_group *group,
                             const struct comparisons *benchmarks)
{
    size_t entries = group->records.count, count = benchmarks->count;
    struct study study = {
        arena, group, entries, count, NEW(arena, size_t, entries), NEW(arena, bool, entries), {0}};
    const struct data_point **points = NEW(arena, const struct data_point *, count);
    struct noise *noises = NEW(arena, struct noise, count);
    choose_entries(&study);
    for (size_t b = 0; b < count; b++)
        if (benchmarks->items[b].evidence == EVIDENCE_COMPARED) {
            points[b] = run_group_get_points(arena, group, b);
            noises[b] = noise_of(&study, points[b]);
        }
    double usual_scale = shrink(noises, count);
    struct numbers scores = scores_of(&study, noises, count);
    study.result.runs = scores.count;
    if (scores.count < MIN_CALIBRATION_RUNS)
        return study.result;

    /* Past a hundred runs the top 1% may go over. The headroom is for a tail not yet seen, and no
     * limit is under three times the usual size of a change. */
    double top = scores.items[scores.count - 1 - scores.count / 100];
    double multiple = fmax(3, top) * (1.02 + 1 / (double)scores.count);
    study.result.default_percent = limit_from(multiple * usual_scale);
    for (size_t b = 0; b < count; b++)
        if (benchmarks->items[b].evidence == EVIDENCE_COMPARED) {
            struct proposal proposal = propose(&study, &noises[b], points[b], multiple);
            proposal.unit = benchmarks->items[b].by[STATISTIC_MEAN].unit;
            proposal.benchmark = &benchmarks->items[b];
            proposal.name = benchmarks->items[b].name;
            PUSH(arena, &study.result.proposals, proposal);
        }
    SORT(&study.result.proposals, text_order);
    return study.result;
}
