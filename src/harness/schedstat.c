#include "harness/schedstat.h"

#include <fcntl.h>
#include <math.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

static const double tolerance = 0.1;

bool schedstat_is_cpu_bound(struct schedstat usage, double elapsed_s)
{
    return usage.running_s > 0 && usage.others_s < tolerance * usage.running_s &&
           elapsed_s - usage.waiting_s < (1 + tolerance) * usage.running_s;
}

double schedstat_get_own_fraction(struct schedstat usage, double elapsed_s, double timed_s)
{
    /* Waiting for its own threads is a real cost, and a time beyond elapsed_s is not the clock's.
     */
    if (usage.others_s > tolerance * usage.running_s || timed_s > (1 + tolerance) * elapsed_s)
        return 1;
    /* Only a wait that cannot have fallen outside the timed code is subtracted. */
    double lost_s =
        fmin(usage.waiting_s, elapsed_s - usage.running_s) - fmax(elapsed_s - timed_s, 0);
    return lost_s > 0 && lost_s < timed_s ? 1 - lost_s / timed_s : 1;
}

#ifdef __linux__
struct schedstat schedstat_read(pid_t process, struct schedstat start)
{
    struct schedstat usage = {0};
    char path[64], text[128] = "", *rest;
    struct timespec total;
    clockid_t clock;
    snprintf(path, sizeof path, "/proc/%ld/schedstat", (long)process);
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return usage;
    if (read(fd, text, sizeof text - 1) > 0 && clock_getcpuclockid(process, &clock) == 0 &&
        clock_gettime(clock, &total) == 0) {
        double running_s = strtod(text, &rest) / 1e9;
        double total_s = (double)total.tv_sec + (double)total.tv_nsec / 1e9;
        usage = (struct schedstat){.running_s = running_s - start.running_s,
                                   .waiting_s = strtod(rest, NULL) / 1e9 - start.waiting_s,
                                   .others_s = total_s - running_s - start.others_s};
    }
    close(fd);
    return usage;
}

bool schedstat_set_pinned(const pid_t *processes, size_t count, bool is_pinned)
{
    static cpu_set_t original;
    cpu_set_t cpus = original;
    if (is_pinned) {
        int cpu = sched_getcpu();
        /* A bench or a runner that sets its own affinity keeps it. */
        if (cpu < 0 || sched_getaffinity(0, sizeof original, &original) != 0)
            return false;
        for (size_t i = 0; i < count; i++)
            if (sched_getaffinity(processes[i], sizeof cpus, &cpus) != 0 ||
                !CPU_EQUAL(&cpus, &original))
                return false;
        CPU_ZERO(&cpus);
        CPU_SET((size_t)cpu, &cpus);
    }
    for (size_t i = 0; i < count; i++)
        sched_setaffinity(processes[i], sizeof cpus, &cpus);
    return sched_setaffinity(0, sizeof cpus, &cpus) == 0;
}
#else
struct schedstat schedstat_read(pid_t process, struct schedstat start)
{
    (void)process;
    return start;
}

bool schedstat_set_pinned(const pid_t *processes, size_t count, bool is_pinned)
{
    (void)processes;
    (void)count;
    (void)is_pinned;
    return false;
}
#endif
