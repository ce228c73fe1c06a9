/* Seeded random numbers, for the tests and for the measuring tools. */
#ifndef CRITGATE_TESTS_RANDOM_H
#define CRITGATE_TESTS_RANDOM_H

#include "stats/order.h"

#include <math.h>

/* From 0 up to 1. */
static inline double random_unit(uint64_t *state)
{
    return (double)(random_next(state) >> 11) / 0x1p53;
}

static inline double random_normal(uint64_t *state)
{
    double radius = sqrt(-2 * log(1 - random_unit(state)));
    return radius * cos(2 * M_PI * random_unit(state));
}

#endif
