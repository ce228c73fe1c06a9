/* Trees that real Criterion wrote. fixtures/regenerate shows how each was made. */
#include "support/shell.h"

static const char verdicts[] = "faster=pass same=pass slower=fail";

static void expect_slowdown(const char *arguments)
{
    EXPECT(1, "critgate check --format json %s", arguments);
    STATUSES(verdicts);
    ck_assert_double_eq_tol(estimate_of("slower", "change_percent"), 50, 0.01);
    ck_assert_double_eq_tol(estimate_of("slower", "time_ns"), 1500, 0.1);
    ck_assert_double_eq_tol(estimate_of("slower", "baseline_ns"), 1000, 0.1);
}

TEST(every_way_of_comparing_and_every_version_gives_the_same_verdict)
{
    static const char *const cases[][2] = {
        {"twice", ""},
        {"twice", "--baseline base"},
        {"named", ""},
        {"named", "--baseline main"},
        {"slash", ""},
        {"slash", "--baseline origin/main"},
        {"saved", "--baseline main"},
        {"saved", "--baseline main --head pr"},
        {"loaded", ""},
        {"loaded", "--baseline main --head pr"},
        {"v0.5.1", ""},
        {"v0.3.2", ""},
        {"v0.2.5", ""},
    };
    for (size_t i = 0; i + 1 < COUNT_OF(cases); i++) {
        use_tree(cases[i][0]);
        expect_slowdown(cases[i][1]);
        SH("find target -type f ! -name estimates.json -exec rm {} +");
        expect_slowdown(cases[i][1]);
    }
    use_tree("v0.2.5");
    EXPECT(1, "critgate --format json");
    STATUSES("slower=fail");
}

TEST(a_first_run_compares_nothing_and_passes_only_when_allowed)
{
    use_tree("twice");
    EXPECT(2, "rm -r target/criterion/*/change; critgate --format json");
    STATUSES("faster=uncompared same=uncompared slower=uncompared");
    SAYS("the saved baselines are 'base'");
    EXPECT(2, "critgate --baseline base");
    SAYS("the baseline 'base' is a copy of this run");
    SH("critgate --allow-no-baseline");
    EXPECT(1, "critgate --allow-no-baseline --absolute-limit slower=1us");
    EXPECT(1, "critgate --allow-no-baseline --fail-on uncompared");
}

TEST(an_unknown_baseline_lists_those_that_exist)
{
    use_tree("saved");
    EXPECT(2, "critgate --baseline mian");
    SAYS("no baseline is named 'mian'; the tree has 'main' and 'pr'");
    EXPECT(2, "critgate --baseline main --head nope");
    SAYS("--head: no baseline is named 'nope'; the tree has 'main' and 'pr'");
    EXPECT(2, "critgate --baseline pr --head pr");
    SAYS("no benchmark was compared with a baseline");
    EXPECT(1, "rm -r target/criterion/same/pr; critgate --baseline main --head pr --format json");
    STATUSES("faster=pass same=stale slower=fail");
}

TEST(a_change_older_than_its_result_is_not_used)
{
    use_tree("twice");
    date_files("target/criterion/*/change", -1);
    EXPECT(2, "critgate --format json");
    SAYS("no benchmark was compared with a baseline");
    STATUSES("faster=uncompared same=uncompared slower=uncompared");
}

TEST(a_change_that_no_two_measurements_give_yields_to_the_usual_baseline)
{
    use_tree("named");
    SH("cd target/criterion; cp -p same/change/estimates.json slower/change");
    expect_slowdown("");
    SH("rm -r target/criterion/slower/change");
    expect_slowdown("");
}

TEST(a_change_against_another_baseline_than_the_one_asked_for_is_not_used)
{
    use_tree("twice");
    SH("cd target/criterion; for name in *; do cp -Rp \"$ROOT/fixtures/trees/named/$name/new\" "
       "$name/v2; done");
    SH("critgate --baseline v2 --format json");
    ck_assert_double_eq_tol(estimate_of("slower", "change_percent"), 0, 0.01);
}

TEST(a_change_is_trusted_when_its_baseline_was_not_kept)
{
    use_tree("named");
    SH("rm -r target/criterion/*/main");
    expect_slowdown("");
    SAYS("no longer in the tree");
}

TEST(a_loaded_baseline_is_as_fresh_as_its_change)
{
    use_tree("loaded");
    date_files("src", 10);
    date_files("target/criterion/*/change", 20);
    expect_slowdown("");
}

TEST(results_older_than_the_sources_are_stale)
{
    use_tree("named");
    date_files("target/criterion/slower", -90);
    SH("critgate --format json");
    STATUSES("faster=pass same=pass slower=stale");
    SAYS("before Cargo.toml changed");
    EXPECT(1, "critgate --fail-on stale");
    EXPECT(2, "critgate --absolute-limit slower=1s");
    SAYS("'slower' has only a stale result");
    expect_slowdown("--dir target/criterion");

    put("src/target/mod.rs", "");
    EXPECT(2, "critgate --allow-no-baseline");
    SAYS("before src/target/mod.rs changed");
    SAYS("every result is stale");
}

TEST(build_output_and_hidden_folders_are_not_sources)
{
    use_tree("named");
    SH("mkdir .hidden out; touch .hidden/a.rs target/b.rs out/c.rs out/CACHEDIR.TAG README.md");
    expect_slowdown("");
}

TEST(benchmarks_that_swapped_folders_are_matched_by_name)
{
    use_tree("swapped");
    SH("critgate --format json");
    STATUSES("a:b=pass a?b=pass");
}

TEST(benchmarks_nest_repeat_and_may_have_the_names_of_criterions_folders)
{
    use_tree("nested");
    EXPECT(1, "critgate --format json");
    STATUSES("change=fail dup=fail dup #2=fail g=fail g/change=fail g/f/new=fail g/main=fail "
             "g/new=fail g/report=fail g/report/1=fail new=fail");
    EXPECT(1, "rm -r target/criterion/g/f/new/new target/criterion/g/f/new/change; critgate "
              "--format json");
    SAYS("{\"name\": \"g/f/new\", \"status\": \"stale\"");
}

TEST(changed_work_is_not_compared_and_the_median_ignores_spikes)
{
    use_tree("work");
    SH("critgate --statistic median --filter g/same --filter g/doubled --format json");
    STATUSES("g/doubled=uncompared g/same=pass");
    EXPECT(1, "critgate --baseline main --format json --fail-on inconclusive");
    ck_assert_double_gt(estimate_of("g/spiky", "change_percent"), 100);
    SH("critgate --statistic median --format json");
    ck_assert_double_lt(estimate_of("g/spiky", "change_percent"), 2);
}

TEST(a_plain_report_reads_the_median_wherever_it_is_asked_for)
{
    use_tree("work");
    put("critgate.yaml", "benchmarks: {g/spiky: {statistic: median}}");
    SH("critgate");
    SAYS("g/spiky: +0.");
    SH("rm critgate.yaml; critgate --statistic median");
    SAYS("g/spiky: +0.");
}

TEST(a_baseline_may_be_named_change)
{
    use_tree("saved");
    EXPECT(1, "cd target/criterion; for name in *; do mv $name/main $name/change; done; critgate "
              "--baseline change");
    EXPECT(2, "critgate");
    SAYS("no benchmark was compared with a baseline");
}

TEST(two_samples_convict_only_when_they_agree)
{
    use_tree("quick");
    EXPECT(1, "critgate --format json");
    STATUSES("steady=fail wobbly=inconclusive");
    EXPECT(1, "rm target/criterion/*/*/sample.json; critgate --format json");
    STATUSES("steady=fail wobbly=inconclusive");
}

TEST(an_exact_count_that_repeats_is_a_comparison_not_a_copy)
{
    const char *exact = "{\"mean\":{\"confidence_interval\":{\"lower_bound\":9,\"upper_bound\":9},"
                        "\"point_estimate\":9}}";
    put("target/criterion/a/main/estimates.json", exact);
    date_files("target", 0);
    put("target/criterion/a/new/estimates.json", exact);
    SH("critgate --baseline main --format json");
    STATUSES("a=pass");
}

TEST(check_changes_nothing_in_the_tree)
{
    use_tree("named");
    SH("touch -t 202601020000 mark; find . -type d -exec touch -t 202601010000 {} +; critgate "
       ">/dev/null || true; find . -newer mark");
    ck_assert_str_eq(out, "");
}

TEST(a_comparison_that_is_ignored_does_not_make_a_gate_green)
{
    use_tree("demo");
    put("critgate.yaml", "benchmarks: {index/build: {ignore: true}}");
    EXPECT(2, "critgate --filter 'index/*'");
    SAYS("no benchmark was compared");
    EXPECT(2, "critgate --filter index/build");
}

TEST(a_second_result_tree_is_a_baseline)
{
    use_tree("saved");
    SH("cp -R target/criterion base; rm -r base/*/new base/*/pr; cp -R base latest; "
       "for path in latest/*/main; do mv $path ${path%%/main}/new; done");
    EXPECT(1, "critgate --baseline base --format json");
    STATUSES("faster=pass same=pass slower=fail");
    EXPECT(1, "critgate --baseline latest --format json");
    STATUSES("faster=pass same=pass slower=fail");
    EXPECT(2, ": >latest/same/new/estimates.json; critgate --baseline latest --format json");
    STATUSES("faster=pass same=error slower=fail");
    EXPECT(2, "critgate --baseline target/criterion");
    SAYS("the baseline is a copy of this run");
}

TEST(the_trees_of_matrix_jobs_stay_separate_and_rows_name_their_job)
{
    use_tree("saved");
    SH("mkdir -p jobs/linux jobs/macos; cp -R target/criterion jobs/linux; "
       "cp -R target/criterion jobs/macos; rm -r jobs/linux/*/*/main jobs/*/*/faster");
    put("critgate.yaml", "benchmarks:\n  slower: {regression_limit: 90%}\n");
    SH("critgate --dir jobs --baseline main --head pr --format json");
    STATUSES("same (linux/criterion)=uncompared same (macos/criterion)=pass "
             "slower (linux/criterion)=uncompared slower (macos/criterion)=pass");
    SH("critgate --dir jobs --baseline main --head pr --filter same --format json");
    STATUSES("same (linux/criterion)=uncompared same (macos/criterion)=pass");
    SH("rm -r jobs/linux; critgate --dir jobs --baseline main --head pr --format json");
    STATUSES("same=pass slower=pass");
}

TEST(a_message_stream_that_ends_inside_a_group_is_an_error)
{
    EXPECT(2, "sed '$d' \"$ROOT/fixtures/companions/cargo-criterion.ndjson\" | critgate --dir - "
              "--format json");
    STATUSES("faster=pass g/added=uncompared same=pass slower=fail");
    SAYS("ends inside a group, after 'g/added'");
}

TEST(lint_reports_an_id_that_a_list_has_twice)
{
    put("names", TEXT("a: benchmark\nb: benchmark\nb #2: benchmark\n%0100d...: benchmark\n"
                      "%0100d...: benchmark\n",
                      0, 0));
    SH("critgate lint --names names");
    EXPECT(2, "echo 'a: benchmark' >>names; critgate lint --names names");
    SAYS("'a': its id is listed more than once");
}
