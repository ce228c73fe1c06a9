/* The head's benches on the base's library. */
#include "support/crate.h"

TEST(a_smaller_workload_does_not_hide_a_slower_library)
{
    enter_crate("");
    write_bench("benches/main.rs", "\"demo\\t{}\\nflat\\t100\", 2 * demo::cost()");
    start_repository();
    write_cost(".", "200");
    write_bench("benches/main.rs", "\"demo\\t{}\\nflat\\t100\", demo::cost()");
    EXPECT(1, RUN_JSON);
    STATUSES("demo=fail flat=pass");
    SAYS("the head's bench also ran on the base's library");
    ck_assert_double_eq_tol(estimate_of("demo", "change_percent"), 100, 1e-6);
    EXPECT(1, RUN_JSON "--shard 1/2 --fail-fast");
    STATUSES("demo=fail");
    NEVER_SAYS("building");
}

TEST(a_larger_workload_fails_even_if_the_library_is_no_slower)
{
    enter_crate("");
    start_repository();
    write_cost(".", "99");
    write_bench("benches/main.rs", "\"demo\\t{}\", 2 * demo::cost()");
    EXPECT(1, RUN_JSON);
    ck_assert_double_eq_tol(estimate_of("demo", "change_percent"), 98, 1e-6);
}

TEST(a_bench_that_fails_only_on_the_bases_library_is_compared_with_the_bases_bench)
{
    enter_crate("");
    start_repository();
    write_cost(".", "101");
    write_bench(
        "benches/main.rs",
        "\"demo\\t{}\\t{}\", demo::cost(), if demo::cost() == 100 { \"panic\" } else { \"\" }");
    SH(RUN_JSON);
    STATUSES("demo=pass");
}

TEST(a_new_member_brings_its_benches_but_not_its_library)
{
    enter_crate("");
    start_repository();
    write_crate(".", "demo", "[workspace]\nmembers = [\"codec\", \"speed\"]\n");
    write_crate("codec", "codec", "");
    write_crate("speed", "speed", "[lib]\npath = 'src/lib.rs'\n[dependencies]\ndemo.path = '..'\n");
    write_bench("speed/benches/main.rs", "\"speed\\t{}\", demo::cost()");
    write_cost(".", "200");
    EXPECT(1, RUN_JSON);
    STATUSES("codec=uncompared demo=fail speed=fail");
}

TEST(a_new_file_outside_the_benches_does_not_reach_the_base)
{
    enter_crate("");
    write_cost(".", "if std::path::Path::new(\"slow\").exists() { 200 } else { 100 }");
    start_repository();
    write_bench("benches/main.rs", "\"renamed\\t{}\", demo::cost()");
    EXPECT(1, "touch slow; " RUN_JSON);
    STATUSES("demo=stale renamed=fail");
}

TEST(what_a_manifest_inherits_or_lacks_on_the_base_does_not_disable_the_overlay)
{
    enter_crate("[workspace]\nmembers = ['crates/*']\n");
    write_package("crates/old", "old", "1.0.0", "");
    start_repository();
    write_crate(".", "demo",
                "[dev-dependencies]\nhelper.workspace = true\n[workspace]\nmembers = ['crates/*']\n"
                "dependencies.helper.path = 'crates/helper'\nlints.rust.unused = 'allow'\n");
    write_package("crates/helper", "helper", "1.0.0", "");
    write_crate("crates/codec", "codec",
                "[lints]\nworkspace = true\n[features]\nextra = ['dep:helper']\n"
                "[dependencies]\nhelper = { path = '../helper', optional = true }\n");
    write_cost(".", "200");
    write_bench("benches/main.rs", "\"demo\\t{}\", demo::cost() / 2");
    EXPECT(1, RUN_JSON);
    STATUSES("codec=uncompared demo=fail");
}

TEST(a_directory_with_a_bench_and_a_library_is_not_taken_from_the_head)
{
    enter_crate(
        "path = 'crates/speed.rs'\n[dependencies]\npart.path = 'crates/part'\n[workspace]\n");
    write_package("crates/part", "part", "1.0.0", "");
    write_bench("crates/speed.rs", "\"demo\\t{}\", part::cost()");
    SH("rm -r benches");
    start_repository();
    write_cost("crates/part", "200");
    write_bench("crates/speed.rs", "\"renamed\\t{}\", part::cost()");
    EXPECT(1, RUN_JSON);
    STATUSES("demo=stale renamed=fail");
}
