/* critgate history: trends, steps and drift over records. */
#include "cli/commands.h"

#include "cli/output.h"
#include "history/history.h"
#include "history/run_group.h"
#include "record/store.h"
#include "util/text.h"

static const char *describe_groups(struct arena *arena, const struct run_selection *selection)
{
    struct strings descriptions = {0};
    for (size_t i = 0; i < selection->groups.count; i++)
        if (selection->groups.items[i]->records.count)
            PUSH(arena, &descriptions, run_group_describe(arena, selection->groups.items[i]));
    return strings_join(arena, &descriptions, "; ");
}

enum result history_main(struct app *app)
{
    app_configure(app);
    struct output output = app_output(app);
    struct trends trends = {.kind = REPORT_HISTORY, .errors = app->errors};
    struct run_selection selection;
    const char *stats = app_value(app, FLAG_STATS);
    summaries_parse(app->arena, arena_printf(app->arena, "min,median,%s", stats ? stats : ""),
                    flag_origin(FLAG_STATS), &trends.summaries, &trends.errors);
    if (!trends.errors.count && app_select_runs(app, &selection, &trends.notes, &trends.errors)) {
        struct gate gate = app_gate(app, &app->config);
        facts_add(app->arena, &trends.heading, "records", describe_groups(app->arena, &selection));
        app_name_config(app, &trends.heading);
        history_build(app->arena, &trends, &selection, &gate);
        if (history_has_drift_limit(gate.policy))
            store_report_damaged(app->arena, &selection, "the drift limit", &trends.errors);
    }
    output_write(&output, (struct document){.trends = &trends, .errors = &trends.errors});
    return trends_result(&trends);
}
