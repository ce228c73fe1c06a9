/* The one selection of recorded runs that baselines, `history` and `calibrate` share. */
#ifndef CRITGATE_HISTORY_SELECTION_H
#define CRITGATE_HISTORY_SELECTION_H

#include "history/record_table.h"

/* A baseline is the median of at most this many runs. */
enum { BASELINE_RUN_COUNT = 5 };

/* The checkout whose results are being judged. */
struct checkout_state {
    const char *commit, *branch; /* may be NULL */
    struct strings trunk_names;
    bool accepts_unknown_commit; /* a failed run counts if its commit or this one is unknown */
};

/* The zero value selects every run. */
struct run_query {
    const char *branch, *command, *cpu, *cpu_substring; /* NULL for any */
    /* For a baseline, the results to compare. Records are then read newest first, and only until
     * each result has BASELINE_RUN_COUNT runs in the first group that has any. */
    const struct comparisons *heads;
    /* If set, runs that are not a baseline for this checkout are excluded. */
    const struct checkout_state *checkout;
};

struct selected_run {
    const struct record_entry *record;
    const struct recorded_run *run;
};

/* One benchmark's runs in one group. */
struct run_series {
    /* Newest first, each measurement once, all in the unit and the kind of throughput of the head,
     * or else of the newest. */
    struct LIST_OF(struct selected_run) runs;
    /* The newest run that is the head's own measurement or not comparable with it, or NULL. */
    const struct recorded_run *incomparable_run;
    /* The newest record that should have a run and has none, if no newer one has; or NULL. */
    const struct record_entry *gap_record;
    /* The same, counting only records that lack the run because of an error. */
    const struct record_entry *error_record;
    bool is_removed; /* a later record of the whole suite does not have it */

    /* The state of the selection. */
    const struct record_entry *last_record; /* the oldest record so far that names it */
    size_t window_size;                     /* runs, and records that show it to be absent */
    bool is_in_complete_record, was_absent;
};

/* The runs of one command on one CPU model. Times from two groups do not compare. */
struct run_group {
    const struct record_table *table;
    enum report_kind kind;
    const char *cpu;
    struct LIST_OF(const struct record_entry *) records; /* that gave a run, oldest first */
    struct LIST_OF(struct run_series) series;            /* one for each of the table's names */
    const struct record_entry *incomplete_record;        /* the newest, or NULL */
    bool has_complete_record;
};

struct run_selection {
    struct LIST_OF(struct run_group *) groups; /* newest first; those with no run come last */
    /* The unreadable records that could have changed the selection. */
    struct LIST_OF(const struct record_entry *) damaged_records;
    const struct record_entry *other_cpu_record; /* one that query's cpu excluded, or NULL */
    size_t own_record_count;                     /* how many query's checkout excluded */
};

/* Return the runs of records that query selects. It sorts records->entries, oldest first, and loads
 * those that it needs. */
struct run_selection runs_select(struct arena *arena, struct record_table *records,
                                 const struct run_query *query);

#endif
