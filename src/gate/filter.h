/* --filter: the benchmarks that a command is asked about. */
#ifndef CRITGATE_GATE_FILTER_H
#define CRITGATE_GATE_FILTER_H

#include "gate/comparison.h"
#include "util/error.h"

struct filter {
    struct strings patterns; /* none means every benchmark */
};

/* `bare_name` may be NULL. */
bool filter_matches(const struct filter *filter, const char *name, const char *bare_name);
/* An error for each pattern that matches none of the benchmarks and none of the `others`, which are
 * names that are known only as text. Either list may be NULL. */
bool filter_demand_match(struct arena *arena, const struct filter *filter,
                         const struct comparisons *benchmarks, const struct strings *others,
                         struct errors *errors);

#endif
