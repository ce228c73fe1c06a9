#include "support/shell.h"

#include "util/escape.h"

static const char *const formats[] = {"plain",           "table", "markdown", "html",   "json",
                                      "ndjson",          "csv",   "junit",    "github", "bmf",
                                      "action-benchmark"};

/* The record is a fixture that stays as version 1 wrote it. */
TEST(every_format_matches_its_golden_file)
{
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        EXPECT(2,
               "COLUMNS=100 critgate report \"$ROOT/fixtures/records/v1-check.json\" --format %s",
               formats[i]);
        GOLDEN(TEXT("check.%s", formats[i]));
    }
    EXPECT(1, "critgate report \"$ROOT/fixtures/records/v1-run.json\"");
    GOLDEN("run.plain");
}

TEST(no_format_prints_a_names_control_characters_or_workflow_commands)
{
    use_tree("odd");
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        EXPECT(2, "critgate --absolute-limit \"$(printf 'x\\n::error::y=1s')\" --format %s",
               formats[i]);
        SAYS("--absolute-limit: no benchmark is named 'x\\n::error::y'");
        NEVER_SAYS("\033");
        ASSERT_LACKS(err, "\n::error");
        /* CSV has no escapes, and keeps a name whole. */
        if (text_equal(formats[i], "csv"))
            continue;
        NEVER_SAYS("\n::error::");
        NEVER_SAYS("##[");
    }
}

TEST(the_table_fits_the_width_and_repeats_failures_last)
{
    use_tree("odd");
    for (size_t width = 50; width <= 170; width += 30) {
        struct strings lines = text_lines(
            heap, SH("COLUMNS=%zu critgate --format table --regression-limit 60", width));
        for (size_t i = 0; i < lines.count; i++)
            ck_assert_msg(display_width(lines.items[i]) <= width || i < 5, "%s", lines.items[i]);
    }
    use_tree("demo");
    SH("COLUMNS=160 critgate --format table | sed 's/until: [0-9-]*/until: DATE/'");
    GOLDEN("demo-160.table");
    NEVER_SAYS("\033");
    EXPECT(1, "NO_COLOR=1 critgate --format table --color always");
    SAYS("\033[31m✗");
}

TEST(every_kind_of_throughput_is_shown)
{
    static const char *const kinds[][2] = {
        {"{\"Bytes\":2048}", "1.907 GiB/s"},
        {"{\"BytesDecimal\":2048}", "2.048 GB/s"},
        {"{\"Bits\":8}", "8.000 Mb/s"},
        {"{\"ElementsAndBytes\":{\"elements\":3,\"bytes\":1}}", "976.6 KiB/s, 3.000 Melem/s"},
        {"{\"Elements\":18446744073709551615}", "1.8e+07 Eelem/s"}};
    put_benchmark("a", 1000, 0, -1, 1);
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        put("target/criterion/a/new/benchmark.json",
            TEXT("{\"full_id\":\"a\",\"throughput\":%s}", kinds[i][0]));
        SH("critgate --format json | critgate report - --format table");
        SAYS(kinds[i][1]);
    }
}

static void make_many(void)
{
    put_benchmark("seed", 1000, 5, 4, 6);
    SH("critgate --format json | awk '/\"name\": \"seed\"/ { for (i = 1; i < 3000; i++) { row = "
       "$0; sub(/seed/, \"b\" i, row); print row \",\" } } 1' >many.json");
}

TEST(markdown_fits_a_comment_and_says_what_it_left_out)
{
    make_many();
    ck_assert_uint_lt(strlen(SH("critgate report many.json --format markdown")), 65536);
    SAYS("passing rows, those furthest from their limits, are left out");
    ck_assert_uint_lt(
        strlen(EXPECT(1, "critgate report many.json --regression-limit 1 --format markdown")),
        65536);
    SAYS("more rows that did not pass are left out");
}

TEST(github_gets_ten_annotations_a_level_and_config_errors_on_their_line)
{
    use_tree("odd");
    put("sub/c.yaml", "\nbenchmarks: {nope: {ignore: true}}");
    SH("GITHUB_WORKSPACE=$PWD; export GITHUB_WORKSPACE; cd src; critgate --config ../sub/c.yaml "
       "--format github >../out || true; "
       "grep -c ^::error ../out; head -n 1 ../out");
    SAYS("10\n::error file=sub/c.yaml,line=2,title=critgate::no benchmark is named 'nope'");
}

TEST(the_step_summary_is_appended_within_its_cap_unless_turned_off)
{
    make_many();
    SH("export GITHUB_STEP_SUMMARY=summary; echo before >summary; critgate --no-summary; critgate "
       "lint; critgate; head -n 3 summary >&2");
    ck_assert_str_eq(err, "before\n\n## ✅ critgate: passed\n");
    SH("export GITHUB_STEP_SUMMARY=summary; for i in 1 2 3 4 5 6; do critgate report many.json; "
       "done >/dev/null; "
       "size=$(wc -c <summary); test $size -gt 1040000; test $size -le 1048576");
    EXPECT(2, "GITHUB_STEP_SUMMARY=no/such critgate");
    SAYS("cannot append to GITHUB_STEP_SUMMARY, 'no/such': No such file or directory");
}

TEST(files_are_written_on_pass_fail_and_error_alike)
{
    static const char *const cases[] = {"--regression-limit 80", "", "--baseline nope"};
    static const char *const results[] = {"pass", "fail", "error"};
    use_tree("named");
    for (int status = 0; status < 3; status++) {
        EXPECT(status, "critgate %s --output json=a.json --output plain=a.txt", cases[status]);
        SH("cat a.json");
        ck_assert_str_eq(json_text_at(printed_json(), "result"), results[status]);
    }
    SH("grep -q 'no baseline is named' a.txt");
}

TEST(a_bad_destination_is_refused_before_any_work)
{
    use_tree("named");
    put("critgate.yaml", "regression_limit: 80%\n");
    static const char *const cases[][2] = {{"json=no/such", "cannot write 'no/such'"},
                                           {"json=src", "cannot write 'src'"},
                                           {"json=critgate.yaml", "one of this command's inputs"},
                                           {"json=a --output csv=./a", "is named twice"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        EXPECT(2, "critgate --output %s", cases[i][0]);
        SAYS(cases[i][1]);
        NEVER_SAYS("slower");
    }
    SH("grep -q 80 critgate.yaml; critgate --output csv=/dev/stdout --format bmf");
    SAYS("name,status,");
    SAYS("latency");
}

TEST(no_output_destroys_an_input_under_any_name)
{
    static const char *const commands[] = {
        "report r.json --output html=critgate.yaml",
        "report r.json --output html=critgate.local.yaml",
        "--config other.yaml --output html=critgate.yaml",
        "report r.json --output html=soft",
        "report - --output html=r.json <r.json",
        "run --base-exe b --head-exe h --output json=h",
        "run --base-exe b --head-exe h --output json=b",
        "history records --output json=records/deep/one.json",
        "history records --output json=hard",
        "--baseline records --output json=hard",
        "lint --output json=target/criterion/slower/new/estimates.json"};
    use_tree("named");
    SH("echo 'regression_limit: 80%%' | tee critgate.yaml critgate.local.yaml other.yaml b h; "
       "critgate --output json=r.json; mkdir -p records/deep; cp r.json records/deep/one.json; "
       "ln -s r.json soft; ln records/deep/one.json hard");
    const char *digest = "cksum *.yaml b h r.json hard records/deep/* target/criterion/*/new/*",
               *before = SH("%s", digest);
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        EXPECT(2, "critgate %s", commands[i]);
        SAYS("is one of this command's inputs");
    }
    ck_assert_str_eq(SH("%s", digest), before);
    SH("for again in 1 2; do critgate history records --output json=records/trends.json; done");
}

TEST(two_outputs_are_never_one_file)
{
    static const char *const pairs[][2] = {{"old", "soft"},           {"old", "hard"},
                                           {"new", "dangling"},       {"dangling", "chain"},
                                           {"src/new", "folder/new"}, {"new", "summary"}};
    use_tree("named");
    SH("touch old; ln -s old soft; ln old hard; ln -s new dangling; ln -s dangling chain; ln -s "
       "src folder");
    for (size_t i = 0; i < COUNT_OF(pairs); i++) {
        EXPECT(2,
               "rm -f new hard; ln old hard; GITHUB_STEP_SUMMARY=summary critgate --output json=%s "
               "--output csv=%s",
               pairs[i][0], pairs[i][1]);
        SAYS(TEXT("'%s' is named twice", pairs[i][1]));
    }
    EXPECT(1,
           "critgate --output json=/dev/null --output csv=/dev/null --output bmf=- --output csv=-");
}

TEST(folded_is_refused_where_nothing_is_sampled)
{
    use_tree("named");
    EXPECT(2, "critgate --output folded=stacks");
    SAYS("this command samples no stacks");
}

TEST(folded_is_offered_only_where_it_is_accepted)
{
    SH("critgate check --help; critgate history --help; critgate lint --help; "
       "critgate generate bash | grep -E '(check|history):--format'; "
       "critgate generate fish | grep -E 'from (check|history).* -l format'");
    SAYS("ndjson");
    NEVER_SAYS("folded");
    SH("for command in run why sweep report; do critgate $command --help | grep -q folded; "
       "critgate generate bash | grep -q \"$command:--format.*folded\"; done");
}

TEST(all_rows_unfolds_a_long_table)
{
    make_many();
    SH("critgate report many.json --format table");
    SAYS("folded: 3000 from +5.00% to +5.00%");
    SH("critgate report many.json --format table --all-rows");
    SAYS("b2999");
}
