/* Benchmarks over many revisions or records: what `sweep` and `history` print. */
#ifndef CRITGATE_HISTORY_TRENDS_H
#define CRITGATE_HISTORY_TRENDS_H

#include "gate/report.h"
#include "stats/steps.h"

/* A revision, or a record. Any field may be NULL. */
struct point {
    const char *commit, *subject, *time;
    bool build_failed;
    size_t place; /* in the whole range, of which a bisection builds only some */
};

/* A column of figures: "min", "avg", "max", "median" or "pN". */
struct summary {
    const char *name;
    double share; /* the quantile, or NAN for the mean */
};
struct summaries LIST_OF(struct summary);
bool summaries_parse(struct arena *arena, const char *list, struct origin origin,
                     struct summaries *summaries, struct errors *errors);
/* Sorts the values. */
double summary_of(struct summary summary, struct numbers *values);

struct series {
    const char *name;        /* first, for text_order */
    struct interval *values; /* one for each point; unknown where it was not measured */
    struct steps steps;
    /* `history` has one figure for each summary; `sweep` has them for each point in turn. */
    double *figures;
    const struct samples *samples;             /* `sweep`: one list for each point */
    double drift_percent, drift_limit_percent; /* `history`; NAN if not known, or not set */
    const char *unit;                          /* of the values and figures, as in struct reading */
};

struct trends {
    enum report_kind kind; /* `history` or `sweep` */
    struct facts heading;
    struct LIST_OF(struct point) points; /* oldest first */
    struct LIST_OF(struct series) series;
    struct summaries summaries;
    const char *explained; /* the benchmark that a bisection brought down to one commit, or NULL */
    const struct explanation *explanation; /* of that step */
    struct errors errors;
    struct strings notes;
};

/* How many revisions or records the step could be at: 1 if its place is exact. */
size_t step_candidates(const struct trends *trends, const struct step *step);
bool series_has_drifted(const struct series *series);
enum result trends_result(const struct trends *trends);

#endif
