#include "gate/judge.h"

#include "stats/sequential.h"
#include "util/escape.h"
#include "util/number.h"

const char *const status_names[STATUS_COUNT] = {
    "error", "fail", "inconclusive", "waived", "stale", "uncompared", "ignored", "pass",
};

const char *const report_kind_names[REPORT_KIND_COUNT] = {"check", "run", "history", "sweep"};

struct standard standard_for(const struct policy *policy, enum report_kind kind, const char *today)
{
    return (struct standard){
        .regression_percent =
            setting_or(policy->top[KEY_REGRESSION_LIMIT], kind == REPORT_RUN ? 5 : 10),
        .statistic = (enum statistic)setting_or(
            policy->top[KEY_STATISTIC], kind == REPORT_RUN ? STATISTIC_MEDIAN : STATISTIC_MEAN),
        .fail_on = (unsigned)setting_or(policy->top[KEY_FAIL_ON], 0),
        .min_change = policy->top[KEY_MIN_CHANGE],
        .today = today,
    };
}

const struct reading *row_reading(const struct row *row)
{
    return &row->comparison->by[row->statistic];
}

static void explain(struct arena *arena, struct row *row, const char *format, ...)
    PRINTF_LIKE(3, 4);
static void explain(struct arena *arena, struct row *row, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    PUSH(arena, &row->reasons, arena_vprintf(arena, format, args));
    va_end(args);
}

static bool within_min_change(const struct row *row, const struct limits *limits)
{
    const struct reading *reading = row_reading(row);
    const struct setting *floor = limits->of[KEY_MIN_CHANGE];
    double rise = isinf(row->change_percent.estimate)
                      ? reading->value.estimate
                      : reading->baseline.estimate * row->change_percent.estimate / 100;
    return setting_or(floor, 0) > 0 && !(reading->unit && setting_is_time(floor)) &&
           !exceeds(rise, floor->number);
}

const char *limits_misfit(struct arena *arena, const struct limits *limits,
                          const struct standard *standard, const char *unit)
{
    static const enum key keys[] = {KEY_ABSOLUTE_LIMIT, KEY_MIN_CHANGE};
    for (size_t i = 0; unit && i < COUNT_OF(keys); i++) {
        const struct setting *setting = limits->of[keys[i]];
        /* A time at the top level is for the suite's other benchmarks. */
        if (setting != standard->min_change && setting_is_time(setting))
            return arena_printf(arena,
                                "%s %s (%s) is a time, and this benchmark counts %s, so it guards "
                                "nothing; write a bare number",
                                key_table[keys[i]].name, setting_text(setting),
                                origin_text(arena, setting->origin), quoted(arena, unit));
    }
    return NULL;
}

static double work_declared(const struct comparison *comparison, enum work work)
{
    const struct throughput *all = &comparison->throughput;
    return work == WORK_BYTES ? all->bytes : work == WORK_BITS ? all->bits : all->elements;
}

double throughput_limit_ns(const struct setting *floor, const struct comparison *comparison)
{
    if (!floor || comparison->by[STATISTIC_MEAN].unit)
        return NAN;
    double work = work_declared(comparison, floor->rate_unit->work);
    return work > 0 ? 1e9 * work / floor->number : NAN;
}

const char *throughput_at(struct arena *arena, const struct setting *floor,
                          const struct comparison *comparison, double ns)
{
    const struct rate_unit *unit = floor->rate_unit;
    double rate = 1e9 * work_declared(comparison, unit->work) / ns;
    return arena_printf(arena, "%s %s", number_short(rate / unit->scale).text, unit->name);
}

const char *throughput_misfit(struct arena *arena, const struct limits *limits,
                              const struct comparison *comparison)
{
    const struct setting *floor = limits->of[KEY_MIN_THROUGHPUT];
    if (!floor || !isnan(throughput_limit_ns(floor, comparison)))
        return NULL;
    const char *unit = comparison->by[STATISTIC_MEAN].unit, *instead = "declares no throughput";
    for (enum work work = 0; work < WORK_COUNT; work++)
        if (work_declared(comparison, work) > 0)
            instead = arena_printf(arena, "declares %s", work_names[work]);
    return arena_printf(
        arena,
        "min_throughput %s (%s) is in %s a second, and this benchmark %s, so it guards nothing",
        setting_text(floor), origin_text(arena, floor->origin), work_names[floor->rate_unit->work],
        unit ? arena_printf(arena, "counts %s", quoted(arena, unit)) : instead);
}

static enum status judge_regression(struct arena *arena, struct row *row,
                                    const struct setting *waiver, const char *today)
{
    const char *const *words = waiver ? waiver->words.items : NULL;
    bool expired = waiver && waiver_expired(waiver, today);
    if (waiver && !expired && !exceeds(row->change_percent.lower, waiver->number)) {
        explain(arena, row, "waived up to %s until %s%s%s", number_limit(waiver->number).text,
                words[WAIVER_UNTIL], *words[WAIVER_REASON] ? ": " : "", words[WAIVER_REASON]);
        return STATUS_WAIVED;
    }
    row->regressed = true;
    explain(arena, row, "regression: confidence interval lower bound %s EXCEEDS %s limit",
            number_change(row->change_percent.lower).text, number_limit(row->limit_percent).text);
    if (expired)
        explain(arena, row, "waiver: expired on %s", words[WAIVER_UNTIL]);
    else if (waiver)
        explain(arena, row, "waiver: covers only up to %s", number_limit(waiver->number).text);
    return STATUS_FAIL;
}

/* A benchmark regresses only if even the kindest reading of its measurement breaks the limit. */
static enum status judge_change(struct arena *arena, struct row *row, const struct limits *limits,
                                const char *today)
{
    if (!exceeds(row->change_percent.upper, row->limit_percent))
        return STATUS_PASS;
    if (within_min_change(row, limits)) {
        explain(arena, row, "the slowdown is within the min_change of %s",
                value_text(arena, limits->of[KEY_MIN_CHANGE]->number, row_reading(row)->unit));
        return STATUS_PASS;
    }
    /* Too few rounds give no lower bound that could convict. */
    if (row_reading(row)->provisional && exceeds(row->change_percent.lower, row->limit_percent))
        row->change_percent.lower = -100;
    const double *one_unit_percent = row->comparison->one_unit_percent;
    if (exceeds(row->change_percent.lower, row->limit_percent) && one_unit_percent &&
        !exceeds(*one_unit_percent, row->limit_percent)) {
        explain(arena, row,
                "%s as the profile builds it, but %s in one codegen unit: the edit changed what "
                "the compiler inlines",
                number_change(row->change_percent.estimate).text,
                number_change(*one_unit_percent).text);
        return STATUS_INCONCLUSIVE;
    }
    if (exceeds(row->change_percent.lower, row->limit_percent))
        return judge_regression(arena, row, limits->of[KEY_WAIVER], today);
    explain(arena, row, "the interval reaches above the %s limit",
            number_limit(row->limit_percent).text);
    return STATUS_INCONCLUSIVE;
}

static bool can_judge_reading(const struct comparison *comparison, enum statistic statistic)
{
    const struct reading *reading = &comparison->by[statistic];
    if (!reading_has_value(reading) || comparison->evidence != EVIDENCE_COMPARED)
        return reading_has_value(reading);
    /* The long rounds that only validate short ones are too few for an interval. */
    bool has_interval = statistic != STATISTIC_MEAN || !comparison->windows ||
                        rounds_count_pairs(comparison->windows) >= MIN_ROUNDS;
    return has_interval && reading_has_change(reading);
}

/* Why the numbers cannot be judged, or NULL. No source can get a NAN past this. */
static const char *flaw_in(struct arena *arena, const struct row *row)
{
    const struct comparison *comparison = row->comparison;
    const struct reading *reading = row_reading(row);
    if (comparison->evidence == EVIDENCE_BROKEN)
        return comparison->note ? comparison->note : "the result cannot be read";
    if (comparison_was_skipped(comparison) && !isnan(row->least_time_limit) &&
        isnan(reading->value.estimate))
        return "it is the same code and was not timed, so its absolute limit cannot be checked; "
               "run it again under this limit";
    if (reading->flaw || comparison_was_skipped(comparison))
        return reading->flaw;
    enum statistic other = row->statistic == STATISTIC_MEAN ? STATISTIC_MEDIAN : STATISTIC_MEAN;
    if (comparison->rounds && !can_judge_reading(comparison, row->statistic) &&
        can_judge_reading(comparison, other))
        return arena_printf(arena,
                            "the run compared only its %s, so there is no %s to judge; run it "
                            "again with --statistic %s",
                            statistic_names[other], statistic_names[row->statistic],
                            statistic_names[row->statistic]);
    if (!reading_has_value(reading))
        return reading->unit ? "its value is missing or negative"
                             : "its time is not a positive number";
    if (comparison->evidence == EVIDENCE_COMPARED && !reading_has_change(reading))
        return "its change is not a number";
    return NULL;
}

/* The mean of long windows, where it has a say beside the median; else NULL. */
static const struct reading *windows_of(const struct comparison *comparison,
                                        const struct limits *limits)
{
    const struct reading *mean = &comparison->by[STATISTIC_MEAN];
    return comparison->windows && !limits->of[KEY_STATISTIC] && !mean->flaw &&
                   reading_has_value(mean)
               ? mean
               : NULL;
}

/* A median is blind to a cost that comes in fewer than half of the samples. */
static enum status judge_both(struct arena *arena, struct row *row, const struct limits *limits,
                              const char *today)
{
    const struct reading *mean = windows_of(row->comparison, limits);
    static const char doubt[] = "long windows hint at a cost that short rounds do not show";
    struct row on_mean = *row;
    on_mean.reasons.capacity = on_mean.reasons.count; /* so that the two lists grow apart */
    enum status status = judge_change(arena, row, limits, today);
    if (limits->of[KEY_STATISTIC] || row->statistic == STATISTIC_MEAN || status == STATUS_FAIL)
        return status;
    if (!mean || !reading_has_change(mean)) {
        if (status != STATUS_PASS || !row->comparison->mean_in_doubt)
            return status;
        explain(arena, row, "%s", doubt);
        return STATUS_INCONCLUSIVE;
    }
    on_mean.statistic = STATISTIC_MEAN;
    on_mean.by_windows = true;
    on_mean.change_percent = mean->change_percent;
    enum status mean_status = judge_change(arena, &on_mean, limits, today);
    if (mean_status == STATUS_FAIL || (mean_status == STATUS_WAIVED && status != STATUS_WAIVED)) {
        explain(arena, &on_mean,
                "long windows show a cost that short rounds do not: the median moved %s",
                number_change(row->change_percent.estimate).text);
    } else if (status == STATUS_PASS && row->comparison->mean_in_doubt) {
        explain(arena, &on_mean, "%s", doubt);
        mean_status = STATUS_INCONCLUSIVE;
    } else {
        return status;
    }
    *row = on_mean;
    return mean_status;
}

static bool breaks_absolute_limit(struct arena *arena, struct row *row, const struct limits *limits)
{
    const struct reading *mean = windows_of(row->comparison, limits),
                         *reading = mean ? mean : row_reading(row);
    const char *unit = reading->unit ? arena_printf(arena, " %s", reading->unit) : "ns";
    const char *source = reading == row_reading(row) ? "" : ", on the mean of long windows";
    const struct setting *floor = limits->of[KEY_MIN_THROUGHPUT];
    double value = reading->value.estimate;
    if (exceeds(value, row->absolute_limit))
        explain(arena, row, "absolute: %s%s EXCEEDS %s%s limit%s", number_fixed(value, 2).text,
                unit, number_exact(row->absolute_limit).text, unit, source);
    if (exceeds(value, throughput_limit_ns(floor, row->comparison)))
        explain(arena, row, "throughput: %s is BELOW %s limit%s",
                throughput_at(arena, floor, row->comparison, value), row->min_throughput, source);
    return exceeds(value, row->least_time_limit);
}

/* Return the status of a row whose sides did different work, given the status of its change. */
static enum status judge_different_work(struct arena *arena, struct row *row, enum status status)
{
    const char *work_change = arena_copy(arena, number_change(row->comparison->work_percent).text);
    if (status == STATUS_FAIL || status == STATUS_WAIVED) {
        explain(arena, row,
                "its declared throughput changed by %s, and both its time and its time per unit "
                "exceed the limit",
                work_change);
        return status;
    }
    explain(arena, row,
            "its declared throughput changed by %s, so the two sides did different work",
            work_change);
    return STATUS_UNCOMPARED;
}

static enum status judge_status(struct arena *arena, struct row *row, const struct limits *limits,
                                const struct standard *standard)
{
    const struct comparison *comparison = row->comparison;
    bool stale = comparison->evidence == EVIDENCE_STALE;
    const char *flaw = stale ? NULL : flaw_in(arena, row);
    if (!stale && !flaw)
        flaw = limits_misfit(arena, limits, standard, row_reading(row)->unit);
    if (!stale && !flaw)
        flaw = throughput_misfit(arena, limits, comparison);
    if (flaw || comparison->note)
        PUSH(arena, &row->reasons, flaw ? flaw : comparison->note);
    if (setting_or(limits->of[KEY_IGNORE], 0) != 0)
        return STATUS_IGNORED;
    if (flaw || stale)
        return flaw ? STATUS_ERROR : STATUS_STALE;

    enum status status = comparison->same_code ? STATUS_PASS : STATUS_UNCOMPARED;
    if (comparison->same_code)
        explain(arena, row, "same code");
    if (comparison->evidence == EVIDENCE_COMPARED && !comparison_was_skipped(comparison))
        status = judge_both(arena, row, limits, standard->today);
    if (comparison_has_different_work(comparison))
        status = judge_different_work(arena, row, status);
    else if (comparison->work_percent != 0)
        explain(arena, row, "compared per unit of its throughput, which changed by %s",
                number_change(comparison->work_percent).text);
    return breaks_absolute_limit(arena, row, limits) ? STATUS_FAIL : status;
}

struct row judge(struct arena *arena, const struct comparison *comparison,
                 const struct limits *limits, const struct standard *standard)
{
    struct row row = {
        .comparison = comparison,
        .statistic = (enum statistic)setting_or(limits->of[KEY_STATISTIC], standard->statistic),
        .limit_percent = setting_or(limits->of[KEY_REGRESSION_LIMIT], standard->regression_percent),
        .absolute_limit = setting_or(limits->of[KEY_ABSOLUTE_LIMIT], NAN),
        .min_throughput = setting_text(limits->of[KEY_MIN_THROUGHPUT]),
    };
    row.least_time_limit =
        fmin(row.absolute_limit, throughput_limit_ns(limits->of[KEY_MIN_THROUGHPUT], comparison));
    /* With nothing to compare, it may have had only long windows. */
    if (windows_of(comparison, limits) && isnan(row_reading(&row)->value.estimate) &&
        (comparison_was_skipped(comparison) || comparison->evidence == EVIDENCE_ALONE))
        row.statistic = STATISTIC_MEAN;
    if (comparison->windows_decide && windows_of(comparison, limits)) {
        row.statistic = STATISTIC_MEAN;
        row.by_windows = true;
        explain(arena, &row, "judged on long samples, because short ones disagree with them");
    }
    row.change_percent = row_reading(&row)->change_percent;
    row.status = judge_status(arena, &row, limits, standard);
    row.fails_gate = row.status == STATUS_FAIL || (standard->fail_on >> row.status & 1U);
    return row;
}
