/* Link orders for the engine: a new one for each round, and only for what is still compared. */
#ifndef CRITGATE_RUN_RELINK_H
#define CRITGATE_RUN_RELINK_H

#include "engine/engine.h"

/* As the engine's `prepare`. */
void relink_for_pass(struct arena *arena, struct engine *engine, struct errors *errors);

/* Removes the orders, which suit only these sides together. Returns a note if the linker made
 * none, else NULL. */
const char *relink_finish(struct arena *arena, const struct engine *engine);

#endif
