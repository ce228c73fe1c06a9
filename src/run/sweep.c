#include "run/sweep.h"

#include "engine/bisect.h"
#include "engine/engine.h"
#include "engine/revision_set.h"
#include "engine/samples.h"
#include "engine/schedule.h"
#include "harness/harness.h"
#include "run/build.h"
#include "run/explain.h"
#include "run/matching.h"
#include "run/monitor.h"
#include "run/programs.h"
#include "run/series.h"
#include "stats/sequential.h"
#include "util/number.h"
#include "util/progress.h"

struct sweep_context {
    struct arena *arena;
    struct sweep *sweep;
    struct programs *programs; /* for each revision */
    enum build_state *states;  /* likewise */
    struct side benches;       /* of --benches-from */
    struct strings
        skipped; /* bench targets that the newest revision shows the filter has no use for */
    size_t builds;
    double measuring_s;
    struct strings advice; /* from the latest measuring */
};

/* A bench target that does not build is a warning, and the others continue without it. */
static bool build_and_list(struct sweep_context *sweep_context, struct side *side,
                           struct programs *programs)
{
    struct arena *arena = sweep_context->arena;
    struct project *project = sweep_context->sweep->project;
    struct errors *warnings = &sweep_context->sweep->warnings;
    /* Sides are named by commit, so that a later sweep finds their builds. */
    side->name =
        arena_printf(arena, "%.12s%s", side->revision->commit, side->bench_donor ? "-over" : "");
    side->skipped_labels = sweep_context->skipped;
    if (!side_check_out(arena, project, side, warnings) ||
        !build_side(arena, project, side, true, warnings))
        return false;
    if (side->benches.failures.count)
        side_report_failure(arena, side, &side->benches.failures.items[0], warnings);
    bool listed = programs_of_side(arena, project, side, true, programs, warnings);
    return programs->count || (listed && !side->benches.failures.count);
}

static bool build(void *context, size_t at)
{
    struct sweep_context *sweep_context = context;
    struct arena *arena = sweep_context->arena;
    struct sweep *sweep = sweep_context->sweep;
    const struct revision *revision = &sweep->revisions.items[at];
    if (sweep_context->states[at] != UNTRIED || process_interrupted())
        return sweep_context->states[at] == BUILT;
    size_t warnings = sweep->warnings.count;
    struct side *side = NEW(arena, struct side, 1);
    *side = (struct side){.label = arena_printf(arena, "%.7s", revision->commit),
                          .revision = revision,
                          .bench_donor = sweep->benches_from ? &sweep_context->benches : NULL};
    progress_say("revision %zu%s: %s", ++sweep_context->builds,
                 sweep->bisect ? "" : arena_printf(arena, " of %zu", sweep->revisions.count),
                 revision_text(arena, revision));
    bool built = build_and_list(sweep_context, side, &sweep_context->programs[at]);
    if (process_interrupted())
        sweep->warnings.count = warnings;
    else
        sweep_context->states[at] = built ? BUILT : BROKEN;
    return sweep_context->states[at] == BUILT;
}

static const struct revision_set *measure(void *context, const size_t *revision_indices,
                                          size_t count, const char *only,
                                          bool (*plan_round)(struct engine *, size_t))
{
    struct sweep_context *sweep_context = context;
    struct arena *arena = sweep_context->arena;
    struct sweep *sweep = sweep_context->sweep;
    const struct policy *policy = sweep->project->policy;
    struct revision_set *revision_set = NEW(arena, struct revision_set, 1);
    struct programs *sides = NEW(arena, struct programs, count);
    struct engine *engine = &revision_set->engine;
    *revision_set = (struct revision_set){
        monitor_create_engine(policy, count, sweep->seed), NEW(arena, size_t, count),
        standard_for(policy, REPORT_RUN, NULL).statistic, sweep->min_step_percent};
    for (size_t i = 0; i < count; i++)
        sides[i] = sweep_context->programs[revision_set->revision_indices[i] = revision_indices[i]];
    struct benchmarks all = matching_list_benchmarks(arena, sides, count);
    for (size_t i = 0; i < all.count; i++)
        if (only ? text_equal(all.items[i].name, only)
                 : filter_matches(&sweep->filter, all.items[i].name, all.items[i].bare_name))
            PUSH(arena, &engine->benchmarks, all.items[i]);
    /* Each pair of neighbours could step up or down. */
    engine->test = sequential_test_among(2 * (count ? count - 1 : 0) * engine->benchmarks.count);
    engine->survives_failure = true;
    engine->plan_round = plan_round;
    engine->context = revision_set;
    engine->measuring_s = sweep_context->measuring_s;
    progress_say("measuring %zu benchmark%s on %zu revisions", engine->benchmarks.count,
                 plural(engine->benchmarks.count), count);
    sweep_context->advice = monitor_run_engine(arena, engine, &sweep->warnings);
    sweep_context->measuring_s = engine->measuring_s;
    return revision_set;
}

/* A misspelt filter is found before any measuring. */
static bool check_filter(struct sweep_context *sweep_context, struct errors *errors)
{
    struct benchmarks all = matching_list_benchmarks(sweep_context->arena, sweep_context->programs,
                                                     sweep_context->sweep->revisions.count);
    struct strings names = {0};
    for (size_t i = 0; i < all.count; i++) {
        PUSH(sweep_context->arena, &names, all.items[i].name);
        if (all.items[i].bare_name)
            PUSH(sweep_context->arena, &names, all.items[i].bare_name);
    }
    return !names.count || filter_demand_match(sweep_context->arena, &sweep_context->sweep->filter,
                                               NULL, &names, errors);
}

/* Causes are looked for only when the step is down to one commit. */
static void explain_step(struct arena *arena, const struct revision_set *revision_set,
                         const char *name, struct trends *trends)
{
    const struct benchmark *benchmark = revision_set->engine.benchmarks.items;
    while (benchmark <
               revision_set->engine.benchmarks.items + revision_set->engine.benchmarks.count &&
           !text_equal(benchmark->name, name))
        benchmark++;
    if (benchmark == revision_set->engine.benchmarks.items + revision_set->engine.benchmarks.count)
        return;
    for (size_t after = 1; after < revision_set->engine.side_count && !trends->explanation;
         after++) {
        const struct benchmark_side *earlier = &benchmark->sides[after - 1],
                                    *later = &benchmark->sides[after];
        struct reading reading = {.unit = benchmark->unit, .statistic = revision_set->statistic};
        if (revision_set->revision_indices[after] !=
                revision_set->revision_indices[after - 1] + 1 ||
            !earlier->program || !later->program ||
            revision_set_compare(revision_set, benchmark, after - 1, after,
                                 &reading.change_percent) != FINDING_STEP ||
            reading.change_percent.estimate < 0)
            continue;
        struct explanation *explanation = NEW(arena, struct explanation, 1);
        samples_fill_reading(
            &reading,
            &(struct rounds){.base = earlier->samples[revision_set_get_round_type(revision_set)],
                             .head = later->samples[revision_set_get_round_type(revision_set)]},
            revision_set->engine.test);
        *explanation = explain_benchmark(arena, earlier, later, &reading);
        trends->explained = name;
        trends->explanation = explanation;
    }
}

/* A bisection ends by measuring all that it built together. If that is cut short, what it had
 * already learned stands. */
static void measure_all(struct sweep_context *sweep_context, struct trends *trends)
{
    struct arena *arena = sweep_context->arena;
    struct sweep *sweep = sweep_context->sweep;
    size_t count = sweep->revisions.count, built = 0, *revision_indices = NEW(arena, size_t, count);
    struct bisection bisection = {count, sweep_context->states, build, measure,
                                  .context = sweep_context};
    if (sweep->bisect)
        bisect(&bisection);
    for (size_t at = 0; at < count; at++)
        if (sweep_context->states[at] == BUILT)
            revision_indices[built++] = at;
    const struct revision_set *revision_set =
        bisection.known && !bisection.name
            ? bisection.known
            : measure(sweep_context, revision_indices, built, NULL, revision_set_plan_round);
    revision_set = bisection.known && revision_set_is_incomplete(revision_set) ? bisection.known
                                                                               : revision_set;
    series_collect(arena, revision_set, &sweep->revisions, sweep_context->states, trends);
    strings_append(arena, &trends->notes, &sweep_context->advice);
    if (bisection.name) {
        facts_add(arena, &trends->heading, "bisected", bisection.name);
        explain_step(arena, revision_set, bisection.name, trends);
    }
    if (built < 2 && !process_interrupted())
        fail(&trends->errors, "%zu of the %zu revisions built, and a sweep needs two", built,
             count);
}

/* The newest revision goes first, as it shows which bench targets the filter needs. */
static bool build_first(struct sweep_context *sweep_context, struct errors *errors)
{
    struct sweep *sweep = sweep_context->sweep;
    size_t last = sweep->revisions.count - 1;
    struct programs *known = &sweep_context->programs[last];
    if (sweep->benches_from) {
        sweep_context->benches = (struct side){.label = "the revision of --benches-from",
                                               .revision = sweep->benches_from};
        known = NEW(sweep_context->arena, struct programs, 1);
        if (!build_and_list(sweep_context, &sweep_context->benches, known))
            return fail(errors, "--benches-from: %.7s does not build", sweep->benches_from->commit);
    } else {
        build(sweep_context, last);
    }
    sweep_context->skipped = programs_unneeded(sweep_context->arena, known, &sweep->filter);
    for (size_t at = 0; at <= last; at++)
        if (!sweep->bisect || at == 0 || at == last)
            build(sweep_context, at);
    return check_filter(sweep_context, errors);
}

void sweep_run(struct arena *arena, struct sweep *sweep, struct trends *trends)
{
    size_t count = sweep->revisions.count;
    struct sweep_context sweep_context = {arena, sweep, NEW(arena, struct programs, count),
                                          .states = NEW(arena, enum build_state, count)};
    if (build_first(&sweep_context, &trends->errors))
        measure_all(&sweep_context, trends);
    facts_add(arena, &trends->heading, "builds",
              arena_printf(arena, "%zu of %zu revisions", sweep_context.builds, count));
    facts_add(arena, &trends->heading, "rounds",
              arena_printf(arena, "%s, seed %llu, steps over %s",
                           number_time(sweep_context.measuring_s * 1e9).text,
                           (unsigned long long)sweep->seed,
                           number_limit(sweep->min_step_percent).text));
    if (process_interrupted())
        fail(&trends->errors, "interrupted");
    else if (!trends->series.count && !trends->errors.count)
        fail(&trends->errors, "no benchmark was measured");
}
