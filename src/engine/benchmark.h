/* A benchmark matched across sides, with what has been measured of it. */
#ifndef CRITGATE_ENGINE_BENCHMARK_H
#define CRITGATE_ENGINE_BENCHMARK_H

#include "gate/comparison.h"

/* The sides of `run`. A sweep has one for each revision. */
enum { BASE, HEAD, RUN_SIDES };

/* A short round takes many samples of about 0.1 ms, most of which escape interruption. A long round
 * warms up and takes one sample of `window`, which also contains rare costs. */
enum round_type { ROUND_SHORT, ROUND_LONG, ROUND_TYPE_COUNT };

struct benchmark_id {
    const char *id;      /* Criterion's full id, with \x00 for a NUL */
    const char *pattern; /* a regex that matches it */
    struct throughput throughput;
};

/* A benchmark as one program has it. */
struct listed_benchmark {
    const char *name; /* its id, with " #2" for a repeat */
    struct benchmark_id id;
    bool is_excluded; /* by the user's filter, so it is not even run for the state that it leaves */
    bool has_failed;
    /* Wall times, which size its samples. They are 0 until it has run. */
    double first_call_s, iteration_s;
    double overhead_s; /* of each sample, such as set-up inside the closure */
    bool is_cpu_bound; /* in its latest unpinned sample, only its main thread worked, without pause
                        */
    bool is_fully_timed; /* in that sample, nearly all of the time was in the timed code */
};

struct benchmark_side {
    struct program
        *program; /* opaque to the engine; NULL if the side lacks it, or it failed there */
    struct listed_benchmark *listed;
    struct samples samples[ROUND_TYPE_COUNT]; /* one for each round of that type */
    bool is_requested;                        /* in the next round */
};

/* Why a benchmark gets no more rounds. */
enum stop_reason { STOP_NONE, STOP_DECIDED, STOP_FAILED, STOP_MAX_ROUNDS, STOP_TIME_LIMIT };

struct benchmark {
    const char *name, *bare_name; /* as in struct comparison */
    struct benchmark_side *sides;
    struct benchmark_side overlay; /* a second base to compare with; its program may be NULL */
    struct LIST_OF(bool)
        is_forward[ROUND_TYPE_COUNT]; /* for each round: the oldest side went first */
    const char *unit;                 /* as in struct reading */
    bool pools_samples;               /* its limit is finer than long samples can resolve */

    enum round_type next_type;
    bool needs_warm_up;                   /* it speeds up for longer than a short round lasts */
    bool looks_slower;                    /* than its limit, so far */
    double fraction_over, fraction_under; /* of its rounds: above the limit, and as far below 0 */

    double spent_s;
    double round_s[ROUND_TYPE_COUNT]; /* of its latest round of each type, on all sides */
    double process_overhead_s; /* of that round's processes, outside any measured benchmark */
    enum stop_reason stop_reason;
    const char *error_message; /* of its first failure, or NULL */
};
struct benchmarks LIST_OF(struct benchmark);

#endif
