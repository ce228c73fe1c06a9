#include "cargo/manifest.h"

#include "cargo/toml.h"
#include "util/path.h"
#include "util/text.h"

#include <ctype.h>
#include <string.h>

bool manifest_has_criterion_benches(const json_t *manifest)
{
    static const char *const tables[] = {"dependencies", "dev-dependencies"};
    const char *name;
    const json_t *dependency;
    for (size_t i = 0; json_object_get(manifest, "bench") && i < COUNT_OF(tables); i++)
        json_object_foreach (json_object_get(manifest, tables[i]), name, dependency)
            if (strstr(name, "criterion"))
                return true;
    return false;
}

/* spec is NAME, NAME@VERSION or NAME:VERSION, which may follow "URL#", or else URL/NAME#VERSION. */
static const char *parse_package_name(struct arena *arena, const char *spec)
{
    const char *fragment = strchr(spec, '#');
    const char *name = path_name(spec);
    if (fragment && !isdigit((unsigned char)fragment[1]))
        name = fragment + 1;
    return arena_slice(arena, name, strcspn(name, "@:#?"));
}

void manifest_list_overridden_packages(struct arena *arena, const json_t *document,
                                       struct strings *names)
{
    const char *profile_name, *spec;
    const json_t *profile, *settings;
    json_object_foreach (json_object_get(document, "profile"), profile_name, profile)
        json_object_foreach (json_object_get(profile, "package"), spec, settings)
            PUSH(arena, names, parse_package_name(arena, spec));
}

static json_t *get_or_create_table(json_t *table, const char *key)
{
    if (!json_object_get(table, key))
        json_object_set_new(table, key, json_object());
    return json_object_get(table, key);
}

/* Copy the donor's value of key, or remove key if the donor has none. */
static void adopt_key(json_t *table, const json_t *donor, const char *key)
{
    json_object_del(table, key);
    if (json_object_get(donor, key))
        json_object_set(table, key, json_object_get(donor, key));
}

static bool is_available(struct dependency_filter filter, const char *name,
                         const json_t *dependency)
{
    const char *path = json_text_at(dependency, "path");
    if (json_true_at(dependency, "workspace"))
        return json_object_get(toml_get(filter.root_manifest, "workspace.dependencies"), name);
    return !path || filter.has_package(filter.context, path);
}

/* Remove the values of the table features that enable the dependency name or its features. */
static void remove_feature_references(json_t *features, const char *name)
{
    const char *feature;
    json_t *values;
    json_object_foreach (features, feature, values)
        for (size_t i = json_array_size(values); i > 0; i--) {
            const char *value = json_string_value(json_array_get(values, i - 1));
            if (value && text_starts(value, "dep:"))
                value += strlen("dep:");
            if (value && text_starts(value, name) && strcspn(value, "?/") == strlen(name))
                json_array_remove(values, i - 1);
        }
}

/* Remove from table, a part of manifest, the dependencies that filter rejects. */
static void remove_unavailable(json_t *manifest, json_t *table, struct dependency_filter filter)
{
    static const char *const keys[] = {"dependencies", "dev-dependencies", "build-dependencies"};
    const char *name;
    json_t *value;
    void *next;
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        json_t *dependencies = json_object_get(table, keys[i]);
        json_object_foreach_safe(dependencies, next, name, value)
        {
            if (is_available(filter, name, value))
                continue;
            remove_feature_references(json_object_get(manifest, "features"), name);
            json_object_del(dependencies, name);
        }
    }
    json_object_foreach (json_object_get(table, "target"), name, value)
        remove_unavailable(manifest, value, filter);
}

void manifest_adopt_benches(struct arena *arena, json_t *manifest, json_t *donor,
                            struct dependency_filter filter)
{
    static const char *const inherited_keys[] = {"dependencies", "package", "lints"};
    const char *key;
    const json_t *value;
    json_t *donor_workspace = json_object_get(donor, "workspace");
    json_use_arena(arena);
    remove_unavailable(NULL, donor_workspace, filter);
    for (size_t i = 0; i < COUNT_OF(inherited_keys); i++) {
        json_t *entries = json_object_get(donor_workspace, inherited_keys[i]);
        if (entries)
            json_object_update_missing(
                get_or_create_table(get_or_create_table(manifest, "workspace"), inherited_keys[i]),
                entries);
    }
    remove_unavailable(donor, donor, filter);
    if (!json_object_get(manifest, "package"))
        return;
    adopt_key(manifest, donor, "bench");
    adopt_key(json_object_get(manifest, "package"), json_object_get(donor, "package"),
              "autobenches");
    adopt_key(manifest, donor, "dev-dependencies");
    json_object_foreach (json_object_get(donor, "target"), key, value)
        adopt_key(get_or_create_table(get_or_create_table(manifest, "target"), key), value,
                  "dev-dependencies");
    json_object_foreach (json_object_get(donor, "features"), key, value) {
        json_t *features = get_or_create_table(manifest, "features");
        if (!json_object_get(features, key) &&
            !json_object_get(json_object_get(manifest, "dependencies"), key))
            json_object_set_new(features, key, json_array());
    }
}

void manifest_remove_library(struct arena *arena, json_t *manifest, struct dependency_filter filter)
{
    static const char *const target_keys[] = {"lib", "bin", "example", "test"};
    static const char *const package_keys[] = {"build", "links", "default-run"};
    json_use_arena(arena);
    remove_unavailable(manifest, manifest, filter);
    for (size_t i = 0; i < COUNT_OF(target_keys); i++)
        json_object_del(manifest, target_keys[i]);
    for (size_t i = 0; i < COUNT_OF(package_keys); i++)
        json_object_del(json_object_get(manifest, "package"), package_keys[i]);
}

void manifest_add_member(struct arena *arena, json_t *manifest, const char *path)
{
    json_use_arena(arena);
    json_t *workspace = get_or_create_table(manifest, "workspace");
    if (!json_object_get(workspace, "members"))
        json_object_set_new(workspace, "members", json_array());
    json_array_append_new(json_object_get(workspace, "members"), json_string_nocheck(path));
}
