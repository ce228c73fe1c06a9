#include "support/shell.h"

TEST(lint_shows_each_limit_with_the_line_that_set_it)
{
    use_tree("demo");
    SH("cp \"$ROOT/config.yaml\" .; critgate lint");
    GOLDEN("lint.txt");
    SH("critgate lint --format json");
    GOLDEN("lint.json");
}

TEST(lint_points_out_what_is_idle_expired_or_tight)
{
    use_tree("named");
    put("critgate.yaml",
        "benchmarks:\n  'sa*': {regression_limit: 1%}\n  same: {regression_limit: 2%, "
        "absolute_limit: 1240ns}\n"
        "  slower: {absolute_limit: 1400ns, waiver: {up_to: 5%, until: 2020-01-01}}\n"
        "  faster: {absolute_limit: 900ns, statistic: median, ignore: no}\n");
    SH("critgate lint");
    SAYS("critgate.yaml:2: 'sa*' has no effect");
    SAYS("critgate.yaml:3: 'same' last took 1.000 µs, which is within 20% of its absolute limit");
    SAYS("which exceeds its absolute limit of 1.400 µs");
    SAYS("critgate.yaml:4: the waiver for 'slower' expired on 2020-01-01");
    SAYS("4 warnings");
    SH("critgate lint --format github --output json=lint.json; grep -q '\"expired\": true' "
       "lint.json");
    SAYS("::warning file=critgate.yaml,line=2,");
}

TEST(a_stale_result_vouches_for_a_name_only_when_none_is_fresh)
{
    use_tree("named");
    put("critgate.yaml", "benchmarks: {slower: {ignore: true}}");
    date_files("target/criterion/slower", -90);
    EXPECT(2, "critgate lint");
    SAYS("critgate.yaml:1: no measured benchmark is named 'slower'");
    SH("touch src/lib.rs; critgate lint");
}

TEST(lint_needs_names_unless_only_syntax_is_asked_for)
{
    put("critgate.yaml",
        TEXT("benchmarks: {parse/json: {ignore: true}, '%0120d': {ignore: true}}", 0));
    EXPECT(2, "critgate lint");
    SAYS("--syntax-only");
    SH("critgate lint --syntax-only");
    SH("printf 'parse/json: benchmark\\n%%0100d...: benchmark\\n' 0 | critgate lint --names -");
    EXPECT(2, "echo parse/xml >names; critgate lint --names names");
    SAYS("critgate.yaml:1: no benchmark is named 'parse/json'");
    EXPECT(2, "critgate lint --names /dev/null");
    SAYS("/dev/null names no benchmark");
    EXPECT(2, "echo 'nope: 1' >critgate.yaml; critgate lint --syntax-only");
    SAYS("critgate.yaml:1: unknown key 'nope'");
}

TEST(check_and_lint_know_commands_by_name_and_never_run_them)
{
    use_tree("named");
    put("critgate.yaml", "commands: {start: {build: touch ran, run: touch ran}}\nbenchmarks: "
                         "{start: {absolute_limit: 1s}}");
    SH("critgate lint; critgate --filter same; test ! -e ran");
    SAYS("- start: regression_limit 10.0% (default), absolute_limit 1s");
}

TEST(init_uses_real_names_in_a_config_that_works_as_written_and_uncommented)
{
    use_tree("odd");
    SH("cd src; critgate init; critgate lint");
    SH("sed 's/^  # \"/  \"/' critgate.yaml >all.yaml; critgate lint --config all.yaml | grep -c "
       "'absolute_limit 3.000'");
    ck_assert_str_eq(out, "13\n");
}

TEST(init_never_replaces_or_hides_a_config)
{
    put("config.yaml", "regression_limit: 3%\n");
    EXPECT(2, "critgate init");
    SAYS("'config.yaml' already exists");
    put("config.yaml", "database: postgres\n");
    SH("echo a/b | critgate init --names -; grep -q '\"a/b\"' critgate.yaml; cp critgate.yaml "
       "before");
    EXPECT(2, "critgate init");
    SAYS("'critgate.yaml' already exists");
    SH("cmp critgate.yaml before");
}

TEST(lint_lists_what_a_change_does_to_the_bases_config)
{
    put("critgate.yaml", "fail_on: [stale]\nbenchmarks:\n  a: {regression_limit: 2%, "
                         "absolute_limit: 1ms}\n  b: {regression_limit: 5%}\n");
    start_repository();
    SH("critgate lint --syntax-only --base HEAD");
    SAYS("no setting differs");
    put("critgate.yaml",
        "benchmarks:\n  a: {absolute_limit: 500us}\n  'c*': {regression_limit: 9%}\n");
    put("critgate.local.yaml", "min_change: 1ns\n");
    SH("mkdir in; cd in; critgate lint --syntax-only --base HEAD");
    SAYS("loosens: fail_on was stale, and was removed\n"
         "loosens: regression_limit of 'a' was 2.0%, and was removed, leaving 5.0% (default)\n"
         "tightens: absolute_limit of 'a' was 1ms, and is now 500us (../critgate.yaml:2)\n"
         "removes: regression_limit of 'b' was 5.0%, and was removed, leaving 5.0% (default)\n"
         "loosens: regression_limit of 'c*' was 5.0%, and is now 9.0% (../critgate.yaml:3)\n");
    NEVER_SAYS("min_change");
    SH("critgate lint --syntax-only --base HEAD --format github");
    SAYS("::warning file=critgate.yaml,line=3,title=critgate::loosens");
    SH("critgate lint --syntax-only --base HEAD --format json");
    ck_assert_uint_eq(json_array_size(json_object_get(printed_json(), "changes")), 5);
    SH("rm critgate*.yaml; critgate lint --syntax-only --base HEAD");
    SAYS("loosens: absolute_limit of 'a' was 1ms, and was removed");
    EXPECT(2, "critgate lint --syntax-only --base nope");
    SAYS("--base: 'nope' is not a commit");
}

TEST(a_config_outside_the_repository_has_no_base_version)
{
    put("critgate.yaml", "regression_limit: 2%\n");
    put(".gitignore", "mine.yaml\n");
    start_repository();
    SH("echo 'regression_limit: 9%%' | tee mine.yaml | critgate lint --syntax-only --base HEAD "
       "--config -; critgate lint --syntax-only --base HEAD --config mine.yaml");
    SAYS("not compared, since the config is not in the repository");
    NEVER_SAYS("loosens");
}

TEST(only_a_broken_config_of_our_own_in_the_base_is_a_warning)
{
    put("config.yaml", "database: postgres\n");
    start_repository();
    SH("echo 'regression_limit: 9%%' >critgate.yaml; critgate lint --syntax-only --base HEAD");
    SAYS("loosens: regression_limit was 5.0%");
    NEVER_SAYS("is invalid");
    put("critgate.yaml", "regression_limit: lots\n");
    commit_all("broken");
    SH("echo 'regression_limit: 9%%' >critgate.yaml; critgate lint --syntax-only --base HEAD");
    SAYS("the base's config is invalid");
}

TEST(lint_holds_min_throughput_against_the_declared_work)
{
    use_tree("demo");
    put("critgate.yaml", "benchmarks: {parse/json: {min_throughput: 1 TB/s}}\n");
    start_repository();
    SH("critgate lint --format json --output plain=shown; cat shown");
    SAYS("\"min_throughput\": {\"value\": \"1 TB/s\"");
    SAYS("min_throughput 1 TB/s (critgate.yaml:1)");
    SAYS("which is below its min_throughput of 1 TB/s");
    put("critgate.yaml", "benchmarks: {parse/json: {min_throughput: 1 B/s}}\n");
    SH("critgate lint --base HEAD");
    SAYS("loosens: min_throughput of 'parse/json' was 1 TB/s, and is now 1 B/s");
    put("critgate.yaml", "benchmarks: {parse/json: {min_throughput: 1 elem/s}}\n");
    EXPECT(2, "critgate lint");
    SAYS("this benchmark declares bytes, so it guards nothing");
    SH("echo parse/json | critgate lint --names -");
}

/* Returns what `lint` then prints. */
static const char *lint_after_run(const char *benchmarks, const char *flags)
{
    put("base.txt", benchmarks);
    put("head.txt", benchmarks);
    return SH("for side in base head; do cp \"$(command -v standin)\" $side; done; mkdir -p "
              "target/critgate; "
              "critgate run --base-exe base --head-exe head %s >/dev/null; critgate lint",
              flags);
}

TEST(init_and_lint_use_what_run_last_learned)
{
    put("Cargo.toml", "[workspace]\n");
    lint_after_run("a\t100\nb\t200\n", "");
    SAYS("b: regression_limit 10.0% (default) | last 200.0 ns");
    lint_after_run("a\t300\nb\t900\nc\t900\n", "--filter a");
    SAYS("a: regression_limit 10.0% (default) | last 300.0 ns\n"
         "  - b: regression_limit 10.0% (default) | last 200.0 ns\n"
         "  - c: regression_limit 10.0% (default)\n");
    SH("critgate init; cat critgate.yaml");
    SAYS("\"b\": {absolute_limit: 400.0 ns}");
    NEVER_SAYS("cargo bench");
}

TEST(lint_takes_the_newer_of_run_and_cargo_bench)
{
    use_tree("named");
    SH("mkdir target/critgate; cp \"$ROOT/fixtures/records/v2-run.json\" "
       "target/critgate/last-run.json; critgate lint");
    SAYS("slower: regression_limit 10.0% (default) | last 130.0 ns");
    SAYS("untouched: regression_limit 10.0% (default)\n");
    SH("critgate lint --dir target/criterion");
    NEVER_SAYS("untouched");
    date_files("target/critgate/last-run.json", -5);
    SH("critgate lint");
    NEVER_SAYS("untouched");
}
