#include "cargo/workspace.h"

#include "cargo/members.h"
#include "cargo/toml.h"
#include "util/path.h"
#include "util/process.h"

enum { METADATA_TIMEOUT_S = 120 };

static bool manifest_has_key(struct arena *arena, const char *directory, const char *dotted_key)
{
    const json_t *manifest = toml_read_file(arena, path_join(arena, directory, "Cargo.toml"));
    return toml_get(manifest, dotted_key) != NULL;
}

/* Return the nearest directory from package up whose manifest has [workspace], else package. */
static const char *find_root(struct arena *arena, const char *package)
{
    const char *directory = package;
    while (directory && !manifest_has_key(arena, directory, "workspace")) {
        if (text_equal(directory, "/"))
            return package;
        directory = folder_holding(arena, path_parent(arena, directory), "Cargo.toml");
    }
    return directory ? directory : package;
}

/* A member has no lock file of its own, and seldom names its workspace. */
static bool may_have_another_root(struct arena *arena, const char *package, const char *root)
{
    return (!text_equal(package, root) && file_exists(path_join(arena, package, "Cargo.lock"))) ||
           manifest_has_key(arena, package, "package.workspace");
}

/* Return the target directory, or NULL if only cargo can tell. package may be NULL. */
static const char *find_target_directory(struct arena *arena, const struct workspace *workspace,
                                         const char *package)
{
    const char *target = process_variable("CARGO_TARGET_DIR");
    if (!target)
        target = process_variable("CARGO_BUILD_TARGET_DIR");
    if (target)
        return path_normal(arena, path_join(arena, workspace->current_directory, target));
    if (!package)
        return path_join(arena, workspace->current_directory, "target");
    if (may_have_another_root(arena, package, workspace->root) ||
        config_files_may_set(&workspace->config_files, "build.target-dir"))
        return NULL;
    return path_join(arena, workspace->root, "target");
}

struct workspace workspace_find(struct arena *arena)
{
    const char *here = path_real(arena, ".");
    struct workspace workspace = {.current_directory = here ? here : "/"};
    const char *package = folder_holding(arena, workspace.current_directory, "Cargo.toml");
    if (package) {
        workspace.root = find_root(arena, package);
        workspace.top = workspace.root;
        workspace.config_files =
            config_files_load(arena, workspace.current_directory, NULL, &(struct strings){0});
    } else {
        const char *repository = folder_holding(arena, workspace.current_directory, ".git");
        workspace.top = repository ? repository : workspace.current_directory;
    }
    workspace.target = find_target_directory(arena, &workspace, package);
    if (!process_variable("CARGO_BUILD_BUILD_DIR") &&
        !config_files_may_set(&workspace.config_files, "build.build-dir"))
        workspace.build_directory = workspace.target;
    return workspace;
}

bool workspace_load_metadata(struct arena *arena, struct workspace *workspace,
                             const char *next_step, struct errors *errors)
{
    if (workspace->metadata)
        return true;
    struct outcome result;
    struct process cargo = {.arguments = STRINGS("--offline"), .timeout_s = METADATA_TIMEOUT_S};
    workspace->metadata = members_query_metadata(arena, cargo, &result);
    if (!workspace->metadata) {
        result.flaw = arena_printf(arena, "%s\n%s", result.flaw, next_step);
        return fail_on_outcome(errors, &result, "cannot read the workspace: `cargo metadata`");
    }
    const char *build_directory = json_text_at(workspace->metadata, "build_directory");
    workspace->root = json_text_at(workspace->metadata, "workspace_root");
    workspace->target = json_text_at(workspace->metadata, "target_directory");
    workspace->build_directory = build_directory ? build_directory : workspace->target;
    return true;
}

bool workspace_resolve(struct arena *arena, struct workspace *workspace, struct errors *errors)
{
    return workspace->target ||
           workspace_load_metadata(arena, workspace, "set CARGO_TARGET_DIR to the target directory",
                                   errors);
}
