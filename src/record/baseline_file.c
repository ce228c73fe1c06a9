#include "record/baseline_file.h"

#include "criterion/imports.h"
#include "gate/baseline.h"
#include "history/run_group.h"
#include "record/machine.h"
#include "record/store.h"
#include "util/escape.h"
#include "util/path.h"
#include "util/text.h"

struct saved_baseline {
    struct comparisons benchmarks;
    const char *title;       /* for the heading */
    const char *skip_reason; /* why nothing can be compared with it, or NULL */
    const char *advice;      /* what to do about skip_reason, or NULL */
    enum report_kind kind;
};

static void reject_cpu(struct arena *arena, struct saved_baseline *saved, const char *cpu)
{
    saved->skip_reason =
        arena_printf(arena, "the baseline is from another CPU, %s", quoted(arena, cpu));
    saved->advice = "to compare anyway, pass --allow-other-cpu";
}

static struct saved_baseline read_file(struct arena *arena, const char *path,
                                       const struct run_query *query, struct report *report)
{
    struct saved_baseline saved = {.title = path_shown(arena, path)};
    struct report record;
    const json_t *root;
    const char *error_message = store_parse(arena, path, &record, &root);
    if (error_message && is_critcmp_export(root)) {
        saved.benchmarks = import_critcmp(arena, root, path);
        PUSH(arena, &report->notes,
             "a critcmp export names no CPU, so it is taken to be from this one");
        return saved;
    }
    if (error_message) {
        fail(&report->errors, "the baseline %s %s", path_quoted(arena, path), error_message);
        saved.skip_reason = "the baseline cannot be read";
        return saved;
    }
    struct record_table records = {0};
    record_table_add(arena, &records, path, &record);
    struct run_selection selection =
        runs_select(arena, &records, &(struct run_query){.heads = query->heads});
    const struct run_group *group = selection.groups.items[0];
    saved.benchmarks = run_group_get_baseline(arena, group, query->heads);
    saved.kind = group->kind;
    if (query->cpu && !text_equal(query->cpu, group->cpu))
        reject_cpu(arena, &saved, group->cpu);
    return saved;
}

static bool has_runs(const struct run_selection *selection)
{
    return selection->groups.count && selection->groups.items[0]->records.count;
}

/* Return the runs of `check` that query selects, or those of `run` if there are none. */
static struct run_selection select_by_command(struct arena *arena, struct record_table *records,
                                              struct run_query query)
{
    query.command = report_kind_names[REPORT_CHECK];
    struct run_selection of_check = runs_select(arena, records, &query);
    bool has_damaged_check = false;
    for (size_t i = 0; i < of_check.damaged_records.count; i++)
        has_damaged_check |= of_check.damaged_records.items[i]->has_header;
    if (has_runs(&of_check) || has_damaged_check)
        return of_check;
    query.command = report_kind_names[REPORT_RUN];
    struct run_selection of_run = runs_select(arena, records, &query);
    bool has_check =
        of_check.groups.count || of_check.own_record_count || of_check.other_cpu_record;
    return has_runs(&of_run) || !has_check ? of_run : of_check;
}

static struct saved_baseline read_directory(struct arena *arena, const char *path,
                                            const struct run_query *query, struct report *report)
{
    struct saved_baseline saved = {.title = path_shown(arena, path)};
    struct record_table records = {0};
    if (!store_list(arena, path, &records, &report->errors)) {
        saved.skip_reason = "the baseline cannot be read";
        return saved;
    }
    struct run_selection selection = select_by_command(arena, &records, *query);
    /* A retry failed against a run in this directory. With no such run, none of them is a retry. */
    if (!selection.groups.count && !selection.damaged_records.count) {
        struct checkout_state checkout = *query->checkout;
        struct run_query wider_query = *query;
        checkout.accepts_unknown_commit = true;
        wider_query.checkout = &checkout;
        selection = select_by_command(arena, &records, wider_query);
    }
    store_note_skipped(arena, &records, &report->notes);
    store_report_damaged(arena, &selection, "the results", &report->errors);
    if (selection.groups.count) {
        const struct run_group *group = selection.groups.items[0];
        saved.benchmarks = run_group_get_baseline(arena, group, query->heads);
        saved.kind = group->kind;
        if (group->records.count)
            saved.title = arena_printf(arena, "%s, the median of its latest records: %s",
                                       saved.title, run_group_describe(arena, group));
    } else if (selection.own_record_count) {
        saved.skip_reason = arena_printf(
            arena,
            "%s has only this branch's own runs, or failed runs of unmerged code or of this commit",
            path_quoted(arena, path));
        saved.advice = "record a run on the trunk, or set `trunk` if this branch is the trunk";
    } else if (selection.other_cpu_record) {
        reject_cpu(arena, &saved, selection.other_cpu_record->cpu);
    } else {
        saved.skip_reason = arena_printf(arena, "the directory %s has no record with results",
                                         path_quoted(arena, path));
        saved.advice = arena_printf(arena, "save some with --record %s", path_word(arena, path));
    }
    return saved;
}

void baseline_file_apply(struct arena *arena, struct results *results,
                         const struct baseline_request *request, struct report *report)
{
    const char *path = path_nearby(arena, results->baseline_file);
    struct provenance machine = {0};
    struct comparisons heads = {0};
    machine_describe(arena, &machine);
    for (size_t i = 0; i < results->benchmarks.count; i++) {
        const struct comparison *result = &results->benchmarks.items[i];
        if (result->evidence >= EVIDENCE_ALONE &&
            filter_matches(&request->filter, result->name, result->bare_name))
            PUSH(arena, &heads, *result);
    }
    struct run_query query = {.cpu =
                                  request->allows_other_cpu ? NULL : provenance_get_cpu(&machine),
                              .heads = &heads,
                              .checkout = &request->checkout};
    struct saved_baseline saved = is_folder(path) ? read_directory(arena, path, &query, report)
                                                  : read_file(arena, path, &query, report);
    facts_add(arena, &report->heading, "baseline", saved.title);
    if (saved.kind == REPORT_RUN)
        PUSH(arena, &report->notes,
             "the baseline is from `run`, whose builds and short rounds can differ from `cargo "
             "bench` by several percent");
    baseline_apply(arena, &results->benchmarks, &saved.benchmarks, saved.skip_reason);
    if (saved.advice)
        results->why_uncompared = arena_printf(arena, "%s; %s", saved.skip_reason, saved.advice);
}
