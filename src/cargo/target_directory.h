/* Manage a side's cargo target directory. Cargo decides what to compile in it. When the source
 * tree changes, it is emptied and seeded from a shared store of compiled external crates, so that
 * nothing that another tree's build wrote can be reused. */
#ifndef CRITGATE_CARGO_TARGET_DIRECTORY_H
#define CRITGATE_CARGO_TARGET_DIRECTORY_H

#include "util/error.h"

#include <stdint.h>

/* Digests of the inputs that cargo does not track reliably. */
struct build_key {
    uint64_t toolchain; /* of everything that external crates are compiled with */
    uint64_t source;
    uint64_t ignored_files;
};

struct target_directory {
    const char *path;
    const char *store;    /* shared by all sides with the same key.toolchain */
    struct build_key key; /* of the next build */
};

/* Return why the last build in directory cannot be reused for its key, or NULL if it can. */
const char *target_directory_check(struct arena *arena, const struct target_directory *directory);

/* Prepare directory for a build, emptying and seeding it unless it can be reused. */
MUST_CHECK bool target_directory_open(struct arena *arena, const struct target_directory *directory,
                                      struct errors *errors);

/* Copy new external units to the store. If is_reusable, save the key. */
MUST_CHECK bool target_directory_close(struct arena *arena,
                                       const struct target_directory *directory, bool is_reusable,
                                       struct errors *errors);

/* Create directory with a CACHEDIR.TAG, which backup tools and CI cache cleaners look for. */
MUST_CHECK bool create_cache_directory(struct arena *arena, const char *directory,
                                       struct errors *errors);

/* Return whether source_path is in a package from a registry, from git, or vendored. */
bool is_external_source(struct arena *arena, const char *source_path);

#endif
