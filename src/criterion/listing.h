/* The benchmarks that bench executables print for --list. */
#ifndef CRITGATE_CRITERION_LISTING_H
#define CRITGATE_CRITERION_LISTING_H

#include "cargo/bench_builds.h"

/* A string in every executable that defines a benchmark with Criterion or one of its forks. */
extern const char listing_criterion_marker[];

struct listing {
    struct strings titles;     /* in the order printed, with duplicates */
    const char *error_message; /* why there are no titles, worded to follow "its --list"; or NULL */
};

/* Return an array with a listing for each of builds, which is empty for an outdated build. The
 * executables run in parallel and cannot write results.
 *
 * A listing is cached in workspace's target directory until its executable, results_mtime_s or the
 * environment changes, because a benchmark's id may come from a file or a variable. */
struct listing *listing_load_all(struct arena *arena, const struct workspace *workspace,
                                 const struct bench_builds *builds, double results_mtime_s);

#endif
