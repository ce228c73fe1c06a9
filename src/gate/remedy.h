/* The least loosening of the limits that lets a report's red rows pass. */
#ifndef CRITGATE_GATE_REMEDY_H
#define CRITGATE_GATE_REMEDY_H

#include "gate/report.h"

/* A rule for each row that is red because of a limit, under the row's name and with only the keys
 * that must change. A waiver lasts 30 days from `today`. */
struct policy remedies_for(struct arena *arena, const struct report *report,
                           const struct policy *policy, const char *today);

#endif
