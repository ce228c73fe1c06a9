/* estimates.json exactly as Criterion 0.3.3 and later write it, read without building a tree of
 * values, which would cost more than all the rest of `check`. */
#ifndef CRITGATE_CRITERION_ESTIMATES_H
#define CRITGATE_CRITERION_ESTIMATES_H

#include "gate/comparison.h"

/* True only for valid JSON from which schema_estimates takes the same numbers. False says nothing
 * of the text, and leaves `by` undefined. `bytes` ends with a NUL that `size` does not count. */
bool estimates_scan(const char *bytes, size_t size, struct interval by[STATISTIC_COUNT]);

#endif
