/* Two sides' samples to one tree of calls, small enough for a record to keep. Pure. */
#ifndef CRITGATE_PROFILE_STACKS_H
#define CRITGATE_PROFILE_STACKS_H

#include "gate/cause.h"
#include "profile/samples.h"

/* The MAX_FRAMES largest frames, callees in order of name. A frame that is left out leaves its time
 * with its caller. Strings are borrowed from the samples. */
struct frames stacks_merge(struct arena *arena, const struct sampled sides[SIDE_COUNT]);

#endif
