/* Build a side's benches and commands. */
#ifndef CRITGATE_RUN_BUILD_H
#define CRITGATE_RUN_BUILD_H

#include "run/side.h"

/* Build side, which has just been checked out, and give it the remaining ignored files. A bench
 * target that does not compile is not an error, but one of side->benches.failures.
 *
 * An ignored file may be an input, or the output of the user's own build, which would replace this
 * revision's. So a build sees those files only after it has failed without them. */
MUST_CHECK bool build_side(struct arena *arena, struct project *project, struct side *side,
                           bool with_commands, struct errors *errors);

#endif
