/* The rounds, against a stand-in for Criterion. */
#include "support/shell.h"

#ifdef __linux__
#include <sys/prctl.h>
#endif

#define RUN "critgate run --base-exe base --head-exe head --format json "

static void sides(const char *base, const char *head)
{
    SH("rm -f log; for side in base head; do cp \"$(command -v standin)\" $side; done");
    put("base.txt", base);
    put("head.txt", head);
}

static size_t rounds_of(const char *name)
{
    return json_array_size(json_object_get(printed_row(name), "rounds"));
}

TEST(each_benchmark_stops_as_soon_as_it_is_settled)
{
    sides("same\t100\nslower\t100\nnoisy\t100\ngone\t100\n",
          "same\t100\nslower\t110\nnoisy\t100\twobble\nadded\t100\n");
    EXPECT(1, RUN "--max-rounds 30");
    STATUSES("added=uncompared gone=stale noisy=inconclusive same=pass slower=fail");
    ck_assert(rounds_of("same") == 4 && rounds_of("slower") == 11 && rounds_of("noisy") == 30 &&
              rounds_of("added") == 4);
    ck_assert_double_eq_tol(estimate_of("slower", "change_percent"), 10, 1e-6);
    ck_assert_double_eq(json_number_at(printed_row("slower"), "regression_limit_percent"), 5);
    SAYS("'noisy' stopped undecided at the maximum number of rounds");
    ASSERT_HAS(err, "critgate: failed: slower, regression");
}

TEST(rounds_rotate_in_a_balanced_order_that_the_seed_fixes)
{
    const char *orders[3];
    for (size_t i = 0; i < COUNT_OF(orders); i++) {
        sides("a\t1\n", "a\t1\n");
        orders[i] = SH(RUN "--min-rounds 12 --seed %d >/dev/null; cut -d' ' -f1 log | tr '\\n' ,",
                       i < 2 ? 1 : 2);
    }
    ck_assert(text_equal(orders[0], orders[1]) && !text_equal(orders[0], orders[2]));
    ck_assert_str_eq(SH("awk 'NR %% 2 && $1 == \"base\"' log | grep -c ."), "6\n");
}

TEST(rounds_that_could_never_fail_a_benchmark_are_not_a_pass)
{
    sides("a\t100\n", "a\t200\n");
    EXPECT(2, RUN "--max-rounds 7");
    SAYS("7 rounds could never fail a benchmark");
    SH("test ! -e log");
    EXPECT(2, RUN "--budget 0.000001ms");
    STATUSES("a=error");
    SAYS("the budget ran out after 1 round, and failing it would take 9; so far +100.00%");
}

TEST(config_names_are_checked_before_any_measuring)
{
    sides("parse\t1\n", "parse\t1\n");
    EXPECT(2, RUN "--absolute-limit prase=1s");
    SAYS("did you mean 'parse'?");
    EXPECT(2, RUN "--filter nothing");
    SAYS("no benchmark matches 'nothing'");
    SH(RUN "--dry-run; test ! -e log");
    sides("old\t1\n", "new\t1\n");
    EXPECT(2, RUN);
    SAYS("no benchmark can be compared with the base, such as 'new': new in the head");
    NEVER_SAYS("--allow-no-baseline");
    SH("test ! -e log; " RUN "--allow-no-baseline");
    sides("", "new\t1\n");
    EXPECT(2, RUN);
    SAYS("for a first run, pass --allow-no-baseline");
    sides("old\t1\n", "");
    EXPECT(2, RUN "--allow-no-baseline");
    SAYS("the head lists none of the base's benchmarks");
    sides("", "");
    EXPECT(2, RUN);
    SAYS("no Criterion benchmark was found");
}

TEST(a_panic_a_hang_or_a_missing_result_names_its_side_and_spares_the_rest)
{
    static const char *const cases[][2] = {
        {"panic", "on head, 'bad' exited with status 101\n  | thread 'main' panicked: oh no"},
        {"hang", "on head, 'bad' timed out"},
        {"silent", "on head, 'bad' left no result"},
        {"garbage", "on head, 'bad' sent a message that is not Criterion's"},
        {"zero", "not positive"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        sides("bad\t1\ngood\t1\n", TEXT("bad\t1\t%s\ngood\t1\n", cases[i][0]));
        EXPECT(2, RUN "--timeout %s", i == 1 ? "3s" : "5m");
        STATUSES("bad=error good=pass");
        ASSERT_HAS(err, cases[i][1]);
        ASSERT_LACKS(out, "oh no");
        NEVER_SAYS("\n::error::");
    }
}

TEST(a_rare_cost_fails_on_long_windows_unless_the_median_is_asked_for)
{
    sides("grew\t100\nboth\t100\trare\nneither\t100\n",
          "grew\t100\trare\nboth\t100\trare\nneither\t100\n");
    EXPECT(1, RUN);
    STATUSES("both=pass grew=fail neither=pass");
    SAYS("judged on long samples");
    ck_assert_double_eq_tol(estimate_of("grew", "change_percent"), 100, 1e-6);
    SAYS("lacks critgate's driver");
    EXPECT(1, RUN "--statistic mean");
    STATUSES("both=pass grew=fail neither=pass");
    SH(RUN "--statistic median");
    EXPECT(1, RUN "--filter both --absolute-limit both=150ns");
    SAYS("on the mean of long windows");
}

TEST(a_count_keeps_its_unit_and_may_not_rise_from_zero)
{
    sides("none\t0\tcount\nrose\t0\tcount\nsome\t20\tcount\n",
          "none\t0\tcount\nrose\t1\tcount\nsome\t20\tcount\n");
    EXPECT(1, RUN);
    STATUSES("none=pass rose=fail some=pass");
    ck_assert_str_eq(json_text_at(printed_row("some"), "unit"), "queries");
    sides("a\t20\n", "a\t20\tcount\n");
    EXPECT(2, RUN);
    SAYS("'queries'");
    STATUSES("a=error");
}

TEST(fail_fast_stops_at_the_first_failure_and_says_what_it_left)
{
    sides("a\t100\nnoisy\t100\n", "a\t200\nnoisy\t100\twobble\n");
    EXPECT(1, RUN "--fail-fast");
    STATUSES("a=fail");
    SAYS("--fail-fast left 1 benchmark undecided");
}

TEST(a_fail_fast_record_does_not_pass_under_a_looser_limit)
{
    sides("a\t100\nnoisy\t100\n", "a\t200\nnoisy\t100\twobble\n");
    EXPECT(1, RUN "--fail-fast --output json=r.json");
    SAYS("\"format_version\": 3");
    EXPECT(1, "critgate report r.json --regression-limit 50%%");
    EXPECT(2, "critgate report r.json --regression-limit 500%% --format json --output json=s.json");
    STATUSES("a=pass");
    SAYS("stopped before it judged 'noisy'");
    EXPECT(2, "critgate report s.json --regression-limit 600%%");
    SH("critgate report r.json --regression-limit 500%% --filter a");
}

TEST(a_slowdown_fails_however_much_the_throughput_changed)
{
    sides("less\t100\tbytes\nmore\t100\tbytes\n", "less\t150\thalf\nmore\t400\thalf\n");
    EXPECT(1, RUN);
    STATUSES("less=fail more=fail");
    SAYS("both its time and its time per unit exceed the limit");
    SAYS("\"format_version\": 3");
}

TEST(shards_merge_only_with_equal_executables_and_config)
{
    sides("a\t1\nb\t1\n", "a\t1\nb\t1\n");
    SH(RUN "--shard 1/2 --record one >1.json; " RUN "--shard 2/2 --record two >2.json");
    SH("critgate report 1.json 2.json");
    SH(RUN "--shard 2/2 --regression-limit 90%% >loose.json");
    EXPECT(2, "critgate report 1.json loose.json --config /dev/null");
    SAYS("they differ in their effective config");
    SH("echo >>head; " RUN "--shard 2/2 >rebuilt.json");
    EXPECT(2, "critgate report 1.json rebuilt.json");
    SAYS("they differ in their executables");
    SH("sed 's/\"executables\"/\"absent\"/' rebuilt.json >old.json; critgate report 1.json "
       "old.json");
}

TEST(shards_merge_only_with_equal_trees_toolchains_and_arguments)
{
    static const char *const fields[][2] = {{"head_tree", "head source tree"},
                                            {"base_tree", "base source tree"},
                                            {"rustc", "toolchain"},
                                            {"arguments", "cargo arguments"}};
    sides("a\t1\nb\t1\n", "a\t1\nb\t1\n");
    SH(RUN "--shard 1/2 >1; " RUN "--shard 2/2 >2");
    for (size_t i = 0; i < COUNT_OF(fields); i++) {
        SH("for n in 1 2; do sed \"s/\\\"suite\\\"/\\\"%s\\\": \\\"$n\\\", &/\" $n >$n.json; done",
           fields[i][0]);
        EXPECT(2, "critgate report 1.json 2.json");
        SAYS(TEXT("they differ in their %s", fields[i][1]));
    }
}

TEST(one_shard_may_be_uncompared_but_not_the_merged_selection)
{
    sides("a\t1\n", "a\t1\nnew\t1\n");
    SH(RUN "--shard 1/2 >1.json; " RUN "--shard 2/2 >2.json; critgate report 1.json 2.json");
    EXPECT(2, "critgate report 1.json 2.json --filter new");
    SAYS("no benchmark was compared");
}

TEST(one_shard_may_be_ignored_but_not_all)
{
    sides("a\t1\nb\t1\n", "a\t1\nb\t1\n");
    put("critgate.yaml", "benchmarks: {a: {ignore: true}}");
    SH(RUN "--shard 1/2 >1.json; " RUN "--shard 2/2 >2.json; critgate report 1.json 2.json");
    EXPECT(2, "critgate report 1.json 2.json --filter a");
    SAYS("every benchmark is ignored");
}

TEST(samples_come_only_from_the_process_that_was_started)
{
    sides("a\t100\n", "a\t100\tstranger\n");
    SH("for seed in 1 2 3; do rm -f log; " RUN "--seed $seed >$seed; done; cat 1 2 3");
    NEVER_SAYS("\"median_ns\": 1,");
    sides("a\t100\n", "a\t100\toffline\n");
    EXPECT(2, RUN);
    SAYS("on head, 'executable 1' did not connect to critgate's port");
}

static const char is_gone[] = "for i in $(seq 600); do case $(ps -o stat= -p $(cat pid)) in '' | "
                              "Z*) exit 0 ;; esac; sleep 0.1; done; exit 1";

TEST(it_works_with_streams_closed_and_children_ignored_and_leaves_nothing)
{
    sides("a\t100\n", "a\t100\tchatter\n");
    SH("(trap '' CHLD; ulimit -f 2000; exec " RUN "<&- 2>&-)");
    STATUSES("a=pass");
#ifdef __linux__
    /* qemu-user lets no process adopt orphans. */
    if (prctl(PR_SET_CHILD_SUBREAPER, 0) != 0)
        return;
    sides("a\t100\n", "a\t100\tdaemon\n");
    SH(RUN "; ! kill -0 $(cat pid) 2>/dev/null");
#endif
}

TEST(changed_work_waivers_and_absolute_limits_are_judged_as_in_check)
{
    sides("work\t100\tbytes\nwaived\t100\nbig\t100\n", "work\t200\tbytes\nwaived\t150\nbig\t100\n");
    put("critgate.yaml", "benchmarks:\n  waived: {waiver: {up_to: 60%, until: 2999-01-01}}\n  big: "
                         "{absolute_limit: 99ns}\n");
    EXPECT(1, RUN);
    STATUSES("big=fail waived=waived work=uncompared");
}

TEST(names_reach_the_filter_as_text_and_a_shared_one_gets_two_rows)
{
    sides("a.c\t1\nabc\t1\ns[u8; 2](+\t1\n", "a.c\t2\nabc\t1\ns[u8; 2](+\t1\n");
    put("other.txt", "abc\t1\n");
    EXPECT(1, "cp base other; " RUN "--base-exe other --head-exe other --absolute-limit abc=1s");
    STATUSES("a.c=fail abc (executable 1)=pass abc (executable 2)=pass s[u8; 2](+=pass");
    ck_assert_str_eq(SH("grep -c '^head abc' log"), "4\n");
}

TEST(shards_split_the_suite_and_merge_only_when_whole)
{
    sides("a\t1\nb\t1\nc\t1\n", "a\t1\nb\t2\nc\t1\n");
    put("critgate.yaml", "benchmarks: {c: {absolute_limit: 1s}}");
    SH(RUN "--shard 1/2 --output json=1.json");
    STATUSES("a=pass c=pass");
    EXPECT(1, RUN "--shard 2/2 --output json=2.json");
    EXPECT(1, "critgate report 2.json 1.json --format json");
    STATUSES("a=pass b=fail c=pass");
    SH("critgate report 1.json 2.json --regression-limit 200%%");
    EXPECT(2, "critgate report 1.json");
    SAYS("missing shard 2/2");
    EXPECT(2, "critgate report 1.json 1.json 2.json");
    SAYS("shard 1/2 is repeated");
    EXPECT(2, RUN "--shard 1/3 >3.json; critgate report 3.json 2.json");
    SAYS("not a shard of the same run");
    EXPECT(2, RUN "--shard 1/4");
    SAYS("only 3 benchmarks for 4 shards");
}

TEST(a_signal_stops_the_child_and_all_but_a_kill_say_how_many_were_left)
{
    static const char *const signals[] = {"INT", "TERM", "KILL"};
    for (size_t i = 0; i < COUNT_OF(signals); i++) {
        sides("a\t1\nz\t1\thang\n", "a\t1\nz\t1\thang\n");
        EXPECT(i < 2 ? 2 : 137,
               "rm -f pid; " RUN "& until test -s pid; do sleep 0.02; done; kill -%s $!; wait $!",
               signals[i]);
        if (i < 2) {
            SAYS("interrupted, with 2 of 2 benchmarks left undecided");
            STATUSES("a=error z=error");
            SAYS("interrupted after 1 round, and failing it would take 10; so far +0.00%");
        }
        SH("%s", is_gone);
    }
}
