/* Reading the config's files, and resolving the paths that they contain. */
#ifndef CRITGATE_CONFIG_LOAD_H
#define CRITGATE_CONFIG_LOAD_H

#include "config/config.h"

/* Add to config the file at path and then its local layer. If path is NULL, use the file that
 * config_find_file finds from workspace_root; finding none is not an error. */
MUST_CHECK bool config_load(struct arena *arena, struct config *config, const char *path,
                            const char *workspace_root, struct errors *errors);

/* Add the file at path to config as one layer. */
MUST_CHECK bool config_read(struct arena *arena, struct config *config, const char *path,
                            struct errors *errors);

/* Check the keys whose values are paths, and set config->record_directory. Call it after the last
 * layer. A record's own config is replayed without it, since none of its paths is opened. */
MUST_CHECK bool config_resolve_paths(struct arena *arena, struct config *config,
                                     struct errors *errors);

#endif
