/* The folders of results under some roots, grouped by benchmark. */
#ifndef CRITGATE_CRITERION_SCAN_H
#define CRITGATE_CRITERION_SCAN_H

#include "criterion/walk.h"

/* The folders that belong to one benchmark. */
struct benchmark_folder {
    const char *path;
    const struct snapshot *latest, *change; /* `new` and `change`; either may be NULL */
    struct snapshot *saved;                 /* its baselines by name, linked through `next` */
    struct snapshot *emptied; /* likewise, the baselines' folders that have no files */
};
struct benchmark_folders LIST_OF(struct benchmark_folder *);

struct scan {
    struct arena arena;               /* owns everything here */
    struct benchmark_folders folders; /* in path order */
    double newest_mtime_s;            /* of any result */
    bool saw_emptied;                 /* some `new` folder has no files */
    bool saw_cbor;                    /* cargo-criterion has written here */
};

/* False if part of a tree could not be read; the rest is still there. Free `scan->arena` either
 * way. */
bool scan_trees(struct scan *scan, const struct strings *roots, size_t threads,
                struct errors *errors);

/* Return whether path ends with identity->folder, which must not be NULL. */
bool scan_is_named_by(const char *path, const struct identity *identity);

/* The name that a baseline was saved under. */
const char *baseline_name(const struct benchmark_folder *folder, const struct snapshot *saved);

#endif
