/* critgate lint: review the config against the benchmarks' names. */
#include "cli/commands.h"

#include "cli/output.h"
#include "cli/review.h"
#include "criterion/completeness.h"
#include "util/number.h"

static void report_duplicate_ids(struct app *app, const struct results *results)
{
    if (results->freshness)
        completeness_report_duplicates(app->arena, results->freshness, &results->benchmarks,
                                       &app->errors);
    for (size_t i = 0; i < results->duplicate_names.count; i++)
        fail(&app->errors,
             "%s: its id is listed more than once, so one result overwrites another; rename one",
             error_quote(&app->errors, results->duplicate_names.items[i]));
}

static struct results find_names(struct app *app)
{
    bool asked = app_is_given_names(app);
    if (app_has(app, FLAG_SYNTAX_ONLY) ||
        (!asked && !app->workspace.root && app->config.commands.count))
        return (struct results){0};
    struct results results = app_latest_results(app, &app->errors);
    if (!results.benchmarks.count && !asked)
        fail(&app->errors, "without benchmark names, no entry can be checked\nrun: cargo bench -- "
                           "--list | critgate lint --names -\n"
                           "or pass --syntax-only");
    report_duplicate_ids(app, &results);
    return results;
}

/* Add to lint the comparison with the config at the revision that --base names. */
static void add_review(const struct app *app, struct lint *lint)
{
    struct config_review review;
    if (!review_config(app, app_value(app, FLAG_CONFIG_BASE), &review, &lint->errors))
        return;
    facts_add(app->arena, &lint->heading, "base", review.heading);
    lint->has_base = review.base_policy != NULL;
    lint->changes = review.changes;
    lint->warnings = review.warnings;
}

enum result lint_main(struct app *app)
{
    bool usable = !app->errors.count;
    bool configured = app_configure(app);
    struct output output = app_output(app);
    struct results results = usable ? find_names(app) : (struct results){0};
    struct lint lint = {
        .heading = results.heading, .errors = app->errors, .warnings.arena = app->arena};
    struct gate gate = app_gate(app, &app->config);
    if (app_has(app, FLAG_SYNTAX_ONLY) || (app->errors.count && !results.benchmarks.count))
        gate.commands.count = 0;
    app_name_config(app, &lint.heading);
    if (!app->config.policy.top[KEY_REGRESSION_LIMIT])
        facts_add(
            app->arena, &lint.heading, "default",
            arena_printf(
                app->arena, "as for `check`; `run` has %s",
                number_limit(standard_for(gate.policy, REPORT_RUN, NULL).regression_percent).text));
    if (app_has(app, FLAG_CONFIG_BASE) && configured)
        add_review(app, &lint);
    lint_policy(app->arena, &lint, &results.benchmarks, &gate);
    output_write(&output, (struct document){.lint = &lint, .errors = &lint.errors});
    return lint.errors.count ? RESULT_ERROR : RESULT_PASS;
}
