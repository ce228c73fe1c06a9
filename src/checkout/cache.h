/* Locate, lock and prune a project's two cache directories.
 *
 *   TARGET/critgate/sides/SIDE       a side's build output
 *   TARGET/critgate/deps-KEY         compiled external crates, which seed each side's build
 *   USER_CACHE/ID/sides/SIDE         a side's checkout
 *   USER_CACHE/ID/objects            git objects of uncommitted files, for one command
 *
 * Checkouts lie outside the repository, because cargo and rustup read files in parent directories.
 */
#ifndef CRITGATE_CHECKOUT_CACHE_H
#define CRITGATE_CHECKOUT_CACHE_H

#include "util/error.h"

struct cache {
    const char *build_root;    /* TARGET/critgate; NULL until the cache is open */
    const char *checkout_root; /* USER_CACHE/ID */
    const char *objects;
    struct strings used_paths; /* directories that this command needs, which are never pruned */
};

/* Create the directories, and lock them until the process exits. Wait for any other critgate in
 * the same project. Remove the checkouts of projects whose build_root no longer exists. */
MUST_CHECK bool cache_open(struct arena *arena, struct cache *cache, const char *repository_root,
                           const char *target_directory, struct errors *errors);

/* Return the path root/name, and mark it as used by this command. */
const char *cache_use_path(struct arena *arena, struct cache *cache, const char *root,
                           const char *name);

/* Return the directory of every side's checkout, from this command or an earlier one. */
struct strings cache_list_checkouts(struct arena *arena, const struct cache *cache);

/* Remove the git objects, and the least recently used sides and dependencies beyond the limits. */
void cache_close(struct arena *arena, const struct cache *cache);

#endif
