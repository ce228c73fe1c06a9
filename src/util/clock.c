#include "util/clock.h"

#include <math.h>
#include <time.h>

static double seconds_on(clockid_t clock)
{
    struct timespec now = {0};
    clock_gettime(clock, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

double clock_now_s(void)
{
    return seconds_on(CLOCK_REALTIME);
}

double clock_steady_s(void)
{
    return seconds_on(CLOCK_MONOTONIC);
}

const char *clock_stamp(struct arena *arena, double epoch_s)
{
    time_t whole = (time_t)floor(epoch_s);
    struct tm utc = {0};
    char text[48] = "";
    gmtime_r(&whole, &utc);
    strftime(text, sizeof text, "%Y-%m-%dT%H:%M:%S", &utc);
    return arena_printf(arena, "%s.%06dZ", text, (int)((epoch_s - floor(epoch_s)) * 1e6));
}

const char *clock_today(struct arena *arena)
{
    return arena_slice(arena, clock_stamp(arena, clock_now_s()), sizeof "2027-02-01" - 1);
}
