#include "util/process.h"

#include "util/clock.h"
#include "util/file.h"
#include "util/number.h"
#include "util/path.h"
#include "util/supervisor.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

extern char **environ; /* NOLINT(readability-redundant-declaration): not every libc declares it */

/* Of standard error, this much is kept from the start and as much again from the end. */
enum { SHOWN_LINES = 60, KEPT_BYTES = 32768, BLOCK_BYTES = 65536 };
#define MAX_OUTPUT_BYTES (256 * MIB)

void process_supervise(void)
{
    supervisor_start();
}

bool process_interrupted(void)
{
    return supervisor_interrupted();
}

struct strings process_environment(void)
{
    struct strings all = {.items = (const char **)environ};
    while (environ[all.count])
        all.count++;
    return all;
}

const char *process_variable(const char *name)
{
    const char *value = getenv(name);
    return value && *value ? value : NULL;
}

char *const *process_vector(struct arena *arena, const struct strings *list)
{
    char **array = NEW(arena, char *, list->count + 1);
    if (list->count)
        memcpy(array, list->items, list->count * sizeof *array);
    return array;
}

static bool is_changed(const struct strings *changes, size_t from, const char *variable)
{
    size_t length = strcspn(variable, "=");
    for (size_t i = from; i < changes->count; i++)
        if (strcspn(changes->items[i], "=") == length &&
            strncmp(changes->items[i], variable, length) == 0)
            return true;
    return false;
}

static char *const *environment_of(struct arena *arena, const struct strings *changes)
{
    struct strings all = {0};
    for (char **own = environ; *own; own++)
        if (!is_changed(changes, 0, *own))
            PUSH(arena, &all, *own);
    for (size_t i = 0; i < changes->count; i++)
        if (strchr(changes->items[i], '=') && !is_changed(changes, i + 1, changes->items[i]))
            PUSH(arena, &all, changes->items[i]);
    return process_vector(arena, &all);
}

/* Returns the end that the program writes to, or -1. */
static int open_capture(struct capture *capture, bool wanted)
{
    int ends[2] = {-1, -1};
    draft_open(&capture->kept);
    if (wanted && pipe(ends) == 0) {
        fcntl(ends[0], F_SETFD, FD_CLOEXEC);
        fcntl(ends[1], F_SETFD, FD_CLOEXEC);
        fcntl(ends[0], F_SETFL, O_NONBLOCK);
    }
    capture->fd = ends[0];
    return wanted ? ends[1] : open("/dev/null", O_WRONLY | O_CLOEXEC);
}

/* Returns 0 or an errno. */
static int spawn(struct arena *arena, const struct process *process, int out, int err, pid_t *pid)
{
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    sigset_t ignored_here;
    const char *program = process->arguments.items[0];
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_adddup2(&actions, out, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, err, STDERR_FILENO);
    if (process->folder)
        posix_spawn_file_actions_addchdir_np(&actions, process->folder);
    /* macOS resolves a relative program before it changes folder. */
    if (process->folder && *process->folder == '/' && strchr(program, '/'))
        program = path_join(arena, process->folder, program);
    sigemptyset(&ignored_here);
    sigaddset(&ignored_here, SIGPIPE);
    sigaddset(&ignored_here, SIGXFSZ);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigdefault(&attributes, &ignored_here);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGDEF);
    int error = posix_spawnp(pid, program, &actions, &attributes,
                             process_vector(arena, &process->arguments),
                             environment_of(arena, &process->environment));
    posix_spawn_file_actions_destroy(&actions);
    posix_spawnattr_destroy(&attributes);
    return error;
}

bool process_start(struct arena *arena, const struct process *process, struct child *child)
{
    bool prepared = supervisor_prepare() >= 0;
    *child = (struct child){.process = *process};
    int out = open_capture(&child->output, !process->discard_output);
    int err = open_capture(&child->diagnostics, true);
    if (process->leaves_nothing)
        supervisor_adopt_strays();
    child->error = process_interrupted()             ? EINTR
                   : !prepared || out < 0 || err < 0 ? EMFILE
                                                     : spawn(arena, process, out, err, &child->pid);
    if (out >= 0)
        close(out);
    if (err >= 0)
        close(err);
    child->pid = child->error ? 0 : child->pid;
    child->exited = child->error != 0;
    supervisor_replace_group(0, child->pid);
    return !child->error;
}

void process_signal(const struct child *child, int signal_number)
{
    if (child->pid)
        kill(-child->pid, signal_number);
}

void process_kill(const struct child *child)
{
    process_signal(child, SIGKILL);
}

static void keep_diagnostics(struct child *child, const char *block, size_t size)
{
    struct capture *capture = &child->diagnostics;
    for (size_t i = 0; i < size; i++, capture->size++)
        if (capture->size < KEPT_BYTES)
            putc_unlocked(block[i] ? block[i] : ' ', capture->kept.stream);
        else if (child->latest || (child->latest = malloc(KEPT_BYTES)))
            child->latest[capture->size % KEPT_BYTES] = (char)(block[i] ? block[i] : ' ');
        else
            out_of_memory();
    if (child->process.on_diagnostics)
        child->process.on_diagnostics(block);
}

/* Reads one block. False if there was none. */
static bool drain(struct child *child, struct capture *capture)
{
    char block[BLOCK_BYTES + 1];
    ssize_t got = capture->fd < 0 ? -1 : read(capture->fd, block, BLOCK_BYTES);
    if (got == 0) {
        close(capture->fd);
        capture->fd = -1;
    }
    if (got <= 0)
        return false;
    block[got] = '\0';
    if (capture == &child->diagnostics)
        keep_diagnostics(child, block, (size_t)got);
    else if (capture->size <= MAX_OUTPUT_BYTES)
        capture->size += fwrite(block, 1, (size_t)got, capture->kept.stream);
    else
        process_kill(child);
    return true;
}

int process_await(struct child *child, int first, int second)
{
    double timeout_s = child->process.timeout_s > 0 ? child->process.timeout_s : INFINITY;
    double deadline_s = clock_steady_s() + timeout_s;
    for (bool woken = first < 0;;) {
        char signals[256];
        struct pollfd all[] = {{.fd = first, .events = POLLIN},
                               {.fd = supervisor_prepare(), .events = POLLIN},
                               {.fd = child->output.fd, .events = POLLIN},
                               {.fd = child->diagnostics.fd, .events = POLLIN},
                               {.fd = second, .events = POLLIN}};
        if (woken && !child->exited)
            child->exited =
                waitpid(child->pid, &child->status, WNOHANG) != 0 && !WIFSTOPPED(child->status);
        double left_s = child->exited ? 0 : deadline_s - clock_steady_s();
        poll(all, COUNT_OF(all), (int)ceil(1000 * fmin(fmax(left_s, 0), 3600)));
        if (all[0].revents || all[4].revents || child->exited)
            return all[0].revents ? first : all[4].revents ? second : -1;
        woken = all[1].revents && read(all[1].fd, signals, sizeof signals) > 0;
        if (all[2].revents)
            drain(child, &child->output);
        if (all[3].revents)
            drain(child, &child->diagnostics);
        if (left_s <= 0) {
            child->timed_out = true;
            deadline_s = INFINITY;
            process_kill(child);
        }
    }
}

static const char *describe(struct arena *arena, const struct child *child)
{
    int status = child->status;
    if (child->error && !process_interrupted())
        return arena_printf(arena, "could not start: %s", strerror(child->error));
    if (child->output.size > MAX_OUTPUT_BYTES)
        return arena_printf(arena, "printed more than the limit of %zu MiB",
                            MAX_OUTPUT_BYTES / MIB);
    if (!child->error && WIFEXITED(status))
        return WEXITSTATUS(status)
                   ? arena_printf(arena, "exited with status %d", WEXITSTATUS(status))
                   : NULL;
    if (process_interrupted())
        return "was interrupted";
    if (child->timed_out)
        return arena_printf(arena, "timed out after %s",
                            number_time(child->process.timeout_s * 1e9).text);
    return arena_printf(arena, "was killed by signal %d (%s)", WTERMSIG(status),
                        strsignal(WTERMSIG(status)));
}

/* What is in the pipe is read, but a daemon that keeps it open is not waited for. */
static const char *close_capture(struct arena *arena, struct child *child, struct capture *capture)
{
    for (size_t blocks = 0; blocks < 32 && drain(child, capture);)
        blocks++;
    if (capture->fd >= 0)
        close(capture->fd);
    if (capture == &child->diagnostics && child->latest) {
        bool has_gap = capture->size > 2 * KEPT_BYTES;
        fputs(has_gap ? "\n" : "", capture->kept.stream);
        for (size_t at = has_gap ? capture->size - KEPT_BYTES : KEPT_BYTES; at < capture->size;
             at++)
            putc_unlocked(child->latest[at % KEPT_BYTES], capture->kept.stream);
        free(child->latest);
    }
    return draft_close(arena, &capture->kept);
}

struct outcome process_finish(struct arena *arena, struct child *child)
{
    process_await(child, -1, -1);
    if (child->process.leaves_nothing) {
        process_kill(child);
        supervisor_stop_strays();
    }
    supervisor_replace_group(child->pid, 0);
    struct outcome outcome = {0};
    outcome.output = close_capture(arena, child, &child->output);
    outcome.diagnostics = close_capture(arena, child, &child->diagnostics);
    outcome.output_size = child->output.size;
    outcome.flaw = describe(arena, child);
    return outcome;
}

struct outcome process_run(struct arena *arena, const struct process *process)
{
    struct child child;
    process_start(arena, process, &child);
    return process_finish(arena, &child);
}

/* The text as a terminal would leave it: without colour, or lines that a later one overwrote. */
static const char *as_shown(struct arena *arena, const char *text)
{
    char *shown = NEW(arena, char, strlen(text) + 1), *end = shown, *line = shown;
    for (; *text; text++)
        if (text_starts(text, "\033[") && text[2 + strspn(text + 2, "0123456789;")])
            text += 2 + strspn(text + 2, "0123456789;");
        else if (*text == '\r' && text[1] != '\n')
            end = line;
        else if ((*end++ = *text) == '\n')
            line = end;
    *end = '\0';
    return shown;
}

bool fail_on_outcome(struct errors *errors, const struct outcome *outcome, const char *what)
{
    struct arena scratch = {0}, *arena = &scratch;
    struct strings lines = text_lines(
        arena, as_shown(arena, *outcome->diagnostics ? outcome->diagnostics : outcome->output));
    if (lines.count > SHOWN_LINES) {
        /* A panic's message comes first and a compiler's verdict last, so keep both ends. */
        size_t kept = SHOWN_LINES / 2;
        lines.items[kept] = "...";
        memmove(lines.items + kept + 1, lines.items + lines.count - kept, kept * sizeof(char *));
        lines.count = SHOWN_LINES + 1;
    }
    fail(errors, "%s %s", what, outcome->flaw);
    if (lines.count && !process_interrupted())
        error_attach_output(errors, strings_join(arena, &lines, "\n"));
    arena_free(arena);
    return false;
}
