/* Match the benchmarks of several sides by name. */
#ifndef CRITGATE_RUN_MATCHING_H
#define CRITGATE_RUN_MATCHING_H

#include "harness/harness.h"

/* Return the benchmarks of count sides, in name order. A name that two programs of one side have is
 * qualified by their labels. */
struct benchmarks matching_list_benchmarks(struct arena *arena, const struct programs *sides,
                                           size_t count);

/* Return the programs that contain benchmarks, each once. */
struct programs matching_list_programs(struct arena *arena, const struct benchmarks *benchmarks,
                                       size_t sides);

#endif
