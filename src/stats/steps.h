/* Lasting changes in a noisy series of values. */
#ifndef CRITGATE_STATS_STEPS_H
#define CRITGATE_STATS_STEPS_H

#include "stats/interval.h"
#include "util/arena.h"

/* A lasting change between two points that were measured, with none measured between them. */
struct step {
    size_t before, after;
    struct interval change_percent;
};
struct steps LIST_OF(struct step);

/* A series without its gaps. */
struct track {
    struct numbers logs; /* the logarithm of each value */
    size_t *points;      /* where each one came from */
};
/* A NAN is a gap, and so is a count of zero, which has no logarithm. */
struct track track_of(struct arena *arena, const double *values, size_t count);

/* The steps in one of `tracks` series, oldest first, such that a flat set of them shows any step
 * about 1 time in 100. A level counts once it has held for `hold` values. */
struct steps steps_find(struct arena *arena, const struct track *track, size_t tracks, size_t hold);

/* The change in percent from the first few values' median to the last few's; NAN for under two.
 * A NAN is a gap, and a count may be zero. */
double drift_of(struct arena *scratch, const double *values, size_t count);

#endif
