/* critgate report: print, merge or judge again saved records. */
#include "cli/commands.h"

#include "gate/merge.h"
#include "record/store.h"
#include "util/escape.h"
#include "util/path.h"
#include "util/text.h"

#include <string.h>

static bool asks_to_judge(const struct app *app)
{
    return app_has(app, FLAG_CONFIG) || app_has(app, FLAG_REGRESSION_LIMIT) ||
           app_has(app, FLAG_ABSOLUTE_LIMIT) || app_has(app, FLAG_STATISTIC) ||
           app_has(app, FLAG_FILTER) || app_has(app, FLAG_FAIL_ON);
}

/* --config takes the place of the record's own config. Flags lie over either. */
static const struct config *config_for(const struct app *app, const struct report *record,
                                       struct errors *errors)
{
    if (app_has(app, FLAG_CONFIG))
        return &app->config;
    struct config *config = NEW(app->arena, struct config, 1);
    const char *text = record->provenance.config ? record->provenance.config : "";
    bool sound = config_parse(app->arena, config, RECORDS_CONFIG, text, strlen(text), errors) &&
                 app_apply_flags(app, config, errors);
    return sound ? config : NULL;
}

/* Judge record under the flags. all_names holds the benchmarks of every record being merged. */
static void judge_again(const struct app *app, struct report *record,
                        const struct strings *all_names)
{
    /* An entry of the record's own config that matched nothing then must not match now. */
    bool accepts_other_names =
        app_has(app, FLAG_CONFIG) || record->errors.count == record->source_errors;
    struct comparisons benchmarks = report_reopen(app->arena, record);
    record->suggested_config = NULL;
    if (app_has(app, FLAG_CONFIG)) {
        facts_remove(&record->heading, "config");
        app_name_config(app, &record->heading);
    }
    const struct config *config = config_for(app, record, &record->errors);
    if (!config)
        return;
    /* A waiver is read on the day of the record: the question is what would have happened then. */
    struct gate gate = app_gate(app, config);
    gate.is_filter_checked = true;
    if (accepts_other_names)
        strings_append(app->arena, &gate.commands, all_names);
    if (record->provenance.time)
        gate.today = arena_printf(app->arena, "%.10s", record->provenance.time);
    record->provenance.config = config_text(app->arena, config);
    report_judge(app->arena, record, &benchmarks, &gate);
    app_advise(app, record, config);
}

static bool matches_any(const struct filter *filter, const struct strings *names)
{
    for (size_t i = 0; i < names->count; i++)
        if (filter_matches(filter, names->items[i], NULL))
            return true;
    return false;
}

/* Add to errors for each --filter that matches no row of any part. */
static void require_filter_matches(const struct app *app, const struct parts *parts,
                                   const struct strings *row_names, struct errors *errors)
{
    const struct strings *patterns = &app->flags.values[FLAG_FILTER];
    struct strings left_out = {0};
    for (size_t i = 0; i < parts->count && patterns->count; i++)
        strings_append(app->arena, &left_out, &parts->items[i].report.left_out);
    for (size_t i = 0; i < patterns->count; i++) {
        struct filter filter = {STRINGS(patterns->items[i])};
        if (matches_any(&filter, row_names))
            continue;
        if (matches_any(&filter, &left_out))
            fail(errors,
                 "--filter matches only benchmarks that these records left out: %s\n"
                 "measure them, and pass that record too",
                 quoted(app->arena, patterns->items[i]));
        else
            filter_demand_match(app->arena, &filter, NULL, row_names, errors);
    }
}

static void judge_parts_again(const struct app *app, struct parts *parts, struct errors *errors)
{
    struct strings row_names = {0};
    for (size_t p = 0; p < parts->count; p++)
        for (size_t i = 0; i < parts->items[p].report.rows.count; i++) {
            const struct comparison *benchmark = parts->items[p].report.rows.items[i].comparison;
            if (benchmark->evidence == EVIDENCE_STALE)
                continue;
            PUSH(app->arena, &row_names, benchmark->name);
            if (benchmark->bare_name)
                PUSH(app->arena, &row_names, benchmark->bare_name);
        }
    require_filter_matches(app, parts, &row_names, errors);
    /* A record's own rows and left_out already count, and a shard's left_out has the others'. */
    for (size_t p = 0; p < parts->count; p++) {
        struct report *record = &parts->items[p].report;
        bool is_alone = parts->count == 1 || record->provenance.shards > 1;
        if (record->rows.count)
            judge_again(app, record, is_alone ? &(struct strings){0} : &row_names);
    }
}

/* Each part's own suggestion is for its rows alone, and the parts have their notes already. */
static void suggest_for_all(const struct app *app, struct report *merged)
{
    struct report advised = *merged;
    const struct config *config = config_for(app, merged, &(struct errors){.arena = app->arena});
    advised.notes = (struct strings){0};
    if (config)
        app_advise(app, &advised, config);
    merged->suggested_config = advised.suggested_config;
}

/* Return whether parts are shards, of which one compared a benchmark. Each such shard allows its
 * own rows to be uncompared, but the whole run does not. */
static bool has_compared_shard(const struct parts *parts)
{
    for (size_t p = 0; p < parts->count; p++) {
        const struct report *record = &parts->items[p].report;
        for (size_t i = 0; i < record->rows.count && record->provenance.shards > 1; i++)
            if (record->rows.items[i].comparison->evidence == EVIDENCE_COMPARED)
                return true;
    }
    return false;
}

enum result report_main(struct app *app)
{
    struct parts parts = {0};
    if (app_has(app, FLAG_CONFIG))
        app_configure(app);
    struct output output = app_output(app);
    struct report merged = {.errors = app->errors, .provenance = provenance_unknown()};
    for (size_t i = 0; !app->errors.count && i < app->flags.operands.count; i++) {
        const char *path = path_nearby(app->arena, app->flags.operands.items[i]);
        struct part part = {.file = path_shown(app->arena, path)};
        const char *flaw = store_read(app->arena, path, &part.report);
        if (flaw) {
            fail(&merged.errors, "%s %s", quoted(app->arena, part.file), flaw);
            continue;
        }
        PUSH(app->arena, &parts, part);
    }
    reports_require_same_run(app->arena, &parts, &merged.errors);
    bool needs_comparison = has_compared_shard(&parts);
    if (parts.count && asks_to_judge(app))
        judge_parts_again(app, &parts, &merged.errors);
    if (parts.count && reports_merge(app->arena, &merged, &parts) && parts.count > 1)
        suggest_for_all(app, &merged);
    merged.allow_uncompared &= !needs_comparison;
    if (!merged.rows.count && !merged.errors.count)
        fail(&merged.errors, "these records hold no benchmark");
    if (parts.count > 1 || asks_to_judge(app))
        report_require_complete(app->arena, &merged);
    output_write(&output, (struct document){.report = &merged, .errors = &merged.errors});
    return report_result(&merged);
}
