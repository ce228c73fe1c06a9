/* Closing in on one step with few builds. It touches the world only through the functions that it
 * is handed. */
#ifndef CRITGATE_ENGINE_BISECT_H
#define CRITGATE_ENGINE_BISECT_H

#include "engine/revision_set.h"

enum build_state { UNTRIED, BUILT, BROKEN };

struct bisection {
    size_t count;                   /* of revisions */
    const enum build_state *states; /* one for each */
    /* Builds a revision unless that has been tried, and says whether it is built. */
    bool (*build)(void *context, size_t place);
    /* Measures these revisions: the benchmark `only`, or with NULL all that the filter keeps. */
    const struct revision_set *(*measure)(void *context, const size_t *revision_indices,
                                          size_t count, const char *only,
                                          bool (*plan_round)(struct engine *, size_t));
    void *context;

    const char *name; /* of the benchmark that differs most between the ends; NULL if none does */
    const struct revision_set
        *known; /* the narrowest measurement that was finished; NULL without two builds */
};

/* Stops early when an engine is is_halted or out of budget. */
void bisect(struct bisection *bisection);

/* Whether the engine stopped before each benchmark had what it needed. */
bool revision_set_is_incomplete(const struct revision_set *revision_set);

#endif
