/* End to end, with cargo and Criterion from crates.io. The times are scripted, so the verdicts do
 * not depend on this machine. Each test builds Criterion, so each covers much. */
#include "support/shell.h"

#include <unistd.h>

static void copy_crate(const char *folder, const char *version)
{
    SH("from=$ROOT/fixtures/scripted; mkdir -p %s; cd %s; cp -R \"$from/src\" \"$from/benches\" .; "
       "sed 's/version = \"0.8\"/version = \"%s\"/' \"$from/Cargo.toml\" >Cargo.toml",
       folder, folder, version);
}

static void bench_then_check(const char *version)
{
    copy_crate(".", version);
    EXPECT(2, "cargo bench -q; critgate");
    SAYS("for a first run, pass --allow-no-baseline");
    SH("cargo bench -q >/dev/null; critgate --format json");
    STATUSES("faster=pass same=pass slower=pass");
    put("src/script.txt", "same 1000\nslower 1500\n");
    EXPECT(2, "touch src/lib.rs; critgate");
    SAYS("every result is stale");
    EXPECT(1, "cargo bench -q >/dev/null; cd src; critgate --format json");
    STATUSES("faster=stale same=pass slower=fail");
    SH("mv target/criterion kept; critgate init; grep -q '\"slower\"' critgate.yaml; sed -i.old "
       "'s/^  # \"/  \"/' critgate.yaml; "
       "cargo bench -q -- --list | critgate lint --names -");
    put(".cargo/config.toml", "[build]\ntarget-dir = \"moved\"\n");
    EXPECT(1, "mv target moved; cargo bench -q; SCRIPT='same 2000; slower 1500' cargo bench -q; "
              "critgate");
    SAYS("tree:     moved/criterion");
}

TEST(check_judges_criterion_0_5)
{
    bench_then_check("0.5");
}

TEST(check_judges_criterion_0_8)
{
    bench_then_check("0.8");
}

static const char *script_of(int ns)
{
    return TEXT(
        "same 1000\ng,slow,1 %d\ng,fixed %d fixed\ndup 1000\ndup %d\nx%%0Ay %d\nn%%00l 1000\n[a].+ "
        "%d\n%0110d1 1000\n%0110d2 %d\n",
        ns, ns, ns, ns, ns, 0, 0, ns);
}

TEST(run_measures_each_sides_own_code_under_any_name)
{
    copy_crate(".", "0.8");
    put("src/script.txt", script_of(1000));
    /* Only the head is a workspace, which must not claim the base's checkout. */
    SH("mv Cargo.toml head.toml; sed '/^.workspace/d' head.toml >Cargo.toml");
    start_repository();
    SH("mv head.toml Cargo.toml; git commit -qam workspace; git checkout -qb topic; git branch -f "
       "main HEAD~");
    put("src/script.txt", script_of(1100));
    EXPECT(1, "critgate run --format json");
    STATUSES(TEXT("%0110d1=pass %0110d2=fail [a].+=fail dup=pass dup #2=fail g/fixed=fail "
                  "g/slow/1=fail n\\x00l=pass same=pass x\ny=fail",
                  0, 0));
    SAYS("-align-all-functions=6");
    ck_assert_str_eq(SH("git status --porcelain; ls target"), " M src/script.txt\ncritgate\n");

    SH("git checkout -q src; critgate run --filter same");
    SH("touch mark; echo '// edit' >>benches/scripted.rs; critgate run --filter same");
    SAYS("the benches' own source differs");
    ck_assert_str_eq(SH("find target/critgate/deps-* -name '*.rlib' -newer mark"), "");
    EXPECT(2, "echo 'same 1000 panic' >src/script.txt; critgate run --filter same");
    SAYS("on head, 'same' exited with status 101");
    SAYS("scripted panic");
    EXPECT(2, "echo nonsense >>src/lib.rs; critgate run");
    SAYS("head does not build");
    SAYS("| error");
}

TEST(run_handles_a_workspace_below_the_root_with_its_own_flags_and_outside_dependencies)
{
    put("outside/Cargo.toml", "[package]\nname = \"outside\"\nversion = \"0.1.0\"\nedition = "
                              "\"2024\"\nrust-version = \"1.100\"\n");
    put("outside/src/lib.rs",
        "#[cfg(not(wanted))]\ncompile_error!(\"the user's rustflags were lost\");\n");
    copy_crate("repo/rust/one", "0.5");
    SH("cd repo/rust; sed -i.old '/^.workspace/d' one/Cargo.toml; rm one/*.old; cp -R one two; "
       "sed 's/^name = \"scripted\"$/name = \"two\"/; s/^bench = false/name = \"scripted\"/' "
       "one/Cargo.toml >two/Cargo.toml; "
       "mv two/benches/scripted.rs two/benches/two.rs; echo 'same 2000' >two/src/script.txt; "
       "printf '[dependencies]\\noutside = { path = \"../../../outside\" }\\n' >>one/Cargo.toml");
    put("repo/rust/Cargo.toml", "[workspace]\nmembers = [\"one\", \"two\"]\nresolver = \"3\"\n");
    put("repo/rust/.cargo/config.toml",
        "[build]\nrustflags = \"--cfg wanted\"\n[env]\nFROM_CONFIG = \"yes\"\n");
    put("repo/rust/one/data", "same 1000; only 1000");
    put("repo/rust/one/src/lib.rs",
        "pub fn script() -> String {\n    assert_eq!(std::env::var(\"FROM_CONFIG\").unwrap(), "
        "\"yes\");\n"
        "    assert_eq!(std::env::var(\"CARGO_PKG_NAME\").unwrap(), \"scripted\");\n"
        "    std::fs::read_to_string(\"data\").unwrap()\n}\n");
    put("repo/.gitignore", "target\nCargo.lock\n");
    ck_assert_int_eq(chdir("repo"), 0);
    start_repository();
    put("rust/one/data", "same 1200; only 1000");
    EXPECT(1, "cd rust; cargo generate-lockfile -q; critgate run --format json");
    STATUSES("only=pass same (scripted/scripted)=fail same (two/two)=pass");

    SH("cp -R ../outside inside; sed -i.old \"s|../../../outside|$PWD/inside|\" "
       "rust/one/Cargo.toml");
    commit_all("an absolute path");
    EXPECT(2, "cd rust; critgate run --base HEAD");
    SAYS("from the working tree, not from its own commit");
}

TEST(sweep_and_bisect_name_the_commit_and_pass_over_broken_ones)
{
    const char *commits[64];
    copy_crate(".", "0.8");
    put("critgate.yaml", "run: {layouts: 1}\n");
    SH("git init -q");
    for (int i = 0; i < 64; i++) {
        put("src/script.txt", TEXT("flat 1000\nstep %d\n", i < 41 ? 1000 : 1150));
        put("src/broken.rs", i == 31 || i == 45 || i == 46 ? "nonsense" : "");
        SH("grep -q broken src/lib.rs || echo 'mod broken;' >>src/lib.rs");
        commits[i] = commit_all(TEXT("number %d", i));
    }
    SH("critgate sweep --range %s..main --bisect --format json", commits[0]);
    const json_t *steps = json_object_get(printed_json(), "steps");
    ck_assert_uint_eq(json_array_size(steps), 1);
    ck_assert_str_eq(json_text_at(json_array_get(steps, 0), "commit"), commits[41]);
    ck_assert_double_eq_tol(json_number_at(json_array_get(steps, 0), "change_percent"), 15, 2);
    ck_assert_uint_le(json_array_size(json_object_get(printed_json(), "revisions")), 9);

    SH("critgate sweep --commits %s,%s,%s --stats min,p50 --output html=s.html --output "
       "markdown=s.md --output ndjson=s.nd; "
       "grep -q '<polyline' s.html; grep -q 'one of 2 commits' s.md; test $(grep -c . s.nd) = 6",
       commits[0], commits[31], commits[41]);
    SAYS(TEXT("%.7s..%.7s", commits[0], commits[41]));
    SAYS("build_failed");
    SH("critgate sweep --range %s..main --bisect", commits[41]);
    SAYS("0 steps");
}

TEST(the_driver_fits_the_forks_of_criterion)
{
    static const char *const forks[][2] = {{"criterion2", "3.2"},
                                           {"codspeed-criterion-compat-walltime", "6.3"}};
    for (size_t i = 0; i < COUNT_OF(forks); i++) {
        copy_crate(forks[i][0], TEXT("%s\", package = \"%s", forks[i][1], forks[i][0]));
        SH("cd %s; sed -i.old '/without_plots/d' benches/scripted.rs; rm benches/*.old; echo 'a "
           "1000; ab 1000; g,fixed 1000 fixed' >src/script.txt; "
           "git init -q; git add .; git commit -qm start; echo 'a 1500; ab 1000; g,fixed 1000 "
           "fixed' >src/script.txt",
           forks[i][0]);
        EXPECT(1, "cd %s; critgate run --layouts 1 --format json", forks[i][0]);
        STATUSES("a=fail ab=pass g/fixed=pass");
        NEVER_SAYS("lacks critgate's driver");
    }
}
