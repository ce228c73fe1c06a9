/* Each side is built from its own content and nothing else. A command shows what each side ran
 * with. */
#include "support/shell.h"

#include "util/path.h"

#include <stdlib.h>
#include <unistd.h>

/* No verdict here depends on a time. */
#define RUN "critgate run --regression-limit 1e9%% "

/* The base has `value` 1, and the working tree 2. The command's output is kept outside. */
static void start(const char *build, const char *script)
{
    const char *top = path_real(heap, ".");
    put("repo/critgate.yaml", TEXT("commands:\n  probe:\n    build: echo >>%s/builds; %s\n    run: "
                                   "sh -c 'echo $(%s) >>%s/seen'\n",
                                   top, build, script, top));
    put("repo/value", "1\n");
    put("repo/.gitignore", "/target\n/out\n/data\n");
    ck_assert_int_eq(chdir("repo"), 0);
    start_repository();
    put("value", "2\n");
}

/* What the sides printed in one run, each once. */
static const char *seen(const char *before)
{
    return SH("rm -f ../seen; %s " RUN ">/dev/null; sort -u ../seen | tr '\\n' ,", before);
}

static long builds(void)
{
    return strtol(SH("grep -c '' ../builds"), NULL, 10);
}

TEST(a_second_run_builds_nothing_and_no_date_decides_it)
{
    start("cp value built", "cat built");
    ck_assert_str_eq(seen(""), "1,2,");
    ck_assert_str_eq(seen("find target -exec touch -h -t 203001010000 {} +;"), "1,2,");
    ck_assert_int_eq(builds(), 2);
    ck_assert_str_eq(seen("touch -r value ../date; echo 3 >value; touch -r ../date value;"),
                     "1,3,");
    ck_assert_str_eq(seen("echo 2 >value;"), "1,2,");
    ck_assert_int_eq(builds(), 4);
}

TEST(a_cached_build_is_restored_with_its_empty_directories_and_deletions)
{
    start("cp value built; mkdir empty", "cat built; ls -d empty");
    ck_assert_str_eq(seen(""), "1 empty,2 empty,");
    ck_assert_str_eq(seen(""), "1 empty,2 empty,");
    ck_assert_int_eq(builds(), 2);
    SH("sed -i.old 's/cp value/mv value/; s/ls -d empty/cat value/' critgate.yaml; rm *.old");
    ck_assert_str_eq(seen(""), "1,2,");
    ck_assert_str_eq(seen(""), "1,2,");
}

TEST(two_worktrees_may_share_a_target_directory)
{
    start("cp value built", "cat built");
    SH("git worktree add -q ../other; echo 3 >../other/value");
    setenv("CARGO_TARGET_DIR", TEXT("%s/shared", path_real(heap, "..")), 1);
    ck_assert_str_eq(seen(""), "1,2,");
    ck_assert_str_eq(seen("cd ../other;"), "1,3,");
    ck_assert_str_eq(seen(""), "1,2,");
}

TEST(another_environment_is_another_build_on_both_sides)
{
    start("echo $CFLAGS >built", "cat built value");
    ck_assert_str_eq(seen("CFLAGS=-O0"), "-O0 1,-O0 2,");
    ck_assert_str_eq(seen("CFLAGS=-O2"), "-O2 1,-O2 2,");
    seen("CFLAGS=-O2 GITHUB_RUN_ID=1");
    ck_assert_int_eq(builds(), 6);
}

TEST(what_an_earlier_head_or_the_users_own_build_wrote_is_not_run)
{
    start("grep -q 3 value || test -e out/app || { mkdir -p out; cp value out/app; }",
          "cat out/app || echo none");
    ck_assert_str_eq(seen(""), "1,2,");
    ck_assert_str_eq(seen("echo 3 >value;"), "1,none,");
    ck_assert_str_eq(seen("echo 4 >value; mkdir out; echo mine >out/app;"), "1,4,");
}

TEST(a_build_that_writes_to_an_included_path_changes_only_its_own_copy)
{
    start("cp value out/app", "cat out/app out/input");
    put("out/app", "mine\n");
    put("out/input", "input\n");
    ck_assert_str_eq(seen("echo 'run: {include: [out]}' >critgate.local.yaml;"),
                     "1 input,2 input,");
    ck_assert_str_eq(SH("cat out/app"), "mine\n");
    EXPECT(2, "rm -r critgate.local.yaml out; " RUN);
    SAYS("base does not build");
}

TEST(ignored_inputs_reach_a_run_and_a_build_that_needs_them)
{
    start("cat data/a value >built", "cat built data/b; echo more >>data/b");
    put("data/a", "a\n");
    put("data/b", "b\n");
    ASSERT_HAS(seen(""), "a 1 b,");
    ASSERT_HAS(seen(""), "a 2 b,");
    ASSERT_HAS(seen("echo z >data/a;"), "z 1 b,");
    SH(RUN);
    SAYS("the base builds only with files that git ignores");
    ck_assert_str_eq(SH("cat data/b"), "b\n");
}

TEST(an_ignored_directory_too_large_to_copy_is_named)
{
    start("true", "cat value");
    SH("mkdir data; cd data; seq 5001 | xargs touch; cd ..; " RUN);
    SAYS("too large to copy: 'data'");
}

TEST(a_link_into_the_repository_leads_to_each_sides_own_file)
{
    start("true", "cat absolute relative");
    SH("echo outside >../outside; ln -s \"$PWD/value\" absolute; ln -s ../outside relative; git "
       "add absolute relative; git commit -qm links");
    ck_assert_str_eq(seen(""), "1 outside,2 outside,");
}

TEST(what_a_benchmark_wrote_is_gone_by_the_next_run)
{
    start("cp value built", "cat value built; ls left; echo x | tee -a value built >left");
    for (int run = 0; run < 2; run++) {
        const char *all = seen("");
        ck_assert(text_starts(all, "1 1,") && strstr(all, ",2 2,"));
    }
    ck_assert_str_eq(SH("cat value"), "2\n");
}

TEST(the_head_is_frozen_at_the_start)
{
    start("echo 9 >$EDITED; cp value built", "cat built");
    ck_assert_str_eq(seen("EDITED=$PWD/value"), "1,2,");
}

TEST(removals_and_edits_that_git_was_told_to_overlook_are_in_the_head)
{
    start("true", "cat value; ls folder");
    put("folder/file", "");
    SH("git add folder; git commit -qm folder; git update-index --assume-unchanged value; rm -r "
       "folder");
    ck_assert_str_eq(seen(""), "1 file,2,");
}

TEST(each_side_has_the_tags_and_nothing_of_the_working_tree_is_above_it)
{
    start("true", "git describe --tags; cat value ../value ../../value ../../../value");
    ck_assert_str_eq(seen("git tag -a v1 -m tag;"), "v1 1,v1 2,");
    SH("! find \"$PWD\" -name value | grep target");
}

TEST(both_sides_get_lfs_content_whatever_the_checkout_has)
{
    start("true", "cat large");
    SH("git checkout -q value; git lfs install --local --skip-smudge; git lfs track large; echo "
       "old >large; git add .; git commit -qm old; "
       "echo new >large; git commit -qam new; rm large; git checkout -q large; grep -q oid large");
    ck_assert_str_eq(seen(""), "new,old,");
    ck_assert_str_eq(SH("git status --porcelain"), "");
}

TEST(a_change_that_loosens_its_own_limit_is_waived_by_name)
{
    start("true", "cat value");
    SH("echo 'benchmarks: {probe: {absolute_limit: 1ns}}' >>critgate.yaml; git commit -qm limit "
       "critgate.yaml; "
       "sed 's/1ns/999s/' critgate.yaml >new; mv new critgate.yaml; " RUN "--format json");
    STATUSES("probe=waived");
    SAYS("critgate.yaml:5");
}

TEST(a_commands_children_end_with_its_round_and_its_memory_is_its_own)
{
    start("true", "sleep 47 >/dev/null & echo $!");
    SH(RUN ">/dev/null; for pid in $(cat ../seen); do case $(ps -o stat= -p $pid) in '' | Z*) ;; "
           "*) exit 1 ;; esac; done");
    double peaks[2];
    for (size_t i = 0; i < COUNT_OF(peaks); i++) {
        /* critgate holds the whole config, which the second time is 4 MB. */
        SH("{ echo 'commands: {probe: {run: \"true\"}}'; seq -f '# %%060g' %d; } "
           ">critgate.local.yaml; " RUN "--format json",
           i ? 64000 : 1);
        peaks[i] = json_number_at(
            json_object_get(json_array_get(json_object_get(printed_row("probe"), "rounds"), 0),
                            "head"),
            "peak_bytes");
    }
    ck_assert_double_lt(peaks[1], peaks[0] + 2e6);
}

TEST(a_repository_may_be_the_home_folder_and_a_job_may_have_none)
{
    start("true", "cat value; ls .rustup");
    put(".rustup/toolchain", "");
    ck_assert_str_eq(seen("unset CARGO_HOME RUSTUP_HOME XDG_CACHE_HOME; TMPDIR=$PWD/.. HOME=$PWD"),
                     "1,2,");
    ck_assert_str_eq(seen("rm -r .rustup; unset HOME XDG_CACHE_HOME; TMPDIR=$PWD/.."), "1,2,");
}

TEST(a_sparse_partial_clone_in_an_awkward_path_gives_whole_sides)
{
    start("true", "cat value far/file");
    put("far/file", "far\n");
    commit_all("second");
    SH("git config uploadpack.allowFilter true; git clone -q --sparse --filter=blob:none "
       "file://$PWD '../a b'; ln -s 'a b' ../link");
    ck_assert_str_eq(seen("cd ../link;"), "1,2 far,");
}
