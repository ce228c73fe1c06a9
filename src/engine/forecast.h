/* Estimate how long the engine still needs. */
#ifndef CRITGATE_ENGINE_FORECAST_H
#define CRITGATE_ENGINE_FORECAST_H

#include "engine/engine.h"

/* Return the seconds. They mean little until each benchmark has had a round. */
double forecast_remaining_s(const struct engine *engine);

#endif
