/* The command lines of Criterion executables, and listing their benchmarks. */
#ifndef CRITGATE_HARNESS_LAUNCH_H
#define CRITGATE_HARNESS_LAUNCH_H

#include "harness/session.h"

enum { MAX_CONNECTION_ATTEMPTS = 3 };

/* Return the process that runs program's link order for pass. With a listed benchmark, Criterion
 * samples that one for about window_s. With NULL, the driver waits at every benchmark. */
struct process launch_create_round_process(struct arena *arena, struct program *program,
                                           size_t pass, const struct listed_benchmark *listed,
                                           double window_s);

/* Return a process that only repeats listed, for a profiler. With seconds it uses Criterion's
 * --profile-time, and with NULL the driver. */
struct process launch_create_loop_process(struct arena *arena, struct program *program,
                                          const struct listed_benchmark *listed,
                                          const char *seconds);

/* Return why the closed session cannot be trusted or did not run, or NULL. result is its own. */
const char *launch_get_failure(const struct session *session, const struct outcome *result);

/* As the harness's list. */
MUST_CHECK bool launch_list_benchmarks(struct arena *arena, struct program *program,
                                       double timeout_s, struct errors *errors);

#endif
