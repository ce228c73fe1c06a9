#include "run/project.h"

#include "cargo/toolchain.h"
#include "cargo/wrappers.h"
#include "git/event.h"
#include "util/escape.h"
#include "util/path.h"

#include <string.h>

bool project_aligns_code(const struct project *project)
{
    return setting_or(project->policy->top[KEY_ALIGN], 1) > 0;
}

struct strings project_list_flags(struct arena *arena, const struct project *project)
{
    return wrappers_list_flags(arena, project_aligns_code(project));
}

/* Return a tool's home directory if it is inside the repository, else NULL. GitLab's caches need
 * it there, and some repositories are a user's home directory. */
static const char *find_inner_home(struct arena *arena, const struct project *project,
                                   const char *variable, const char *default_name)
{
    const char *path = config_files_get_home(arena, variable, default_name);
    const char *real_path = path ? path_real(arena, path) : NULL;
    return real_path && path_below(project->repository.root, real_path) ? real_path : NULL;
}

static bool find_manifest(struct arena *arena, struct project *project, struct errors *errors)
{
    const char *typed_path = project->arguments.manifest_path;
    if (typed_path) {
        project->manifest = path_real(arena, typed_path);
        project->arguments.manifest_path = project->manifest;
        return (project->manifest && path_below(project->repository.root, project->manifest)) ||
               fail(errors, "--manifest-path %s is not a file in this repository",
                    path_quoted(arena, typed_path));
    }
    if (project->workspace.root && (!project->commands->count || path_of_program(arena, "cargo")))
        project->manifest = path_join(arena, project->workspace.root, "Cargo.toml");
    return project->manifest || project->commands->count ||
           fail(errors, "there is nothing to measure: no Cargo.toml from here up, and no "
                        "'commands' in the config");
}

bool project_find(struct arena *arena, struct project *project, struct errors *errors)
{
    struct workspace *workspace = &project->workspace;
    struct event event;
    if (!repository_open(arena, &project->repository, errors) ||
        !workspace_resolve(arena, workspace, errors))
        return false;
    const char *root = project->repository.root;
    if (workspace->root && !path_below(root, workspace->root))
        workspace->root = NULL;
    if (!workspace->root && !process_variable("CARGO_TARGET_DIR"))
        workspace->target = path_join(arena, root, "target");
    event_read(arena, &event, &(struct errors){.arena = arena});
    project->may_fetch = event.kind != EVENT_NONE;
    project->inner_cargo_home = find_inner_home(arena, project, "CARGO_HOME", ".cargo");
    project->arguments = cargo_parse_arguments(arena, &project->raw_arguments);
    return find_manifest(arena, project, errors);
}

/* Return path in absolute form, with symlinks resolved as far as it exists. */
static const char *resolve_path(struct arena *arena, const char *path)
{
    const char *real_path = path_real(arena, path), *parent = path_parent(arena, path);
    if (real_path || text_equal(parent, path))
        return real_path ? real_path : path;
    return path_join(arena, resolve_path(arena, parent), path_name(path));
}

/* Return the paths of build output, downloads and reports, which are not source. */
static struct strings list_excluded_paths(struct arena *arena, const struct project *project)
{
    const struct workspace *workspace = &project->workspace;
    const char *rustup_home = find_inner_home(arena, project, "RUSTUP_HOME", ".rustup");
    struct strings paths = {0};
    struct strings cargo_stores = STRINGS("registry", "git", "bin", ".package-cache",
                                          ".package-cache-mutate", ".global-cache");
    PUSH(arena, &paths, resolve_path(arena, workspace->target));
    if (workspace->build_directory)
        PUSH(arena, &paths, resolve_path(arena, workspace->build_directory));
    if (project->manifest)
        PUSH(arena, &paths, path_join(arena, path_parent(arena, project->manifest), "target"));
    for (size_t i = 0; project->inner_cargo_home && i < cargo_stores.count; i++)
        PUSH(arena, &paths, path_join(arena, project->inner_cargo_home, cargo_stores.items[i]));
    if (rustup_home)
        PUSH(arena, &paths, rustup_home);
    for (size_t i = 0; i < project->output_paths.count; i++) {
        const char *path = resolve_path(arena, project->output_paths.items[i]);
        /* A record directory that holds source, such as ".", is not excluded as a whole. */
        if (!path_below(path, workspace->current_directory))
            PUSH(arena, &paths, path);
    }
    return paths;
}

bool project_take_snapshot(struct arena *arena, struct project *project, struct errors *errors)
{
    struct snapshot_request request = {.repository_root = project->repository.root,
                                       .objects = project->cache.objects,
                                       .excluded_paths = list_excluded_paths(arena, project)};
    strings_append(arena, &request.report_directories,
                   &STRINGS(request.repository_root, project->workspace.current_directory));
    for (size_t i = 0; i < project->output_paths.count; i++)
        PUSH(arena, &request.report_directories,
             path_parent(arena, resolve_path(arena, project->output_paths.items[i])));
    for (size_t i = 0; i < project->config_paths.count; i++)
        PUSH(arena, &request.config_paths, resolve_path(arena, project->config_paths.items[i]));
    return snapshot_take(arena, &request, &project->snapshot, errors);
}

/* Return the first word of argument, which may be a shell script, that names an ignored path. */
static const char *find_ignored_word(struct arena *arena, const struct project *project,
                                     const char *argument)
{
    static const char separators[] = " \t\n=;|&<>()'\"";
    const char *root = project->repository.root;
    const struct ignored_set *included = &project->ignored.build_inputs;
    for (const char *word = argument; *word; word += strspn(word, separators)) {
        size_t length = strcspn(word, separators);
        const char *absolute =
            path_normal(arena, path_join(arena, root, arena_slice(arena, word, length)));
        const char *path = path_below(root, absolute);
        bool is_ignored =
            path && file_exists(absolute) && paths_hold(&project->snapshot.ignored_paths, path);
        for (size_t i = 0; is_ignored && i < included->files.count; i++)
            is_ignored = !text_equal(included->files.items[i].path, path);
        if (is_ignored)
            return path;
        word += length;
    }
    return NULL;
}

/* A command without `build` that names an ignored path probably means the user's own build of the
 * head, which both sides would execute. */
static bool check_command_paths(struct arena *arena, const struct project *project,
                                struct errors *errors)
{
    for (size_t c = 0; c < project->commands->count; c++) {
        const struct command *command = &project->commands->items[c];
        struct variables variables =
            command_variables(arena, command, project->repository.root, "0000000");
        struct strings arguments = {0};
        if (!command->build.text &&
            !template_words(arena, command->run, &variables, &arguments, errors))
            return false;
        for (size_t i = 0; i < arguments.count; i++) {
            const char *path = find_ignored_word(arena, project, arguments.items[i]);
            if (path)
                return fail_at(
                    errors, command->run.origin,
                    "the command %s uses %s, which git ignores, so base and head would "
                    "both get the working tree's copy\n"
                    "add a `build` that creates it, or, if it is an input, list it under "
                    "`include`",
                    quoted(arena, command->name), quoted(arena, path));
        }
    }
    return true;
}

static void remove_ignored_copies(struct arena *arena, const struct project *project)
{
    struct strings checkouts = cache_list_checkouts(arena, &project->cache);
    for (size_t i = 0; i < checkouts.count; i++)
        ignored_remove_copies(arena, checkouts.items[i]);
}

bool project_open(struct arena *arena, struct project *project, struct errors *errors)
{
    const struct setting *include = project->policy->top[KEY_INCLUDE];
    if (!cache_open(arena, &project->cache, project->repository.root, project->workspace.target,
                    errors))
        return false;
    process_supervise();
    remove_ignored_copies(arena, project);
    if (!project_take_snapshot(arena, project, errors))
        return false;
    project->environment = git_environment(arena);
    strings_append(arena, &project->environment,
                   &STRINGS("CARGO_TERM_COLOR=never", "CARGO_TARGET_DIR", "CARGO_BUILD_TARGET_DIR",
                            "CARGO_BUILD_BUILD_DIR"));
    if (project->manifest)
        toolchain_reset_override(arena, &project->environment);
    struct ignored_request request = {.repository_root = project->repository.root,
                                      .ignored_paths = project->snapshot.ignored_paths,
                                      .excluded_paths = list_excluded_paths(arena, project)};
    if (include)
        request.included_paths = include->words;
    return ignored_scan(arena, &request, &project->ignored, errors) &&
           check_command_paths(arena, project, errors);
}

void project_close(struct arena *arena, const struct project *project)
{
    if (!project->cache.build_root)
        return;
    remove_ignored_copies(arena, project);
    cache_close(arena, &project->cache);
}
