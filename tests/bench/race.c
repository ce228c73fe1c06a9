/* race RUNS TITLE COMMAND [TITLE COMMAND]...: times commands in turns, so that noise falls on all
 * alike. Prints each one's median, its ratio to the first, its peak memory and its median CPU time.
 * A command must exit with 0 or 1, or with 2 if its title starts with "!". */
#include "config/template.h"
#include "stats/order.h"
#include "util/clock.h"
#include "util/process.h"
#include "util/text.h"

#include <fcntl.h>
#include <math.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>

struct racer {
    struct process process;
    struct numbers times_ms, cpu_times_ms;
    double peak_bytes;
};

static bool run_once(struct arena *arena, struct arena *scratch, struct racer *racer, bool refuses)
{
    char *const *command = process_vector(scratch, &racer->process.arguments);
    posix_spawn_file_actions_t quiet;
    struct rusage usage = {0};
    int status = 0;
    pid_t child;
    posix_spawn_file_actions_init(&quiet);
    for (int fd = 1; fd <= 2; fd++)
        posix_spawn_file_actions_addopen(&quiet, fd, "/dev/null", O_WRONLY, 0);
    double start_s = clock_steady_s();
    bool ran = posix_spawnp(&child, command[0], &quiet, NULL, command,
                            (char *const *)process_environment().items) == 0 &&
               wait4(child, &status, 0, &usage) > 0;
    PUSH(arena, &racer->times_ms, 1000 * (clock_steady_s() - start_s));
    PUSH(arena, &racer->cpu_times_ms,
         1e3 * (double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
             1e-3 * (double)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec));
    posix_spawn_file_actions_destroy(&quiet);
    racer->peak_bytes = fmax(racer->peak_bytes, 1024 * (double)usage.ru_maxrss);
    return ran && WIFEXITED(status) &&
           (refuses ? WEXITSTATUS(status) == 2 : WEXITSTATUS(status) <= 1);
}

int main(int argc, char **argv)
{
    static struct arena arena;
    size_t count = argc > 2 ? (size_t)(argc - 2) / 2 : 0;
    struct racer *racers = NEW(&arena, struct racer, count);
    for (size_t i = 0; i < count; i++) {
        racers[i].process.discard_output = true;
        if (!template_words(&arena, (struct template){.text = argv[3 + 2 * i]},
                            &(struct variables){0}, &racers[i].process.arguments,
                            &(struct errors){.arena = &arena}))
            return 2;
    }
    for (long run = count ? strtol(argv[1], NULL, 10) : 0; run > 0; run--)
        for (size_t i = 0; i < count; i++) {
            struct arena scratch = {0};
            if (!run_once(&arena, &scratch, &racers[i], *argv[2 + 2 * i] == '!')) {
                fprintf(stderr, "race: unexpected exit status from %s\n", argv[3 + 2 * i]);
                return 2;
            }
            arena_free(&scratch);
        }
    for (size_t i = 0; i < count; i++) {
        double median_ms = numbers_median(&racers[i].times_ms);
        printf("  %-34s %9.2f ms %6.2fx %7.1f MiB %9.2f ms CPU\n",
               argv[2 + 2 * i] + (*argv[2 + 2 * i] == '!'), median_ms,
               median_ms / numbers_median(&racers[0].times_ms), racers[i].peak_bytes / 0x1p20,
               numbers_median(&racers[i].cpu_times_ms));
    }
    return 0;
}
