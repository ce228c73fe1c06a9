#include "history/calibration.h"
#include "history/history.h"
#include "support/build.h"

#include <stdlib.h>

/* A made-up history. Each record compares with the one before, or with the first. */
struct story {
    size_t records, benchmarks;
    double noise;
    size_t step_at, step_every; /* only the first benchmark steps */
    double step;
    bool one_commit, fixed_baseline;
};

static struct record_table ledger_of(struct story story, uint64_t *state)
{
    struct record_table records = {0};
    double level = 1000;
    for (size_t r = 0; r < story.records; r++) {
        struct report report = {.errors.arena = heap, .provenance = provenance_unknown()};
        bool steps =
            story.step_every ? r % story.step_every == story.step_every / 2 : r == story.step_at;
        double before = story.fixed_baseline ? 1000 : level;
        level *= steps ? 1 + story.step : 1;
        report.provenance.time = TEXT("2027-01-01T%06zu", r);
        report.provenance.commit = TEXT("%07zu", story.one_commit ? 0 : r);
        for (size_t b = 0; b < story.benchmarks; b++) {
            double time = (b ? 1000 : level) * exp(story.noise * random_normal(state));
            double change =
                100 * (time / ((b ? 1000 : before) * exp(story.noise * random_normal(state))) - 1);
            PUSH(heap, &report.rows,
                 (struct row){.comparison = changed(TEXT("b%02zu", b), time, change, change - 0.2,
                                                    change + 0.2),
                              .status = STATUS_PASS,
                              .change_percent = {change, change - 0.2, change + 0.2}});
        }
        record_table_add(heap, &records, "file", &report);
    }
    return records;
}

static struct trends history_of(struct story story, uint64_t *state)
{
    struct record_table records = ledger_of(story, state);
    struct trends trends = {.kind = REPORT_HISTORY, .errors.arena = heap};
    struct run_selection selection = runs_select(heap, &records, &(struct run_query){0});
    history_build(heap, &trends, &selection,
                  &(struct gate){.policy = &config_of("drift_limit: 20%")->policy});
    return trends;
}

static struct calibration calibration_of(struct story story, uint64_t *state)
{
    struct record_table records = ledger_of(story, state);
    const struct run_group *group =
        runs_select(heap, &records, &(struct run_query){0}).groups.items[0];
    struct comparisons benchmarks = run_group_get_benchmarks(heap, group);
    return calibrate(heap, group, &benchmarks);
}

/* SUITES, set to anything, prints the counts. */
static void demand(const char *what, size_t count, size_t least, size_t most)
{
    if (getenv("SUITES"))
        fprintf(stderr, "%s: %zu\n", what, count);
    ck_assert_msg(count >= least && count <= most, "%s: %zu", what, count);
}

TEST(a_ten_percent_step_among_sixty_records_is_placed_within_one_commit)
{
    uint64_t state = 8;
    size_t placed = 0;
    for (size_t i = 0; i < 500; i++) {
        size_t at = 5 + i % 50;
        struct steps steps =
            history_of((struct story){60, 1, 0.02, .step_at = at, .step = 0.1}, &state)
                .series.items[0]
                .steps;
        placed += steps.count == 1 && labs((long)steps.items[0].after - (long)at) <= 1;
    }
    demand("steps placed, of 500", placed, 475, 500);
}

TEST(flat_histories_seldom_show_a_step_however_many_benchmarks_or_records)
{
    static const struct story stories[] = {{60, 1, .noise = 0.02},
                                           {60, 10, .noise = 0.02},
                                           {8, 10, .noise = 0.02},
                                           {400, 1, .noise = 0.1}};
    uint64_t state = 9;
    for (size_t s = 0; s < COUNT_OF(stories); s++) {
        size_t flagged = 0;
        for (int i = 0; i < 200; i++) {
            struct trends trends = history_of(stories[s], &state);
            size_t steps = 0;
            for (size_t b = 0; b < trends.series.count; b++)
                steps += trends.series.items[b].steps.count;
            flagged += steps > 0;
            ck_assert(stories[s].noise > 0.02 || trends_result(&trends) == RESULT_PASS);
        }
        demand("flat histories with a step, of 200", flagged, 0, 10);
    }
}

TEST(ten_steps_of_three_percent_trip_a_drift_limit_of_twenty)
{
    uint64_t state = 10;
    size_t tripped = 0;
    for (int i = 0; i < 200; i++) {
        struct trends trends =
            history_of((struct story){60, 1, 0.02, .step_every = 6, .step = 0.03}, &state);
        tripped += trends_result(&trends) == RESULT_FAIL;
    }
    demand("drifts caught, of 200", tripped, 200, 200);
}

TEST(calibrated_limits_fail_further_unchanged_suites_no_more_often_than_they_say)
{
    uint64_t state = 11;
    size_t alarms = 0;
    for (int i = 0; i < 300; i++) {
        struct calibration calibration =
            calibration_of((struct story){15, 8, 0.03, .one_commit = true}, &state);
        struct record_table next = ledger_of((struct story){1, 8, .noise = 0.03}, &state);
        bool failed = false;
        for (size_t b = 0; b < 8; b++)
            failed |= next.entries.items[0].runs.items[b].change_lower_percent[STATISTIC_MEAN] >
                      calibration.proposals.items[b].limit_percent;
        alarms += failed;
        ck_assert(calibration.same_commit && calibration.runs == 15 &&
                  calibration.default_percent < 30);
    }
    demand("false alarms, of 300", alarms, 0, 300 / 16);
}

TEST(a_real_step_does_not_inflate_a_limit_and_sets_the_absolute_one)
{
    uint64_t state = 12;
    for (int fixed = 0; fixed <= 1; fixed++)
        for (int i = 0; i < 20; i++) {
            struct story story = {40, 4, 0.01, .step_at = 20, .step = 0.5, .fixed_baseline = fixed};
            struct calibration calibration = calibration_of(story, &state);
            ck_assert(!calibration.same_commit);
            ck_assert_double_lt(calibration.proposals.items[0].limit_percent, 10);
            ck_assert_double_gt(calibration.proposals.items[0].absolute_limit, 1500 * 1.25);
        }
    struct calibration faster =
        calibration_of((struct story){40, 4, 0.01, .step_at = 20, .step = -0.5}, &state);
    ck_assert_double_lt(faster.proposals.items[0].absolute_limit, 700);
}

TEST(nor_does_a_step_at_either_end_once_one_record_confirms_it)
{
    uint64_t state = 13;
    for (size_t i = 2; i < 58; i++) {
        struct story story = {30, 4, 0.01, .step_at = i / 2, .step = 0.5, .fixed_baseline = i % 2};
        ck_assert_msg(calibration_of(story, &state).proposals.items[0].limit_percent < 10,
                      "story %zu", i);
    }
}
