/* Confirm small regressions in a build with one codegen unit.
 *
 * With several units, an unrelated edit repartitions a crate, and what is inlined changes. That can
 * move a benchmark by tens of percent, and the next edit can move it back. */
#ifndef CRITGATE_RUN_CONFIRMATION_H
#define CRITGATE_RUN_CONFIRMATION_H

#include "run/measurement.h"

/* Return the change below which a failure of pairing needs confirmation, or 0 if none does. */
double confirmation_get_threshold_percent(struct arena *arena, const struct project *project,
                                          const struct pairing *pairing);

/* Set one_unit_percent of each of measurement's comparisons that needs confirmation. request is the
 * one that its pairing was built for. If the second build or measurement fails, the failure stands.
 * Add the time to provenance. */
void confirmation_run(struct project *project, struct pairing_request request,
                      struct measurement *measurement, struct provenance *provenance);

#endif
