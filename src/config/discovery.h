/* Which config file applies in the current directory, and which files would go unread. */
#ifndef CRITGATE_CONFIG_DISCOVERY_H
#define CRITGATE_CONFIG_DISCOVERY_H

#include "util/error.h"

/* A tree to search: the working tree or a commit. */
struct config_tree {
    /* Return the text of the file at the absolute path, or NULL if there is no such file. */
    const char *(*read_file)(struct arena *arena, const void *context, const char *path);
    const void *context;
};
extern const struct config_tree config_working_tree;

/* Return the path of the local layer that goes with the config at path. */
const char *config_get_local_path(struct arena *arena, const char *path);

/* Return the absolute path of the config in tree, or NULL if there is none. The search goes from
 * the current directory up to workspace_root, and then up to the repository's root. If only a local
 * layer exists, the result is the path that it goes with. */
const char *config_find_file(struct arena *arena, const struct config_tree *tree,
                             const char *workspace_root);

/* Return whether the file at path, whose content is text, belongs to another program: its name does
 * not contain "critgate", and text sets none of critgate's keys. */
bool config_is_foreign(struct arena *arena, const char *path, const char *text);

/* Add an error for each config in the working tree that goes unread when config_find_file returns
 * found_path, which may be NULL. A config further up than found_path applies to other directories,
 * and is added to overridden_paths instead. */
MUST_CHECK bool config_check_unread_files(struct arena *arena, const char *workspace_root,
                                          const char *found_path, struct strings *overridden_paths,
                                          struct errors *errors);

#endif
