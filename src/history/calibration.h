/* Limits from the noise in selected runs. */
#ifndef CRITGATE_HISTORY_CALIBRATION_H
#define CRITGATE_HISTORY_CALIBRATION_H

#include "history/run_group.h"

/* What the records say of one benchmark. */
struct proposal {
    const char *name, *unit; /* first, for text_order; the unit is as in struct reading */
    const struct comparison *benchmark;
    size_t runs;                    /* comparisons that count as noise */
    double highest_percent;         /* their highest lower bound; NAN without any */
    double limit_percent;           /* NAN without any */
    double caught_percent;          /* the slowdown that this limit would catch in 9 runs of 10 */
    double highest, absolute_limit; /* since its last step */
};

struct calibration {
    size_t runs;            /* records that gave noise */
    bool same_commit;       /* only repeats of one commit were used */
    size_t steps;           /* real changes, lasting or reverted, kept out of the noise */
    double default_percent; /* for a benchmark that has no record yet */
    struct LIST_OF(struct proposal) proposals; /* in name order */
};

enum { MIN_CALIBRATION_RUNS = 2 };

/* With fewer than MIN_CALIBRATION_RUNS, only `runs` is set. `benchmarks` is from
 * run_group_get_benchmarks, and only the compared ones count. */
struct calibration calibrate(struct arena *arena, const struct run_group *group,
                             const struct comparisons *benchmarks);

#endif
