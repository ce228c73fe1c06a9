/* critgate check: judge what `cargo bench` left. */
#include "cli/commands.h"

#include "cli/verdict.h"
#include "criterion/completeness.h"
#include "git/describe.h"
#include "record/baseline_file.h"
#include "util/file.h"

static void apply_baseline_file(const struct app *app, struct results *results,
                                struct report *report)
{
    struct baseline_request request = {.filter = {app->flags.values[FLAG_FILTER]},
                                       .allows_other_cpu = app_has(app, FLAG_ALLOW_OTHER_CPU)};
    if (is_folder(results->baseline_file)) {
        git_describe(app->arena, &report->provenance);
        request.checkout = (struct checkout_state){
            .commit = report->provenance.commit,
            .branch = report->provenance.branch,
            .trunk_names =
                git_get_trunk_names(app->arena, setting_text(app->config.policy.top[KEY_TRUNK]))};
    }
    baseline_file_apply(app->arena, results, &request, report);
}

/* Add to report and results what the workspace's bench executables show. */
static void apply_freshness(struct arena *arena, struct results *results, struct gate *gate,
                            struct report *report)
{
    const struct errors *errors = &results->freshness->errors;
    for (size_t i = 0; i < errors->count; i++)
        PUSH(arena, &report->errors, errors->items[i]);
    if (results->benchmarks.count)
        completeness_apply(arena, results->freshness, gate, &results->benchmarks, &report->notes);
    if (results->checkout_advice)
        PUSH(arena, &report->notes, results->checkout_advice);
}

enum result check_main(struct app *app)
{
    struct verdict verdict;
    struct report *report = &verdict.report;
    verdict_begin(&verdict, app);
    if (!verdict.ready)
        return verdict_end(&verdict, 0);

    struct results results = app_results(app, &report->errors);
    report->heading = results.heading;
    if (results.baseline_file && results.benchmarks.count)
        apply_baseline_file(app, &results, report);
    app_name_config(app, &report->heading);
    struct gate gate = app_gate(app, &app->config);
    gate.why_uncompared = results.why_uncompared;
    if (results.freshness)
        apply_freshness(app->arena, &results, &gate, report);
    report_judge(app->arena, report, &results.benchmarks, &gate);
    /* A broken config's names are still checked, but its half-read limits judge nothing. */
    if (!verdict.configured)
        report->rows.count = report->notes.count = 0;
    return verdict_end(&verdict, results.newest_s);
}
