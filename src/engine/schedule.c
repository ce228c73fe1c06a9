#include "engine/schedule.h"

#include "stats/order.h"
#include "stats/sequential.h"

#include <math.h>

/* Abandoning a benchmark that looks slower than its limit may let a regression in, so it gets more
 * time. */
static const double time_limit_s = 10, suspect_time_limit_s = 60;

struct schedule schedule_from_policy(const struct policy *policy)
{
    const struct setting *const *settings = policy->top;
    double min_rounds = fmax(setting_or(settings[KEY_MIN_ROUNDS], 0), MIN_ROUNDS);
    return (struct schedule){
        .min_rounds = (size_t)min_rounds,
        .max_rounds = (size_t)setting_or(settings[KEY_MAX_ROUNDS], fmax(min_rounds, 1000)),
        .has_time_limit = !settings[KEY_MAX_ROUNDS],
        .budget_s = setting_or(settings[KEY_BUDGET], INFINITY),
        .timeout_s = setting_or(settings[KEY_TIMEOUT], 300),
        .window_s = setting_or(settings[KEY_WINDOW], 0.1),
        .precision_percent = setting_or(settings[KEY_PRECISION], NAN),
    };
}

double schedule_count_remaining_rounds(const struct schedule *schedule,
                                       struct round_progress progress, double round_s)
{
    double round_count = (double)progress.round_count;
    double guaranteed =
        fmax(3 * (double)progress.rounds_to_reject, (double)schedule->min_rounds) - round_count;
    double limit_s = progress.looks_slower ? suspect_time_limit_s : time_limit_s;
    double affordable =
        schedule->has_time_limit ? (limit_s - progress.spent_s) / round_s : INFINITY;
    return fmax(fmin(fmax(guaranteed, affordable), (double)schedule->max_rounds - round_count), 0);
}

bool schedule_is_precise(const struct schedule *schedule, struct interval change_percent)
{
    return !exceeds((change_percent.upper - change_percent.lower) / 2, schedule->precision_percent);
}

bool schedule_is_forward(uint64_t seed, size_t pass)
{
    uint64_t state = random_next(&seed) + pass / 2;
    return (random_next(&state) >> 40 ^ pass) & 1;
}
