#include "criterion/imports.h"
#include "stats/order.h"
#include "support/test.h"
#include "util/escape.h"
#include "util/number.h"
#include "util/path.h"

#include <stdlib.h>

#define ESCAPES(how, text, wanted) ck_assert_str_eq(escape_text(heap, how, text), wanted)

TEST(a_log_gets_no_control_character_or_workflow_command)
{
    ESCAPES(ESCAPE_LOG, "a\n\r\033[31m\xff\xe2\x80\xae日本", "a\\n\\r\\x1b[31m\\xff\\u202e日本");
    ESCAPES(ESCAPE_LOG, "  ::error::x ##[group] ##vso[x] mod::f",
            "  \\x3a:error::x \\x23#[group] \\x23#vso[x] mod::f");
    ESCAPES(ESCAPE_LINES, "a\n\xc2\xa0::b", "a\n\xc2\xa0\\x3a:b");
    ESCAPES(ESCAPE_PROPERTY, "a:b,c%", "a%3Ab%2Cc%25");
}

TEST(markup_and_formulas_stay_text)
{
    ESCAPES(ESCAPE_HTML, "<b a='\"&>", "&lt;b a=&#39;&quot;&amp;&gt;");
    ESCAPES(ESCAPE_XML, "a\n\001\xef\xbf\xbf", "a&#10;\\x01\\uffff");
    ESCAPES(ESCAPE_CODE, "a``b|c", "``` a``b\\|c ```");
    ESCAPES(ESCAPE_CSV, " =1,\"2\"", "\"' =1,\"\"2\"\"\"");
    ESCAPES(ESCAPE_JSON, "\"\\\n\001\xff", "\"\\\"\\\\\\n\\u0001\\ufffd\"");
    ck_assert_str_eq(regex_literal(heap, "a[1].b+$"), "a\\[1\\]\\.b\\+\\$");
    ck_assert_str_eq(shell_word(heap, "it's $x"), "'it'\\''s $x'");
}

TEST(wide_characters_take_two_columns)
{
    ck_assert_uint_eq(display_width("a日本🦀é"), 8);
    for (size_t width = 1; width < 14; width++)
        ck_assert_uint_le(display_width(display_fit(heap, "日本語のテキスト", width)), width);
    ck_assert_str_eq(display_fit(heap, "abcdefghij", 5), "ab…ij");
    ck_assert_str_eq(display_cut(heap, "abcdefghij", 5), "abcd…");
}

TEST(numbers_print_as_printf_would_and_read_back_the_same)
{
    uint64_t state = 4;
    for (int i = 0; i < 20000; i++) {
        double value = random_normal(&state) * pow(10, (double)(random_next(&state) % 40) - 15);
        struct numeral exact = number_exact(value);
        double back = strtod(exact.text, NULL);
        ck_assert(fabs(back - value) <= 1e-14 * fabs(value));
        ck_assert(text_equal(number_exact(back).text, exact.text));
        if (fabs(value) > 0.01 && fabs(value) < 1e5)
            ck_assert(text_equal(number_fixed(value, 2).text, TEXT("%.2f", value)));
    }
}

TEST(times_and_changes_read_well)
{
    static const struct {
        double ns;
        const char *text;
    } cases[] = {{0.25, "250.0 ps"},
                 {37.5, "37.50 ns"},
                 {999.99, "1.000 µs"},
                 {196992050, "197.0 ms"},
                 {7.2e12, "7200 s"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        ck_assert(text_equal(number_time(cases[i].ns).text, cases[i].text));
    ck_assert(text_equal(number_change(-0.001).text, "+0.00%") &&
              text_equal(number_change(-2.934).text, "-2.93%"));
    ck_assert(text_equal(number_limit(40).text, "40.0%") &&
              text_equal(number_limit(0.25).text, "0.25%"));
    ck_assert(text_equal(number_span(200).text, "3 minutes") &&
              text_equal(number_span(0.1).text, "1 second"));
}

TEST(the_home_folder_is_hidden_only_where_it_is_a_path)
{
    setenv("HOME", "/root", 1);
    ck_assert_str_eq(path_hide_home(heap, "/root/a '/root' -L/root/b tree/root /rooted"),
                     "~/a '~' -L~/b tree/root /rooted");
    ck_assert_str_eq(path_relative(heap, "/a/b/c", "/a/bc"), "../../bc");
    ck_assert_str_eq(path_normal(heap, "/a/./b//../../../c"), "/c");
}

static const char *names_in(const char *text)
{
    struct strings names = import_names(heap, text);
    return strings_join(heap, &names, "|");
}

TEST(names_come_from_a_listing_or_one_a_line)
{
    ck_assert_str_eq(
        names_in("t::a: test\n\n1 test, 0 benchmarks\nb/c: benchmark\r\nold: bench\nchatter\n"),
        "b/c|old");
    ck_assert_str_eq(names_in("\xef\xbb\xbf"
                              "b c \r\n\r\na"),
                     "a|b c");
    ck_assert_str_eq(names_in("0 tests, 0 benchmarks\n"), "");
}
