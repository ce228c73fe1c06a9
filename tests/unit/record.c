#include "record/record.h"
#include "record/last_run.h"
#include "support/build.h"

static const char *written(const struct report *report)
{
    struct draft draft;
    record_write(draft_open(&draft), report);
    return draft_close(heap, &draft);
}

static const char *flaw_of(const char *json, struct report *report)
{
    const char *flaw;
    return record_read(heap, json_parse(heap, json, strlen(json), &flaw), report);
}

static const char *explained(const struct explanation *explanation)
{
    struct report report = gated("", "a");
    struct comparison comparison = *report.rows.items[0].comparison;
    comparison.explanation = explanation;
    report.rows.items[0].comparison = &comparison;
    report.suggested_config = "benchmarks:\n  \"a\": {ignore: true}\n";
    return written(&report);
}

TEST(a_record_keeps_causes_stacks_and_the_suggestion)
{
    struct cause cause = {"d::validate", "src/json.rs", 88, STRINGS("d::parse"), "memcpy", 0,
                          118,           true};
    struct frame frames[] = {{"d::parse", 0, 5, 123, true}, {"memcpy", 1, 0, 118, false}};
    const char *json =
        explained(&(struct explanation){{&cause, 1, 1}, {frames, 2, 2}, 5, 123, NULL});
    ASSERT_HAS(json, "\"causes\": [{\"function\": \"d::validate\", \"file\": \"src/json.rs\", "
                     "\"line\": 88, \"callers\": [\"d::parse\"], \"base_ns\": 0, \"head_ns\": 118, "
                     "\"changed\": true, \"spent_in\": \"memcpy\"}]");
    ASSERT_HAS(json, "\"suggested_config\": \"benchmarks:");
    struct report again;
    ck_assert_pstr_eq(flaw_of(json, &again), NULL);
    ck_assert_str_eq(written(&again), json);
    ck_assert_uint_eq(again.rows.items[0].comparison->explanation->stacks.count, 2);
}

TEST(a_record_keeps_why_there_are_no_causes)
{
    struct report again;
    ck_assert_pstr_eq(flaw_of(explained(&(struct explanation){.why_none = "no ptrace"}), &again),
                      NULL);
    ck_assert_str_eq(again.rows.items[0].comparison->explanation->why_none, "no ptrace");
}

TEST(stacks_that_are_no_tree_are_damage)
{
    struct frame frames[] = {{"a", 0, 1, 1, true}, {"b", 2, 1, 1, true}};
    const char *json =
        explained(&(struct explanation){.stacks = {frames, 2, 2}, .why_none = "none"});
    ASSERT_HAS(flaw_of(json, &(struct report){0}), "is damaged: benchmark 1");
}

TEST(a_record_read_by_rows_is_the_record_read_whole)
{
    static const char *const edits[][2] = {
        {"{\n", "\xef\xbb\xbf \r\n{\t"},
        {"\"benchmarks\": [", "\"bench\\u006darks\"\r\n:\t[ "},
        {"\"benchmarks\": [", "\"benchmarks\": [7], \"benchmarks\": ["},
        {"\"benchmarks\": [", "\"benchmarks\": [7,"},
        {"\"benchmarks\": [", "\"benchmarks\": [,"},
        {"\n  ]\n}", ",]}"},
        {"\n  ]\n}", "],}"},
        {"\n  ]\n}", "]} x"},
        {"\n  ]\n}", "]"},
        {"\n  ]\n}", "], \"x\": 1}"},
        {"\n  ]\n}", " 1]}"},
        {"\"command\":", "\"command\""},
        {"\"command\"", "7"},
        {"\"format_version\": 1", "\"format_version\": 4"}};
    struct report report = gated("", "a b"), whole, by_rows;
    const char *json = written(&report);
    for (size_t i = 0; i < COUNT_OF(edits); i++) {
        const char *at = strstr(json, edits[i][0]), *flaw = NULL,
                   *text = TEXT("%.*s%s%s", (int)(at - json), json, edits[i][1],
                                at + strlen(edits[i][0]));
        const json_t *root = json_parse(heap, text, strlen(text), &flaw);
        flaw = flaw ? flaw : record_read(heap, root, &whole);
        ck_assert_pstr_eq(record_parse(heap, text, strlen(text), &by_rows, &root), flaw);
        if (flaw)
            continue;
        ck_assert_str_eq(written(&by_rows), json);
        ck_assert_uint_eq(json_array_size(json_object_get(root, "benchmarks")), i == 2 ? 2 : 0);
    }
}

TEST(a_benchmark_with_the_same_code_keeps_its_earlier_time)
{
    struct report report = gated("", "a");
    struct comparison untimed = comparison_new("a", EVIDENCE_COMPARED, NULL);
    struct results results = {0};
    untimed.same_code = true;
    ck_assert(folder_make("t/critgate", &report.errors));
    last_run_save(heap, "t", &report);
    report.rows.items[0] = judged("", &untimed);
    last_run_save(heap, "t", &report);
    ck_assert(last_run_prefer(heap, "t", &results));
    ck_assert_double_eq(results.benchmarks.items[0].by[STATISTIC_MEAN].value.estimate, 1000);
}
