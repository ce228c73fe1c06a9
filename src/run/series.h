/* Measured revisions to the points and series of a sweep. Pure. */
#ifndef CRITGATE_RUN_SERIES_H
#define CRITGATE_RUN_SERIES_H

#include "engine/bisect.h"
#include "git/revision.h"
#include "history/trends.h"

/* Each revision that was tried is a point. */
void series_collect(struct arena *arena, const struct revision_set *revision_set,
                    const struct revisions *revisions, const enum build_state *states,
                    struct trends *trends);

#endif
