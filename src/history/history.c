#include "history/history.h"

#include "gate/suggest.h"
#include "gate/unused_rules.h"
#include "history/run_group.h"
#include "stats/steps.h"
#include "util/escape.h"
#include "util/text.h"

/* One slow record is noise; two in a row are a level. */
enum { STEP_HOLD = 2 };

struct history_context {
    struct arena *arena;
    struct trends *trends;
    const struct gate *gate;
    struct matcher matcher;
    size_t *point_indexes; /* for each entry of the record table */
    size_t track_count;
    struct strings unjudged_names;           /* the series whose newest record is an error */
    const struct record_entry *error_record; /* one of those records */
};

static struct series make_series(const struct history_context *context,
                                 const struct run_group *group, size_t benchmark_index)
{
    struct arena *arena = context->arena, scratch = {0};
    const struct trends *trends = context->trends;
    size_t point_count = trends->points.count;
    struct series series = {.values = NEW(arena, struct interval, point_count),
                            .figures = NEW(arena, double, trends->summaries.count)};
    const struct data_point *points = run_group_get_points(&scratch, group, benchmark_index);
    for (size_t i = 0; i < point_count; i++)
        series.values[i] = no_reading.value;
    for (size_t i = 0; i < group->records.count; i++) {
        ptrdiff_t entry_index = group->records.items[i] - group->table->entries.items;
        series.values[context->point_indexes[entry_index]] = points[i].value;
    }
    struct numbers known = {0};
    double *estimates = NEW(&scratch, double, point_count);
    for (size_t i = 0; i < point_count; i++) {
        estimates[i] = series.values[i].estimate;
        if (!isnan(estimates[i]))
            PUSH(&scratch, &known, estimates[i]);
    }
    for (size_t i = 0; i < trends->summaries.count; i++)
        series.figures[i] = summary_of(trends->summaries.items[i], &known);
    struct track track = track_of(&scratch, estimates, point_count);
    series.steps = steps_find(arena, &track, context->track_count, STEP_HOLD);
    series.drift_percent = drift_of(&scratch, estimates, point_count);
    arena_free(&scratch);
    return series;
}

/* Only drift limits matter here, and one that matches no benchmark guards nothing. */
static void require_drift_limits_match(struct arena *arena, struct matcher *matcher,
                                       const struct comparisons *benchmarks, struct errors *errors)
{
    for (size_t i = 0; i < matcher->policy->rules.count; i++)
        matcher->uses[i].matched |= !matcher->policy->rules.items[i].limits.of[KEY_DRIFT_LIMIT];
    rules_demand_match(arena, matcher, benchmarks, errors);
}

/* Add a point for each record of any group, oldest first. */
static void add_points(struct history_context *context, const struct run_selection *selection)
{
    const struct record_table *table = selection->groups.items[0]->table;
    struct trends *trends = context->trends;
    bool *is_used = NEW(context->arena, bool, table->entries.count);
    for (size_t g = 0; g < selection->groups.count; g++)
        for (size_t i = 0; i < selection->groups.items[g]->records.count; i++)
            is_used[selection->groups.items[g]->records.items[i] - table->entries.items] = true;
    context->point_indexes = NEW(context->arena, size_t, table->entries.count);
    for (size_t i = 0; i < table->entries.count; i++) {
        const struct record_entry *entry = &table->entries.items[i];
        context->point_indexes[i] = trends->points.count;
        if (is_used[i])
            PUSH(context->arena, &trends->points,
                 (struct point){.commit = entry->commit,
                                .time = entry->time,
                                .place = context->point_indexes[i]});
    }
}

/* Add group's series, and append their benchmarks to all_benchmarks. A name_suffix that is not NULL
 * tells them from the newest group's. */
static void add_series(struct history_context *context, const struct run_group *group,
                       const char *name_suffix, struct comparisons *all_benchmarks)
{
    struct arena *arena = context->arena;
    struct comparisons benchmarks = run_group_get_benchmarks(arena, group);
    for (size_t i = 0; i < benchmarks.count; i++) {
        const struct comparison *benchmark = &benchmarks.items[i];
        if (benchmark->evidence == EVIDENCE_STALE)
            continue;
        PUSH(arena, all_benchmarks, *benchmark);
        struct limits limits = matcher_limits(&context->matcher, benchmark);
        if (!filter_matches(&context->gate->filter, benchmark->name, benchmark->bare_name))
            continue;
        struct series series = make_series(context, group, i);
        series.name = name_suffix ? arena_printf(arena, "%s (%s)", benchmark->name, name_suffix)
                                  : benchmark->name;
        series.unit = benchmark->by[STATISTIC_MEAN].unit;
        bool is_gated =
            setting_or(limits.of[KEY_IGNORE], 0) == 0 && benchmark->evidence == EVIDENCE_COMPARED;
        series.drift_limit_percent = is_gated ? setting_or(limits.of[KEY_DRIFT_LIMIT], NAN) : NAN;
        PUSH(arena, &context->trends->series, series);
        if (group->series.items[i].error_record && !isnan(series.drift_limit_percent) &&
            !series_has_drifted(&series)) {
            PUSH(arena, &context->unjudged_names, series.name);
            context->error_record = group->series.items[i].error_record;
        }
    }
}

void history_build(struct arena *arena, struct trends *trends,
                   const struct run_selection *selection, const struct gate *gate)
{
    struct history_context context = {.arena = arena,
                                      .trends = trends,
                                      .gate = gate,
                                      .matcher = matcher_new(arena, gate->policy)};
    struct comparisons benchmarks = {0};
    if (!selection->groups.count)
        return;
    add_points(&context, selection);
    for (size_t g = 0; g < selection->groups.count; g++)
        for (size_t i = 0; i < selection->groups.items[g]->series.count; i++)
            context.track_count += selection->groups.items[g]->series.items[i].runs.count > 0;
    for (size_t g = 0; g < selection->groups.count; g++) {
        const struct run_group *group = selection->groups.items[g];
        add_series(&context, group, g ? run_group_format_source(arena, group) : NULL, &benchmarks);
    }
    SORT(&trends->series, text_order);
    require_drift_limits_match(arena, &context.matcher, &benchmarks, &trends->errors);
    filter_demand_match(arena, &gate->filter, &benchmarks, NULL, &trends->errors);
    if (context.error_record)
        fail(&trends->errors,
             "the drift limit of %s cannot be judged: the record of %s has an error in place of "
             "a result, and no later record has one\nrecord a complete run",
             list_words(arena, &context.unjudged_names, 3, "and"),
             quoted(arena, context.error_record->time ? context.error_record->time : "no date"));
}

bool history_has_drift_limit(const struct policy *policy)
{
    bool has_limit = policy->top[KEY_DRIFT_LIMIT];
    for (size_t i = 0; i < policy->rules.count; i++)
        has_limit |= policy->rules.items[i].limits.of[KEY_DRIFT_LIMIT] != NULL;
    return has_limit;
}
