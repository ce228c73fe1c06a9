/* What `cargo bench` left: a tree, cargo-criterion's messages, or only a list of names. */
#ifndef CRITGATE_CRITERION_RESULTS_H
#define CRITGATE_CRITERION_RESULTS_H

#include "criterion/freshness.h"
#include "gate/report.h"

/* Each text is the value of the flag of that name, or NULL. */
struct results_request {
    const char *names, *dir, *baseline, *head;
    size_t threads; /* as for pool_run */
    bool compares;  /* the heading names the baseline */
    const struct policy *policy;
    struct workspace *workspace;
};

struct results {
    struct comparisons benchmarks;
    struct facts heading;
    const char *baseline_file; /* --baseline, if it is a file; the benchmarks are then uncompared */
    const char *why_uncompared;        /* as in struct gate */
    double newest_s;                   /* when the latest result was written; 0 if not known */
    const struct freshness *freshness; /* NULL unless the results are a workspace's own tree */
    const char *checkout_advice;       /* for named baselines of which none is current, or NULL */
    struct strings duplicate_names;    /* those that occur twice in the list of --names */
};

/* Finding no benchmark is an error. */
struct results results_load(struct arena *arena, const struct results_request *asked,
                            struct errors *errors);

#endif
