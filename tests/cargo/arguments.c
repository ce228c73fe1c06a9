/* Cargo's arguments and variables under `run`, and the messages when nothing can be built. */
#include "support/crate.h"

#include "util/path.h"

#include <stdlib.h>

static void start_slower_crate(void)
{
    enter_crate("");
    write_bench("benches/main.rs",
                "\"{}\\t{}\", std::env::var(\"NAME\").unwrap_or(\"demo\".into()), demo::cost()");
    start_repository();
    write_cost(".", "200");
}

TEST(a_runner_is_found_whatever_the_output_flags_and_wherever_it_is_set)
{
    start_slower_crate();
    const char *host = text_trim(heap, SH("rustc --print host-tuple"));
    put("../.cargo/config.toml",
        "[target.'cfg(all(unix, not(windows)))']\nrunner = 'env NAME=file'\n");
    put("../override.toml", TEXT("target.%s.runner = ['env', 'NAME=override']\n", host));
    const char *const cases[][2] = {
        {"-q", "file"},
        {"--color always -vv", "file"},
        {TEXT("--config 'target.%s.runner=\"env NAME=flag\"'", host), "flag"},
        {"--config ../override.toml", "override"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        EXPECT(1, RUN_JSON "-- %s", cases[i][0]);
        STATUSES(TEXT("%s=fail", cases[i][1]));
    }
}

TEST(the_build_variables_select_the_target_the_wrapper_and_the_flags)
{
    start_slower_crate();
    /* The wrapper makes the host pose as another target, whose standard library is not installed.
     */
    put("../wrapper", "#!/bin/sh\nhost=$(rustc --print host-tuple)\nfor word; do shift; "
                      "[ \"$word\" != other-unknown-linux-gnu ] || word=$host; "
                      "set -- \"$@\" \"$word\"; done\nexec \"$@\"\n");
    EXPECT(1, "chmod +x ../wrapper; CARGO_BUILD_RUSTC_WRAPPER=$PWD/../wrapper "
              "CARGO_BUILD_TARGET=other-unknown-linux-gnu CARGO_BUILD_RUSTFLAGS='--cfg mine' "
              "CARGO_TARGET_OTHER_UNKNOWN_LINUX_GNU_RUNNER='env NAME=other' " RUN_JSON);
    STATUSES("other=fail");
    ASSERT_HAS(json_text_at(json_object_get(printed_json(), "provenance"), "build_flags"),
               "--cfg mine");
    EXPECT(2, RUN_JSON "-- --target a --target b");
    SAYS("cargo would build for 2 targets");
}

TEST(an_override_of_the_target_directory_does_not_join_the_sides)
{
    start_slower_crate();
    EXPECT(1, RUN_JSON
           "-- --config \"build.target-dir='$PWD/../t'\" --config \"build.build-dir='$PWD/../t'\"");
    SH("test ! -e ../t");
}

TEST(a_bench_crate_outside_the_workspace_is_named_and_can_be_selected)
{
    enter_crate("");
    write_package(".", "demo", "0.1.0", "[workspace]\nexclude = [\"speed\"]\n");
    write_package("criterion", "criterion", "1.0.0", "");
    write_crate("speed", "speed",
                "[dependencies]\ndemo.path = '..'\ncriterion.path = '../criterion'\n[workspace]\n");
    write_cost("speed", "demo::cost()");
    SH("rm -r benches; sed -i.old 's/\"speed\"/&, \"criterion\"/' Cargo.toml; rm *.old");
    start_repository();
    write_cost(".", "200");
    EXPECT(2, RUN_JSON);
    SAYS("outside this workspace, so not run: 'speed'");
    NEVER_SAYS("harness = false");
    static const char *const commands[] = {RUN_JSON "-- -m speed/Cargo.toml",
                                           RUN_JSON "-- --manifest-path=$PWD/speed/Cargo.toml",
                                           "cd speed; " RUN_JSON};
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        EXPECT(1, "%s", commands[i]);
        STATUSES("speed=fail");
    }
}

TEST(a_failed_build_shows_the_compilers_error_among_many_warnings)
{
    enter_crate("required-features = [\"extra\"]\n[features]\nextra = []\n");
    SH("seq -f 'fn Unused%%g() {}' 60 >>src/lib.rs; "
       "echo 'pub fn broken() -> u8 { [0u8][1] }' >>src/lib.rs; seq -f 'fn Later%%g() {}' 60 "
       ">>src/lib.rs");
    start_repository();
    EXPECT(2, "echo >>src/lib.rs; " RUN_JSON);
    SAYS("head does not build 'demo/main'");
    SAYS("this operation will panic at runtime");
    NEVER_SAYS("Unused1");
    NEVER_SAYS("harness = false");
    put("build.rs", "fn main() { panic!(\"no such tool\") }\n");
    EXPECT(2, RUN_JSON);
    SAYS("no such tool");
}

TEST(the_advice_about_the_harness_is_given_only_for_a_target_that_lacks_it)
{
    enter_crate("");
    write_package(".", "demo", "0.1.0", "");
    start_repository();
    EXPECT(2, "echo >>src/lib.rs; " RUN_JSON);
    SAYS("libtest's harness, so not run: 'demo/main'");
    SAYS("harness = false");
    EXPECT(2, "rm -r benches; " RUN_JSON);
    SAYS("no selected package has a bench target");
    NEVER_SAYS("harness = false");
}

TEST(the_lock_file_of_a_workspace_above_the_repository_is_not_modified)
{
    enter_crate("");
    put("../Cargo.toml", "[workspace]\nmembers = ['repo']\nresolver = '3'\n");
    start_repository();
    write_cost(".", "200");
    SH("sed -i.old s/0.1.0/0.2.0/ Cargo.toml; rm *.old; cargo generate-lockfile; "
       "touch -t 200001010000 ../Cargo.lock; touch -t 200101010000 ../later");
    EXPECT(1, RUN_JSON "-- -m Cargo.toml");
    SH("test ../Cargo.lock -ot ../later");
}

TEST(a_linked_worktree_with_quotes_in_its_path_builds_with_a_custom_profile)
{
    enter_crate("[profile.fast]\ninherits = 'release'\nlto = true\npackage.'*'.opt-level = 2\n");
    start_repository();
    SH("git worktree add -q --detach \"../it's a \\\"tree\\\"\"");
    write_cost("../it's a \"tree\"", "200");
    EXPECT(1, "cd ../it*; " RUN_JSON "-- --profile fast --frozen --no-fail-fast");
    STATUSES("demo=fail");
}
