/* Selected runs to trends: each benchmark's steps and drift. */
#ifndef CRITGATE_HISTORY_HISTORY_H
#define CRITGATE_HISTORY_HISTORY_H

#include "history/selection.h"
#include "history/trends.h"

/* Fill the points and series of trends, whose summaries are set, with a series for each benchmark
 * in each of selection's groups. Add an error for a drift limit that cannot be judged. */
void history_build(struct arena *arena, struct trends *trends,
                   const struct run_selection *selection, const struct gate *gate);

/* Return whether policy sets any drift limit. */
bool history_has_drift_limit(const struct policy *policy);

#endif
