/* The config: layers of YAML and flags, each overriding only the keys that it sets. */
#ifndef CRITGATE_CONFIG_CONFIG_H
#define CRITGATE_CONFIG_CONFIG_H

#include "config/settings.h"
#include "config/template.h"

#include <stdio.h>

struct config {
    struct policy policy;
    struct commands commands;
    struct strings files;            /* each one that was read */
    const char *file, *local_file;   /* of those, the committed one and its sibling; or NULL */
    struct strings overridden_files; /* configs further up the tree than file, which are not read */
    const char *record_directory;    /* from config_resolve_paths; NULL if nothing is recorded */
    bool without_local;              /* set before loading, to leave the local layer out */
};

/* Adds one layer of YAML. `file` names it in origins. */
bool config_parse(struct arena *arena, struct config *config, const char *file, const char *bytes,
                  size_t size, struct errors *errors);

/* Layers from flags: a top-level key, "NAME=TIME", and "NAME=VALUE" for every command. */
bool config_set(struct arena *arena, struct config *config, enum key key, const char *value,
                const char *flag, struct errors *errors);
bool config_set_absolute(struct arena *arena, struct config *config, const char *pair,
                         const char *flag, struct errors *errors);
bool config_set_variable(struct arena *arena, struct config *config, const char *pair,
                         const char *flag, struct errors *errors);
/* Checks what no single layer can. Call it after the last. */
bool config_finish(struct arena *arena, const struct config *config, struct errors *errors);

struct strings config_command_names(struct arena *arena, const struct config *config);

/* Writes one YAML file that means the same as all the layers. `comments` maps a pattern to a line
 * that goes above its entry, and may be NULL. */
struct map;
void config_write(FILE *out, const struct config *config, const struct map *comments);
/* Return that YAML as a record stores it: without the home directory in paths and commands, the
 * local layer's paths, command lines and variables, or the values of --var. */
const char *config_text(struct arena *arena, const struct config *config);

/* Move the message of each error in a local layer, which may quote a private value, to the error's
 * output, which is printed and never stored. */
void config_withhold_local_errors(struct errors *errors);

#endif
