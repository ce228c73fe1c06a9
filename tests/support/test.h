/* Tests in Check. Each runs in its own process, in a new empty folder. */
#ifndef CRITGATE_TESTS_TEST_H
#define CRITGATE_TESTS_TEST_H

#include "support/random.h"
#include "util/arena.h"
#include "util/text.h"

#include <check.h>
#include <math.h>
#include <stdint.h>
#include <string.h>

/* An obsolete macro of Check's has the name of one of our functions. */
#undef fail

/* Defines a test and adds it to the suite named after its file. The name is the claim. */
#define TEST(claim)                                                                                \
    static void claim##_body(void);                                                                \
    START_TEST(claim)                                                                              \
    {                                                                                              \
        claim##_body();                                                                            \
    }                                                                                              \
    END_TEST                                                                                       \
    __attribute__((constructor)) static void claim##_add(void)                                     \
    {                                                                                              \
        test_add(__FILE__, claim);                                                                 \
    }                                                                                              \
    static void claim##_body(void)
void test_add(const char *file, const TTest *test);

/* For whatever a test allocates. */
extern struct arena *const heap;
#define TEXT(...) arena_printf(heap, __VA_ARGS__)

#define ASSERT_HAS(text, part) assert_has(__FILE__, __LINE__, text, part, true)
#define ASSERT_LACKS(text, part) assert_has(__FILE__, __LINE__, text, part, false)
void assert_has(const char *file, int line, const char *text, const char *part, bool wanted);
/* Fails the test at that place, with as much of the message as Check can carry. */
void fail_test(const char *file, int line, const char *message);

#endif
