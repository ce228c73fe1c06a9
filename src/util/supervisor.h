/* Signals, the watchdog and stray descendants: the half of process.h that sees to it that nothing
 * is left running. */
#ifndef CRITGATE_UTIL_SUPERVISOR_H
#define CRITGATE_UTIL_SUPERVISOR_H

#include <stdbool.h>
#include <sys/types.h>

/* Makes critgate fit to start programs, however it was itself started. Returns a descriptor that
 * becomes readable when a child changes state or a signal comes. */
int supervisor_prepare(void);

/* Takes over the signals and starts the watchdog. */
void supervisor_start(void);
bool supervisor_interrupted(void);

/* Replace previous by next among the process groups that a signal or the watchdog kills. 0 stands
 * for a free slot. There are enough for the sides of one round. */
void supervisor_replace_group(pid_t previous, pid_t next);

/* On Linux, descendants that leave their group and lose their parent become critgate's children,
 * from the first call until the second, which stops them. Pairs of calls may overlap. */
void supervisor_adopt_strays(void);
void supervisor_stop_strays(void);

#endif
