/* The command line. Each flag is one row, which also feeds help, the manual and completions. */
#ifndef CRITGATE_CLI_FLAGS_H
#define CRITGATE_CLI_FLAGS_H

#include "formats/formats.h"

enum command_id {
    COMMAND_CHECK,
    COMMAND_RUN,
    COMMAND_WHY,
    COMMAND_LINT,
    COMMAND_INIT,
    COMMAND_SWEEP,
    COMMAND_REPORT,
    COMMAND_HISTORY,
    COMMAND_CALIBRATE,
    COMMAND_GENERATE,
    COMMAND_COUNT,
};

/* What the command prints. */
enum document_kind command_document(enum command_id command);
/* The names of the formats that it accepts. */
struct strings command_formats(struct arena *arena, enum command_id command);

enum flag {
    FLAG_DIR,
    FLAG_BASELINE,
    FLAG_HEAD_NAME,
    FLAG_ALLOW_OTHER_CPU,
    FLAG_THREADS,
    FLAG_NAMES,
    FLAG_SYNTAX_ONLY,
    FLAG_BASE,
    FLAG_CONFIG_BASE,
    FLAG_HEAD,
    FLAG_BASE_EXE,
    FLAG_HEAD_EXE,
    FLAG_SHARD,
    FLAG_FAIL_FAST,
    FLAG_RANGE,
    FLAG_LOOKBACK,
    FLAG_TRUNK_BACK,
    FLAG_TAGS,
    FLAG_COMMITS,
    FLAG_BISECT,
    FLAG_MIN_STEP,
    FLAG_BENCHES_FROM,
    FLAG_BRANCH,
    FLAG_SOURCE,
    FLAG_CPU,
    FLAG_STATS,
    FLAG_CONFIG,
    FLAG_REGRESSION_LIMIT,
    FLAG_ABSOLUTE_LIMIT,
    FLAG_DRIFT_LIMIT,
    FLAG_STATISTIC,
    FLAG_FILTER,
    FLAG_FAIL_ON,
    FLAG_ALLOW_NO_BASELINE,
    FLAG_TRUNK,
    FLAG_MIN_ROUNDS,
    FLAG_MAX_ROUNDS,
    FLAG_BUDGET,
    FLAG_TIMEOUT,
    FLAG_WINDOW,
    FLAG_PRECISION,
    FLAG_LAYOUTS,
    FLAG_NO_ALIGN,
    FLAG_SEED,
    FLAG_VAR,
    FLAG_DRY_RUN,
    FLAG_FORMAT,
    FLAG_OUTPUT,
    FLAG_RECORD,
    FLAG_COLOR,
    FLAG_ALL_ROWS,
    FLAG_NO_SUMMARY,
    FLAG_HELP,
    FLAG_VERSION,
    FLAG_COUNT,
};

struct flag_info {
    const char *name;  /* with its dashes */
    const char *value; /* what it takes, such as FILE or a|b|c; NULL for a switch */
    unsigned commands; /* a bit for each command that takes it */
    enum key key;      /* the config key that it sets, or KEY_COUNT */
    const char *help;
};
extern const struct flag_info flag_table[FLAG_COUNT];
bool flag_applies(enum flag flag, enum command_id command);

struct flags {
    enum command_id command;
    struct strings values[FLAG_COUNT]; /* every occurrence; a switch's is "" */
    struct strings operands;
    struct strings passed; /* after "--", for a command that hands them to cargo */
};

/* Goes on after a mistake, so that the error can still be printed in the format asked for. */
void flags_parse(struct arena *arena, struct flags *flags, const struct strings *arguments,
                 struct errors *errors);
bool flag_given(const struct flags *flags, enum flag flag);
/* The last value given, or NULL. */
const char *flag_value(const struct flags *flags, enum flag flag);
struct origin flag_origin(enum flag flag);
/* A flag's whole number, or `unset`. A bad one, or one under `least`, adds an error. */
size_t flag_count(const struct flags *flags, enum flag flag, size_t least, size_t unset,
                  struct errors *errors);

#endif
