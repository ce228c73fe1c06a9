#include "gate/lint.h"

#include "gate/unused_rules.h"
#include "util/escape.h"
#include "util/map.h"

static const double near_share = 0.8;

static void check_fit(struct arena *arena, struct lint *lint, const struct lint_row *benchmark)
{
    const struct setting *limit = benchmark->limits.of[KEY_ABSOLUTE_LIMIT];
    const char *misfit = limits_misfit(arena, &benchmark->limits, &lint->standard, benchmark->unit);
    if (misfit)
        fail(&lint->errors, "%s: %s", quoted(arena, benchmark->name), misfit);
    else if (limit && benchmark->value >= near_share * limit->number)
        fail_at(
            &lint->warnings, limit->origin, "%s last took %s, which %s its absolute limit of %s",
            quoted(arena, benchmark->name), value_text(arena, benchmark->value, benchmark->unit),
            exceeds(benchmark->value, limit->number) ? "exceeds" : "is within 20% of",
            value_text(arena, limit->number, benchmark->unit));
}

/* A bare name does not say what work its benchmark declares. */
static void check_throughput(struct arena *arena, struct lint *lint, const struct lint_row *row,
                             const struct comparison *benchmark)
{
    const struct setting *floor = row->limits.of[KEY_MIN_THROUGHPUT];
    const char *misfit = throughput_misfit(arena, &row->limits, benchmark);
    double limit_ns = throughput_limit_ns(floor, benchmark);
    if (misfit && !isnan(row->value) && setting_or(row->limits.of[KEY_IGNORE], 0) == 0)
        fail(&lint->errors, "%s: %s", quoted(arena, row->name), misfit);
    else if (row->value >= near_share * limit_ns)
        fail_at(&lint->warnings, floor->origin,
                "%s last ran at %s, which is %s its min_throughput of %s", quoted(arena, row->name),
                throughput_at(arena, floor, benchmark, row->value),
                exceeds(row->value, limit_ns) ? "below" : "near", setting_text(floor));
}

/* The results of a `run` have its commands already. */
static struct comparisons with_commands(struct arena *arena, const struct comparisons *benchmarks,
                                        const struct strings *commands)
{
    struct comparisons all = {benchmarks->items, benchmarks->count, benchmarks->count};
    struct map measured = {0};
    for (size_t i = 0; commands->count && i < all.count; i++)
        if (all.items[i].evidence != EVIDENCE_STALE)
            map_add(arena, &measured, all.items[i].name);
    for (size_t i = 0; i < commands->count; i++)
        if (!map_get(&measured, commands->items[i]))
            PUSH(arena, &all, comparison_new(commands->items[i], EVIDENCE_ALONE, NULL));
    return all;
}

void lint_policy(struct arena *arena, struct lint *lint, struct comparisons *benchmarks,
                 const struct gate *gate)
{
    struct matcher matcher = matcher_new(arena, gate->policy);
    bool any_fresh = false;
    lint->standard = standard_for(gate->policy, REPORT_CHECK, gate->today);
    for (size_t i = 0; i < benchmarks->count; i++)
        any_fresh |= benchmarks->items[i].evidence != EVIDENCE_STALE;
    for (size_t i = 0; i < benchmarks->count && !any_fresh; i++)
        benchmarks->items[i].evidence = EVIDENCE_ALONE;
    struct comparisons all = with_commands(arena, benchmarks, &gate->commands);

    for (size_t i = 0; i < all.count; i++) {
        const struct comparison *benchmark = &all.items[i];
        struct limits limits = matcher_limits(&matcher, benchmark);
        if (benchmark->evidence == EVIDENCE_STALE)
            continue;
        size_t statistic = (size_t)setting_or(limits.of[KEY_STATISTIC], lint->standard.statistic);
        struct lint_row row = {benchmark->name, limits, benchmark->by[statistic].value.estimate,
                               benchmark->by[statistic].unit};
        PUSH(arena, &lint->benchmarks, row);
        check_fit(arena, lint, &row);
        check_throughput(arena, lint, &row, benchmark);
    }
    if (benchmarks->count || gate->commands.count)
        rules_demand_match(arena, &matcher, &all, &lint->errors);
    rules_warn_idle(arena, &matcher, gate->today, &lint->warnings);
}
