#include "history/record_table.h"

#include "util/text.h"

/* Ratios of values within these bounds neither overflow nor underflow. */
static const double min_time_ns = 1e-30, max_value = 1e30;

const char *provenance_get_cpu(const struct provenance *provenance)
{
    return provenance->cpu ? provenance->cpu : "unknown";
}

unsigned record_table_intern_name(struct arena *arena, struct record_table *records,
                                  const char *name, const char *bare_name)
{
    unsigned *index = map_get(&records->name_indexes, name);
    if (!index) {
        index = NEW(arena, unsigned, 1);
        *index = (unsigned)records->names.count;
        PUSH(arena, &records->names, arena_copy(arena, name));
        PUSH(arena, &records->bare_names, NULL);
        *map_at(arena, &records->name_indexes, records->names.items[*index]) = index;
    }
    if (!records->bare_names.items[*index])
        records->bare_names.items[*index] = arena_copy(arena, bare_name);
    return *index;
}

static const char *intern_unit(struct arena *arena, struct record_table *records, const char *unit)
{
    if (!unit)
        return NULL;
    char *copy = map_get(&records->units, unit);
    if (!copy) {
        copy = arena_copy(arena, unit);
        *map_at(arena, &records->units, copy) = copy;
    }
    return copy;
}

/* Return whether reading's own value is valid. Its flaw may be about the baseline alone. */
static bool has_valid_value(const struct reading *reading)
{
    double value = reading->value.estimate;
    return reading_has_value(reading) && (reading->unit || value > min_time_ns) &&
           value < max_value && (!reading->flaw || interval_is_sound(reading->value, -1));
}

static struct recorded_run make_run(struct arena *arena, struct record_table *records,
                                    const struct row *row)
{
    const struct comparison *comparison = row->comparison;
    struct recorded_run run = {
        .benchmark_index =
            record_table_intern_name(arena, records, comparison->name, comparison->bare_name),
        .state = comparison->evidence == EVIDENCE_STALE || comparison->same_code ? RUN_EXCLUDED
                                                                                 : RUN_ERROR,
        .judged_statistic = row->by_windows ? STATISTIC_MEDIAN : row->statistic,
        .sample_count = comparison->samples,
        .unit = intern_unit(arena, records, row_reading(row)->unit),
        .throughput = comparison->throughput,
    };
    for (enum statistic s = 0; s < STATISTIC_COUNT; s++) {
        const struct reading *reading = &comparison->by[s];
        bool is_valid = comparison->evidence >= EVIDENCE_ALONE && has_valid_value(reading);
        bool is_compared = is_valid && !comparison_has_different_work(comparison);
        run.values[s] = is_valid ? reading->value : no_reading.value;
        run.change_percent[s] = is_compared ? (float)reading->change_percent.estimate : NAN;
        run.change_lower_percent[s] = is_compared ? (float)reading->change_percent.lower : NAN;
        if (is_valid)
            run.state = RUN_MEASURED;
    }
    return run;
}

static void add_unmeasured_runs(struct arena *arena, struct record_table *records,
                                struct record_entry *entry, const struct strings *names,
                                enum run_state state)
{
    for (size_t i = 0; i < names->count; i++)
        PUSH(arena, &entry->runs,
             (struct recorded_run){
                 .benchmark_index = record_table_intern_name(arena, records, names->items[i], NULL),
                 .state = state});
}

void record_entry_set_header(struct arena *arena, struct record_entry *entry,
                             const struct report *record, enum result result)
{
    const struct provenance *provenance = &record->provenance;
    if (provenance->time)
        entry->time = arena_copy(arena, provenance->time);
    entry->detail = DETAIL_HEADER;
    entry->has_header = true;
    entry->kind = record->kind;
    entry->commit = arena_copy(arena, provenance->commit);
    entry->branch = arena_copy(arena, provenance->branch);
    entry->base = arena_copy(arena, provenance->base);
    entry->cpu = arena_copy(arena, provenance_get_cpu(provenance));
    entry->is_dirty = provenance->dirty > 0;
    entry->has_failure = result == RESULT_FAIL;
}

void record_entry_set_rows(struct arena *arena, struct record_table *records,
                           struct record_entry *entry, const struct report *record)
{
    record_entry_set_header(arena, entry, record, report_result(record));
    entry->detail = DETAIL_ROWS;
    entry->has_error_row = report_count(record, STATUS_ERROR) > 0;
    entry->is_incomplete = record->source_errors || !record->rows.count;
    entry->is_partial = record->left_out.count > 0;
    for (size_t i = 0; i < record->filter.patterns.count; i++)
        PUSH(arena, &entry->filter.patterns, arena_copy(arena, record->filter.patterns.items[i]));
    entry->runs.capacity = record->rows.count + record->undecided.count + record->left_out.count;
    entry->runs.items = NEW(arena, struct recorded_run, entry->runs.capacity);
    for (size_t i = 0; i < record->rows.count; i++) {
        const struct row *row = &record->rows.items[i];
        entry->has_failure |= row->fails_gate;
        entry->is_partial |= row->comparison->same_code && !reading_has_value(row_reading(row));
        PUSH(arena, &entry->runs, make_run(arena, records, row));
    }
    add_unmeasured_runs(arena, records, entry, &record->undecided, RUN_ERROR);
    add_unmeasured_runs(arena, records, entry, &record->left_out, RUN_EXCLUDED);
}

void record_table_add(struct arena *arena, struct record_table *records, const char *file,
                      const struct report *record)
{
    struct record_entry entry = {.file = arena_copy(arena, file)};
    record_entry_set_rows(arena, records, &entry, record);
    PUSH(arena, &records->entries, entry);
}
