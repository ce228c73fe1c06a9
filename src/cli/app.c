#include "cli/app.h"

#include "config/load.h"
#include "gate/advice.h"
#include "record/last_run.h"
#include "record/store.h"
#include "util/clock.h"
#include "util/path.h"
#include "util/text.h"

#include <string.h>

bool app_has(const struct app *app, enum flag flag)
{
    return flag_given(&app->flags, flag);
}

const char *app_value(const struct app *app, enum flag flag)
{
    return flag_value(&app->flags, flag);
}

bool app_apply_flags(const struct app *app, struct config *config, struct errors *errors)
{
    size_t errors_before = errors->count;
    for (enum flag flag = 0; flag < FLAG_COUNT; flag++) {
        const struct flag_info *info = &flag_table[flag];
        const struct strings *values = &app->flags.values[flag];
        if (values->count && info->key != KEY_COUNT)
            config_set(app->arena, config, info->key,
                       flag == FLAG_FAIL_ON ? strings_join(app->arena, values, ",")
                                            : app_value(app, flag),
                       info->name, errors);
        for (size_t i = 0; i < values->count; i++)
            if (flag == FLAG_ABSOLUTE_LIMIT)
                config_set_absolute(app->arena, config, values->items[i], info->name, errors);
            else if (flag == FLAG_VAR)
                config_set_variable(app->arena, config, values->items[i], info->name, errors);
            else if (flag == FLAG_NO_ALIGN)
                config_set(app->arena, config, KEY_ALIGN, "false", info->name, errors);
    }
    return config_finish(app->arena, config, errors) && errors->count == errors_before;
}

bool app_configure(struct app *app)
{
    app->workspace = workspace_find(app->arena);
    bool loaded = config_load(app->arena, &app->config, app_value(app, FLAG_CONFIG),
                              app->workspace.top, &app->errors);
    bool applied = app_apply_flags(app, &app->config, &app->errors);
    return config_resolve_paths(app->arena, &app->config, &app->errors) && loaded && applied;
}

static const char *join_paths(struct arena *arena, const struct strings *paths)
{
    struct strings shown_paths = {0};
    for (size_t i = 0; i < paths->count; i++)
        PUSH(arena, &shown_paths, path_shown(arena, paths->items[i]));
    return strings_join(arena, &shown_paths, ", ");
}

void app_name_config(const struct app *app, struct facts *heading)
{
    const struct config *config = &app->config;
    const char *text = config->files.count ? join_paths(app->arena, &config->files) : "none";
    if (config->overridden_files.count)
        text = arena_printf(app->arena, "%s (instead of %s)", text,
                            join_paths(app->arena, &config->overridden_files));
    facts_add(app->arena, heading, "config", text);
}

struct gate app_gate(const struct app *app, const struct config *config)
{
    return (struct gate){.policy = &config->policy,
                         .filter = {app->flags.values[FLAG_FILTER]},
                         .commands = config_command_names(app->arena, config),
                         .today = clock_today(app->arena)};
}

void app_advise(const struct app *app, struct report *report, const struct config *config)
{
    const char *named = app_value(app, FLAG_CONFIG);
    struct advice advice = {.policy = &config->policy,
                            .today = clock_today(app->arena),
                            .confirm = app->flags.command == COMMAND_CHECK,
                            .config_word = named ? path_word(app->arena, named) : NULL};
    if (config->file)
        advice.config_file = path_shown(app->arena, config->file);
    else if (config != &app->config)
        advice.config_file = RECORDS_CONFIG;
    report_advise(app->arena, report, &advice);
}

struct results app_results(struct app *app, struct errors *errors)
{
    struct results_request request = {.names = app_value(app, FLAG_NAMES),
                                      .dir = app_value(app, FLAG_DIR),
                                      .baseline = app_value(app, FLAG_BASELINE),
                                      .head = app_value(app, FLAG_HEAD_NAME),
                                      .threads =
                                          flag_count(&app->flags, FLAG_THREADS, 1, 0, errors),
                                      .compares = app->flags.command == COMMAND_CHECK,
                                      .policy = &app->config.policy,
                                      .workspace = &app->workspace};
    return results_load(app->arena, &request, errors);
}

bool app_is_given_names(const struct app *app)
{
    return app_has(app, FLAG_NAMES) || app_has(app, FLAG_DIR);
}

struct results app_latest_results(struct app *app, struct errors *errors)
{
    size_t errors_before = errors->count;
    struct results results = app_results(app, errors);
    if (!app_is_given_names(app) && last_run_prefer(app->arena, app->workspace.target, &results))
        errors->count = errors_before;
    return results;
}

bool app_select_runs(const struct app *app, struct run_selection *selection, struct strings *notes,
                     struct errors *errors)
{
    struct arena *arena = app->arena;
    const char *directory = path_nearby(arena, app->flags.operands.items[0]);
    struct record_table *records = NEW(arena, struct record_table, 1);
    struct run_query query = {.branch = app_value(app, FLAG_BRANCH),
                              .command = app_value(app, FLAG_SOURCE),
                              .cpu_substring = app_value(app, FLAG_CPU)};
    if (!store_list(arena, directory, records, errors))
        return false;
    *selection = runs_select(arena, records, &query);
    store_note_skipped(arena, records, notes);
    if (selection->groups.count && selection->groups.items[0]->records.count)
        return true;
    if (records->entries.count && (query.branch || query.command || query.cpu_substring))
        return fail(errors, "none of the %zu records matches --branch, --source and --cpu",
                    records->entries.count);
    return fail(errors, "no record with results in %s\nsave some with: critgate run --record %s",
                path_quoted(arena, directory), path_word(arena, directory));
}

struct output app_output(struct app *app)
{
    return output_prepare(app->arena, &app->flags, &app->config.files, &app->errors);
}

enum result app_finish(struct app *app)
{
    output_conclude(&app->errors);
    return app->errors.count ? RESULT_ERROR : RESULT_PASS;
}
