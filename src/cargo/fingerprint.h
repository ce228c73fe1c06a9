/* The contents of the files in which cargo and rustc record what a unit was built from. */
#ifndef CRITGATE_CARGO_FINGERPRINT_H
#define CRITGATE_CARGO_FINGERPRINT_H

#include "cargo/layout.h"

struct fingerprint_dependency {
    const char *name;
    const char *key; /* fingerprint_read_key of the dependency when the unit was built */
};

/* Paths are absolute, or relative to the unit's package. */
struct fingerprint {
    struct LIST_OF(struct fingerprint_dependency) dependencies;
    /* The files that rustc read, except generated ones. Cargo omits the files of a registry, git or
     * vendored package, which it takes to be immutable. */
    struct strings source_paths;
    struct strings watched_paths; /* a build script's rerun-if-changed */
    bool watches_package;         /* a build script that printed no rerun-if directive */
    double start_mtime_s;         /* when rustc started, or when a build script finished */
};

/* Return a string that identifies unit's fingerprint, or NULL if its last build did not finish. */
const char *fingerprint_read_key(struct arena *arena, const struct cargo_unit *unit);

/* Fill *fingerprint for unit. Return false if a file is missing or has an unknown format. */
MUST_CHECK bool fingerprint_read(struct arena *arena, const struct cargo_unit *unit,
                                 struct fingerprint *fingerprint);

/* Return the absolute path of unit's crate root, from rustc's dep-info file, or NULL. rustc ran in
 * workspace_root. */
const char *fingerprint_read_crate_root(struct arena *arena, const struct cargo_unit *unit,
                                        const char *workspace_root);

#endif
