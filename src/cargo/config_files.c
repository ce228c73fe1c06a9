#include "cargo/config_files.h"

#include "cargo/toml.h"
#include "util/file.h"
#include "util/path.h"
#include "util/process.h"

#include <ctype.h>
#include <string.h>

static void add_file(struct arena *arena, const char *path, struct cargo_config_files *files);

/* include is a path, or a table with a path, relative to the file at including_path. */
static void add_included_file(struct arena *arena, const char *including_path,
                              const json_t *include, struct cargo_config_files *files)
{
    const char *path =
        json_is_string(include) ? json_string_value(include) : json_text_at(include, "path");
    if (path)
        add_file(arena,
                 path_normal(arena, path_join(arena, path_parent(arena, including_path), path)),
                 files);
}

static void add_file(struct arena *arena, const char *path, struct cargo_config_files *files)
{
    if (!file_exists(path))
        return;
    for (size_t i = 0; i < files->count; i++)
        if (files->items[i].path && file_same(files->items[i].path, path))
            return;
    const json_t *table = toml_read_file(arena, path);
    PUSH(arena, files,
         (struct cargo_config_file){.path = path,
                                    .base_directory = path_parent(arena, path_parent(arena, path)),
                                    .table = table});
    const json_t *includes = json_object_get(table, "include");
    for (size_t i = json_array_size(includes); i > 0; i--)
        add_included_file(arena, path, json_array_get(includes, i - 1), files);
}

/* Cargo prefers the legacy name when both exist. */
static void add_directory(struct arena *arena, const char *directory,
                          struct cargo_config_files *files)
{
    const char *legacy = path_join(arena, directory, "config");
    add_file(arena, file_exists(legacy) ? legacy : path_join(arena, directory, "config.toml"),
             files);
}

const char *config_files_get_home(struct arena *arena, const char *variable,
                                  const char *default_name)
{
    const char *path = process_variable(variable), *user_home = process_variable("HOME");
    return !path && user_home ? path_join(arena, user_home, default_name) : path;
}

struct strings config_files_list_toolchain_files(struct arena *arena, const char *directory)
{
    static const char *const names[] = {"rust-toolchain", "rust-toolchain.toml"};
    struct strings paths = {0};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        const char *parent = folder_holding(arena, directory, names[i]);
        if (parent)
            PUSH(arena, &paths, path_join(arena, parent, names[i]));
    }
    return paths;
}

struct cargo_config_files config_files_load(struct arena *arena, const char *directory,
                                            const char *cargo_home, const struct strings *overrides)
{
    struct cargo_config_files files = {.directory = directory};
    for (size_t i = overrides->count; i > 0; i--) {
        const char *path = path_join(arena, directory, overrides->items[i - 1]);
        if (file_exists(path))
            add_file(arena, path_normal(arena, path), &files);
        else
            PUSH(arena, &files,
                 (struct cargo_config_file){.base_directory = directory,
                                            .table = toml_parse(arena, overrides->items[i - 1])});
    }
    for (size_t i = 0; i < files.count; i++)
        files.items[i].is_override = true;
    for (const char *ancestor = directory;; ancestor = path_parent(arena, ancestor)) {
        add_directory(arena, path_join(arena, ancestor, ".cargo"), &files);
        if (text_equal(ancestor, "/"))
            break;
    }
    if (!cargo_home)
        cargo_home = config_files_get_home(arena, "CARGO_HOME", ".cargo");
    if (cargo_home)
        add_directory(arena, path_join(arena, directory, cargo_home), &files);
    return files;
}

bool config_files_may_set(const struct cargo_config_files *files, const char *dotted_key)
{
    for (size_t i = 0; i < files->count; i++)
        if (!files->items[i].table || toml_get(files->items[i].table, dotted_key))
            return true;
    return false;
}

const char *config_files_format_variable(struct arena *arena, const char *dotted_key)
{
    char *name = arena_printf(arena, "CARGO_%s", dotted_key);
    for (char *cursor = name; *cursor; cursor++)
        *cursor = (char)(isalnum((unsigned char)*cursor) ? toupper((unsigned char)*cursor) : '_');
    return name;
}

struct cargo_setting config_files_get(struct arena *arena, const struct cargo_config_files *files,
                                      const char *dotted_key)
{
    const char *variable = process_variable(config_files_format_variable(arena, dotted_key));
    for (size_t i = 0; i < files->count && (!variable || files->items[i].is_override); i++) {
        const struct cargo_config_file *file = &files->items[i];
        if (toml_get(file->table, dotted_key))
            return (struct cargo_setting){.value = toml_get(file->table, dotted_key),
                                          .base_directory = file->base_directory,
                                          .is_override = file->is_override};
    }
    json_use_arena(arena);
    return (struct cargo_setting){.value = json_string_nocheck(variable),
                                  .base_directory = files->directory};
}

struct strings config_files_split_value(struct arena *arena, const json_t *value)
{
    struct strings words = {0};
    if (json_is_string(value))
        return text_split(arena, json_string_value(value), json_string_length(value), ' ');
    for (size_t i = 0; i < json_array_size(value); i++)
        if (json_is_string(json_array_get(value, i)))
            PUSH(arena, &words, json_string_value(json_array_get(value, i)));
    return words;
}

struct strings config_files_get_list(struct arena *arena, const struct cargo_config_files *files,
                                     const char *dotted_key)
{
    const char *variable = process_variable(config_files_format_variable(arena, dotted_key));
    struct strings list = {0};
    for (size_t i = files->count; i > 0; i--) {
        struct strings words =
            config_files_split_value(arena, toml_get(files->items[i - 1].table, dotted_key));
        strings_append(arena, &list, &words);
    }
    struct strings words = text_split(arena, variable, variable ? strlen(variable) : 0, ' ');
    strings_append(arena, &list, &words);
    return list;
}

const char *config_files_get_lock_path(struct arena *arena, const struct cargo_config_files *files)
{
    struct cargo_setting setting = config_files_get(arena, files, "resolver.lockfile-path");
    const char *path = json_string_value(setting.value);
    return path ? path_normal(arena, path_join(arena, setting.base_directory, path)) : NULL;
}
