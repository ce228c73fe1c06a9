#include "stats/sequential.h"

#include "stats/order.h"

#include <math.h>

static const double e_value_to_accept = 40;

double sequential_sign_e_value(size_t above, size_t rounds)
{
    /* The stake is split over guesses at how often "above" comes. The bold ones settle a clear
     * case in few rounds, and the timid ones survive a noisy case. */
    static const struct {
        double chance, stake;
    } bets[] = {{0.995, 0.3}, {0.95, 0.2}, {0.85, 0.2}, {0.75, 0.15}, {0.65, 0.1}, {0.57, 0.05}};
    double wealth = 0;
    for (size_t i = 0; i < COUNT_OF(bets); i++)
        wealth += bets[i].stake * exp((double)above * log(2 * bets[i].chance) +
                                      (double)(rounds - above) * log(2 - 2 * bets[i].chance));
    return wealth;
}

static size_t rounds_for(double evidence)
{
    size_t rounds = 1;
    while (sequential_sign_e_value(rounds, rounds) < evidence)
        rounds++;
    return rounds;
}

struct sequential_test sequential_test_among(size_t tests)
{
    double evidence = 100 * (double)(tests ? tests : 1);
    return (struct sequential_test){evidence, rounds_for(evidence)};
}

/* How many values may lie beyond a bound that has this much evidence. */
static size_t allowed_beyond(size_t rounds, double evidence)
{
    size_t fewest = 0, most = rounds / 2;
    while (fewest < most) {
        size_t middle = (fewest + most + 1) / 2;
        if (sequential_sign_e_value(rounds - middle, rounds) >= evidence)
            fewest = middle;
        else
            most = middle - 1;
    }
    return fewest;
}

static struct interval bounded(struct numbers *values, double lower_evidence, double upper_evidence)
{
    size_t count = values->count;
    if (!count)
        return (struct interval)UNKNOWN_INTERVAL;
    numbers_sort(values);
    /* A count that rises from zero is infinite, and so cannot be averaged with a neighbour. */
    double middle = values->items[count / 2],
           median = isinf(middle) ? middle : (middle + values->items[(count - 1) / 2]) / 2;
    return (struct interval){median, values->items[allowed_beyond(count, lower_evidence)],
                             values->items[count - 1 - allowed_beyond(count, upper_evidence)]};
}

struct interval sequential_one_way(struct sequential_test test, struct numbers *values)
{
    /* Student's t at 99.5%, from MIN_ROUNDS until the bets can clear. */
    static const double t[] = {5.841, 4.604, 4.032};
    struct interval interval = bounded(values, test.e_value_to_reject, e_value_to_accept);
    if (values->count < MIN_ROUNDS || values->count >= MIN_ROUNDS + COUNT_OF(t))
        return interval;
    double mean = numbers_mean(values), count = (double)values->count, squares = 0;
    for (size_t i = 0; i < values->count; i++)
        squares += pow(values->items[i] - mean, 2);
    interval.upper = fmax(interval.upper, mean + t[values->count - MIN_ROUNDS] *
                                                     sqrt(squares / (count - 1) / count));
    return interval;
}

double sequential_bound_large_change(struct sequential_test test, struct numbers *changes)
{
    /* Each ratio that is twice the bound multiplies the e-value by ten. */
    if ((double)changes->count < fmax(MIN_ROUNDS, log10(test.e_value_to_reject)))
        return NAN;
    numbers_sort(changes);
    return (100 + changes->items[0]) / 2 - 100;
}

struct interval sequential_both_ways(struct sequential_test test, struct numbers *values)
{
    return bounded(values, test.e_value_to_reject, test.e_value_to_reject);
}

struct interval sequential_spread(struct numbers *values)
{
    return bounded(values, e_value_to_accept, e_value_to_accept);
}
