/* Runs one side of a benchmark, and samples its stacks while Criterion's clock runs. */
#ifndef CRITGATE_PROFILE_SAMPLER_H
#define CRITGATE_PROFILE_SAMPLER_H

#include "profile/samples.h"
#include "util/process.h"

struct subject {
    const struct process *process;
    const char *executable, *root;
    double allowed_s; /* set-up included */
};

/* Why nothing can be sampled here, or NULL. */
const char *sampler_unavailable(void);

/* Returns NULL with enough samples to compare, or else the reason. The process is gone by then. */
const char *sampler_run(struct arena *arena, const struct subject *subject,
                        struct samples *samples);

#endif
