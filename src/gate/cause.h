/* Why a benchmark is slower. Every time here is for one iteration. */
#ifndef CRITGATE_GATE_CAUSE_H
#define CRITGATE_GATE_CAUSE_H

#include "util/arena.h"

#include <stdbool.h>

enum { MAX_CAUSES = 10, MAX_CALLERS = 5, MAX_FRAMES = 400 };

/* One of the project's functions that takes longer. Its time includes the libraries that it calls
 * and, if it changed, the project's unchanged functions that it calls. */
struct cause {
    const char *function;
    const char *file;       /* relative to the repository */
    int line;               /* on the head: a changed line if it has one, else its hottest */
    struct strings callers; /* the project's own, nearest first, on the path that grew most */
    const char *spent_in;   /* an unchanged function that holds most of the growth; may be NULL */
    double base_ns, head_ns;
    bool changed; /* the diff touches it */
};
struct causes LIST_OF(struct cause);

/* A function on one path of calls. Its times include what it calls. */
struct frame {
    const char *function;
    size_t depth; /* 0 for the outermost */
    double base_ns, head_ns;
    bool in_project;
};
/* Both sides' stacks as one tree, depth first: a frame's callees follow it, one level deeper. */
struct frames LIST_OF(struct frame);

struct explanation {
    struct causes causes;    /* the largest growth first */
    struct frames stacks;    /* empty unless both sides were sampled */
    double base_ns, head_ns; /* the whole benchmark */
    const char *why_none;    /* one line if there are no causes, else NULL */
};

#endif
