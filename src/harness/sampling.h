/* Measure one benchmark through the driver, alternating between the sides sample by sample. */
#ifndef CRITGATE_HARNESS_SAMPLING_H
#define CRITGATE_HARNESS_SAMPLING_H

#include "harness/session.h"

/* A side whose driver waits at the benchmark. */
struct sampled_side {
    struct session *session;
    size_t side;
};

/* Complete request's results for each of sides. Return NULL, or the session that failed. */
struct session *sampling_measure(struct arena *arena, const struct round *round,
                                 struct round_request *request, const struct sampled_side *sides,
                                 size_t count);

#endif
