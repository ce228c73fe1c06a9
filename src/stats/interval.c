#include "stats/interval.h"

bool exceeds(double value, double limit)
{
    return value - limit > 1e-9 * fmax(1, fabs(limit));
}

bool nearly_equal(double a, double b)
{
    return fabs(a - b) <= 1e-13 * fabs(b);
}

bool interval_equal(struct interval a, struct interval b)
{
    return nearly_equal(a.estimate, b.estimate) && nearly_equal(a.lower, b.lower) &&
           nearly_equal(a.upper, b.upper);
}

bool interval_identifies_run(struct interval interval)
{
    return interval.lower < interval.upper;
}

bool interval_is_sound(struct interval interval, double floor)
{
    return interval.estimate > floor && interval.lower > floor &&
           !exceeds(interval.lower, interval.upper) && isfinite(interval.estimate) &&
           isfinite(interval.lower) && isfinite(interval.upper);
}

double percent_to_log(double percent)
{
    return log1p(percent / 100);
}

double log_to_percent(double log_ratio)
{
    return 100 * expm1(log_ratio);
}

double percent_change(double base, double head)
{
    return base == 0 && head == 0 ? 0 : 100 * (head / base - 1);
}

static double arm(double near, double far)
{
    return fmax(0, log(far / near));
}

struct interval change_between(struct interval head, struct interval baseline)
{
    /* A count may be zero, which has no logarithm. */
    if (fmin(fmin(head.lower, head.estimate), fmin(baseline.lower, baseline.estimate)) <= 0)
        return (struct interval){percent_change(baseline.estimate, head.estimate),
                                 percent_change(baseline.upper, head.lower),
                                 percent_change(baseline.lower, head.upper)};
    double centre = log(head.estimate / baseline.estimate);
    double down = hypot(arm(head.lower, head.estimate), arm(baseline.estimate, baseline.upper));
    double up = hypot(arm(head.estimate, head.upper), arm(baseline.lower, baseline.estimate));
    return (struct interval){log_to_percent(centre), log_to_percent(centre - down),
                             log_to_percent(centre + up)};
}

struct interval change_widened(struct interval change_percent, size_t samples)
{
    /* Student's t at 97.5%, by the number of samples. */
    static const double t[ENOUGH_SAMPLES] = {12.706, 12.706, 12.706, 4.303, 3.182,
                                             2.776,  2.571,  2.447,  2.365, 2.306};
    if (samples >= ENOUGH_SAMPLES || change_percent.lower <= -100 || isinf(change_percent.upper))
        return change_percent;
    /* A bootstrap's arm is 1.96 standard errors, each too small by sqrt((n-1)/n). With two samples
     * it stops at their extremes, which are one standard error from their mean. */
    double n = (double)samples;
    double factor = samples <= 2 ? t[samples] : t[samples] / 1.96 * sqrt(n / (n - 1));
    double centre = percent_to_log(change_percent.estimate);
    double down = fmax(0, centre - percent_to_log(change_percent.lower));
    double up = fmax(0, percent_to_log(change_percent.upper) - centre);
    /* The cap keeps a wild interval finite, and so judgeable. */
    return (struct interval){change_percent.estimate,
                             log_to_percent(centre - fmin(factor * down, down + 10)),
                             log_to_percent(centre + fmin(factor * up, up + 10))};
}
