/* Running programs, so that none outlives critgate. */
#ifndef CRITGATE_UTIL_PROCESS_H
#define CRITGATE_UTIL_PROCESS_H

#include "util/error.h"
#include "util/text.h"

#include <sys/types.h>

struct process {
    struct strings arguments;   /* the program first; a bare name is looked up on PATH */
    const char *folder;         /* NULL for the current one */
    struct strings environment; /* "NAME=value" sets a variable, and "NAME" removes it */
    bool discard_output;        /* standard output goes nowhere */
    bool leaves_nothing;        /* whatever it started is stopped when it ends, daemons included */
    double timeout_s;           /* 0 for none */
    void (*on_diagnostics)(const char *text); /* hears standard error as it comes; may be NULL */
};

struct outcome {
    const char *flaw;                 /* NULL on success; else such as "exited with status 101" */
    const char *output, *diagnostics; /* standard output, and both ends of standard error */
    size_t output_size;
};

struct outcome process_run(struct arena *arena, const struct process *process);

/* A program that has been started. Only `pid` is the caller's to read. */
struct child {
    pid_t pid; /* it leads its own process group; 0 if it did not start */
    struct process process;
    struct capture {
        int fd; /* -1 once the stream has ended */
        struct draft kept;
        size_t size;
    } output, diagnostics;
    char *latest; /* a ring of the last diagnostics */

    int error, status;
    bool exited, timed_out;
};

/* Call process_finish afterwards, whatever this returns. */
bool process_start(struct arena *arena, const struct process *process, struct child *child);

/* Waits until one of two descriptors can be read, and returns it; either may be -1. Returns -1 if
 * the program ends first, as it does on a timeout or a signal. The timeout starts with each call.
 */
int process_await(struct child *child, int first, int second);

/* Send signal_number to the program's whole group. */
void process_signal(const struct child *child, int signal_number);

/* Kills the program's whole group. */
void process_kill(const struct child *child);

/* Waits for the end. The caller may have reaped the program already. */
struct outcome process_finish(struct arena *arena, struct child *child);

/* Fails with "WHAT FLAW" and the end of what the program printed. */
bool fail_on_outcome(struct errors *errors, const struct outcome *outcome, const char *what);

/* From now on SIGINT, SIGTERM and SIGHUP stop the running program instead of critgate, and a
 * watchdog stops it if critgate is killed. The watchdog shares the descriptors open now, so a
 * lock on one of them lasts until the program is gone. */
void process_supervise(void);

/* Whether one of those signals has come. No program starts after it. */
bool process_interrupted(void);

/* critgate's own environment. */
struct strings process_environment(void);

/* A variable's value, or NULL if it is unset or empty. */
const char *process_variable(const char *name);

/* The list as the array that exec takes. */
char *const *process_vector(struct arena *arena, const struct strings *list);

#endif
