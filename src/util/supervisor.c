#include "util/supervisor.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#ifdef __linux__
#include <sys/prctl.h>
#endif

enum { MAX_GROUPS = 8 };

static volatile sig_atomic_t running_groups[MAX_GROUPS], interrupted;
static int wake_pipe[2] = {-1, -1}, watchdog_pipe = -1;
static pid_t watchdog;

static void kill_groups(void)
{
    for (size_t i = 0; i < MAX_GROUPS; i++)
        if (running_groups[i])
            kill(-running_groups[i], SIGKILL);
}

static void replace_group(pid_t previous, pid_t next)
{
    for (size_t i = 0; i < MAX_GROUPS; i++)
        if (running_groups[i] == previous) {
            running_groups[i] = next;
            return;
        }
}

static void on_signal(int signal_number)
{
    int saved = errno;
    if (signal_number != SIGCHLD) {
        interrupted = 1;
        kill_groups();
    }
    /* A full pipe wakes its reader just as well. */
    if (write(wake_pipe[1], "", 1) < 0)
        errno = saved;
}

static void handle(int signal_number)
{
    struct sigaction action = {.sa_handler = on_signal, .sa_flags = SA_RESTART};
    sigset_t just_this;
    sigemptyset(&just_this);
    sigaddset(&just_this, signal_number);
    sigaction(signal_number, &action, NULL);
    sigprocmask(SIG_UNBLOCK, &just_this, NULL);
}

int supervisor_prepare(void)
{
    if (wake_pipe[0] >= 0)
        return wake_pipe[0];
    /* A pipe must not take the number of a closed standard stream. Writing to these still fails. */
    for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
        if (fcntl(fd, F_GETFD) < 0)
            open("/dev/null", O_RDONLY);
    if (pipe(wake_pipe) != 0)
        return -1;
    for (size_t end = 0; end < 2; end++) {
        fcntl(wake_pipe[end], F_SETFD, FD_CLOEXEC);
        fcntl(wake_pipe[end], F_SETFL, O_NONBLOCK);
    }
    handle(SIGCHLD);
    return wake_pipe[0];
}

/* Hears of each program's group, and kills those that remain when critgate's end of the pipe
 * closes. */
static _Noreturn void watch(int pipe_fd)
{
    setpgid(0, 0);
    for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
        close(fd);
    pid_t change[2];
    while (read(pipe_fd, change, sizeof change) > 0)
        replace_group(change[0], change[1]);
    kill_groups();
    _exit(0);
}

void supervisor_start(void)
{
    int ends[2];
    if (supervisor_prepare() < 0 || watchdog || pipe(ends) != 0)
        return;
    handle(SIGINT);
    handle(SIGTERM);
    /* Under nohup it stays ignored. */
    if (signal(SIGHUP, SIG_IGN) != SIG_IGN)
        handle(SIGHUP);
    fflush(NULL);
    if ((watchdog = fork()) == 0) {
        close(ends[1]);
        watch(ends[0]);
    }
    close(ends[0]);
    watchdog_pipe = ends[1];
    fcntl(watchdog_pipe, F_SETFD, FD_CLOEXEC);
}

bool supervisor_interrupted(void)
{
    return interrupted;
}

void supervisor_replace_group(pid_t previous, pid_t next)
{
    const pid_t change[] = {previous, next};
    replace_group(previous, next);
    if (watchdog_pipe >= 0 && write(watchdog_pipe, change, sizeof change) < 0)
        watchdog_pipe = -1;
    if (interrupted)
        kill_groups();
}

#ifdef __linux__
/* critgate may have been exec'd by a shell that already had children, which are not its to stop. */
static char earlier[4096];
static size_t adoption_count;

static void read_children(char *list, size_t size)
{
    int fd = open("/proc/thread-self/children", O_RDONLY | O_CLOEXEC);
    ssize_t got = fd < 0 ? 0 : read(fd, list, size - 1);
    list[got > 0 ? got : 0] = '\0';
    if (fd >= 0)
        close(fd);
}

static bool was_there_earlier(long pid)
{
    char *at = earlier;
    for (long other; (other = strtol(at, &at, 10)) > 0;)
        if (other == pid)
            return true;
    return false;
}

void supervisor_adopt_strays(void)
{
    if (adoption_count++ > 0)
        return;
    read_children(earlier, sizeof earlier);
    prctl(PR_SET_CHILD_SUBREAPER, 1);
}

void supervisor_stop_strays(void)
{
    if (--adoption_count > 0)
        return;
    /* Each one that is stopped may hand over children of its own. */
    for (bool found = true; found;) {
        char list[sizeof earlier], *at = list;
        read_children(list, sizeof list);
        found = false;
        for (long pid; (pid = strtol(at, &at, 10)) > 0 && *at == ' ';)
            if (!was_there_earlier(pid) && kill((pid_t)pid, SIGKILL) == 0)
                found |= waitpid((pid_t)pid, NULL, 0) > 0;
    }
    prctl(PR_SET_CHILD_SUBREAPER, 0);
}
#else
void supervisor_adopt_strays(void)
{
}

void supervisor_stop_strays(void)
{
}
#endif
