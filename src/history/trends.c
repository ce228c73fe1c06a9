#include "history/trends.h"

#include "stats/order.h"
#include "util/escape.h"
#include "util/text.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static bool summary_named(const char *name, struct summary *summary)
{
    static const struct summary named[] = {
        {"min", 0}, {"median", 0.5}, {"max", 1}, {"avg", NAN}, {"mean", NAN}};
    for (size_t i = 0; i < COUNT_OF(named); i++)
        if (text_equal(name, named[i].name)) {
            *summary = named[i];
            return true;
        }
    char *end;
    if (name[0] != 'p' || !isdigit((unsigned char)name[1]))
        return false;
    *summary = (struct summary){name, strtod(name + 1, &end) / 100};
    return !*end && summary->share <= 1;
}

bool summaries_parse(struct arena *arena, const char *list, struct origin origin,
                     struct summaries *summaries, struct errors *errors)
{
    struct strings names = text_split(arena, list, strlen(list), ','), seen = {0};
    for (size_t i = 0; i < names.count || i == 0; i++) {
        const char *name = names.count ? text_trim(arena, names.items[i]) : "";
        struct summary summary;
        if (!summary_named(name, &summary))
            return fail_at(errors, origin, "%s is not min, avg, median, max, or p0 to p100",
                           error_quote(errors, name));
        if (!strings_contain(&seen, name))
            PUSH(arena, summaries, summary);
        PUSH(arena, &seen, name);
    }
    return true;
}

double summary_of(struct summary summary, struct numbers *values)
{
    numbers_sort(values);
    return isnan(summary.share) ? numbers_mean(values) : sorted_quantile(values, summary.share);
}

size_t step_candidates(const struct trends *trends, const struct step *step)
{
    return trends->points.items[step->after].place - trends->points.items[step->before].place;
}

bool series_has_drifted(const struct series *series)
{
    return exceeds(series->drift_percent, series->drift_limit_percent);
}

enum result trends_result(const struct trends *trends)
{
    if (trends->errors.count || !trends->series.count)
        return RESULT_ERROR;
    for (size_t i = 0; i < trends->series.count; i++)
        if (series_has_drifted(&trends->series.items[i]))
            return RESULT_FAIL;
    return RESULT_PASS;
}
