/* Link orders of a bench executable, so that no verdict rests on where a linker happened to put a
 * function. In each order, the functions that all sides share come first, and so lie at the same
 * addresses on every side. */
#ifndef CRITGATE_RUN_LINK_ORDERS_H
#define CRITGATE_RUN_LINK_ORDERS_H

#include "run/side.h"

/* The most that are made. 1 means that the executable is measured as it was linked. */
size_t link_orders_get_limit(const struct policy *policy);

/* One side's build of a bench target, and its orders so far. */
struct relinked {
    const struct side *side;
    const char *executable;
    struct strings *orders;
};
struct counterparts LIST_OF(struct relinked);

/* Brings each side's orders up to `count`. Only lld makes any. */
bool link_orders_make(struct arena *arena, const struct project *project,
                      const struct counterparts *sides, size_t count, struct errors *errors);

void link_orders_remove(struct relinked relinked);

#endif
