/* Files that git ignores or does not track, under `run` with whole commands. */
#include "support/shell.h"

#include "util/path.h"

#include <stdlib.h>
#include <unistd.h>

/* No verdict here depends on timing. */
#define RUN "critgate run --regression-limit 1e9%% "
#define CONFIG "commands:\n  app: {run: sh app.sh}\n"

static void start_project(const char *config, const char *script)
{
    setenv("XDG_CACHE_HOME", TEXT("%s/cache", path_real(heap, ".")), 1);
    setenv("LOG", TEXT("%s/log", path_real(heap, ".")), 1);
    put("repo/critgate.yaml", config);
    put("repo/app.sh", script);
    put("repo/.gitignore", ".env\n/data*\n/bin\n");
    ck_assert_int_eq(chdir("repo"), 0);
    start_repository();
    SH("git checkout -qb topic; git commit -q --allow-empty -m topic");
}

TEST(a_command_without_a_build_may_name_an_ignored_path_only_if_it_is_included)
{
    start_project("commands:\n  app: {run: \"sh -c 'true; ./bin/app'\"}\n", "");
    EXPECT(2, "mkdir bin; echo true >bin/app; chmod +x bin/app; " RUN);
    SAYS("the command 'app' uses 'bin/app', which git ignores");
    SH("echo 'run: {include: [bin]}' >>critgate.yaml; " RUN);
}

TEST(no_copy_of_an_ignored_file_outlives_the_next_run_after_a_kill)
{
    start_project(CONFIG, "cat .env >/dev/null && touch \"$LOG\"\n");
    put(".env", "TOKEN=secret-value\n");
    const char *find_copies = "grep -rl secret-value ../cache target | wc -l | tr -d ' '";
    ck_assert_str_eq(SH(RUN ">/dev/null; %s", find_copies), "0\n");
    /* The sweep's sides are not those of the next run. */
    SH("rm \"$LOG\"; critgate sweep --min-rounds 9999 --max-rounds 9999 >/dev/null 2>&1 & "
       "until test -e \"$LOG\"; do :; done; kill -9 $!; wait $! || true");
    ck_assert_str_eq(SH("%s", find_copies), "2\n");
    ck_assert_str_eq(SH(RUN ">/dev/null; %s", find_copies), "0\n");
}

TEST(a_benchmark_cannot_write_to_the_users_files_through_an_ignored_symlink)
{
    start_project(CONFIG, "cat data/input data-file data-dir/own >\"$LOG\"\n"
                          "echo x | tee data/input data-file data-dir/own\n");
    SH("mkdir ../store data-dir; echo a >../store/input; echo b >../file; echo c >own; git add "
       "own; "
       "git commit -qm own; git branch -f main; git commit -q --allow-empty -m later; "
       "ln -s ../store data; ln -s \"$PWD/../file\" data-file; ln -s \"$PWD/own\" data-dir/own; "
       "ln -s . ../store/cycle; sed -i.old '2s/^/test ! -e done || exit 0; touch done; /' app.sh; "
       "rm *.old");
    SH(RUN);
    ck_assert_str_eq(SH("cat ../store/input ../file own"), "a\nb\nc\n");
    ck_assert_str_eq(SH("cat \"$LOG\""), "x\nx\nx\n");
}

TEST(a_sparse_ignored_file_stays_sparse_and_the_total_is_limited)
{
    start_project(CONFIG,
                  "du -k data-sparse | cut -f1 >\"$LOG\"; tail -c 4 data-sparse | grep -q end\n");
    SH("dd if=/dev/null of=data-sparse bs=1048576 seek=180 2>/dev/null; echo end >>data-sparse; "
       "for i in 1 2 3 4 5; do mkdir data$i; (cd data$i; seq 4500 | xargs touch); done; " RUN);
    SAYS("too large to copy: 'data5'");
    ck_assert_int_lt(strtol(SH("cat \"$LOG\""), NULL, 10), 1024);
}

TEST(an_unreadable_ignored_file_is_skipped)
{
    start_project(CONFIG, "cat data/input; test ! -e data/locked\n");
    SH("mkdir -p data/volume; touch data/input data/locked data/volume/db; chmod 0 data/locked "
       "data/volume");
    /* Root can read any file, unless it drops that capability. */
    SH("%s " RUN, geteuid() ? "" : "setpriv --bounding-set -dac_override,-dac_read_search");
    SH("chmod 700 data/volume");
}

TEST(an_included_directory_is_copied_even_if_it_is_tagged_as_a_cache)
{
    start_project(CONFIG, "cat data/input\n");
    put("data/input", "x");
    put("data/CACHEDIR.TAG", "Signature: 8a477f597d28d172789f06886806bc55\n");
    EXPECT(2, RUN);
    SH("echo 'run: {include: [data]}' >>critgate.yaml; " RUN);
}

TEST(an_edit_in_a_tracked_directory_named_target_reaches_the_head)
{
    put("repo/target/value", "old\n");
    start_project(CONFIG, "cat target/value >>\"$LOG\"\n");
    ck_assert_str_eq(SH("echo new >target/value; " RUN ">/dev/null; sort -u \"$LOG\""),
                     "new\nold\n");
}

TEST(a_new_command_is_compared_if_the_base_can_run_it_and_otherwise_uncompared)
{
    start_project(CONFIG, "true\n");
    put("tool.sh", "true\n");
    put("critgate.yaml", CONFIG "  runs: {run: sh tool.sh}\n  works: {run: sh app.sh}\n"
                                "  builds: {build: cp tool.sh built, run: sh built}\n");
    SH(RUN "--format json");
    STATUSES("app=pass builds=uncompared runs=uncompared works=pass");
}

TEST(an_ignored_benchmark_may_crash)
{
    start_project(CONFIG "  flaky: {run: test ! -e crash}\nbenchmarks:\n  flaky: {ignore: true}\n",
                  "true\n");
    SH("touch crash; " RUN "--format json");
    STATUSES("app=pass flaky=ignored");
}

TEST(shards_merge_only_if_their_working_trees_agree_apart_from_reports)
{
    start_project(CONFIG "  tool: {run: sh app.sh}\n", "true\n");
    SH("mkdir reports; " RUN "--shard 1/2 --output json=reports/1.json | tee first.log; " RUN
       "--shard 2/2 --output json=reports/2.json >second.out; critgate report reports/*.json; rm "
       "second.out");
    EXPECT(2, "echo : >>app.sh; " RUN
              "--shard 2/2 --output json=reports/2.json; critgate report reports/*.json");
    SAYS("tree");
}
