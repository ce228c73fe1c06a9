/* Write a git tree to a side's permanent directory, as a fresh clone would have it. */
#ifndef CRITGATE_CHECKOUT_CHECKOUT_H
#define CRITGATE_CHECKOUT_CHECKOUT_H

#include "git/fetch.h"
#include "util/map.h"

#include <stdint.h>

#define GIT_MODE_SYMLINK "120000"
#define GIT_MODE_SUBMODULE "160000"

/* A file, symlink or submodule of a checkout. */
struct tree_entry {
    const char *path; /* relative to the checkout's root */
    const char *mode, *object_id;
};

struct checkout {
    const char *directory; /* holds the tree and the side's other files */
    const char *prefix;    /* stands for "/", so that "../" leads where it does for the user */
    const char *root;      /* prefix followed by the repository's path */
    struct LIST_OF(struct tree_entry) entries; /* including those of submodules */
    struct map entries_by_path;
};

struct checkout_source {
    struct fetcher repository;
    const char *objects; /* additional git objects */
    const char *commit;  /* becomes HEAD */
    const char *tree_id;
};

/* Make directory hold exactly source, with tags, submodules and LFS content. Only files that
 * differ are rewritten, so cargo can trust the mtimes. Everything beside and above the repository
 * is reachable through symlinks. */
MUST_CHECK bool checkout_write(struct arena *arena, const struct checkout_source *source,
                               const char *directory, struct checkout *checkout,
                               struct errors *errors);

/* Return the checkout's counterpart of the absolute user_path. */
const char *checkout_map_path(struct arena *arena, const struct checkout *checkout,
                              const char *user_path);

/* Return the paths that only one checkout has, or whose content or mode differs. */
struct strings checkout_list_differences(struct arena *arena, const struct checkout *left,
                                         const struct checkout *right);

/* Return a digest of the tree, to which the content of a Markdown file does not contribute. */
uint64_t checkout_digest_source(const struct checkout *checkout);

/* Set *paths to what was added, modified or deleted since checkout_write, outside submodules. */
MUST_CHECK bool checkout_list_modified(struct arena *arena, const struct checkout *checkout,
                                       struct strings *paths, struct errors *errors);

#endif
