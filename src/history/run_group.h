/* The selected runs of one group, in the forms that their users need. */
#ifndef CRITGATE_HISTORY_RUN_GROUP_H
#define CRITGATE_HISTORY_RUN_GROUP_H

#include "history/selection.h"

/* One run by the statistic of its series' newest, scaled to the newest's declared throughput. */
struct data_point {
    struct interval value;                       /* all NAN if the record has no such run */
    double change_percent, change_lower_percent; /* NAN if it was not compared */
};

/* Return the data points of the benchmark at benchmark_index, one for each of group->records. */
struct data_point *run_group_get_points(struct arena *arena, const struct run_group *group,
                                        size_t benchmark_index);

/* Return a comparison for each of group->series, with its name and unit: stale if it has no run,
 * alone if it was removed, and otherwise compared. */
struct comparisons run_group_get_benchmarks(struct arena *arena, const struct run_group *group);

/* Return the baseline for heads, the ones in the group's query: each one's median run, of two the
 * slower. A head that records should have measured and did not gets a baseline that is an error.
 * The benchmarks that only the newest records have are included. */
struct comparisons run_group_get_baseline(struct arena *arena, const struct run_group *group,
                                          const struct comparisons *heads);

/* Return "`check` on 'AMD EPYC'". */
const char *run_group_format_source(struct arena *arena, const struct run_group *group);
/* Return "12 of `check` on 'AMD EPYC', 2027-01-02 to 2027-02-01". group must have a record. */
const char *run_group_describe(struct arena *arena, const struct run_group *group);

#endif
