#include "history/selection.h"

#include "util/digest.h"
#include "util/text.h"

#include <string.h>

struct selector {
    struct arena *arena;
    struct record_table *records;
    const struct run_query *query;
    const struct comparison **heads; /* by benchmark index, of which they have the lowest */
    size_t head_count;
    struct map groups;       /* by command and CPU model */
    struct map measurements; /* a measurement's key to its index in its series */
    struct run_group *baseline_group;
    struct run_selection result;
};

/* A record of unknown time may be the newest. */
static int compare_by_time(const void *left, const void *right)
{
    const struct record_entry *a = left, *b = right;
    int order = (a->time == NULL) - (b->time == NULL);
    if (a->time && b->time)
        order = strcmp(a->time, b->time);
    return order ? order : strcmp(a->file, b->file);
}

static void load_entry(struct selector *selector, struct record_entry *entry,
                       enum record_detail detail)
{
    if (entry->detail < detail)
        selector->records->load(selector->arena, selector->records, entry, detail);
}

static bool is_off_trunk(const struct checkout_state *checkout, const char *branch)
{
    return branch && !strings_contain(&checkout->trunk_names, branch);
}

/* Return whether entry could make a regression its own baseline: it is a run of checkout's own
 * branch, a failed run of another unmerged branch, or a failed run of checkout's commit. */
static bool is_own_record(const struct checkout_state *checkout, const struct record_entry *entry)
{
    if (is_off_trunk(checkout, entry->branch) &&
        (entry->has_failure || text_equal(entry->branch, checkout->branch)))
        return true;
    if (is_off_trunk(checkout, checkout->branch) && entry->branch)
        return false;
    /* Without both commits, nothing shows that a failure was of other code. */
    if (!checkout->commit || !entry->commit)
        return entry->has_failure && !checkout->accepts_unknown_commit;
    return text_equal(entry->commit, checkout->commit) &&
           (entry->has_failure || entry->has_error_row);
}

/* Return whether what is known of entry so far excludes it, and note why in the result. */
static bool exclude_record(struct selector *selector, const struct record_entry *entry)
{
    const struct run_query *query = selector->query;
    const struct run_group *group = selector->baseline_group;
    if (!entry->has_header)
        return entry->is_foreign;
    if ((query->branch && !text_equal(entry->branch, query->branch)) ||
        (query->command && !text_equal(report_kind_names[entry->kind], query->command)) ||
        (query->cpu_substring && !strstr(entry->cpu, query->cpu_substring)) ||
        (group && (entry->kind != group->kind || !text_equal(entry->cpu, group->cpu))))
        return true;
    if (query->cpu && !text_equal(entry->cpu, query->cpu)) {
        selector->result.other_cpu_record = entry;
        return true;
    }
    bool is_own = query->checkout && is_own_record(query->checkout, entry);
    selector->result.own_record_count += is_own;
    return is_own;
}

static void extend_series(struct arena *arena, struct run_group *group)
{
    while (group->series.count < group->table->names.count)
        PUSH(arena, &group->series, (struct run_series){0});
}

static struct run_group *get_group(struct selector *selector, const struct record_entry *entry)
{
    struct arena *arena = selector->arena;
    const char *key = arena_printf(arena, "%s %s", report_kind_names[entry->kind], entry->cpu);
    struct run_group *group = map_get(&selector->groups, key);
    if (!group) {
        group = NEW(arena, struct run_group, 1);
        *group =
            (struct run_group){.table = selector->records, .kind = entry->kind, .cpu = entry->cpu};
        *map_at(arena, &selector->groups, key) = group;
        PUSH(arena, &selector->result.groups, group);
    }
    extend_series(arena, group);
    return group;
}

/* Return the interval that identifies run's measurement, if it has any spread. */
static struct interval get_identity(const struct recorded_run *run)
{
    bool has_mean = !isnan(run->values[STATISTIC_MEAN].estimate);
    return run->values[has_mean ? STATISTIC_MEAN : STATISTIC_MEDIAN];
}

/* Return a digest that two records of one benchmark run share. A count with no spread repeats
 * exactly in a new run, so only its record can tell whether it is a copy. */
static uint64_t digest_record(const struct record_entry *entry)
{
    uint64_t digest = 0;
    for (size_t i = 0; i < entry->runs.count; i++) {
        struct interval identity = get_identity(&entry->runs.items[i]);
        if (interval_identifies_run(identity))
            digest = digest_bytes(digest, &identity, sizeof identity);
    }
    return digest ? digest : digest_text(0, entry->time ? entry->time : entry->file);
}

static const char *make_measurement_key(struct arena *arena, const struct record_entry *entry,
                                        const struct recorded_run *run, uint64_t record_digest)
{
    struct interval identity = get_identity(run);
    uint64_t digest = interval_identifies_run(identity) ? 0 : record_digest;
    digest = digest_bytes(digest, &identity, sizeof identity);
    digest = digest_bytes(digest, &run->benchmark_index, sizeof run->benchmark_index);
    digest = digest_text(digest, report_kind_names[entry->kind]);
    return digest_name(arena, digest_text(digest, entry->cpu));
}

static bool is_comparable(const struct recorded_run *run, const char *unit,
                          const struct throughput *throughput)
{
    return text_equal(run->unit, unit) && !isnan(throughput_factor(&run->throughput, throughput));
}

static const struct comparison *get_head(const struct selector *selector, size_t benchmark_index)
{
    return benchmark_index < selector->head_count ? selector->heads[benchmark_index] : NULL;
}

static bool is_copy_of_head(const struct recorded_run *run, const struct comparison *head)
{
    struct interval mean = run->values[STATISTIC_MEAN];
    return interval_identifies_run(mean) && interval_equal(mean, head->by[STATISTIC_MEAN].value);
}

/* Add a measured run to series. Return whether it is a measurement that series did not have. */
static bool add_measurement(struct selector *selector, struct run_series *series,
                            struct selected_run selected, uint64_t record_digest)
{
    struct arena *arena = selector->arena;
    const struct recorded_run *run = selected.run;
    const struct recorded_run *newest = series->runs.count ? series->runs.items[0].run : run;
    const struct comparison *head = get_head(selector, run->benchmark_index);
    if (head && series->window_size >= BASELINE_RUN_COUNT)
        return false;
    bool is_copy = head && is_copy_of_head(run, head);
    bool compares = head ? is_comparable(run, head->by[STATISTIC_MEAN].unit, &head->throughput)
                         : is_comparable(run, newest->unit, &newest->throughput);
    if (is_copy || !compares) {
        if (!series->incomparable_run)
            series->incomparable_run = run;
        series->window_size += !is_copy;
        return false;
    }
    const char *key = make_measurement_key(arena, selected.record, run, record_digest);
    size_t *index = map_get(&selector->measurements, key);
    /* A measurement belongs to the first record that has it. */
    if (index) {
        series->runs.items[*index] = selected;
        return false;
    }
    index = NEW(arena, size_t, 1);
    *index = series->runs.count;
    *map_at(arena, &selector->measurements, key) = index;
    PUSH(arena, &series->runs, selected);
    series->window_size++;
    return true;
}

static void add_gap(struct run_series *series, const struct record_entry *entry, bool is_error)
{
    if (series->runs.count || series->was_absent)
        return;
    if (!series->gap_record)
        series->gap_record = entry;
    if (is_error && !series->error_record)
        series->error_record = entry;
}

/* Return whether a newer complete record has one of entry's benchmarks. If none does, entry may be
 * of another suite that shares the directory. */
static bool is_superseded(const struct run_group *group, const struct record_entry *entry)
{
    for (size_t i = 0; i < entry->runs.count; i++)
        if (group->series.items[entry->runs.items[i].benchmark_index].is_in_complete_record)
            return true;
    return false;
}

/* Account for the heads that entry does not name. has_new_run is whether entry gave any head a run.
 */
static void add_absent_heads(const struct selector *selector, struct run_group *group,
                             const struct record_entry *entry, bool has_new_run)
{
    for (size_t i = 0; i < selector->head_count; i++) {
        const struct comparison *head = selector->heads[i];
        struct run_series *series = &group->series.items[i];
        if (!head || series->last_record == entry)
            continue;
        if (!filter_matches(&entry->filter, head->name, head->bare_name)) {
            add_gap(series, entry, false);
        } else if (!entry->is_incomplete) {
            series->was_absent = true;
            series->window_size += has_new_run;
        }
    }
}

/* Add entry's runs to its group, to which every newer record has been added. */
static void add_record(struct selector *selector, const struct record_entry *entry)
{
    struct run_group *group = get_group(selector, entry);
    bool is_complete = !entry->is_incomplete && !entry->filter.patterns.count;
    bool superseded =
        selector->query->heads ? group->has_complete_record : is_superseded(group, entry);
    bool has_new_run = false;
    uint64_t record_digest = digest_record(entry);
    for (size_t i = 0; i < entry->runs.count; i++) {
        const struct recorded_run *run = &entry->runs.items[i];
        struct run_series *series = &group->series.items[run->benchmark_index];
        bool is_relevant = !selector->query->heads || get_head(selector, run->benchmark_index);
        if (!series->last_record)
            series->is_removed = superseded;
        series->last_record = entry;
        series->is_in_complete_record |= is_complete;
        if (run->state != RUN_MEASURED) {
            add_gap(series, entry, run->state == RUN_ERROR);
            continue;
        }
        if (group->incomplete_record)
            add_gap(series, group->incomplete_record, true);
        bool is_new =
            add_measurement(selector, series, (struct selected_run){entry, run}, record_digest);
        has_new_run |= is_new && is_relevant;
    }
    add_absent_heads(selector, group, entry, has_new_run);
    if (entry->is_incomplete && !group->incomplete_record)
        group->incomplete_record = entry;
    group->has_complete_record |= is_complete && has_new_run;
    if (selector->query->heads && has_new_run)
        selector->baseline_group = group;
}

static bool is_baseline_complete(const struct selector *selector)
{
    const struct run_group *group = selector->baseline_group;
    for (size_t i = 0; group && i < selector->head_count; i++)
        if (selector->heads[i] && group->series.items[i].window_size < BASELINE_RUN_COUNT)
            return false;
    return group != NULL;
}

static void index_heads(struct selector *selector)
{
    struct record_table *records = selector->records;
    const struct comparisons *heads = selector->query->heads;
    selector->heads =
        NEW(selector->arena, const struct comparison *, records->names.count + heads->count);
    for (size_t i = 0; i < heads->count; i++) {
        const struct comparison *head = &heads->items[i];
        selector->heads[record_table_intern_name(selector->arena, records, head->name,
                                                 head->bare_name)] = head;
    }
    selector->head_count = records->names.count;
}

/* Fill group->records, and give the heads that no record accounts for their gap. */
static void finish_group(const struct selector *selector, struct run_group *group)
{
    const struct record_table *records = selector->records;
    bool *is_used = NEW(selector->arena, bool, records->entries.count);
    extend_series(selector->arena, group);
    for (size_t b = 0; b < group->series.count; b++) {
        struct run_series *series = &group->series.items[b];
        if (selector->query->heads && !get_head(selector, b))
            continue;
        if (get_head(selector, b) && group->incomplete_record && !series->incomparable_run)
            add_gap(series, group->incomplete_record, true);
        for (size_t i = 0; i < series->runs.count; i++)
            is_used[series->runs.items[i].record - records->entries.items] = true;
    }
    for (size_t i = 0; i < records->entries.count; i++)
        if (is_used[i])
            PUSH(selector->arena, &group->records, &records->entries.items[i]);
}

static const struct record_entry *get_newest_record(const struct run_group *group)
{
    return group->records.count ? group->records.items[group->records.count - 1] : NULL;
}

static int compare_groups(const void *left, const void *right)
{
    const struct run_group *a = *(struct run_group *const *)left;
    const struct run_group *b = *(struct run_group *const *)right;
    if (a->records.count && b->records.count)
        return compare_by_time(get_newest_record(b), get_newest_record(a));
    if (a->records.count || b->records.count)
        return a->records.count ? -1 : 1;
    return strcmp(a->cpu, b->cpu);
}

struct run_selection runs_select(struct arena *arena, struct record_table *records,
                                 const struct run_query *query)
{
    struct selector selector = {.arena = arena, .records = records, .query = query};
    if (query->heads)
        index_heads(&selector);
    for (size_t i = 0; i < records->entries.count; i++)
        if (!query->heads || !records->entries.items[i].time)
            load_entry(&selector, &records->entries.items[i], DETAIL_HEADER);
    SORT(&records->entries, compare_by_time);

    for (size_t i = records->entries.count; i > 0 && !is_baseline_complete(&selector); i--) {
        struct record_entry *entry = &records->entries.items[i - 1];
        load_entry(&selector, entry, DETAIL_HEADER);
        if (exclude_record(&selector, entry))
            continue;
        load_entry(&selector, entry, DETAIL_ROWS);
        if (exclude_record(&selector, entry))
            continue;
        if (entry->error_message)
            PUSH(arena, &selector.result.damaged_records, entry);
        else
            add_record(&selector, entry);
    }
    for (size_t i = 0; i < selector.result.groups.count; i++)
        finish_group(&selector, selector.result.groups.items[i]);
    SORT(&selector.result.groups, compare_groups);
    return selector.result;
}
