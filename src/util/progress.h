/* What critgate is doing, on standard error. */
#ifndef CRITGATE_UTIL_PROGRESS_H
#define CRITGATE_UTIL_PROGRESS_H

#include "util/arena.h"

/* A line that stays. */
void progress_say(const char *format, ...) PRINTF_LIKE(1, 2);
/* A line that a terminal overwrites, and that a log gets only now and then. */
void progress_update(const char *format, ...) PRINTF_LIKE(1, 2);
/* Wipes that line. */
void progress_clear(void);

#endif
