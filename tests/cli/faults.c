/* Bad input never crashes, hangs or passes. */
#include "support/shell.h"

#include "criterion/estimates.h"
#include "criterion/schema.h"

#include <stdlib.h>
#include <unistd.h>

TEST(damage_to_any_one_file_never_turns_a_fail_into_a_pass)
{
    static const char *const trees[] = {"twice", "named"};
    static const char *const damages[] = {"rm $f",
                                          ": >$f",
                                          "head -c 60 $f >cut; mv cut $f",
                                          "echo '{}' >$f",
                                          "echo '[1]' >$f",
                                          "printf '\\377\\376' >$f",
                                          "rm $f; mkfifo $f",
                                          "rm $f; mkdir $f",
                                          "ln -sf /dev/zero $f",
                                          "rm $f; ln -s ${f##*/} $f",
                                          "sed 's/:[0-9][0-9.]*/:null/g' $f >cut; mv cut $f",
                                          "sed 's/:\\([0-9]\\)/:-1\\1/g' $f >cut; mv cut $f"};
    for (size_t t = 0; t < COUNT_OF(trees); t++) {
        use_tree(trees[t]);
        struct strings files = text_lines(heap, SH("cp -Rp target/criterion/slower whole; find "
                                                   "whole -name '*.json' ! -name tukey.json"));
        for (size_t f = 0; f < files.count; f++)
            for (size_t d = 0; d < COUNT_OF(damages); d++) {
                const char *command =
                    TEXT("s=target/criterion/slower; rm -r $s; cp -Rp whole $s; f=$s/%s; %s; "
                         "find $s -type f -exec touch -r whole/new/sample.json {} +; exec critgate",
                         files.items[f] + strlen("whole/"), damages[d]);
                int status = shell_status(command);
                if ((status != 1 && status != 2) || !strstr(out, "✓ same"))
                    fail_test(__FILE__, __LINE__,
                              TEXT("exit %d on %s: %s\n%s", status, trees[t], command, said));
            }
    }
}

TEST(one_bad_file_is_one_error_row_that_names_it)
{
    use_tree("named");
    EXPECT(
        2,
        "echo '{\"mean\":' >target/criterion/same/change/estimates.json; critgate --format json");
    STATUSES("faster=pass same=error slower=fail");
    SAYS("target/criterion/same/change/estimates.json is not valid JSON");
}

/* Whether the scanner took the text. If it did, jansson must give the same numbers. */
static bool scans(const char *text, size_t size)
{
    struct arena scratch = {0};
    struct interval scanned[STATISTIC_COUNT], parsed[STATISTIC_COUNT];
    const char *flaw;
    if (!estimates_scan(text, size, scanned))
        return false;
    schema_estimates(json_parse(&scratch, text, size, &flaw), parsed);
    for (size_t s = 0; s < STATISTIC_COUNT; s++)
        if (scanned[s].estimate != parsed[s].estimate || scanned[s].lower != parsed[s].lower ||
            scanned[s].upper != parsed[s].upper)
            fail_test(__FILE__, __LINE__, TEXT("jansson disagrees on %s", text));
    arena_free(&scratch);
    return true;
}

TEST(the_scanner_takes_what_criterion_writes)
{
    struct strings files = text_lines(
        heap, SH("cd \"$ROOT/fixtures/trees\"; find named work quick v0.5.1 -name estimates.json "
                 "-exec awk 1 {} +"));
    ck_assert_uint_gt(files.count, 20);
    for (size_t i = 0; i < files.count; i++)
        ck_assert(scans(files.items[i], strlen(files.items[i])));
}

TEST(the_scanner_agrees_with_jansson_after_any_edit_of_one_byte)
{
    static const char bytes[] = "019-+.eEx,:\"{}[ n\\\377";
    static const char *const folders[] = {"new", "change"};
    size_t taken = 0;
    for (size_t f = 0; f < COUNT_OF(folders); f++) {
        const char *whole =
            SH("cat \"$ROOT/fixtures/trees/named/same/%s/estimates.json\"", folders[f]);
        for (int at = 0; whole[at]; at++)
            for (size_t b = 0; b < sizeof bytes; b++) {
                taken +=
                    scans(TEXT("%.*s%c%s", at, whole, bytes[b], whole + at + 1), strlen(whole));
                taken +=
                    scans(TEXT("%.*s%c%s", at, whole, bytes[b], whole + at), strlen(whole) + 1);
                taken += scans(TEXT("%.*s%s", at, whole, whole + at + 1), strlen(whole) - 1);
            }
    }
    ck_assert_uint_gt(taken, 1000);
}

TEST(estimates_cut_short_anywhere_or_with_more_after_them_are_an_error)
{
    const char *whole = SH("cat \"$ROOT/fixtures/trees/named/same/new/estimates.json\"");
    struct interval by[STATISTIC_COUNT];
    ck_assert_ptr_null(schema_read_estimates(heap, whole, strlen(whole), by));
    for (size_t size = 0; size < strlen(whole); size++)
        ck_assert_ptr_nonnull(
            schema_read_estimates(heap, arena_slice(heap, whole, size), size, by));
    ck_assert_ptr_nonnull(
        schema_read_estimates(heap, TEXT("%s%s", whole, whole), 2 * strlen(whole), by));
}

TEST(links_are_followed_but_never_in_circles)
{
    use_tree("named");
    SH("cd target/criterion; ln -s . self; ln -s ../.. same/up; ln -s gone broken; mv slower "
       "../kept; ln -s ../kept slower");
    EXPECT(1, "critgate --format json");
    STATUSES("faster=pass same=pass slower=fail");
    EXPECT(2, "cd target/criterion; mkdir a b; ln -s ../b a/x; ln -s ../a b/x; critgate --dir .");
    SAYS("a link inside another link");
}

TEST(an_unreadable_folder_is_an_error)
{
    use_tree("named");
    SH("cp \"$(command -v critgate)\" .; chmod -R a+rwX .; chmod 0 target/criterion/slower");
    /* Root reads everything, so the test stops being root. */
    ck_assert(geteuid() != 0 || (setenv("GCOV_PREFIX", "gcov", 1) == 0 && setuid(65534) == 0));
    EXPECT(2, "./critgate --dir target/criterion");
    SAYS("cannot read the folder 'target/criterion/slower'");
    SAYS("✓ same");
    shell_status("chmod 700 target/criterion/slower");
}

TEST(a_name_that_is_not_utf8_still_gives_valid_json)
{
    put_benchmark("a", 1000, 0, -1, 1);
    SH("mv target/criterion/a target/criterion/$(printf 'a\\377') || exit 0; critgate --format "
       "json >report; grep -q 'a.ufffd' report; critgate report report");
}

TEST(each_stated_limit_is_refused_by_name)
{
    static const char *const cases[][2] = {
        {"dd if=/dev/zero of=$n/estimates.json bs=1024 count=1025", "limit of 1 MiB"},
        {"printf '%05000d' 0 | tr 0 '[' >$n/estimates.json", "limit of 2048 levels"},
        {"printf '{\"full_id\":\"%04097d\"}' 0 >$n/benchmark.json", "limit of 4096 bytes"},
        {"mkdir -p target/criterion/$(printf '%033d' 0 | sed 's|0|d/|g')", "limit of 32 folders"},
        {"ln -s /dev/zero critgate.yaml", "limit of 4 MiB"},
        {"mkfifo critgate.yaml", "pipe with nothing in it"},
        {"mkdir critgate.yaml", "is a folder"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        use_tree("named");
        EXPECT(2, "rm -rf critgate.yaml; n=target/criterion/same/new; %s; critgate", cases[i][0]);
        SAYS(cases[i][1]);
    }
    EXPECT(2, "awk 'BEGIN { for (i = 0; i <= 100000; i++) print \"b\" i }' | critgate lint "
              "--config /dev/null --names -");
    SAYS("limit of 100000 benchmarks");
    EXPECT(2, "yes | head -n 1000001 | critgate lint --config /dev/null --names -");
    SAYS("limit of 1000000 lines");
    EXPECT(2, "yes , | head -n 8000000 | critgate report -");
    SAYS("limit of 8000000 values");
    EXPECT(2, "seq 5000 | sed 's/.*/k&: 1/' >c.yaml; critgate lint --syntax-only --config c.yaml");
    SAYS("1000 errors");
}

TEST(a_failed_write_is_exit_two)
{
    use_tree("demo");
    SH("cp \"$ROOT/config.yaml\" .; critgate");
    if (access("/dev/full", W_OK) == 0) {
        EXPECT(2, "critgate >/dev/full");
        SAYS("cannot write to standard output");
        EXPECT(2, "critgate --output csv=/dev/full --format json");
        SAYS("\"result\": \"error\"");
    }
    SH("mkfifo pipe; (exec 3<pipe) & exec 4>pipe; wait; critgate >&4 || echo $?");
    ck_assert_str_eq(out, "2\n");
    SH("echo old >report; " ON_A_FULL_DISK
       "critgate --output html=report) || echo $?; cat report; ls -A | grep -c critgate- || true");
    ck_assert_str_eq(out, "2\nold\n0\n");
}
