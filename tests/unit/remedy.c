#include "support/test.h"

#include "gate/remedy.h"

static struct limits remedy_of(struct reading reading, const char *today)
{
    struct comparison comparison = comparison_new("a", EVIDENCE_COMPARED, NULL);
    struct policy policy = {0};
    struct report report = {0};
    comparison.by[STATISTIC_MEAN] = reading;
    report_judge(heap, &report, &(struct comparisons){&comparison, 1, 1},
                 &(struct gate){.policy = &policy, .today = today});
    struct policy remedies = remedies_for(heap, &report, &policy, today);
    ck_assert_uint_eq(remedies.rules.count, 1);
    return remedies.rules.items[0].limits;
}

TEST(a_waiver_is_just_above_the_interval_and_lasts_thirty_days)
{
    static const char *const days[][2] = {{"2027-01-01", "2027-01-31"},
                                          {"2027-01-31", "2027-03-02"},
                                          {"2028-01-30", "2028-02-29"},
                                          {"2027-12-15", "2028-01-14"}};
    struct reading slower = {
        .value = {15, 14, 16}, .baseline = {10, 9, 11}, .change_percent = {50, 48, 52.4}};
    for (size_t i = 0; i < COUNT_OF(days); i++) {
        const struct setting *waiver = remedy_of(slower, days[i][0]).of[KEY_WAIVER];
        ck_assert_str_eq(waiver->words.items[WAIVER_UP_TO], "53%");
        ck_assert_str_eq(waiver->words.items[WAIVER_UNTIL], days[i][1]);
    }
}

TEST(a_count_that_rises_from_zero_gets_a_min_change)
{
    struct limits limits =
        remedy_of((struct reading){.value = {3, 3, 3},
                                   .change_percent = {INFINITY, INFINITY, INFINITY},
                                   .unit = "queries"},
                  "2027-01-01");
    ck_assert_str_eq(setting_text(limits.of[KEY_MIN_CHANGE]), "3");
    ck_assert_ptr_null(limits.of[KEY_WAIVER]);
}
