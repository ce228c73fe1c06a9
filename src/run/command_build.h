/* Run the `build` scripts of the config's commands. */
#ifndef CRITGATE_RUN_COMMAND_BUILD_H
#define CRITGATE_RUN_COMMAND_BUILD_H

#include "run/side.h"

/* Build every command in side's checkout. Outside a cargo workspace, the outputs of an earlier
 * build with the same commit, tree, scripts and environment are restored instead. */
MUST_CHECK bool build_commands(struct arena *arena, struct project *project, struct side *side,
                               struct errors *errors);

#endif
