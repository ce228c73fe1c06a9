/* The facts about this machine that explain a time, and none that identify it. */
#ifndef CRITGATE_RECORD_MACHINE_H
#define CRITGATE_RECORD_MACHINE_H

#include "gate/report.h"

/* Sets the CPU model, the cores and the OS. */
void machine_describe(struct arena *arena, struct provenance *provenance);
/* The load average over the last minute, or NAN. */
double machine_load(void);

#endif
