/* `run` through the driver in real Criterion. Times are scripted, so no verdict depends on load. */
#include "support/crate.h"

#include <stdlib.h>

#define RUN "critgate run --layouts 1 --format json "
#define MAIN "criterion::criterion_group!(group, all);\ncriterion::criterion_main!(group);\n"

/* report(b, |index| nanoseconds) gives each iteration of the process a scripted time. */
static const char prelude[] =
    "#![allow(unused)]\nuse criterion::*;\nuse std::{cell::Cell, fs, time::Duration};\n"
    "use demo::cost;\n"
    "fn report(b: &mut Bencher, next: &mut u64, time: impl Fn(u64) -> u32) {\n"
    "    b.iter_custom(|count| {\n"
    "        std::thread::sleep(Duration::from_micros(10 * count));\n"
    "        *next += count;\n"
    "        Duration::from_nanos((*next - count..*next).map(|index| time(index) as u64).sum())\n"
    "    })\n}\n"
    "fn add(c: &mut Criterion, name: &str, time: impl Fn(u64) -> u32) {\n"
    "    let mut next = 0;\n    c.bench_function(name, |b| report(b, &mut next, &time));\n}\n";

/* Commit a crate whose bench function `all` has body, and whose cost is 100. Then make it 200. All
 * tests share one target directory, so that each Criterion version compiles once. */
static void start_project(const char *version, const char *body, const char *main_function)
{
    enter_crate(
        TEXT("[dev-dependencies]\ncriterion = { version = \"%s\", default-features = false }\n",
             version));
    put("benches/main.rs",
        TEXT("%sfn all(c: &mut Criterion) { %s }\n%s", prelude, body, main_function));
    setenv("CARGO_TARGET_DIR", TEXT("%s/driver-target", getenv("XDG_CACHE_HOME")), 1);
    setenv("SHARED", text_trim(heap, SH("cd ..; pwd")), 1);
    SH("cargo generate-lockfile -q");
    start_repository();
    write_cost(".", "200");
}

static void assert_steady_state_decides(const char *version)
{
    start_project(
        version,
        "add(c, \"added\", |index| if cost() == 100 { 1000 } else if index < 2000 { 1300 } else { "
        "10 });"
        "add(c, \"broken\", |index| if cost() == 100 && index >= 2000 { 10 } else { 1000 });"
        "add(c, \"lazy\", |index| if cost() == 100 { 10 } else if index == 0 { 4_000_000_000 } "
        "else { 1 });"
        "add(c, \"rare\", |index| if index % 3000 == 2999 { 3000 * cost() } else { 100 });"
        "add(c, \"same\", |_| 100);",
        MAIN);
    EXPECT(1, RUN);
    STATUSES("added=pass broken=fail lazy=pass rare=fail same=pass");
    NEVER_SAYS("lacks critgate's driver");
    ck_assert_double_eq_tol(estimate_of("broken", "change_percent"), 9900, 1e-6);
}

TEST(the_cost_after_warm_up_decides_in_either_direction)
{
    assert_steady_state_decides("0.8");
}

TEST(the_cost_after_warm_up_decides_on_criterion_0_3)
{
    assert_steady_state_decides("0.3");
}

TEST(a_benchmark_sees_the_state_that_an_earlier_one_left)
{
    start_project("0.8",
                  "let rows = Cell::new(0); add(c, \"fill\", |_| { rows.set(cost()); 100 });"
                  "add(c, \"scan\", |_| 1 + rows.get());",
                  MAIN);
    EXPECT(1, RUN);
    STATUSES("fill=pass scan=fail");
    EXPECT(1, RUN "--shard 2/2");
    STATUSES("scan=fail");
}

TEST(a_main_may_rely_on_every_benchmark_having_run)
{
    start_project("0.8",
                  "let calls = [Cell::new(0), Cell::new(0)];"
                  "add(c, \"first\", |_| { calls[0].set(1); cost() }); add(c, \"last\", |_| { "
                  "calls[1].set(1); 100 });"
                  "assert!(calls.iter().all(|count| count.get() == 1));",
                  MAIN);
    EXPECT(1, RUN);
    STATUSES("first=fail last=pass");
    NEVER_SAYS("not interleaved");
}

TEST(neither_a_groups_own_times_nor_a_main_that_ignores_its_arguments_is_waited_for)
{
    start_project(
        "0.3",
        "let mut group = c.benchmark_group(\"own\"); let mut next = 0;"
        "group.warm_up_time(Duration::from_secs(9999)).measurement_time(Duration::from_secs(9999));"
        "group.bench_function(\"times\", |b| report(b, &mut next, |_| cost()));",
        "fn main() { all(&mut Criterion::default()) }\n");
    EXPECT(1, RUN);
    STATUSES("own/times=fail");
}

TEST(the_sides_alternate_and_every_thread_of_the_paused_one_is_stopped)
{
    start_project(
        "0.8",
        "let shared = std::env::var(\"SHARED\").unwrap();"
        "fs::write(format!(\"{shared}/pid{}\", cost()), std::process::id().to_string()).unwrap();"
        "std::thread::spawn(|| loop { std::thread::sleep(Duration::from_millis(1)) });"
        "let mut next = 0; c.bench_function(\"a\", |b| {"
        "  let pid = fs::read_to_string(format!(\"{shared}/pid{}\", 300 - cost())).unwrap();"
        "  let is_stopped = |task: fs::DirEntry| "
        "fs::read_to_string(task.path().join(\"stat\")).unwrap().contains(\") T \");"
        "  while !fs::read_dir(format!(\"/proc/{pid}/task\")).unwrap().flatten().all(is_stopped) {}"
        "  use std::io::Write; let log = "
        "fs::File::options().create(true).append(true).open(format!(\"{shared}/log\"));"
        "  writeln!(log.unwrap(), \"{}\", std::process::id()).unwrap();"
        "  report(b, &mut next, |_| 100) });",
        MAIN);
    SH(RUN);
    NEVER_SAYS("not interleaved");
    SH("test $(uniq ../log | wc -l) -ge $((3 * $(sort -u ../log | wc -l))); for pid in $(sort -u "
       "../log); do test ! -e /proc/$pid; done");
}

TEST(sides_that_cannot_coexist_run_one_after_the_other)
{
    start_project(
        "0.8",
        "let lock = fs::File::create(std::env::var(\"SHARED\").unwrap() + \"/lock\").unwrap();"
        "if std::env::var(\"BLOCKS\").is_ok() { lock.lock().unwrap() } else { "
        "lock.try_lock().unwrap() }"
        "add(c, \"a\", |_| cost()); add(c, \"b\", |_| 100);",
        MAIN);
    static const char *const settings[] = {"", "BLOCKS=1"};
    for (size_t i = 0; i < COUNT_OF(settings); i++) {
        EXPECT(1, "%s " RUN, settings[i]);
        STATUSES("a=fail b=pass");
        SAYS("fails beside a second process");
    }
}

TEST(a_panic_or_a_hang_names_its_benchmark_and_side_and_spares_the_rest)
{
    start_project(
        "0.8",
        "add(c, \"bad\", |_| { if cost() == 200 { assert!(std::env::var(\"HANGS\").is_ok(), "
        "\"scripted\");"
        "  std::thread::sleep(Duration::from_secs(9999)) } 100 }); add(c, \"good\", |_| 100);",
        MAIN);
    EXPECT(2, RUN);
    STATUSES("bad=error good=pass");
    SAYS("on head, 'bad' exited with status 101");
    NEVER_SAYS("not interleaved");
    SH(RUN "--filter good");
    SH("echo 'benchmarks: {bad: {ignore: true}}' >critgate.local.yaml; " RUN);
    EXPECT(2, "rm critgate.local.yaml; HANGS=1 " RUN "--timeout 4s");
    STATUSES("bad=error good=pass");
    SAYS("on head, 'bad' timed out");
}

TEST(identical_executables_need_no_long_sample_if_only_markdown_changed)
{
    start_project("0.8", "add(c, \"a\", |_| cost());", MAIN);
    SH("git checkout -q src; echo More. >>README.md; " RUN);
    SAYS("\"same code\"");
    ck_assert_uint_eq(json_array_size(json_object_get(printed_row("a"), "windows")), 0);
    ck_assert_uint_eq(json_array_size(json_object_get(printed_row("a"), "rounds")), 4);
    SH("echo '// A comment.' >>src/lib.rs; " RUN "--output json=../report.json");
    ck_assert_uint_eq(json_array_size(json_object_get(printed_row("a"), "windows")), 1);
    EXPECT(2, "critgate report ../report.json --statistic mean");
    SAYS("no mean to judge; run it again with --statistic mean");
}

TEST(a_custom_measurement_keeps_its_unit_and_scale)
{
    start_project(
        "0.8", "",
        "struct Rows;\nimpl measurement::Measurement for Rows { type Intermediate = (); type Value "
        "= u64;"
        " fn start(&self) {} fn end(&self, _: ()) -> u64 { 0 } fn add(&self, a: &u64, b: &u64) -> "
        "u64 { a + b }"
        " fn zero(&self) -> u64 { 0 } fn to_f64(&self, value: &u64) -> f64 { *value as f64 }"
        " fn formatter(&self) -> &dyn measurement::ValueFormatter { self } }\n"
        "impl measurement::ValueFormatter for Rows { fn scale_values(&self, _: f64, _: &mut [f64]) "
        "-> &'static str { \"\" }"
        " fn scale_throughputs(&self, _: f64, _: &Throughput, _: &mut [f64]) -> &'static str { "
        "\"\" }"
        " fn scale_for_machines(&self, values: &mut [f64]) -> &'static str { values[0] /= 100.0; "
        "\"pages\" } }\n"
        "fn main() { let mut c = Criterion::default().with_measurement(Rows);"
        " for (name, rows) in [(\"none\", 0), (\"rose\", cost() - 100), (\"some\", 300)] {"
        " c.bench_function(name, |b| b.iter_custom(|count| count * rows as u64)); } }\n");
    EXPECT(1, RUN);
    STATUSES("none=pass rose=fail some=pass");
    ck_assert_str_eq(json_text_at(printed_row("some"), "unit"), "pages");
    SAYS("{\"estimate\": 3, ");
}

TEST(a_patched_criterion_is_not_modified_and_is_measured_even_if_the_driver_does_not_fit)
{
    start_project("0.8", "add(c, \"a\", |_| cost());", MAIN);
    SH("git checkout -q src; source=$(cargo metadata --format-version 1 | tr , '\\n' | sed -n "
       "'s|^\"manifest_path\":\"\\(.*/criterion-0.8[^/]*\\)/Cargo.toml.*|\\1|p'); "
       "! grep -rq critgate \"$source\"; cp -R \"$source\" fork; rm -f fork/.cargo-ok; "
       "printf '[patch.crates-io]\\ncriterion.path = \"fork\"\\n' >>Cargo.toml; cargo "
       "generate-lockfile -q");
    commit_all("fork");
    write_cost(".", "200");
    EXPECT(1, RUN);
    NEVER_SAYS("lacks critgate's driver");
    EXPECT(1, RUN);
    NEVER_SAYS("building");
    ck_assert_str_eq(SH("git status --porcelain"), " M src/lib.rs\n");
    EXPECT(1, "sed -i.old 's/\\binner\\b/state/g' fork/src/connection.rs; rm fork/src/*.old; " RUN
              "--window 10ms");
    STATUSES("a=fail");
    SAYS("lacks critgate's driver");
}

TEST(only_the_bench_has_one_codegen_unit_until_a_small_failure_is_confirmed)
{
    enter_crate("");
    put("../wrapper",
        "#!/bin/sh\ncase \"$*\" in *codegen-units=1*) export ONE_UNIT=1 ;; esac\nexec \"$@\"\n");
    write_bench("benches/main.rs",
                "\"demo\\t{}\", demo::cost() + option_env!(\"ONE_UNIT\").map_or(1, |_| 0)");
    start_repository();
    setenv("RUSTC_WRAPPER",
           text_trim(heap, SH("chmod +x ../wrapper; cd ..; echo \"$PWD/wrapper\"")), 1);
    write_cost(".", "if option_env!(\"ONE_UNIT\").is_some() { 101 } else { 128 }");
    SH(RUN "--fail-fast --output json=../report.json");
    STATUSES("demo=inconclusive");
    SAYS("+28.00% as the profile builds it, but +1.00% in one codegen unit");
    SH("critgate report ../report.json --regression-limit 2%%");
    EXPECT(1, "critgate report ../report.json --regression-limit 0.5%%");
    EXPECT(1, "echo '[profile.release]' >>Cargo.toml; " RUN);
    NEVER_SAYS("confirming");
    write_cost(".", "if option_env!(\"ONE_UNIT\").is_some() { 100 } else { 300 }");
    EXPECT(1, "git checkout -q Cargo.toml; " RUN);
    NEVER_SAYS("confirming");
    write_cost(".", "120");
    EXPECT(1, RUN);
    SAYS("confirming 1 failure");
}
