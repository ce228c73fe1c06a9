/* Find the packages that only Criterion's argument parsing, analysis and plots use. No timed code
 * calls them, so they need no optimisation, which is about half of a first build. */
#ifndef CRITGATE_CARGO_LOCK_FILE_H
#define CRITGATE_CARGO_LOCK_FILE_H

#include "util/arena.h"

/* Return the sorted "NAME@VERSION" of each such package in the Cargo.lock at path. A package that
 * the project can reach in any other way, on any platform or with any feature, is not one. Nor
 * is one in overridden_names, because cargo rejects two profile overrides of one package. */
struct strings lock_file_list_untimed_packages(struct arena *arena, const char *path,
                                               const struct strings *overridden_names);

#endif
