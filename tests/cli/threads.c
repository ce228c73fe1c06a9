#include "support/shell.h"

TEST(output_is_the_same_with_any_number_of_threads_and_any_order_of_files)
{
    SH("mkdir up down; for i in 1 2 3 4 5 6 7 8; do for tree in nested swapped twice slash; do "
       "cp -R \"$ROOT/fixtures/trees/$tree\" up/$tree$i; cp -R \"$ROOT/fixtures/trees/$tree\" "
       "down/$tree$((9 - i)); done; done; "
       ": >up/twice3/same/new/estimates.json; : >down/twice3/same/new/estimates.json");
    date_files("up down", 0);
    const char *first = EXPECT(2, "cd up; critgate --dir . --threads 1 --format json");
    ASSERT_HAS(first, "\"slower (twice1)\"");
    SAYS("twice3/same/new/estimates.json is empty");
    static const char *const flags[] = {"", "--threads 2", "--threads 3", "--threads 64"};
    for (size_t i = 0; i < 2 * COUNT_OF(flags); i++) {
        EXPECT(2, "cd %s; critgate --dir . %s --format json", i % 2 ? "up" : "down", flags[i / 2]);
        SAYS("twice3/same/new/estimates.json is empty");
        ck_assert(text_equal(out, first));
    }
}
