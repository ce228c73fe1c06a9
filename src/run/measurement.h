/* Measure paired benchmarks until each is decided under every config, and produce comparisons. */
#ifndef CRITGATE_RUN_MEASUREMENT_H
#define CRITGATE_RUN_MEASUREMENT_H

#include "engine/stopping.h"
#include "run/pairing.h"

/* The head's config, and the base's if there is one to compare it with. */
enum { MAX_CONFIGS = 2 };

struct criteria_set {
    struct stopping_criteria items[MAX_CONFIGS];
    size_t count;
};

struct measurement {
    struct arena *arena;
    const struct pairing *pairing;
    struct engine engine;
    bool fails_fast;
    bool needs_times; /* the mean of every benchmark, for a record */
    /* A failure below this change is not final, and so is not announced. 0 if all are final. */
    double confirmation_percent;

    /* One for each of the engine's benchmarks. After measurement_run, so is each row. */
    struct comparisons comparisons;
    struct LIST_OF(struct criteria_set) criteria;
    struct comparisons undecided; /* those that --fail-fast or a signal cut off */
    struct map image_digests;     /* by path */
};

/* Return the comparison of benchmark before anything is measured. */
struct comparison measurement_create_comparison(const struct pairing *pairing,
                                                const struct benchmark *benchmark);

/* Add benchmark, and its repeat against the overlay if it has one. */
void measurement_add(struct measurement *measurement, const struct benchmark *benchmark,
                     const struct criteria_set *criteria);

/* Run the engine, and keep one comparison for each benchmark that gets a row. */
void measurement_run(struct measurement *measurement, struct strings *notes, struct errors *errors);

/* Return the row of the comparison at index, under the head's config. */
struct row measurement_judge(const struct measurement *measurement, size_t index);

/* Return whether row failed by so little that it needs confirmation. */
bool measurement_needs_confirmation(const struct measurement *measurement, size_t index,
                                    const struct row *row);

#endif
