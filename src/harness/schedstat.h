/* Read how the scheduler treated a process, and pin processes to one CPU. Both need Linux. */
#ifndef CRITGATE_HARNESS_SCHEDSTAT_H
#define CRITGATE_HARNESS_SCHEDSTAT_H

#include <stdbool.h>
#include <stddef.h>
#include <sys/types.h>

/* CPU accounting of a process. All are 0 if it is not available. */
struct schedstat {
    double running_s; /* of its main thread */
    double waiting_s; /* of its main thread, for a CPU */
    double others_s;  /* the CPU time of its other threads */
};

/* Return the totals of process since start, which may be zero. */
struct schedstat schedstat_read(pid_t process, struct schedstat start);

/* Return whether the main thread alone computed throughout a sample that took elapsed_s. */
bool schedstat_is_cpu_bound(struct schedstat usage, double elapsed_s);

/* Return the fraction of timed_s, which was timed within elapsed_s, that is the benchmark's own.
 * The rest it lost to other processes. */
double schedstat_get_own_fraction(struct schedstat usage, double elapsed_s, double timed_s);

/* Restrict this process and the main threads of processes to the current CPU, or with is_pinned
 * false lift that. Return whether it worked. */
bool schedstat_set_pinned(const pid_t *processes, size_t count, bool is_pinned);

#endif
