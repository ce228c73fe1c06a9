/* Cargo's config files, such as .cargo/config.toml. */
#ifndef CRITGATE_CARGO_CONFIG_FILES_H
#define CRITGATE_CARGO_CONFIG_FILES_H

#include "util/json.h"

struct cargo_config_file {
    const char *path;           /* absolute; NULL for a `--config KEY=VALUE` */
    const char *base_directory; /* of the relative paths in table */
    const json_t *table;        /* NULL if the file is not TOML */
    bool is_override;           /* from --config, which takes precedence over variables */
};

struct cargo_config_files {
    struct cargo_config_file *items; /* highest precedence first */
    size_t count, capacity;
    const char *directory; /* in which cargo runs */
};

/* The value that cargo would use for one key. */
struct cargo_setting {
    const json_t *value; /* NULL if the key is not set */
    const char *base_directory;
    bool is_override;
};

/* Return a tool's home directory: the value of variable, else ~/default_name, else NULL. */
const char *config_files_get_home(struct arena *arena, const char *variable,
                                  const char *default_name);

/* Return the nearest rustup toolchain file of each name, from the absolute path directory up. */
struct strings config_files_list_toolchain_files(struct arena *arena, const char *directory);

/* Return the files that cargo reads when it runs in the absolute path directory, with those that
 * they include. cargo_home is NULL for the user's. overrides holds the values of --config. */
struct cargo_config_files config_files_load(struct arena *arena, const char *directory,
                                            const char *cargo_home,
                                            const struct strings *overrides);

/* Return the setting of dotted_key from an override, the environment or a file, in that order. */
struct cargo_setting config_files_get(struct arena *arena, const struct cargo_config_files *files,
                                      const char *dotted_key);

/* Return the words of dotted_key from every source, for a list that cargo concatenates. */
struct strings config_files_get_list(struct arena *arena, const struct cargo_config_files *files,
                                     const char *dotted_key);

/* Return the words of value, which is an array, a string with spaces between them, or NULL. */
struct strings config_files_split_value(struct arena *arena, const json_t *value);

/* Return the name of the environment variable that sets dotted_key. */
const char *config_files_format_variable(struct arena *arena, const char *dotted_key);

/* Return the absolute path that resolver.lockfile-path gives the lock file, or NULL. */
const char *config_files_get_lock_path(struct arena *arena, const struct cargo_config_files *files);

/* Return whether any of files sets dotted_key. A file that is not TOML might, so it counts. */
bool config_files_may_set(const struct cargo_config_files *files, const char *dotted_key);

#endif
