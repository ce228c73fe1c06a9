/* One revision, and the trunk. */
#ifndef CRITGATE_GIT_REVISION_H
#define CRITGATE_GIT_REVISION_H

#include "config/template.h"
#include "git/fetch.h"

struct revision {
    const char *commit, *subject, *time;
    const char *why;   /* how it was chosen, for the heading; may be NULL */
    bool working_tree; /* the files as they were frozen, on top of `commit` */
    bool dirty;
};
struct revisions LIST_OF(struct revision);

/* "1a2b3c4 Fix the parser (the merge-base with main)". */
const char *revision_text(struct arena *arena, const struct revision *revision);

/* `why` may be NULL. */
bool revision_named(struct arena *arena, struct fetcher fetcher, const char *name, const char *why,
                    struct revision *revision, struct errors *errors);

/* Adds what `git log` lists along first parents, oldest first. A negative `most` is no limit. */
void revisions_logged(struct arena *arena, const char *folder, const char *range, long most,
                      struct revisions *revisions);

struct branch {
    const char *name, *tip;
};

/* The branch as the remote has it in a job, else as the clone does. A NULL name is the usual trunk.
 */
bool branch_find(struct arena *arena, struct fetcher fetcher, const char *name,
                 struct branch *branch, struct errors *errors);

#endif
