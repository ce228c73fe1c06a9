/* No cached build hides a change, and cargo compiles no more than it must. */
#include "support/crate.h"

#include "util/path.h"

#include <stdlib.h>

/* Log each compiled crate through a rustc wrapper in cargo's config above the repository. */
static void install_compile_log(void)
{
    put("../wrapper", TEXT("#!/bin/sh\n[ \"$2\" != --crate-name ] || echo \"$3\" >>%s/compiled\n"
                           "exec \"$@\"\n",
                           path_real(heap, "..")));
    put("../.cargo/config.toml", "[build]\nrustc-wrapper = \"./wrapper\"\n");
    SH("chmod +x ../wrapper");
}

/* Return the crates compiled since the last call, sorted, with repeats. */
static const char *take_compile_log(void)
{
    return SH("sort ../compiled | tr '\\n' ,; : >../compiled");
}

static void assert_minimal_compilation(void)
{
    write_package("part", "part", "1.0.0", "");
    put("part/build.rs", "fn main() { std::fs::write(std::env::var(\"OUT_DIR\").unwrap() + "
                         "\"/zero\", \"0\").unwrap(); }\n");
    write_cost("part", "include!(concat!(env!(\"OUT_DIR\"), \"/zero\"))");
    enter_crate(publish_package("part"));
    write_cost(".", "100 + part::cost()");
    install_compile_log();
    start_repository();
    write_cost(".", "200 + part::cost()");
    EXPECT(1, RUN_JSON);
    SAYS("building base, because it has no earlier build");
    ck_assert_str_eq(take_compile_log(), "build_script_build,demo,demo,main,main,part,");
    ck_assert_str_eq(SH("find target -name '*.layout*'"), "");

    EXPECT(1, "echo More. >>README.md; " RUN_JSON "--output csv=left.csv");
    EXPECT(1, "git commit -qam slower; " RUN_JSON "--output csv=left.csv");
    NEVER_SAYS("building");
    ck_assert_str_eq(take_compile_log(), "");

    write_cost(".", "101 + part::cost()");
    SH("find target -exec touch -h -t 203001010000 {} +; " RUN_JSON "--base HEAD~");
    SAYS("building head, because its source changed");
    ck_assert_double_eq_tol(estimate_of("demo", "change_percent"), 1, 1e-6);
    ck_assert_str_eq(take_compile_log(), "demo,main,");

    /* A CI cache keeps only the external crates. */
    SH("rm -r target/critgate/sides; " RUN_JSON "--base HEAD~");
    ck_assert_str_eq(take_compile_log(), "demo,demo,main,main,");
}

TEST(external_crates_compile_once_and_a_markdown_edit_compiles_nothing)
{
    assert_minimal_compilation();
}

TEST(external_crates_compile_once_in_the_old_build_layout)
{
    setenv("__CARGO_TEMPORARY_BUILD_DIR_NEW_LAYOUT_OPT_OUT", "1", 1);
    assert_minimal_compilation();
    SH("ls target/critgate/deps-*/release/.fingerprint");
}

TEST(an_external_crate_with_the_name_of_a_member_is_not_compiled_again)
{
    write_package("demo", "demo", "2.0.0", "");
    publish_package("demo");
    enter_crate(TEXT("[dev-dependencies]\nold = { package = \"demo\", git = \"file://%s\" }\n",
                     path_real(heap, "demo")));
    install_compile_log();
    start_repository();
    write_cost(".", "200");
    EXPECT(1, RUN_JSON);
    ck_assert_str_eq(take_compile_log(), "demo,demo,demo,main,main,");
}

TEST(identical_executables_are_labelled_and_still_measured)
{
    enter_crate("");
    write_bench("benches/main.rs", "\"demo\\t{}\", std::fs::read(\"README.md\").unwrap().len()");
    start_repository();
    EXPECT(1, "echo 'Many more words.' >>README.md; " RUN_JSON "--output json=../report.json");
    STATUSES("demo=fail");
    SAYS("\"same code\"");
    EXPECT(1, "critgate report ../report.json --regression-limit 10%%");
    SH("echo Other. >README.md; " RUN_JSON);
    SH("echo '// A comment.' >>src/lib.rs; " RUN_JSON);
    SAYS("\"same code\"");
}

TEST(included_markdown_and_variables_are_rebuilt_by_cargo)
{
    enter_crate("");
    const char *factor = "if option_env!(\"DEMO_SESSION\").is_some() { 3 } else { 1 }";
    write_cost(".", TEXT("include_str!(\"../README.md\").len() as u32 * %s", factor));
    start_repository();
    SH("echo Other. >README.md; DEMO_SESSION=1 " RUN_JSON);
    EXPECT(1, "echo 'Twice as many' >README.md; " RUN_JSON);
    SAYS("building base, because cargo found a change");
    ck_assert_double_eq_tol(estimate_of("demo", "change_percent"), 100, 1e-6);
}

TEST(a_macro_of_a_dependency_sees_a_new_file)
{
    write_package("part", "part", "1.0.0", "[lib]\nproc-macro = true\n");
    put("part/src/lib.rs",
        "use proc_macro::TokenStream;\n#[proc_macro]\n"
        "pub fn cost(_: TokenStream) -> TokenStream { "
        "std::fs::read_to_string(\"cost\").unwrap_or(\"100\".into()).parse().unwrap() }\n");
    enter_crate(publish_package("part"));
    write_cost(".", "part::cost!()");
    start_repository();
    SH("echo More. >>README.md; " RUN_JSON);
    EXPECT(1, "echo 200 >cost; " RUN_JSON);
}

TEST(a_dependency_reads_each_sides_own_file_through_a_relative_variable)
{
    write_package("part", "part", "1.0.0", "");
    put("part/build.rs",
        "fn main() { let path = std::env::var(\"TUNING\").unwrap(); "

        "std::fs::copy(path, std::env::var(\"OUT_DIR\").unwrap() + \"/cost\").unwrap(); }\n");
    write_cost("part", "include!(concat!(env!(\"OUT_DIR\"), \"/cost\"))");
    enter_crate(publish_package("part"));
    put(".cargo/config.toml", "[env]\nTUNING = { value = \"tuning\", relative = true }\n");
    put("tuning", "100");
    write_cost(".", "part::cost()");
    start_repository();
    EXPECT(1, "echo 200 >tuning; " RUN_JSON);
    SH("echo 101 >tuning; " RUN_JSON);
}

TEST(a_relocated_lock_file_is_each_sides_own_and_is_not_modified)
{
    write_package("part", "part", "1.0.0", "");
    enter_crate(publish_package("part"));
    put(".cargo/config.toml", "resolver.lockfile-path = 'pins/Cargo.lock'\n");
    write_cost(".", "part::cost()");
    SH("echo target >.gitignore; mkdir pins; cargo generate-lockfile");
    start_repository();
    write_cost("../part", "200");
    SH("git -C ../part commit -qam slower; echo More. >>README.md; " RUN_JSON);
    EXPECT(1, "cargo update part; " RUN_JSON);
    EXPECT(1, "CARGO_RESOLVER_LOCKFILE_PATH=$PWD/pins/Cargo.lock " RUN_JSON);
    SH("git checkout -q pins; git rm -q --cached pins/Cargo.lock; echo pins >>.gitignore; "
       "git commit -qam untrack; cp pins/Cargo.lock ../before; echo More. >>README.md; " RUN_JSON);
    ck_assert_double_eq(estimate_of("demo", "time_ns"), 100);
    SH("cmp pins/Cargo.lock ../before");
}

TEST(a_file_that_a_build_script_writes_into_the_tree_is_generated_on_every_run)
{
    enter_crate("");
    put("build.rs", "fn main() { println!(\"cargo::rerun-if-changed=cost\"); "
                    "std::fs::copy(\"cost\", \"src/generated\").unwrap(); }\n");
    put("cost", "100");
    write_cost(".", "include!(\"generated\")");
    SH("echo generated >>.gitignore");
    start_repository();
    SH("echo 200 | tee cost >src/generated");
    EXPECT(1, RUN_JSON);
    EXPECT(1, RUN_JSON);
    STATUSES("demo=fail");
}

TEST(the_temporary_directory_of_a_bench_is_cleared_when_the_tree_changes)
{
    enter_crate("");
    write_bench("benches/main.rs",
                "\"demo\\t{}\", { let path = concat!(env!(\"CARGO_TARGET_TMPDIR\"), \"/cost\"); "
                "if !std::path::Path::new(path).exists() { std::fs::write(path, "
                "demo::cost().to_string()).unwrap() } std::fs::read_to_string(path).unwrap() }");
    start_repository();
    write_cost(".", "101");
    SH(RUN_JSON);
    write_cost(".", "200");
    EXPECT(1, RUN_JSON);
}

TEST(a_bench_that_starts_cargo_runs_its_own_sides_binary)
{
    enter_crate("[workspace]\nmembers = [\"server\"]\n");
    write_package("server", "server", "1.0.0", "");
    put("server/src/main.rs", "fn main() { print!(\"{}\", server::cost()) }\n");
    write_bench("benches/main.rs",
                "\"demo\\t{}\", String::from_utf8(std::process::Command::new(\"cargo\")"
                ".args([\"run\", \"-qp\", \"server\"]).output().unwrap().stdout).unwrap()");
    start_repository();
    write_cost("server", "200");
    EXPECT(1, RUN_JSON);
    STATUSES("demo=fail");
}

TEST(a_build_that_needs_an_ignored_file_is_reused_until_that_file_changes)
{
    enter_crate("");
    put("data/cost", "100");
    write_cost(".", "include!(\"../data/cost\")");
    start_repository();
    SH("echo '// A comment.' >>src/lib.rs; " RUN_JSON);
    SAYS("building base, because it failed without the files that git ignores");
    SH(RUN_JSON);
    NEVER_SAYS("building");
    SH("echo 300 >data/cost; " RUN_JSON);
    ck_assert_double_eq(estimate_of("demo", "baseline_ns"), 300);
}

TEST(timed_code_links_nothing_from_the_crates_that_are_not_optimised)
{
    /* The package `criterion` and its dependency `regex` stand in for the real ones. */
    const char *sort = "pub fn sort(values: &mut [u32]) { values.sort() }\n";
    write_package("regex", "regex", "1.0.0", "");
    put("regex/src/lib.rs", sort);
    write_package("criterion", "criterion", "1.0.0", publish_package("regex"));
    put("criterion/src/lib.rs", "pub use regex::sort;\n");
    enter_crate(publish_package("criterion"));
    write_bench("benches/main.rs",
                "\"demo\\t{}\", { let mut values = std::hint::black_box(vec![demo::cost(); 99]); "
                "values.sort(); if values.is_empty() { criterion::sort(&mut values) } values[0] }");
    put("../wrapper",
        TEXT("#!/bin/sh\necho \"$3 $(echo \"$*\" | grep -o 'opt-level=.')\" >>%s/levels\n"
             "exec \"$@\"\n",
             path_real(heap, "..")));
    start_repository();
    write_cost(".", "200");
    EXPECT(1, "chmod +x ../wrapper; CARGO_BUILD_RUSTC_WRAPPER=$PWD/../wrapper " RUN_JSON);
    ck_assert_str_eq(SH("grep -E '^(regex|criterion)' ../levels"),
                     "regex \ncriterion opt-level=3\n");
    /* A mangled name ends with the crate that instantiated the function. */
    ASSERT_HAS(SH("nm target/critgate/sides/head/benches/links/main-*/*.o"), "driftsort_main");
    SH("! nm -u target/critgate/sides/head/benches/links/main-*/*.o | grep 'driftsort.*regex$'");

    SH(": >../levels; printf '[dependencies.regex]\\ngit = \"file://%s\"\\n' >>Cargo.toml",
       path_real(heap, "../regex"));
    EXPECT(1, "CARGO_BUILD_RUSTC_WRAPPER=$PWD/../wrapper " RUN_JSON);
    ASSERT_HAS(SH("cat ../levels"), "regex opt-level=3\n");
}

TEST(a_member_named_registry_is_not_shared_between_the_sides)
{
    enter_crate("[dependencies]\nregistry.path = 'registry'\n");
    write_package("registry", "registry", "1.0.0", "");
    write_cost(".", "registry::cost()");
    start_repository();
    write_cost("registry", "200");
    EXPECT(1, RUN_JSON);
    STATUSES("demo=fail");
}

/* Return a dependency table on a stand-in for Criterion, which depends on regex 1.0.0. */
static const char *publish_criterion(void)
{
    write_package("regex", "regex", "1.0.0", "");
    write_package("criterion", "criterion", "1.0.0", publish_package("regex"));
    return publish_package("criterion");
}

TEST(the_user_may_override_the_profile_of_a_dependency_of_criterion)
{
    enter_crate(TEXT("%s[profile.release.package.regex]\nopt-level = 2\n", publish_criterion()));
    start_repository();
    write_cost(".", "200");
    EXPECT(1, RUN_JSON);
}

TEST(a_member_with_the_name_and_version_of_a_dependency_of_criterion_is_optimised)
{
    enter_crate(TEXT("%s[workspace]\nmembers = ['regex']\n", publish_criterion()));
    write_package(
        "regex", "regex", "1.0.0",
        "[[bench]]\nname = 'search'\nharness = false\n[dev-dependencies]\ndemo.path = '..'\n");
    write_bench("regex/benches/search.rs", "\"search\\t{}\", env!(\"LEVEL\")");
    put("regex/build.rs", "fn main() { println!(\"cargo::rustc-env=LEVEL=10{}\", "
                          "std::env::var(\"OPT_LEVEL\").unwrap()) }\n");
    start_repository();
    SH("echo More. >>README.md; " RUN_JSON);
    ck_assert_double_eq(estimate_of("search", "time_ns"), 103);
}

TEST(a_workspace_member_may_be_ignored)
{
    enter_crate("[workspace]\n[dependencies]\ndata.path = 'data'\n");
    write_package("data", "data", "1.0.0", "");
    write_cost(".", "data::cost()");
    start_repository();
    write_cost(".", "2 * data::cost()");
    EXPECT(1, RUN_JSON);
    SAYS("the base builds only with files that git ignores");
}
