/* Which revision a head is compared with. */
#ifndef CRITGATE_GIT_BASE_H
#define CRITGATE_GIT_BASE_H

#include "git/git.h"
#include "git/revision.h"

/* Each name is NULL for the default. */
struct pair_request {
    const char *base, *head, *trunk;
    bool dirty; /* the working tree is */
};

/* In a job its event decides the base; elsewhere, the trunk does. */
bool revisions_pair(struct arena *arena, const struct repository *repository,
                    const struct pair_request *request, struct revision *base,
                    struct revision *head, struct errors *errors);

#endif
