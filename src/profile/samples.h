/* What the sampler saw of one side. */
#ifndef CRITGATE_PROFILE_SAMPLES_H
#define CRITGATE_PROFILE_SAMPLES_H

#include "util/arena.h"

#include <stdbool.h>

struct place {
    const char *file; /* relative to the repository; NULL outside the project */
    int line;
};

/* A point within a function. */
struct site {
    const char *function;
    struct place declared, at;
    bool inlined, closure;
};

static inline bool site_in_project(const struct site *site)
{
    return site->declared.file != NULL;
}

/* One thread's stack at one tick, while Criterion's clock ran. */
struct sample {
    const struct site *const *sites; /* outermost first, without Criterion's */
    size_t depth;
    size_t tick;
    double weight; /* threads that run at once share their tick */
    bool in_worker;
};

struct samples {
    struct sample *items;
    size_t count, capacity;
    size_t ticks;
    double weight; /* of them all */
};

enum { SIDE_BASE, SIDE_HEAD, SIDE_COUNT };

/* A side's samples, and the measured time of an iteration, which they divide. */
struct sampled {
    struct samples samples;
    double ns;
};

static inline double sample_ns(const struct sampled *side, const struct sample *sample)
{
    return side->ns * sample->weight / side->samples.weight;
}

#endif
