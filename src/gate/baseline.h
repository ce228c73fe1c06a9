/* A baseline that was saved apart from the results. */
#ifndef CRITGATE_GATE_BASELINE_H
#define CRITGATE_GATE_BASELINE_H

#include "gate/comparison.h"

/* Compares each measured benchmark with the saved one of its name, and adds the saved ones that
 * are gone as stale. With an `obstacle`, nothing is compared and that is the reason given. */
void baseline_apply(struct arena *arena, struct comparisons *benchmarks,
                    const struct comparisons *saved, const char *obstacle);

#endif
