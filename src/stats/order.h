/* Order statistics, and seeded random numbers. */
#ifndef CRITGATE_STATS_ORDER_H
#define CRITGATE_STATS_ORDER_H

#include "util/arena.h"

#include <stdint.h>

/* Sorts in place. No value may be NAN. */
void numbers_sort(struct numbers *values);
/* Of sorted values, interpolating between neighbours. `share` is from 0 to 1. NAN if empty. */
double sorted_quantile(const struct numbers *sorted, double share);
/* Sorts, then gives the middle. */
double numbers_median(struct numbers *values);
double numbers_mean(const struct numbers *values);
/* The median of a stretch of values, which stay as they are. */
double median_of(struct arena *scratch, const double *values, size_t count);

/* The next number from a SplitMix64 state. */
uint64_t random_next(uint64_t *state);

#endif
