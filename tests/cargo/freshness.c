/* `check` after real `cargo bench` runs, in both of cargo's build layouts. The times are scripted.
 * Criterion is compiled once for each layout, without optimisation, and copied into each test. */
#include "support/shell.h"

#include "util/path.h"

#include <stdlib.h>

#define OLD_LAYOUT_VARIABLE "__CARGO_TEMPORARY_BUILD_DIR_NEW_LAYOUT_OPT_OUT"
#define BENCH_EXECUTABLES "$(find target -type f -name 'scripted-*' ! -name '*.*')"

/* Defines a test for each layout. Its body starts in a crate with the bench `scripted`. */
#define LAYOUT_TEST(claim)                                                                         \
    static void claim(void);                                                                       \
    TEST(claim##_in_the_new_layout)                                                                \
    {                                                                                              \
        create_crate(false);                                                                       \
        claim();                                                                                   \
    }                                                                                              \
    TEST(claim##_in_the_old_layout)                                                                \
    {                                                                                              \
        create_crate(true);                                                                        \
        claim();                                                                                   \
    }                                                                                              \
    static void claim(void)

static void copy_sources(void)
{
    SH("from=$ROOT/fixtures/scripted; cp -R \"$from/src\" \"$from/benches\" \"$from/Cargo.toml\" "
       ".");
    put("src/script.txt", "a 1000; b 1000; c 1000");
    put(".gitignore", "target\n");
    setenv("CARGO_PROFILE_RELEASE_OPT_LEVEL", "0", 1);
    setenv("CARGO_PROFILE_DEV_DEBUG", "0", 1);
}

static void create_crate(bool is_old_layout)
{
    if (is_old_layout)
        setenv(OLD_LAYOUT_VARIABLE, "1", 1);
    copy_sources();
    SH("cache=$XDG_CACHE_HOME/dependencies-%d; if test -d \"$cache\"; then cp -Rp \"$cache\"/* .; "
       "else cargo bench -q --no-run; cargo clean -q --release -p scripted; mkdir -p \"$cache\"; "
       "cp -Rp target Cargo.lock \"$cache\"; fi",
       is_old_layout);
    EXPECT(is_old_layout ? 0 : 1, "test -d target/release/.fingerprint");
}

/* Return once a new file gets a later mtime than every existing one. */
static void wait_for_next_mtime(void)
{
    SH("cd \"$XDG_CACHE_HOME\"; touch before; until touch after && find after -newer before | grep "
       "-q .; do :; done");
}

static void run_command(int expected_status, const char *command)
{
    wait_for_next_mtime();
    EXPECT(expected_status, "%s", command);
    wait_for_next_mtime();
}

static void run_bench(const char *arguments)
{
    run_command(0, TEXT("cargo bench -q %s >/dev/null", arguments));
}

#define ASSERT_CHECK(expected_status, flags, expected_rows)                                        \
    do {                                                                                           \
        EXPECT(expected_status, "critgate --format json %s", flags);                               \
        STATUSES(expected_rows);                                                                   \
    } while (0)

static void measure_twice(const char *arguments)
{
    run_bench(arguments);
    run_bench(arguments);
    SH("critgate");
}

/* Add the bench `other`, whose script is in benches/other.txt. keys go in its [[bench]]. */
static void add_other_target(const char *script, const char *keys)
{
    put("benches/other.txt", script);
    SH("sed 's/scripted::script()/include_str!(\"other.txt\")/' benches/scripted.rs "
       ">benches/other.rs; printf '[[bench]]\\nname = \"other\"\\nharness = false\\n%s\\n' "
       ">>Cargo.toml",
       keys);
}

/* Run command, which must make the results old for the given reason, and measure again. */
static void assert_invalidates(const char *command, const char *expected_reason)
{
    run_command(0, command);
    EXPECT(2, "critgate");
    SAYS(expected_reason);
    run_bench("");
    SH("critgate");
}

static void assert_panic_is_an_error(const char *arguments)
{
    put("src/script.txt", "a 1000; b 1000 panic; c 1000");
    run_command(101, TEXT("cargo bench -q %s", arguments));
    ASSERT_CHECK(2, "", "a=pass b=error c=error");
    SAYS("bench 'scripted' of scripted lists it, but it has no current result");
}

LAYOUT_TEST(benchmarks_after_a_panic_are_errors_unless_excluded)
{
    measure_twice("");
    SH("critgate --output json=base.json");
    assert_panic_is_an_error("");
    ASSERT_CHECK(0, "--filter a", "a=pass");
    put("ignore.yaml", "benchmarks:\n  b: {ignore: true}\n  c: {ignore: true}\n");
    ASSERT_CHECK(0, "--config ignore.yaml", "a=pass b=ignored c=ignored");
    ASSERT_CHECK(0, "--dir target/criterion", "a=pass b=pass c=pass");

    SH("rm -r target/criterion/b/new target/criterion/c");
    ASSERT_CHECK(2, "", "a=pass b=error c=stale");
    EXPECT(2, "critgate --baseline base.json --format json");
    ck_assert_str_eq(json_text_at(printed_row("c"), "status"), "error");
}

LAYOUT_TEST(a_filtered_run_is_told_which_filter_to_pass)
{
    put("src/script.txt", "a 1000; g,x 1000; g,y 1000; h,x 1000; h,y 1000");
    put("critgate.yaml", "benchmarks:\n  a: {absolute_limit: 1ms}\n");
    measure_twice("");
    SH("touch src/lib.rs");
    run_bench("-- 'g/|h/x'");
    ASSERT_CHECK(2, "", "a=error g/x=pass g/y=pass h/x=pass h/y=error");
    SAYS("pass: --filter 'g/*' --filter h/x");
    ASSERT_CHECK(0, "--filter 'g/*' --filter h/x", "g/x=pass g/y=pass h/x=pass");
}

LAYOUT_TEST(removed_and_unmeasured_benchmarks_are_stale)
{
    measure_twice("");
    put("src/script.txt", "a 1000; added 1000");
    run_bench("-- '^a$'");
    ASSERT_CHECK(0, "", "a=pass added=stale b=stale c=stale");
    EXPECT(1, "critgate --fail-on stale");
    ASSERT_CHECK(2, "--absolute-limit added=1ms", "a=pass added=error b=stale c=stale");
    put("critgate.yaml", "benchmarks:\n  added: {regression_limit: 5%}\n");
    SH("critgate");

    run_command(0, "SCRIPT='from_variable 1000' cargo bench -q");
    ASSERT_CHECK(0, "", "a=pass added=stale b=stale c=stale from_variable=stale");
    SAYS("if a variable chooses the benchmarks");
    SH("rm critgate.yaml; SCRIPT='from_variable 1000' critgate --allow-no-baseline --format json");
    STATUSES("a=stale b=stale c=stale from_variable=uncompared");
}

LAYOUT_TEST(long_and_multi_line_ids_match_their_titles)
{
    const char *script = TEXT("%0110d1 1000; %0110d2 1000; %099d%%C3%%A9 1000; x%%0Ay 1000; "
                              "twice 1000; twice 1000",
                              0, 0, 1);
    put("src/script.txt", script);
    measure_twice("");
    NEVER_SAYS("stale");
    SH("touch src/lib.rs");
    run_bench("-- '1$|y|twice'");
    ASSERT_CHECK(2, "",
                 TEXT("%0110d1=pass %0110d2=error %099d\xc3\xa9=error twice=pass twice #2=pass "
                      "x\ny=pass",
                      0, 0, 1));
}

LAYOUT_TEST(every_build_input_invalidates_the_results)
{
    put("../sibling/Cargo.toml", "[package]\nname = \"sibling\"\nedition = \"2024\"\n");
    put("../sibling/src/lib.rs", "pub const DATA: &str = include_str!(\"../my data.txt\");\n");
    put("build.rs", "fn main() { for path in [\"watched.txt\", \"assets\", \"never\"] {\n"
                    "    println!(\"cargo::rerun-if-changed={path}\"); } }\n");
    SH("printf '[dependencies]\\nsibling = { path = \"../sibling\" }\\n' >>Cargo.toml; mkdir "
       "assets; "
       "touch '../sibling/my data.txt' watched.txt assets/one assets/two");
    start_repository();
    measure_twice("");
    run_command(0, "touch README.md notes.txt; critgate --record records; critgate");

    assert_invalidates("touch src/script.txt", "before src/script.txt changed");
    assert_invalidates("touch '../sibling/my data.txt'", "sibling/my data.txt changed");
    assert_invalidates("echo >>../sibling/Cargo.toml", "sibling/Cargo.toml changed");
    assert_invalidates("touch watched.txt", "before watched.txt changed");
    assert_invalidates("rm watched.txt", "watched.txt was deleted after the build");
    assert_invalidates("touch assets/one", "before assets/one changed");
    assert_invalidates("rm assets/two", "before assets changed");
    assert_invalidates("cargo clean -q --release -p sibling", "the dependency sibling");
}

LAYOUT_TEST(a_build_script_without_directives_watches_the_tracked_files)
{
    put("build.rs", "fn main() {}\n");
    SH("touch table.in README.md");
    start_repository();
    measure_twice("");
    run_command(0, "touch README.md bench.log; critgate");
    assert_invalidates("touch table.in", "before table.in changed");
}

LAYOUT_TEST(measuring_again_suffices_after_edits_that_cause_no_rebuild)
{
    measure_twice("");
    assert_invalidates("echo '# comment' >>Cargo.toml", "before Cargo.toml changed");
    assert_invalidates("mkdir tests; touch tests/new.rs", "before tests/new.rs changed");
    assert_invalidates("touch Cargo.lock", "before Cargo.lock changed");
    assert_invalidates("mkdir .cargo; touch .cargo/extra.toml; "
                       "echo 'include = [\"extra.toml\"]' >.cargo/config.toml",
                       "before .cargo/config.toml changed");
    assert_invalidates("touch .cargo/extra.toml", "before .cargo/extra.toml changed");
    assert_invalidates("printf '[toolchain]\\npath = \"%s\"\\n' \"$(rustc --print sysroot)\" >new; "
                       "mv new rust-toolchain.toml",
                       "before rust-toolchain.toml changed");
    assert_invalidates("mkdir .locks; mv Cargo.lock .locks; "
                       "echo 'resolver.lockfile-path = \".locks/Cargo.lock\"' >.cargo/extra.toml",
                       "changed");
    assert_invalidates("touch .locks/Cargo.lock", "before .locks/Cargo.lock changed");
}

LAYOUT_TEST(results_must_follow_an_executable_that_follows_its_sources)
{
    measure_twice("");
    /* An edit while `cargo bench` runs: the results are newer than it, the executable is not. */
    run_command(0, "touch src/lib.rs");
    run_command(0, BENCH_EXECUTABLES " --bench");
    ASSERT_CHECK(2, "", "a=error b=error c=error");
    SAYS("src/lib.rs changed after the build");

    /* A tree that a cache restored after the edit, and before the build. */
    put("src/script.txt", "a 1000; b 1000 panic; c 1000");
    run_command(0, "find target/criterion -type f -exec touch {} +");
    run_command(101, "cargo bench -q");
    ASSERT_CHECK(2, "", "a=pass b=error c=error");
    SAYS("was built");
}

LAYOUT_TEST(a_target_without_a_current_executable_cannot_hide_its_results)
{
    add_other_target("d 1000",
                     "required-features = [\"std\"]\\n[features]\\ndefault = [\"std\"]\\nstd = []");
    measure_twice("");
    run_command(0, "mv benches/other.txt moved.txt");
    ASSERT_CHECK(2, "", "a=pass b=pass c=pass d=error");
    SAYS("benches/other.txt was deleted after the build");
    run_command(0, "mv moved.txt benches/other.txt; rm $(find target -type f -name 'other-*')");
    ASSERT_CHECK(2, "", "a=pass b=pass c=pass d=error");
    SAYS("bench 'other' of scripted has no executable");

    run_bench("");
    run_command(0, "touch benches/other.txt");
    ASSERT_CHECK(2, "", "a=error b=error c=error d=stale");
    run_bench("--bench scripted");
    ASSERT_CHECK(0, "", "a=pass b=pass c=pass d=stale");
}

LAYOUT_TEST(an_id_of_two_targets_is_an_error_until_one_is_renamed)
{
    add_other_target("b 1000", "");
    run_bench("");
    run_bench("");
    ASSERT_CHECK(2, "", "a=pass b=error c=pass");
    SAYS("by bench 'other' of scripted and bench 'scripted' of scripted");
    EXPECT(2, "critgate lint");
    SAYS("'b': its id is listed 2 times");
    EXPECT(2, "cargo bench -q -- --list | critgate lint --names -");
    SAYS("'b': its id is listed more than once");

    put("benches/other.txt", "d 1000");
    measure_twice("");
    /* The executable of the old target remains, and lists the same ids. */
    SH("sed -i.old 's|^name = \"other\"|name = \"renamed\"\\npath = \"benches/other.rs\"|' "
       "Cargo.toml");
    measure_twice("");
}

LAYOUT_TEST(executables_of_other_features_do_not_disturb_a_verdict)
{
    add_other_target("d 1000", "required-features = [\"extra\"]\\n[features]\\nextra = []");
    put("src/lib.rs", "pub fn script() -> String {\n"
                      "    if cfg!(feature = \"extra\") { \"a 1000; e 1000\" } else "
                      "{ \"a 1000; b 1000\" }.into()\n}\n");
    measure_twice("");
    measure_twice("--features extra");
    ASSERT_CHECK(0, "", "a=pass b=stale d=pass e=pass");
    run_bench("");
    ASSERT_CHECK(0, "", "a=pass b=pass d=pass e=pass");
    run_command(0, "touch src/lib.rs");
    run_bench("--features extra");
    run_command(0, "touch benches/scripted.rs");
    run_bench("");
    ASSERT_CHECK(0, "", "a=pass b=pass d=stale e=stale");
}

LAYOUT_TEST(listing_uses_the_runner_and_is_cached)
{
    put("tools/runner",
        "#!/bin/sh\ncase $* in *--list) echo \"$1 $FROM_CONFIG $CRITERION_HOME\" >>listed; "
        "test ! -e broken || exit 3;; esac\nshift; exec \"$@\"\n");
    put(".cargo/config.toml", "[target.'cfg(windows)']\nrunner = \"false\"\n"
                              "[target.'cfg(all(unix, not(target_os = \"none\")))']\n"
                              "runner = \"tools/runner cfg\"\n[env]\nFROM_CONFIG = \"set\"\n");
    SH("chmod +x tools/runner");
    measure_twice("");
    ck_assert_str_eq(SH("critgate >/dev/null; cat listed"), "cfg set /dev/null\n");
    SH("printf '[target.%%s]\\nrunner = [\"tools/runner\", \"triple\"]\\n' \"$(rustc --print "
       "host-tuple)\" >>.cargo/config.toml");
    measure_twice("");
    ck_assert_str_eq(SH("tail -n 1 listed"), "triple set /dev/null\n");

    /* A failed listing matters only if there are old results. */
    SH("touch broken");
    run_bench("");
    ASSERT_CHECK(0, "", "a=pass b=pass c=pass");
    put("src/script.txt", "a 1000; b 1000");
    run_bench("");
    ASSERT_CHECK(2, "", "a=pass b=pass c=error");
    SAYS("its --list exited with status 3");
}

LAYOUT_TEST(only_executables_that_parse_criterions_flags_are_started)
{
    add_other_target("", "");
    put("benches/other.rs", "fn main() { std::fs::write(\"started\", \"\").unwrap(); }\n");
    SH("sed -i.old '/^criterion_/d' benches/scripted.rs; echo 'fn main() { "
       "std::fs::write(\"started\", \"\").unwrap(); scripted(&mut brief()); }' "
       ">>benches/scripted.rs");
    measure_twice("2>/dev/null");
    SH("rm started");
    ASSERT_CHECK(0, "", "a=pass b=pass c=pass");
    put("src/script.txt", "a 1000; b 1000 panic; c 1000");
    run_command(101, "cargo bench -q");
    SH("rm started");
    ASSERT_CHECK(2, "", "a=pass b=error c=error");
    SAYS("configure_from_args");
    SH("test ! -e started");
}

LAYOUT_TEST(unrecognised_build_output_is_an_error_that_offers_dir)
{
    measure_twice("");
    run_command(0, "sed -i.old 's/^publish.*/&\\nautobenches = false/; /^..bench/,+2d' Cargo.toml; "
                   "touch -r src/lib.rs Cargo.toml");
    EXPECT(2, "critgate");
    SAYS("only of another workspace");
    SAYS("--dir target/criterion");

    SH("mv Cargo.toml.old Cargo.toml; critgate; "
       "for path in $(find target -name dep-test-bench-scripted); do echo future >$path; done");
    ASSERT_CHECK(2, "", "a=error b=error c=error");
    SAYS("unknown format");
    SAYS("--dir target/criterion");

    SH("cd target/release; mkdir future; mv build future; "
       "test ! -d deps || mv deps future");
    ASSERT_CHECK(2, "", "a=pass b=pass c=pass");
    SAYS("unknown layout");
    SAYS("--dir target/criterion");

    /* Without any executable, as for downloaded results, the sources' mtimes decide. */
    SH("mv target/release/future target/critgate");
    ASSERT_CHECK(0, "", "a=pass b=pass c=pass");
    SH("touch src/lib.rs");
    ASSERT_CHECK(2, "", "a=stale b=stale c=stale");
}

LAYOUT_TEST(each_package_of_a_virtual_workspace_may_have_its_own_tree)
{
    SH("mkdir one; mv src benches one; sed '/^.workspace/d' Cargo.toml >one/Cargo.toml; cp -R one "
       "two; sed '1,2s/\"scripted\"/\"two\"/; s/^bench = false/&\\nname = \"scripted\"/' "
       "one/Cargo.toml >two/Cargo.toml");
    put("Cargo.toml", "[workspace]\nmembers = [\"one\", \"two\"]\nresolver = \"3\"\n");
    put("two/src/script.txt", "c 1000; d 1000");
    setenv("CRITERION_HOME", "results", 1);
    measure_twice("");
    ASSERT_CHECK(0, "", "a=pass b=pass c (one/results)=pass c (two/results)=pass d=pass");
    put("two/src/script.txt", "c 1000 panic; d 1000");
    run_command(101, "cargo bench -q");
    ASSERT_CHECK(2, "", "a=pass b=pass c (one/results)=pass c (two/results)=error d=error");
}

LAYOUT_TEST(a_separate_build_directory_and_criterion_home_are_followed)
{
    put(".cargo/config.toml", "build.build-dir = \"{workspace-root}/intermediate\"\n");
    SH("mv target intermediate");
    setenv("CRITERION_HOME", TEXT("%s/results", path_real(heap, ".")), 1);
    measure_twice("");
    assert_panic_is_an_error("");
}

LAYOUT_TEST(a_custom_profile_for_an_explicit_triple_is_found)
{
    const char *arguments = "--profile custom --target \"$(rustc --print host-tuple)\"";
    SH("printf '[profile.custom]\\ninherits = \"release\"\\n' >>Cargo.toml");
    put("build.rs", "fn main() { println!(\"cargo::rerun-if-changed=watched.txt\"); }\n");
    SH("touch watched.txt");
    measure_twice(arguments);
    EXPECT(2, "touch watched.txt; critgate");
    SAYS("before watched.txt changed");
    assert_panic_is_an_error(arguments);
}

TEST(a_build_directory_may_hold_both_layouts)
{
    create_crate(false);
    SH("mv target new; rm -r src benches");
    create_crate(true);
    SH("cp -Rp new/release/build/* target/release/build; rm -r new");
    measure_twice("");
    unsetenv(OLD_LAYOUT_VARIABLE);
    measure_twice("");
    assert_panic_is_an_error("");
    setenv(OLD_LAYOUT_VARIABLE, "1", 1);
    assert_panic_is_an_error("");
}

TEST(a_debug_executable_counts_only_if_it_may_have_written_the_results)
{
    create_crate(false);
    measure_twice("");
    run_command(0, "cargo test -q --all-targets --no-run");
    ASSERT_CHECK(0, "", "a=pass b=pass c=pass");
    assert_panic_is_an_error("--profile dev");
}

TEST(a_panic_under_nextest_is_an_error)
{
    create_crate(false);
    setenv("NEXTEST_EXPERIMENTAL_BENCHMARKS", "1", 1);
    run_command(0, "cargo nextest bench; cargo nextest bench");
    ASSERT_CHECK(0, "", "a=pass b=pass c=pass");
    put("src/script.txt", "c 1000; b 1000 panic; a 1000");
    run_command(100, "cargo nextest bench");
    ASSERT_CHECK(2, "", "a=pass b=error c=error");
}

TEST(other_versions_and_forks_of_criterion_list_their_benchmarks)
{
    static const char *const dependencies[] = {
        "0.3", "3.2\", package = \"criterion2",
        "6.3\", package = \"codspeed-criterion-compat-walltime"};
    for (size_t i = 0; i < COUNT_OF(dependencies); i++) {
        copy_sources();
        SH("rm -rf target/criterion; sed -i.old 's/version = \"0.8\"/version = \"%s\"/' "
           "Cargo.toml; "
           "sed -i.old '/without_plots/d' benches/scripted.rs",
           dependencies[i]);
        measure_twice("");
        assert_panic_is_an_error("");
    }
}

TEST(the_documented_cargo_criterion_command_fails_after_a_panic)
{
    create_crate(false);
    const char *command = text_trim(heap, SH("grep '^cargo criterion' \"$ROOT/docs/records.md\""));
    SH("%s --allow-no-baseline", command);
    SH("%s", command);
    EXPECT(2, "sed '$d' messages.json | critgate check --dir -");
    SAYS("ends inside a group, after 'c'");
    put("src/script.txt", "a 1000; b 1000 panic; c 1000");
    ck_assert_int_gt(shell_status(command), 0);
    SAYS("scripted panic");
    NEVER_SAYS("PASS");
}
