/* Finding commits that a clone may lack. A job fetches them from the checkout's own remote, no
 * deeper than it must; anywhere else, the error gives the command. No ref is ever changed. */
#ifndef CRITGATE_GIT_FETCH_H
#define CRITGATE_GIT_FETCH_H

#include "util/error.h"

struct fetcher {
    const char *folder; /* of the repository */
    bool allowed;
};

/* The id of a revision, which may be a branch or tag that only the remote has. `what` names it in
 * the error. */
bool fetch_commit(struct arena *arena, struct fetcher fetcher, const char *name, const char *what,
                  const char **commit, struct errors *errors);

/* The branch's tip on the remote, fetched; NULL if that is not allowed or fails. */
const char *fetch_branch(struct arena *arena, struct fetcher fetcher, const char *branch);

/* Adds this many commits to the history below the tips. False if it cannot. */
bool fetch_deeper(struct arena *arena, struct fetcher fetcher, const struct strings *tips,
                  size_t commits);

/* The merge-base of two commits. `name` stands for the first in the error. */
bool fetch_merge_base(struct arena *arena, struct fetcher fetcher, const char *name,
                      const struct strings *tips, const char **fork, struct errors *errors);

/* The command that gives a shallow clone all of its history. */
extern const char fetch_everything[];

#endif
