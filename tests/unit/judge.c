#include "support/build.h"

#define STATUS(yaml, comparison, wanted)                                                           \
    ck_assert_str_eq(status_names[judged(yaml, comparison).status], wanted)

static const char *reasons(const char *yaml, const struct comparison *comparison)
{
    struct row row = judged(yaml, comparison);
    return strings_join(heap, &row.reasons, "\n");
}

TEST(noisy_change_straddling_the_limit_is_not_a_regression)
{
    const struct comparison *noisy = changed("a", 1e6, 31.59, 25, 38);
    STATUS("regression_limit: 8%", noisy, "fail");
    STATUS("regression_limit: 30%", noisy, "inconclusive");
    STATUS("regression_limit: 40%", noisy, "pass");
    ck_assert(!judged("regression_limit: 30%", noisy).fails_gate);
}

TEST(equal_to_a_limit_is_not_above_it_even_after_rounding)
{
    STATUS("", changed("a", 1100, 10, 10, 100 * (1100.0 / 1000 - 1)), "pass");
    STATUS("", changed("a", 1100, 11, 100 * (1100.0 / 1000 - 1), 12), "inconclusive");
    STATUS("", changed("a", 1100, 11, 10.0001, 12), "fail");
    STATUS("", changed("a", 1100, 10, 9, 10.0001), "inconclusive");
    STATUS("benchmarks: {a: {absolute_limit: 0.0011ms}}", changed("a", 1100, 0, 0, 0), "pass");
    STATUS("benchmarks: {a: {absolute_limit: 1099.99}}", changed("a", 1100, 0, 0, 0), "fail");
}

TEST(the_two_limits_are_independent)
{
    const char *yaml = "regression_limit: 40%\nbenchmarks: {a: {absolute_limit: 200ms}}";
    ck_assert_str_eq(reasons(yaml, changed("a", 250e6, 1, 0, 2)),
                     "absolute: 250000000.00ns EXCEEDS 200000000ns limit");
    ck_assert(!judged(yaml, changed("a", 250e6, 1, 0, 2)).regressed);
    ck_assert_str_eq(reasons(yaml, changed("a", 1e6, 52, 48.1, 55.9)),
                     "regression: confidence interval lower bound +48.10% EXCEEDS 40.0% limit");
    ck_assert_uint_eq(judged(yaml, changed("a", 5e8, 52, 48.1, 55.9)).reasons.count, 2);
}

TEST(a_slowdown_within_min_change_passes)
{
    STATUS("min_change: 1ns", changed("a", 3, 50, 45, 55), "pass");
    STATUS("min_change: 0.99ns", changed("a", 3, 50, 45, 55), "fail");
    STATUS("", changed("a", 3, -5, -30, 20), "inconclusive");
}

static const char *waiver(const char *up_to, const char *until)
{
    return TEXT(
        "benchmarks: {a: {waiver: {up_to: %s, until: %s, reason: why}, absolute_limit: 1ms}}",
        up_to, until);
}

TEST(a_waiver_covers_the_lower_bound_through_its_last_day)
{
    const struct comparison *slower = changed("a", 1500, 50, 48, 70);
    STATUS(waiver("48%", TODAY), slower, "waived");
    ck_assert_str_eq(reasons(waiver("48%", TODAY), slower),
                     "waived up to 48.0% until " TODAY ": why");
    STATUS(waiver("47.9%", TODAY), slower, "fail");
    ASSERT_HAS(reasons(waiver("47.9%", TODAY), slower), "covers only up to 47.9%");
    STATUS(waiver("60%", "2027-01-14"), slower, "fail");
    ASSERT_HAS(reasons(waiver("60%", "2027-01-14"), slower), "expired on 2027-01-14");
}

TEST(a_waiver_does_not_cover_the_absolute_limit)
{
    STATUS(waiver("60%", TODAY), changed("a", 2e6, 50, 48, 52), "fail");
}

TEST(absolute_limits_apply_without_a_baseline_but_not_to_stale_results)
{
    struct comparison *alone = changed("a", 2000, 0, 0, 0);
    comparison_part(alone, "new");
    STATUS("", alone, "uncompared");
    STATUS("benchmarks: {a: {absolute_limit: 1us}}", alone, "fail");
    alone->evidence = EVIDENCE_STALE;
    STATUS("benchmarks: {a: {absolute_limit: 1us}}", alone, "stale");
    ck_assert(judged("fail_on: [stale]", alone).fails_gate);
    ck_assert(!judged("fail_on: [uncompared, inconclusive]", alone).fails_gate);
}

TEST(an_ignored_benchmark_never_fails)
{
    const char *yaml = "fail_on: stale\nbenchmarks: {a: {ignore: true, absolute_limit: 1ns}}";
    struct comparison *slower = changed("a", 2000, 90, 80, 100);
    for (enum evidence evidence = 0; evidence < EVIDENCE_COUNT; evidence++) {
        slower->evidence = evidence;
        struct row row = judged(yaml, slower);
        ck_assert(row.status == STATUS_IGNORED && !row_blocks(&row));
    }
}

TEST(a_missing_or_impossible_number_is_an_error)
{
    STATUS("", changed("a", NAN, 0, 0, 0), "error");
    STATUS("", changed("a", 0, 0, 0, 0), "error");
    STATUS("", changed("a", -5, 0, 0, 0), "error");
    STATUS("", changed("a", INFINITY, 0, 0, 0), "error");
    STATUS("", changed("a", 5, NAN, 0, 0), "error");
    STATUS("", changed("a", 5, 0, NAN, 0), "error");
    STATUS("", changed("a", 5, 0, 0, NAN), "error");
    STATUS("", changed("a", 5, 0, 50, -50), "error");
    STATUS("", &(struct comparison){.name = "a"}, "error");

    struct comparison *odd = changed("a", 5, 0, 0, 0);
    odd->by[STATISTIC_MEAN].baseline.estimate = 0;
    STATUS("", odd, "error");
    comparison_part(odd, "new");
    odd->by[STATISTIC_MEAN].value.estimate = 0;
    STATUS("", odd, "error");
}

TEST(only_the_chosen_statistic_must_be_sound)
{
    struct comparison *comparison = changed("a", 5, 0, 0, 0);
    comparison->by[STATISTIC_MEDIAN].flaw = "no median";
    STATUS("", comparison, "pass");
    STATUS("statistic: median", comparison, "error");
    STATUS("statistic: median\nbenchmarks: {a: {statistic: mean}}", comparison, "pass");
}

TEST(too_few_rounds_cannot_convict_and_the_interval_says_so)
{
    struct comparison *comparison = changed("a", 1500, 50, 49, 51);
    comparison->by[STATISTIC_MEAN].provisional = true;
    STATUS("", comparison, "inconclusive");
    ck_assert_double_eq(judged("", comparison).change_percent.lower, -100);
    ck_assert_double_eq(judged("regression_limit: 60%", comparison).change_percent.lower, 49);
    STATUS("min_change: 1us", comparison, "pass");
    ck_assert_double_eq(judged("min_change: 1us", comparison).change_percent.lower, 49);
}

TEST(no_benchmarks_give_no_rows_and_no_pass)
{
    struct report report = gated("", "");
    ck_assert_uint_eq(report.rows.count, 0);
    ck_assert_int_eq(report_result(&report), RESULT_ERROR);
}

TEST(a_slower_measurement_or_a_tighter_limit_never_turns_a_fail_into_a_pass)
{
    uint64_t state = 1;
    size_t fails = 0;
    for (int i = 0; i < 3000; i++) {
        double old_ns = 100, change = 60 * random_unit(&state) - 10, arm = 10 * random_unit(&state);
        double limit = 30 * random_unit(&state), ceiling = 100 + 100 * random_unit(&state),
               floor = 20 * random_unit(&state);
        const char *yaml[2];
        for (int tight = 0; tight <= 1; tight++) {
            double scale = tight ? random_unit(&state) : 1;
            yaml[tight] = TEXT("regression_limit: %f%%\nmin_change: %f\nbenchmarks: {a: "
                               "{absolute_limit: %f, waiver: {up_to: %f%%, until: %s}}}",
                               limit * scale, floor * scale, 1 + ceiling * scale, 20 * scale,
                               i % 2 ? TODAY : "2020-01-01");
        }
        const struct comparison *first =
            changed("a", old_ns + change, change, change - arm, change + arm);
        change += 20 * random_unit(&state);
        if (judged(yaml[0], first).status != STATUS_FAIL)
            continue;
        fails++;
        STATUS(yaml[1], first, "fail");
        STATUS(yaml[0], changed("a", old_ns + change, change, change - arm, change + arm), "fail");
    }
    ck_assert_uint_gt(fails, 500);
}

TEST(two_samples_widen_an_interval_by_students_t)
{
    struct interval change = {0, log_to_percent(-0.01), log_to_percent(0.01)};
    ck_assert_double_eq_tol(percent_to_log(change_widened(change, 2).lower), -0.12706, 1e-9);
    ck_assert_double_eq_tol(percent_to_log(change_widened(change, 5).upper),
                            0.01 * 2.776 / 1.96 * sqrt(1.25), 1e-9);
    ck_assert(interval_equal(change_widened(change, 10), change));
}

TEST(separate_measurements_combine_in_quadrature)
{
    struct interval change =
        change_between((struct interval){200, 200 * exp(-0.03), 200 * exp(0.05)},
                       (struct interval){100, 100 * exp(-0.12), 100 * exp(0.04)});
    ck_assert_double_eq_tol(change.estimate, 100, 1e-9);
    ck_assert_double_eq_tol(change.lower, 200 * exp(-0.05) - 100, 1e-9);
    ck_assert_double_eq_tol(change.upper, 200 * exp(0.13) - 100, 1e-9);
}

TEST(throughputs_of_one_kind_give_a_factor)
{
    struct throughput none = {0}, bytes = {.bytes = 80}, bits = {.bits = 640},
                      both = {.bytes = 80, .elements = 2};
    ck_assert(throughput_factor(&none, &bytes) == 1 && throughput_factor(&bytes, &bits) == 1 &&
              throughput_factor(&bytes, &both) == 1);
    ck_assert_double_eq(throughput_factor(&bytes, &(struct throughput){.bytes = 88}), 1.1);
    ck_assert_double_eq(throughput_factor(&bytes, &(struct throughput){.bytes = 72}), 0.9);
    ck_assert(throughput_is_similar(0.9) && throughput_is_similar(1.1));
    ck_assert(!throughput_is_similar(1.125) && !throughput_is_similar(NAN));
    ck_assert_double_eq(throughput_factor(&both, &(struct throughput){.bytes = 80, .elements = 3}),
                        1);
    ck_assert_double_nan(throughput_factor(&bytes, &(struct throughput){.elements = 80}));
}

TEST(less_work_in_the_same_time_is_a_slowdown_per_unit)
{
    struct comparison *head = changed("a", 1000, 0, 0, 0), *base = changed("a", 1000, 0, 0, 0);
    base->throughput.elements = 108;
    head->throughput.elements = 100;
    comparison_pair(head, base);
    ck_assert_double_eq_tol(judged("", head).change_percent.lower, 8, 1e-9);
    STATUS("regression_limit: 5%", head, "fail");
    ASSERT_HAS(reasons("", head), "per unit of its throughput, which changed by -7.41%");
}

TEST(different_work_fails_only_if_both_time_and_time_per_unit_exceed_the_limit)
{
    static const struct {
        double time_ns, elements;
        const char *status;
    } cases[] = {{10000, 50, "fail"}, {1000, 50, "uncompared"}, {2000, 200, "uncompared"},
                 {3000, 200, "fail"}, {100, 200, "uncompared"}, {1500, 1, "fail"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct comparison *head = changed("a", cases[i].time_ns, 0, 0, 0);
        struct comparison *base = changed("a", 1000, 0, 0, 0);
        base->throughput.elements = 100;
        head->throughput.elements = cases[i].elements;
        comparison_pair(head, base);
        STATUS("", head, cases[i].status);
    }
}
