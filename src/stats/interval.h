/* Estimates with their confidence intervals. */
#ifndef CRITGATE_STATS_INTERVAL_H
#define CRITGATE_STATS_INTERVAL_H

#include <math.h>
#include <stdbool.h>
#include <stddef.h>

/* A value that is not known is NAN. */
struct interval {
    double estimate, lower, upper;
};
#define UNKNOWN_INTERVAL                                                                           \
    {                                                                                              \
        NAN, NAN, NAN                                                                              \
    }

/* Criterion's own minimum. Only --quick and Criterion 0.2 go below it. */
enum { ENOUGH_SAMPLES = 10 };

/* Whether a value is above a limit by more than rounding error. False if either is NAN. */
bool exceeds(double value, double limit);
/* Whether two values agree to the digits that a record keeps. */
bool nearly_equal(double a, double b);
bool interval_equal(struct interval a, struct interval b);
/* A bootstrap is random, so equal intervals with any spread at all come from one run. A count
 * without spread repeats exactly from run to run. */
bool interval_identifies_run(struct interval interval);

/* Whether all three numbers are finite and above `floor`, with the bounds in order. */
bool interval_is_sound(struct interval interval, double floor);

/* From `base` to `head`, neither negative. 0 to 0 is 0%, and any rise from 0 is INFINITY. */
double percent_change(double base, double head);
/* The change in percent between two independent measurements: their intervals' arms combined in
 * quadrature on a log scale (MOVER). */
struct interval change_between(struct interval head, struct interval baseline);
/* A bootstrap interval of a change, widened by Student's t if it rests on too few samples. */
struct interval change_widened(struct interval change_percent, size_t samples);

/* Percent to the logarithm of the ratio, and back. */
double percent_to_log(double percent);
double log_to_percent(double log_ratio);

#endif
