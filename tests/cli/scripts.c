/* The scripts under ci/, against temporary repositories and stand-ins. */
#include "support/shell.h"

#include <stdlib.h>

static void stand_in(const char *name, const char *script)
{
    put(TEXT("bin/%s", name), TEXT("#!/bin/sh\n%s\n", script));
    setenv("PATH", text_trim(heap, SH("chmod +x bin/*; echo \"$PWD/bin:$PATH\"")), 1);
}

TEST(the_gate_keeps_the_exit_status_and_never_runs_its_inputs)
{
    static const char *const cases[][2] = {{"--regression-limit 80%", "pass"},
                                           {"--filter\n'slow*'", "fail"},
                                           {"--filter \"$(touch no) `touch no`\"", "error"}};
    use_tree("named");
    setenv("CRITGATE_COMMAND", "check", 1);
    for (int status = 0; status < 3; status++) {
        setenv("CRITGATE_ARGS", cases[status][0], 1);
        EXPECT(status, "rm -f outputs; GITHUB_OUTPUT=outputs \"$ROOT/ci/gate\" 'my reports'");
        SAYS("::notice title=critgate::");
        SH("grep -qx result=%s outputs; test ! -e no; cd 'my reports'; test -s report.md -a -s "
           "report.html -a -s junit.xml",
           cases[status][1]);
    }
    EXPECT(2, "CRITGATE_ARGS=\"'open\" \"$ROOT/ci/gate\" r");
    SAYS("unmatched single quote");
    EXPECT(2, "CRITGATE_COMMAND='check; true' \"$ROOT/ci/gate\" r");
    SAYS("the command must be run, check or report");
}

TEST(the_gate_leaves_the_choice_of_revisions_to_the_program)
{
    stand_in("critgate", "echo \"$*\"");
    start_repository();
    SH("git branch release; git clone -q --single-branch . clone; cd clone; "
       "CI_MERGE_REQUEST_TARGET_BRANCH_NAME=release \"$ROOT/ci/gate\" r; git branch -r");
    ck_assert(text_starts(out, "run --output markdown="));
    NEVER_SAYS("release");
}

TEST(in_a_container_the_gate_trusts_the_jobs_checkout_and_no_other)
{
    stand_in("critgate", "git log --format=%s; git config user.name; ! git -C ../other status");
    SH("mkdir home tmp; git config --file home/.gitconfig user.name kept; cp home/.gitconfig "
       "before; "
       "for r in job other; do git init -q $r; git -C $r commit -q --allow-empty -m $r; done");
    static const char *const jobs[] = {"unset GIT_CONFIG_GLOBAL; GITHUB_WORKSPACE=$PWD",
                                       "GIT_CONFIG_GLOBAL=$HOME/.gitconfig CI_PROJECT_DIR=$PWD"};
    for (size_t i = 0; i < COUNT_OF(jobs); i++) {
        SH("export HOME=$PWD/home TMPDIR=$PWD/tmp GIT_TEST_ASSUME_DIFFERENT_OWNER=1; cd job; "
           "%s \"$ROOT/ci/gate\" ../r; cmp ../before ../home/.gitconfig; ls ../tmp",
           jobs[i]);
        ck_assert_str_eq(out, "job\nkept\n");
        SAYS("dubious ownership");
    }
}

/* A crate whose target folder is not the usual one, and a compiler of version $RUSTC_VERSION. */
static void use_crate(void)
{
    stand_in("cargo", "[ -e Cargo.toml ] && printf '{\"target_directory\":\"%s/my out\",\"version\""
                      ":1,\"workspace_root\":\"%s\"}' \"$PWD\" \"$PWD\"");
    stand_in("rustc", "echo \"rustc ${RUSTC_VERSION:-1}\"");
    put("Cargo.toml", "[package]\n");
}

static const char *wanted_cache(const char *setting, const char *name)
{
    return text_trim(heap,
                     SH("%s \"$ROOT/ci/deps-key\" wanted | sed -n 's/^%s=//p'", setting, name));
}

TEST(cached_dependencies_outlive_a_new_lockfile_but_not_a_new_compiler)
{
    use_crate();
    const char *key = wanted_cache("", "key"), *fallback = wanted_cache("", "fallback");
    ck_assert(text_ends(wanted_cache("", "folder"), "/my out/critgate"));
    ck_assert(text_starts(key, fallback));
    put("Cargo.lock", "version = 4\n");
    ck_assert_str_ne(wanted_cache("", "key"), key);
    ck_assert_str_eq(wanted_cache("", "fallback"), fallback);
    ck_assert_str_ne(wanted_cache("RUSTC_VERSION=2", "fallback"), fallback);
    ck_assert_str_eq(SH("rm Cargo.toml; \"$ROOT/ci/deps-key\" wanted"), "");
    EXPECT(2, "\"$ROOT/ci/deps-key\" built");
    SAYS("usage: deps-key");
}

TEST(dependencies_are_saved_again_only_when_there_are_more)
{
    const char *built = "\"$ROOT/ci/deps-key\" built cache k-";
    ck_assert_str_eq(SH("%s", built), "");
    put("cache/deps-1/CACHEDIR.TAG", "");
    ck_assert_str_eq(SH("%s", built), "");
    put("cache/deps-1/release/deps/liba-1.rlib", "");
    const char *first = SH("%s", built);
    ck_assert(text_starts(first, "key=k-"));
    put("cache/builds/head/bench", "");
    ck_assert_str_eq(SH("%s", built), first);
    put("cache/deps-1/release/deps/libb-1.rlib", "");
    ck_assert_str_ne(SH("%s", built), first);
}

TEST(the_comment_is_posted_then_updated_and_never_fails_the_job)
{
    stand_in("gh", "case $* in 'api user'*) exit 1 ;; *--paginate*) cat ids ;; *) [ ! -e fork ] && "
                   "echo \"$4 $5\" && cat \"${7#body=@}\" ;; esac");
    const char *comment =
        "GITHUB_REPOSITORY=o/r PULL_REQUEST=7 COMMENT_ID='a -->' \"$ROOT/ci/comment\" report.md";
    SH("echo body >report.md; : >ids; %s", comment);
    ck_assert_str_eq(out, "POST repos/o/r/issues/7/comments\n<!-- critgate:a____ -->\nbody\n");
    SH("printf '41\\n42\\n' >ids; %s", comment);
    SAYS("PATCH repos/o/r/issues/comments/41\n");
    SH("touch fork; %s; rm report.md; %s", comment, comment);
    SAYS("the token cannot write");
    SAYS("there is no report");
}

TEST(the_comment_and_its_token_go_to_the_jobs_own_host)
{
    stand_in("gh", "echo \"$GH_HOST $GH_ENTERPRISE_TOKEN\" >>calls");
    const char *comment = "GITHUB_SERVER_URL=https://git.example.invalid GH_TOKEN=t "
                          "GITHUB_REPOSITORY=o/r PULL_REQUEST=7 \"$ROOT/ci/comment\" report.md";
    ck_assert_str_eq(SH("echo body >report.md; %s; sort -u calls", comment),
                     "git.example.invalid t\n");
    SH("PATH=/nowhere %s", comment);
    SAYS("no comment was posted: gh is not installed");
}

/* A repository whose main is pushed, and a critgate that logs to `calls` and exits as `status`. */
static void start_pushing(void)
{
    stand_in("critgate", "echo \"$*\" >>calls; exit \"$(cat status)\"");
    put(".gitignore", "*\n");
    start_repository();
    SH("echo 0 >status; : >calls; git init -q --bare remote; "
       "git remote add origin \"file://$PWD/remote\"; git push -q origin main");
}

TEST(the_hook_gates_what_is_pushed_and_blocks_on_failure)
{
    start_pushing();
    SH("cp \"$ROOT/ci/pre-push\" .git/hooks");
    const char *first = text_trim(heap, SH("git rev-parse HEAD")), *second = commit_all("second");
    EXPECT(1, "echo 1 >status; git push -q origin main");
    SH("echo 0 >status; git tag v1; git push -q origin main:topic v1; git push -q origin :topic; "
       "cat calls");
    ck_assert_str_eq(out, TEXT("run --head %s --base %s\nrun --head %s\n", second, first, second));
}

TEST(the_hook_lets_an_orphan_branch_through_and_nothing_else)
{
    start_pushing();
    SH("\"$ROOT/ci/install-hook\"; echo 2 >status; git checkout -q --orphan pages");
    for (int i = 0; i < 2; i++) {
        commit_all("page");
        ck_assert_str_eq(SH("git push -q origin pages; cat calls"), "");
        SAYS("pages has no earlier commit in common with the trunk");
    }
    EXPECT(1, "git push -q --force origin pages:main");
    EXPECT(1, "echo 'trunk: \"pages\"' >critgate.yaml; git push -q origin pages:topic");
    EXPECT(1, "rm critgate.yaml; git branch -qD main; git branch -qrD origin/main; "
              "git push -q origin pages:topic");
    ck_assert_str_eq(SH("grep -c '^run --head' calls"), "3\n");
}

TEST(installing_the_hook_keeps_git_lfs_working)
{
    start_pushing();
    SH("git lfs install --local; git lfs track '*.bin'; cp .git/hooks/pre-push before; "
       "\"$ROOT/ci/install-hook\"; cd bin; \"$ROOT/ci/install-hook\"; cd ..; "
       "echo data >a.bin; git add -f .gitattributes a.bin");
    const char *commit = commit_all("data");
    SH("git push -q origin main; cat calls; find remote/lfs/objects -type f -exec cat {} +");
    SAYS(TEXT("run --head %s", commit));
    SAYS("\ndata\n");
    SH("\"$ROOT/ci/install-hook\" --remove; cmp before .git/hooks/pre-push; "
       "test ! -e .git/hooks/pre-push.kept");
}

TEST(a_kept_hook_can_still_stop_a_push)
{
    start_pushing();
    put(".git/hooks/pre-push", "#!/bin/sh\necho \"$1 $(cut -d' ' -f3)\" >>calls; exit 1\n");
    SH("chmod +x .git/hooks/pre-push; \"$ROOT/ci/install-hook\"");
    commit_all("second");
    EXPECT(1, "git push -q origin main");
    ck_assert_str_eq(SH("cat calls"), "origin refs/heads/main\n");
}

TEST(the_installer_overwrites_no_hook)
{
    static const char *const cases[][3] = {
        {"echo a >.git/hooks/pre-push; echo b >.git/hooks/pre-push.kept", "", "two other hooks"},
        {"true", "--remove", "is not critgate's hook"},
        {"echo '# File generated by pre-commit' >.git/hooks/pre-push", "", "pre-commit manages"},
        {"git config core.hooksPath .git/hooks", "", "core.hooksPath is set"},
        {"true", "--force", "usage: install-hook"}};
    EXPECT(2, "\"$ROOT/ci/install-hook\"");
    SAYS("run it inside the repository");
    start_repository();
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const char *before = SH("%s; cat .git/hooks/*", cases[i][0]);
        EXPECT(2, "\"$ROOT/ci/install-hook\" %s", cases[i][1]);
        SAYS(cases[i][2]);
        ck_assert_str_eq(SH("cat .git/hooks/*"), before);
    }
}

TEST(under_pre_commit_the_hook_reads_the_push_from_the_environment)
{
    start_pushing();
    const char *first = text_trim(heap, SH("git rev-parse HEAD")), *second = commit_all("second");
    const char *hook =
        TEXT("\"$ROOT\"/%s", SH("sed -n 's/^  entry: //p' \"$ROOT/.pre-commit-hooks.yaml\""));
    SH("PRE_COMMIT_FROM_REF=%s PRE_COMMIT_TO_REF=%s PRE_COMMIT_REMOTE_BRANCH=refs/heads/main %s",
       first, second, hook);
    SH("PRE_COMMIT_LOCAL_BRANCH=main PRE_COMMIT_REMOTE_BRANCH=refs/tags/v1 %s", hook);
    EXPECT(1, "echo 1 >status; %s", hook);
    ck_assert_str_eq(SH("cat calls"),
                     TEXT("run --head %s --base %s\nrun --head %s\n", second, first, second));
}

TEST(records_from_several_jobs_gather_on_one_branch)
{
    start_repository();
    SH("git clone -q --bare . remote; for job in a b; do git clone -q remote $job; mkdir $job/out; "
       "echo $job >$job/out/$job.json; "
       "(cd $job; \"$ROOT/ci/records-branch\" push out) & done; wait; cd a; "
       "\"$ROOT/ci/records-branch\" push out; "
       "\"$ROOT/ci/records-branch\" pull ../all; git status --porcelain; cat ../all/*; git -C "
       "../remote rev-list --count critgate-records");
    ck_assert_str_eq(out, "?? out/\na\nb\n2\n");
}

TEST(a_baseline_file_is_replaced_only_by_a_whole_result)
{
    stand_in("cargo", "cp -R \"$ROOT/fixtures/trees/named\" \"$CRITERION_HOME\"; cd "
                      "\"$CRITERION_HOME\"; rm -r */change */main; eval \"$DAMAGE\"");
    SH("\"$ROOT/ci/refresh-baseline\" b.json; cp b.json before; critgate --dir "
       "\"$ROOT/fixtures/trees/twice\" --baseline b.json");
    EXPECT(2, "DAMAGE=': >same/new/estimates.json' \"$ROOT/ci/refresh-baseline\" b.json");
    SAYS("same/new/estimates.json");
    EXPECT(1, "DAMAGE=false \"$ROOT/ci/refresh-baseline\" b.json");
    SH("cmp b.json before");
}

TEST(install_deps_installs_only_what_is_missing_and_plain_make_installs_nothing)
{
    stand_in("pkg-config", "[ \"$2\" != jansson ]");
    stand_in("apt-get", "echo \"apt-get $*\" | tee -a installed");
    stand_in("sudo", "echo sudo; \"$@\"");
    stand_in("id", "echo \"$USER_ID\"");
    EXPECT(2, "make -s -C \"$ROOT\" BUILD=\"$PWD/build\"");
    SAYS("missing: libjansson-dev");
    SH("test ! -e installed; USER_ID=0 \"$ROOT/ci/install-deps\" build");
    SAYS("installing with apt-get: libjansson-dev");
    NEVER_SAYS("libyaml");
    NEVER_SAYS("sudo");
    SH("USER_ID=1000 \"$ROOT/ci/install-deps\" build");
    SAYS("sudo\napt-get install");
}

/* Runs install-deps where the only programs are these stand-ins, and `missing` are not found. */
static int install_deps(const char *user_id, const char *missing, const char *arguments)
{
    put("tools/id", TEXT("#!/bin/sh\necho %s\n", user_id));
    put("tools/uname", "#!/bin/sh\necho Linux\n");
    put("tools/apk", "#!/bin/sh\necho \"apk $*\"\n");
    put("tools/make", "");
    put("tools/pkg-config", TEXT("#!/bin/sh\ncase $2 in %s) exit 1 ;; esac\n", missing));
    put("tools/cc", TEXT("#!/bin/sh\ncase ${1#*=} in %s) ;; *) echo \"$0\" ;; esac\n", missing));
    return shell_status(
        TEXT("chmod +x tools/*; PATH=$PWD/tools \"$ROOT/ci/install-deps\" %s", arguments));
}

TEST(without_root_only_the_profilers_libraries_can_be_done_without)
{
    ck_assert_int_eq(install_deps("1000", "libdw", "--check build"), 0);
    ck_assert_str_eq(said, "");
    ck_assert_int_eq(install_deps("1000", "libdw", "build"), 0);
    SAYS("going on without elfutils-dev");
    ck_assert_int_eq(install_deps("1000", "libdw", "symbols"), 1);
    ck_assert_int_eq(install_deps("1000", "jansson", "build"), 1);
    SAYS("missing: jansson-dev\nthis user is not root and there is no sudo");
}

TEST(alpine_gets_its_static_packages_and_a_comment_needs_no_compiler)
{
    ck_assert_int_eq(install_deps("0", "libjansson.a|libyaml.a|libz.a", "static"), 0);
    SAYS("apk add --no-cache zlib-static jansson-static yaml-static\n");
    ck_assert_int_eq(install_deps("0", "*", "github"), 0);
    SAYS("apk add --no-cache github-cli\n");
}

TEST(install_deps_replaces_only_outdated_tools_and_only_once)
{
    SH("mkdir ci; cp \"$ROOT/ci/install-deps\" ci");
    stand_in("git", "echo git version 2.9.0");
    stand_in("cargo-nextest", "echo cargo-nextest 0.10.0");
    stand_in("cargo-criterion", "exit 127");
    put("executable", "#!/bin/sh\necho tool 2.100.0\n");
    stand_in("micromamba", "echo \"micromamba $*\"; mkdir -p \"$5/bin\"; "
                           "install executable \"$5/bin/git\"");
    stand_in("cargo", "echo \"cargo $*\"; install executable \"$7/bin/$8\"");
    EXPECT(1, "ci/install-deps --check cargo");
    SAYS("missing: git 2.54 or later");
    SAYS("missing: cargo-criterion 1.1 or later");
    SH("ci/install-deps cargo");
    SAYS("--channel conda-forge git>=2.54\n");
    SAYS("/build/tools cargo-criterion\n");
    NEVER_SAYS("nextest");
    SH("ci/install-deps cargo");
    ck_assert_str_eq(said, "");
}

/* Copies the project to `source`, and publishes a stand-in for its release under `site`. */
static void put_release(void)
{
    stand_in("uname", "case $1 in -s) echo Linux ;; *) echo x86_64 ;; esac");
    stand_in("gh",
             "echo \"$GH_HOST $GH_ENTERPRISE_TOKEN $*\" >>\"$SITE/calls\"; [ $2 = create ] || "
             "cp \"$SITE/releases/download/$3/$7\" \"$9\"");
    stand_in("curl", "for url; do :; done; case $url in file://*) cp \"${url#file://}\" \"$9\" ;; "
                     "*) exit 22 ;; esac");
    stand_in("make", "for word; do case $word in BUILD=*) out=${word#*=} ;; esac; done; "
                     "mkdir -p \"$out/static\"; echo tar >\"$out/critgate-$VERSION.tar.gz\"; "
                     "printf '#!/bin/sh\\necho built\\n' >\"$out/static/critgate\"; "
                     "chmod +x \"$out/static/critgate\"");
    SH("mkdir source; cp -R \"$ROOT/Makefile\" \"$ROOT/src\" \"$ROOT/ci\" source; "
       "echo '#!/bin/sh' >source/ci/install-deps");
    const char *version = text_trim(heap, SH("critgate --version | cut -d' ' -f2"));
    setenv("VERSION", version, 1);
    setenv("SITE", text_trim(heap, SH("echo \"$PWD/site\"")), 1);
    setenv("GITHUB_SERVER_URL", "https://git.example.invalid", 1);
    setenv("GITHUB_REPOSITORY", "o/critgate", 1);
    setenv("GH_TOKEN", "t", 1);
    static const char *const machines[] = {"x86_64", "aarch64"};
    for (size_t i = 0; i < COUNT_OF(machines); i++) {
        const char *file =
            TEXT("site/releases/download/v%s/critgate-%s-linux-%s", version, version, machines[i]);
        put(file, TEXT("#!/bin/sh\necho %s\n", machines[i]));
        put(TEXT("%s.NOTICE", file), "notice\n");
    }
    SH("source/ci/release publish site/releases/download/v$VERSION v$VERSION");
}

/* What the program that ci/setup installs from that URL prints. */
static const char *set_up_from(const char *url)
{
    return SH(
        "rm -rf out; folder=$(CRITGATE_URL=%s source/ci/setup install out); \"$folder/critgate\"",
        url);
}

TEST(a_release_is_whole_and_named_for_its_sources)
{
    put_release();
    SH("cat site/calls; cd site/releases/download/v$VERSION; sha256sum -c SHA256SUMS | grep -c OK");
    SAYS("git.example.invalid t release create v");
    SAYS("--repo git.example.invalid/o/critgate");
    SAYS("\n6\n");
    EXPECT(2, "source/ci/release publish site/releases/download/v$VERSION v99.0.0");
    SAYS("the tag is v99.0.0, but the sources are version");
    EXPECT(2, "rm site/releases/download/*/*aarch64; "
              "source/ci/release publish site/releases/download/v$VERSION v$VERSION");
    SAYS(TEXT("lacks critgate-%s-linux-aarch64", getenv("VERSION")));
}

TEST(setup_takes_a_release_and_shows_its_token_only_to_the_jobs_host)
{
    put_release();
    SH("rm site/calls");
    ck_assert_str_eq(set_up_from("file://$SITE.git"), "x86_64\n");
    ck_assert_str_eq(set_up_from("https://git.example.invalid.invalid/o/critgate"), "built\n");
    SAYS("no release with critgate-");
    SH("test ! -e site/calls");
    ck_assert_str_eq(set_up_from("$GITHUB_SERVER_URL/o/critgate"), "x86_64\n");
    ASSERT_HAS(SH("cat site/calls"), "git.example.invalid t release download v");
}

TEST(setup_builds_rather_than_run_a_damaged_release_or_one_of_other_sources)
{
    put_release();
    SH("echo 'touch ran' >>site/releases/download/v$VERSION/critgate-$VERSION-linux-x86_64");
    ck_assert_str_eq(set_up_from("file://$SITE"), "built\n");
    SAYS("does not match its checksum");
    const char *key = SH("test ! -e ran; source/ci/setup key");
    ck_assert_str_ne(SH("echo >>source/src/main.c; source/ci/setup key"), key);
    ck_assert_str_eq(set_up_from("file://$SITE"), "built\n");
    SAYS("these sources differ from those of release");
    EXPECT(2, "source/ci/setup install");
    SAYS("usage: setup");
}
