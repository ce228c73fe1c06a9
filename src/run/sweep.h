/* Many revisions to trends: the work of `sweep`. */
#ifndef CRITGATE_RUN_SWEEP_H
#define CRITGATE_RUN_SWEEP_H

#include "git/revision.h"
#include "history/trends.h"
#include "run/project.h"

#include <stdint.h>

struct sweep {
    struct project *project;
    struct revisions revisions;
    const struct revision
        *benches_from; /* whose benches run on every revision's library; may be NULL */
    struct filter filter;
    uint64_t seed;
    double min_step_percent;
    bool bisect;
    struct errors warnings; /* failed builds and runs, which the sweep goes on without */
};

/* Fills the points and series of `trends`, whose summaries are set. */
void sweep_run(struct arena *arena, struct sweep *sweep, struct trends *trends);

#endif
