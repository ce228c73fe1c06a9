/* Counts, long windows, unchanged code and the base's limits, through the judge and a record. */
#include "cargo/runner.h"
#include "support/build.h"

#include "formats/formats.h"
#include "history/history.h"
#include "record/record.h"

static const char *printed(const char *format, const struct report *report)
{
    struct draft draft;
    format_named(DOCUMENT_REPORT, format)
        ->report(&(struct view){.out = draft_open(&draft), .arena = heap}, report);
    return draft_close(heap, &draft);
}

static struct report report_of(const char *base_yaml, const char *yaml,
                               const struct comparison *comparison)
{
    struct report report = {
        .kind = REPORT_RUN, .errors.arena = heap, .provenance = provenance_unknown()};
    struct comparisons benchmarks = {0};
    PUSH(heap, &benchmarks, *comparison);
    PUSH(heap, &benchmarks, *changed("other", 10, 0, 0, 0));
    report_judge(heap, &report, &benchmarks,
                 &(struct gate){.policy = &config_of(yaml)->policy,
                                .base_policy = base_yaml ? &config_of(base_yaml)->policy : NULL,
                                .today = TODAY});
    return report;
}

/* "STATUS on STATISTIC: REASONS", which must be the same when its record is judged again. */
static const char *verdict(const char *base_yaml, const char *yaml,
                           const struct comparison *comparison)
{
    struct report report = report_of(base_yaml, yaml, comparison), saved;
    const char *json = printed("json", &report), *flaw;
    json_setup();
    ck_assert_pstr_eq(record_read(heap, json_parse(heap, json, strlen(json), &flaw), &saved), NULL);
    struct report again = report_of(base_yaml, yaml, saved.rows.items[0].comparison);
    ck_assert_str_eq(printed("json", &again), json);
    const struct row *row = &report.rows.items[0];
    return TEXT("%s on %s: %s", status_names[row->status], statistic_names[row->statistic],
                strings_join(heap, &row->reasons, "; "));
}

static struct comparison *counted(double before, double after, const char *unit)
{
    struct comparison *head = changed("a", after, 0, 0, 0), *base = changed("a", before, 0, 0, 0);
    comparison_set_unit(head, unit);
    comparison_set_unit(base, unit);
    comparison_pair(head, base);
    return head;
}

TEST(a_count_may_be_zero_and_a_rise_from_it_is_a_regression)
{
    ck_assert_str_eq(verdict(NULL, "", counted(0, 0, "queries")), "pass on median: ");
    ck_assert_str_eq(verdict(NULL, "", counted(3, 0, "queries")), "pass on median: ");
    ASSERT_HAS(verdict(NULL, "", counted(0, 2, "queries")),
               "fail on median: regression: confidence interval lower bound +∞%");
    ASSERT_HAS(verdict(NULL, "", counted(0, 0, "ns")), "error");
}

TEST(limits_on_a_count_are_bare_numbers)
{
    ASSERT_HAS(verdict(NULL, "min_change: 2", counted(0, 2, "queries")),
               "pass on median: the slowdown is within the min_change of 2 queries");
    ASSERT_HAS(verdict(NULL, "min_change: 1", counted(0, 2, "queries")), "fail");
    ASSERT_HAS(verdict(NULL, "min_change: 5ns", counted(0, 2, "queries")), "fail");
    ASSERT_HAS(verdict(NULL, "benchmarks: {a: {absolute_limit: 3}}", counted(4, 4, "queries")),
               "4.00 queries EXCEEDS 3 queries limit");
    ASSERT_HAS(verdict(NULL, "benchmarks: {a: {absolute_limit: 3ms}}", counted(4, 4, "queries")),
               "error on median: absolute_limit 3ms (c.yaml:1) is a time");
    ASSERT_HAS(verdict(NULL, "benchmarks: {a: {min_change: 3ns}}", counted(4, 4, "queries")),
               "error on median: min_change 3ns");
}

TEST(every_format_keeps_a_unit_as_text)
{
    struct report report =
        report_of(NULL, "benchmarks: {a: {absolute_limit: 1}}", counted(0, 2, "<q>\033ueries"));
    struct strings formats = format_names(heap, DOCUMENT_REPORT);
    formats.count--; /* the last, `folded`, holds only stacks */
    for (size_t i = 0; i < formats.count; i++) {
        ASSERT_HAS(printed(formats.items[i], &report), "ueries");
        ASSERT_LACKS(printed(formats.items[i], &report), "\033");
    }
    ASSERT_LACKS(printed("html", &report), "<q>");
    ASSERT_LACKS(printed("markdown", &report), "<q>");
    ASSERT_HAS(printed("plain", &report), "+∞% [+∞%, +∞%] | 0 → 2 <q>");
}

TEST(two_units_are_never_compared)
{
    struct comparison *head = counted(5, 5, "queries");
    comparison_pair(head, changed("a", 5, 0, 0, 0));
    ASSERT_HAS(verdict(NULL, "", head), "uncompared on median: its baseline is in another unit");
}

TEST(history_keeps_the_statistic_and_unit_of_the_latest_record)
{
    struct comparison *skewed = changed("a", 100, 0, 0, 0);
    skewed->by[STATISTIC_MEAN].value = (struct interval){200, 200, 200};
    const struct report stories[][2] = {
        {report_of(NULL, "statistic: median", skewed), report_of(NULL, "statistic: mean", skewed)},
        {report_of(NULL, "", counted(0, 0, "queries")),
         report_of(NULL, "", counted(0, 2, "queries"))},
        {report_of(NULL, "", skewed), report_of(NULL, "", counted(2, 2, "queries"))}};
    for (size_t story = 0; story < COUNT_OF(stories); story++) {
        struct record_table records = {0};
        struct trends trends = {.kind = REPORT_HISTORY, .errors.arena = heap};
        for (size_t i = 0; i < 12; i++) {
            struct report record = stories[story][i / 6];
            record.provenance.time = TEXT("2027-01-%02zu", i + 1);
            record_table_add(heap, &records, "file", &record);
        }
        struct run_selection selection = runs_select(heap, &records, &(struct run_query){0});
        history_build(heap, &trends, &selection,
                      &(struct gate){.policy = &config_of("drift_limit: 5%")->policy});
        ck_assert_uint_eq(trends.series.items[0].steps.count, 0);
        ck_assert_double_eq(trends.series.items[0].values[trends.points.count - 1].estimate,
                            story ? 2 : 200);
        ck_assert_pstr_eq(trends.series.items[0].unit, story ? "queries" : NULL);
        ck_assert_int_eq(trends_result(&trends), story == 1 ? RESULT_FAIL : RESULT_PASS);
    }
}

TEST(same_code_passes_with_no_time_and_keeps_its_absolute_limit_with_one)
{
    struct comparison same = comparison_new("a", EVIDENCE_COMPARED, NULL);
    same.same_code = true;
    ck_assert_str_eq(verdict(NULL, "", &same), "pass on median: same code");
    same.windows = &(struct rounds){0};
    same.by[STATISTIC_MEAN].value = (struct interval){20, 20, 20};
    ASSERT_HAS(verdict(NULL, "benchmarks: {a: {absolute_limit: 10ns}}", &same),
               "fail on mean: same code; absolute: 20.00ns");
}

TEST(long_windows_overrule_the_median_only_when_sure_or_in_doubt)
{
    struct comparison *rare = changed("a", 100, 0, -1, 1);
    struct reading *mean = &rare->by[STATISTIC_MEAN];
    *mean = changed("a", 200, 100, 90, 110)->by[STATISTIC_MEAN];
    ck_assert_str_eq(verdict(NULL, "", rare), "pass on median: ");
    rare->windows = &(struct rounds){0};
    rare->note = "a note";
    ASSERT_HAS(verdict(NULL, "", rare), "fail on mean: a note; regression");
    ASSERT_HAS(verdict(NULL, "", rare), "long windows show a cost that short rounds do not");
    ASSERT_HAS(verdict(NULL, "statistic: median", rare), "pass on median");
    mean->provisional = true;
    ASSERT_HAS(verdict(NULL, "", rare), "pass on median");
    ASSERT_HAS(verdict(NULL, "benchmarks: {a: {absolute_limit: 150}}", rare),
               "200.00ns EXCEEDS 150ns limit, on the mean");
    rare->mean_in_doubt = true;
    ASSERT_HAS(verdict(NULL, "", rare), "inconclusive on mean");
    *mean = no_reading;
    ASSERT_HAS(verdict(NULL, "", rare), "inconclusive on median");
    rare->mean_in_doubt = false;
    ASSERT_HAS(verdict(NULL, "", rare), "pass on median");
}

TEST(a_row_that_blocks_only_under_the_bases_config_is_waived_and_says_why)
{
    static const char *const cases[][3] = {
        {"", "\nregression_limit: 50%", "regression_limit was 5.0%, and is now 50.0% (c.yaml:2)"},
        {"", "min_change: 1s", "min_change was unset, and is now 1s (c.yaml:1)"},
        {"", "statistic: mean", "statistic was unset, and is now mean"},
        {"", "benchmarks: {a: {ignore: true}}", "ignore was unset, and is now true"},
        {"", "benchmarks: {a: {waiver: {up_to: 50%, until: 2099-01-01}}}",
         "waiver was unset, and is now up to 50.0% until 2099-01-01"},
        {"regression_limit: 50%\nbenchmarks: {a: {absolute_limit: 1ns}}", "regression_limit: 50%",
         "absolute_limit was 1ns, and was removed"},
        {"regression_limit: 20%\nfail_on: [inconclusive]", "regression_limit: 20%",
         "fail_on was inconclusive, and was removed"},
    };
    struct comparison *slower = changed("a", 120, 20, 19, 21);
    slower->by[STATISTIC_MEAN].change_percent = (struct interval){0, 0, 0};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const char *said = verdict(cases[i][0], cases[i][1], slower);
        ck_assert(text_starts(said, "waived on "));
        ASSERT_HAS(said, TEXT("waived by this change: %s", cases[i][2]));
    }
    ASSERT_HAS(verdict("regression_limit: 1%", "", changed("a", 103, 3, 2, 4)),
               "was 1.0%, and was removed, leaving 5.0% (default)");
    ASSERT_HAS(verdict("regression_limit: 30%", "regression_limit: 50%", slower), "pass");
    ASSERT_HAS(verdict("regression_limit: 1%", "regression_limit: 9%", slower), "fail");
}

static struct comparison *working(double time_ns, struct throughput work)
{
    struct comparison *comparison = changed("a", time_ns, 0, 0, 0);
    comparison->throughput = work;
    return comparison;
}

static const char *floor_of(const char *rate)
{
    return TEXT("benchmarks: {a: {min_throughput: '%s'}}", rate);
}

TEST(min_throughput_holds_to_the_last_unit_in_every_spelling)
{
    static const struct {
        const char *rate;
        struct throughput in_a_second;
    } cases[] = {{"500 MB/s", {.bytes = 5e8}}, {"1.5GiB/s", {.bytes = 1.5 * 0x1p30}},
                 {"100 Mb/s", {.bits = 1e8}},  {"2 Melem/s", {.elements = 2e6}},
                 {"5elem/s", {.elements = 5}}, {"1e3 kbit/s", {.bits = 1e6}}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const char *yaml = floor_of(cases[i].rate);
        ck_assert_str_eq(verdict(NULL, yaml, working(1e9, cases[i].in_a_second)),
                         "pass on median: ");
        ASSERT_HAS(verdict(NULL, yaml, working(1.001e9, cases[i].in_a_second)),
                   "fail on median: throughput: ");
    }
    ASSERT_HAS(errors_of(floor_of("500")), "c.yaml:1: min_throughput: '500' is not a throughput");
    ASSERT_HAS(errors_of(floor_of("500 mb/s")), "is not a throughput");
    ASSERT_HAS(errors_of(floor_of("1,5 GB/s")), "has a comma");
    ASSERT_HAS(errors_of(floor_of("0 B/s")), "must be above 0");
}

TEST(min_throughput_without_such_work_is_an_error)
{
    const char *yaml = floor_of("1 MB/s");
    ASSERT_HAS(verdict(NULL, yaml, working(1, (struct throughput){0})),
               "error on median: min_throughput 1 MB/s (c.yaml:1) is in bytes a second, and this "
               "benchmark declares no throughput, so it guards nothing");
    ASSERT_HAS(verdict(NULL, yaml, working(1, (struct throughput){.bits = 8})), "declares bits");
    struct comparison *count = counted(1, 1, "queries");
    count->throughput.bytes = 8;
    ASSERT_HAS(verdict(NULL, yaml, count), "counts 'queries'");
}

TEST(min_throughput_uses_long_windows_and_is_never_lowered_quietly)
{
    struct comparison *comparison = working(1000, (struct throughput){.bytes = 1000});
    comparison->windows = &(struct rounds){0};
    comparison->by[STATISTIC_MEAN].value = (struct interval){4000, 4000, 4000};
    ck_assert_str_eq(verdict(NULL, floor_of("500 MB/s"), comparison),
                     "fail on median: throughput: 250.0 MB/s is BELOW 500 MB/s limit, on the mean "
                     "of long windows");
    ASSERT_HAS(
        verdict(floor_of("500 MB/s"), floor_of("0.2 GB/s"), comparison),
        "waived by this change: min_throughput was 500 MB/s, and is now 0.2 GB/s (c.yaml:1)");
}

TEST(the_least_time_limit_is_known_before_any_value)
{
    struct comparison untimed = comparison_new("a", EVIDENCE_COMPARED, NULL);
    untimed.throughput.bytes = 1000;
    ck_assert(isnan(judged("", &untimed).least_time_limit));
    ck_assert_double_eq(
        judged("benchmarks: {a: {min_throughput: 1 GB/s, absolute_limit: 2us}}", &untimed)
            .least_time_limit,
        1000);
    ck_assert_double_eq(
        judged("benchmarks: {a: {min_throughput: 1 MB/s, absolute_limit: 2us}}", &untimed)
            .least_time_limit,
        2000);
}

TEST(a_cfg_expression_is_evaluated_against_rustcs_options)
{
    static const struct {
        const char *expression;
        bool expected;
    } cases[] = {
        {"cfg(unix)", true},
        {"cfg(windows)", false},
        {"cfg(target_os = \"linux\")", true},
        {"cfg(target_os = \"(unix, unix)\")", false},
        {"cfg(all())", true},
        {"cfg(any())", false},
        {"cfg(true)", true},
        {"cfg(all(unix, not(any(windows, target_os = \"none\")),))", true},
        {"cfg(all(unix, windows))", false},
    };
    struct strings options = STRINGS("unix", "target_os=\"linux\"");
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        ck_assert_msg(runner_evaluate_cfg(heap, cases[i].expression, &options) == cases[i].expected,
                      "%s", cases[i].expression);
}
