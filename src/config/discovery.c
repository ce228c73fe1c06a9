#include "config/discovery.h"

#include "config/config.h"
#include "util/file.h"
#include "util/path.h"
#include "util/text.h"

#include <string.h>

static const char *read_working_file(struct arena *arena, const void *context, const char *path)
{
    (void)context;
    return file_exists(path) ? file_text(arena, path) : NULL;
}

const struct config_tree config_working_tree = {.read_file = read_working_file};

const char *config_get_local_path(struct arena *arena, const char *path)
{
    const char *dot = strrchr(path_name(path), '.');
    size_t stem_length = dot && dot != path_name(path) ? (size_t)(dot - path) : strlen(path);
    return arena_printf(arena, "%.*s" LOCAL_SUFFIX, (int)stem_length, path);
}

static bool sets_any_key(const struct config *config)
{
    for (enum key key = 0; key < KEY_COUNT; key++)
        if (config->policy.top[key])
            return true;
    return config->policy.rules.count || config->commands.count;
}

bool config_is_foreign(struct arena *arena, const char *path, const char *text)
{
    struct config config = {0};
    struct errors errors = {.arena = arena};
    if (strstr(path_name(path), "critgate"))
        return false;
    if (config_parse(arena, &config, path, text, strlen(text), &errors))
        return !sets_any_key(&config);
    /* Other programs have keys such as `run` and `commands` too, but not the names of limits. */
    for (enum key key = 0; key < LIMIT_KEY_COUNT; key++)
        if (strchr(key_table[key].name, '_') && strstr(text, key_table[key].name))
            return false;
    return true;
}

/* The absolute directories to search, nearest first. */
struct search_path {
    struct strings workspace; /* from the current directory to the workspace's root */
    struct strings outer;     /* from there to the repository's root */
};

static struct search_path get_search_path(struct arena *arena, const char *workspace_root)
{
    struct search_path search = {0};
    const char *directory = path_real(arena, ".");
    if (!directory)
        return search;
    /* With `package.workspace`, the root need not be an ancestor of the current directory. */
    while (!text_equal(directory, workspace_root)) {
        PUSH(arena, &search.workspace, directory);
        if (!path_below(workspace_root, directory))
            break;
        directory = path_parent(arena, directory);
    }
    PUSH(arena, &search.workspace, workspace_root);
    const char *repository_root = folder_holding(arena, workspace_root, ".git");
    for (directory = workspace_root; repository_root && !text_equal(directory, repository_root);) {
        directory = path_parent(arena, directory);
        PUSH(arena, &search.outer, directory);
    }
    return search;
}

/* Return the first config path in directories that exists in tree, or with by_local_layer, whose
 * local layer exists. Return NULL if there is none. */
static const char *find_in_directories(struct arena *arena, const struct config_tree *tree,
                                       const struct strings *directories, bool by_local_layer,
                                       bool skip_foreign)
{
    static const char *const names[] = {"critgate.yaml", "config.yaml"};
    for (size_t n = 0; n < COUNT_OF(names); n++)
        for (size_t d = 0; d < directories->count; d++) {
            const char *path = path_join(arena, directories->items[d], names[n]);
            const char *layer_path = by_local_layer ? config_get_local_path(arena, path) : path;
            const char *text = tree->read_file(arena, tree->context, layer_path);
            if (text && !(skip_foreign && config_is_foreign(arena, layer_path, text)))
                return path;
        }
    return NULL;
}

const char *config_find_file(struct arena *arena, const struct config_tree *tree,
                             const char *workspace_root)
{
    struct search_path search = get_search_path(arena, workspace_root);
    const char *path = NULL;
    for (int by_local_layer = 0; by_local_layer <= 1 && !path; by_local_layer++) {
        /* In the workspace even a foreign file is read, since its keys may be misspelled. */
        path = find_in_directories(arena, tree, &search.workspace, by_local_layer, false);
        if (!path)
            path = find_in_directories(arena, tree, &search.outer, by_local_layer, true);
    }
    return path;
}

/* Return the path of each file in directory that was written for critgate, under any likely name.
 */
static struct strings list_config_files(struct arena *arena, const char *directory)
{
    static const char *const stems[] = {"critgate", ".critgate", "config"};
    static const char *const suffixes[] = {".yaml",      ".yml",       ".toml",
                                           LOCAL_SUFFIX, ".local.yml", ".yaml.local"};
    struct strings paths = {0};
    for (size_t s = 0; s < COUNT_OF(stems); s++)
        for (size_t x = 0; x < COUNT_OF(suffixes); x++) {
            const char *name = arena_printf(arena, "%s%s", stems[s], suffixes[x]);
            const char *path = path_join(arena, directory, name);
            if (file_exists(path) && !config_is_foreign(arena, path, file_text(arena, path)))
                PUSH(arena, &paths, path);
        }
    return paths;
}

static bool is_same_file(const char *path, const char *other_path)
{
    return text_equal(path, other_path) || file_same(path, other_path);
}

static void report_unread_file(struct arena *arena, const char *path, const char *found_path,
                               struct errors *errors)
{
    const char *advice = "rename it to critgate.yaml, or name it with --config";
    if (found_path) {
        bool is_local = strstr(path_name(path), ".local") != NULL;
        const char *layer_path = is_local ? config_get_local_path(arena, found_path) : found_path;
        advice = arena_printf(arena, "move its keys to %s, or choose a file with --config",
                              path_quoted(arena, path_nearby(arena, layer_path)));
    }
    fail(errors, "%s would not be read, so its limits would guard nothing\n%s",
         path_quoted(arena, path_nearby(arena, path)), advice);
}

bool config_check_unread_files(struct arena *arena, const char *workspace_root,
                               const char *found_path, struct strings *overridden_paths,
                               struct errors *errors)
{
    size_t initial_error_count = errors->count;
    struct search_path search = get_search_path(arena, workspace_root);
    struct strings directories = search.workspace;
    strings_append(arena, &directories, &search.outer);
    size_t found_index = directories.count;
    if (found_path)
        found_index = strings_find(&directories, path_parent(arena, found_path));
    for (size_t d = 0; d < directories.count; d++) {
        struct strings paths = list_config_files(arena, directories.items[d]);
        for (size_t i = 0; i < paths.count; i++) {
            const char *path = paths.items[i];
            if (found_path && (is_same_file(path, found_path) ||
                               is_same_file(path, config_get_local_path(arena, found_path))))
                continue;
            if (d > found_index && file_exists(found_path))
                PUSH(arena, overridden_paths, path_nearby(arena, path));
            else
                report_unread_file(arena, path, found_path, errors);
        }
    }
    return errors->count == initial_error_count;
}
