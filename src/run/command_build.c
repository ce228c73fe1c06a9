#include "run/command_build.h"

#include "util/copy.h"
#include "util/digest.h"
#include "util/escape.h"
#include "util/path.h"
#include "util/progress.h"

struct build_script {
    const struct command *command;
    struct process shell;
};

struct command_build {
    struct arena *arena;
    struct project *project;
    struct side *side;
    struct LIST_OF(struct build_script) scripts;
};

static bool list_scripts(struct command_build *build, struct errors *errors)
{
    struct arena *arena = build->arena;
    const struct project *project = build->project;
    const struct side *side = build->side;
    for (size_t i = 0; i < project->commands->count; i++) {
        const struct command *command = &project->commands->items[i];
        struct process shell = side_create_command_process(arena, project, side);
        struct variables variables =
            command_variables(arena, command, side->checkout.root, side->revision->commit);
        const char *script;
        if (!command->build.text)
            continue;
        if (!template_script(arena, command->build, &variables, &script, &shell.environment,
                             errors))
            return false;
        strings_append(arena, &shell.arguments, &STRINGS("sh", "-ec", script));
        PUSH(arena, &build->scripts, (struct build_script){.command = command, .shell = shell});
    }
    return true;
}

/* Nothing tells what a script reads, so the digest covers the whole environment. */
static uint64_t digest_inputs(const struct command_build *build)
{
    struct arena *arena = build->arena;
    const struct side *side = build->side;
    struct strings inputs = {0}, environment = process_environment();
    strings_append(arena, &inputs, &environment);
    strings_sort_unique(&inputs);
    strings_append(arena, &inputs, &STRINGS(side->source.commit, side->source.tree_id));
    for (size_t i = 0; i < build->scripts.count; i++) {
        strings_append(arena, &inputs, &build->scripts.items[i].shell.arguments);
        strings_append(arena, &inputs, &build->scripts.items[i].shell.environment);
    }
    return digest_text(0, strings_join(arena, &inputs, "\n"));
}

static bool run_scripts(const void *context, struct errors *errors)
{
    const struct command_build *build = context;
    struct arena *arena = build->arena;
    struct side *side = build->side;
    side->unbuilt_commands.count = 0;
    for (size_t i = 0; i < build->scripts.count; i++) {
        const char *name = build->scripts.items[i].command->name;
        struct outcome result = process_run(arena, &build->scripts.items[i].shell);
        if (result.flaw && strings_contain(&side->new_commands, name) && !process_interrupted())
            PUSH(arena, &side->unbuilt_commands, name);
        else if (result.flaw)
            return fail_on_outcome(errors, &result,
                                   arena_printf(arena, "%s does not build: the build of %s",
                                                side->label, quoted(arena, name)));
    }
    return true;
}

/* Run scripts with a cargo target directory behind the workspace's `target`. */
static bool run_scripts_with_cargo(const struct command_build *build, struct errors *errors)
{
    struct arena *arena = build->arena;
    struct project *project = build->project;
    const struct side *side = build->side;
    const char *symlink = checkout_map_path(arena, &side->checkout,
                                            path_join(arena, project->workspace.root, "target"));
    const char *path = path_join(arena, side->output_directory, "commands");
    struct target_directory directory =
        side_get_target_directory(arena, project, side, path, &(struct strings){0});
    directory.key.source = digest_inputs(build);
    if (side->needs_ignored_files)
        directory.key.ignored_files += project->ignored.others.digest;
    bool needs_symlink = is_folder(path_parent(arena, symlink)) && !file_exists(symlink);
    return (!needs_symlink || symlink_replace(path, symlink, errors)) &&
           side_run_build(arena, side, &directory, run_scripts, build, errors);
}

/* Copy the build's outputs to cache_path, unless that is not enough to restore them. */
static bool save_outputs(struct arena *arena, const struct side *side, const char *cache_path,
                         struct errors *errors)
{
    const char *temporary = path_join(arena, path_parent(arena, cache_path), "incomplete");
    struct strings outputs;
    if (!checkout_list_modified(arena, &side->checkout, &outputs, errors) ||
        !folder_make(temporary, errors))
        return false;
    for (size_t i = 0; i < side->checkout.entries.count; i++)
        if (text_equal(side->checkout.entries.items[i].mode, GIT_MODE_SUBMODULE))
            return true;
    for (size_t i = 0; i < outputs.count; i++) {
        const char *source = path_join(arena, side->checkout.root, outputs.items[i]);
        const char *destination = path_join(arena, temporary, outputs.items[i]);
        if (!file_exists(source))
            return true;
        if (!make_parent_directories(temporary, destination, errors) ||
            !copy_tree(source, destination, NULL, errors))
            return false;
    }
    return rename(temporary, cache_path) == 0 || fail_on_path(errors, "create", cache_path);
}

static bool build_once(const struct command_build *build, struct errors *errors)
{
    struct arena *arena = build->arena;
    const struct project *project = build->project;
    const struct side *side = build->side;
    const char *cache_directory = path_join(arena, side->checkout.directory, "command-outputs");
    const char *cache_path =
        path_join(arena, cache_directory, digest_name(arena, digest_inputs(build)));
    /* Outputs that were built beside ignored files may contain them. */
    bool is_cacheable = !project->workspace.root && !side->needs_ignored_files &&
                        !project->ignored.build_inputs.files.count;
    if (is_cacheable && is_folder(cache_path))
        return copy_tree(cache_path, side->checkout.root, NULL, errors);
    const char *reason = "a build in a cargo workspace or with ignored files is never cached";
    if (is_cacheable)
        reason = "no cached build has this commit, tree, script and environment";
    progress_say("building %s's commands, because %s: %s", side->label, reason,
                 revision_text(arena, side->revision));
    file_remove(cache_directory);
    if (project->workspace.root)
        return run_scripts_with_cargo(build, errors);
    return run_scripts(build, errors) && (!is_cacheable || side->unbuilt_commands.count ||
                                          save_outputs(arena, side, cache_path, errors));
}

bool build_commands(struct arena *arena, struct project *project, struct side *side,
                    struct errors *errors)
{
    struct command_build build = {.arena = arena, .project = project, .side = side};
    if (!list_scripts(&build, errors))
        return false;
    if (!build.scripts.count)
        return true;
    if (!project->ignored.others.files.count)
        return build_once(&build, errors);
    if (build_once(&build, &(struct errors){.arena = arena}))
        return true;
    side->needs_ignored_files = true;
    return side_check_out(arena, project, side, errors) &&
           ignored_copy(arena, &project->ignored.others, &side->checkout, errors) &&
           build_once(&build, errors);
}
