#include "support/shell.h"

#include <stdlib.h>

TEST(report_reproduces_a_records_output_and_exit_status_in_every_format)
{
    static const char *const trees[] = {"demo", "odd", "quick", "work", "saved"};
    static const char *const formats[] = {"plain", "table", "markdown", "html", "json",
                                          "csv",   "junit", "github",   "bmf"};
    for (size_t t = 0; t < COUNT_OF(trees); t++) {
        use_tree(trees[t]);
        put("critgate.yaml", t % 2 ? "benchmarks: {nope: {ignore: true}}" : "statistic: median");
        for (size_t f = 0; f < COUNT_OF(formats); f++) {
            int status = shell_status(
                TEXT("rm -rf records; critgate --record records --format %s", formats[f]));
            const char *original = said;
            EXPECT(status, "critgate report records/* --format %s", formats[f]);
            ck_assert_msg(text_equal(said, original), "%s as %s", trees[t], formats[f]);
        }
    }
}

TEST(a_record_says_where_it_came_from_and_nothing_of_the_user)
{
    SH("mkdir alice; cd alice; cp -R \"$ROOT/fixtures/trees/named\" tree; : "
       ">tree/same/new/estimates.json");
    put("critgate.yaml", "record: out\nregression_limit: 7%\n");
    start_repository();
    const char *commit = commit_all("second");
    EXPECT(2, "echo >>critgate.yaml; top=$PWD; cd /; HOME=$top/alice TOKEN=hunter2 critgate --dir "
              "$top/alice/tree --config $top/critgate.yaml");
    SAYS("same: error - ~/tree/same/new/estimates.json is empty");
    SH("cat out/*");
    NEVER_SAYS("alice");
    NEVER_SAYS("hunter2");
    EXPECT(2, "rm out/*; cd alice; critgate --dir tree");
    SAYS("same: error - tree/same/new/estimates.json is empty");
    SH("cat out/*");
    const json_t *from = json_object_get(printed_json(), "provenance");
    ck_assert_str_eq(json_text_at(from, "commit"), commit);
    ck_assert_str_eq(json_text_at(from, "branch"), "main");
    ck_assert(json_is_true(json_object_get(from, "dirty")) && json_number_at(from, "cores") >= 1);
    ASSERT_HAS(json_text_at(from, "config"), "regression_limit: 7%\n");
}

TEST(report_judges_again_over_the_records_config_or_with_another)
{
    use_tree("named");
    put("critgate.yaml", "benchmarks: {faster: {absolute_limit: 1ns}}");
    EXPECT(1, "critgate --output json=r.json");
    EXPECT(
        1,
        "rm -r critgate.yaml target; critgate report r.json --regression-limit 80%% --format json");
    STATUSES("faster=fail same=pass slower=pass");
    SH("echo 'regression_limit: 80%%' >new.yaml; critgate report r.json --config new.yaml "
       "--statistic median");
    EXPECT(2, "critgate report r.json --absolute-limit nope=1s");
    SAYS("--absolute-limit: no benchmark is named 'nope'");
    EXPECT(1, "cp r.json s.json; critgate report r.json s.json --filter slower --format json");
    STATUSES("slower (r.json)=fail slower (s.json)=fail");
}

TEST(judging_again_keeps_the_errors_that_no_limit_would_cure)
{
    use_tree("named");
    EXPECT(2, "mkdir -p target/criterion/$(printf '%%033d' 0 | sed 's|0|d/|g'); critgate --output "
              "json=r.json");
    SAYS("deeper than the limit of 32 folders");
    EXPECT(2, "critgate report r.json --regression-limit 80%%");
    SAYS("deeper than the limit of 32 folders");
}

TEST(thirty_parallel_writers_leave_thirty_whole_records)
{
    use_tree("demo");
    SH("cp \"$ROOT/config.yaml\" .; for i in $(seq 30); do critgate --record r >/dev/null & done; "
       "wait; ls -A r | grep -c .; critgate report r/* | tail -n 4");
    ASSERT_HAS(out, "30\n");
    SAYS("30 waived");
    SH(ON_A_FULL_DISK "critgate --record r) || echo $?; ls -A r | grep -c .");
    ck_assert_str_eq(out, "2\n30\n");
}

TEST(a_damaged_or_newer_record_is_named_and_left_alone)
{
    static const char *const damages[][2] = {
        {"head -c 900", "not valid JSON"},
        {"sed 's/\"format_version\": 1/\"format_version\": 4/'", "format version 4"},
        {"sed 's/\"result\": \"fail\"/\"result\": \"pass\"/'", "does not follow"},
        {"sed 's/\"status\": \"pass\"/\"status\": \"fine\"/'", "is damaged"},
        {"sed 's/\"time_ns\"/\"time\"/'", "is damaged"},
        {"sed 's/\"command\"/\"x\"/'", "is not a record"},
    };
    use_tree("named");
    SH("critgate --record r --format json >good || true");
    for (int i = 0; i < 3; i++) {
        put_benchmark("same", 1000 + i, 0, -1, 1);
        EXPECT(1, "critgate --record r");
    }
    for (size_t i = 0; i < COUNT_OF(damages); i++) {
        EXPECT(2, "%s good >r/bad.json; cp r/bad.json copy; critgate report r/bad.json",
               damages[i][0]);
        SAYS(damages[i][1]);
        SH("critgate history r; critgate calibrate r; cmp copy r/bad.json");
        ASSERT_HAS(out, "skipped 'r/bad.json'");
        ASSERT_HAS(err, "skipped 'r/bad.json'");
    }
}

TEST(a_record_is_a_baseline_only_on_its_own_cpu)
{
    use_tree("saved");
    SH("critgate --head main --allow-no-baseline --output json=v1.json");
    EXPECT(1, "rm -r target/criterion/same; critgate --baseline v1.json --format json");
    STATUSES("faster=pass same=stale slower=fail");
    EXPECT(2, "sed 's/\"cpu\": .*/\"cpu\": \"Z80\",/' v1.json >z80.json; critgate --baseline "
              "z80.json --format json");
    STATUSES("faster=uncompared same=stale slower=uncompared");
    SAYS("another CPU, 'Z80'");
    EXPECT(1, "critgate --baseline z80.json --allow-other-cpu");
    EXPECT(2, "critgate --head main --baseline v1.json");
    SAYS("a copy of this run");
    EXPECT(2, "critgate --baseline gone.json --allow-no-baseline");
    SAYS("the baseline 'gone.json' is missing");
}

TEST(critcmps_export_and_cargo_criterions_messages_are_read)
{
    use_tree("twice");
    EXPECT(1, "critgate --baseline \"$ROOT/fixtures/companions/critcmp.json\" --format json");
    STATUSES("faster=pass same=pass slower=fail");
    EXPECT(1, "(echo chatter; cat \"$ROOT/fixtures/companions/cargo-criterion.ndjson\") | critgate "
              "--dir - --format json");
    STATUSES("faster=pass g/added=uncompared same=pass slower=fail");
    ck_assert_double_eq_tol(estimate_of("slower", "change_percent"), 50, 0.01);
    EXPECT(2,
           "head -c 1900 \"$ROOT/fixtures/companions/cargo-criterion.ndjson\" | critgate --dir -");
    SAYS("not valid JSON");
    EXPECT(2, "critgate --dir - </dev/null");
    SAYS("standard input has no benchmark-complete message");
}

/* Twelve records, a day apart. `slow` steps by 30% at the seventh. */
static void make_history(void)
{
    for (int i = 0; i < 12; i++) {
        double wobble = (i * 7 % 5 - 2) * 0.4 + i * 1e-4; /* equal times would be one run */
        put_benchmark("flat", 500 * (1 + wobble / 100), wobble, wobble - 1, wobble + 1);
        put_benchmark("slow", (i < 6 ? 1000 : 1300) * (1 - wobble / 100), i == 6 ? 30 : -wobble,
                      i == 6 ? 29 : -wobble - 1, i == 6 ? 31 : 1 - wobble);
        SH("mkdir -p r; critgate --format json | sed -e 's/\"commit\": null/\"commit\": "
           "\"%07x000\"/' -e 's/\"time\": \"2026-01-01/\"time\": \"2026-01-%02d/' "
           "-e 's/\"cpu\": .*/\"cpu\": \"Z80\",/' >r/%x.json",
           0xabc0000 + i, i + 1, 15 - i);
    }
}

TEST(history_shows_steps_and_drift_in_every_format)
{
    static const char *const formats[] = {"table", "markdown", "html", "json", "csv", "ndjson"};
    make_history();
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        EXPECT(1, "COLUMNS=100 critgate history r --stats p90 --drift-limit 20%% --format %s",
               formats[i]);
        GOLDEN(TEXT("history.%s", formats[i]));
    }
    SH("critgate history r; critgate history r --drift-limit 20%% --filter flat");
    EXPECT(2, "echo 'benchmarks: {slw: {drift_limit: 5%%}}' >critgate.yaml; critgate history r");
    SAYS("critgate.yaml:1: no benchmark is named 'slw'");
    EXPECT(2, "critgate history target");
    SAYS("no record with results in 'target'");
}

TEST(records_of_other_cpus_commands_and_branches_are_never_mixed)
{
    make_history();
    SH("sed -e 's/Z80/6502/' -e 's/2026-01/2026-02/' r/f.json >r/cpu.json; sed "
       "'s/\"check\"/\"run\"/' r/f.json >r/run.json");
    SH("critgate history r");
    SAYS("1 of `check` on '6502'");
    SAYS("slow (`check` on 'Z80')");
    EXPECT(1, "critgate history r --drift-limit 20%%");
    SH("critgate history r --drift-limit 20%% --cpu 6502");
    SH("critgate history r --cpu Z80 --source check; critgate calibrate r");
    ASSERT_HAS(out, "12 of `check` on 'Z80'");
    ASSERT_HAS(err, "left out 1 record of `run`");
    EXPECT(2, "critgate history r --branch nope");
    SAYS("none of the 14 records matches --branch, --source and --cpu");
    EXPECT(2, "critgate calibrate r --source run");
    SAYS("at least 2 runs");
}

TEST(calibrate_prints_a_valid_config_and_keeps_the_other_settings)
{
    make_history();
    put("critgate.yaml", "regression_limit: 40%\nfail_on: [stale]\nbenchmarks:\n  's*': "
                         "{regression_limit: 50%, min_change: 2ns}\n");
    put("critgate.local.yaml", "min_change: 99ns\n");
    SH("cp critgate.yaml before; critgate calibrate r");
    GOLDEN("calibrate.yaml");
    SH("critgate calibrate r >new.yaml; cmp before critgate.yaml; critgate --config new.yaml");
    EXPECT(2, "critgate calibrate r >>critgate.yaml");
    SAYS("standard output is the config itself, 'critgate.yaml'");
    SH("cmp before critgate.yaml");
}

TEST(calibrate_keeps_min_throughput)
{
    make_history();
    put("critgate.yaml", "benchmarks: {flat: {min_throughput: 5 MB/s}}");
    SH("critgate calibrate r");
    ASSERT_HAS(out, "min_throughput: \"5 MB/s\"");
}

TEST(runs_without_a_baseline_are_calibrated_against_each_other)
{
    for (int i = 0; i < 6; i++) {
        put_benchmark("a", (i % 2 ? 1000 : 1200) + i * 1e-3, 0, 0, 0);
        SH("rm -r target/criterion/a/change; critgate --allow-no-baseline --record r");
    }
    SH("critgate calibrate r");
    ASSERT_HAS(out, "5 runs; highest lower bound +17.33%; slowest 1.200 µs");
}

TEST(a_drift_limit_is_not_judged_without_its_evidence)
{
    make_history();
    EXPECT(1, "echo '{}' >r/other.json; critgate history r --drift-limit 20%%");
    EXPECT(2, "for i in 4 5 6 7 8 9; do : >r/$i.json; done; critgate history r --drift-limit 20%%");
    SAYS("the drift limit cannot be judged without 'r/4.json'");
    SH("critgate history r");
}

TEST(history_and_report_say_why_a_filter_selects_nothing)
{
    make_history();
    EXPECT(2, "critgate history r --filter flat --filter slw");
    SAYS("did you mean 'slow'?");
    EXPECT(
        2,
        "critgate --filter flat --output json=part.json; critgate report part.json --filter slow");
    SAYS("--filter matches only benchmarks that these records left out");
}

TEST(report_replays_a_record_until_it_is_given_a_config)
{
    use_tree("named");
    EXPECT(1, "critgate --output json=r.json");
    put("critgate.yaml", "regression_limit: 80%");
    EXPECT(1, "critgate report r.json");
    SH("critgate report r.json --config critgate.yaml; critgate report --help");
    SAYS("for report, each record's own");
}

/* Records of `a` at these times, oldest first. */
static void record_times(const char *times)
{
    struct strings list = text_split(heap, times, strlen(times), ' ');
    for (size_t i = 0; i < list.count; i++) {
        put_benchmark("a", strtod(list.items[i], NULL), 0, 0, 0);
        SH("critgate --record r");
    }
}

static double baseline_for(int status, double time_ns)
{
    put_benchmark("a", time_ns, 0, 0, 0);
    EXPECT(status, "critgate --baseline r --format json");
    return estimate_of("a", "baseline_ns");
}

TEST(one_freak_record_in_a_folder_fails_no_later_change)
{
    record_times("1000 500 500 500");
    ck_assert_double_eq(baseline_for(0, 1001), 1000);
    record_times("9000 1010 1020 1030 1040 501");
    ck_assert_double_eq(baseline_for(0, 1001), 1020);
    SAYS("r, the median of its latest records: 5 of `check` on ");
    ck_assert_double_eq(baseline_for(1, 1500), 1020);
    ck_assert_double_eq(baseline_for(0, 1020), 1030);
}

TEST(a_folder_is_a_baseline_only_by_records_of_like_hardware_and_kind)
{
    record_times("1000");
    SH("f=$(echo r/*); sed -e 's/\"time\": \"2/\"time\": \"3/' -e 's/\"estimate\": "
       "1000/\"estimate\": 1005/' $f >later; "
       "sed 's/\"check\"/\"run\"/' later >r/run.json; sed 's/\"cpu\": .*/\"cpu\": \"Z80\",/' later "
       ">r/z80.json; echo '{}' >r/bad.json");
    ck_assert_double_eq(baseline_for(0, 1001), 1000);
    SAYS("skipped 'r/bad.json'");
    SH("rm r/2*");
    ck_assert_double_eq(baseline_for(0, 1001), 1005);
    SAYS("the baseline is from `run`");
    EXPECT(2, "rm r/run.json; critgate --baseline r");
    SAYS("another CPU, 'Z80'");
    SH("critgate --baseline r --allow-other-cpu");
    EXPECT(2, "rm r/*; critgate --baseline r");
    SAYS("the directory 'r' has no record with results");
    SH("critgate --baseline r --allow-no-baseline");
}

TEST(a_saved_baseline_wins_over_a_folder_of_its_name)
{
    use_tree("named");
    EXPECT(1, "mkdir main; critgate --baseline main");
    EXPECT(2, "critgate --baseline ./main");
    SAYS("has no record with results");
}

TEST(a_value_that_is_not_committed_is_in_no_record)
{
    use_tree("named");
    put("critgate.yaml",
        "commands: {c: {run: 'x {token} {shown} {key}', vars: {shown: public, key: none}}}");
    put("critgate.local.yaml", "commands: {c: {vars: {token: hunter2, key: hunter3}}}");
    EXPECT(1, "critgate --record r --format json");
    SH("cat r/*; critgate report r/* --regression-limit 80%% --format json");
    SAYS("shown: public");
    NEVER_SAYS("hunter");
}

TEST(merged_records_suggest_what_makes_all_of_them_green)
{
    put_benchmark("a", 1300, 30, 29, 31);
    put_benchmark("b", 1500, 50, 49, 51);
    EXPECT(1, "for name in a b; do critgate --filter $name --output json=$name.json >/dev/null || "
              "true; done; critgate report a.json b.json --format json");
    put("new.yaml", json_text_at(printed_json(), "suggested_config"));
    SH("critgate report a.json b.json --config new.yaml --format json");
    STATUSES("a=waived b=waived");
    EXPECT(1, "cp a.json again.json; critgate report a.json again.json --format json");
    NEVER_SAYS("suggested_config");
}

TEST(judging_again_keeps_the_causes_and_drops_a_needless_suggestion)
{
    SH("critgate report \"$ROOT/fixtures/records/v2-run.json\" --regression-limit 80%% --format "
       "json");
    NEVER_SAYS("suggested_config");
    ck_assert_uint_eq(json_array_size(json_object_get(printed_row("slower"), "causes")), 1);
}

TEST(every_fixture_record_opens_whole_and_keeps_its_version)
{
    SH("for record in \"$ROOT\"/fixtures/records/*.json; do critgate report \"$record\" --format "
       "json | "
       "diff - \"$record\"; done");
}

TEST(the_names_of_record_files_hide_the_home_folder)
{
    use_tree("named");
    SH("mkdir -p alice/kept alice/none; critgate --regression-limit 900%% --record alice/kept "
       ">/dev/null; cp alice/kept/*.json alice/one.json; echo '{' >alice/kept/torn.json");
    const char *home = "export HOME=\"$(pwd -P)/alice\"; critgate";
    EXPECT(2, "%s history \"$HOME/kept\" --drift-limit 5%%", home);
    SAYS("skipped '~/kept/torn.json'");
    SAYS("cannot be judged without '~/kept/torn.json'");
    NEVER_SAYS("alice");
    EXPECT(2, "%s history \"$HOME/none\"", home);
    SAYS("no record with results in '~/none'");
    NEVER_SAYS("alice");
    SH("%s report \"$HOME/one.json\" \"$HOME\"/kept/2*.json", home);
    SAYS("(~/one.json)");
    NEVER_SAYS("alice");
}

TEST(a_filter_or_a_limit_may_name_a_benchmark_of_any_merged_record)
{
    put_benchmark("a", 1000, 0, -1, 1);
    SH("critgate --output json=a.json; rm -r target");
    put_benchmark("b", 1500, 50, 49, 51);
    EXPECT(1, "critgate --output json=b.json");
    SH("critgate report a.json b.json --filter a --format json");
    STATUSES("a=pass");
    EXPECT(1, "critgate report a.json b.json --absolute-limit a=1ns --format json");
    STATUSES("a=fail b=fail");
    EXPECT(2, "critgate report a.json b.json --filter a --filter c");
    SAYS("no benchmark matches 'c'");
}

TEST(a_selection_of_only_ignored_rows_is_an_error)
{
    put_benchmark("a", 1000, 0, -1, 1);
    put_benchmark("b", 1000, 0, -1, 1);
    put("critgate.yaml", "benchmarks: {a: {ignore: true}}");
    EXPECT(2, "critgate --filter a");
    SAYS("every benchmark is ignored");
    EXPECT(2, "critgate --output json=r.json; critgate report r.json --filter a");
}

TEST(replay_keeps_the_winner_of_tied_patterns)
{
    put_benchmark("ab", 1200, 20, 19, 21);
    put("critgate.yaml", "benchmarks:\n  'a*': {regression_limit: 50%}\n"
                         "  '*b': {regression_limit: 5%, absolute_limit: 1ns}\n");
    EXPECT(1, "critgate --absolute-limit 'a*=1s' --output json=r.json");
    EXPECT(1, "critgate report r.json --filter ab");
    SAYS("EXCEEDS 5.0% limit");
    NEVER_SAYS("absolute:");
}

/* The releases that wrote the files of these names in fixtures/records. */
static const char *const releases[] = {"0.1.0", "0.2.0"};

TEST(the_config_in_a_released_record_judges_as_it_did)
{
    for (size_t i = 0; i < COUNT_OF(releases); i++) {
        SH("cp \"$ROOT/fixtures/records/%s-filtered.json\" old.json; cat old.json", releases[i]);
        const char *statuses = printed_statuses();
        const char *config = json_text_at(json_object_get(printed_json(), "provenance"), "config");
        put("old.yaml", config);
        EXPECT(1, "critgate report old.json --filter '*' --format json");
        STATUSES(statuses);
        ck_assert_str_eq(json_text_at(json_object_get(printed_json(), "provenance"), "config"),
                         config);
        SH("critgate lint --syntax-only --config old.yaml");
    }
}

TEST(a_released_record_keeps_what_it_left_out_or_undecided)
{
    use_tree("demo");
    SH("cp \"$ROOT\"/fixtures/records/*.json .");
    EXPECT(2, "critgate report 0.2.0-fail-fast.json --regression-limit 500%%");
    SAYS("stopped before it judged 'noisy'");
    for (size_t i = 0; i < COUNT_OF(releases); i++) {
        EXPECT(2, "critgate --baseline %s-filtered.json --allow-other-cpu", releases[i]);
        SAYS("the baseline left it out");
    }
    EXPECT(2, "critgate --baseline 0.1.0-error.json --allow-other-cpu --allow-no-baseline");
    SAYS("because of an error in that run");
}

TEST(released_shards_merge_and_released_records_have_a_history)
{
    for (size_t i = 0; i < COUNT_OF(releases); i++) {
        EXPECT(1, "critgate report \"$ROOT\"/fixtures/records/shards/%s-*.json --format json",
               releases[i]);
        STATUSES("a=pass b=fail");
    }
    SH("critgate history \"$ROOT/fixtures/records\"");
    NEVER_SAYS("skipped");
}

TEST(merged_shards_of_a_fail_fast_run_do_not_pass_under_a_looser_limit)
{
    SH("sed 's/\"left_out\": \\[/\"undecided\": [\"c\"], &/' "
       "\"$ROOT/fixtures/records/shards/0.2.0-2.json\" >2.json");
    EXPECT(2, "critgate report \"$ROOT/fixtures/records/shards/0.2.0-1.json\" 2.json "
              "--regression-limit 80%%");
    SAYS("stopped before it judged 'c'");
}

TEST(a_record_takes_one_git_process_and_one_of_rustc)
{
    put_benchmark("a", 1000, 0, -1, 1);
    start_repository();
    put("bin/git", TEXT("#!/bin/sh\necho git >>calls\nexec %s \"$@\"\n",
                        text_trim(heap, SH("command -v git"))));
    put("bin/rustc", "#!/bin/sh\necho rustc >>calls\necho rustc 9.9\n");
    SH("chmod +x bin/*; PATH=$PWD/bin:$PATH critgate --dir target/criterion --record r --format "
       "json");
    SAYS("\"rustc\": \"rustc 9.9\"");
    SAYS("\"dirty\": false");
    ck_assert_str_eq(SH("sort calls"), "git\nrustc\n");
}
