/* The config's keys: one row each, which feeds the reader, the writer, flags and lint. */
#ifndef CRITGATE_GATE_KEYS_H
#define CRITGATE_GATE_KEYS_H

#include <stdbool.h>

enum key {
    /* These can differ from benchmark to benchmark. */
    KEY_REGRESSION_LIMIT,
    KEY_ABSOLUTE_LIMIT,
    KEY_MIN_THROUGHPUT,
    KEY_MIN_CHANGE,
    KEY_STATISTIC,
    KEY_DRIFT_LIMIT,
    KEY_IGNORE,
    KEY_WAIVER,
    LIMIT_KEY_COUNT,
    KEY_FAIL_ON = LIMIT_KEY_COUNT,
    KEY_TRUNK,
    KEY_RECORD,
    KEY_COMMANDS, /* names a change to a command; no policy has a setting for it */
    KEY_MIN_ROUNDS,
    KEY_MAX_ROUNDS,
    KEY_BUDGET,
    KEY_TIMEOUT,
    KEY_WINDOW,
    KEY_PRECISION,
    KEY_LAYOUTS,
    KEY_ALIGN,
    KEY_INCLUDE,
    KEY_COUNT,
};

enum value_type {
    VALUE_PERCENT,
    VALUE_TIME,     /* of a benchmark: bare is nanoseconds */
    VALUE_DURATION, /* of a job: bare is seconds */
    VALUE_RATE,
    VALUE_COUNT,
    VALUE_BOOLEAN,
    VALUE_STATISTIC,
    VALUE_TEXT,
    VALUE_PATH,
    VALUE_STATUSES, /* a list */
    VALUE_PATHS,    /* a list */
    VALUE_WAIVER,   /* a mapping */
};

enum scope { SCOPE_TOP = 1, SCOPE_ENTRY = 2, SCOPE_RUN = 4 };

struct key_info {
    const char *name;
    enum value_type type;
    unsigned scopes;
    bool positive; /* 0 is refused */
};
extern const struct key_info key_table[KEY_COUNT];

#endif
