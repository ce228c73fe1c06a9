#include "cargo/members.h"

#include "cargo/toml.h"
#include "util/path.h"
#include "util/text.h"

/* Versions of cargo differ in whether a library's name keeps its dashes. */
static const char *format_key(struct arena *arena, const char *package, const char *kind,
                              const char *name, const char *crate_root)
{
    return arena_printf(arena, "%s %s %s %s", package, kind, text_equal(kind, "lib") ? "" : name,
                        crate_root);
}

/* Return the name that fingerprints use for kind, a target kind of `cargo metadata`. */
static const char *get_unit_kind(const char *kind)
{
    if (text_equal(kind, "test"))
        return "integration-test";
    if (text_equal(kind, "custom-build"))
        return "build-script";
    return strings_contain(&STRINGS("bin", "example", "bench"), kind) ? kind : "lib";
}

/* Return the table of manifest that declares a target, or NULL if cargo discovered it. */
static const json_t *find_declaration(const json_t *manifest, const char *kind, const char *name)
{
    if (text_equal(get_unit_kind(kind), "lib"))
        return json_object_get(manifest, "lib");
    const json_t *tables = json_object_get(manifest, kind);
    for (size_t i = 0; i < json_array_size(tables); i++)
        if (text_equal(json_text_at(json_array_get(tables, i), "name"), name))
            return json_array_get(tables, i);
    return NULL;
}

/* Add feature and those that it enables to enabled. features maps each to its dependencies. */
static void enable_feature(struct arena *arena, const json_t *features, const char *feature,
                           struct map *enabled)
{
    if (!map_add(arena, enabled, feature))
        return;
    struct strings implied = json_strings_at(arena, features, feature);
    for (size_t i = 0; i < implied.count; i++)
        enable_feature(arena, features, implied.items[i], enabled);
}

static bool are_default_features(struct arena *arena, const json_t *package,
                                 const struct strings *features)
{
    struct map enabled = {0};
    if (features->count)
        enable_feature(arena, json_object_get(package, "features"), "default", &enabled);
    for (size_t i = 0; i < features->count; i++)
        if (!map_get(&enabled, features->items[i]))
            return false;
    return true;
}

static void add_package(struct arena *arena, const json_t *package, bool is_default_member,
                        struct member_targets *targets)
{
    const char *manifest_path = json_text_at(package, "manifest_path");
    const json_t *manifest = manifest_path ? toml_read_file(arena, manifest_path) : NULL;
    const json_t *entries = json_object_get(package, "targets");
    for (size_t i = 0; manifest_path && i < json_array_size(entries); i++) {
        const json_t *entry = json_array_get(entries, i);
        const char *kind = json_string_value(json_array_get(json_object_get(entry, "kind"), 0));
        const char *name = json_text_at(entry, "name");
        const char *crate_root = json_text_at(entry, "src_path");
        if (!kind || !name || !crate_root)
            continue;
        const json_t *declaration = find_declaration(manifest, kind, name);
        bool is_bench = text_equal(kind, "bench");
        bool uses_libtest = !json_is_false(json_object_get(declaration, "harness"));
        struct strings features = json_strings_at(arena, entry, "required-features");
        struct member_target *target = NEW(arena, struct member_target, 1);
        *target = (struct member_target){
            .package_metadata = package,
            .package = json_text_at(package, "name"),
            .package_version = json_text_at(package, "version"),
            .package_directory = path_parent(arena, manifest_path),
            .kind = get_unit_kind(kind),
            .name = name,
            .crate_root = path_normal(arena, crate_root),
            .required_features = features,
            .uses_libtest = manifest && uses_libtest,
            .has_own_main = is_bench || !uses_libtest,
            .is_default = is_default_member && is_bench &&
                          !json_is_false(json_object_get(declaration, "bench")) &&
                          are_default_features(arena, package, &features)};
        PUSH(arena, &targets->all, target);
        const char *key =
            format_key(arena, target->package, target->kind, name, target->crate_root);
        *map_at(arena, &targets->by_key, key) = target;
    }
}

const json_t *members_query_metadata(struct arena *arena, struct process cargo,
                                     struct outcome *result)
{
    struct strings arguments = {0};
    strings_append(arena, &arguments,
                   &STRINGS("cargo", "metadata", "--format-version", "1", "--no-deps"));
    strings_append(arena, &arguments, &cargo.arguments);
    cargo.arguments = arguments;
    *result = process_run(arena, &cargo);
    const json_t *metadata =
        result->flaw ? NULL : json_parse(arena, result->output, result->output_size, &result->flaw);
    if (json_text_at(metadata, "workspace_root") && json_text_at(metadata, "target_directory"))
        return metadata;
    if (!result->flaw)
        result->flaw = "printed no target_directory";
    return NULL;
}

struct member_targets members_list_targets(struct arena *arena, const json_t *metadata)
{
    struct member_targets targets = {0};
    const json_t *packages = json_object_get(metadata, "packages");
    /* Cargo reports the default members from 1.71. */
    struct strings default_ids = json_strings_at(arena, metadata, "workspace_default_members");
    for (size_t i = 0; i < json_array_size(packages); i++) {
        const json_t *package = json_array_get(packages, i);
        bool is_default =
            !default_ids.count || strings_contain(&default_ids, json_text_at(package, "id"));
        add_package(arena, package, is_default, &targets);
    }
    return targets;
}

const struct member_target *members_find_target(struct arena *arena,
                                                const struct member_targets *targets,
                                                const struct cargo_unit *unit,
                                                const char *crate_root)
{
    if (!crate_root)
        return NULL;
    return map_get(&targets->by_key, format_key(arena, unit->package, unit->target_kind,
                                                unit->target_name, crate_root));
}
