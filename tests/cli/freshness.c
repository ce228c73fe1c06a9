/* Which results are current when there is no bench executable. tests/cargo/freshness.c covers the
 * rest with real cargo. */
#include "support/shell.h"

TEST(a_result_dated_in_the_future_is_an_error_until_it_is_measured_again)
{
    use_tree("named");
    EXPECT(2, "touch -t 209901010000 target/criterion/slower/*/*; critgate --format json");
    STATUSES("faster=pass same=pass slower=error");
    SAYS("in the future, so nothing shows which code it measured");
    EXPECT(1, "critgate --dir target/criterion");
}

TEST(a_source_dated_in_the_future_is_named)
{
    use_tree("named");
    EXPECT(2, "touch -t 209901010000 src/lib.rs; critgate");
    SAYS("src/lib.rs is dated");
    SAYS("touch it");
}

TEST(without_an_executable_the_workspace_sources_decide)
{
    static const char *const sources[] = {"src/lib.rs", "Cargo.toml", "Cargo.lock",
                                          ".cargo/config.toml", "rust-toolchain.toml"};
    use_tree("named");
    EXPECT(1, "mkdir .cargo; touch README.md target/generated.rs; critgate");
    for (size_t i = 0; i < COUNT_OF(sources); i++) {
        EXPECT(2, "touch %s; critgate", sources[i]);
        SAYS(TEXT("before %s changed", sources[i]));
        NEVER_SAYS("--dir");
        date_files(sources[i], -60);
    }
}

TEST(named_baselines_that_predate_a_checkout_are_offered_dir)
{
    use_tree("saved");
    EXPECT(1, "critgate --baseline main --head pr");
    NEVER_SAYS("--dir");
    EXPECT(2, "touch src/lib.rs; critgate --baseline main --head pr");
    SAYS("`git checkout`");
    SAYS("--dir target/criterion");
    EXPECT(1, "critgate --baseline main --head pr --dir target/criterion");
}

TEST(folders_that_a_cache_emptied_are_named_as_the_cause)
{
    static const char *const cases[][3] = {
        {"named", "rm */main/* */change/*", ""},
        {"named", "rm */main/* */change/*", "--baseline main"},
        {"named", "rm -r slower/main/* slower/change", ""},
        {"slash", "rm -r */origin/main/* */change", "--allow-no-baseline"},
        {"twice", "rm */change/*", ""},
        {"twice", "rm */*/*", ""},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        use_tree(cases[i][0]);
        EXPECT(2, "(cd target/criterion; %s); critgate %s", cases[i][1], cases[i][2]);
        SAYS("has deleted its files");
        NEVER_SAYS("pass --allow-no-baseline");
    }
}

TEST(only_a_first_run_is_told_to_allow_no_baseline)
{
    static const char *const others[][2] = {
        {"saved", "critgate"},
        {"saved", "critgate --baseline pr --head pr"},
        {"work", "critgate --filter g/doubled"},
        {"twice", "touch -t 202001010000 target/criterion/*/change/*; critgate"},
    };
    for (size_t i = 0; i < COUNT_OF(others); i++) {
        use_tree(others[i][0]);
        EXPECT(2, "%s", others[i][1]);
        SAYS("no benchmark was compared");
        NEVER_SAYS("--allow-no-baseline");
    }
    EXPECT(2, "rm -r target/criterion/*/change; critgate");
    SAYS("for a first run, pass --allow-no-baseline");
}
