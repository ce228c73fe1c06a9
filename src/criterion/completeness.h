/* Whether each benchmark that a current executable lists has a current result of its own. */
#ifndef CRITGATE_CRITERION_COMPLETENESS_H
#define CRITGATE_CRITERION_COMPLETENESS_H

#include "criterion/freshness.h"
#include "gate/report.h"

/* Compare benchmarks, after any baseline was applied, with freshness's listings:
 *
 * - A listed benchmark that has only an old result or a baseline entry becomes broken.
 * - One that has no row gets one, which is stale, or broken if an absolute limit names it. Its name
 *   is added to gate->commands, so that a config entry for it is not an unknown name.
 * - One whose id is listed twice becomes broken.
 *
 * Append the next steps to notes. */
void completeness_apply(struct arena *arena, const struct freshness *freshness, struct gate *gate,
                        struct comparisons *benchmarks, struct strings *notes);

/* Add an error for each id that freshness's executables list twice. */
void completeness_report_duplicates(struct arena *arena, const struct freshness *freshness,
                                    const struct comparisons *benchmarks, struct errors *errors);

#endif
