#include "criterion/estimates.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

/* These keep every number finite: a parser refuses one that overflows. */
enum { MAX_WHOLE_DIGITS = 32, MAX_EXPONENT_DIGITS = 2 };

/* Each function here returns what follows the part that it took, or NULL, which it also accepts. */
static const char *take(const char *at, const char *literal)
{
    size_t length = strlen(literal);
    return at && strncmp(at, literal, length) == 0 ? at + length : NULL;
}

static const char *take_digits(const char *at, size_t most)
{
    size_t count = 0;
    while (at[count] >= '0' && at[count] <= '9')
        count++;
    return count && count <= most ? at + count : NULL;
}

/* `value` may be NULL. */
static const char *take_number(const char *start, double *value)
{
    if (!start)
        return NULL;
    const char *at = start + (*start == '-');
    at = take_digits(at, *at == '0' ? 1 : MAX_WHOLE_DIGITS);
    if (at && *at == '.')
        at = take_digits(at + 1, SIZE_MAX);
    if (at && *at == 'e')
        at = take_digits(at + 1 + (at[1] == '-' || at[1] == '+'), MAX_EXPONENT_DIGITS);
    if (at && value)
        *value = strtod(start, NULL);
    return at;
}

/* `kept` may be NULL. */
static const char *take_estimate(const char *at, struct interval *kept)
{
    at = take_number(take(at, "{\"confidence_interval\":{\"confidence_level\":"), NULL);
    at = take_number(take(at, ",\"lower_bound\":"), kept ? &kept->lower : NULL);
    at = take_number(take(at, ",\"upper_bound\":"), kept ? &kept->upper : NULL);
    at = take_number(take(at, "},\"point_estimate\":"), kept ? &kept->estimate : NULL);
    return take(take_number(take(at, ",\"standard_error\":"), NULL), "}");
}

bool estimates_scan(const char *bytes, size_t size, struct interval by[STATISTIC_COUNT])
{
    const char *at = take_estimate(take(bytes, "{\"mean\":"), &by[STATISTIC_MEAN]);
    at = take_estimate(take(at, ",\"median\":"), &by[STATISTIC_MEDIAN]);
    /* A change has only those two, and flat sampling has no slope. */
    if (at && *at == ',') {
        at = take(take_estimate(take(at, ",\"median_abs_dev\":"), NULL), ",\"slope\":");
        at = at && *at == 'n' ? take(at, "null") : take_estimate(at, NULL);
        at = take_estimate(take(at, ",\"std_dev\":"), NULL);
    }
    return take(at, "}") == bytes + size;
}
