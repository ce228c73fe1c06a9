/* Finds and reads every folder of results under some roots, on several threads if it pays. */
#ifndef CRITGATE_CRITERION_WALK_H
#define CRITGATE_CRITERION_WALK_H

#include "criterion/snapshot.h"

struct findings {
    struct snapshot *snapshots; /* in no fixed order, linked through `next` */
    bool saw_cbor;
};

/* False if part of a tree could not be read; the rest is still there. `threads` is as for
 * pool_run. */
bool walk_trees(struct arena *arena, struct findings *found, const struct strings *roots,
                size_t threads, struct errors *errors);

#endif
