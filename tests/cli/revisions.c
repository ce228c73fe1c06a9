/* Revisions and checkouts, through a command whose build copies what it finds. */
#include "support/shell.h"

#include "util/path.h"

#include <unistd.h>

/* No verdict here depends on a time. */
#define RUN "critgate run --regression-limit 1e9% "

static const char *start(void)
{
    SH("mkdir repo");
    const char *seen = TEXT("%s/seen", path_real(heap, "."));
    put("repo/critgate.yaml", TEXT("commands:\n  probe:\n    build: echo $(cat $(find . -name "
                                   "'*.txt' | sort)) >>%s\n    run: 'true'\n",
                                   seen));
    put("repo/a.txt", "one\n");
    put("repo/.gitignore", "*.ignored.txt\n");
    ck_assert_int_eq(chdir("repo"), 0);
    start_repository();
    put("a.txt", "two\n");
    return commit_all("second");
}

static const char *base_of(const char *prefix)
{
    return SH("%s critgate run --dry-run | sed -n 's/^base: [0-9a-f]* //p'", prefix);
}

TEST(base_is_the_merge_base_or_on_a_clean_trunk_the_previous_commit)
{
    start();
    ck_assert_str_eq(base_of("touch report.html .DS_Store Cargo.lock critgate.local.yaml;"),
                     "start (the previous commit)\n");
    ck_assert_str_eq(base_of("mkdir in; touch in/2;"), "second (the merge-base with main)\n");
    SH("%s; rm -r in", RUN);
    SAYS("base and head differ only in the untracked 'in/2'");
    ck_assert_str_eq(base_of("echo edit >a.txt;"), "second (the merge-base with main)\n");
    SH("git checkout -qb topic; git commit -qam topic; git checkout -q main; git commit -q "
       "--allow-empty -m later; git checkout -q topic");
    ck_assert_str_eq(base_of(""), "second (the merge-base with main)\n");
    EXPECT(2, "git branch -m main trunk; critgate run");
    SAYS("there is no trunk");
    ck_assert_str_eq(base_of("echo 'trunk: trunk' >critgate.local.yaml;"),
                     "second (the merge-base with trunk)\n");
    EXPECT(2, "critgate run --base nope");
    SAYS("git knows no commit named 'nope'");
    EXPECT(2, "critgate run --head trunk~2");
    SAYS("the first commit");
}

TEST(outside_a_job_a_shallow_clone_is_told_the_exact_fetch)
{
    start();
    SH("git checkout -qb topic; git commit -q --allow-empty -m topic; git checkout -q --detach "
       "main; "
       "git merge -q --no-ff topic -m \"Merge $(git rev-parse topic) into $(git rev-parse main)\"; "
       "git branch pull; git checkout -q main; "
       "git clone -q --depth 1 -b pull file://$PWD ../pull; git clone -q --depth 1 -b topic "
       "file://$PWD ../topic");
    static const char *const cases[][2] = {
        {"cd ../pull;", "second (what the request was merged onto)\n"},
        {"cd ../topic;", "second (the merge-base with origin/"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        EXPECT(2, "%s critgate run", cases[i][0]);
        ASSERT_HAS(err, "run: git fetch");
        SH("%s %s", cases[i][0], strstr(err, "git fetch"));
        ASSERT_HAS(base_of(cases[i][0]), cases[i][1]);
        SH("%s %s", cases[i][0], RUN);
    }
}

static const char fingerprint[] = "find . -path ./target -prune -o -type f -exec cksum {} + | sort";

TEST(head_is_the_working_tree_and_nothing_of_the_users_changes)
{
    start();
    put(".git/hooks/post-checkout", "#!/bin/sh\ntouch hooked\nexit 1\n");
    SH("cd .git/hooks; chmod +x post-checkout; for hook in post-index-change "
       "reference-transaction; do cp post-checkout $hook; done; cd ../..; "
       "echo edited >a.txt; echo untracked >b.txt; echo secret >c.ignored.txt; ln -s a.txt link");
    const char *before = SH("%s", fingerprint);
    SH("GIT_DIR=$PWD/.git %s", RUN);
    SAYS("head:     the working tree, edited since");
    ck_assert_str_eq(SH("%s", fingerprint), before);
    SH("rm b.txt; GIT_DIR=$PWD/.git %s; GIT_DIR=$PWD/.git %s --head HEAD~ --base HEAD", RUN, RUN);
    ck_assert_str_eq(SH("cat ../seen"), "two\nedited untracked\nedited\none\n");
    ck_assert_str_eq(SH("git status --porcelain; git worktree list | wc -l | tr -d ' '"),
                     " M a.txt\n?? link\n1\n");
}

TEST(submodules_and_included_paths_reach_both_sides)
{
    start();
    SH("git init -q ../part; cd ../part; echo old >p.txt; git add .; git commit -qm old; cd "
       "../repo; git submodule -q add ../part");
    commit_all("submodule");
    SH("echo new >part/p.txt; echo data >z.ignored.txt; echo 'run: {include: [z.ignored.txt]}' "
       ">critgate.local.yaml; %s",
       RUN);
    ck_assert_str_eq(SH("cat ../seen"), "two old data\ntwo new data\n");
    EXPECT(2, "rm z.ignored.txt; %s", RUN);
    SAYS("'include' names 'z.ignored.txt', which is not in the working tree");
}

TEST(two_runs_at_once_take_turns)
{
    start();
    SH("%s >../1 & one=$!; %s >../2; wait $one", RUN, RUN);
    ck_assert_str_eq(SH("cat ../seen"), "one\ntwo\n");
}

TEST(a_run_killed_at_any_stage_harms_nothing_and_the_next_one_works)
{
    start();
    put("critgate.local.yaml",
        "commands: {probe: {build: cp a.txt built, run: 'sh -c \"cat built >>{log}\"'}}");
    const char *before = SH("%s", fingerprint), *run = RUN "--var log=$PWD/../seen";
    static const char *const stages[] = {"target/critgate/lock", "../cache/*/*/sides/base/tree",
                                         "../cache/*/*/sides/head/tree",
                                         "../cache/*/*/sides/*/command-outputs", "../seen"};
    for (size_t i = 0; i < 3 * COUNT_OF(stages); i++) {
        SH("rm -rf target ../cache ../seen; export XDG_CACHE_HOME=$PWD/../cache; %s --min-rounds "
           "9999 & until ls -d %s; do :; done >/dev/null 2>&1; kill -%s $!; wait $! || true",
           run, stages[i / 3], i % 3 ? i % 3 == 1 ? "TERM" : "HUP" : "KILL");
        SH("XDG_CACHE_HOME=$PWD/../cache %s", run);
        ck_assert_str_eq(SH("%s", fingerprint), before);
        ck_assert_str_eq(SH("sort -u ../seen"), "one\ntwo\n");
    }
}

TEST(a_failed_build_or_command_is_an_error_with_its_side_and_output)
{
    start();
    put("critgate.local.yaml",
        "commands: {probe: {build: 'grep -q two a.txt || { echo broken >&2; exit 7; }'}}");
    EXPECT(2, "%s", RUN);
    SAYS("base does not build: the build of 'probe' exited with status 7\n  | broken");
    put("critgate.local.yaml", "commands: {probe: {run: grep -q one a.txt}}");
    EXPECT(2, "%s", RUN);
    SAYS("on head, 'probe' exited with status 1");
    EXPECT(2, "rm critgate*.yaml; critgate run");
    SAYS("nothing to measure");
    EXPECT(2, "cd ..; critgate run");
    SAYS("need a git repository");
}

TEST(a_value_reaches_build_and_run_as_one_word_and_costs_are_recorded)
{
    start();
    put("critgate.yaml", "commands:\n  c:\n    build: |\n      # it's a comment\n      printf "
                         "'[%s]' {q} \"a {q}\" 'b {q}' {short_sha} >built\n"
                         "    run: sh -c 'test $# = 2 && test -f built && test \"$2\" = \"$PWD\"' "
                         "- {q} {repo}\n    vars: {q: plain}\n");
    const char *commit = commit_all("quoting");
    SH("%s --format json --var 'q=x \"y\" $(touch no) *'", RUN);
    const json_t *head =
        json_object_get(json_array_get(json_object_get(printed_row("c"), "rounds"), 0), "head");
    ck_assert(json_number_at(head, "cpu_ns") >= 0 && json_number_at(head, "peak_bytes") > 0 &&
              json_number_at(head, "median_ns") > 0);
    ck_assert_str_eq(
        SH("cat $(find \"$XDG_CACHE_HOME\" -path \"*/sides/head/tree$PWD/built\")"),
        TEXT("[x \"y\" $(touch no) *][a x \"y\" $(touch no) *][b x \"y\" $(touch no) *][%.7s]",
             commit));
}

static const char *swept(const char *flags)
{
    return SH(
        "critgate sweep --dry-run %s | sed -n 's/^[0-9a-f]\\{40\\}: [0-9a-f]* //p' | tr '\\n' ,",
        flags);
}

TEST(a_sweep_lists_revisions_oldest_first_along_first_parents)
{
    start();
    SH("git tag v1.9 HEAD~; git tag v1.10-rc1; git checkout -qb side; git commit -q --allow-empty "
       "-m side; git checkout -q main; "
       "git merge -q --no-ff side -m merge; git tag -a v1.10 -m tag; git checkout -qb topic; git "
       "commit -q --allow-empty -m topic");
    ck_assert_str_eq(swept(""), "start,second,merge,topic,");
    ck_assert_str_eq(swept("--lookback 1 --bisect"), "merge,topic,");
    ck_assert_str_eq(swept("--trunk-back 1"), "second,merge,");
    ck_assert_str_eq(swept("--range v1.9..main"), "start,second,merge,");
    ck_assert_str_eq(swept("--tags"), "v1.9: start,v1.10-rc1: second,v1.10: merge,");
    ck_assert_str_eq(swept("--commits topic,v1.9,main,v1.10"), "start,merge,topic,");
    EXPECT(2, "critgate sweep --range topic..main");
    SAYS("is not an ancestor of");
    EXPECT(2, "critgate sweep --commits main");
    SAYS("at least two revisions");
    SH("test ! -e target");
}

TEST(a_sweep_goes_on_past_a_broken_revision_reuses_builds_and_bounds_its_cache)
{
    start();
    put("critgate.local.yaml",
        "commands: {probe: {build: 'test ! -e broken; echo >>{log}'}}\nrun: {max_rounds: 12}");
    SH("touch broken");
    const char *broken = commit_all("broken"),
               *sweep = "critgate sweep --min-step 1e9% --var log=$PWD/../builds";
    SH("rm broken");
    commit_all("mended");
    SH("%s --format json --output csv=../a.csv", sweep);
    SAYS(TEXT("\"commit\": \"%s\", \"time\"", broken));
    SAYS("\"subject\": \"broken\", \"status\": \"build_failed\"");
    ck_assert_str_eq(
        SH("%s >/dev/null 2>&1; grep -c '' ../builds; grep -c measured ../a.csv", sweep), "3\n3\n");
    SH("for i in $(seq 20); do mkdir target/critgate/sides/old$i; done; %s --lookback 2; ls "
       "target/critgate/sides | grep -c .",
       sweep);
    SAYS("\n16\n");
    EXPECT(2, "%s --lookback 1", sweep);
    SAYS("a sweep needs two");
}

TEST(a_command_that_fails_has_no_time_there_and_if_everywhere_is_an_error)
{
    start();
    commit_all("third");
    put("critgate.local.yaml", "commands: {probe: {run: grep -q two a.txt}}");
    SH("critgate sweep --min-step 1e9%% --format csv --output plain=../plain | cut -d, -f4; cat "
       "../plain >&2");
    ck_assert_str_eq(out, "status\nabsent\nmeasured\nmeasured\n");
    SAYS("'probe' exited with status 1, so it has no time there");
    put("critgate.local.yaml", "commands: {probe: {run: 'false'}}");
    EXPECT(2, "critgate sweep");
    SAYS("'probe' ran on no revision");
}

TEST(a_sweep_refuses_a_filter_that_matches_nothing)
{
    start();
    EXPECT(2, "critgate sweep --filter probe --filter prboe");
    SAYS("no benchmark matches 'prboe'");
}
