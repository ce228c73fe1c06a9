#include "cargo/target_directory.h"

#include "cargo/fingerprint.h"
#include "cargo/layout.h"
#include "util/copy.h"
#include "util/file.h"
#include "util/map.h"
#include "util/path.h"
#include "util/text.h"

#include <fcntl.h>
#include <string.h>

/* The file holds a struct build_key, and exists only while no build is in progress. */
static const char *get_key_path(struct arena *arena, const struct target_directory *directory)
{
    return path_join(arena, directory->path, "build-key");
}

const char *target_directory_check(struct arena *arena, const struct target_directory *directory)
{
    struct build_key previous, key = directory->key;
    struct file file =
        file_read_at(arena, AT_FDCWD, get_key_path(arena, directory), sizeof previous);
    if (!is_folder(directory->path))
        return "it has no earlier build";
    if (file.flaw || file.size != sizeof previous)
        return "its last build did not finish, or wrote into the source tree";
    memcpy(&previous, file.bytes, sizeof previous);
    if (previous.toolchain != key.toolchain)
        return "the toolchain, its flags or cargo's [env] changed";
    if (previous.source != key.source)
        return "its source changed";
    return previous.ignored_files != key.ignored_files ? "an ignored input changed" : NULL;
}

/* Compilers and linkers replace these files instead of writing into them. */
static bool is_compiler_output(const char *path)
{
    const char *name = path_name(path);
    if (text_starts(name, "build_script_") || text_starts(name, "build-script-"))
        return !strchr(name, '.');
    return strings_contain(&STRINGS(".rlib", ".rmeta", ".so", ".dylib"), strrchr(name, '.'));
}

bool create_cache_directory(struct arena *arena, const char *directory, struct errors *errors)
{
    static const char signature[] = "Signature: 8a477f597d28d172789f06886806bc55\n";
    const char *tag = path_join(arena, directory, "CACHEDIR.TAG");
    return file_exists(tag) || (folder_make(directory, errors) &&
                                file_write(tag, signature, strlen(signature), errors));
}

bool target_directory_open(struct arena *arena, const struct target_directory *directory,
                           struct errors *errors)
{
    bool is_reusable = !target_directory_check(arena, directory);
    file_remove(get_key_path(arena, directory));
    if (is_reusable)
        return true;
    file_remove(directory->path);
    return create_cache_directory(arena, directory->store, errors) &&
           copy_tree(directory->store, directory->path, is_compiler_output, errors);
}

bool is_external_source(struct arena *arena, const char *source_path)
{
    /* A project's own path can match too, so cargo's marker of a download must be present. */
    bool may_be_download =
        strstr(source_path, "/registry/src/") || strstr(source_path, "/git/checkouts/");
    return (may_be_download && folder_holding(arena, source_path, ".cargo-ok")) ||
           folder_holding(arena, source_path, ".cargo-checksum.json");
}

/* A build script's execution has no dep-info, so it is external if all of its package is. */
static struct cargo_units list_external_units(struct arena *arena, const char *build_directory)
{
    struct cargo_units units = layout_list_units(arena, build_directory), external = {0};
    struct map local_packages = {0}, external_packages = {0};
    for (size_t i = 0; i < units.count; i++) {
        const struct cargo_unit *unit = &units.items[i];
        if (!unit->dep_info_path)
            continue;
        /* A source in the workspace has a relative path, which is resolved to no real file. */
        const char *source = fingerprint_read_crate_root(arena, unit, "/dev/null");
        /* Criterion's root is a symlink in the driver's view of its source. */
        source = source ? path_real(arena, source) : NULL;
        bool is_external = source && is_external_source(arena, source);
        map_add(arena, is_external ? &external_packages : &local_packages, unit->package);
        if (is_external)
            PUSH(arena, &external, *unit);
    }
    for (size_t i = 0; i < units.count; i++) {
        const struct cargo_unit *unit = &units.items[i];
        if (unit->mode == UNIT_MODE_RUN && map_get(&external_packages, unit->package) &&
            !map_get(&local_packages, unit->package))
            PUSH(arena, &external, *unit);
    }
    return external;
}

static const char *get_store_path(struct arena *arena, const struct target_directory *directory,
                                  const char *path)
{
    return path_join(arena, directory->store, path_below(directory->path, path));
}

/* The fingerprint is removed first and copied last, so cargo rebuilds an incomplete copy. */
static bool store_unit(struct arena *arena, const struct target_directory *directory,
                       const struct cargo_unit *unit, struct errors *errors)
{
    struct stat built, stored;
    if (stat(unit->fingerprint_path, &built) != 0 ||
        (stat(get_store_path(arena, directory, unit->fingerprint_path), &stored) == 0 &&
         file_modified_s(&built) == file_modified_s(&stored)))
        return true;
    struct strings paths = layout_list_unit_outputs(arena, unit);
    PUSH(arena, &paths, unit->fingerprint_directory);
    file_remove(get_store_path(arena, directory, unit->fingerprint_directory));
    for (size_t i = 0; i < paths.count; i++) {
        const char *destination = get_store_path(arena, directory, paths.items[i]);
        file_remove(destination);
        if (!folder_make(path_parent(arena, destination), errors) ||
            !copy_tree(paths.items[i], destination, is_compiler_output, errors))
            return false;
    }
    return true;
}

bool target_directory_close(struct arena *arena, const struct target_directory *directory,
                            bool is_reusable, struct errors *errors)
{
    struct arena scratch = {0};
    struct cargo_units units = list_external_units(&scratch, directory->path);
    bool stored = create_cache_directory(arena, directory->store, errors);
    for (size_t i = 0; stored && i < units.count; i++)
        stored = store_unit(&scratch, directory, &units.items[i], errors);
    arena_free(&scratch);
    return stored && (!is_reusable ||
                      file_write(get_key_path(arena, directory), (const char *)&directory->key,
                                 sizeof directory->key, errors));
}
