/* Run the engine on real programs, with progress on standard error and advice afterwards. */
#ifndef CRITGATE_RUN_MONITOR_H
#define CRITGATE_RUN_MONITOR_H

#include "engine/engine.h"

/* Return an engine with the harnesses, the clock and progress. The caller adds the rest. */
struct engine monitor_create_engine(const struct policy *policy, size_t side_count, uint64_t seed);

/* Run such an engine. Return notes on what would make it faster or more certain. */
struct strings monitor_run_engine(struct arena *arena, struct engine *engine,
                                  struct errors *errors);

#endif
