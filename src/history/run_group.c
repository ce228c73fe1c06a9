#include "history/run_group.h"

#include "util/escape.h"
#include "util/text.h"

static enum statistic get_series_statistic(const struct recorded_run *newest)
{
    if (!isnan(newest->values[newest->judged_statistic].estimate))
        return newest->judged_statistic;
    return newest->judged_statistic == STATISTIC_MEAN ? STATISTIC_MEDIAN : STATISTIC_MEAN;
}

/* Return run's value by statistic, as it would be for the work that throughput declares. */
static struct interval scale_value(const struct recorded_run *run, enum statistic statistic,
                                   const struct throughput *throughput)
{
    struct interval value = run->values[statistic];
    double factor = throughput_factor(&run->throughput, throughput);
    return (struct interval){factor * value.estimate, factor * value.lower, factor * value.upper};
}

/* Return the index of record in group->records, which has it and is sorted by address. */
static size_t find_record(const struct run_group *group, const struct record_entry *record)
{
    size_t low = 0, high = group->records.count - 1;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (group->records.items[middle] < record)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

struct data_point *run_group_get_points(struct arena *arena, const struct run_group *group,
                                        size_t benchmark_index)
{
    const struct run_series *series = &group->series.items[benchmark_index];
    struct data_point *points = NEW(arena, struct data_point, group->records.count);
    for (size_t i = 0; i < group->records.count; i++)
        points[i] = (struct data_point){no_reading.value, NAN, NAN};
    for (size_t i = 0; i < series->runs.count; i++) {
        const struct recorded_run *newest = series->runs.items[0].run;
        const struct recorded_run *run = series->runs.items[i].run;
        enum statistic statistic = get_series_statistic(newest);
        points[find_record(group, series->runs.items[i].record)] = (struct data_point){
            scale_value(run, statistic, &newest->throughput), run->change_percent[statistic],
            run->change_lower_percent[statistic]};
    }
    return points;
}

/* Return run as an uncompared result named name. */
static struct comparison make_result(const char *name, const struct recorded_run *run)
{
    struct comparison result = comparison_new(name, EVIDENCE_ALONE, NULL);
    result.samples = run->sample_count;
    result.throughput = run->throughput;
    comparison_set_unit(&result, run->unit);
    for (size_t s = 0; s < STATISTIC_COUNT; s++)
        result.by[s].value = run->values[s];
    return result;
}

struct comparisons run_group_get_benchmarks(struct arena *arena, const struct run_group *group)
{
    struct comparisons benchmarks = {0};
    for (size_t i = 0; i < group->series.count; i++) {
        const struct run_series *series = &group->series.items[i];
        const char *name = group->table->names.items[i];
        struct comparison benchmark = comparison_new(name, EVIDENCE_STALE, NULL);
        if (series->runs.count) {
            benchmark = make_result(name, series->runs.items[0].run);
            benchmark.evidence = series->is_removed ? EVIDENCE_ALONE : EVIDENCE_COMPARED;
        }
        benchmark.bare_name = group->table->bare_names.items[i];
        PUSH(arena, &benchmarks, benchmark);
    }
    return benchmarks;
}

struct ranked_run {
    double value;
    const struct recorded_run *run;
};

static int compare_ranked_runs(const void *left, const void *right)
{
    const struct ranked_run *a = left, *b = right;
    return (a->value > b->value) - (a->value < b->value);
}

/* Return the run of series with the median mean per unit, or NULL if there is none. With
 * only_similar, only runs whose throughput is similar to head's count. */
static const struct recorded_run *find_median_run(const struct run_series *series,
                                                  const struct comparison *head, bool only_similar)
{
    struct ranked_run runs[BASELINE_RUN_COUNT];
    size_t count = 0;
    for (size_t i = 0; i < series->runs.count; i++) {
        const struct recorded_run *run = series->runs.items[i].run;
        double value = scale_value(run, STATISTIC_MEAN, &head->throughput).estimate;
        if (isnan(value))
            value = scale_value(run, STATISTIC_MEDIAN, &head->throughput).estimate;
        if (!only_similar ||
            throughput_is_similar(throughput_factor(&run->throughput, &head->throughput)))
            runs[count++] = (struct ranked_run){value, run};
    }
    sort_items(runs, count, sizeof runs[0], compare_ranked_runs);
    return count ? runs[count / 2].run : NULL;
}

/* Return a baseline that makes head's row an error, and keeps head's own value in its record. */
static struct comparison make_missing_baseline(const struct comparison *head,
                                               const struct run_series *series)
{
    struct comparison baseline = comparison_new(head->name, EVIDENCE_ALONE, NULL);
    comparison_set_unit(&baseline, head->by[STATISTIC_MEAN].unit);
    for (size_t s = 0; s < STATISTIC_COUNT; s++)
        baseline.by[s].flaw =
            series->error_record
                ? "the baseline has no result for it, because of an error in that run; record a "
                  "complete baseline, or exclude it with --filter"
                : "the baseline left it out or did not measure it; record a complete baseline, or "
                  "exclude it with --filter";
    return baseline;
}

struct comparisons run_group_get_baseline(struct arena *arena, const struct run_group *group,
                                          const struct comparisons *heads)
{
    struct comparisons baseline = {0};
    struct map heads_by_name = {0};
    for (size_t i = 0; i < heads->count; i++)
        *map_at(arena, &heads_by_name, heads->items[i].name) = &heads->items[i];
    for (size_t i = 0; i < group->series.count; i++) {
        const struct run_series *series = &group->series.items[i];
        const char *name = group->table->names.items[i];
        const struct comparison *head = map_get(&heads_by_name, name);
        if (!head) {
            if (series->runs.count && !series->is_removed)
                PUSH(arena, &baseline, make_result(name, series->runs.items[0].run));
            continue;
        }
        const struct recorded_run *run = find_median_run(series, head, true);
        if (!run)
            run = find_median_run(series, head, false);
        if (run)
            PUSH(arena, &baseline, make_result(name, run));
        else if (series->gap_record)
            PUSH(arena, &baseline, make_missing_baseline(head, series));
        else if (series->incomparable_run)
            PUSH(arena, &baseline, make_result(name, series->incomparable_run));
    }
    return baseline;
}

const char *run_group_format_source(struct arena *arena, const struct run_group *group)
{
    return arena_printf(arena, "`%s` on %s", report_kind_names[group->kind],
                        quoted(arena, group->cpu));
}

const char *run_group_describe(struct arena *arena, const struct run_group *group)
{
    const char *first = group->records.items[0]->time;
    const char *last = group->records.items[group->records.count - 1]->time;
    return escape_text(arena, ESCAPE_LOG,
                       arena_printf(arena, "%zu of %s, %.10s to %.10s", group->records.count,
                                    run_group_format_source(arena, group), first ? first : "",
                                    last ? last : ""));
}
