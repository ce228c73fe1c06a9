#include "harness/command.h"

#include "engine/samples.h"
#include "stats/order.h"
#include "util/clock.h"
#include "util/path.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#ifdef __APPLE__
#define MAXRSS_UNIT_BYTES 1.0
#else
#define MAXRSS_UNIT_BYTES 1024.0
#endif

/* A fast command is run again and again for this long in a short round. */
static const double short_round_s = 0.02;

bool timer_is_called(const char *program)
{
    return text_equal(path_name(program), COMMAND_TIMER);
}

/* The child starts the clock, so that the fork is not timed. Returns the status of wait4. */
static int time_once(char *const *command, volatile double *start_s, struct rusage *usage)
{
    int status = 0;
    pid_t child = fork();
    if (child == 0) {
        signal(SIGPIPE, SIG_DFL);
        signal(SIGXFSZ, SIG_DFL);
        int nowhere = open("/dev/null", O_WRONLY | O_CLOEXEC);
        dup2(nowhere, STDOUT_FILENO);
        *start_s = clock_steady_s();
        execvp(command[0], command);
        fprintf(stderr, "%s could not start: %s\n", command[0], strerror(errno));
        _exit(127);
    }
    return child > 0 && wait4(child, &status, 0, usage) == child ? status : 126 << 8;
}

int timer_main(struct arena *arena, const struct strings *arguments)
{
    double *start_s =
        mmap(NULL, sizeof *start_s, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANON, -1, 0);
    if (arguments->count < 4 || start_s == MAP_FAILED)
        return 2;
    char *const *command = process_vector(arena, arguments) + 3;
    long unmeasured = strtol(arguments->items[2], NULL, 10);
    for (double left_s = strtod(arguments->items[1], NULL); left_s > 0;) {
        struct rusage usage = {0};
        int status = time_once(command, start_s, &usage);
        double wall_s = clock_steady_s() - *start_s;
        if (WIFSIGNALED(status) && signal(WTERMSIG(status), SIG_DFL) != SIG_IGN)
            raise(WTERMSIG(status));
        if (status)
            return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
        if (unmeasured-- > 0)
            continue;
        left_s -= wall_s;
        printf("%.0f %.0f %.0f\n", wall_s * 1e9,
               (double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) * 1e9 +
                   (double)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) * 1e3,
               (double)usage.ru_maxrss * MAXRSS_UNIT_BYTES);
    }
    return fflush(stdout) == 0 ? 0 : 2;
}

static bool list(struct arena *arena, struct program *program, double timeout_s,
                 struct errors *errors)
{
    const char *name = program->command->name;
    (void)timeout_s;
    (void)errors;
    PUSH(arena, &program->benchmarks, (struct listed_benchmark){.name = name, .id.id = name});
    return true;
}

static struct side_result measure_command(struct arena *arena, struct program *program,
                                          const struct schedule *schedule, enum round_type type,
                                          struct errors *errors)
{
    struct process timer = {.folder = program->process.folder,
                            .environment = program->process.environment,
                            .leaves_nothing = true};
    unsigned warm_up_count = program->is_warm ? 0 : program->command->warmup;
    double duration_s = type == ROUND_LONG ? schedule->window_s : short_round_s;
    timer.timeout_s = schedule->timeout_s * (1 + warm_up_count) + duration_s;
    strings_append(arena, &timer.arguments,
                   &STRINGS(program->path, arena_printf(arena, "%.9g", duration_s),
                            arena_printf(arena, "%u", warm_up_count)));
    strings_append(arena, &timer.arguments, &program->process.arguments);
    struct outcome process = process_run(arena, &timer);
    struct side_result result = {.is_complete = !process_interrupted(),
                                 .samples = {no_sample, no_sample}};
    program->is_warm = true;
    if (process.flaw) {
        result.error_message =
            program_report_failure(arena, program, program->command->name, &process, errors);
        return result;
    }
    struct numbers wall_ns = {0}, cpu_ns = {0}, peak_bytes = {0};
    for (char *cursor = arena_copy(arena, process.output); strchr(cursor, '\n');
         cursor = strchr(cursor, '\n') + 1) {
        PUSH(arena, &wall_ns, strtod(cursor, &cursor));
        PUSH(arena, &cpu_ns, strtod(cursor, &cursor));
        PUSH(arena, &peak_bytes, strtod(cursor, &cursor));
    }
    struct sample sample = {.ns = {[STATISTIC_MEAN] = numbers_mean(&wall_ns),
                                   [STATISTIC_MEDIAN] = numbers_median(&wall_ns)},
                            .cpu_ns = numbers_median(&cpu_ns),
                            .peak_bytes = numbers_median(&peak_bytes)};
    result.samples[type] = sample;
    /* One run of a slow command is both a short and a long sample. */
    if (sample.ns[STATISTIC_MEDIAN] >= 1e9 * schedule->window_s)
        result.samples[type == ROUND_LONG ? ROUND_SHORT : ROUND_LONG] = sample;
    return result;
}

/* A command is a program with one benchmark, so round has one request. */
static void measure(struct arena *arena, struct round *round, struct errors *errors)
{
    struct round_request *request = &round->requests.items[0];
    double start_s = clock_steady_s();
    for (size_t position = 0; position < round->side_count; position++) {
        size_t side = round_get_side(round, position);
        if (request_is_pending(request, side))
            request->results[side] =
                measure_command(arena, request->benchmark->sides[side].program, round->schedule,
                                request->benchmark->next_type, errors);
    }
    request->elapsed_s = clock_steady_s() - start_s;
}

const struct harness command_harness = {.list = list, .measure = measure};
