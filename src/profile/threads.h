/* Finding a benchmark's process, and holding its threads still for a moment, with ptrace.
 *
 * A thread is traced only while it is held. Between samples it forks, takes signals and exits
 * untouched, and if critgate dies during one, the kernel kills the process. */
#ifndef CRITGATE_PROFILE_THREADS_H
#define CRITGATE_PROFILE_THREADS_H

#include "util/arena.h"

#include <stdbool.h>
#include <sys/types.h>

struct thread {
    pid_t id;
    bool running;  /* or ready to, when it was listed */
    bool traced;   /* it must be released */
    bool held;     /* its registers and stack can be read */
    int signal;    /* one that it was about to take */
    double cpu_ns; /* its total, once held; 0 if the kernel does not say */
};
struct threads LIST_OF(struct thread);

/* `ancestor` or the descendant of it that runs the executable, or 0 if none does yet. */
pid_t threads_find_process(struct arena *arena, pid_t ancestor, const char *executable);

struct threads threads_list(struct arena *arena, pid_t pid);

/* Stops those that still exist, and returns 0 or the errno with which ptrace refused. If one has
 * not stopped by the deadline, on the steady clock, the process is killed. */
int threads_hold(struct threads *threads, pid_t pid, double deadline_s);
void threads_release(struct threads *threads, pid_t pid);

#endif
