#include "run/build.h"

#include "cargo/lock_file.h"
#include "cargo/manifest.h"
#include "cargo/toml.h"
#include "cargo/wrappers.h"
#include "run/command_build.h"
#include "util/escape.h"
#include "util/path.h"

struct bench_build {
    struct arena *arena;
    struct project *project;
    struct side *side;
    struct cargo_arguments arguments;
    struct process cargo;
    const char *lock_path;
    struct target_directory directory;
    const char *reason; /* for the progress line */
};

/* Set build->lock_path, and make sure that the file exists. A revision without a lock file gets the
 * working tree's, or the sides would differ by more than the change. */
static bool prepare_lock_file(struct bench_build *build, struct errors *errors)
{
    struct arena *arena = build->arena;
    const struct checkout *checkout = &build->side->checkout;
    const char *root = build->project->repository.root;
    const char *moved_path = config_files_get_lock_path(arena, &build->side->toolchain.config);
    const char *path = moved_path
                           ? moved_path
                           : path_join(arena, build->side->targets.workspace_root, "Cargo.lock");
    const char *relative_path = path_below(checkout->prefix, path);
    const char *user_path = relative_path ? path_join(arena, "/", relative_path) : path;
    build->lock_path = checkout_map_path(arena, checkout, user_path);
    /* Outside the repository, the checkout has only a symlink to the user's file. */
    bool is_outside = !path_below(root, user_path);
    if (is_outside) {
        build->lock_path = path_join(arena, checkout->directory, "Cargo.lock");
        file_remove(build->lock_path);
    }
    if (moved_path || is_outside)
        PUSH(arena, &build->cargo.environment,
             arena_printf(arena, "CARGO_RESOLVER_LOCKFILE_PATH=%s", build->lock_path));
    if (file_exists(build->lock_path))
        return true;
    if (file_exists(user_path))
        return ignored_copy_file(arena, user_path, build->lock_path, checkout, errors);
    /* Resolving early reveals the untimed packages. If it fails, the build reports why. */
    struct process resolver = build->cargo;
    const char *manifest = path_join(arena, build->side->targets.workspace_root, "Cargo.toml");
    strings_append(arena, &resolver.arguments,
                   &STRINGS("cargo", "generate-lockfile", "--manifest-path", manifest));
    if (build->arguments.is_offline)
        PUSH(arena, &resolver.arguments, "--offline");
    process_run(arena, &resolver);
    return true;
}

static struct strings list_untimed_packages(const struct bench_build *build)
{
    struct arena *arena = build->arena;
    const struct toolchain *toolchain = &build->side->toolchain;
    const char *manifest = path_join(arena, build->side->targets.workspace_root, "Cargo.toml");
    struct strings overridden_names = {0};
    if (!toolchain->can_hide_generics)
        return (struct strings){0};
    manifest_list_overridden_packages(arena, toml_read_file(arena, manifest), &overridden_names);
    for (size_t i = 0; i < toolchain->config.count; i++)
        manifest_list_overridden_packages(arena, toolchain->config.items[i].table,
                                          &overridden_names);
    return lock_file_list_untimed_packages(arena, build->lock_path, &overridden_names);
}

static bool run_cargo(const struct bench_build *build, const struct strings *untimed_packages,
                      const char *reason, struct errors *errors)
{
    struct arena *arena = build->arena;
    const struct project *project = build->project;
    struct side *side = build->side;
    struct compile_request request = {
        .cargo.folder = build->cargo.folder,
        .toolchain = &side->toolchain,
        .targets = &side->targets,
        .skipped_labels = side->skipped_labels,
        .repository_root = project->repository.root,
        .announcement = arena_printf(arena, "building %s, because %s: %s", side->label, reason,
                                     revision_text(arena, side->revision))};
    struct wrapper_settings wrappers = {.directory =
                                            path_join(arena, project->cache.build_root, "wrappers"),
                                        .executable = project->executable,
                                        .user_wrapper = side->toolchain.wrapper,
                                        .checkout_prefix = side->checkout.prefix,
                                        .target_directory = build->directory.path,
                                        .aligns_code = project_aligns_code(project),
                                        .uses_one_codegen_unit = side->uses_one_codegen_unit,
                                        .untimed_packages = *untimed_packages};
    strings_append(arena, &request.cargo.environment, &build->cargo.environment);
    strings_append(arena, &request.arguments, &build->arguments.forwarded);
    /* The user's --config would take precedence over the variables. */
    strings_append(arena, &request.arguments,
                   &STRINGS("--target-dir", build->directory.path,
                            arena_printf(arena, "--config=build.build-dir=%s",
                                         escape_text(arena, ESCAPE_JSON, build->directory.path))));
    for (size_t i = 0; i < untimed_packages->count; i++)
        PUSH(arena, &request.arguments,
             arena_printf(arena, "--config=profile.%s.package.'%s'.opt-level=0",
                          build->arguments.profile, untimed_packages->items[i]));
    return wrappers_install(arena, &wrappers, &request.cargo.environment, errors) &&
           compile_benches(arena, &request, &side->benches, errors);
}

/* Cargo updates a lock file that lags behind the manifests, and the new dependencies may use a
 * package that was thought untimed. */
static bool compile_until_locked(const void *context, struct errors *errors)
{
    const struct bench_build *build = context;
    struct strings assumed = list_untimed_packages(build);
    if (!run_cargo(build, &assumed, build->reason, errors))
        return false;
    struct strings actual = list_untimed_packages(build);
    for (size_t i = 0; i < assumed.count; i++)
        if (!strings_contain(&actual, assumed.items[i]))
            return run_cargo(build, &actual, "cargo updated Cargo.lock", errors);
    return true;
}

/* reason is why the build is needed, or NULL to derive that from the keys. */
static bool build_benches(struct bench_build *build, const char *reason, struct errors *errors)
{
    if (!reason)
        reason = target_directory_check(build->arena, &build->directory);
    build->reason = reason ? reason : "cargo found a change in an argument, a variable or a file";
    return side_run_build(build->arena, build->side, &build->directory, compile_until_locked, build,
                          errors);
}

static bool build_workspace(struct bench_build *build, struct errors *errors)
{
    struct arena *arena = build->arena;
    struct side *side = build->side;
    const struct ignored_set *ignored = &build->project->ignored.others;
    struct strings flags = project_list_flags(arena, build->project);
    /* A member or a path dependency may itself be ignored, as generated code often is. */
    if (!targets_list(arena, &build->cargo, &build->arguments, &side->targets,
                      &(struct errors){.arena = arena})) {
        side->needs_ignored_files = true;
        if (!ignored_copy(arena, ignored, &side->checkout, errors) ||
            !targets_list(arena, &build->cargo, &build->arguments, &side->targets, errors))
            return false;
    }
    if (!prepare_lock_file(build, errors))
        return false;
    build->directory = side_get_target_directory(arena, build->project, side,
                                                 side_get_target_path(arena, side), &flags);
    struct target_directory with_ignored = build->directory;
    with_ignored.key.ignored_files += ignored->digest;
    const char *reason = NULL;
    bool used_ignored_before =
        ignored->files.count && !target_directory_check(arena, &with_ignored);
    if (!side->needs_ignored_files && !used_ignored_before) {
        if (!build_benches(build, NULL, errors))
            return false;
        if (!side->benches.failures.count || !ignored->files.count)
            return true;
        reason = "it failed without the files that git ignores";
    }
    build->directory = with_ignored;
    if (!ignored_copy(arena, ignored, &side->checkout, errors) ||
        !build_benches(build, reason, errors))
        return false;
    side->needs_ignored_files |= !side->benches.failures.count;
    return true;
}

bool build_side(struct arena *arena, struct project *project, struct side *side, bool with_commands,
                struct errors *errors)
{
    struct bench_build build = {.arena = arena,
                                .project = project,
                                .side = side,
                                .arguments = project->arguments,
                                .cargo = side_create_cargo_process(arena, project, side)};
    bool has_workspace = side_has_workspace(arena, project, side);
    /* An overlay's benches may need packages that its lock file lacks. */
    if (side->bench_donor)
        build.arguments = cargo_unlock_arguments(arena, build.arguments);
    if (build.arguments.manifest_path)
        build.arguments.manifest_path =
            checkout_map_path(arena, &side->checkout, project->manifest);
    return (!has_workspace || toolchain_find(arena, &build.cargo, side->cargo_home,
                                             &build.arguments, &side->toolchain, errors)) &&
           (!with_commands || build_commands(arena, project, side, errors)) &&
           (!has_workspace || build_workspace(&build, errors)) &&
           ignored_copy(arena, &project->ignored.others, &side->checkout, errors);
}
