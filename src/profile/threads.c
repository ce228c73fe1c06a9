#include "profile/threads.h"

#include "util/clock.h"
#include "util/file.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ptrace.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { MAX_GENERATIONS = 32 };

struct proc_text {
    char text[256];
};

/* The start of one of a thread's files under /proc, or "". */
static struct proc_text read_proc(pid_t pid, pid_t thread, const char *name)
{
    struct proc_text file = {""};
    char path[64];
    snprintf(path, sizeof path, "/proc/%d/task/%d/%s", pid, thread, name);
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return file;
    if (read(fd, file.text, sizeof file.text - 1) < 0)
        file.text[0] = '\0';
    close(fd);
    return file;
}

struct status {
    char state; /* 'X' if it is gone */
    pid_t parent;
};

static struct status status_of(pid_t pid, pid_t thread)
{
    struct proc_text stat = read_proc(pid, thread, "stat");
    /* The fields follow the thread's name, which may hold anything. */
    const char *end = strrchr(stat.text, ')');
    if (!end || strlen(end) < 4)
        return (struct status){'X', 0};
    return (struct status){end[2], (pid_t)strtol(end + 3, NULL, 10)};
}

struct ids LIST_OF(pid_t);

static struct ids ids_in(struct arena *arena, const char *path)
{
    struct ids ids = {0};
    struct strings names = folder_names(arena, path);
    for (size_t i = 0; i < names.count; i++) {
        long id = strtol(names.items[i], NULL, 10);
        if (id > 0)
            PUSH(arena, &ids, (pid_t)id);
    }
    return ids;
}

static bool runs(struct arena *arena, pid_t pid, const char *executable)
{
    return file_same(arena_printf(arena, "/proc/%d/exe", pid), executable);
}

static bool descends(pid_t pid, pid_t ancestor)
{
    for (size_t i = 0; i < MAX_GENERATIONS && pid > 0 && pid != ancestor; i++)
        pid = status_of(pid, pid).parent;
    return pid == ancestor;
}

pid_t threads_find_process(struct arena *arena, pid_t ancestor, const char *executable)
{
    if (runs(arena, ancestor, executable))
        return ancestor;
    struct ids all = ids_in(arena, "/proc");
    for (size_t i = 0; i < all.count; i++)
        if (runs(arena, all.items[i], executable) && descends(all.items[i], ancestor))
            return all.items[i];
    return 0;
}

struct threads threads_list(struct arena *arena, pid_t pid)
{
    struct threads threads = {0};
    struct ids ids = ids_in(arena, arena_printf(arena, "/proc/%d/task", pid));
    for (size_t i = 0; i < ids.count; i++) {
        char state = status_of(pid, ids.items[i]).state;
        if (state != 'X' && state != 'Z')
            PUSH(arena, &threads, (struct thread){.id = ids.items[i], .running = state == 'R'});
    }
    return threads;
}

/* Returns 0 or an errno. A thread that is exiting refuses just as a policy does. */
static int seize(struct thread *thread, pid_t pid)
{
    thread->traced = ptrace(PTRACE_SEIZE, thread->id, NULL, (long)PTRACE_O_EXITKILL) == 0;
    if (thread->traced) {
        ptrace(PTRACE_INTERRUPT, thread->id, NULL, NULL);
        return 0;
    }
    int error = errno;
    return error == ESRCH || strchr("XZ", status_of(pid, thread->id).state) ? 0 : error;
}

/* Returns whether the thread is still on its way to stopping. */
static bool check_on(struct thread *thread, pid_t pid)
{
    int status;
    if (!thread->traced || thread->held)
        return false;
    pid_t changed = waitpid(thread->id, &status, __WALL | WNOHANG);
    if (!changed)
        return true;
    thread->traced = thread->held = changed > 0 && WIFSTOPPED(status);
    if (thread->held) {
        thread->signal = status >> 16 ? 0 : WSTOPSIG(status);
        thread->cpu_ns = strtod(read_proc(pid, thread->id, "schedstat").text, NULL);
    }
    return false;
}

int threads_hold(struct threads *threads, pid_t pid, double deadline_s)
{
    int refusal = 0;
    for (size_t i = 0; i < threads->count; i++) {
        int error = seize(&threads->items[i], pid);
        refusal = error ? error : refusal;
    }
    for (;;) {
        bool pending = false;
        for (size_t i = 0; i < threads->count; i++)
            pending |= check_on(&threads->items[i], pid);
        if (!pending)
            return refusal;
        if (clock_steady_s() > deadline_s) {
            kill(pid, SIGKILL);
            return refusal;
        }
        /* SIGCHLD cuts this short. */
        nanosleep(&(struct timespec){.tv_nsec = 100000}, NULL);
    }
}

/* Only a thread that was killed cannot be let go, and it stays a zombie until its tracer waits. */
static void release(struct thread *thread)
{
    if (thread->traced && ptrace(PTRACE_DETACH, thread->id, NULL, (long)thread->signal) != 0)
        for (int status; waitpid(thread->id, &status, __WALL) > 0 && WIFSTOPPED(status);)
            continue;
    thread->traced = thread->held = false;
}

void threads_release(struct threads *threads, pid_t pid)
{
    /* The first thread's death is reported only after all the others'. */
    for (size_t i = 0; i < threads->count; i++)
        if (threads->items[i].id != pid)
            release(&threads->items[i]);
    for (size_t i = 0; i < threads->count; i++)
        release(&threads->items[i]);
}
