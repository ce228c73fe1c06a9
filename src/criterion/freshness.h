/* Whether a result measured the workspace's present code: build inputs, then the bench executable,
 * then the result. docs/verdicts.md states the rules. */
#ifndef CRITGATE_CRITERION_FRESHNESS_H
#define CRITGATE_CRITERION_FRESHNESS_H

#include "criterion/listing.h"
#include "gate/comparison.h"

/* A current executable with its benchmarks. */
struct listed_build {
    const struct bench_build *build;
    struct listing listing;
    struct newest_file newest_executable; /* of its target, current or not */
    bool is_relevant;                     /* the newest current executable of its target */
};

/* The benchmarks that share a key: one, unless their ids are duplicates or very long. */
struct listed_id {
    struct LIST_OF(struct listed_title {
        const char *title;
        const struct listed_build *listed_by;
    }) titles;
    struct newest_file newest_executable; /* of the targets that list it */
    size_t index;                         /* in struct freshness's ids */
};

struct freshness {
    const char *root;      /* the workspace's */
    const char *next_step; /* for a message about missing evidence */
    double now_s;
    struct newest_file newest_source;
    /* The rest is empty if the build directory has no bench executable. */
    struct bench_builds builds;
    struct LIST_OF(struct listed_build) listed_builds;
    const struct listed_build *failed_listing; /* the newest relevant build with one, or NULL */
    struct LIST_OF(struct listed_id *) ids;
    struct map ids_by_key;
    struct errors errors; /* why the build directory is no evidence */
};

/* Gather the evidence for workspace, whose root must not be NULL. newest_source is from
 * sources_scan_workspace, results_mtime_s is when the newest result was written, and next_step
 * is the last line of each error. */
const struct freshness *freshness_load(struct arena *arena, struct workspace *workspace,
                                       struct newest_file newest_source, double results_mtime_s,
                                       const char *next_step);

/* Return the entry for a benchmark's name, or NULL if no current executable lists it. */
const struct listed_id *freshness_find_id(struct arena *arena, const struct freshness *freshness,
                                          const char *name);

/* Return whether mtime_s is known and earlier than a source. freshness may be NULL. */
bool freshness_predates_sources(const struct freshness *freshness, double mtime_s);

/* Return whether result, which was written at mtime_s, is current. If it is not, make it stale or
 * broken, with a note. With a NULL freshness every result is current. */
bool freshness_check_result(struct arena *arena, const struct freshness *freshness, double mtime_s,
                            struct comparison *result);

/* The note of a result that is newer than every source, and stale only for not being listed. */
extern const char freshness_unlisted_note[];

/* Return a name for target in a message, such as "bench 'parse' of demo". */
const char *freshness_format_target(struct arena *arena, const struct member_target *target);

#endif
