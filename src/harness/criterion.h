/* The harness for Criterion executables. With the driver it chooses the iterations and interleaves
 * the sides. Without it, Criterion samples each benchmark for the times that flags request. */
#ifndef CRITGATE_HARNESS_CRITERION_H
#define CRITGATE_HARNESS_CRITERION_H

#include "harness/harness.h"

extern const struct harness criterion_harness;

#endif
