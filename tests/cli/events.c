/* Which base a CI job gets, from checkouts as shallow as the services make them. */
#include "support/shell.h"

#include <stdlib.h>
#include <unistd.h>

#define ZEROS "0000000000000000000000000000000000000000"

/* main is "old", "fork", forty more and "tip". From "fork", release adds "release" and topic adds
 * "first" and "second". The tags merge and queued are topic merged onto main. */
static void make_origin(void)
{
    put("origin/critgate.yaml", "commands: {nothing: {run: 'true'}}\n");
    put("origin/VERSION", "1\n");
    SH("cd origin; git init -q; git config uploadpack.allowAnySHA1InWant true; git add .; "
       "commit() { for name; do git commit -q --allow-empty -m $name; git tag $name; done; }; "
       "commit old fork; "
       "git checkout -qb topic; commit first second; git checkout -qb release fork; commit "
       "for-release; "
       "git checkout -q main; commit $(seq -f n%%g 40) tip; git checkout -q --detach; "
       "git merge -q --no-ff topic -m merged; git tag merge; git checkout -q main");
}

static const char *id(const char *name)
{
    return text_trim(heap, SH("git -C origin rev-parse %s", name));
}

static void check_out(const char *name)
{
    SH("rm -rf job; git init -q job; cd job; git remote add origin file://$PWD/../origin; "
       "git fetch -q --depth=1 --no-tags origin %s; git checkout -q --detach FETCH_HEAD",
       id(name));
}

static const char *github(const char *event, const char *ref, const char *sha, const char *payload)
{
    put("event.json", TEXT("{\"repository\": {\"default_branch\": \"main\"}, %s}", payload));
    return TEXT("cd job; export GITHUB_ACTIONS=true GITHUB_EVENT_PATH=../event.json "
                "GITHUB_EVENT_NAME=%s GITHUB_REF=%s GITHUB_SHA=%s;",
                event, ref, id(sha));
}

static const char *request(const char *target)
{
    return TEXT("\"pull_request\": {\"base\": {\"ref\": \"%s\", \"sha\": \"%s\"}, \"head\": "
                "{\"sha\": \"%s\"}}",
                target, id("old"), id("second"));
}

static const char *gitlab(const char *sha, const char *variables)
{
    return TEXT("cd job; export GITLAB_CI=true CI_DEFAULT_BRANCH=main CI_COMMIT_BEFORE_SHA=" ZEROS
                " CI_COMMIT_SHA=%s %s;",
                id(sha), variables);
}

static const char *base_in(const char *job)
{
    return SH("%s critgate run --dry-run >plan; sed -n 's/^base: [0-9a-f]* //p' plan", job);
}

static long commits_fetched(void)
{
    return strtol(SH("git -C job cat-file --batch-all-objects --batch-check | grep -c ' commit '"),
                  NULL, 10);
}

TEST(a_trial_merge_is_compared_with_what_it_was_merged_onto_and_only_that_is_fetched)
{
    make_origin();
    check_out("merge");
    const char *job = github("pull_request", "refs/pull/1/merge", "merge", request("main"));
    ck_assert_str_eq(base_in(job), "tip (what the request was merged onto)\n");
    ck_assert_int_eq(commits_fetched(), 2);
    ck_assert_str_eq(SH("git -C job for-each-ref"), "");
    SH("git -C job commit -q --allow-empty -m 'a step of the job'");
    ck_assert_str_eq(base_in(job), "tip (what the request was merged onto)\n");
}

TEST(a_requests_own_tip_is_compared_with_the_merge_base_of_its_target)
{
    make_origin();
    check_out("second");
    ck_assert_str_eq(
        base_in(github("pull_request", "refs/pull/1/merge", "merge", request("release"))),
        "fork (the merge-base with origin/release)\n");
    check_out("second");
    ck_assert_str_eq(
        base_in(github("pull_request_target", "refs/heads/main", "tip", request("main"))),
        "fork (the merge-base with origin/main)\n");
}

TEST(a_checkout_without_the_events_change_is_refused)
{
    make_origin();
    check_out("tip");
    const char *job = github("pull_request_target", "refs/heads/main", "tip", request("main"));
    EXPECT(2, "%s critgate run", job);
    SAYS("does not hold the change that this pull_request_target job is for");
    SH("%s critgate run --dry-run --base v0 || critgate run --dry-run --base fork", job);
    SAYS("fork\n");
    EXPECT(2, "%s rm ../event.json; critgate run", job);
    SAYS("GITHUB_EVENT_PATH, '../event.json', is missing");
}

TEST(a_push_to_the_trunk_is_judged_whole_and_a_second_push_elsewhere_forgives_nothing)
{
    make_origin();
    check_out("tip");
    ck_assert_str_eq(
        base_in(github("push", "refs/heads/main", "tip", TEXT("\"before\": \"%s\"", id("n30")))),
        "n30 (the trunk before the push)\n");
    ck_assert_str_eq(base_in(github("push", "refs/heads/main", "tip", "\"before\": \"" ZEROS "\"")),
                     "n40 (the previous commit)\n");
    check_out("second");
    ck_assert_str_eq(base_in(github("push", "refs/heads/topic", "second",
                                    TEXT("\"before\": \"%s\"", id("first")))),
                     "fork (the merge-base with origin/main)\n");
}

TEST(a_queue_is_compared_with_the_commit_that_the_service_names)
{
    make_origin();
    check_out("second");
    ck_assert_str_eq(
        base_in(github("merge_group", "refs/heads/queue", "second",
                       TEXT("\"merge_group\": {\"base_sha\": \"%s\", \"head_sha\": \"%s\"}",
                            id("fork"), id("second")))),
        "fork (what the queue merges onto)\n");
    ck_assert_str_eq(
        base_in(gitlab(
            "second",
            TEXT("CI_MERGE_REQUEST_EVENT_TYPE=merge_train CI_MERGE_REQUEST_TARGET_BRANCH_SHA=%s",
                 id("old")))),
        "old (what the queue merges onto)\n");
}

TEST(gitlab_names_the_base_of_each_kind_of_pipeline)
{
    make_origin();
    check_out("second");
    ASSERT_HAS(
        base_in(gitlab(
            "second", TEXT("CI_MERGE_REQUEST_EVENT_TYPE=detached CI_MERGE_REQUEST_DIFF_BASE_SHA=%s",
                           id("fork")))),
        "fork (");
    ASSERT_HAS(base_in(gitlab("second", "CI_PIPELINE_SOURCE=push CI_COMMIT_BRANCH=topic")),
               "fork (");
    check_out("merge");
    ASSERT_HAS(
        base_in(gitlab(
            "merge",
            TEXT("CI_MERGE_REQUEST_EVENT_TYPE=merged_result CI_MERGE_REQUEST_TARGET_BRANCH_SHA=%s",
                 id("tip")))),
        "tip (");
    check_out("tip");
    ASSERT_HAS(
        base_in(gitlab("tip",
                       TEXT("CI_PIPELINE_SOURCE=push CI_COMMIT_BRANCH=main CI_COMMIT_BEFORE_SHA=%s",
                            id("n7")))),
        "n7 (");
}

TEST(files_that_a_step_edited_or_left_never_change_the_base)
{
    make_origin();
    check_out("tip");
    SH("cd job; echo 2 >VERSION; touch left.rs");
    ck_assert_str_eq(base_in(github("schedule", "refs/heads/main", "tip", "\"schedule\": 1")),
                     "n40 (the previous commit)\n");
    ck_assert_str_eq(base_in("cd job; export CI=true;"), "n40 (the previous commit)\n");
}

TEST(a_fetch_that_fails_gives_its_cause_and_the_command)
{
    make_origin();
    check_out("merge");
    const char *job = github("pull_request", "refs/pull/1/merge", "merge", request("main")),
               *tip = id("tip");
    EXPECT(2, "mv origin gone; %s critgate run", job);
    SAYS("lacks what the request was merged onto");
    SAYS(TEXT("run: git fetch --depth=1 origin %s", tip));
    NEVER_SAYS("--allow-no-baseline");
}

TEST(a_checkout_of_another_user_is_named_as_the_cause)
{
    make_origin();
    EXPECT(2, "cd origin; GIT_TEST_ASSUME_DIFFERENT_OWNER=1 critgate run");
    SAYS("the checkout belongs to another user");
    SAYS("git config --global --add safe.directory");
}

TEST(a_job_that_runs_again_after_its_change_landed_still_judges_all_of_it)
{
    make_origin();
    SH("cd origin; git merge -q merge; git commit -q --allow-empty -m later");
    check_out("second");
    const char *fork = "fork (the merge-base with origin/main before the merge)\n";
    ck_assert_str_eq(base_in(github("push", "refs/heads/topic", "second",
                                    TEXT("\"before\": \"%s\"", id("first")))),
                     fork);
    check_out("second");
    ck_assert_str_eq(base_in(github("pull_request", "refs/pull/1/merge", "merge", request("main"))),
                     fork);
    check_out("n30");
    ck_assert_str_eq(
        base_in(github("push", "refs/heads/topic", "n30", TEXT("\"before\": \"%s\"", id("n20")))),
        "n20 (the branch before the push)\n");
    SH("%s critgate run --dry-run --head %s",
       github("push", "refs/heads/topic", "n30", TEXT("\"before\": \"%s\"", id("n20"))), id("n25"));
    SAYS("n24 (the previous commit)");
}

TEST(a_forced_push_to_a_trunk_of_any_name_is_compared_with_what_it_replaced)
{
    make_origin();
    SH("git -C origin branch -m main stable");
    check_out("tip");
    ck_assert_str_eq(
        base_in(gitlab(
            "tip", TEXT("CI_DEFAULT_BRANCH=stable CI_COMMIT_BRANCH=stable CI_COMMIT_BEFORE_SHA=%s",
                        id("second")))),
        "second (the trunk before the push)\n");
}

TEST(no_message_about_a_job_names_the_home_folder)
{
    make_origin();
    EXPECT(2, "export HOME=$PWD; cd origin; GIT_TEST_ASSUME_DIFFERENT_OWNER=1 critgate run");
    SAYS("safe.directory ~/origin");
    EXPECT(
        2,
        "export HOME=$PWD; cd origin; GITHUB_ACTIONS=true GITHUB_EVENT_PATH=~/event critgate run");
    SAYS("'~/event', is missing");
}

/* Return the job for the `closed` event of the request for topic, which main's tip has merged. */
static const char *format_closed_job(const char *event_name)
{
    return github(
        event_name, "refs/heads/main", "main",
        TEXT("\"action\": \"closed\", \"pull_request\": {\"merged\": true, \"commits\": 2, "
             "\"merge_commit_sha\": \"%s\", \"base\": {\"ref\": \"main\", \"sha\": \"%s\"}, "
             "\"head\": {\"sha\": \"%s\"}}",
             id("main"), id("old"), id("second")));
}

TEST(a_merged_request_is_compared_with_its_target_before_the_merge_by_any_method)
{
    static const char *const merge_commands[] = {"git merge -q --no-ff topic -m merged",
                                                 "git commit -q --allow-empty -m squashed",
                                                 "git cherry-pick --allow-empty first second"};
    make_origin();
    for (size_t i = 0; i < COUNT_OF(merge_commands); i++) {
        SH("cd origin; git reset -q --hard tip; %s", merge_commands[i]);
        check_out("main");
        ck_assert_str_eq(base_in(format_closed_job("pull_request")),
                         "tip (what the request was merged onto)\n");
        ck_assert_str_eq(base_in(format_closed_job("pull_request_target")),
                         "tip (what the request was merged onto)\n");
    }
}

TEST(a_gitlab_external_pull_request_is_compared_with_its_target_and_not_the_trunk)
{
    make_origin();
    SH("git -C origin branch stacked first");
    check_out("second");
    ck_assert_str_eq(
        base_in(gitlab("second",
                       "CI_PIPELINE_SOURCE=external_pull_request_event CI_COMMIT_BRANCH=topic "
                       "CI_EXTERNAL_PULL_REQUEST_TARGET_BRANCH_NAME=stacked")),
        "first (the merge-base with origin/stacked)\n");
}

TEST(a_nul_escape_in_the_payload_does_not_stop_the_run)
{
    make_origin();
    check_out("merge");
    const char *payload = TEXT("\"title\": \"a\\u0000b\", %s", request("main"));
    ck_assert_str_eq(base_in(github("pull_request", "refs/pull/1/merge", "merge", payload)),
                     "tip (what the request was merged onto)\n");
}
