#include "run/run.h"

#include "gate/unused_rules.h"
#include "run/confirmation.h"
#include "run/explain.h"
#include "run/monitor.h"
#include "util/digest.h"
#include "util/escape.h"
#include "util/number.h"
#include "util/progress.h"

struct run_context {
    struct arena *arena;
    const struct run *run;
    struct report *report;
    struct measurement measurement;
    struct standard standards[MAX_CONFIGS];
    size_t selected_count;
    size_t test_count; /* comparisons that could fail, in all shards together */
};

static void exclude_benchmark(const struct benchmark *benchmark)
{
    for (size_t side = 0; side < RUN_SIDES; side++)
        if (benchmark->sides[side].listed)
            benchmark->sides[side].listed->is_excluded = true;
}

/* Add the benchmarks of this shard that the filter matches to the measurement. */
static void select_benchmarks(struct run_context *context)
{
    struct arena *arena = context->arena;
    const struct run *run = context->run;
    const struct benchmarks *all = &run->pairing->benchmarks;
    const struct policy *const policies[] = {run->gate.policy, run->gate.base_policy};
    struct matcher matchers[MAX_CONFIGS];
    struct criteria_set criteria = {.count = run->gate.base_policy ? 2 : 1};
    uint64_t suite_digest = 0;
    size_t sharded_count = 0;
    for (size_t c = 0; c < criteria.count; c++) {
        matchers[c] = matcher_new(arena, policies[c]);
        context->standards[c] = standard_for(policies[c], REPORT_RUN, run->gate.today);
        criteria.items[c].standard = &context->standards[c];
    }
    for (size_t i = 0; i < all->count; i++) {
        const struct benchmark *benchmark = &all->items[i];
        struct comparison comparison = measurement_create_comparison(run->pairing, benchmark);
        bool is_stale = comparison.evidence == EVIDENCE_STALE;
        bool is_selected = filter_matches(&run->gate.filter, comparison.name, comparison.bare_name);
        for (size_t c = 0; c < criteria.count; c++)
            criteria.items[c].limits = matcher_limits(&matchers[c], &comparison);
        if (is_selected)
            suite_digest = digest_text(suite_digest, comparison.name);
        else
            exclude_benchmark(benchmark);
        if (is_selected && comparison.evidence == EVIDENCE_COMPARED &&
            setting_or(criteria.items[0].limits.of[KEY_IGNORE], 0) == 0)
            context->test_count += benchmark->overlay.program ? 2 : 1;
        /* Removed benchmarks take no time, so the first shard has them all. */
        if (is_selected && run->shards) {
            is_selected = (is_stale ? 0 : sharded_count % run->shards) + 1 == run->shard;
            sharded_count += !is_stale;
        }
        context->selected_count += is_selected;
        if (is_selected)
            measurement_add(&context->measurement, benchmark, &criteria);
        else if (!is_stale)
            report_leave_out(arena, context->report, &comparison);
    }
    context->report->provenance.suite = digest_name(arena, suite_digest);
    /* A shard that happens to hold only new benchmarks is no sign of a gate comparing nothing. */
    context->report->allow_uncompared |= run->shards && context->test_count;
    if (run->shards > sharded_count && sharded_count)
        fail(&context->report->errors, "--shard: there are only %zu benchmarks for %zu shards",
             sharded_count, run->shards);
}

/* Only a base that has no benchmark at all makes this a first run. */
static void require_comparison(struct run_context *context)
{
    const struct pairing *pairing = context->run->pairing;
    struct report *report = context->report;
    size_t counts[EVIDENCE_COUNT] = {0}, in_base = 0;
    for (size_t i = 0; i < context->measurement.comparisons.count; i++)
        counts[context->measurement.comparisons.items[i].evidence]++;
    for (size_t i = 0; i < pairing->benchmarks.count; i++)
        in_base += pairing->benchmarks.items[i].sides[BASE].program != NULL;
    if (!pairing->benchmarks.count)
        fail(&report->errors, "no Criterion benchmark was found in the executables");
    else if (counts[EVIDENCE_COMPARED] || !context->measurement.comparisons.count ||
             (context->run->shards && context->test_count))
        return;
    else if (pairing->base_errors.count)
        PUSH(context->arena, &report->errors, pairing->base_errors.items[0]);
    else if (!counts[EVIDENCE_ALONE])
        fail(&report->errors,
             "the head lists none of the base's benchmarks, such as %s, so there is nothing to "
             "judge",
             quoted(context->arena, context->measurement.comparisons.items[0].name));
    else if (!report->allow_uncompared)
        fail(&report->errors, "no benchmark can be compared with the base, such as %s: %s%s",
             quoted(context->arena, context->measurement.comparisons.items[0].name),
             context->measurement.comparisons.items[0].note,
             in_base ? ""
                     : "\nthe base has no benchmarks; for a first run, pass --allow-no-baseline");
}

/* Report every error that does not depend on the numbers. */
static bool check_before_measuring(struct run_context *context)
{
    struct arena *arena = context->arena;
    struct report *report = context->report;
    const struct gate *gate = &context->run->gate;
    struct matcher matcher = matcher_new(arena, gate->policy);
    size_t max_rounds = context->measurement.engine.schedule.max_rounds,
           needed = context->measurement.engine.test.rounds_to_reject;
    rules_vouch(&matcher, &report->left_out);
    for (size_t i = 0; i < context->measurement.comparisons.count; i++)
        matcher_limits(&matcher, &context->measurement.comparisons.items[i]);
    require_comparison(context);
    if (context->run->pairing->benchmarks.count) {
        rules_demand_match(arena, &matcher, &context->measurement.comparisons, &report->errors);
        filter_demand_match(arena, &gate->filter, &context->measurement.comparisons,
                            &report->left_out, &report->errors);
    }
    if (max_rounds < needed)
        fail_at(&report->errors, gate->policy->top[KEY_MAX_ROUNDS]->origin,
                "%zu rounds could never fail a benchmark: with %zu in the suite, that takes %zu",
                max_rounds, context->test_count, needed);
    return !report->errors.count;
}

static void describe_measurement(const struct run_context *context)
{
    struct arena *arena = context->arena;
    const struct measurement *measurement = &context->measurement;
    const struct benchmarks *benchmarks = &measurement->engine.benchmarks;
    struct report *report = context->report;
    size_t round_count = 0, undecided_count = measurement->undecided.count;
    for (size_t i = 0; i < measurement->undecided.count; i++)
        report_add_undecided(arena, report, &measurement->undecided.items[i]);
    for (size_t i = 0; i < benchmarks->count; i++) {
        round_count += benchmarks->items[i].is_forward[ROUND_SHORT].count;
        undecided_count += process_interrupted() && benchmarks->items[i].stop_reason == STOP_NONE;
    }
    if (process_interrupted())
        fail(&report->errors, "interrupted, with %zu of %zu benchmark%s left undecided",
             undecided_count, context->selected_count, plural(context->selected_count));
    else if (undecided_count && !report->errors.count)
        PUSH(arena, &report->notes,
             arena_printf(arena, "--fail-fast left %zu benchmark%s undecided", undecided_count,
                          plural(undecided_count)));
    facts_add(arena, &report->heading, "rounds",
              arena_printf(arena, "%zu in %s, seed %llu", round_count,
                           number_time(report->provenance.measure_s * 1e9).text,
                           (unsigned long long)context->run->seed));
    if (context->run->pairing->base_errors.count)
        PUSH(arena, &report->notes,
             arena_printf(arena, "%s, so the head's benches were tried on its library",
                          context->run->pairing->base_errors.items[0].message));
}

void run_judge(struct arena *arena, const struct run *run, struct report *report)
{
    struct run_context context = {
        .arena = arena,
        .run = run,
        .report = report,
        .measurement = {.arena = arena,
                        .pairing = run->pairing,
                        .engine = monitor_create_engine(run->gate.policy, RUN_SIDES, run->seed),
                        .fails_fast = run->fail_fast,
                        .needs_times = run->needs_times}};
    struct measurement *measurement = &context.measurement;
    strings_append(arena, &report->notes, &run->pairing->notes);
    select_benchmarks(&context);
    /* Each benchmark may be tested on its short rounds and on its long ones. */
    measurement->engine.test = sequential_test_among(2 * context.test_count);
    if (!check_before_measuring(&context))
        return;
    if (!run->explains_all)
        measurement->confirmation_percent =
            confirmation_get_threshold_percent(arena, run->project, run->pairing);
    progress_say("%zu benchmark%s to measure", context.selected_count,
                 plural(context.selected_count));
    measurement_run(measurement, &report->notes, &report->errors);
    report->provenance.build_s += measurement->engine.preparing_s;
    report->provenance.measure_s = measurement->engine.measuring_s;
    confirmation_run(run->project, run->request, measurement, &report->provenance);
    describe_measurement(&context);
    report_judge(arena, report, &measurement->comparisons, &run->gate);
    explain_failures(arena, report, &measurement->engine.benchmarks, &measurement->comparisons,
                     run->explains_all);
}
