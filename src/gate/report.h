/* The verdict on a whole suite: what every format prints and a record keeps. */
#ifndef CRITGATE_GATE_REPORT_H
#define CRITGATE_GATE_REPORT_H

#include "gate/filter.h"
#include "gate/judge.h"

/* Each value is its exit status. */
enum result { RESULT_PASS, RESULT_FAIL, RESULT_ERROR, RESULT_COUNT };
extern const char *const result_names[RESULT_COUNT];

/* A line of a heading, such as the tree that was read. */
struct fact {
    const char *label, *text;
};
struct facts LIST_OF(struct fact);

/* Where a report came from. What is not known is NULL or NAN. */
struct provenance {
    const char *time, *commit, *branch, *base;
    double dirty;       /* 1 or 0 */
    const char *config; /* the effective config, as YAML */
    const char *version, *rustc, *cpu, *os;
    double cores, load;
    const char *build_flags;
    double seed, build_s, measure_s;
    double shard, shards;
    const char *suite; /* a digest of every shard's names */
    /* What `run` measured. Shards merge only if these agree. */
    const char *head_tree, *base_tree; /* git tree ids */
    const char *arguments;             /* cargo's arguments; "" if there are none */
    const char *executables;           /* a digest of the --base-exe and --head-exe files */
};
struct provenance provenance_unknown(void);

struct report {
    enum report_kind kind; /* `check` or `run` */
    bool allow_uncompared; /* a first run may pass */
    struct facts heading;
    struct LIST_OF(struct row) rows; /* in name order */
    struct strings left_out;         /* measured benchmarks that a filter or shard left out */
    struct filter filter; /* it selected the rows; a name that it does not match may be unlisted */
    struct strings undecided; /* those of left_out that were selected, but the run stopped first */
    struct errors errors;
    size_t source_errors;         /* how many of them, from the first, no other policy would cure */
    struct strings notes;         /* warnings, and what to do next */
    const char *suggested_config; /* YAML that would make a red report green, or NULL */
    struct provenance provenance;
};

/* What a gate is asked, besides the policy. */
struct gate {
    const struct policy *policy;
    /* The base's, or NULL. A row that blocks only under it is waived, and says what was loosened.
     */
    const struct policy *base_policy;
    struct filter filter;
    struct strings commands; /* names that count as measured even if they are not here */
    const char *today;
    const char *why_uncompared; /* advice for when nothing was compared; may be NULL */
    bool is_filter_checked;     /* the caller reports the filters that match nothing */
};

/* Adds a row for each benchmark that the filters keep, and an error for each way in which the
 * gate would guard nothing. The benchmarks must outlive the report. */
void report_judge(struct arena *arena, struct report *report, const struct comparisons *benchmarks,
                  const struct gate *gate);

/* Takes back what report_judge added, and returns the benchmarks to judge again. */
struct comparisons report_reopen(struct arena *arena, struct report *report);

/* Remembers a measured benchmark that has no row, so that its config entry is still alive. */
void report_leave_out(struct arena *arena, struct report *report,
                      const struct comparison *benchmark);

/* Record that benchmark has no row because --fail-fast or a signal stopped the run. */
void report_add_undecided(struct arena *arena, struct report *report,
                          const struct comparison *benchmark);
/* Add an error to a replayed or merged report that would pass although it has undecided benchmarks
 * or no compared row. */
void report_require_complete(struct arena *arena, struct report *report);

enum result report_result(const struct report *report);
size_t report_count(const struct report *report, enum status status);
/* Whether the row alone makes the exit status other than 0. */
bool row_blocks(const struct row *row);
/* The rows, those that block first; then by status, and by how far they are over their limit. */
const struct row **report_worst_first(struct arena *arena, const struct report *report);
void facts_add(struct arena *arena, struct facts *facts, const char *label, const char *text);
void facts_remove(struct facts *facts, const char *label);

#endif
