/* The verdict on one benchmark. */
#ifndef CRITGATE_GATE_JUDGE_H
#define CRITGATE_GATE_JUDGE_H

#include "gate/policy.h"

/* Worst first, which also keeps the zero value from being a pass. */
enum status {
    STATUS_ERROR,
    STATUS_FAIL,
    STATUS_INCONCLUSIVE,
    STATUS_WAIVED,
    STATUS_STALE,
    STATUS_UNCOMPARED,
    STATUS_IGNORED,
    STATUS_PASS,
    STATUS_COUNT,
};
extern const char *const status_names[STATUS_COUNT];

/* The command that a report, or a set of trends, came from. */
enum report_kind { REPORT_CHECK, REPORT_RUN, REPORT_HISTORY, REPORT_SWEEP, REPORT_KIND_COUNT };
extern const char *const report_kind_names[REPORT_KIND_COUNT];

/* What holds where the policy sets nothing, and the day on which waivers are read. */
struct standard {
    double regression_percent;
    enum statistic statistic;
    unsigned fail_on;                 /* a bit for each status that fails the gate */
    const struct setting *min_change; /* the top level's, or NULL */
    const char *today;
};
struct standard standard_for(const struct policy *policy, enum report_kind kind, const char *today);

struct row {
    const struct comparison *comparison;
    enum status status;
    enum statistic statistic;
    bool fails_gate;                      /* the status is `fail`, or listed in `fail_on` */
    bool regressed;                       /* it failed on the relative limit */
    bool by_windows;                      /* long windows, on the mean, overruled the median */
    struct interval change_percent;       /* as judged */
    double limit_percent, absolute_limit; /* absolute_limit is NAN if there is none */
    const char *min_throughput;           /* as written, or NULL */
    /* The tightest time that absolute_limit and min_throughput allow, with or without a value to
     * judge. NAN if neither sets one; min_throughput does only once the work is declared. */
    double least_time_limit;
    struct strings reasons;
};

/* With long windows and no `statistic` set, the median decides unless the mean is surely over the
 * limit or in doubt, and the absolute limits apply to the mean. */
struct row judge(struct arena *arena, const struct comparison *comparison,
                 const struct limits *limits, const struct standard *standard);

/* Why the setting of an absolute_limit or a min_change cannot apply to values in `unit`, or NULL.
 */
const char *limits_misfit(struct arena *arena, const struct limits *limits,
                          const struct standard *standard, const char *unit);

/* Why a min_throughput cannot apply to the benchmark, or NULL. */
const char *throughput_misfit(struct arena *arena, const struct limits *limits,
                              const struct comparison *comparison);
/* The longest time that meets a min_throughput. NAN for NULL, or if it does not apply. */
double throughput_limit_ns(const struct setting *floor, const struct comparison *comparison);
/* The benchmark's rate at this time, in the unit of a min_throughput that applies to it. */
const char *throughput_at(struct arena *arena, const struct setting *floor,
                          const struct comparison *comparison, double ns);

/* The numbers by the statistic that the row was judged on. */
const struct reading *row_reading(const struct row *row);

#endif
