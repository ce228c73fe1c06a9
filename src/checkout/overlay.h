/* Compose an overlay: one revision's tree with another revision's benches, and nothing else of it.
 */
#ifndef CRITGATE_CHECKOUT_OVERLAY_H
#define CRITGATE_CHECKOUT_OVERLAY_H

#include "cargo/targets.h"
#include "checkout/checkout.h"

/* The revision that supplies the benches. */
struct overlay_donor {
    const struct checkout *checkout;
    const char *tree_id;
    const struct bench_targets *targets;
};

/* Return the file or directory that holds the source of target, one of targets, relative to the
 * root of checkout. Return NULL if it is outside the checkout. */
const char *overlay_get_bench_path(struct arena *arena, const struct checkout *checkout,
                                   const struct bench_targets *targets,
                                   const struct bench_target *target);

/* Set *tree_id to the overlay of donor on library. */
MUST_CHECK bool overlay_write_tree(struct arena *arena, const struct checkout_source *library,
                                   const struct overlay_donor *donor, const char **tree_id,
                                   struct errors *errors);

#endif
