/* critgate init: write a starter config. */
#include "cli/commands.h"

#include "config/starter.h"
#include "criterion/imports.h"
#include "util/escape.h"
#include "util/path.h"
#include "util/process.h"
#include "util/progress.h"
#include "util/text.h"

static struct comparisons ask_cargo(struct app *app)
{
    struct comparisons benchmarks = {0};
    progress_say("no results yet, so asking `cargo bench -- --list` for the names");
    process_supervise();
    struct outcome listed = process_run(
        app->arena,
        &(struct process){.arguments = STRINGS("cargo", "bench", "--workspace", "--", "--list")});
    struct strings names = import_titles(app->arena, listed.output);
    if (process_interrupted())
        fail(&app->errors, "interrupted");
    else if (listed.flaw)
        progress_say("cargo %s, so some names may be missing", listed.flaw);
    strings_sort_unique(&names);
    for (size_t i = 0; i < names.count; i++)
        PUSH(app->arena, &benchmarks, comparison_new(names.items[i], EVIDENCE_ALONE, NULL));
    return benchmarks;
}

static struct comparisons find_benchmarks(struct app *app)
{
    struct errors none_found = {.arena = app->arena};
    bool asked = app_is_given_names(app);
    struct comparisons all = app_latest_results(app, asked ? &app->errors : &none_found).benchmarks,
                       fresh = {0};
    for (size_t i = 0; i < all.count; i++)
        if (all.items[i].evidence != EVIDENCE_STALE)
            PUSH(app->arena, &fresh, all.items[i]);
    if (all.count)
        return fresh.count ? fresh : all;
    return !asked && app->workspace.root ? ask_cargo(app) : all;
}

enum result init_main(struct app *app)
{
    app->workspace = workspace_find(app->arena);
    const char *path =
        path_nearby(app->arena, path_join(app->arena, app->workspace.top, "critgate.yaml"));
    if (app->errors.count || !starter_has_room(app->arena, app->workspace.top, path, &app->errors))
        return app_finish(app);
    struct comparisons benchmarks = find_benchmarks(app);
    if (!app->errors.count && starter_write(path, &benchmarks, &app->errors))
        printf("wrote %s, with %zu benchmark name%s\nnext: critgate run\n",
               escape_text(app->arena, ESCAPE_LOG, path), benchmarks.count,
               plural(benchmarks.count));
    return app_finish(app);
}
