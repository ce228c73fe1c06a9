/* The time. */
#ifndef CRITGATE_UTIL_CLOCK_H
#define CRITGATE_UTIL_CLOCK_H

#include "util/arena.h"

/* Seconds since the epoch. */
double clock_now_s(void);
/* Seconds on a clock that only goes forward. */
double clock_steady_s(void);
/* "2027-02-01T09:30:00.000000Z", which sorts as text. */
const char *clock_stamp(struct arena *arena, double epoch_s);
/* Today in UTC, as "2027-02-01". */
const char *clock_today(struct arena *arena);

#endif
