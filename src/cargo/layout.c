#include "cargo/layout.h"

#include "util/file.h"
#include "util/map.h"
#include "util/path.h"
#include "util/text.h"

#include <string.h>

enum { HASH_LENGTH = 16, MAX_UNIT_DEPTH = 6 };

static bool is_hash(const char *string)
{
    return strlen(string) == HASH_LENGTH && strspn(string, "0123456789abcdef") == HASH_LENGTH;
}

/* Return the HASH of a name of the form PREFIX-HASH, or NULL. */
static const char *get_hash_suffix(const char *name)
{
    const char *dash = strrchr(name, '-');
    return dash && is_hash(dash + 1) ? dash + 1 : NULL;
}

static bool has_entry(struct arena *arena, const char *directory, const char *name)
{
    return file_exists(path_join(arena, directory, name));
}

static bool is_profile_directory(struct arena *arena, const char *directory)
{
    return has_entry(arena, directory, ".cargo-lock") ||
           has_entry(arena, directory, ".cargo-build-lock") ||
           has_entry(arena, directory, ".fingerprint") || has_entry(arena, directory, "build");
}

static void add_profiles(struct arena *arena, const char *directory, const char *triple,
                         struct cargo_profiles *profiles)
{
    struct strings names = folder_names(arena, directory);
    strings_sort_unique(&names);
    for (size_t i = 0; i < names.count; i++) {
        const char *name = names.items[i];
        const char *path = path_join(arena, directory, name);
        if (text_equal(name, "critgate") || text_equal(name, "criterion") ||
            has_entry(arena, path, ".rustc_info.json"))
            continue;
        if (is_profile_directory(arena, path))
            PUSH(arena, profiles,
                 (struct cargo_profile){
                     .directory = path, .triple = triple, .is_debug = text_equal(name, "debug")});
        else if (!triple && strchr(name, '-'))
            add_profiles(arena, path, name, profiles);
    }
}

struct cargo_profiles layout_list_profiles(struct arena *arena, const char *build_directory)
{
    struct cargo_profiles profiles = {0};
    add_profiles(arena, build_directory, NULL, &profiles);
    return profiles;
}

/* Fill unit from the name of its fingerprint, which is [MODE-]KIND-TARGET. */
static void parse_fingerprint_name(struct arena *arena, const char *name, struct cargo_unit *unit)
{
    static const char *const mode_prefixes[] = {[UNIT_MODE_BUILD] = "",
                                                [UNIT_MODE_TEST] = "test-",
                                                [UNIT_MODE_DOC] = "doc-",
                                                [UNIT_MODE_RUN] = "run-"};
    static const char *const kinds[] = {"lib",     "bin",   "integration-test",
                                        "example", "bench", "build-script"};
    for (enum unit_mode mode = UNIT_MODE_BUILD; mode <= UNIT_MODE_RUN; mode++) {
        if (!text_starts(name, mode_prefixes[mode]))
            continue;
        const char *kind = name + strlen(mode_prefixes[mode]);
        for (size_t k = 0; k < COUNT_OF(kinds); k++) {
            if (!text_starts(kind, kinds[k]) || kind[strlen(kinds[k])] != '-')
                continue;
            unit->mode = mode;
            unit->target_kind = kinds[k];
            unit->target_name = kind + strlen(kinds[k]) + 1;
            unit->fingerprint_path = path_join(arena, unit->fingerprint_directory, name);
        }
    }
}

/* Return the first .d file of unit in directories, or NULL. A cdylib, and in the new layout a
 * binary or a build script, has no hash in its file name. */
static const char *find_dep_info(struct arena *arena, const struct cargo_unit *unit,
                                 const struct strings *directories)
{
    char *crate = arena_copy(arena, unit->target_name);
    for (char *dash = strchr(crate, '-'); dash; dash = strchr(dash, '-'))
        *dash = '_';
    const char *const names[] = {arena_printf(arena, "%s-%s.d", crate, unit->hash),
                                 arena_printf(arena, "%s.d", crate)};
    for (size_t n = 0; n < COUNT_OF(names); n++)
        for (size_t d = 0; d < directories->count; d++)
            if (has_entry(arena, directories->items[d], names[n]))
                return path_join(arena, directories->items[d], names[n]);
    return NULL;
}

/* Complete unit and append it to units. rustc wrote to one of output_directories. */
static void add_unit(struct arena *arena, struct cargo_unit unit, const char *unit_directory,
                     const struct strings *output_directories, struct cargo_units *units)
{
    struct strings names = folder_names(arena, unit.fingerprint_directory);
    for (size_t i = 0; i < names.count; i++) {
        const char *name = names.items[i];
        if (text_ends(name, ".json"))
            parse_fingerprint_name(arena, arena_slice(arena, name, strlen(name) - strlen(".json")),
                                   &unit);
    }
    if (unit.mode == UNIT_MODE_RUN)
        unit.out_directory = path_join(arena, unit_directory, "out");
    if (unit.mode == UNIT_MODE_BUILD || unit.mode == UNIT_MODE_TEST)
        unit.dep_info_path = find_dep_info(arena, &unit, output_directories);
    PUSH(arena, units, unit);
}

static void add_old_layout_units(struct arena *arena, const struct cargo_profile *profile,
                                 struct cargo_units *units)
{
    const char *fingerprints = path_join(arena, profile->directory, ".fingerprint");
    const char *deps = path_join(arena, profile->directory, "deps");
    const char *examples = path_join(arena, profile->directory, "examples");
    struct strings names = folder_names(arena, fingerprints);
    for (size_t i = 0; i < names.count; i++) {
        const char *name = names.items[i];
        const char *hash = get_hash_suffix(name);
        if (!hash)
            continue;
        const char *directory = arena_printf(arena, "%s/build/%s", profile->directory, name);
        struct cargo_unit unit = {.package = arena_slice(arena, name, (size_t)(hash - name) - 1),
                                  .hash = hash,
                                  .profile = *profile,
                                  .fingerprint_directory = path_join(arena, fingerprints, name)};
        add_unit(arena, unit, directory, &STRINGS(deps, examples, directory), units);
    }
}

static void add_new_layout_units(struct arena *arena, const struct cargo_profile *profile,
                                 struct cargo_units *units)
{
    const char *build = path_join(arena, profile->directory, "build");
    struct strings packages = folder_names(arena, build);
    for (size_t p = 0; p < packages.count; p++) {
        const char *package_directory = path_join(arena, build, packages.items[p]);
        struct strings hashes = folder_names(arena, package_directory);
        for (size_t h = 0; h < hashes.count; h++) {
            const char *directory = path_join(arena, package_directory, hashes.items[h]);
            struct cargo_unit unit = {.package = packages.items[p],
                                      .hash = hashes.items[h],
                                      .profile = *profile,
                                      .fingerprint_directory =
                                          path_join(arena, directory, "fingerprint")};
            if (is_hash(unit.hash) && is_folder(unit.fingerprint_directory))
                add_unit(arena, unit, directory, &STRINGS(path_join(arena, directory, "out")),
                         units);
        }
    }
}

static void add_units(struct arena *arena, const struct cargo_profile *profile,
                      struct cargo_units *units)
{
    add_old_layout_units(arena, profile, units);
    add_new_layout_units(arena, profile, units);
}

struct cargo_units layout_list_profile_units(struct arena *arena,
                                             const struct cargo_profile *profile)
{
    struct cargo_units units = {0};
    add_units(arena, profile, &units);
    return units;
}

struct cargo_units layout_list_units(struct arena *arena, const char *build_directory)
{
    struct cargo_profiles profiles = layout_list_profiles(arena, build_directory);
    struct cargo_units units = {0};
    for (size_t i = 0; i < profiles.count; i++)
        add_units(arena, &profiles.items[i], &units);
    return units;
}

const char *layout_get_encoded_dep_info(struct arena *arena, const struct cargo_unit *unit)
{
    return arena_printf(arena, "%s/dep-%s", unit->fingerprint_directory,
                        path_name(unit->fingerprint_path));
}

const char *layout_find_executable(struct arena *arena, const struct cargo_unit *unit)
{
    static const char *const extensions[] = {"", ".wasm", ".exe"};
    if (unit->mode != UNIT_MODE_TEST || !unit->dep_info_path)
        return NULL;
    int stem_length = (int)(strlen(unit->dep_info_path) - strlen(".d"));
    for (size_t i = 0; i < COUNT_OF(extensions); i++) {
        const char *path =
            arena_printf(arena, "%.*s%s", stem_length, unit->dep_info_path, extensions[i]);
        if (file_exists(path))
            return path;
    }
    return NULL;
}

static const char *find_unknown_executable(struct arena *arena, const char *directory,
                                           const struct map *known_hashes, size_t depth)
{
    struct strings names = folder_names(arena, directory);
    for (size_t i = 0; i < names.count; i++) {
        const char *name = names.items[i];
        const char *hash = get_hash_suffix(name);
        const char *path = path_join(arena, directory, name);
        struct stat status;
        if (map_get(known_hashes, hash ? hash : name) || text_equal(name, "incremental") ||
            lstat(path, &status) != 0)
            continue;
        if (hash && S_ISREG(status.st_mode) && (status.st_mode & S_IXUSR))
            return path;
        if (!S_ISDIR(status.st_mode) || depth == MAX_UNIT_DEPTH)
            continue;
        const char *executable = find_unknown_executable(arena, path, known_hashes, depth + 1);
        if (executable)
            return executable;
    }
    return NULL;
}

const char *layout_find_unknown_executable(struct arena *arena, const char *build_directory)
{
    struct cargo_profiles profiles = layout_list_profiles(arena, build_directory);
    for (size_t p = 0; p < profiles.count; p++) {
        struct cargo_units units = layout_list_profile_units(arena, &profiles.items[p]);
        struct map known_hashes = {0};
        for (size_t i = 0; i < units.count; i++)
            if (units.items[i].dep_info_path || units.items[i].mode == UNIT_MODE_RUN)
                map_add(arena, &known_hashes, units.items[i].hash);
        const char *executable =
            find_unknown_executable(arena, profiles.items[p].directory, &known_hashes, 0);
        if (executable)
            return executable;
    }
    return NULL;
}

struct strings layout_list_unit_outputs(struct arena *arena, const struct cargo_unit *unit)
{
    const char *parent = path_parent(arena, unit->fingerprint_directory);
    bool is_old_layout = text_equal(path_name(parent), ".fingerprint");
    struct strings directories = STRINGS(parent), paths = {0};
    struct strings old_directories = STRINGS(path_join(arena, unit->profile.directory, "deps"),
                                             path_join(arena, unit->profile.directory, "build"));
    if (is_old_layout)
        directories = old_directories;
    for (size_t d = 0; d < directories.count; d++) {
        struct strings names = folder_names(arena, directories.items[d]);
        for (size_t i = 0; i < names.count; i++)
            if (is_old_layout ? strstr(names.items[i], unit->hash) != NULL
                              : !text_equal(names.items[i], "fingerprint"))
                PUSH(arena, &paths, path_join(arena, directories.items[d], names.items[i]));
    }
    return paths;
}
