/* Takes the sampler's place where profile.mk finds that it cannot be built. */
#include "profile/sampler.h"

const char *sampler_unavailable(void)
{
#ifdef __linux__
    return "this critgate was built without libdw and libiberty, which read a benchmark's stacks";
#else
    return "sampling a benchmark needs Linux's ptrace";
#endif
}

const char *sampler_run(struct arena *arena, const struct subject *subject, struct samples *samples)
{
    (void)arena, (void)subject, (void)samples;
    return sampler_unavailable();
}
