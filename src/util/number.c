#include "util/number.h"

#include "util/arena.h"

#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

static const double powers_of_ten[] = {1,    1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,  1e8,  1e9,
                                       1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19};

static struct numeral printed(const char *format, ...) PRINTF_LIKE(1, 2);
static struct numeral printed(const char *format, ...)
{
    struct numeral numeral;
    va_list args;
    va_start(args, format);
    vsnprintf(numeral.text, sizeof numeral.text, format, args);
    va_end(args);
    return numeral;
}

static struct numeral followed_by(struct numeral numeral, const char *suffix)
{
    size_t length = strlen(numeral.text), room = sizeof numeral.text - 1 - length;
    size_t size = strnlen(suffix, room);
    memcpy(numeral.text + length, suffix, size);
    numeral.text[length + size] = '\0';
    return numeral;
}

/* printf's exact arithmetic would be most of the cost of a large report, so this uses integers. */
static struct numeral digits_of(double value, int decimals)
{
    double scaled = fabs(value) * powers_of_ten[decimals];
    if (!(scaled < 1e18))
        return printed("%.15g", value);
    char digits[24];
    int count = 0;
    uint64_t whole = (uint64_t)llround(scaled);
    struct numeral numeral;
    char *end = numeral.text;
    if (value < 0 && whole)
        *end++ = '-';
    do
        digits[count++] = (char)('0' + whole % 10);
    while ((whole /= 10) || count <= decimals);
    while (count) {
        if (count == decimals)
            *end++ = '.';
        *end++ = digits[--count];
    }
    *end = '\0';
    return numeral;
}

struct numeral number_fixed(double value, int decimals)
{
    /* A half rounds up even from a hair below, so a value and its record print alike. */
    bool coarse = fabs(value) * powers_of_ten[decimals] < 1e10;
    return digits_of(coarse ? value * (1 + 1e-13) : value, decimals);
}

static int decimals_for(double value, int significant)
{
    int decimals = 0;
    while (decimals < 19 && fabs(value) * powers_of_ten[decimals] < powers_of_ten[significant - 1])
        decimals++;
    return decimals;
}

struct numeral number_exact(double value)
{
    if (!isfinite(value))
        return (struct numeral){""};
    if (value != 0 && (fabs(value) < 1e-5 || fabs(value) >= 1e15))
        return printed("%.15g", value);
    int decimals = decimals_for(value, 15);
    struct numeral numeral = digits_of(value, decimals);
    char *last = numeral.text + strlen(numeral.text) - 1;
    while (decimals && *last == '0')
        *last-- = '\0';
    if (*last == '.')
        *last = '\0';
    return numeral;
}

struct numeral number_short(double value)
{
    int decimals = decimals_for(value * 1.00005, 4);
    return number_fixed(value, decimals < 6 ? decimals : 6);
}

struct numeral number_change(double percent)
{
    struct numeral size = percent == INFINITY ? (struct numeral){"∞"} : number_fixed(percent, 2),
                   sign = {"+"};
    return followed_by(size.text[0] == '-' ? size : followed_by(sign, size.text), "%");
}

struct numeral number_limit(double percent)
{
    struct numeral numeral = number_exact(percent);
    return followed_by(numeral, strpbrk(numeral.text, ".e") ? "%" : ".0%");
}

struct time_unit time_unit_for(double ns)
{
    static const struct time_unit units[] = {
        {"ps", 1e-3}, {"ns", 1}, {"µs", 1e3}, {"ms", 1e6}, {"s", 1e9}};
    size_t at = 0;
    while (at + 1 < COUNT_OF(units) && ns * 1.00005 >= units[at + 1].ns)
        at++;
    return units[at];
}

struct numeral number_time(double ns)
{
    struct time_unit unit = time_unit_for(ns);
    if (ns == 0)
        return (struct numeral){"0 ns"};
    return followed_by(followed_by(number_short(ns / unit.ns), " "), unit.name);
}

struct numeral number_in(double value, const char *unit)
{
    if (!unit)
        return number_time(value);
    return value == floor(value) ? number_exact(value) : number_short(value);
}

struct numeral number_span(double seconds)
{
    static const struct {
        const char *name;
        double seconds;
    } units[] = {{"second", 1}, {"minute", 60}, {"hour", 3600}, {"day", 86400}};
    size_t at = 0;
    while (at + 1 < COUNT_OF(units) && seconds >= 2 * units[at + 1].seconds)
        at++;
    double count = fmax(1, round(seconds / units[at].seconds));
    return printed("%.0f %s%s", count, units[at].name, count == 1 ? "" : "s");
}

long days_in_month(long year, long month)
{
    if (month == 2)
        return year % 4 == 0 && (year % 100 != 0 || year % 400 == 0) ? 29 : 28;
    return month == 4 || month == 6 || month == 9 || month == 11 ? 30 : 31;
}
