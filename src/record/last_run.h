/* The names and times that `run` last learned, for `init` and `lint`. */
#ifndef CRITGATE_RECORD_LAST_RUN_H
#define CRITGATE_RECORD_LAST_RUN_H

#include "criterion/results.h"

/* `target` is cargo's target directory, or NULL. The file is a cache, so nothing here fails. */

/* Saves the record among `run`'s builds, if there are any. A benchmark that this run did not time
 * keeps its earlier time. */
void last_run_save(struct arena *arena, const char *target, const struct report *report);
/* Replaces the results with the last run's benchmarks, unless the results are newer. */
bool last_run_prefer(struct arena *arena, const char *target, struct results *results);

#endif
