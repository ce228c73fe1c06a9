/* The limits that the user set, and which of them apply to a benchmark. */
#ifndef CRITGATE_GATE_POLICY_H
#define CRITGATE_GATE_POLICY_H

#include "gate/comparison.h"
#include "gate/grams.h"
#include "gate/keys.h"
#include "gate/pattern.h"
#include "util/error.h"

/* The unit of a rate, such as MB/s. */
struct rate_unit {
    const char *name;
    enum work { WORK_BYTES, WORK_BITS, WORK_ELEMENTS, WORK_COUNT } work;
    double scale;
};
extern const char *const work_names[WORK_COUNT];

/* One key's value. A key that is not set has no setting. */
struct setting {
    struct origin origin;
    double number;        /* percent, nanoseconds, a count, a truth, an enum or a set of bits */
    struct strings words; /* as written. A waiver's are those of enum waiver_part */
    const struct rate_unit *rate_unit; /* of a rate, whose number is its work in a second */
    bool is_quoted; /* a path is in quotes, so `false` is its name and not a boolean */
};
enum waiver_part { WAIVER_UP_TO, WAIVER_UNTIL, WAIVER_REASON, WAIVER_PART_COUNT };

struct limits {
    const struct setting *of[LIMIT_KEY_COUNT];
};

/* An entry under `benchmarks`, or an --absolute-limit. */
struct rule {
    const char *pattern;
    struct origin origin;
    struct limits limits;
    bool has_errors; /* some of its keys are invalid, and so missing from limits */
};

struct policy {
    const struct setting *top[KEY_COUNT];
    struct LIST_OF(struct rule) rules; /* in the order read: a later one wins a tie */
};

/* The setting's number, or `unset`. */
double setting_or(const struct setting *setting, double unset);
/* The setting as written, or NULL. */
const char *setting_text(const struct setting *setting);
/* Whether it was written with a unit of time, as 5ms is and 5 is not. */
bool setting_is_time(const struct setting *setting);
/* Return whether limits sets any key. */
bool limits_has_setting(const struct limits *limits);
/* A waiver holds through its last day. `today` is YYYY-MM-DD. */
bool waiver_expired(const struct setting *waiver, const char *today);

/* Applies a policy to many names, and remembers what each rule did. */
struct matcher {
    const struct policy *policy;
    struct gram_index index; /* of the patterns */
    size_t visits;           /* how many benchmarks it has seen */
    struct rule_use {
        size_t rank;
        size_t tried;           /* the visit on which it was last tried */
        bool matched;           /* it matched a measured benchmark */
        bool applied;           /* one of its keys won for such a benchmark */
        const char *stale_name; /* a stale benchmark that it matched, or NULL */
    } * uses;
};
struct matcher matcher_new(struct arena *arena, const struct policy *policy);
/* Key by key, the best-ranked rule that sets it, else the top level. */
struct limits matcher_limits(struct matcher *matcher, const struct comparison *benchmark);

#endif
