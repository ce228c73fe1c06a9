/* Schedule rounds for the undecided benchmarks of `run` and `sweep`. The engine reaches the outside
 * only through its callbacks. */
#ifndef CRITGATE_ENGINE_ENGINE_H
#define CRITGATE_ENGINE_ENGINE_H

#include "engine/benchmark.h"
#include "engine/schedule.h"
#include "stats/sequential.h"

/* What one side measured of one benchmark. */
struct side_result {
    bool is_complete;          /* false if the side was not requested, or a signal came */
    const char *error_message; /* its first line, if it failed */
    const char *unit;          /* as in struct reading */
    /* NAN for a type that was not measured. A round of one type may yield the other too. */
    struct sample samples[ROUND_TYPE_COUNT];
};

struct round_request {
    const struct benchmark *benchmark;
    struct side_result *results; /* one for each side */
    double elapsed_s;            /* on all sides, without starting the processes */
};

/* One fresh process for each side, for benchmarks that have the same programs. */
struct round {
    struct LIST_OF(struct round_request) requests;
    size_t side_count, pass;
    bool is_forward; /* the oldest side goes first */
    const struct schedule *schedule;
};

struct engine {
    struct benchmarks benchmarks;
    size_t side_count;
    struct schedule schedule;
    struct sequential_test test;
    uint64_t seed;
    bool survives_failure; /* after a failure on one side, the other sides continue */

    /* Set next_type and the sides' is_requested of the benchmark at index. Return false instead
     * once it is decided. */
    bool (*plan_round)(struct engine *engine, size_t index);
    /* Called before each pass, once its rounds are planned. May be NULL. */
    void (*prepare_pass)(struct arena *arena, struct engine *engine, struct errors *errors);
    /* Complete each requested result, unless a signal comes. A failure also adds an error. */
    void (*measure_round)(struct arena *arena, struct round *round, struct errors *errors);
    double (*get_time_s)(void);
    void (*show_progress)(struct engine *engine); /* called after each round; may be NULL */
    void *context;                                /* for the callbacks */

    bool is_halted;     /* set by a callback, or after a signal */
    size_t pass;        /* a pass gives each undecided benchmark one round */
    double measuring_s; /* counts against the budget */
    double preparing_s;
};

/* Run until each benchmark has a stop_reason, the budget is spent, or the engine is halted. */
void engine_run(struct arena *arena, struct engine *engine, struct errors *errors);

/* Return benchmark's progress with rounds of type. */
struct round_progress engine_get_progress(const struct engine *engine,
                                          const struct benchmark *benchmark, enum round_type type);

/* Return the expected duration of benchmark's next round of type, without starting processes. */
double engine_estimate_round_s(const struct engine *engine, const struct benchmark *benchmark,
                               enum round_type type);

#endif
