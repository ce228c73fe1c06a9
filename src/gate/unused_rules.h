/* Finds the rules that guard nothing. */
#ifndef CRITGATE_GATE_UNUSED_RULES_H
#define CRITGATE_GATE_UNUSED_RULES_H

#include "gate/policy.h"

/* Each takes a matcher that has seen every benchmark. */

/* An error for each rule that matched no measured benchmark, with the nearest names. */
bool rules_demand_match(struct arena *arena, const struct matcher *matcher,
                        const struct comparisons *benchmarks, struct errors *errors);
/* A warning for each rule that others wholly override, and for each expired waiver. */
void rules_warn_idle(struct arena *arena, const struct matcher *matcher, const char *today,
                     struct errors *warnings);

/* Shows the matcher names that only `run` measures, so that their rules count as alive. */
void rules_vouch(struct matcher *matcher, const struct strings *names);

#endif
