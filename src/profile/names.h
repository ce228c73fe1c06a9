/* One name for a function, whichever of Rust's two schemes mangled it. Pure. */
#ifndef CRITGATE_PROFILE_NAMES_H
#define CRITGATE_PROFILE_NAMES_H

#include "util/arena.h"

#include <stdbool.h>

/* A demangled name without generic arguments, closures and shims, so that a function's instances
 * and closures share its name. */
const char *name_plain(struct arena *arena, const char *demangled);

bool name_is_closure(const char *demangled);

bool name_is_criterions(const char *plain);

/* For a plain name that is, or lies within, one of Criterion's `Bencher::iter` methods, the name
 * from "iter" on. Else NULL. */
const char *name_bencher_method(const char *plain);

#endif
