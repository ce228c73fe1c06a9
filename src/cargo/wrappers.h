/* Entry points through which cargo and rustc call critgate, by way of symlinks with these names.
 *
 *   critgate-rustc         adds critgate's flags, and compiles Criterion with the driver
 *   critgate-linker/NAME   saves what it takes to link a bench executable again
 *   critgate-runner        prints the directory and environment of an executable, as a JSON line */
#ifndef CRITGATE_CARGO_WRAPPERS_H
#define CRITGATE_CARGO_WRAPPERS_H

#include "util/error.h"

#define WRAPPER_RUNNER "critgate-runner"

/* From Rust 1.85, even an optimised crate links to an upstream crate's instance of a generic
 * function that is #[inline(never)], such as a sort. This flag keeps those of an unoptimised crate
 * out of timed code. */
#define RUSTC_HIDE_GENERICS "-Zdefault-visibility=hidden"

struct wrapper_settings {
    const char *directory;    /* receives the symlinks */
    const char *executable;   /* critgate's own */
    const char *user_wrapper; /* the user's rustc wrapper, or NULL */
    const char *checkout_prefix, *target_directory;
    bool aligns_code, uses_one_codegen_unit;
    struct strings
        untimed_packages; /* NAME@VERSION of each that is compiled without optimisation */
};

/* Return the rustc flags that are added for optimised code. */
struct strings wrappers_list_flags(struct arena *arena, bool aligns_code);

/* Create the symlink directory/name to executable. Return its path, or NULL after an error. */
const char *wrapper_create(struct arena *arena, const char *directory, const char *executable,
                           const char *name, struct errors *errors);

/* Create the symlinks, and append the variables that make cargo use them to environment. */
MUST_CHECK bool wrappers_install(struct arena *arena, const struct wrapper_settings *settings,
                                 struct strings *environment, struct errors *errors);

/* Return the path of the script that links executable again. Its arguments are `-o OUTPUT` and any
 * further linker flags. It exists only for targets whose linker may accept a symbol order. */
const char *wrappers_get_link_script(struct arena *arena, const char *target_directory,
                                     const char *executable);

/* Return whether argv[0] is one of the symlinks. */
bool wrapper_is_called(const char *program);

/* Run the entry point that arguments->items[0] names. Return its exit status, unless it execs. */
int wrapper_main(struct arena *arena, const struct strings *arguments);

#endif
