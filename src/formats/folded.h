/* Folded stacks, which inferno, flamegraph.pl and speedscope read. */
#ifndef CRITGATE_FORMATS_FOLDED_H
#define CRITGATE_FORMATS_FOLDED_H

#include "gate/cause.h"

#include <stdio.h>

/* A line a stack: "SIDE;BENCHMARK;OUTER;INNER PICOSECONDS", where SIDE is "base" or "head" and the
 * time is the innermost frame's own, for one iteration. Nothing if there are no stacks. */
void folded_write(FILE *out, const char *benchmark, const struct explanation *explanation);

#endif
