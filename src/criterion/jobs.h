/* The separate result trees in one scan, such as those of a CI matrix below one --dir. */
#ifndef CRITGATE_CRITERION_JOBS_H
#define CRITGATE_CRITERION_JOBS_H

#include "criterion/scan.h"

struct job {
    const char *name; /* the tree's path below the scanned root, or that root; "." for neither */
    struct benchmark_folders folders; /* in path order */
};
struct jobs LIST_OF(struct job *);

/* Partition scan's benchmarks by the directory that their directory_name is relative to. One whose
 * files do not say belongs to the innermost tree that contains it. With names_roots, as for a scan
 * of several roots, names include the root. */
struct jobs jobs_partition(struct arena *arena, const struct scan *scan, bool names_roots);

#endif
