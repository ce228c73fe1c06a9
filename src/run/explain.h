/* Hands benchmarks to the profiler, once their verdict is settled. */
#ifndef CRITGATE_RUN_EXPLAIN_H
#define CRITGATE_RUN_EXPLAIN_H

#include "engine/benchmark.h"
#include "gate/report.h"

/* Why the later of two sides takes longer. `reading` has their times. */
struct explanation explain_benchmark(struct arena *arena, const struct benchmark_side *earlier,
                                     const struct benchmark_side *later,
                                     const struct reading *reading);

/* Explains the worst rows that regressed, for as long as the time allows; with `all`, any row that
 * was compared, with a note of how to run its executables. The report's rows, the benchmarks and
 * the comparisons are in one order. */
void explain_failures(struct arena *arena, struct report *report,
                      const struct benchmarks *benchmarks, struct comparisons *comparisons,
                      bool all);

#endif
