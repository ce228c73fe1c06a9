/* A side's programs, each with its benchmarks listed. */
#ifndef CRITGATE_RUN_PROGRAMS_H
#define CRITGATE_RUN_PROGRAMS_H

#include "harness/harness.h"
#include "run/side.h"

/* Adds those that can be listed, and an error for each other. */
bool programs_of_side(struct arena *arena, const struct project *project, const struct side *side,
                      bool with_commands, struct programs *programs, struct errors *errors);

/* Takes Criterion executables that were built elsewhere. */
bool programs_adopt(struct arena *arena, const char *side_label, const struct strings *executables,
                    const struct policy *policy, struct programs *programs, struct errors *errors);

/* The labels of the bench targets that have no benchmark for the filter. None unless each of its
 * patterns matches something, since a name that is new could be in any target. */
struct strings programs_unneeded(struct arena *arena, const struct programs *programs,
                                 const struct filter *filter);

#endif
