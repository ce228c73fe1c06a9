#include "run/side.h"

#include "checkout/overlay.h"
#include "util/copy.h"
#include "util/digest.h"
#include "util/escape.h"
#include "util/path.h"

/* Incremented when the rustc wrapper changes what it compiles, which cargo cannot see. */
enum { WRAPPER_VERSION = 5 };

static bool has_cargo_config(struct arena *arena, const char *cargo_home)
{
    return file_exists(path_join(arena, cargo_home, "config.toml")) ||
           file_exists(path_join(arena, cargo_home, "config"));
}

/* A config in a CARGO_HOME inside the repository belongs to the revision, so then each side needs
 * its own CARGO_HOME. Downloads are still shared. */
static bool set_cargo_home(struct arena *arena, const struct project *project, struct side *side,
                           struct errors *errors)
{
    static const char *const shared_names[] = {"registry", "git", "bin"};
    const char *user_home = project->inner_cargo_home;
    side->cargo_home = user_home;
    if (!user_home)
        return true;
    const char *side_home = checkout_map_path(arena, &side->checkout, user_home);
    if (!has_cargo_config(arena, user_home) && !has_cargo_config(arena, side_home))
        return true;
    side->cargo_home = side_home;
    for (size_t i = 0; i < COUNT_OF(shared_names); i++) {
        const char *target = path_join(arena, user_home, shared_names[i]);
        const char *symlink = path_join(arena, side_home, shared_names[i]);
        if (!folder_make(target, errors) ||
            !make_parent_directories(side->checkout.root, symlink, errors) ||
            !symlink_replace(target, symlink, errors))
            return false;
    }
    return true;
}

static bool compose_overlay(struct arena *arena, struct side *side, struct errors *errors)
{
    const struct side *donor = side->bench_donor;
    struct overlay_donor benches = {
        .checkout = &donor->checkout, .tree_id = donor->source.tree_id, .targets = &donor->targets};
    return overlay_write_tree(arena, &side->source, &benches, &side->source.tree_id, errors);
}

bool side_check_out(struct arena *arena, struct project *project, struct side *side,
                    struct errors *errors)
{
    struct cache *cache = &project->cache;
    const struct revision *revision = side->revision;
    const char *name = path_join(arena, "sides", side->name);
    const char *directory = cache_use_path(arena, cache, cache->checkout_root, name);
    side->project = project;
    side->output_directory = cache_use_path(arena, cache, cache->build_root, name);
    side->source = (struct checkout_source){
        .repository = {.folder = project->repository.root, .allowed = project->may_fetch},
        .objects = cache->objects,
        .commit = revision->commit,
        .tree_id = project->snapshot.tree_id};
    if (!revision->working_tree)
        side->source.tree_id = GIT(arena, project->repository.root, "rev-parse",
                                   arena_printf(arena, "%s^{tree}", revision->commit));
    if (!side->source.tree_id)
        return fail(errors, "git cannot read the tree of %.7s", revision->commit);
    return (!side->bench_donor || compose_overlay(arena, side, errors)) &&
           folder_make(side->output_directory, errors) &&
           checkout_write(arena, &side->source, directory, &side->checkout, errors) &&
           ignored_copy(arena, &project->ignored.build_inputs, &side->checkout, errors) &&
           set_cargo_home(arena, project, side, errors);
}

bool side_has_workspace(struct arena *arena, const struct project *project, const struct side *side)
{
    return project->manifest &&
           file_exists(checkout_map_path(arena, &side->checkout, project->manifest));
}

static struct process create_process(struct arena *arena, const struct project *project,
                                     const struct side *side, const char *directory,
                                     const char *target_path)
{
    struct process process = {.folder = directory};
    strings_append(arena, &process.environment, &project->environment);
    PUSH(arena, &process.environment, arena_printf(arena, "PWD=%s", directory));
    if (side->cargo_home)
        PUSH(arena, &process.environment, arena_printf(arena, "CARGO_HOME=%s", side->cargo_home));
    if (target_path)
        strings_append(arena, &process.environment,
                       &STRINGS(arena_printf(arena, "CARGO_TARGET_DIR=%s", target_path),
                                arena_printf(arena, "CARGO_BUILD_BUILD_DIR=%s", target_path)));
    return process;
}

const char *side_get_target_path(struct arena *arena, const struct side *side)
{
    return path_join(arena, side->output_directory, "benches");
}

struct process side_create_cargo_process(struct arena *arena, const struct project *project,
                                         const struct side *side)
{
    /* Cargo's config and its choice of packages depend on the current directory. */
    const char *directory = path_join(arena, side->checkout.root, project->repository.here);
    while (!is_folder(directory))
        directory = path_parent(arena, directory);
    return create_process(arena, project, side, directory, side_get_target_path(arena, side));
}

struct process side_create_command_process(struct arena *arena, const struct project *project,
                                           const struct side *side)
{
    const char *target_path = NULL;
    if (project->workspace.root)
        target_path = checkout_map_path(arena, &side->checkout,
                                        path_join(arena, project->workspace.root, "target"));
    return create_process(arena, project, side, side->checkout.root, target_path);
}

struct process side_create_bench_process(struct arena *arena, const struct project *project,
                                         const struct side *side,
                                         const struct executable *executable)
{
    struct process process = create_process(arena, project, side, executable->process.folder,
                                            side_get_target_path(arena, side));
    strings_append(arena, &process.environment, &executable->process.environment);
    strings_append(arena, &process.arguments, &executable->process.arguments);
    return process;
}

/* Return a digest of the vendored packages, which cargo assumes never change, or 0 without any. */
static uint64_t digest_vendored_files(struct arena *arena, const struct checkout *checkout)
{
    uint64_t digest = 0;
    const char *package = NULL;
    for (size_t i = 0; i < checkout->entries.count; i++) {
        const struct tree_entry *entry = &checkout->entries.items[i];
        if (text_equal(path_name(entry->path), ".cargo-checksum.json"))
            package = path_parent(arena, entry->path);
        if (package && path_below(package, entry->path))
            digest = digest_text(digest_text(digest, entry->path), entry->object_id);
    }
    return digest;
}

struct target_directory side_get_target_directory(struct arena *arena, struct project *project,
                                                  const struct side *side, const char *path,
                                                  const struct strings *flags)
{
    uint64_t vendored = digest_vendored_files(arena, &side->checkout);
    struct build_key key = {
        .toolchain = digest_text(side->toolchain.digest + vendored + WRAPPER_VERSION,
                                 strings_join(arena, flags, " ")),
        .source = digest_text(checkout_digest_source(&side->checkout), side->checkout.root),
        .ignored_files = project->ignored.build_inputs.digest};
    /* In these cases external crates are compiled from, or can read, the side's own checkout. */
    if (vendored || side->toolchain.has_relative_variable ||
        side->cargo_home != project->inner_cargo_home)
        key.toolchain = digest_text(key.toolchain, side->name);
    const char *store_name = arena_printf(arena, "deps-%s", digest_name(arena, key.toolchain));
    return (struct target_directory){
        .path = path,
        .key = key,
        .store = cache_use_path(arena, &project->cache, project->cache.build_root, store_name)};
}

/* Set *count to the number of paths that builds changed in the checkout, besides lock files. */
static bool count_build_outputs(struct arena *arena, const struct side *side, size_t *count,
                                struct errors *errors)
{
    struct strings modified;
    if (!checkout_list_modified(arena, &side->checkout, &modified, errors))
        return false;
    *count = 0;
    for (size_t i = 0; i < modified.count; i++)
        *count += !text_equal(path_name(modified.items[i]), "Cargo.lock");
    return true;
}

bool side_run_build(struct arena *arena, const struct side *side,
                    const struct target_directory *directory,
                    bool (*run_build)(const void *context, struct errors *errors),
                    const void *context, struct errors *errors)
{
    size_t count_before, count_after = 0;
    if (!count_build_outputs(arena, side, &count_before, errors) ||
        !target_directory_open(arena, directory, errors))
        return false;
    bool built =
        run_build(context, errors) && count_build_outputs(arena, side, &count_after, errors);
    /* The next checkout deletes what a build wrote into the tree, which cargo would miss. */
    bool is_reusable = built && count_after == count_before;
    return target_directory_close(arena, directory, is_reusable, errors) && built;
}

bool side_report_failure(struct arena *arena, const struct side *side,
                         const struct compile_failure *failure, struct errors *errors)
{
    return fail_on_outcome(errors, &failure->result,
                           arena_printf(arena, "%s does not build %s: cargo", side->label,
                                        quoted(arena, failure->target->label)));
}
