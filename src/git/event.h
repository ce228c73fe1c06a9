/* Why a CI job was started, in the same terms for every service. */
#ifndef CRITGATE_GIT_EVENT_H
#define CRITGATE_GIT_EVENT_H

#include "util/error.h"

enum event_kind {
    EVENT_NONE,    /* not a job */
    EVENT_OTHER,   /* a job that names no change, such as a scheduled one */
    EVENT_REQUEST, /* a pull or merge request */
    EVENT_QUEUE,   /* a merge queue or train */
    EVENT_PUSH,    /* to a branch */
};

/* Any text may be NULL. */
struct event {
    enum event_kind kind;
    const char *name;    /* the service's own word for it */
    const char *trunk;   /* the default branch */
    const char *branch;  /* that was pushed, or that the request targets */
    const char *tip;     /* the commit that was pushed, requested or queued */
    const char *merge;   /* a request's trial merge, or the commit that merged it */
    const char *base;    /* that the service names: a push's start, or what a merge is onto */
    const char *fork;    /* a request's merge-base, if the service names it */
    bool may_be_rebased; /* merge may be only the last of several rebased commits */
};

/* From the environment of GitHub Actions or GitLab CI. Other services only set CI. */
bool event_read(struct arena *arena, struct event *event, struct errors *errors);

#endif
