#include "record/last_run.h"

#include "record/store.h"
#include "util/path.h"

static const char *path_in(struct arena *arena, const char *target)
{
    return path_join(arena, target, "critgate/last-run.json");
}

/* The row with no verdict, and with one time: that of long windows, where there is one. */
static struct comparison *timing_of(struct arena *arena, const struct row *row)
{
    const struct comparison *measured = row->comparison;
    const struct reading *mean = &measured->by[STATISTIC_MEAN],
                         *reading =
                             measured->windows && reading_has_value(mean) ? mean : row_reading(row);
    struct comparison *timing = NEW(arena, struct comparison, 1);
    *timing = comparison_new(measured->name, EVIDENCE_ALONE, "timed by an earlier run");
    timing->bare_name = measured->bare_name;
    timing->throughput = measured->throughput;
    comparison_set_unit(timing, reading->unit);
    for (size_t s = 0; s < STATISTIC_COUNT; s++)
        timing->by[s].value = reading->value;
    return timing;
}

static struct map earlier_times(struct arena *arena, const char *path)
{
    struct map times = {0};
    struct report earlier;
    if (store_read(arena, path, &earlier))
        return times;
    for (size_t i = 0; i < earlier.rows.count; i++) {
        struct comparison *timing = timing_of(arena, &earlier.rows.items[i]);
        if (reading_has_value(&timing->by[STATISTIC_MEAN]))
            *map_at(arena, &times, timing->name) = timing;
    }
    return times;
}

static struct row unjudged(struct arena *arena, const struct comparison *timing)
{
    return judge(arena, timing, &(struct limits){0}, &(struct standard){0});
}

void last_run_save(struct arena *arena, const char *target, const struct report *report)
{
    const char *path = target ? path_in(arena, target) : NULL;
    if (!path || !report->rows.count || !is_folder(path_parent(arena, path)))
        return;
    struct map times = earlier_times(arena, path);
    struct report kept = *report;
    kept.rows.count = kept.rows.capacity = 0;
    for (size_t i = 0; i < report->rows.count; i++) {
        const struct row *row = &report->rows.items[i];
        const struct comparison *earlier = map_get(&times, row->comparison->name);
        bool untimed =
            row->comparison->evidence != EVIDENCE_STALE && !reading_has_value(row_reading(row));
        PUSH(arena, &kept.rows, earlier && untimed ? unjudged(arena, earlier) : *row);
    }
    for (size_t i = 0; i < report->left_out.count; i++) {
        const struct comparison *earlier = map_get(&times, report->left_out.items[i]);
        if (earlier)
            PUSH(arena, &kept.rows, unjudged(arena, earlier));
    }
    store_write(path, &kept, &(struct errors){.arena = arena});
}

static struct comparisons benchmarks_of(struct arena *arena, const struct report *record)
{
    struct comparisons benchmarks = {0};
    struct map known = {0};
    for (size_t i = 0; i < record->rows.count; i++) {
        if (record->rows.items[i].comparison->evidence == EVIDENCE_STALE)
            continue;
        struct comparison *timing = timing_of(arena, &record->rows.items[i]);
        PUSH(arena, &benchmarks, *timing);
        *map_at(arena, &known, timing->name) = timing;
        if (timing->bare_name)
            *map_at(arena, &known, timing->bare_name) = timing;
    }
    for (size_t i = 0; i < record->left_out.count; i++)
        if (map_add(arena, &known, record->left_out.items[i]))
            PUSH(arena, &benchmarks,
                 comparison_new(record->left_out.items[i], EVIDENCE_ALONE, NULL));
    comparisons_name(arena, &benchmarks);
    return benchmarks;
}

bool last_run_prefer(struct arena *arena, const char *target, struct results *results)
{
    const char *path = target ? path_in(arena, target) : NULL;
    struct stat status;
    struct report record;
    if (!path || stat(path, &status) != 0 || file_modified_s(&status) < results->newest_s ||
        store_read(arena, path, &record))
        return false;
    struct comparisons benchmarks = benchmarks_of(arena, &record);
    if (!benchmarks.count)
        return false;
    *results = (struct results){.benchmarks = benchmarks};
    facts_add(arena, &results->heading, "last run", path_shown(arena, path_nearby(arena, path)));
    return true;
}
