/* One folder of results: a benchmark's `new`, its `change`, or a saved baseline. */
#ifndef CRITGATE_CRITERION_SNAPSHOT_H
#define CRITGATE_CRITERION_SNAPSHOT_H

#include "criterion/schema.h"
#include "util/file.h"

struct snapshot {
    const char *path;
    const struct identity *identity; /* NULL without a readable benchmark.json */
    const char *flaw;                /* a sentence that names the bad file, or NULL */
    struct interval by[STATISTIC_COUNT];
    double modified_s;
    unsigned short root_length; /* of the part of `path` that names the tree, with its slash */
    unsigned char samples;      /* counted only up to ENOUGH_SAMPLES */
    bool has_identity_file;
    bool is_empty; /* a folder with nothing in it */
    struct snapshot *next;
};

/* Reads the sibling folders of one benchmark, without parsing the same bytes twice. */
struct snapshot_reader {
    struct arena *arena, *scratch;
    struct file estimates, benchmark; /* the files of `first` */
    const struct snapshot *first;
};

/* Reads `name`, which is "." or a child of the open folder. `path` is its whole path, and is
 * copied. NULL if it holds no result. */
struct snapshot *snapshot_read(struct snapshot_reader *reader, int folder, const char *name,
                               const char *path);

/* The number of samples as far as the estimates alone show it. */
unsigned char snapshot_guess_samples(const struct snapshot *snapshot);
/* Whether two folders hold the same estimates. */
bool snapshot_equal(const struct snapshot *a, const struct snapshot *b);
/* The snapshot's own time, as a benchmark with nothing to compare it with. */
struct comparison snapshot_measurement(struct arena *arena, const struct snapshot *snapshot,
                                       const char *name);

#endif
