/* A stopped thread's stack, from the unwind tables. Reads only local files. */
#ifndef CRITGATE_PROFILE_UNWINDER_H
#define CRITGATE_PROFILE_UNWINDER_H

#include "profile/symbols.h"

#include <sys/types.h>

struct sites LIST_OF(const struct site *);

struct unwinder {
    struct origins origins;
    pid_t pid;
    Dwfl *session;
    struct map by_address; /* of struct symbols */
    struct sites sites;    /* of the stack being read, innermost first */
    bool maps_are_stale;
};

struct stack {
    /* Outermost first: from the first of the project's functions, if there is one. */
    const struct site **sites;
    size_t depth;
    enum role role; /* ROLE_OTHER if it is not within Criterion's `iter` methods */
    bool in_project;
    bool cut; /* too deep to reach its start */
};

/* False if the process's memory map cannot be read. Close it in either case. The sites that it
 * gives live in `arena`. */
bool unwinder_open(struct arena *arena, struct unwinder *unwinder, pid_t pid, const char *root);
void unwinder_close(struct unwinder *unwinder);

/* The caller holds the thread stopped. */
struct stack unwinder_read(struct unwinder *unwinder, pid_t thread);

#endif
