/* What every source yields and the judge takes: one benchmark, measured against its baseline. */
#ifndef CRITGATE_GATE_COMPARISON_H
#define CRITGATE_GATE_COMPARISON_H

#include "gate/cause.h"
#include "stats/interval.h"
#include "util/arena.h"

enum { MAX_BENCHMARKS = 100000, MAX_NAME_BYTES = 4096 };

enum statistic { STATISTIC_MEAN, STATISTIC_MEDIAN, STATISTIC_COUNT };
extern const char *const statistic_names[STATISTIC_COUNT];

/* A measured value, and how it stands against a baseline of the same statistic and unit. */
struct reading {
    struct interval value, baseline;
    struct interval change_percent; /* in a unit other than time, INFINITY for a rise from zero */
    const char *flaw;               /* why the numbers cannot be judged, or NULL */
    const char *unit; /* NULL for nanoseconds; else the user's text, such as "queries" */
    enum statistic statistic;
    bool provisional; /* the rounds were too few for the change's lower bound to convict */
};
extern const struct reading no_reading;

/* A unit's name as a reading holds it: NULL for "ns", "" and NULL. */
const char *unit_named(const char *name);
/* "202.9 ms" or "12 queries". It needs escaping. */
const char *value_text(struct arena *arena, double value, const char *unit);
/* A time is above zero, and a count at least zero. */
bool reading_has_value(const struct reading *reading);
bool reading_has_change(const struct reading *reading);

/* The work that one iteration declares. 0 is not declared. */
struct throughput {
    double bytes, bits, elements;
    bool decimal; /* bytes are shown in powers of 1000 */
};

/* What one side of a revision took in one round. All NAN if it sat the round out. */
struct sample {
    double ns[STATISTIC_COUNT]; /* or in the benchmark's own unit */
    double cpu_ns, peak_bytes;  /* for a command; else NAN */
};
struct samples LIST_OF(struct sample);

/* Alternating rounds: item i of each side belongs to round i. */
struct rounds {
    struct samples base, head;
    struct LIST_OF(bool) base_first;
};

/* Return the number of rounds in which the base took part, beside the head. */
size_t rounds_count_pairs(const struct rounds *rounds);

enum evidence {
    EVIDENCE_BROKEN, /* the result cannot be read */
    EVIDENCE_STALE,  /* it was not measured on this code */
    EVIDENCE_ALONE,  /* it was measured, with nothing to compare it with */
    EVIDENCE_COMPARED,
    EVIDENCE_COUNT,
};
extern const char *const evidence_names[EVIDENCE_COUNT];

struct comparison {
    const char *name;      /* unique in its list; first, for text_order */
    const char *bare_name; /* without the package and target, when the name has them; or NULL */
    const char *note;      /* printed as a reason, whatever the evidence; may be NULL */
    enum evidence evidence;
    unsigned char samples; /* behind its time, counted only up to ENOUGH_SAMPLES */
    bool same_code;        /* with EVIDENCE_COMPARED: the two executables are identical */
    bool mean_in_doubt;  /* in a record of 0.2.0: long windows neither proved nor cleared a cost */
    bool windows_decide; /* short samples disagreed with long ones, so only the long ones count */
    /* The change when both sides were built in one codegen unit; NULL unless that was measured. */
    const double *one_unit_percent;
    struct reading by[STATISTIC_COUNT];
    struct throughput throughput;
    double work_percent; /* how the declared work changed; see comparison_per_unit */
    /* NULL unless `run` measured it. With both, the median comes from the short rounds and the mean
     * from the long windows. */
    const struct rounds *rounds, *windows;
    const struct explanation *explanation; /* NULL unless `run` looked for causes */
};
struct comparisons LIST_OF(struct comparison);

/* A comparison with no numbers yet. */
struct comparison comparison_new(const char *name, enum evidence evidence, const char *note);
/* Sorts by name, drops a stale result whose name a fresh one has, and numbers other repeats. */
void comparisons_name(struct arena *arena, struct comparisons *list);
/* Makes a measured benchmark uncompared, keeping its own time. */
void comparison_part(struct comparison *comparison, const char *why);
/* Compares two separate measurements by every statistic, unless their units or work differ. */
void comparison_pair(struct comparison *head, const struct comparison *baseline);
/* Sets the unit of every reading. `name` is as for unit_named. */
void comparison_set_unit(struct comparison *comparison, const char *name);

/* Return whether comparison is from a record of 0.2.0, which did not compare identical code. */
bool comparison_was_skipped(const struct comparison *comparison);

/* Return head's declared work divided by base's: 1 unless both declare it, and NAN if they declare
 * different kinds. */
double throughput_factor(const struct throughput *base, const struct throughput *head);
/* Return whether factor, from throughput_factor, is within 10% of 1. */
bool throughput_is_similar(double factor);
/* Convert comparison's changes per iteration for a throughput_factor, so call it once after setting
 * them. With a similar factor they become changes per unit of work. With any other they become the
 * lesser of the change per iteration and per unit, and with NAN the benchmark is uncompared. */
void comparison_per_unit(struct comparison *comparison, double factor);
/* Return whether the two sides' throughputs are not similar. Such a comparison can fail but cannot
 * pass. */
bool comparison_has_different_work(const struct comparison *comparison);

#endif
