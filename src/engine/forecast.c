#include "engine/forecast.h"

#include <math.h>

/* Return how often noise alone carries a round past the limit. Noise does so in both directions,
 * and a real change of many benchmarks only in one. */
static double estimate_noise_fraction(const struct engine *engine)
{
    double over = 0, under = 0, count = 0;
    for (size_t i = 0; i < engine->benchmarks.count; i++) {
        const struct benchmark *benchmark = &engine->benchmarks.items[i];
        over += benchmark->fraction_over;
        under += benchmark->fraction_under;
        count += benchmark->is_forward[ROUND_SHORT].count > 0;
    }
    return fmin(over, under) / fmax(count, 1);
}

/* The log of the e-value grows by the Kullback-Leibler divergence from a fair sign in each round. A
 * benchmark that has outlasted that estimate tends to need half as many rounds again. */
static double estimate_remaining_rounds(const struct engine *engine,
                                        const struct benchmark *benchmark, double round_count,
                                        double noise_fraction)
{
    double over = benchmark->fraction_over;
    double own_weight = fmax(round_count - 1, 0) / (round_count + 2);
    double minority = own_weight * fmin(over, 1 - over) + (1 - own_weight) * noise_fraction;
    minority = fmin(fmax(minority, 1e-9), 0.4);
    double growth = log(2) + minority * log(minority) + (1 - minority) * log(1 - minority);
    double needed = (over > 0.5 ? log(engine->test.e_value_to_reject) + 1 : 4) / growth;
    return fmax(fmax(needed, (double)engine->schedule.min_rounds) - round_count, round_count / 2);
}

static double estimate_remaining_s(const struct engine *engine, const struct benchmark *benchmark,
                                   double noise_fraction)
{
    /* The first long round is a probe, after which short ones usually decide. */
    size_t long_count = benchmark->is_forward[ROUND_LONG].count;
    enum round_type type = long_count > 1 ? benchmark->next_type : ROUND_SHORT;
    struct round_progress progress = engine_get_progress(engine, benchmark, type);
    double round_s = engine_estimate_round_s(engine, benchmark, type);
    double round_count = fmin(
        estimate_remaining_rounds(engine, benchmark, (double)progress.round_count, noise_fraction),
        schedule_count_remaining_rounds(&engine->schedule, progress, round_s));
    bool needs_probe = !long_count && benchmark->next_type == ROUND_LONG;
    return round_count * round_s +
           (needs_probe ? engine_estimate_round_s(engine, benchmark, ROUND_LONG) : 0);
}

double forecast_remaining_s(const struct engine *engine)
{
    double noise_fraction = estimate_noise_fraction(engine), total_s = 0;
    for (size_t i = 0; i < engine->benchmarks.count; i++)
        if (engine->benchmarks.items[i].stop_reason == STOP_NONE)
            total_s += estimate_remaining_s(engine, &engine->benchmarks.items[i], noise_fraction);
    return fmin(total_s, engine->schedule.budget_s - engine->measuring_s);
}
