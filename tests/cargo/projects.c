/* Ordinary projects under `run`, with real cargo and rustup. */
#include "support/crate.h"

#include "util/path.h"

#include <stdlib.h>
#include <unistd.h>

#define SLOW_IF_SET "if option_env!(\"SLOW\").is_some() { 200 } else { 100 }"

TEST(each_round_has_a_new_link_order_with_unchanged_functions_at_one_place_on_both_sides)
{
    enter_crate("");
    write_bench("benches/main.rs", "\"demo\\t{}\", { std::hint::black_box(demo::cost()); 1000 + "
                                   "demo::kept as *const () as usize % 4096 }");
    SH("echo '#[inline(never)] pub fn kept() { println!(); }' >>src/lib.rs");
    start_repository();
    SH("sed -i.old 's/black_box(100)/black_box({ format!(\"{:?}\", std::env::args()).len() as u32 "
       "})/' src/lib.rs");
    SH("critgate run --min-rounds 12 --format json");
    const json_t *rounds = json_object_get(printed_row("demo"), "rounds");
    struct strings places = {0};
    for (size_t i = 0; i < json_array_size(rounds); i++) {
        const json_t *round = json_array_get(rounds, i);
        double base = json_number_at(json_object_get(round, "base"), "median_ns");
        ck_assert_double_eq(base, json_number_at(json_object_get(round, "head"), "median_ns"));
        PUSH(heap, &places, TEXT("%g", base));
    }
    strings_sort_unique(&places);
    ck_assert_uint_gt(places.count, 2);
}

TEST(each_side_obeys_its_own_cargo_config_and_toolchain_file)
{
    enter_crate("");
    write_cost(".", SLOW_IF_SET);
    start_repository();
    commit_all("second");
    put(".cargo/config.toml", "[env]\nSLOW = \"1\"\n");
    EXPECT(1, "git add .cargo; " RUN_JSON);
    SAYS("different toolchains or cargo settings");
    EXPECT(1, "CARGO_HOME=$PWD/.cargo " RUN_JSON);
    SH("git rm -rqf .cargo; rm -rf .cargo; real=$(rustc --print sysroot); mkdir -p ../slow/bin; ln "
       "-s $real/lib ../slow/lib; ln -s $real/bin/cargo ../slow/bin; "
       "printf '#!/bin/sh\\nSLOW=1 exec %%s/bin/rustc \"$@\"\\n' $real >../slow/bin/rustc; chmod "
       "+x ../slow/bin/rustc; "
       "printf '[toolchain]\\npath = \"%%s\"\\n' $(cd ../slow; pwd) >rust-toolchain.toml; git add "
       "rust-toolchain.toml; ln -s \"$(command -v critgate)\" ../slow/cargo-critgate");
    EXPECT(1, "unset RUSTUP_TOOLCHAIN; " RUN_JSON);
    EXPECT(1, "unset RUSTUP_TOOLCHAIN; PATH=$PWD/../slow:$PATH cargo " RUN_JSON);
}

TEST(a_runner_starts_the_benchmark_and_a_git_patch_is_no_obstacle)
{
    put("patch/Cargo.toml", "[package]\nname = \"itoa\"\nversion = \"1.99.0\"\nedition = "
                            "\"2024\"\nrust-version = \"1.100\"\n");
    put("patch/src/lib.rs", "");
    SH("cd patch; git init -q; git add .; git commit -qm patch");
    enter_crate("[dependencies]\nitoa = \"1\"\n");
    put(".cargo/config.toml", TEXT("[target.'cfg(unix)']\nrunner = [\"env\", \"NAME=it's "
                                   "ready\"]\n[patch.crates-io]\nitoa = { git = \"file://%s\" }\n",
                                   path_real(heap, "../patch")));
    write_bench("benches/main.rs", "\"{}\\t{}\", std::env::var(\"NAME\").unwrap(), demo::cost()");
    start_repository();
    write_cost(".", "200");
    EXPECT(1, "CARGO_HOME=$PWD/../home CARGO_TERM_COLOR=always " RUN_JSON);
    STATUSES("it's ready=fail");
    EXPECT(2,
           "echo nonsense >>src/lib.rs; CARGO_HOME=$PWD/../home CARGO_TERM_COLOR=always " RUN_JSON);
    SAYS("head does not build 'demo/main'");
    NEVER_SAYS("x1b");
    NEVER_SAYS("Building [");
}

TEST(a_build_scripts_output_never_carries_over_and_it_may_need_an_ignored_file)
{
    enter_crate("");
    put("build.rs",
        "fn main() { let out = std::env::var(\"OUT_DIR\").unwrap() + \"/cost\"; if "
        "!std::path::Path::new(&out).exists() { std::fs::copy(\"cost\", out).unwrap(); } }\n");
    put("cost", "100");
    put("data/more", "0");
    write_cost(".", "include!(concat!(env!(\"OUT_DIR\"), \"/cost\")) + include!(\"../data/more\")");
    start_repository();
    EXPECT(1, "echo 200 >cost; " RUN_JSON);
    SH("echo 101 >cost; " RUN_JSON);
    ck_assert_double_eq_tol(estimate_of("demo", "change_percent"), 1, 1e-6);
}

TEST(a_build_script_that_asks_git_sees_its_own_commit)
{
    enter_crate("");
    put("build.rs", "fn main() { let log = std::process::Command::new(\"git\").args([\"log\", "
                    "\"-1\", \"--format=%s\"]).output().unwrap(); "
                    "std::fs::write(std::env::var(\"OUT_DIR\").unwrap() + \"/cost\", "
                    "log.stdout).unwrap(); }\n");
    write_cost(".", "include!(concat!(env!(\"OUT_DIR\"), \"/cost\"))");
    start_repository();
    EXPECT(1, "git commit -q --amend -m 100; git commit -q --allow-empty -m 200; " RUN_JSON
              "--base HEAD~");
    STATUSES("demo=fail");
}

TEST(every_members_targets_count_each_with_only_the_features_that_it_requires)
{
    enter_crate("[[bench]]\nname = \"inner\"\nharness = false\nrequired-features = [\"fast\"]\n"
                "[[bench]]\nname = \"never\"\nharness = false\nrequired-features = "
                "[\"nightly\"]\n[features]\nfast = []\nnightly = []\n"
                "[workspace]\nmembers = [\"codec\"]\n");
    write_crate("codec", "codec", "");
    write_bench("benches/inner.rs", "\"inner\\t{}\", demo::cost()");
    put("benches/never.rs", "#![feature(test)]\n// criterion_main\nfn main() {}\n");
    put("benches/libtest.rs", "#![feature(test)]\n// criterion_main\n");
    start_repository();
    write_cost(".", "if cfg!(feature = \"fast\") { 100 } else { 200 }");
    write_cost("codec", "200");
    EXPECT(1, RUN_JSON);
    STATUSES("codec=fail demo=fail inner=pass");
    SAYS("so not run: 'demo/libtest'");
    SAYS("left out 'demo/never'");
    EXPECT(1, "cd codec; " RUN_JSON);
    STATUSES("codec=fail");
    SH(RUN_JSON "-- -p 'd*' --bench=inner");
    STATUSES("inner=pass");
    EXPECT(2, RUN_JSON "-- --bench inner --bench mian");
    SAYS("cargo's arguments name 'mian'");
}

TEST(a_filter_builds_only_the_targets_that_it_needs)
{
    enter_crate("[[bench]]\nname = \"other\"\nharness = false\n");
    write_bench("benches/other.rs", "\"other\\t{}\", demo::cost() + demo::OTHER");
    SH("echo 'pub const OTHER: u32 = 0;' >>src/lib.rs");
    start_repository();
    write_cost(".", "200");
    EXPECT(1, RUN_JSON "--filter demo --absolute-limit other=1s");
    STATUSES("demo=fail");
    EXPECT(2, RUN_JSON);
    SAYS("head does not build 'demo/other'");
}

TEST(what_the_base_lacks_is_compared_with_the_heads_bench_on_its_library)
{
    enter_crate("");
    write_bench("benches/main.rs",
                "\"old\\t{}\\nsized\\t{}\\tbytes\", demo::cost(), 4 * demo::cost()");
    start_repository();
    write_cost(".", "105");
    write_bench("benches/main.rs",
                "\"renamed\\t{}\\nsized\\t{}\\tbytes\", 2 * demo::cost() - 100, demo::cost()");
    SH("echo 'pub fn fresh() -> u32 { 1 }' >>src/lib.rs; printf '[[bench]]\\nname = "
       "\"%%s\"\\nharness = false\\n' added fresh >>Cargo.toml");
    write_bench("benches/added.rs", "\"added\\t{}\", 3 * demo::cost() - 200");
    write_bench("benches/fresh.rs", "\"fresh\\t{}\", demo::fresh()");
    EXPECT(1, RUN_JSON);
    STATUSES("added=fail fresh=uncompared old=stale renamed=fail sized=pass");
    SAYS("the head's bench ran on the base's library");
    SAYS("compared per unit");
    commit_all("second");
    SH("critgate sweep --lookback 1 --benches-from HEAD --filter added --format json --layouts 1");

    ck_assert_double_eq_tol(
        json_number_at(json_array_get(json_object_get(printed_json(), "steps"), 0),
                       "change_percent"),
        15, 1e-6);
}

TEST(a_broken_base_is_repaired_or_named_and_never_waved_through)
{
    enter_crate("");
    write_bench("benches/main.rs", "\"demo\\t{}\", demo::old_name()");
    start_repository();
    write_crate(".", "demo", "");
    SH(RUN_JSON);
    STATUSES("demo=pass");
    SH("echo nonsense >>src/lib.rs; git commit -qam broken");
    write_cost(".", "100");
    EXPECT(2, RUN_JSON);
    SAYS("base does not build 'demo/main'");
    NEVER_SAYS("--allow-no-baseline");
}

TEST(a_command_that_builds_with_cargo_keeps_only_its_outside_dependencies)
{
    put("Cargo.toml", "[package]\nname = \"app\"\nversion = \"0.1.0\"\nedition = "
                      "\"2024\"\nrust-version = \"1.100\"\n[dependencies]\nitoa = \"1\"\n");
    put("src/main.rs", "fn main() { println!(\"one\") }\n");
    put(".gitignore", "*\n!*.toml\n!*.rs\n!src\n");
    put("critgate.yaml", TEXT("commands:\n  app:\n    build: cargo build 2>>{log}/built\n    run: "
                              "sh -c 'target/debug/app >>{log}/seen'\n    vars: {log: %s/target}\n",
                              path_real(heap, ".")));
    start_repository();
    SH("sed -i.old s/one/two/ src/main.rs; critgate run --regression-limit 1e9%%");
    ck_assert_str_eq(SH("sort -u target/seen; grep -c 'Compiling itoa' target/built"),
                     "one\ntwo\n1\n");
}

static void write_dependency(const char *directory, const char *version, const char *cost)
{
    write_package(directory, "part", version, "");
    write_cost(directory, cost);
}

TEST(a_new_bench_target_on_the_base_keeps_the_bases_profile_and_dependencies)
{
    enter_crate("[dependencies]\npart = { path = \"old\" }\n");
    write_dependency("old", "1.0.0", "50");
    write_dependency("new", "2.0.0", "100");
    put("helper/Cargo.toml", "[package]\nname = \"helper\"\nversion = \"1.0.0\"\nedition = "
                             "\"2024\"\nrust-version = \"1.100\"\n");
    write_cost("helper", "0");
    const char *cost = "part::cost() + if cfg!(debug_assertions) { 200 } else { 50 }";
    write_cost(".", cost);
    SH("echo target >.gitignore; cargo generate-lockfile --offline");
    start_repository();
    write_crate(".", "demo",
                "[dependencies.part]\npath = \"new\"\n[[bench]] # It's [new.\nname = "
                "\"added\"\nharness = false\nrequired-features = [\n  \"inner\",\n]\n"
                "[features]\ninner = []\n[target.'cfg(unix)'.dev-dependencies]\nhelper = { path = "
                "\"helper\" }\n[profile.bench]\ndebug-assertions = true\n");
    write_cost(".", cost);
    write_bench("benches/added.rs", "\"added\\t{}\", demo::cost() + helper::cost()");
    EXPECT(1, "cargo generate-lockfile --offline; " RUN_JSON "-- --frozen");
    STATUSES("added=fail demo=fail");
    ck_assert_double_eq_tol(estimate_of("added", "change_percent"), 200, 1e-6);
}

TEST(a_bench_beside_the_library_is_grafted_without_it)
{
    put("Cargo.toml",
        "[package]\nname = \"demo\"\nversion = \"0.1.0\"\nedition = \"2024\"\nrust-version = "
        "\"1.100\"\n[lib]\npath = "
        "\"code/lib.rs\"\n[[bench]]\nname = \"main\"\npath = \"code/bench.rs\"\nharness = false\n");
    put("code/lib.rs", "pub const COST: u32 = 100;\n");
    write_bench("code/bench.rs", "\"old\\t{}\", demo::COST");
    start_repository();
    put("code/lib.rs", "pub const COST: u32 = 200;\n");
    write_bench("code/bench.rs", "\"renamed\\t{}\", demo::COST");
    EXPECT(1, RUN_JSON);
    STATUSES("old=stale renamed=fail");
}

TEST(an_edit_to_a_package_outside_the_repository_reaches_both_sides)
{
    write_dependency("part", "1.0.0", "300");
    enter_crate(TEXT("[dependencies]\npart = { path = \"%s\" }\n", path_real(heap, "part")));
    write_cost(".", "part::cost()");
    start_repository();
    SH("echo More. >>README.md; " RUN_JSON);
    write_cost("../part", "100");
    write_cost(".", "2 * part::cost()");
    EXPECT(1, RUN_JSON);
    STATUSES("demo=fail");
}

TEST(a_macro_of_the_projects_own_may_read_only_a_files_size)
{
    enter_crate("[dependencies]\nsized = { path = \"sized\" }\n");
    put("sized/Cargo.toml", "[package]\nname = \"sized\"\nversion = \"1.0.0\"\nedition = "
                            "\"2024\"\nrust-version = \"1.100\"\n[lib]\nproc-macro = true\n");
    put("sized/src/lib.rs",
        "use proc_macro::TokenStream;\n#[proc_macro]\npub fn size(_: TokenStream) -> TokenStream { "
        "std::fs::metadata(\"README.md\").unwrap().len().to_string().parse().unwrap() }\n");
    write_cost(".", "sized::size!()");
    start_repository();
    EXPECT(1, "echo 'Many more words.' >>README.md; " RUN_JSON);
    STATUSES("demo=fail");
}

TEST(without_a_lock_file_each_side_gets_the_versions_that_it_asks_for)
{
    enter_crate("[dependencies]\npart = \"=1.0.0\"\n");
    put(".cargo/config.toml",
        "[source.crates-io]\nreplace-with = \"here\"\n[source.here]\ndirectory = \"vendor\"\n");
    write_dependency("vendor/old", "1.0.0", "100");
    write_dependency("vendor/new", "1.1.0", "200");
    put("vendor/old/.cargo-checksum.json", "{\"files\": {}}");
    put("vendor/new/.cargo-checksum.json", "{\"files\": {}}");
    write_cost(".", "part::cost()");
    start_repository();
    EXPECT(1, "sed s/=1.0.0/1/ Cargo.toml >../new; mv ../new Cargo.toml; " RUN_JSON);
    STATUSES("demo=fail");
}

TEST(a_bench_may_run_the_projects_own_binary_and_a_commit_compiles_nothing)
{
    write_crate("repo/rust/app", "demo", "");
    put("repo/rust/Cargo.toml", "[workspace]\nmembers = [\"app\"]\ndefault-members = [\"app\"]\n");
    put("repo/rust/app/src/main.rs", "fn main() { print!(\"{}\", demo::cost()) }\n");
    write_bench(
        "repo/rust/app/benches/main.rs",
        "\"app\\t{}\", "
        "String::from_utf8(std::process::Command::new(env!(\"CARGO_BIN_EXE_demo\")).output()."
        "unwrap().stdout).unwrap()");
    ck_assert_int_eq(chdir("repo"), 0);
    start_repository();
    write_cost("rust/app", "200");
    EXPECT(1, "cd rust; " RUN_JSON "--output csv=left.csv");
    STATUSES("app=fail");
    EXPECT(1, "cd rust; git commit -qam slower; " RUN_JSON "--output csv=left.csv");
    NEVER_SAYS("building");
}

TEST(what_the_heads_bench_wrote_does_not_reach_the_base)
{
    enter_crate("");
    start_repository();
    write_cost(".", "200");
    write_bench(
        "benches/main.rs",
        "\"renamed\\t{}\", std::fs::read_to_string(\"benches/kept\").unwrap_or_else(|_| { let cost "
        "= demo::cost().to_string(); std::fs::write(\"benches/kept\", &cost).unwrap(); cost })");
    EXPECT(1, RUN_JSON);
    STATUSES("demo=stale renamed=fail");
}

TEST(a_workspace_that_moved_is_not_taken_for_a_first_run)
{
    enter_crate("");
    start_repository();
    EXPECT(2, "mkdir rust; git mv Cargo.toml src benches rust; cd rust; " RUN_JSON);
    SAYS("the workspace has moved: the base has 'Cargo.toml'");
    NEVER_SAYS("--allow-no-baseline");
}
