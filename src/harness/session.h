/* One running process of a Criterion executable, which stops at each benchmark if it has the
 * driver.
 */
#ifndef CRITGATE_HARNESS_SESSION_H
#define CRITGATE_HARNESS_SESSION_H

#include "harness/connection.h"
#include "harness/harness.h"
#include "util/map.h"

enum session_event {
    SESSION_SKIPPED,  /* Criterion's filter skipped the benchmark */
    SESSION_WAITING,  /* the driver waits for session_sample or session_end_benchmark */
    SESSION_MEASURED, /* Criterion sampled the benchmark itself */
    SESSION_ENDED,
};

struct session {
    struct arena *arena;
    struct connection connection;
    struct map id_counts;
    struct benchmark_id id; /* of the benchmark that the latest event is about */
    const char *name;       /* likewise, with " #2" for a repeat */
    bool is_in_benchmark;   /* a failure now would be that benchmark's */
    const char *unit;       /* as in struct reading */
    double scale;           /* converts a total to unit */
    struct message samples; /* with SESSION_MEASURED, and after session_sample */
    bool is_paused;
};

/* Start process. Call session_close afterwards, whatever happens. */
void session_open(struct arena *arena, const struct process *process, struct session *session);

/* Continue until the next event. Each message may take timeout_s. */
enum session_event session_advance(struct session *session, double timeout_s);

/* The two halves of session_sample, so that several sessions can sample at once. */
void session_request_samples(struct session *session, uint64_t iteration_count,
                             size_t sample_count);
MUST_CHECK bool session_receive_samples(struct session *session, size_t sample_count,
                                        double timeout_s);

/* Have the driver take sample_count samples of iteration_count each, into session->samples. */
MUST_CHECK bool session_sample(struct session *session, uint64_t iteration_count,
                               size_t sample_count, double timeout_s);

/* Let the process continue past the benchmark at which the driver waits. */
void session_end_benchmark(struct session *session);

/* Stop every thread of the process until the session is next used. */
void session_pause(struct session *session);

/* Wait for the process to end, after killing it if kills is true. */
struct outcome session_close(struct session *session, bool kills);

#endif
