#include "config/units.h"

#include "util/number.h"
#include "util/text.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

struct unit {
    const char *name;
    double scale;
};

static const char *skip_spaces(const char *text)
{
    static const char *const spaces[] = {" ", "\t", "\xc2\xa0", "\xe2\x80\xaf", "\xe2\x80\x89"};
    for (size_t i = 0; i < COUNT_OF(spaces);)
        if (text_starts(text, spaces[i])) {
            text += strlen(spaces[i]);
            i = 0;
        } else {
            i++;
        }
    return text;
}

/* Reads a decimal number, with Rust's underscores, and leaves `*text` at its unit. */
static bool take_number(const char **text, double *number)
{
    char digits[64], *end;
    size_t length = 0;
    const char *start = skip_spaces(*text), *at = start;
    for (; *at && strchr("0123456789.eE+-_", *at) && length + 1 < sizeof digits; at++)
        if (*at != '_' || at == start || !isdigit((unsigned char)at[-1]))
            digits[length++] = *at;
    /* The e of 5elem/s begins no exponent. */
    if (length && digits[length - 1] == 'e' && *at == 'l') {
        length--;
        at--;
    }
    digits[length] = '\0';
    *number = strtod(digits, &end);
    *text = skip_spaces(at);
    return length && !*end && isfinite(*number);
}

static const char has_comma[] =
    "has a comma, which could be a decimal mark or a separator: write 1.5 or 1500";

static const char *scale_by(double scale, double *value)
{
    *value = *value * scale + 0.0;
    if (*value < 0)
        return "is negative";
    return *value > 1e18 ? "is too large" : NULL;
}

/* `units` ends with a row that has no name. */
static const char *parse_quantity(const char *text, const struct unit *units, double *value,
                                  const char *expected)
{
    if (strchr(text, ','))
        return has_comma;
    if (!take_number(&text, value))
        return expected;
    while (units->name && strcasecmp(text, units->name) != 0)
        units++;
    return units->name ? scale_by(units->scale, value) : expected;
}

const char *parse_percent(struct arena *arena, const char *text, double *percent)
{
    static const struct unit units[] = {{"%", 1}, {"", 1}, {NULL, 0}};
    const char *flaw = parse_quantity(text, units, percent, "is not a percentage, such as 5%");
    if (flaw || strchr(text, '%') || *percent <= 0 || *percent >= 1)
        return flaw;
    return arena_printf(arena, "could be a fraction or a percentage: write %s%% or %s%%",
                        number_exact(*percent * 100).text, number_exact(*percent).text);
}

const char *parse_time_ns(const char *text, double *ns)
{
    /* The micro sign and the Greek letter look alike. */
    static const struct unit units[] = {
        {"ps", 1e-3}, {"ns", 1},  {"us", 1e3}, {"\xc2\xb5s", 1e3}, {"\xce\xbcs", 1e3},
        {"ms", 1e6},  {"s", 1e9}, {"", 1},     {NULL, 0}};
    return parse_quantity(text, units, ns,
                          "is not a time, such as 250ms; the units are ps, ns, us, µs, ms and s");
}

const char *parse_duration_s(const char *text, double *seconds)
{
    static const struct unit units[] = {{"ms", 1e-3}, {"s", 1}, {"m", 60}, {"min", 60},
                                        {"h", 3600},  {"", 1},  {NULL, 0}};
    return parse_quantity(text, units, seconds, "is not a duration, such as 90s, 10m or 1h");
}

/* Case matters, since it alone tells bytes from bits. */
const char *parse_rate(struct arena *arena, const char *text, double *per_second,
                       const struct rate_unit **unit)
{
    static const struct unit prefixes[] = {
        {"", 1},     {"k", 1e3},     {"K", 1e3},     {"M", 1e6},     {"G", 1e9},
        {"T", 1e12}, {"Ki", 0x1p10}, {"Mi", 0x1p20}, {"Gi", 0x1p30}, {"Ti", 0x1p40}};
    static const struct rate_unit bases[] = {{"B/s", WORK_BYTES, 1},
                                             {"b/s", WORK_BITS, 1},
                                             {"bit/s", WORK_BITS, 1},
                                             {"elem/s", WORK_ELEMENTS, 1}};
    if (strchr(text, ','))
        return has_comma;
    bool has_number = take_number(&text, per_second);
    for (size_t p = 0; has_number && p < COUNT_OF(prefixes); p++)
        for (size_t b = 0; text_starts(text, prefixes[p].name) && b < COUNT_OF(bases); b++)
            if (text_equal(text + strlen(prefixes[p].name), bases[b].name)) {
                struct rate_unit *found = NEW(arena, struct rate_unit, 1);
                *found = (struct rate_unit){text, bases[b].work, prefixes[p].scale};
                *unit = found;
                return scale_by(found->scale, per_second);
            }
    return "is not a throughput, such as 500 MB/s, 1.5 GiB/s, 100 Mb/s (bits) or 2 Melem/s";
}

const char *parse_count(const char *text, double *count)
{
    static const struct unit units[] = {{"", 1}, {NULL, 0}};
    const char *expected = "is not a whole number";
    const char *flaw = parse_quantity(text, units, count, expected);
    if (flaw || *count > floor(*count))
        return flaw ? flaw : expected;
    return *count > 1e9 ? "is too large" : NULL;
}

static bool take_field(const char **text, size_t fewest, size_t most, bool last, long *field)
{
    size_t digits = strspn(*text, "0123456789");
    char next = (*text)[digits];
    if (digits < fewest || digits > most || (last ? next != '\0' : !next || !strchr("-/.", next)))
        return false;
    *field = strtol(*text, NULL, 10);
    *text += digits + 1;
    return true;
}

const char *parse_date(struct arena *arena, const char **text)
{
    const char *at = *text;
    long year, month, day;
    if (!take_field(&at, 4, 4, false, &year) || !take_field(&at, 1, 2, false, &month) ||
        !take_field(&at, 1, 2, true, &day))
        return "is not a date in the form YYYY-MM-DD";
    if (month < 1 || month > 12 || day < 1 || day > days_in_month(year, month))
        return "is not a day in the calendar";
    *text = arena_printf(arena, "%04ld-%02ld-%02ld", year, month, day);
    return NULL;
}
