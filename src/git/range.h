/* The revisions of a sweep. */
#ifndef CRITGATE_GIT_RANGE_H
#define CRITGATE_GIT_RANGE_H

#include "git/git.h"
#include "git/revision.h"

/* Exactly one of these is set, besides `trunk`. */
struct range_request {
    const char *range, *commits, *trunk;
    size_t lookback, trunk_back;
    bool tags;
};

/* Oldest first, along first parents. */
bool revisions_range(struct arena *arena, const struct repository *repository,
                     const struct range_request *request, struct revisions *revisions,
                     struct errors *errors);

#endif
