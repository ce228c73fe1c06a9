/* Several records as one report. */
#ifndef CRITGATE_GATE_MERGE_H
#define CRITGATE_GATE_MERGE_H

#include "gate/report.h"

struct part {
    const char *file;
    struct report report;
};
struct parts LIST_OF(struct part);

/* If any of parts is a shard, add to errors unless parts holds every shard of one run once. */
void reports_require_same_run(struct arena *arena, const struct parts *parts,
                              struct errors *errors);

/* Add parts to the empty report merged. A name that several records have gets its file as a suffix.
 * Return whether parts are one suite: under one config, and with no such name. */
bool reports_merge(struct arena *arena, struct report *merged, const struct parts *parts);

#endif
