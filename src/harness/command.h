/* Whole programs from the config. Each round starts critgate anew as a small timer, since a child's
 * peak memory is never less than that of the process which forked it. */
#ifndef CRITGATE_HARNESS_COMMAND_H
#define CRITGATE_HARNESS_COMMAND_H

#include "harness/harness.h"

/* The name under which critgate is the timer. A command's program->path has it. */
#define COMMAND_TIMER "critgate-timer"

extern const struct harness command_harness;

bool timer_is_called(const char *program);

/* Takes the seconds to go on for, the unmeasured runs, and a command. Prints each run's wall
 * nanoseconds, processor nanoseconds and peak bytes on a line, and ends as a failed run did. */
int timer_main(struct arena *arena, const struct strings *arguments);

#endif
