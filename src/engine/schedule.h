/* The order of rounds, and the bounds on their number. */
#ifndef CRITGATE_ENGINE_SCHEDULE_H
#define CRITGATE_ENGINE_SCHEDULE_H

#include "gate/policy.h"

#include <stdint.h>

/* The settings under `run`, with their defaults filled in. */
struct schedule {
    size_t min_rounds, max_rounds;
    bool has_time_limit;        /* max_rounds is not set, so a slow benchmark gets fewer */
    double budget_s, timeout_s; /* budget_s is infinite if there is none */
    double window_s;            /* the length of a long sample */
    double precision_percent;   /* NAN if there is none */
};
struct schedule schedule_from_policy(const struct policy *policy);

/* How far one benchmark has come with rounds of one type. */
struct round_progress {
    size_t round_count, rounds_to_reject;
    double spent_s;
    bool looks_slower;
};

/* Return about how many more rounds of round_s each the schedule allows. */
double schedule_count_remaining_rounds(const struct schedule *schedule,
                                       struct round_progress progress, double round_s);

/* Return whether change_percent is as narrow as precision_percent requires. */
bool schedule_is_precise(const struct schedule *schedule, struct interval change_percent);

/* Return whether the oldest side goes first in pass. Each pair of passes has both orders. */
bool schedule_is_forward(uint64_t seed, size_t pass);

#endif
