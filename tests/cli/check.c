#include "support/shell.h"

TEST(a_passing_benchmark_prints_its_line)
{
    put_benchmark("transfers_benchmark_cairo_native", 196992050, -2.93, -6.40, 0.55);
    SH("critgate --regression-limit 40%%");
    SAYS("\n   ✓ transfers_benchmark_cairo_native: -2.93% [-6.40%, +0.55%] | 196992050.00ns (202.9 "
         "ms → 197.0 ms)\n");
    SAYS("PASS: 1 pass");
}

TEST(the_lower_bound_decides_the_exit_status)
{
    put_benchmark("a", 1e6, 31.59, 25, 38);
    EXPECT(1, "critgate check --regression-limit 8%%");
    SH("critgate check --regression-limit 30%% --format json");
    STATUSES("a=inconclusive");
    EXPECT(1, "critgate check --regression-limit 30%% --fail-on stale --fail-on inconclusive");
    SH("critgate check --regression-limit=40 --format=json");
    STATUSES("a=pass");
}

TEST(a_failure_shows_each_limit_that_it_broke_and_what_to_do)
{
    put_benchmark("transfers_benchmark_vm", 5e8, 52, 48.1, 55.9);
    put("config.yaml", "regression_limit: 40%\nbenchmarks:\n  transfers_benchmark_vm:\n    "
                       "absolute_limit: 400ms\n");
    EXPECT(1, "critgate");
    SAYS("  ❌ transfers_benchmark_vm: +52.00% [+48.10%, +55.90%] | 500000000.00ns (328.9 ms → "
         "500.0 ms)\n"
         "        regression: confidence interval lower bound +48.10% EXCEEDS 40.0% limit\n"
         "        absolute: 500000000.00ns EXCEEDS 400000000ns limit\n");
    SAYS("critgate run --filter transfers_benchmark_vm\n");
}

TEST(an_absolute_limit_fails_alone)
{
    put_benchmark("a=b", 250e6, 1, 0.5, 1.5);
    EXPECT(1, "critgate --regression-limit 40%% --absolute-limit a=b=200ms");
    SAYS("absolute: 250000000.00ns EXCEEDS 200000000ns limit");
    NEVER_SAYS("regression:");
}

TEST(a_limit_on_a_misnamed_benchmark_stops_check_and_lint)
{
    use_tree("demo");
    put("critgate.yaml", "benchmarks:\n  transfers_benchmark_vm:\n    absolute_limit: 1600ms\n");
    static const char *const commands[] = {"check", "lint"};
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        EXPECT(2, "critgate %s", commands[i]);
        ASSERT_HAS(err, "critgate.yaml:2: no benchmark is named 'transfers_benchmark_vm'");
        ASSERT_HAS(err, "did you mean 'transfers_sequential_benchmark_vm'");
        ASSERT_HAS(out, "parse/toml");
    }
}

TEST(no_benchmarks_is_an_error_that_says_where_it_looked)
{
    EXPECT(2, "critgate");
    SAYS("no benchmark results in 'target/criterion'");
    EXPECT(2, "mkdir empty; critgate --dir empty --allow-no-baseline --format json");
    SAYS("no benchmark results in 'empty'");
    ck_assert_str_eq(json_text_at(printed_json(), "result"), "error");
    put("empty/data/main/a/benchmark.cbor", "x");
    EXPECT(2, "critgate --dir empty");
    SAYS("cargo-criterion's CBOR");
}

TEST(a_broken_config_judges_nothing_but_its_names_are_still_checked)
{
    use_tree("named");
    put("critgate.yaml", "regression_limit: lots\nbenchmarks:\n  slowr: {ignore: true}\n");
    EXPECT(2, "critgate --format json");
    STATUSES("");
    SAYS("critgate.yaml:1: regression_limit");
    SAYS("did you mean 'slower'?");
}

TEST(each_layer_overrides_only_its_own_keys)
{
    use_tree("named");
    put("config.yaml", "another program's settings");
    put("critgate.yaml", "regression_limit: 5%\nbenchmarks:\n  slower: {absolute_limit: 1s, "
                         "regression_limit: 6%}\n");
    put("critgate.local.yaml", "benchmarks:\n  slower: {regression_limit: 80%}\n");
    SH("cd src; critgate --regression-limit 7%% --format json");
    SAYS("\"config\": \"../critgate.yaml, ../critgate.local.yaml\"");
    ck_assert_double_eq(json_number_at(printed_row("same"), "regression_limit_percent"), 7);
    ck_assert_double_eq(json_number_at(printed_row("slower"), "regression_limit_percent"), 80);
    ck_assert_double_eq(json_number_at(printed_row("slower"), "absolute_limit_ns"), 1e9);
}

TEST(a_config_that_would_not_be_read_is_an_error)
{
    use_tree("named");
    put("critgate.yml", "regression_limit: 80%\n");
    EXPECT(2, "critgate");
    SAYS("rename it to critgate.yaml");
    SH("critgate --config critgate.yml");
    SH("cat critgate.yml | critgate --config /dev/stdin");
    EXPECT(2, "critgate --config missing.yaml");
    SAYS("the config 'missing.yaml' is missing");
}

TEST(a_filter_leaves_limits_alive_and_must_itself_match)
{
    use_tree("named");
    SH("critgate --filter same --filter 'fa*' --absolute-limit slower=1ns --format json");
    STATUSES("faster=pass same=pass");
    EXPECT(2, "critgate --filter same --filter slowr");
    SAYS("did you mean 'slower'?");
}

TEST(the_tree_is_found_from_a_member_and_wherever_criterion_would_put_it)
{
    use_tree("named");
    put("Cargo.toml", "[ workspace ] # members\nmembers = [\"a\"]\n");
    put("a/Cargo.toml", "[package]\n[lints]\nworkspace = true\n");
    date_files("Cargo.toml a", -60);
    EXPECT(1, "cd a; critgate");
    SAYS("tree:     ../target/criterion");
    EXPECT(1, "mv target elsewhere; CARGO_TARGET_DIR=$PWD/elsewhere critgate");
    EXPECT(1, "CRITERION_HOME=$PWD/elsewhere/criterion critgate");
    EXPECT(1, "mv elsewhere/criterion a/home; CRITERION_HOME=home critgate");
    SAYS("tree:     a/home");
}

TEST(cargo_is_asked_only_when_its_config_may_move_the_target)
{
    use_tree("named");
    put("bin/cargo",
        "#!/bin/sh\necho >>asked\necho "
        "\"{\\\"workspace_root\\\":\\\"$PWD\\\",\\\"target_directory\\\":\\\"$PWD/out\\\"}\"\n");
    EXPECT(1, "chmod +x bin/cargo; HOME=$PWD CARGO_HOME= PATH=$PWD/bin:$PATH critgate");
    put(".cargo/config.toml", "[build]\ntarget-dir = \"out\"\n");
    date_files(".cargo", -60);
    EXPECT(1, "test ! -e asked || exit 3; mv target out; PATH=$PWD/bin:$PATH critgate");
    SAYS("tree:     out/criterion");
    EXPECT(2, "echo 'exit 9' >>bin/cargo; PATH=$PWD/bin:$PATH critgate");
    SAYS("set CARGO_TARGET_DIR");
    NEVER_SAYS("--dir");
}

TEST(bad_usage_is_exit_two_with_a_way_forward)
{
    static const char *const cases[][2] = {
        {"chek", "did you mean 'check'?"},
        {"--basline x", "did you mean '--baseline'"},
        {"check extra", "unexpected argument"},
        {"--dir", "needs a value"},
        {"--dir ''", "needs a value"},
        {"--color pink", "'auto', 'always' or 'never'"},
        {"--format jsn", "did you mean 'json'"},
        {"lint --format csv", "no format 'csv'"},
        {"--absolute-limit 5ms", "NAME=TIME"},
        {"--allow-no-baseline=no", "takes no value"},
        {"--threads 0", "at least 1"},
        {"report", "usage: critgate report"},
        {"--output json", "FORMAT=FILE"},
        {"generate ksh", "cannot generate"},
        {"run --var a=b", "no command uses {a}"},
        {"run --shard 3/2", "not I/N"},
        {"run -- -- x", "use --filter"},
        {"sweep --tags --lookback 2", "only one of"},
        {"history . --stats p101", "p0 to p100"},
    };
    use_tree("named");
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        EXPECT(2, "critgate %s", cases[i][0]);
        ASSERT_HAS(err, cases[i][1]);
    }
    EXPECT(2, "critgate --nope --format json");
    SAYS("this command has no flag '--nope'");
    ck_assert_str_eq(json_text_at(printed_json(), "result"), "error");
}

TEST(every_command_has_help_with_examples_that_parse)
{
    SH("for command in $(critgate --help | sed -n '/^Commands:/,/^$/s/^  \\([a-z]*\\).*/\\1/p'); "
       "do critgate help $command; done");
    struct strings lines = text_lines(heap, out);
    size_t examples = 0;
    for (size_t i = 0; i < lines.count; i++)
        if (text_starts(lines.items[i], "  critgate ") && ++examples)
            assert_flags_parse(lines.items[i] + 2);
    ck_assert_uint_gt(examples, 12);
    ck_assert(text_starts(SH("critgate --version"), "critgate 0."));
    SH("ln -s \"$(command -v critgate)\" cargo-critgate; ./cargo-critgate critgate lint "
       "--syntax-only");
    SH("for kind in man bash zsh fish; do critgate generate $kind | grep -q 'max.*rounds'; done");
}

TEST(a_name_that_looks_like_the_home_folder_is_left_alone)
{
    put_benchmark("a", 1000, 0, -1, 1);
    put("target/criterion/a/new/benchmark.json", "{\"full_id\": \"GET /root\"}");
    put("critgate.yaml", "benchmarks: {'GET /root': {regression_limit: 9%}}");
    EXPECT(2, "HOME=/root critgate --absolute-limit 'GET /rot=1s' --format json");
    SAYS("did you mean 'GET /root'?");
    NEVER_SAYS("GET ~");
}

TEST(the_exit_status_is_the_same_in_every_format)
{
    put_benchmark("a", 1000, 0, -1, 1);
    put("target/criterion/a/new/sample.json", TEXT("%0600d", 0));
    SH("cd target/criterion/a/new; sed 's/\"median\":{/&oops/' estimates.json >x; mv x "
       "estimates.json");
    date_files("target", 0);
    EXPECT(2, "critgate --format plain");
    SAYS("is not valid JSON");
    EXPECT(2, "critgate --format json");
    SAYS("is not valid JSON");
}
