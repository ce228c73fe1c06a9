/* A scanned result tree to comparisons. Reads no file. */
#ifndef CRITGATE_CRITERION_TREE_H
#define CRITGATE_CRITERION_TREE_H

#include "criterion/freshness.h"
#include "criterion/scan.h"

struct tree_request {
    const char *baseline, *head;       /* saved baselines' names, or NULL */
    bool times_only;                   /* compare nothing: the baseline comes from elsewhere */
    const struct freshness *freshness; /* NULL takes every result as current */
    bool has_package_trees; /* the scan's roots are the trees of a workspace's packages */
};

struct tree {
    struct comparisons benchmarks; /* in name order */
    struct strings baselines_used;
    double newest_s; /* when the latest result was written */
};

/* Follows the name of a folder whose files are gone. */
extern const char tree_emptied_cause[];
/* Whether some benchmark has an empty folder for that baseline. */
bool tree_lost_baseline(const struct scan *scan, const char *name);
/* Whether nothing in the tree shows that any benchmark was measured twice. */
bool tree_is_first_run(const struct scan *scan);

/* The names of the baselines that exist, sorted. */
struct strings tree_baselines(struct arena *arena, const struct scan *scan);
/* Compare the benchmarks of each job in scan with that job's baselines. With several jobs, a row is
 * named "NAME (JOB)"; with package trees, only if another has its name. Nothing in the result
 * points into scan. */
struct tree tree_compare(struct arena *arena, const struct scan *scan,
                         const struct tree_request *request);

#endif
