/* The cargo workspace that contains the current directory. */
#ifndef CRITGATE_CARGO_WORKSPACE_H
#define CRITGATE_CARGO_WORKSPACE_H

#include "cargo/config_files.h"
#include "util/file.h"

/* Paths are absolute. */
struct workspace {
    const char *root; /* NULL outside a workspace */
    const char *top;  /* where the search for a config ends: the root, else the repository's */
    const char *current_directory;
    const char *target;          /* the target directory, or NULL if only cargo can tell */
    const char *build_directory; /* where intermediate artifacts go; NULL likewise */
    struct cargo_config_files config_files;
    const json_t *metadata; /* the output of `cargo metadata --no-deps`; NULL until it is loaded */
};

/* Return the workspace as far as manifests and cargo's config files show it. Starts no process. */
struct workspace workspace_find(struct arena *arena);

/* Set workspace's metadata, root, target and build_directory from `cargo metadata`, which runs at
 * most once if it succeeds. next_step is the last line of the error if it fails. */
MUST_CHECK bool workspace_load_metadata(struct arena *arena, struct workspace *workspace,
                                        const char *next_step, struct errors *errors);

/* Set workspace->target, with `cargo metadata` if it is still NULL. */
MUST_CHECK bool workspace_resolve(struct arena *arena, struct workspace *workspace,
                                  struct errors *errors);

#endif
