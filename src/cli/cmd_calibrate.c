/* critgate calibrate: derive limits from records. */
#include "cli/commands.h"

#include "cli/output.h"
#include "config/proposal.h"
#include "util/escape.h"
#include "util/file.h"
#include "util/text.h"

/* Return the group with the most records, of equal ones the newest, and name the others in notes.
 */
static const struct run_group *choose_largest_group(struct arena *arena,
                                                    const struct run_selection *selection,
                                                    struct strings *notes)
{
    const struct run_group *largest = selection->groups.items[0];
    for (size_t i = 1; i < selection->groups.count; i++)
        if (selection->groups.items[i]->records.count > largest->records.count)
            largest = selection->groups.items[i];
    for (size_t i = 0; i < selection->groups.count; i++) {
        const struct run_group *group = selection->groups.items[i];
        if (group != largest && group->records.count)
            PUSH(arena, notes,
                 arena_printf(arena,
                              "left out %zu record%s of %s; choose them with --source and --cpu",
                              group->records.count, plural(group->records.count),
                              run_group_format_source(arena, group)));
    }
    return largest;
}

enum result calibrate_main(struct app *app)
{
    struct run_selection selection;
    const struct run_group *group = NULL;
    struct strings notes = {0}, summary = {0};
    app->config.without_local = true;
    app_configure(app);
    if (app->config.files.count && file_same(app->config.files.items[0], "/dev/stdout"))
        fail(&app->errors,
             "standard output is the config itself, %s\nrestore it if the shell has emptied it, "
             "and write to another file",
             quoted(app->arena, app->config.files.items[0]));
    if (!app->errors.count && app_select_runs(app, &selection, &notes, &app->errors))
        group = choose_largest_group(app->arena, &selection, &notes);
    print_notes(&(struct view){.out = stderr, .arena = app->arena}, &notes);
    if (group && config_propose(app->arena, stdout, &app->config, group, &summary, &app->errors))
        fprintf(stderr, "%s\n", strings_join(app->arena, &summary, "\n"));
    return app_finish(app);
}
