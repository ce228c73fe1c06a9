/* The records of a directory, reduced to the numbers that baselines, `history` and `calibrate`
 * need, and read only when they are needed. */
#ifndef CRITGATE_HISTORY_RECORD_TABLE_H
#define CRITGATE_HISTORY_RECORD_TABLE_H

#include "gate/report.h"
#include "util/map.h"

enum run_state {
    RUN_ERROR,    /* the result was broken, or the run stopped before it */
    RUN_EXCLUDED, /* filtered, in another shard, stale or untimed */
    RUN_MEASURED,
};

/* One benchmark in one record. Only a measured one has numbers. */
struct recorded_run {
    unsigned benchmark_index; /* in the table's names */
    enum run_state state;
    enum statistic judged_statistic;
    unsigned char sample_count;
    const char *unit; /* as in struct reading */
    struct throughput throughput;
    struct interval values[STATISTIC_COUNT];
    /* NAN if it was not compared. */
    float change_percent[STATISTIC_COUNT], change_lower_percent[STATISTIC_COUNT];
};

/* How much of a record has been read. */
enum record_detail { DETAIL_FILE_NAME, DETAIL_HEADER, DETAIL_ROWS };

struct record_entry {
    const char *file;
    const char *time; /* from the header, or else the file's name; NULL if neither has it */
    enum record_detail detail;
    const char *error_message; /* why it cannot be read, worded to follow its name; or NULL */
    bool is_foreign;           /* with error_message: it is JSON of another kind, and not damaged */

    /* Valid if has_header. */
    bool has_header;
    enum report_kind kind;
    const char *commit, *branch, *base; /* may be NULL */
    const char *cpu;
    bool is_dirty;
    bool has_failure; /* a row failed the gate */

    /* Valid with DETAIL_ROWS. */
    bool has_error_row;
    bool is_incomplete; /* an error may have kept benchmarks out of it */
    bool is_partial;    /* it excludes benchmarks */
    struct filter filter;
    struct LIST_OF(struct recorded_run) runs;
};

struct record_table {
    struct LIST_OF(struct record_entry) entries;
    struct strings names;
    struct strings bare_names; /* one for each name; an item may be NULL */
    struct map name_indexes;
    struct map units;
    /* Read entry's file to at least detail. May be NULL if every entry has DETAIL_ROWS. */
    void (*load)(struct arena *arena, struct record_table *records, struct record_entry *entry,
                 enum record_detail detail);
};

/* Return the index of name in records->names, adding a copy if it is new. bare_name may be NULL. */
unsigned record_table_intern_name(struct arena *arena, struct record_table *records,
                                  const char *name, const char *bare_name);

/* Copy record's kind and provenance to entry. result is the verdict that the record states. */
void record_entry_set_header(struct arena *arena, struct record_entry *entry,
                             const struct report *record, enum result result);
/* Copy record's header and rows to entry, which belongs to records. */
void record_entry_set_rows(struct arena *arena, struct record_table *records,
                           struct record_entry *entry, const struct report *record);
/* Append an entry for record, which was read from file. */
void record_table_add(struct arena *arena, struct record_table *records, const char *file,
                      const struct report *record);

/* Return the CPU model that a record with provenance is filed under. */
const char *provenance_get_cpu(const struct provenance *provenance);

#endif
