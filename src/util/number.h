/* Numbers as text. Each result is a value, so it needs no buffer: number_time(ns).text. */
#ifndef CRITGATE_UTIL_NUMBER_H
#define CRITGATE_UTIL_NUMBER_H

struct numeral {
    char text[48];
};

/* 15 significant digits without trailing zeros, for programs; "" if the number is not finite. */
struct numeral number_exact(double value);
/* As printf's %.Nf, for up to 6 decimals. */
struct numeral number_fixed(double value, int decimals);
/* Four significant digits. */
struct numeral number_short(double value);
/* "+52.00%", or "+∞%". */
struct numeral number_change(double percent);
/* "40.0%", with more decimals if the limit has them. */
struct numeral number_limit(double percent);

struct time_unit {
    const char *name;
    double ns;
};
/* The unit in which a time reads best. */
struct time_unit time_unit_for(double ns);
/* "202.9 ms". */
struct numeral number_time(double ns);
/* In `unit`, or as a time if that is NULL: "12", "0.5000", "202.9 ms". A unit is the user's text,
 * so it is left for the caller to escape and add. */
struct numeral number_in(double value, const char *unit);
/* "3 minutes": a span as people say it. */
struct numeral number_span(double seconds);
/* January is 1. */
long days_in_month(long year, long month);

#endif
