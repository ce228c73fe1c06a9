#include "checkout/overlay.h"

#include "cargo/manifest.h"
#include "cargo/toml.h"
#include "checkout/tree_writer.h"
#include "git/git.h"
#include "util/file.h"
#include "util/path.h"

#include <string.h>

struct overlay {
    struct tree_writer writer;
    const struct checkout_source *library;
    const struct overlay_donor *donor;
    struct strings bench_paths;
};

static bool contains_library(const struct bench_targets *targets, const char *directory,
                             const char *package)
{
    if (path_below(directory, package) || text_equal(path_name(directory), "src"))
        return true;
    /* A crate below `benches` is a helper of the benches. */
    if (text_equal(path_name(directory), "benches"))
        return false;
    for (size_t i = 0; i < targets->code_roots.count; i++)
        if (path_below(directory, targets->code_roots.items[i]))
            return true;
    return false;
}

const char *overlay_get_bench_path(struct arena *arena, const struct checkout *checkout,
                                   const struct bench_targets *targets,
                                   const struct bench_target *target)
{
    const char *package = path_parent(arena, target->manifest);
    const char *directory = path_parent(arena, target->source);
    /* Benches share modules, so their whole directory counts, unless the library is there too. */
    while (path_below(package, directory) && !text_equal(directory, package) &&
           !text_equal(path_parent(arena, directory), package) &&
           !text_equal(path_name(directory), "benches"))
        directory = path_parent(arena, directory);
    bool is_shared = contains_library(targets, directory, package);
    return path_below(checkout->root, is_shared ? target->source : directory);
}

/* Parse the manifest at path in tree_id. Return NULL if there is none. */
static json_t *read_manifest(const struct overlay *overlay, const char *tree_id, const char *path)
{
    struct arena *arena = overlay->writer.arena;
    struct outcome git =
        git_run(arena, overlay->writer.repository_root,
                STRINGS("cat-file", "blob", arena_printf(arena, "%s:%s", tree_id, path)),
                &overlay->writer.environment);
    return git.flaw ? NULL : toml_parse(arena, git.output);
}

static bool write_manifest(const struct overlay *overlay, const char *path, const json_t *manifest)
{
    const struct tree_writer *writer = &overlay->writer;
    const char *temporary = path_join(writer->arena, overlay->library->objects, "manifest");
    const char *text = toml_format(writer->arena, manifest), *blob_id;
    return file_write(temporary, text, strlen(text), writer->errors) &&
           tree_writer_create_object(
               writer, STRINGS("hash-object", "-w", "--no-filters", temporary), &blob_id) &&
           tree_writer_update(writer, STRINGS("update-index", "--add", "--cacheinfo"),
                              &STRINGS(arena_printf(writer->arena, "100644,%s,%s", blob_id, path)));
}

struct manifest_location {
    const struct overlay *overlay;
    const char *directory; /* relative to the repository root */
};

/* Return whether the overlay has the package at path, which a manifest at context names. */
static bool has_package(const void *context, const char *path)
{
    const struct manifest_location *location = context;
    const struct overlay *overlay = location->overlay;
    struct arena *arena = overlay->writer.arena;
    const char *root = overlay->writer.repository_root;
    const char *directory = path_join(arena, path_join(arena, root, location->directory), path);
    const char *manifest =
        path_below(root, path_normal(arena, path_join(arena, directory, "Cargo.toml")));
    return !manifest || paths_hold(&overlay->bench_paths, manifest) ||
           read_manifest(overlay, overlay->library->tree_id, manifest);
}

/* Merge the donor's manifest at path into the library's. A package that the library lacks comes
 * without any code but its benches, which may well be for a package that the library has.
 * root_manifest is the merged manifest of the workspace, or NULL if path is that manifest. */
static json_t *merge_manifest(const struct overlay *overlay, const char *path,
                              const json_t *root_manifest, bool *is_new)
{
    struct arena *arena = overlay->writer.arena;
    json_t *manifest = read_manifest(overlay, overlay->library->tree_id, path);
    json_t *donor = read_manifest(overlay, overlay->donor->tree_id, path);
    *is_new = !manifest;
    if (*is_new)
        manifest = donor;
    struct manifest_location location = {.overlay = overlay, .directory = path_parent(arena, path)};
    struct dependency_filter filter = {.has_package = has_package,
                                       .context = &location,
                                       .root_manifest = root_manifest ? root_manifest : manifest};
    if (*is_new)
        manifest_remove_library(arena, manifest, filter);
    else if (donor && !json_equal(manifest, donor))
        manifest_adopt_benches(arena, manifest, donor, filter);
    return manifest;
}

static bool merge_manifests(const struct overlay *overlay, const struct strings *package_manifests)
{
    struct arena *arena = overlay->writer.arena;
    const char *root = overlay->donor->checkout->root;
    const char *workspace = overlay->donor->targets->workspace_root;
    const char *root_path = path_below(root, path_join(arena, workspace, "Cargo.toml"));
    bool is_new;
    json_t *root_manifest = root_path ? merge_manifest(overlay, root_path, NULL, &is_new) : NULL;
    if (!root_manifest)
        return fail(overlay->writer.errors, "the workspace's Cargo.toml is not in the repository");
    for (size_t i = 0; i < package_manifests->count; i++) {
        const char *path = path_below(root, package_manifests->items[i]);
        if (!path || text_equal(path, root_path))
            continue;
        const json_t *manifest = merge_manifest(overlay, path, root_manifest, &is_new);
        if (manifest && !write_manifest(overlay, path, manifest))
            return false;
        if (manifest && is_new)
            manifest_add_member(
                arena, root_manifest,
                path_relative(arena, workspace, path_parent(arena, package_manifests->items[i])));
    }
    return write_manifest(overlay, root_path, root_manifest);
}

bool overlay_write_tree(struct arena *arena, const struct checkout_source *library,
                        const struct overlay_donor *donor, const char **tree_id,
                        struct errors *errors)
{
    struct overlay overlay = {.library = library, .donor = donor};
    struct strings manifests = {0};
    for (size_t i = 0; i < donor->targets->count; i++) {
        const struct bench_target *target = &donor->targets->items[i];
        const char *path = overlay_get_bench_path(arena, donor->checkout, donor->targets, target);
        if (path)
            PUSH(arena, &overlay.bench_paths, path);
        PUSH(arena, &manifests, target->manifest);
    }
    strings_sort_unique(&overlay.bench_paths);
    strings_sort_unique(&manifests);
    return tree_writer_open(arena, &overlay.writer, library->repository.folder, library->objects,
                            library->tree_id, errors) &&
           tree_writer_update(&overlay.writer, STRINGS("reset", "--quiet", donor->tree_id, "--"),
                              &overlay.bench_paths) &&
           merge_manifests(&overlay, &manifests) && tree_writer_write(&overlay.writer, tree_id);
}
