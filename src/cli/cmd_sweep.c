/* critgate sweep: measure many revisions, and show where a benchmark changed. */
#include "cli/commands.h"

#include "cli/app.h"
#include "cli/flags.h"
#include "cli/measuring.h"
#include "cli/output.h"
#include "config/settings.h"
#include "gate/judge.h"
#include "gate/keys.h"
#include "gate/policy.h"
#include "gate/report.h"
#include "git/fetch.h"
#include "git/range.h"
#include "git/revision.h"
#include "history/trends.h"
#include "run/sweep.h"
#include "util/text.h"

#include <math.h>

/* Every revision's build must exist at once, so this also bounds the disk. */
enum { MOST_REVISIONS = 128, DEFAULT_LOOKBACK = 10, DEFAULT_STEP_PERCENT = 3 };

static struct range_request read_request(const struct app *app, struct errors *errors)
{
    static const enum flag choosers[] = {FLAG_RANGE, FLAG_LOOKBACK, FLAG_TRUNK_BACK, FLAG_TAGS,
                                         FLAG_COMMITS};
    size_t chosen = 0;
    for (size_t i = 0; i < COUNT_OF(choosers); i++)
        chosen += app_has(app, choosers[i]);
    if (chosen > 1)
        fail(errors, "choose revisions with only one of --range, --lookback, --trunk-back, --tags "
                     "and --commits");
    return (struct range_request){
        .range = app_value(app, FLAG_RANGE),
        .commits = app_value(app, FLAG_COMMITS),
        .trunk = setting_text(app->config.policy.top[KEY_TRUNK]),
        .lookback = flag_count(&app->flags, FLAG_LOOKBACK, 1, DEFAULT_LOOKBACK, errors),
        .trunk_back = flag_count(&app->flags, FLAG_TRUNK_BACK, 1, 0, errors),
        .tags = app_has(app, FLAG_TAGS)};
}

static bool plan(const struct app *app, struct sweep *sweep, struct trends *trends)
{
    struct arena *arena = app->arena;
    struct errors *errors = &trends->errors;
    struct project *project = sweep->project;
    struct range_request request = read_request(app, errors);
    const char *stats = app_value(app, FLAG_STATS), *min_step = app_value(app, FLAG_MIN_STEP),
               *benches = app_value(app, FLAG_BENCHES_FROM);
    summaries_parse(arena, stats ? stats : "p50", flag_origin(FLAG_STATS), &trends->summaries,
                    errors);
    if (min_step)
        sweep->min_step_percent =
            setting_or(setting_parse(arena, KEY_REGRESSION_LIMIT, STRINGS(min_step),
                                     flag_origin(FLAG_MIN_STEP), errors),
                       0);
    struct revision *from = benches ? NEW(arena, struct revision, 1) : NULL;
    if (errors->count || !project_find(arena, project, errors) ||
        !revisions_range(arena, &project->repository, &request, &sweep->revisions, errors) ||
        (from &&
         !revision_named(arena, (struct fetcher){project->repository.root, project->may_fetch},
                         benches, NULL, from, errors)))
        return false;
    const struct revisions *all = &sweep->revisions;
    facts_add(arena, &trends->heading, "range",
              arena_printf(arena, "%.7s to %.7s", all->items[0].commit,
                           all->items[all->count - 1].commit));
    if ((sweep->benches_from = from))
        facts_add(arena, &trends->heading, "benches", revision_text(arena, from));
    app_name_config(app, &trends->heading);
    return all->count <= MOST_REVISIONS || sweep->bisect ||
           fail(errors, "%zu revisions are over the limit of %d; add --bisect, or choose fewer",
                all->count, MOST_REVISIONS);
}

static void print_plan(struct arena *arena, const struct sweep *sweep)
{
    for (size_t i = 0; i < sweep->revisions.count; i++)
        measuring_print_revision(arena, sweep->project, sweep->revisions.items[i].commit,
                                 &sweep->revisions.items[i]);
    if (sweep->bisect)
        printf("bisecting builds about %.0f of these\n",
               2 + ceil(log2((double)sweep->revisions.count - 1)));
    measuring_print_settings(arena, sweep->project);
}

enum result sweep_main(struct app *app)
{
    app_configure(app);
    struct output output = app_output(app);
    struct trends trends = {.kind = REPORT_SWEEP, .errors = app->errors};
    struct project project = measuring_project(app, &output, NULL, &trends.errors);
    struct sweep sweep = {.project = &project,
                          .filter = {app->flags.values[FLAG_FILTER]},
                          .seed = measuring_seed(app, &trends.errors),
                          .min_step_percent = DEFAULT_STEP_PERCENT,
                          .bisect = app_has(app, FLAG_BISECT),
                          .warnings.arena = app->arena};
    bool planned = plan(app, &sweep, &trends);
    if (planned && app_has(app, FLAG_DRY_RUN)) {
        print_plan(app->arena, &sweep);
        return app_finish(app);
    }
    if (planned && project_open(app->arena, &project, &trends.errors))
        sweep_run(app->arena, &sweep, &trends);
    project_close(app->arena, &project);
    output_errors("warning", &sweep.warnings);
    output_write(&output, (struct document){.trends = &trends, .errors = &trends.errors});
    return trends_result(&trends);
}
