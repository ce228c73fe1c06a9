#include "config/load.h"

#include "config/discovery.h"
#include "util/file.h"
#include "util/path.h"
#include "util/process.h"
#include "util/text.h"

#include <string.h>
#include <strings.h>

#define MAX_CONFIG_BYTES (4 * MIB)

bool config_read(struct arena *arena, struct config *config, const char *path,
                 struct errors *errors)
{
    struct file file = file_read_input(arena, path, MAX_CONFIG_BYTES);
    if (file.flaw)
        return fail(errors, "the config %s %s", path_quoted(arena, path), file.flaw);
    PUSH(arena, &config->files, path);
    return config_parse(arena, config, path_shown(arena, path), file.bytes, file.size, errors);
}

/* Add the config at path, which may be missing unless is_required, and then its local layer. */
MUST_CHECK static bool read_layers(struct arena *arena, struct config *config, const char *path,
                                   bool is_required, struct errors *errors)
{
    const char *local_path = config_get_local_path(arena, path);
    bool is_valid = true;
    if (is_required || file_exists(path)) {
        config->file = path;
        is_valid = config_read(arena, config, path, errors);
    }
    if (!config->without_local && file_exists(local_path)) {
        config->local_file = local_path;
        is_valid &= config_read(arena, config, local_path, errors);
    }
    return is_valid;
}

/* Fail if the config at path has a local layer that ends in .yml, which is not read. */
MUST_CHECK static bool check_local_extension(struct arena *arena, const char *path,
                                             struct errors *errors)
{
    const char *local_path = config_get_local_path(arena, path);
    int stem_length = (int)(strlen(local_path) - strlen("yaml"));
    const char *yml_path = arena_printf(arena, "%.*syml", stem_length, local_path);
    if (!file_exists(yml_path) || file_same(yml_path, local_path))
        return true;
    return fail(errors, "%s would not be read, so its limits would guard nothing\nrename it to %s",
                path_quoted(arena, yml_path), path_quoted(arena, local_path));
}

bool config_load(struct arena *arena, struct config *config, const char *path,
                 const char *workspace_root, struct errors *errors)
{
    if (path) {
        path = path_nearby(arena, path);
        bool is_valid = read_layers(arena, config, path, true, errors);
        return check_local_extension(arena, path, errors) && is_valid;
    }
    const char *found_path = config_find_file(arena, &config_working_tree, workspace_root);
    bool is_valid = config_check_unread_files(arena, workspace_root, found_path,
                                              &config->overridden_files, errors);
    if (found_path)
        is_valid &= read_layers(
            arena, config, path_relative(arena, path_real(arena, "."), found_path), false, errors);
    return is_valid;
}

/* Return whether value, a word of setting, is an unquoted boolean or `none`. *is_enabled gets its
 * truth. */
static bool parse_switch(const struct setting *setting, const char *value, bool *is_enabled)
{
    *is_enabled = false;
    if (setting->is_quoted)
        return false;
    return strcasecmp(value, "none") == 0 || boolean_parse(value, is_enabled);
}

static bool has_shell_variable(const char *path)
{
    return *path == '$' || strstr(path, "/$") || strstr(path, "${");
}

static bool report_path_error(const struct setting *setting, enum key key, const char *value,
                              const char *problem, struct errors *errors)
{
    return setting_report_error(errors, setting->origin, key_table[key].name, value, problem);
}

MUST_CHECK static bool resolve_record_directory(struct arena *arena, struct config *config,
                                                struct errors *errors)
{
    const struct setting *record = config->policy.top[KEY_RECORD];
    const char *value = setting_text(record), *home = process_variable("HOME");
    bool is_enabled;
    if (!value)
        return true;
    if (parse_switch(record, value, &is_enabled))
        return !is_enabled || report_path_error(record, KEY_RECORD, value,
                                                "is not a directory; name one, such as "
                                                "target/records",
                                                errors);
    if (home && path_below("~", value)) {
        config->record_directory = path_join(arena, home, path_below("~", value));
        return true;
    }
    if (*value == '~' || has_shell_variable(value))
        return report_path_error(record, KEY_RECORD, value,
                                 "would not be expanded; only a leading ~/ is, if HOME is set",
                                 errors);
    /* Every layer is in one directory. A flag has no line. */
    const char *parent = record->origin.line ? path_parent(arena, config->files.items[0]) : ".";
    config->record_directory = path_join(arena, parent, value);
    return true;
}

MUST_CHECK static bool check_included_paths(const struct setting *include, struct errors *errors)
{
    for (size_t i = 0; include && i < include->words.count; i++) {
        const char *value = include->words.items[i];
        bool is_enabled;
        if (parse_switch(include, value, &is_enabled))
            return report_path_error(include, KEY_INCLUDE, value,
                                     "is not a path; write [] for none, or quote a path's name",
                                     errors);
        if (*value == '~' || has_shell_variable(value))
            return report_path_error(
                include, KEY_INCLUDE, value,
                "would not be expanded; write a path from the repository's root", errors);
    }
    return true;
}

bool config_resolve_paths(struct arena *arena, struct config *config, struct errors *errors)
{
    bool is_valid = resolve_record_directory(arena, config, errors);
    return check_included_paths(config->policy.top[KEY_INCLUDE], errors) && is_valid;
}
