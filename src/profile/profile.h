/* Why one benchmark is slower: samples both sides, and names the functions that grew. */
#ifndef CRITGATE_PROFILE_PROFILE_H
#define CRITGATE_PROFILE_PROFILE_H

#include "gate/cause.h"
#include "profile/source.h"
#include "util/process.h"

/* The value for `--profile-time`. It only has to outlast the sampler, which kills the process. */
#define PROFILE_TIME "30"

#define PROFILE_BUDGET_S 3.0

struct profile_side {
    /* Loops this one benchmark, with `--bench --profile-time PROFILE_TIME`. A runner may exec the
     * executable, or start it as a descendant. */
    struct process process;
    const char *executable; /* absolute */
    const char *root;       /* of the checkout in which it was built */
    double ns;              /* the measured time of an iteration */
};

struct profile_request {
    struct profile_side base, head;
    /* Half the width of the measured change's interval. Without it, noise between the two times
     * looks like growth in every function. */
    double noise_percent;
    double budget_s; /* for both sides, set-up included; 0 for PROFILE_BUDGET_S */
    /* The changed lines of a file, relative to head.root. Asked once a file. */
    struct line_ranges (*changed_lines)(struct arena *arena, void *context, const char *file);
    void *context;
};

/* NULL if this build on this machine can sample; else the `why_none` that every request gets. */
const char *profile_unavailable(void);

/* Samples the base and then the head, and may stop before either. Whatever goes wrong becomes
 * `why_none`. No process is left. */
struct explanation profile_explain(struct arena *arena, const struct profile_request *request);

#endif
