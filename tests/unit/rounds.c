/* The sequential test and the engine, on made-up noise and with no process. */
#include "engine/bisect.h"
#include "engine/forecast.h"
#include "engine/samples.h"
#include "engine/stopping.h"
#include "harness/message.h"
#include "harness/schedstat.h"
#include "run/matching.h"
#include "run/series.h"
#include "support/build.h"
#include "support/random.h"

#include <stdlib.h>

TEST(evidence_is_a_fair_bet)
{
    /* Its mean over all outcomes of fair coins is 1, which is what Ville's inequality needs. */
    double mean = 0, ways = 1;
    for (size_t above = 0; above <= 30; above++) {
        mean += ways * sequential_sign_e_value(above, 30) / 0x1p30;
        ways *= (double)(30 - above) / (double)(above + 1);
    }
    ck_assert_double_eq_tol(mean, 1, 1e-9);
    ck_assert(sequential_sign_e_value(6, 6) < 40 && sequential_sign_e_value(7, 7) >= 40);
    ck_assert_uint_eq(sequential_test_among(8).rounds_to_reject, 11);
}

TEST(the_interval_excludes_a_limit_just_when_the_evidence_does)
{
    uint64_t state = 5;
    for (size_t count = 11; count < 120; count++) {
        struct numbers values = {0};
        size_t above = 0;
        double shift = 2 * random_normal(&state);
        for (size_t i = 0; i < count; i++) {
            PUSH(heap, &values, shift + random_normal(&state));
            above += values.items[i] > 0;
        }
        struct interval interval = sequential_one_way(sequential_test_among(8), &values);
        ck_assert((interval.lower > 0) == (sequential_sign_e_value(above, count) >= 800));
        ck_assert((interval.upper < 0) == (sequential_sign_e_value(count - above, count) >= 40));
    }
}

TEST(a_change_exactly_at_the_limit_is_seldom_cleared_early)
{
    uint64_t state = 14;
    size_t cleared = 0;
    for (int trial = 0; trial < 4000; trial++) {
        struct numbers values = {0};
        bool clear = false;
        while (!clear && values.count < 7) {
            PUSH(heap, &values, random_normal(&state));
            clear = values.count >= MIN_ROUNDS &&
                    sequential_one_way(sequential_test_among(1), &values).upper < 0;
        }
        cleared += clear;
    }
    ck_assert(cleared > 0 && cleared < 4000 / 40);
}

enum noise { HEAVY_TAILED, TWO_MODED, DRIFTING, QUIET };

/* A made-up machine. Each side takes 100 ns, and after `step_at` both percentages more. */
static struct {
    enum noise noise;
    uint64_t state;
    double drift, now_s;
    double typical_percent, mean_percent;
    double short_s;    /* added to each short round */
    double rare_share; /* that a long window adds on every side */
    size_t step_at, processes;
    const size_t *revision_indices; /* of the sides; NULL for 0 and 1 */
} world;

static double noise_factor(void)
{
    if (world.noise == HEAVY_TAILED)
        return exp(fmin(5, 0.02 * fabs(tan(M_PI * (random_unit(&world.state) - 0.5)))));
    if (world.noise == TWO_MODED)
        return (random_unit(&world.state) < 0.4 ? 1.6 : 1) *
               exp(0.005 * random_normal(&world.state));
    return world.noise == QUIET ? 1 : exp(world.drift + 0.005 * random_normal(&world.state));
}

static void pretend_to_measure(struct arena *arena, struct round *round, struct errors *errors)
{
    (void)arena, (void)errors;
    for (size_t position = 0; position < round->side_count; position++) {
        size_t side = round_get_side(round, position);
        bool is_later =
            (world.revision_indices ? world.revision_indices[side] : side) >= world.step_at;
        world.processes++;
        world.drift +=
            (0.001 + 0.002 * random_normal(&world.state)) * (world.drift < 1 ? 1 : -1000);
        for (size_t i = 0; i < round->requests.count; i++) {
            struct round_request *request = &round->requests.items[i];
            enum round_type type = request->benchmark->next_type;
            if (!request_is_pending(request, side))
                continue;
            double seconds = type == ROUND_LONG ? round->schedule->window_s : world.short_s + 0.001;
            double percent = type == ROUND_LONG ? world.mean_percent : world.typical_percent;
            double value = noise_factor() * (100 + (is_later ? percent : 0)) *
                           (type == ROUND_LONG ? 1 + world.rare_share : 1);
            request->results[side].is_complete = true;
            request->results[side].samples[type] = (struct sample){{value, value}, NAN, NAN};
            request->elapsed_s += seconds;
            world.now_s += seconds;
        }
    }
}

static double pretend_clock(void)
{
    return world.now_s;
}

static struct engine engine_of(const char *yaml, size_t sides, size_t count)
{
    struct engine engine = {.side_count = sides,
                            .schedule = schedule_from_policy(&config_of(yaml)->policy),
                            .test = sequential_test_among(2 * count),
                            .seed = random_next(&world.state),
                            .measure_round = pretend_to_measure,
                            .get_time_s = pretend_clock};
    struct programs *all = NEW(heap, struct programs, sides);
    for (size_t s = 0; s < sides; s++) {
        struct program *program = NEW(heap, struct program, 1);
        program->start_up_s = 0.05;
        for (size_t b = 0; b < count; b++)
            PUSH(heap, &program->benchmarks, (struct listed_benchmark){.name = TEXT("b%zu", b)});
        PUSH(heap, &all[s], program);
    }
    engine.benchmarks = matching_list_benchmarks(heap, all, sides);
    return engine;
}

static struct stopping_criteria create_criteria(const char *yaml)
{
    const struct policy *policy = &config_of(yaml)->policy;
    struct matcher matcher = matcher_new(heap, policy);
    struct standard *standard = NEW(heap, struct standard, 1);
    *standard = standard_for(policy, REPORT_RUN, TODAY);
    return (struct stopping_criteria){
        .limits = matcher_limits(&matcher,
                                 &(struct comparison){.name = "b0", .evidence = EVIDENCE_COMPARED}),
        .standard = standard};
}

static struct comparison compared(struct arena *arena, const struct engine *engine, size_t index)
{
    struct comparison comparison = comparison_new("b0", EVIDENCE_COMPARED, NULL);
    stopping_update_comparison(arena, engine, &engine->benchmarks.items[index], engine->context,
                               &comparison);
    return comparison;
}

static bool plan_as_run_does(struct engine *engine, size_t index)
{
    struct arena scratch = {0};
    struct benchmark *benchmark = &engine->benchmarks.items[index];
    struct comparison comparison = compared(&scratch, engine, index);
    struct next_action action = get_next_action(engine, benchmark, &comparison, engine->context);
    if (action.phase != PHASE_DONE)
        stopping_plan_round(benchmark, &comparison, engine->context, action);
    arena_free(&scratch);
    return action.phase != PHASE_DONE;
}

struct tally {
    size_t by[STATUS_COUNT], rounds[ROUND_TYPE_COUNT];
};

static struct tally run_suite(const char *yaml, size_t count)
{
    struct stopping_criteria criteria = create_criteria(yaml);
    struct engine engine = engine_of(yaml, RUN_SIDES, count);
    struct arena own = {0};
    struct tally tally = {0};
    world.step_at = HEAD;
    engine.plan_round = plan_as_run_does;
    engine.context = &criteria;
    engine_run(&own, &engine, &(struct errors){.arena = heap});
    for (size_t i = 0; i < count; i++) {
        struct comparison comparison = compared(&own, &engine, i);
        tally.by[judge(&own, &comparison, &criteria.limits, criteria.standard).status]++;
        for (enum round_type type = 0; type < ROUND_TYPE_COUNT; type++)
            tally.rounds[type] += engine.benchmarks.items[i].is_forward[type].count;
    }
    arena_free(&own);
    return tally;
}

/* Every benchmark has a rare cost, so that both tests are at work. SUITES=1000 makes this a
 * measurement, with up to 200 rounds, and prints it. */
TEST(both_tests_together_fail_at_most_one_suite_in_a_hundred_exactly_at_the_limit)
{
    const char *asked = getenv("SUITES");
    size_t suites = asked ? strtoul(asked, NULL, 10) : 34, total = 0;
    world.state = 6;
    world.typical_percent = world.mean_percent = 5;
    world.rare_share = 2;
    for (world.noise = 0; world.noise < QUIET; world.noise++) {
        size_t failed = 0;
        for (size_t suite = 0; suite < suites; suite++)
            failed += run_suite(asked ? "run: {max_rounds: 200}" : "run: {max_rounds: 30}", 20)
                          .by[STATUS_FAIL] > 0;
        if (asked)
            fprintf(stderr, "noise %d: %zu of %zu suites failed\n", world.noise, failed, suites);
        total += failed;
    }
    ck_assert_uint_le(total, QUIET * suites / 100);
}

TEST(a_change_well_over_the_limit_is_caught_under_the_same_noise)
{
    world.state = 7;
    world.typical_percent = world.mean_percent = 15;
    for (world.noise = 0; world.noise < QUIET; world.noise++)
        ck_assert_uint_ge(run_suite("", 100).by[STATUS_FAIL], 95);
}

TEST(a_cost_that_only_long_windows_show_is_caught)
{
    world.state = 8;
    world.mean_percent = 25;
    world.noise = DRIFTING;
    ck_assert_uint_eq(run_suite("", 50).by[STATUS_FAIL], 50);
}

TEST(an_unchanged_suite_shares_its_processes_and_takes_one_long_window_each)
{
    world.noise = QUIET;
    struct tally tally = run_suite("run: {window: 10ms}", 40);
    ck_assert(tally.by[STATUS_PASS] == 40 && tally.rounds[ROUND_SHORT] == 160 &&
              tally.rounds[ROUND_LONG] == 40);
    ck_assert_uint_eq(world.processes, 2 * (MIN_ROUNDS + 1));
}

TEST(a_benchmark_stops_once_more_rounds_would_not_change_its_status)
{
    static const struct {
        const char *yaml;
        double percent;
        size_t rounds, windows;
    } cases[] = {
        {"run: {min_rounds: 8}", 0, 8, 1},
        {"", 50, 9, 1},
        {"benchmarks: {b0: {ignore: true}}", 50, 4, 0},
        {"min_change: 60", 50, 4, 1},
        {"benchmarks: {b0: {waiver: {up_to: 60%, until: 2099-01-01}}}", 50, 9, 1},
        {"statistic: median", 0, 4, 0},
        {"statistic: mean", 0, 0, 4},
        {"benchmarks: {b0: {absolute_limit: 105}}", 0, 4, 4},
        {"benchmarks: {b0: {absolute_limit: 1s}}", 0, 4, 1},
    };
    world.noise = QUIET;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        world.typical_percent = world.mean_percent = cases[i].percent;
        struct tally tally = run_suite(cases[i].yaml, 1);
        ck_assert_msg(tally.rounds[ROUND_SHORT] == cases[i].rounds &&
                          tally.rounds[ROUND_LONG] == cases[i].windows,
                      "%s: %zu and %zu", cases[i].yaml, tally.rounds[ROUND_SHORT],
                      tally.rounds[ROUND_LONG]);
    }
    world.noise = DRIFTING;
    world.typical_percent = world.mean_percent = 0;
    ck_assert_uint_gt(run_suite("run: {precision: 0.3%}", 1).rounds[ROUND_SHORT], 20);
}

static double forecast_end_s;

static void note_forecast(struct engine *engine)
{
    if (engine->pass == 2 && !(forecast_end_s > 0))
        forecast_end_s = engine->measuring_s + forecast_remaining_s(engine);
}

TEST(after_two_short_rounds_the_forecast_is_within_a_factor_of_two_on_quiet_and_noisy_machines)
{
    struct stopping_criteria criteria = create_criteria("");
    world.short_s = 0.15;
    world.step_at = HEAD;
    for (unsigned trial = 0; trial < 2 * (QUIET + 1); trial++) {
        world.noise = trial / 2;
        world.typical_percent = world.mean_percent = trial % 2 ? 30 : 0;
        struct engine engine = engine_of("", RUN_SIDES, 60);
        engine.plan_round = plan_as_run_does;
        engine.context = &criteria;
        engine.show_progress = note_forecast;
        forecast_end_s = 0;
        engine_run(heap, &engine, &(struct errors){.arena = heap});
        ck_assert_msg(forecast_end_s > engine.measuring_s / 2 &&
                          forecast_end_s < 2 * engine.measuring_s,
                      "trial %u: %g s for %g", trial, forecast_end_s, engine.measuring_s);
    }
}

TEST(a_rows_two_times_and_its_change_agree)
{
    world.noise = TWO_MODED;
    struct stopping_criteria criteria = create_criteria("");
    struct engine engine = engine_of("", RUN_SIDES, 30);
    engine.plan_round = plan_as_run_does;
    engine.context = &criteria;
    engine_run(heap, &engine, &(struct errors){.arena = heap});
    for (size_t i = 0; i < 30; i++) {
        struct reading reading = compared(heap, &engine, i).by[STATISTIC_MEDIAN];
        ck_assert_double_eq_tol(percent_change(reading.baseline.estimate, reading.value.estimate),
                                reading.change_percent.estimate, 1e-9);
    }
}

static enum build_state states[64];
static const char *bisection_config;

static bool pretend_to_build(void *context, size_t place)
{
    (void)context;
    return (states[place] = place == 31 ? BROKEN : BUILT) == BUILT;
}

static const struct revision_set *measure_lineup(void *context, const size_t *revision_indices,
                                                 size_t count, const char *only,
                                                 bool (*plan_round)(struct engine *, size_t))
{
    struct revision_set *revision_set = NEW(heap, struct revision_set, 1);
    (void)context, (void)only;
    *revision_set = (struct revision_set){engine_of(bisection_config, count, 1),
                                          NEW(heap, size_t, count), STATISTIC_MEDIAN, 3};
    world.revision_indices =
        memcpy(revision_set->revision_indices, revision_indices, count * sizeof *revision_indices);
    revision_set->engine.plan_round = plan_round;
    revision_set->engine.context = revision_set;
    revision_set->engine.measuring_s = world.now_s;
    engine_run(heap, &revision_set->engine, &(struct errors){.arena = heap});
    return revision_set;
}

/* The span of commits that the one step is said to lie in. */
static const char *bisected(const char *yaml)
{
    struct revisions revisions = {NEW(heap, struct revision, 64), 64, 64};
    struct bisection bisection = {64, states, pretend_to_build, .measure = measure_lineup};
    struct trends trends = {.errors.arena = heap};
    memset(states, 0, sizeof states);
    bisection_config = yaml;
    world.now_s = 0;
    bisect(&bisection);
    series_collect(heap, bisection.known, &revisions, states, &trends);
    ck_assert_uint_eq(trends.series.items[0].steps.count, 1);
    struct step step = trends.series.items[0].steps.items[0];
    return TEXT("%zu..%zu", trends.points.items[step.before].place,
                trends.points.items[step.after].place);
}

TEST(a_bisection_that_runs_out_of_budget_keeps_what_it_learned)
{
    world.noise = QUIET;
    world.typical_percent = 15;
    world.step_at = 41;
    ck_assert_str_eq(bisected(""), "40..41");
    ck_assert_str_eq(bisected("run: {budget: 100ms}"), "32..47");
    ck_assert_str_eq(bisected("run: {budget: 25ms}"), "0..63");
}

TEST(each_pair_of_passes_has_both_orders_and_the_seed_picks_the_first)
{
    size_t leads = 0, agree = 0;
    for (size_t pass = 0; pass < 2000; pass += 2) {
        ck_assert(schedule_is_forward(1, pass) != schedule_is_forward(1, pass + 1));
        leads += schedule_is_forward(1, pass);
        agree += schedule_is_forward(1, pass) == schedule_is_forward(2, pass);
    }
    ck_assert(leads > 450 && leads < 550 && agree > 450 && agree < 550);
}

static bool allows_round(const char *yaml, size_t round_count, double spent_s, bool looks_slower)
{
    struct schedule schedule = schedule_from_policy(&config_of(yaml)->policy);
    struct round_progress progress = {.round_count = round_count,
                                      .rounds_to_reject = 11,
                                      .spent_s = spent_s,
                                      .looks_slower = looks_slower};
    return schedule_count_remaining_rounds(&schedule, progress, 1) > 0;
}

TEST(only_the_default_number_of_rounds_is_cut_for_a_slow_benchmark)
{
    const char *set = "run: {max_rounds: 90}";
    ck_assert(allows_round("", 999, 5, false) && !allows_round("", 1000, 5, false));
    ck_assert(allows_round("", 32, 500, false) && !allows_round("", 33, 500, false));
    ck_assert(allows_round(set, 89, 500, false) && !allows_round(set, 90, 1, false));
    ck_assert(!allows_round("", 33, 11, false) && allows_round("", 33, 59, true));
    ck_assert(!allows_round("", 33, 61, true));
}

TEST(a_large_slowdown_of_a_slow_benchmark_fails_in_four_rounds)
{
    world.noise = QUIET;
    world.short_s = 1;
    world.typical_percent = world.mean_percent = 200;
    struct tally tally = run_suite("", 8);
    ck_assert(tally.by[STATUS_FAIL] == 8 && tally.rounds[ROUND_SHORT] == 8 * MIN_ROUNDS);
}

TEST(long_samples_also_pass_what_only_short_ones_would_fail)
{
    world.noise = DRIFTING;
    world.typical_percent = 30;
    world.mean_percent = -20;
    ck_assert_uint_eq(run_suite("", 50).by[STATUS_PASS], 50);
}

TEST(interleaved_samples_cancel_a_shared_drift_and_pool_a_cost_in_every_fiftieth)
{
    struct numbers values[RUN_SIDES] = {0};
    struct sample results[RUN_SIDES];
    for (size_t i = 0; i < 100; i++) {
        PUSH(heap, &values[BASE], i < 50 ? 100 : 150);
        PUSH(heap, &values[HEAD], values[BASE].items[i] * (i % 50 ? 1 : 2));
    }
    /* Two interruptions, which count for nothing. */
    values[HEAD].items[1] = 9000;
    values[BASE].items[51] = 9000;
    samples_reduce_interleaved(heap, values, RUN_SIDES, 1, results);
    ck_assert_double_eq(results[HEAD].ns[STATISTIC_MEDIAN], results[BASE].ns[STATISTIC_MEDIAN]);
    samples_reduce_interleaved(heap, values, RUN_SIDES, 100, results);
    ck_assert_double_eq_tol(results[HEAD].ns[STATISTIC_MEDIAN] / results[BASE].ns[STATISTIC_MEDIAN],
                            50.0 / 49, 1e-9);
}

TEST(only_a_wait_for_the_processor_that_fell_in_the_timed_code_comes_off)
{
    struct schedstat waited = {.running_s = 0.6, .waiting_s = 0.4}, threaded = waited;
    threaded.others_s = 0.5;
    ck_assert_double_eq_tol(schedstat_get_own_fraction(waited, 1, 1), 0.6, 1e-9);
    ck_assert_double_eq(schedstat_get_own_fraction(waited, 1, 0.6), 1);
    ck_assert_double_eq(schedstat_get_own_fraction(waited, 1, 5), 1);
    ck_assert_double_eq(schedstat_get_own_fraction(threaded, 1, 1), 1);
    ck_assert(schedstat_is_cpu_bound(waited, 1) && !schedstat_is_cpu_bound(waited, 2) &&
              !schedstat_is_cpu_bound(threaded, 1));
}

#define PARSES(message, bytes)                                                                     \
    message_parse(heap, (const unsigned char *)(bytes), sizeof(bytes) - 1, message)

TEST(messages_take_every_width_of_number_and_any_name)
{
    struct message message;
    ck_assert(PARSES(&message, "\xa1\x73"
                               "MeasurementComplete"
                               "\xa2\x65"
                               "iters"
                               "\x83\x01\x18\x20\xf9\x40\x00"
                               "\x65"
                               "times"
                               "\x83\xf9\x00\x01\xfa\x3f\xc0\x00\x00\xfb\x40\x59\0\0\0\0\0\0"));
    ck_assert(message.iterations.items[1] == 32 && message.iterations.items[2] == 2);
    ck_assert(message.totals.items[0] == 0x1p-24 && message.totals.items[1] == 1.5 &&
              message.totals.items[2] == 100);
    ck_assert(PARSES(&message, "\xa1\x71"
                               "SkippingBenchmark"
                               "\xa1\x62"
                               "id"
                               "\xa3\x68"
                               "group_id"
                               "\x63"
                               "a\0."
                               "\x6b"
                               "function_id"
                               "\xf6\x69"
                               "value_str"
                               "\x61"
                               "7"));
    ck_assert_str_eq(message.benchmark.id, "a\\x00./7");
    ck_assert_str_eq(message.benchmark.pattern, "a\\x00\\./7");
}

TEST(a_message_that_is_cut_deep_huge_or_not_a_number_is_refused)
{
    struct message message;
    ck_assert(PARSES(&message, "\xa1\x66"
                               "Warmup"
                               "\xa0"));
    ck_assert(!PARSES(&message, "\xa1\x66"
                                "Warmup") &&
              !PARSES(&message, "\xa1\x66"
                                "Warmup"
                                "\xa0\0") &&
              !PARSES(&message, ""));
    ck_assert(!PARSES(&message, "\xa1\x66"
                                "Warmup"
                                "\x9b\xff\xff\xff\xff\xff\xff\xff\xff"));
    ck_assert(!PARSES(&message,
                      "\xa1\x66"
                      "Warmup"
                      "\x81\x81\x81\x81\x81\x81\x81\x81\x81\x81\x81\x81\x81\x81\x81\x81\x01"));
    ck_assert(!PARSES(&message, "\xa1\x73"
                                "MeasurementComplete"
                                "\xa2\x65"
                                "iters"
                                "\x81\x01\x65"
                                "times"
                                "\x81\xf9\x7e\x00"));
    ck_assert(!PARSES(&message, "\xa1\x73"
                                "MeasurementComplete"
                                "\xa2\x65"
                                "iters"
                                "\x81\x01\x65"
                                "times"
                                "\x80"));
}
