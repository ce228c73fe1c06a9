/* Numbers with units, as people type them. Each returns what is wrong with the text, or NULL. */
#ifndef CRITGATE_CONFIG_UNITS_H
#define CRITGATE_CONFIG_UNITS_H

#include "gate/policy.h"

const char *parse_percent(struct arena *arena, const char *text, double *percent);
const char *parse_time_ns(const char *text, double *ns);
const char *parse_duration_s(const char *text, double *seconds);
const char *parse_rate(struct arena *arena, const char *text, double *per_second,
                       const struct rate_unit **unit);
const char *parse_count(const char *text, double *count);
/* Rewrites `*text` as YYYY-MM-DD. */
const char *parse_date(struct arena *arena, const char **text);

#endif
