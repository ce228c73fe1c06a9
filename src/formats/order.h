/* The order in which people expect names: "size/9" comes before "size/10". */
#ifndef CRITGATE_FORMATS_ORDER_H
#define CRITGATE_FORMATS_ORDER_H

#include "history/trends.h"

/* As strcmp, except that a run of digits is one number and '/' comes first, which keeps a group
 * together. Only equal names give 0. */
int name_order(const char *a, const char *b);

const struct row **rows_by_name(struct arena *arena, const struct report *report);
/* As report_worst_first, with ties in name_order. */
const struct row **rows_by_severity(struct arena *arena, const struct report *report);
/* A copy with its series in name_order. */
const struct trends *trends_by_name(struct arena *arena, const struct trends *trends);

#endif
