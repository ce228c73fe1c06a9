/* Compile bench targets with cargo, and find out how cargo would start each executable. */
#ifndef CRITGATE_CARGO_COMPILE_H
#define CRITGATE_CARGO_COMPILE_H

#include "cargo/targets.h"
#include "cargo/toolchain.h"

struct executable {
    const struct bench_target *target;
    const char *path;
    struct process process; /* its directory, the variables that cargo sets, and the runner */
};

struct compile_failure {
    const struct bench_target *target;
    struct outcome result; /* its diagnostics are the compiler's errors, without warnings */
};

struct compile_result {
    struct LIST_OF(struct executable) executables;
    struct LIST_OF(struct compile_failure) failures;
    struct strings foreign_labels; /* of targets that compiled, but do not link Criterion */
};

struct compile_request {
    struct process cargo;     /* its directory and environment, with the wrappers installed */
    struct strings arguments; /* for `cargo bench` */
    const struct toolchain *toolchain;
    const struct bench_targets *targets;
    struct strings skipped_labels;
    const char *repository_root; /* the user's, from which nothing may be compiled */
    const char *announcement;    /* a progress line for when cargo first compiles something */
};

/* Compile the selected Criterion targets. One that does not compile is added to result->failures,
 * which is not an error and does not stop the others. */
MUST_CHECK bool compile_benches(struct arena *arena, const struct compile_request *request,
                                struct compile_result *result, struct errors *errors);

#endif
