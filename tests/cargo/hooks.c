/* Hooks defined in git's config, which need the git that `ci/install-deps cargo` provides. */
#include "support/shell.h"

#include <stdlib.h>

/* Define a hook for every event in a new global config, and assert that git runs it. The hook and
 * the hook files in repository append their event to hooks.log, which starts out empty. */
static void install_hooks(const char *repository)
{
    SH("cp \"$GIT_CONFIG_GLOBAL\" gitconfig; "
       "for event in post-checkout post-index-change reference-transaction pre-push pre-auto-gc "
       "pre-commit post-commit; do "
       "git config -f gitconfig \"hook.log=$event.event\" $event; "
       "git config -f gitconfig \"hook.log=$event.command\" \"echo $event >>$PWD/hooks.log #\"; "
       "printf '#!/bin/sh\\necho file >>%%s/hooks.log' \"$PWD\" >%s/.git/hooks/$event; "
       "chmod +x %s/.git/hooks/$event; done",
       repository, repository);
    setenv("GIT_CONFIG_GLOBAL", text_trim(heap, SH("echo \"$PWD/gitconfig\"")), 1);
    ASSERT_HAS(SH("git -C %s checkout -qb topic; cat hooks.log; : >hooks.log", repository),
               "post-checkout\n");
}

TEST(run_fires_no_hook_when_it_fetches_or_checks_out)
{
    put("origin/critgate.yaml", "regression_limit: 1e9%\ncommands: {app: {run: sh app.sh}}\n");
    put("origin/app.sh", "true\n");
    SH("cd origin; git init -q; git config uploadpack.allowAnySHA1InWant true; git add .; "
       "git commit -qm first; git commit -q --allow-empty -m second; cd ..; "
       "git clone -q --depth=1 \"file://$PWD/origin\" job");
    install_hooks("job");
    SH("cd job; echo : >>app.sh; CI=true critgate run --format json");
    STATUSES("app=pass");
    ck_assert_str_eq(SH("cat hooks.log"), "");
}

TEST(records_branch_fires_no_hook_of_the_checkout)
{
    SH("git init -q --bare remote; git clone -q remote job; cd job; "
       "git commit -q --allow-empty -m first");
    install_hooks("job");
    /* The remote is a server, whose hooks are not the script's to disable. */
    SH("git -C remote config hook.log=reference-transaction.enabled false; cd job; mkdir out; "
       "for name in a b; do echo $name >out/$name.json; \"$ROOT/ci/records-branch\" push out; "
       "done; "
       "rm .git/refs/remotes/origin/critgate-records; \"$ROOT/ci/records-branch\" pull all");
    ck_assert_str_eq(SH("cat job/all/*.json hooks.log"), "a\nb\n");
}
