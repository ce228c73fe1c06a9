/* The formats, on reports that are built here. */
#include "support/test.h"

#include "formats/formats.h"
#include "formats/order.h"
#include "util/escape.h"
#include "util/text.h"

static struct comparison *add_row(struct report *report, const char *name, double change)
{
    struct comparison *made = NEW(heap, struct comparison, 1);
    double ns = 1000 + 10 * change;
    *made = comparison_new(name, EVIDENCE_COMPARED, NULL);
    made->same_code = isnan(change);
    if (!made->same_code)
        made->by[STATISTIC_MEAN] =
            (struct reading){.value = {ns, ns - 5, ns + 5},
                             .baseline = {1000, 995, 1005},
                             .change_percent = {change, change - 1, change + 1}};
    PUSH(heap, &report->rows,
         judge(heap, made, &(struct limits){0}, &(struct standard){.regression_percent = 5}));
    return made;
}

static const char *printed(const char *format, const struct report *report, struct view view)
{
    struct draft draft;
    view.out = draft_open(&draft);
    view.arena = heap;
    format_named(DOCUMENT_REPORT, format)->report(&view, report);
    return draft_close(heap, &draft);
}
#define PRINTED(format, report, ...) printed(format, report, (struct view){__VA_ARGS__})

static const struct explanation *four_causes(void)
{
    struct explanation *made = NEW(heap, struct explanation, 1);
    struct strings callers = {0};
    strings_append(heap, &callers, &STRINGS("demo::parse", "demo::outermost"));
    *made = (struct explanation){.base_ns = 1000, .head_ns = 1500};
    PUSH(heap, &made->causes,
         (struct cause){"demo::helper", "src/help.rs", 3, {0}, NULL, 100, 400, false});
    PUSH(heap, &made->causes,
         (struct cause){"demo::validate", "src/json.rs", 88, callers, "demo::scan", 0, 118, true});
    PUSH(heap, &made->causes,
         (struct cause){"<img>\n::error::\033[m", "src/<img>.rs", 1, {0}, NULL, 1, 50, true});
    PUSH(heap, &made->causes,
         (struct cause){"demo::fourth", "src/lib.rs", 4, {0}, NULL, 1, 30, true});
    PUSH(heap, &made->stacks, (struct frame){"demo::helper", 0, 100, 400, true});
    return made;
}

static void assert_top_three(const char *text)
{
    static const char *const facts[] = {"demo::helper",   "unchanged",       "demo::validate",
                                        "src/json.rs:88", "0 ns → 118.0 ns", "demo::parse",
                                        "demo::scan",     "\\x1b[m"};
    for (size_t i = 0; i < COUNT_OF(facts); i++)
        ASSERT_HAS(text, facts[i]);
    ASSERT_LACKS(text, "demo::fourth");
    ASSERT_LACKS(text, "demo::outermost");
    ASSERT_LACKS(text, "\033");
    ASSERT_LACKS(text, "\n::error::");
}

TEST(people_get_the_top_three_causes_or_why_there_are_none_whether_the_row_passes_or_not)
{
    static const char *const formats[] = {"table", "plain", "markdown", "junit", "github", "html"};
    for (size_t i = 0; i < 2 * COUNT_OF(formats); i++) {
        struct report report = {.kind = REPORT_RUN};
        struct comparison *row = add_row(&report, "parse", i % 2 ? 50 : 0);
        row->explanation = four_causes();
        assert_top_three(PRINTED(formats[i / 2], &report, .width = 80));
        row->explanation = &(struct explanation){.why_none = "ptrace was refused"};
        ASSERT_HAS(PRINTED(formats[i / 2], &report, .width = 80), "ptrace was refused");
    }
}

TEST(an_annotation_lands_on_the_changed_line_from_any_folder)
{
    struct report report = {.kind = REPORT_RUN};
    add_row(&report, "parse", 50)->explanation = four_causes();
    ASSERT_HAS(PRINTED("github", &report, .folder = "crates/demo"),
               "::error file=src/json.rs,line=88,");
}

TEST(a_page_has_a_graph_for_each_explained_row_and_their_script_once)
{
    struct report report = {.kind = REPORT_RUN};
    struct comparison *first = add_row(&report, "a", 50), *second = add_row(&report, "b", 50);
    ASSERT_LACKS(PRINTED("html", &report, 0), ".flame");
    first->explanation = second->explanation = four_causes();
    const char *page = PRINTED("html", &report, 0);
    ASSERT_HAS(page, "Flame graph of a");
    ASSERT_HAS(page, "Flame graph of b");
    ASSERT_HAS(page, TEXT("id=\"%.17s", strstr(page, "href=\"#") + strlen("href=\"#")));
    ASSERT_LACKS(strstr(page, "use strict") + 1, "use strict");
    ASSERT_LACKS(page, "<img>");
    ASSERT_LACKS(PRINTED("junit", &report, 0), "<img>");
    ASSERT_HAS(PRINTED("folded", &report, 0), "head;b;demo::helper 400000\nhead;b 1100000\n");
}

static const char *printed_trends(const char *format, const struct trends *trends)
{
    struct draft draft;
    format_named(DOCUMENT_TRENDS, format)
        ->trends(&(struct view){.out = draft_open(&draft), .arena = heap}, trends);
    return draft_close(heap, &draft);
}

TEST(a_bisection_ends_with_its_causes)
{
    static const char *const formats[] = {"table", "plain", "markdown", "html"};
    struct trends trends = {
        .kind = REPORT_SWEEP, .explained = "parse", .explanation = four_causes()};
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        assert_top_three(printed_trends(formats[i], &trends));
    ASSERT_HAS(strstr(printed_trends("json", &trends), "\"explained\""), "demo::fourth");
    ASSERT_HAS(printed_trends("folded", &trends), "base;parse;demo::helper 100000\n");
}

TEST(numbers_in_names_sort_as_numbers)
{
    static const char *const sorted[] = {
        "a",   "a/01", "a/1", "a/2/z", "a/10", "a/99999999999999999999999",
        "a/b", "a-b",  "a2",  "a10"};
    for (size_t i = 0; i < COUNT_OF(sorted); i++)
        for (size_t j = 0; j < COUNT_OF(sorted); j++)
            ck_assert_int_eq(name_order(sorted[i], sorted[j]) < 0, i < j);
    static const char *const formats[] = {"table", "plain", "markdown", "html"};
    struct report report = {0};
    add_row(&report, "size/10", NAN);
    add_row(&report, "size/9", NAN);
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        ASSERT_HAS(strstr(PRINTED(formats[i], &report, 0), "size/9"), "size/10");
}

TEST(a_long_group_is_shown_once_and_no_two_names_look_alike)
{
    static const char *const kinds[] = {"missing_table_cells", "link_def_references"};
    struct report report = {0};
    for (size_t i = 0; i < 6; i++)
        add_row(&report,
                TEXT("pub fn pathological_%s(c: &mut Criterion) and more/%zu", kinds[i % 2], i), 0);
    add_row(&report, "a_name_with_a_very_long_start_ONE_and_with_a_very_long_end_too", 0);
    add_row(&report, "a_name_with_a_very_long_start_TWO_and_with_a_very_long_end_too", 0);
    for (size_t width = 80; width <= 120; width += 40) {
        const char *table = PRINTED("table", &report, .width = width);
        ASSERT_HAS(
            table,
            "\n   pub fn pathological_link_def_references(c: &mut Criterion) and more/\n✓    1 ");
        ASSERT_LACKS(strstr(table, kinds[0]) + 1, kinds[0]);
        ASSERT_HAS(table, "_ONE_");
        ASSERT_HAS(table, "_TWO_");
    }
}

TEST(a_long_table_folds_rows_that_only_pass_and_says_a_shared_limit_once)
{
    struct report report = {0};
    for (size_t i = 0; i < 30; i++)
        add_row(&report, TEXT("quiet%zu", i), i < 20 ? NAN : (double)i - 26);
    add_row(&report, "faster", -30);
    add_row(&report, "unsure", 5);
    const char *table = PRINTED("table", &report, .width = 120);
    ASSERT_HAS(table, "folded: 20 same code, 10 from -6.00% to +3.00%; --all-rows");
    ASSERT_LACKS(table, "quiet");
    ASSERT_HAS(table, "faster");
    ASSERT_HAS(table, "unsure");
    ASSERT_HAS(table, "Every limit is 5.0%\n");
    ASSERT_LACKS(table, "  5.0%");
    ASSERT_HAS(PRINTED("table", &report, .all_rows = true), "quiet29");
    ASSERT_HAS(PRINTED("plain", &report, 0), "quiet29");
    report.rows.items[0].limit_percent = 7;
    ASSERT_HAS(PRINTED("table", &report, .all_rows = true), "  7.0%");
}

TEST(a_group_with_a_deeper_one_in_its_midst_is_still_shown_once)
{
    static const char *const names[] = {"a", "b/deeper_than_the_others", "c"};
    struct report report = {0};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        add_row(&report, TEXT("a_group_whose_name_is_very_long_indeed/%s", names[i]), 0);
    const char *table = PRINTED("table", &report, .width = 80);
    ASSERT_LACKS(strstr(table, "indeed/\n") + 1, "indeed/\n");
    ASSERT_HAS(strstr(table, "✓    c "), "indeed/b/\n");
}

TEST(a_reason_is_whole_at_every_width_and_breaks_only_between_words)
{
    static const char reason[] = "measured with the head's benches, since the base's do not build";
    struct report report = {0};
    add_row(&report, "parse", 0);
    strings_append(heap, &report.rows.items[0].reasons, &STRINGS(reason, "::error::a second"));
    for (size_t width = 40; width <= 200; width++) {
        const char *table = PRINTED("table", &report, .width = width);
        struct strings lines = text_lines(heap, table);
        for (size_t i = 0; i < lines.count; i++) {
            ck_assert_uint_le(display_width(lines.items[i]), width);
            lines.items[i] = text_trim(heap, lines.items[i]);
            ck_assert(!text_starts(lines.items[i], "::"));
        }
        ASSERT_HAS(strings_join(heap, &lines, " "), reason);
        ASSERT_HAS(strings_join(heap, &lines, " "), ":error::a second");
    }
}

TEST(a_reason_that_every_row_gives_is_said_once)
{
    struct report report = {0};
    for (size_t i = 0; i < 3; i++) {
        add_row(&report, TEXT("parse%zu", i), 0);
        strings_append(heap, &report.rows.items[i].reasons,
                       &STRINGS("per unit", i ? "other" : "own"));
    }
    const char *table = PRINTED("table", &report, .width = 120);
    ASSERT_HAS(table, "  own\n");
    ASSERT_HAS(table, "\nEvery row: per unit\n");
    ASSERT_LACKS(strstr(table, "per unit") + 1, "per unit");
}

TEST(bmf_has_throughput_beside_latency)
{
    struct report report = {0};
    add_row(&report, "parse", 0)->throughput.bytes = 2;
    ASSERT_HAS(PRINTED("bmf", &report, 0),
               "}, \"throughput\": {\"value\": 2000000, \"lower_value\": 1990049.");
}
