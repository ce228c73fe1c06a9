#include "cargo/lock_file.h"

#include "cargo/toml.h"
#include "util/map.h"
#include "util/text.h"

#include <string.h>

struct package {
    const char *name, *version;
    const char *source; /* NULL for a path package */
    struct strings dependencies;
    bool may_be_timed;
    struct package *next_version;
};

/* Return whether Criterion, of any version or fork, calls dependency only outside timed loops. */
static bool is_untimed_dependency(const struct package *package, const char *dependency)
{
    return strings_contain(&STRINGS("criterion", "criterion2", "codspeed-criterion-compat",
                                    "codspeed-criterion-compat-walltime"),
                           package->name) &&
           strings_contain(&STRINGS("anes", "atty", "bpaf", "ciborium", "clap", "colored",
                                    "criterion-plot", "csv", "is-terminal", "itertools",
                                    "num-traits", "plotters", "rayon", "regex", "serde",
                                    "serde_cbor", "serde_json", "tinytemplate", "walkdir"),
                           dependency);
}

/* Mark the packages called name, and their dependencies. version is NULL for all versions. Sources
 * are not distinguished, because a profile override for NAME@VERSION applies to all of them. */
static void mark_timed(struct arena *arena, const struct map *by_name, const char *name,
                       const char *version);

static void mark_dependencies_timed(struct arena *arena, const struct map *by_name,
                                    const struct package *package)
{
    for (size_t i = 0; i < package->dependencies.count; i++) {
        /* An entry is "NAME", followed by " VERSION" and " (SOURCE)" if it would be ambiguous. */
        const char *entry = package->dependencies.items[i];
        struct strings fields = text_split(arena, entry, strlen(entry), ' ');
        if (fields.count && !is_untimed_dependency(package, fields.items[0]))
            mark_timed(arena, by_name, fields.items[0], fields.count > 1 ? fields.items[1] : NULL);
    }
}

static void mark_timed(struct arena *arena, const struct map *by_name, const char *name,
                       const char *version)
{
    for (struct package *package = map_get(by_name, name); package;
         package = package->next_version) {
        if (package->may_be_timed || (version && !text_equal(package->version, version)))
            continue;
        package->may_be_timed = true;
        mark_dependencies_timed(arena, by_name, package);
    }
}

struct strings lock_file_list_untimed_packages(struct arena *arena, const char *path,
                                               const struct strings *overridden_names)
{
    const json_t *entries = json_object_get(toml_read_file(arena, path), "package");
    size_t count = json_array_size(entries);
    struct package *packages = NEW(arena, struct package, count);
    struct map by_name = {0};
    struct strings specs = {0};
    for (size_t i = 0; i < count; i++) {
        const json_t *entry = json_array_get(entries, i);
        packages[i] =
            (struct package){.name = json_text_at(entry, "name"),
                             .version = json_text_at(entry, "version"),
                             .source = json_text_at(entry, "source"),
                             .dependencies = json_strings_at(arena, entry, "dependencies")};
        if (!packages[i].name || !packages[i].version || json_object_get(entry, "replace"))
            return specs;
        packages[i].next_version = map_get(&by_name, packages[i].name);
        *map_at(arena, &by_name, packages[i].name) = &packages[i];
    }
    for (size_t i = 0; i < count; i++)
        if (!packages[i].source || strings_contain(overridden_names, packages[i].name))
            mark_timed(arena, &by_name, packages[i].name, packages[i].version);
    for (size_t i = 0; i < count; i++)
        if (!packages[i].may_be_timed)
            PUSH(arena, &specs,
                 arena_printf(arena, "%s@%s", packages[i].name, packages[i].version));
    strings_sort_unique(&specs);
    return specs;
}
