/* Two sides' samples to the functions that got slower. Pure. */
#ifndef CRITGATE_PROFILE_ATTRIBUTE_H
#define CRITGATE_PROFILE_ATTRIBUTE_H

#include "gate/cause.h"
#include "profile/samples.h"
#include "profile/source.h"

struct evidence {
    struct sampled sides[SIDE_COUNT]; /* each has a sample at least */
    double noise_percent;             /* how far off the ratio of the two times may be */
    /* The changed lines of the head's function at that place. */
    struct line_ranges (*edits_around)(void *context, struct place place);
    void *context;
};

/* The causes or `why_none`, and the totals. Strings are borrowed from the samples. */
struct explanation attribute(struct arena *arena, const struct evidence *evidence);

#endif
