#include "config/proposal.h"

#include "history/calibration.h"
#include "stats/order.h"
#include "util/escape.h"
#include "util/number.h"
#include "util/text.h"

/* The text is always one that parses. */
static const struct setting *make_setting(struct arena *arena, enum key key, const char *text)
{
    return setting_parse(arena, key, STRINGS(text), (struct origin){"calibrate", 0},
                         &(struct errors){.arena = arena});
}

static const struct setting *percent_setting(struct arena *arena, double percent)
{
    return make_setting(arena, KEY_REGRESSION_LIMIT, arena_printf(arena, "%.6g%%", percent));
}

static const struct setting *absolute_setting(struct arena *arena, const struct proposal *proposal)
{
    double ns = proposal->absolute_limit;
    struct time_unit unit = proposal->unit ? (struct time_unit){"", 1} : time_unit_for(ns);
    /* A count that has always been zero fails on any rise as it is. */
    if (ns <= 0)
        return NULL;
    return make_setting(arena, KEY_ABSOLUTE_LIMIT,
                        arena_printf(arena, "%.6g%s", ns / unit.ns,
                                     text_equal(unit.name, "µs") ? "us" : unit.name));
}

/* Leaves ignored benchmarks out, and clears the relative limits that the proposals will replace. */
static void make_room(struct arena *arena, struct policy *policy, struct comparisons *benchmarks)
{
    struct matcher all = matcher_new(arena, policy), replaced = matcher_new(arena, policy);
    for (size_t b = 0; b < benchmarks->count; b++) {
        struct comparison *benchmark = &benchmarks->items[b];
        if (setting_or(matcher_limits(&all, benchmark).of[KEY_IGNORE], 0) > 0)
            benchmark->evidence = EVIDENCE_STALE;
        if (benchmark->evidence == EVIDENCE_COMPARED)
            matcher_limits(&replaced, benchmark);
    }
    size_t kept = 0;
    for (size_t i = 0; i < policy->rules.count; i++) {
        struct rule rule = policy->rules.items[i];
        if (replaced.uses[i].matched)
            rule.limits.of[KEY_REGRESSION_LIMIT] = NULL;
        if (limits_has_setting(&rule.limits))
            policy->rules.items[kept++] = rule;
    }
    policy->rules.count = kept;
}

static const char *evidence_for(struct arena *arena, const struct proposal *proposal)
{
    const char *highest =
        escape_text(arena, ESCAPE_LOG, value_text(arena, proposal->highest, proposal->unit));
    if (!proposal->runs)
        return arena_printf(arena, "never compared; slowest %s", highest);
    return arena_printf(
        arena, "%zu run%s; highest lower bound %s; slowest %s; may miss a slowdown under %.0f%%",
        proposal->runs, plural(proposal->runs), number_change(proposal->highest_percent).text,
        highest, ceil(proposal->caught_percent));
}

static struct strings summarise(struct arena *arena, const struct run_group *group,
                                const struct calibration *calibration)
{
    struct strings lines = {0};
    struct numbers caught = {0};
    size_t runs = calibration->runs, odds = (runs + 1) / (1 + runs / 100);
    for (size_t i = 0; i < calibration->proposals.count; i++)
        if (calibration->proposals.items[i].runs)
            PUSH(arena, &caught, calibration->proposals.items[i].caught_percent);
    double typical = numbers_median(&caught);
    PUSH(arena, &lines, arena_printf(arena, "Records: %s.", run_group_describe(arena, group)));
    PUSH(arena, &lines,
         arena_printf(arena, "Noise: %zu runs%s.", runs,
                      calibration->same_commit
                          ? " that repeat a commit"
                          : arena_printf(arena, " across commits, less %zu real step%s",
                                         calibration->steps, plural(calibration->steps))));
    PUSH(arena, &lines,
         arena_printf(
             arena,
             "False alarms: %zu runs support a rate of about 1 in %zu unchanged suites (%.1f%%)%s.",
             runs, odds, 100 / (double)odds, runs < 99 ? "; 1% takes 99 runs" : ""));
    PUSH(arena, &lines,
         arena_printf(arena,
                      "Blind spot: the limits may miss a regression under %.0f%% in a typical "
                      "benchmark, and %.0f%% in the noisiest.",
                      ceil(typical), ceil(sorted_quantile(&caught, 1))));
    if (typical > 20 && group->kind == REPORT_CHECK)
        PUSH(arena, &lines,
             "This machine is too noisy for tight limits under `critgate check`; `critgate run` "
             "cancels such noise.");
    return lines;
}

bool config_propose(struct arena *arena, FILE *out, struct config *config,
                    const struct run_group *group, struct strings *summary, struct errors *errors)
{
    struct policy *policy = &config->policy;
    struct map comments = {0};
    struct comparisons benchmarks = run_group_get_benchmarks(arena, group);
    make_room(arena, policy, &benchmarks);
    struct policy user_policy = *policy;
    struct matcher matcher = matcher_new(arena, &user_policy);
    struct calibration found = calibrate(arena, group, &benchmarks);
    if (found.runs < MIN_CALIBRATION_RUNS)
        return fail(errors,
                    "calibrating takes at least %d runs with a comparison; these records have %zu",
                    MIN_CALIBRATION_RUNS, found.runs);
    *summary = summarise(arena, group, &found);
    policy->top[KEY_REGRESSION_LIMIT] = percent_setting(arena, found.default_percent);
    for (size_t i = 0; i < found.proposals.count; i++) {
        const struct proposal *proposal = &found.proposals.items[i];
        struct rule rule = {.pattern = proposal->name};
        rule.limits.of[KEY_REGRESSION_LIMIT] =
            proposal->runs ? percent_setting(arena, proposal->limit_percent) : NULL;
        /* An absolute limit that the user set is a requirement, so it is never raised. */
        struct limits user_limits = matcher_limits(&matcher, proposal->benchmark);
        if (proposal->absolute_limit < setting_or(user_limits.of[KEY_ABSOLUTE_LIMIT], INFINITY))
            rule.limits.of[KEY_ABSOLUTE_LIMIT] = absolute_setting(arena, proposal);
        PUSH(arena, &policy->rules, rule);
        *map_at(arena, &comments, proposal->name) =
            arena_copy(arena, evidence_for(arena, proposal));
    }
    fprintf(out, "# Limits from `critgate calibrate`.\n# %s\n\n",
            strings_join(arena, summary, "\n# "));
    config_write(out, config, &comments);
    return true;
}
