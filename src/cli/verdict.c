#include "cli/verdict.h"

#include "git/describe.h"
#include "record/last_run.h"
#include "record/machine.h"
#include "record/store.h"
#include "util/clock.h"
#include "util/path.h"
#include "util/process.h"
#include "util/text.h"

/* Start `rustc --version`. The caller must pass the result to process_finish. */
static struct child *start_rustc(struct arena *arena)
{
    struct process query = {.timeout_s = 10};
    struct child *child = NEW(arena, struct child, 1);
    strings_append(arena, &query.arguments, &STRINGS("rustc", "--version"));
    PUSH(arena, &query.environment, "RUSTUP_AUTO_INSTALL=0");
    process_start(arena, &query, child);
    return child;
}

void verdict_begin(struct verdict *verdict, struct app *app)
{
    size_t usage_errors = app->errors.count;
    *verdict = (struct verdict){.app = app, .configured = app_configure(app)};
    size_t config_errors = app->errors.count - usage_errors;
    config_withhold_local_errors(&app->errors);
    verdict->output = app_output(app);
    verdict->record_folder = app_has(app, FLAG_DRY_RUN) ? NULL : app->config.record_directory;
    if (verdict->record_folder && !store_prepare(app->arena, verdict->record_folder, &app->errors))
        verdict->record_folder = NULL;
    verdict->ready = app->errors.count == config_errors;
    verdict->report =
        (struct report){.kind = app->flags.command == COMMAND_RUN ? REPORT_RUN : REPORT_CHECK,
                        .allow_uncompared = app_has(app, FLAG_ALLOW_NO_BASELINE),
                        .errors = app->errors,
                        .provenance = provenance_unknown()};
    /* `run` learns the version from its builds. For `check` it is ready when the results are. */
    if (verdict->record_folder && app->flags.command == COMMAND_CHECK)
        verdict->rustc = start_rustc(app->arena);
}

/* Fill the report's commit and rustc version if it lacks them. */
static void query_tools(struct verdict *verdict)
{
    struct arena *arena = verdict->app->arena;
    struct provenance *provenance = &verdict->report.provenance;
    if (!provenance->rustc && !verdict->rustc)
        verdict->rustc = start_rustc(arena);
    if (!provenance->commit)
        git_describe(arena, provenance);
    if (verdict->rustc) {
        struct outcome version = process_finish(arena, verdict->rustc);
        provenance->rustc = version.flaw ? NULL : text_trim(arena, version.output);
    }
}

/* Without a record, nothing here starts a process or differs between two runs on one tree. */
static void describe(struct verdict *verdict, double measured_s)
{
    struct arena *arena = verdict->app->arena;
    struct provenance *provenance = &verdict->report.provenance;
    provenance->time =
        clock_stamp(arena, measured_s > 0 && !verdict->record_folder ? measured_s : clock_now_s());
    provenance->version = CRITGATE_VERSION;
    provenance->config = config_text(arena, &verdict->app->config);
    machine_describe(arena, provenance);
    if (verdict->record_folder || verdict->report.kind == REPORT_RUN)
        provenance->load = machine_load();
    if (verdict->record_folder)
        query_tools(verdict);
}

/* Whether the report goes anywhere as a record, or as its rows. */
static bool is_kept(const struct verdict *verdict)
{
    return verdict->record_folder || output_has_format(&verdict->output, "json") ||
           output_has_format(&verdict->output, "ndjson");
}

enum result verdict_end(struct verdict *verdict, double measured_s)
{
    struct report *report = &verdict->report;
    struct app *app = verdict->app;
    app_advise(app, report, &app->config);
    if (is_kept(verdict) || report->kind == REPORT_RUN)
        describe(verdict, measured_s);
    report->provenance.build_flags = path_hide_home(app->arena, report->provenance.build_flags);
    if (!report->rows.count)
        report->source_errors = report->errors.count;
    if (verdict->record_folder)
        store_add(app->arena, verdict->record_folder, report, &report->errors);
    if (report->kind == REPORT_RUN)
        last_run_save(app->arena, app->workspace.target, report);
    output_write(&verdict->output, (struct document){.report = report, .errors = &report->errors});
    return report_result(report);
}
