#include "gate/remedy.h"

#include "util/number.h"
#include "util/text.h"

#include <stdlib.h>

enum { WAIVER_DAYS = 30 };

static const char *days_after(struct arena *arena, const char *date, long days)
{
    long year = strtol(date, NULL, 10), month = strtol(date + 5, NULL, 10),
         day = strtol(date + 8, NULL, 10) + days;
    while (day > days_in_month(year, month)) {
        day -= days_in_month(year, month);
        year += month / 12;
        month = month % 12 + 1;
    }
    return arena_printf(arena, "%04ld-%02ld-%02ld", year, month, day);
}

/* The next number of three digits above a positive one, or with a `direction` of -1 below it. */
static double just_past(double value, int direction)
{
    double step = pow(10, floor(log10(value)) - 2);
    return direction * (floor(direction * value / step + 1e-9) + 1) * step;
}

static struct setting *setting_of(struct arena *arena, double number, double scale,
                                  const char *unit)
{
    struct setting *setting = NEW(arena, struct setting, 1);
    setting->number = number * scale;
    PUSH(arena, &setting->words, arena_printf(arena, "%s%s", number_exact(number).text, unit));
    return setting;
}

static struct setting *percent_above(struct arena *arena, struct interval change)
{
    return setting_of(arena, floor(isfinite(change.upper) ? change.upper : change.estimate) + 1, 1,
                      "%");
}

static const struct setting *waiver_for(struct arena *arena, const struct row *row,
                                        const struct setting *old, const char *today)
{
    struct setting *waiver = percent_above(arena, row->change_percent);
    PUSH(arena, &waiver->words, days_after(arena, today, WAIVER_DAYS));
    PUSH(arena, &waiver->words, old ? old->words.items[WAIVER_REASON] : "");
    return waiver;
}

/* With long windows, an absolute limit may be held against their mean. */
static double highest_value(const struct row *row)
{
    struct interval own = row_reading(row)->value,
                    mean =
                        row->comparison->windows ? row->comparison->by[STATISTIC_MEAN].value : own;
    return fmax(fmax(own.estimate, own.upper), fmax(mean.estimate, mean.upper));
}

static const struct setting *value_above(struct arena *arena, const struct row *row)
{
    double value = highest_value(row);
    if (row_reading(row)->unit && value == floor(value))
        return setting_of(arena, value, 1, ""); /* a whole count repeats exactly */
    struct time_unit unit =
        row_reading(row)->unit ? (struct time_unit){"", 1} : time_unit_for(value);
    return setting_of(arena, just_past(value / unit.ns, 1), unit.ns,
                      text_equal(unit.name, "µs") ? "us" : unit.name);
}

static const struct setting *rate_below(struct arena *arena, const struct row *row,
                                        const struct setting *old)
{
    const struct rate_unit *unit = old->rate_unit;
    double rate = old->number * throughput_limit_ns(old, row->comparison) / highest_value(row);
    struct setting *setting = setting_of(arena, just_past(rate / unit->scale, -1), unit->scale,
                                         arena_printf(arena, " %s", unit->name));
    setting->rate_unit = unit;
    return setting;
}

/* Whether dropping `key` takes away one of the reasons why the row fails. */
static bool fails_on(struct arena *arena, const struct row *row, struct limits limits,
                     const struct standard *standard, enum key key)
{
    limits.of[key] = NULL;
    return judge(arena, row->comparison, &limits, standard).reasons.count < row->reasons.count;
}

/* Loosens one limit that the row breaks. False if it breaks none. */
static bool loosen(struct arena *arena, const struct comparison *comparison, struct limits *limits,
                   const struct standard *standard)
{
    struct row row = judge(arena, comparison, limits, standard);
    const struct setting **of = limits->of;
    bool unsure = row.status == STATUS_INCONCLUSIVE && row.fails_gate &&
                  exceeds(row.change_percent.upper, row.limit_percent);
    if ((row.regressed || unsure) && isinf(row.change_percent.estimate))
        of[KEY_MIN_CHANGE] = value_above(arena, &row); /* no percentage covers a rise from zero */
    else if (row.regressed)
        of[KEY_WAIVER] = waiver_for(arena, &row, of[KEY_WAIVER], standard->today);
    else if (unsure)
        of[KEY_REGRESSION_LIMIT] =
            percent_above(arena, row.change_percent); /* waivers cover only regressions */
    else if (row.status != STATUS_FAIL)
        return false;
    else if (fails_on(arena, &row, *limits, standard, KEY_ABSOLUTE_LIMIT))
        of[KEY_ABSOLUTE_LIMIT] = value_above(arena, &row);
    else if (of[KEY_MIN_THROUGHPUT])
        of[KEY_MIN_THROUGHPUT] = rate_below(arena, &row, of[KEY_MIN_THROUGHPUT]);
    return true;
}

/* One limit can hide another, so the judge says when it is enough. */
static bool remedy_row(struct arena *arena, const struct row *row, struct limits old,
                       const struct standard *standard, struct limits *changed)
{
    struct limits limits = old;
    for (size_t step = 0; step < LIMIT_KEY_COUNT; step++)
        if (!loosen(arena, row->comparison, &limits, standard))
            break;
    for (size_t key = 0; key < LIMIT_KEY_COUNT; key++)
        changed->of[key] = limits.of[key] == old.of[key] ? NULL : limits.of[key];
    return limits_has_setting(changed);
}

struct policy remedies_for(struct arena *arena, const struct report *report,
                           const struct policy *policy, const char *today)
{
    struct policy remedies = {0};
    struct standard standard = standard_for(policy, report->kind, today);
    struct matcher matcher = matcher_new(arena, policy);
    for (size_t i = 0; i < report->rows.count; i++) {
        const struct row *row = &report->rows.items[i];
        struct rule rule = {.pattern = row->comparison->name};
        if (row->fails_gate && remedy_row(arena, row, matcher_limits(&matcher, row->comparison),
                                          &standard, &rule.limits))
            PUSH(arena, &remedies.rules, rule);
    }
    return remedies;
}
