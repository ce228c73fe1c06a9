/* What decides how cargo compiles and starts a bench, besides the source. */
#ifndef CRITGATE_CARGO_TOOLCHAIN_H
#define CRITGATE_CARGO_TOOLCHAIN_H

#include "cargo/arguments.h"
#include "cargo/config_files.h"
#include "util/process.h"

#include <stdint.h>

struct toolchain {
    const char *rustc_version;
    const char *triple;    /* that cargo builds for */
    const char *rustflags; /* the user's, for display */
    const char *wrapper;   /* the user's rustc wrapper, or NULL */
    struct strings runner;
    struct cargo_config_files config;
    bool can_hide_generics;     /* rustc accepts RUSTC_HIDE_GENERICS */
    bool has_relative_variable; /* [env] gives every crate a path in the checkout */
    uint64_t digest;            /* of the compiler, the wrapper and [env] */
    uint64_t settings_digest;   /* of the compiler, the wrapper and the whole config */
};

/* Fill toolchain for a build with arguments. cargo supplies the directory and the environment, and
 * cargo_home is CARGO_HOME in that environment, or NULL. */
MUST_CHECK bool toolchain_find(struct arena *arena, const struct process *cargo,
                               const char *cargo_home, const struct cargo_arguments *arguments,
                               struct toolchain *toolchain, struct errors *errors);

/* Append the variables and arguments that make cargo start program in place of any runner. */
void toolchain_override_runner(struct arena *arena, const struct toolchain *toolchain,
                               const char *program, struct process *cargo);

/* Append to environment what makes rustup choose each side's toolchain as it would in a clone. */
void toolchain_reset_override(struct arena *arena, struct strings *environment);

#endif
