/* Which recorded runs count for --baseline DIR, `history` and `calibrate`. */
#include "support/shell.h"

#include <stdlib.h>

#define CHECK "critgate --dir tree "
#define BASELINE CHECK "--baseline r --format json "
#define DRIFT "critgate history r --drift-limit 20%% "

static const char *format_estimate(double time_ns)
{
    return TEXT("{\"confidence_interval\":{\"lower_bound\":%.17g,\"upper_bound\":%.17g},"
                "\"point_estimate\":%.17g}",
                0.995 * time_ns, 1.005 * time_ns, time_ns);
}

/* Write one measurement with a 1% wide interval. bytes is its throughput, or 0 for none. */
static void write_result(const char *name, const char *baseline, double time_ns, int bytes)
{
    put(TEXT("tree/%s/%s/estimates.json", name, baseline),
        TEXT("{\"mean\":%s,\"median\":%s}", format_estimate(time_ns),
             format_estimate(0.999 * time_ns)));
    put(TEXT("tree/%s/%s/benchmark.json", name, baseline),
        TEXT("{\"group_id\":\"%s\",\"full_id\":\"%s\",\"throughput\":%s}", name, name,
             bytes ? TEXT("{\"Bytes\":%d}", bytes) : "null"));
}

static void create_repository(void)
{
    put(".gitignore", "*\n");
    start_repository();
}

/* Write new results: time_ns for `a`, and for `b` a stable time that never repeats. */
static void measure(double time_ns, int bytes)
{
    static int run_count;
    run_count++;
    write_result("a", "new", time_ns, bytes);
    write_result("b", "new", 500 + run_count % 4 + run_count / 100.0, 0);
}

/* Add a commit and a record for each of times, a list with spaces between. */
static void record_commits(const char *times, int bytes, const char *flags)
{
    struct strings list = text_split(heap, times, strlen(times), ' ');
    for (size_t i = 0; i < list.count; i++) {
        commit_all("edit");
        measure(strtod(list.items[i], NULL), bytes);
        SH(CHECK "--allow-no-baseline --record r %s || test $? -le 2", flags);
    }
}

TEST(a_branch_is_never_its_own_baseline)
{
    create_repository();
    record_commits("1000", 0, "");
    SH("git checkout -qb topic");
    record_commits("2001 2002", 0, "");
    measure(2003, 0);
    EXPECT(1, BASELINE);
    ck_assert_double_eq(estimate_of("a", "baseline_ns"), 1000);
    EXPECT(1, "git checkout -q --detach; GITHUB_HEAD_REF=topic " BASELINE);
    EXPECT(2, "git checkout -q topic; rm \"$(ls r/* | head -n 1)\"; " BASELINE);
    SAYS("set `trunk` if this branch is the trunk");
    SH("echo 'trunk: origin/topic' >critgate.yaml; " BASELINE);
    SH("rm critgate.yaml; git update-ref refs/remotes/origin/topic HEAD; "
       "git symbolic-ref refs/remotes/origin/HEAD refs/remotes/origin/topic; " BASELINE);
}

TEST(failed_runs_of_another_branch_are_no_baseline)
{
    create_repository();
    record_commits("1000", 0, "");
    SH("git checkout -qb first");
    record_commits("2001 2002", 0, "--baseline r");
    SH("git checkout -qb second main");
    measure(2003, 0);
    EXPECT(1, BASELINE);
}

TEST(a_retry_on_the_trunk_fails_again_and_later_commits_accept_the_level)
{
    create_repository();
    record_commits("1000", 0, "");
    commit_all("regression");
    for (int i = 0; i < 3; i++) {
        measure(2000 + i, 0);
        EXPECT(1, BASELINE "--record r");
    }
    commit_all("later");
    measure(2005, 0);
    SH(BASELINE);
}

TEST(a_damaged_record_is_an_error_only_where_the_baseline_would_use_it)
{
    create_repository();
    record_commits("2001 2002 2003 1001 1002 1003", 0, "");
    measure(1900, 0);
    EXPECT(1, ": >\"$(ls r/* | head -n 1)\"; " BASELINE);
    NEVER_SAYS("skipped");
    for (int size = 0; size <= 1500; size += 500) {
        EXPECT(2,
               "cp -R r whole; for f in $(ls r/* | tail -n 3); do head -c %d whole/${f#r/} >$f; "
               "done; " BASELINE,
               size);
        SAYS("the results cannot be judged without 'r/");
        STATUSES("a=pass b=pass");
        SH("rm -r r; mv whole r");
    }
    EXPECT(2, "echo '{' >r/undated.json; " BASELINE);
    EXPECT(2, "rm r/undated.json; echo '{}' >\"$(ls r/* | tail -n 1)\"; " BASELINE);
}

TEST(renamed_records_are_ordered_by_the_time_that_they_hold)
{
    create_repository();
    record_commits("2001 2002 2003 2004 1001 1002 1003", 0, "");
    measure(1900, 0);
    EXPECT(
        1,
        "n=9; for f in r/*; do tr -d '\\n' <$f >r/$n.json; rm $f; n=$((n - 1)); done; " BASELINE);
    ck_assert_double_eq(estimate_of("a", "baseline_ns"), 1003);
}

TEST(a_result_that_the_baseline_left_out_is_an_error)
{
    create_repository();
    record_commits("1000", 0, "--filter b");
    measure(9000, 0);
    EXPECT(2, CHECK "--baseline r/*.json --format json");
    STATUSES("a=error b=pass");
    EXPECT(2, BASELINE "--allow-no-baseline");
    SAYS("the baseline left it out");
    SH(BASELINE "--filter b");
}

TEST(a_filtered_record_does_not_show_that_a_benchmark_is_new)
{
    write_result("b", "new", 500, 0);
    SH(CHECK "--allow-no-baseline --filter b --record r; " CHECK
             "--allow-no-baseline --record whole");
    measure(9000, 0);
    EXPECT(2, BASELINE);
    STATUSES("a=error b=pass");
    SH(CHECK "--baseline whole --format json");
    STATUSES("a=uncompared b=pass");
}

TEST(partial_and_error_records_do_not_displace_the_baseline)
{
    create_repository();
    record_commits("1000", 0, "");
    record_commits("1 2 3 4 5 6", 0, "--filter b");
    SH(": >tree/a/new/estimates.json; " CHECK "--record r || test $? = 2");
    commit_all("later");
    measure(2000, 0);
    EXPECT(1, BASELINE);
    EXPECT(2, "rm \"$(ls r/* | head -n 1)\"; " BASELINE "--record r");
    SAYS("because of an error in that run");
    measure(2001, 0);
    EXPECT(2, BASELINE);
    commit_all("after the first whole record");
    SH(BASELINE);
}

TEST(less_work_in_more_time_fails_against_every_kind_of_baseline)
{
    measure(1000, 1000);
    SH(CHECK "--allow-no-baseline --record r; for name in a b; do cp -R tree/$name/new "
             "tree/$name/main; done");
    measure(10000, 500);
    EXPECT(1, BASELINE);
    EXPECT(1, CHECK "--baseline r/*.json");
    EXPECT(1, CHECK "--baseline main");
    measure(2000, 2000);
    SH(BASELINE "--output json=doubled.json");
    STATUSES("a=uncompared b=pass");
    EXPECT(2, "critgate report doubled.json --filter a");
}

TEST(history_judges_each_cpu_model)
{
    create_repository();
    record_commits("1001 1002 1003 2001 2002 2003 2004", 0, "");
    EXPECT(1, "f=$(ls r/* | tail -n 1); sed 's/\"cpu\": .*/\"cpu\": \"Z80\",/' $f >z80; mv z80 "
              "$f; " DRIFT);
    SAYS("a (`check` on ");
}

TEST(history_is_per_unit_of_throughput)
{
    create_repository();
    record_commits("1001 1002 1003", 1000, "");
    record_commits("2005 2006 2007", 2000, "");
    SH(DRIFT);
    record_commits("2008 2009 2010", 1000, "");
    EXPECT(1, DRIFT);
}

TEST(a_measurement_that_was_recorded_twice_counts_once)
{
    create_repository();
    record_commits("1080 930 1050 960 1100 900 1400", 0, "");
    SH(CHECK "--allow-no-baseline --record r; cp \"$(ls r/* | tail -n 1)\" r/copy.json; " DRIFT);
    SAYS("over 7 records");
}

TEST(a_partial_or_error_record_does_not_end_a_drift)
{
    create_repository();
    record_commits("1001 1002 1003 2001 2002 2003", 0, "");
    record_commits("2004", 0, "--filter b");
    EXPECT(1, DRIFT);
    SH(": >tree/a/new/estimates.json; " CHECK "--record r || test $? = 2");
    EXPECT(1, DRIFT);
    EXPECT(2, "critgate history r --drift-limit 200%%");
    SAYS("the drift limit of 'a' cannot be judged");
    SH("critgate history r; critgate history r --drift-limit 200%% --filter b");
    SH("critgate --dir absent --record r || test $? = 2");
    EXPECT(2, "critgate history r --drift-limit 200%% --filter b");
    record_commits("2005", 0, "");
    SH("critgate history r --drift-limit 200%%");
}

TEST(a_removed_benchmark_has_no_drift_but_another_suites_has)
{
    create_repository();
    record_commits("1001 2001", 0, "");
    write_result("c", "new", 100, 0);
    EXPECT(1, "rm -r tree/a; mv tree/b .; " CHECK "--allow-no-baseline --record r; " DRIFT);
    SH("mv b tree; " CHECK "--allow-no-baseline --record r; " DRIFT);
}

TEST(calibrate_takes_a_reverted_regression_as_real_and_raises_no_absolute_limit)
{
    static const char *const flags[] = {"--baseline main", ""};
    create_repository();
    put("critgate.yaml", "benchmarks: {'a*': {absolute_limit: 1200ns}}");
    write_result("a", "main", 1000, 0);
    write_result("b", "main", 500, 0);
    for (size_t i = 0; i < COUNT_OF(flags); i++) {
        SH("rm -rf r %s", i ? "tree" : "");
        record_commits("1001 1003 998 1002 3000 3001 999 1004 997 1000.5 1005 996", 0, flags[i]);
        SH("critgate calibrate r >proposed.yaml; grep absolute_limit proposed.yaml");
        ASSERT_HAS(out, "    absolute_limit: 1200ns\n    absolute_limit: 6");
        NEVER_SAYS("us\n");
        write_result("b", "main", 500, 0);
        write_result("b", "new", 600, 0);
        EXPECT(1, CHECK "--baseline main --config proposed.yaml --filter b");
        SH("critgate calibrate r --config /dev/null");
        SAYS("absolute_limit: 1.26us");
    }
}

TEST(calibrate_takes_a_spike_as_noise_if_its_commit_also_ran_at_the_usual_speed)
{
    create_repository();
    write_result("a", "main", 1000, 0);
    write_result("b", "main", 500, 0);
    record_commits("1001 1003 998 1002 1500", 0, "--baseline main");
    measure(999, 0);
    SH(CHECK "--baseline main --record r; critgate calibrate r");
    SAYS("highest lower bound +48.");
}

TEST(a_retry_outside_git_fails_again)
{
    measure(1000, 0);
    SH(CHECK "--allow-no-baseline --record r");
    for (int i = 0; i < 3; i++) {
        measure(2000 + i, 0);
        EXPECT(1, BASELINE "--record r");
    }
    SH("rm \"$(ls r/* | head -n 1)\"; " BASELINE);
}
