/* The bench executables in a workspace's build directory, and whether each is current. */
#ifndef CRITGATE_CARGO_BENCH_BUILDS_H
#define CRITGATE_CARGO_BENCH_BUILDS_H

#include "cargo/unit_graph.h"

struct bench_build {
    const struct member_target *target;
    const char *executable;
    const char *triple; /* NULL without --target */
    double mtime_s;
    struct unit_inputs inputs; /* the executable is current unless this has an outdated_reason */
};

struct bench_builds {
    /* Of each target, the newest executable and the other current ones; newest first. */
    struct LIST_OF(struct bench_build) list;
    const struct member_target *unbuilt_target; /* a default target with no executable, or NULL */
};

struct bench_build_query {
    const char *marker;     /* an executable that lacks this string is not a bench executable */
    double results_mtime_s; /* when the newest result was written */
    const char *next_step;  /* the last line of each error */
};

/* Fill *builds for workspace, whose root must not be NULL. It is empty if the build directory has
 * no bench executable. Fail if it has only another workspace's, if its layout is unknown, or if
 * `cargo metadata` fails.
 *
 * `cargo test --all-targets` also builds benches, so an executable in a debug directory counts only
 * if it predates the results and no other profile has a current one. */
MUST_CHECK bool bench_builds_find(struct arena *arena, struct workspace *workspace,
                                  const struct bench_build_query *query,
                                  struct bench_builds *builds, struct errors *errors);

#endif
