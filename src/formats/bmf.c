/* The Bencher Metric Format. Bencher's `latency` is in nanoseconds, and its `throughput` is per
 * second; another unit names its own measure. */
#include "formats/words.h"

#include "util/json.h"
#include "util/number.h"

#include <stdlib.h>

static void write_measure(struct json_writer *json, const char *name, struct interval value)
{
    json_open(json, name, '{');
    json_put_number(json, "value", value.estimate);
    if (isfinite(value.lower) && isfinite(value.upper)) {
        json_put_number(json, "lower_value", value.lower);
        json_put_number(json, "upper_value", value.upper);
    }
    json_close(json, '}');
}

/* From the digits that a record keeps, so that a report and its record print alike. */
static double per_second(double amount, double ns)
{
    return 1e9 * amount / strtod(number_exact(ns).text, NULL);
}

/* A benchmark has one such measure, so of two kinds of work the elements count. */
static void write_throughput(struct json_writer *json, const struct throughput *work,
                             struct interval ns)
{
    double amount = work->elements > 0 ? work->elements
                    : work->bytes > 0  ? work->bytes
                                       : work->bits;
    if (amount > 0)
        write_measure(json, "throughput",
                      (struct interval){per_second(amount, ns.estimate),
                                        per_second(amount, ns.upper),
                                        per_second(amount, ns.lower)});
}

void bmf_report(const struct view *view, const struct report *report)
{
    struct json_writer json = {.out = view->out, .wrap_depth = 1};
    json_open(&json, NULL, '{');
    for (size_t i = 0; i < report->rows.count; i++) {
        const struct row *row = &report->rows.items[i];
        const struct reading *reading = row_reading(row);
        if (!row_is_measured(row))
            continue;
        json_open(&json, row->comparison->name, '{');
        write_measure(&json, reading->unit ? reading->unit : "latency", reading->value);
        if (!reading->unit)
            write_throughput(&json, &row->comparison->throughput, reading->value);
        json_close(&json, '}');
    }
    json_close(&json, '}');
}
