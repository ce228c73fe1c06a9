#include "support/test.h"

#include "gate/pattern.h"
#include "util/file.h"
#include "util/json.h"
#include "util/map.h"
#include "util/path.h"
#include "util/process.h"

#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

enum { TIMEOUT_S = 900, MESSAGE_BYTES = 3500 };

static struct arena arena;
struct arena *const heap = &arena;
static struct map cases;
static SRunner *runner;
static char *sandboxes;

static void enter_sandbox(void)
{
    char *folder = TEXT("%s/XXXXXX", sandboxes);
    ck_assert_ptr_nonnull(mkdtemp(folder));
    ck_assert_int_eq(chdir(folder), 0);
}

void test_add(const char *file, const TTest *test)
{
    const char *name = arena_slice(heap, path_name(file), strlen(path_name(file)) - 2);
    TCase *group = map_get(&cases, name);
    if (!group) {
        Suite *suite = suite_create(name);
        *map_at(heap, &cases, name) = group = tcase_create(name);
        tcase_set_timeout(group, TIMEOUT_S);
        tcase_add_checked_fixture(group, enter_sandbox, NULL);
        suite_add_tcase(suite, group);
        runner = runner ? runner : srunner_create(NULL);
        srunner_add_suite(runner, suite);
    }
    tcase_add_test(group, test);
}

void fail_test(const char *file, int line, const char *message)
{
    ck_abort_msg("%s:%d: %.*s", file, line, MESSAGE_BYTES, message);
}

void assert_has(const char *file, int line, const char *text, const char *part, bool wanted)
{
    if (!text || (strstr(text, part) != NULL) != wanted)
        fail_test(file, line,
                  TEXT("wanted %s«%s» in:\n%s", wanted ? "" : "no ", part, text ? text : "(null)"));
}

/* Nothing of the machine's own set-up, or of a CI job's, may reach a test. */
static void isolate(const char *root, const char *build)
{
    static const char *const removed[] = {"CARGO_TARGET_DIR",
                                          "CARGO_BUILD_*",
                                          "CRITERION_HOME",
                                          "RUSTFLAGS",
                                          "COLUMNS",
                                          "NO_COLOR",
                                          "CI",
                                          "CI_*",
                                          "GITHUB_*",
                                          "GITLAB_*",
                                          "GIT_*",
                                          "MAKEFLAGS",
                                          "MAKELEVEL",
                                          "BUILD",
                                          "CC",
                                          "CFLAGS",
                                          "CPPFLAGS",
                                          "LDFLAGS"};
    struct strings own = process_environment(), all = {0};
    strings_append(heap, &all, &own);
    for (size_t v = 0; v < all.count; v++)
        for (size_t i = 0; i < COUNT_OF(removed); i++) {
            const char *name = arena_slice(heap, all.items[v], strcspn(all.items[v], "="));
            if (pattern_matches(removed[i], name))
                unsetenv(name);
        }
    const char *search = getenv("PATH");
    setenv("ROOT", root, 1);
    setenv("XDG_CACHE_HOME", TEXT("%s/cache", sandboxes), 1);
    setenv("PATH", TEXT("%s:%s/tests/support:%s", build, build, search ? search : ""), 1);
    setenv("GIT_CONFIG_GLOBAL", TEXT("%s/tests/support/gitconfig", root), 1);
    setenv("GIT_CONFIG_NOSYSTEM", "1", 1);
    setenv("GIT_CEILING_DIRECTORIES", sandboxes, 1);
}

/* Run it from the project's root, with the build folder as its argument. */
int main(int argc, char **argv)
{
    const char *temporary = getenv("TMPDIR"), *root = path_real(heap, ".");
    const char *build = argc == 2 ? path_real(heap, argv[1]) : NULL;
    sandboxes = TEXT("%s/critgate-tests-XXXXXX", path_real(heap, temporary ? temporary : "/tmp"));
    if (!runner || !build || !mkdtemp(sandboxes))
        return 2;
    /* nohup and background jobs ignore these, and critgate inherits that disposition. */
    signal(SIGHUP, SIG_DFL);
    signal(SIGINT, SIG_DFL);
    json_setup();
    isolate(root, build);
    srunner_run_all(runner, CK_ENV);
    int ran = srunner_ntests_run(runner), failed = srunner_ntests_failed(runner);
    srunner_free(runner);
    file_remove(sandboxes);
    printf("%d passed, %d failed\n", ran - failed, failed);
    return failed || !ran;
}
