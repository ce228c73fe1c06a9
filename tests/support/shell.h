/* Driving the real program through a shell. $ROOT is the project, and critgate is on PATH. */
#ifndef CRITGATE_TESTS_SHELL_H
#define CRITGATE_TESTS_SHELL_H

#include "support/test.h"
#include "util/json.h"

/* What the latest command printed: standard output, standard error, and both. */
extern const char *out, *err, *said;

/* Runs `sh -ec`, and fails the test unless it exits with `status`. Returns `out`. */
#define EXPECT(status, ...) shell_expect(__FILE__, __LINE__, status, TEXT(__VA_ARGS__))
#define SH(...) EXPECT(0, __VA_ARGS__)
const char *shell_expect(const char *file, int line, int status, const char *command);
/* The exit status, whatever it is. */
int shell_status(const char *command);

/* Starts a subshell in which no file can grow, a coverage build's own counts included. */
#define ON_A_FULL_DISK "(ulimit -f 1; export GCOV_PREFIX=/dev/null; exec >/dev/null 2>&1; "

#define SAYS(part) ASSERT_HAS(said, part)
#define NEVER_SAYS(part) ASSERT_LACKS(said, part)
/* `out` equals tests/golden/NAME, which UPDATE=1 rewrites. */
#define GOLDEN(name) assert_golden(__FILE__, __LINE__, name)
void assert_golden(const char *file, int line, const char *name);

/* An example such as "critgate run --base x > file" names a real command and real flags. */
void assert_flags_parse(const char *example);

void put(const char *path, const char *text);

/* `out` as JSON, and one of its benchmarks. */
const json_t *printed_json(void);
const json_t *printed_row(const char *name);
/* The estimate of a row's interval, such as "time_ns". */
double estimate_of(const char *name, const char *key);
/* Every row of a JSON report as "name=status", with spaces between. */
const char *printed_statuses(void);
#define STATUSES(wanted) ck_assert_str_eq(printed_statuses(), wanted)

/* Makes the current folder a crate whose target/criterion is a copy of fixtures/trees/NAME. Git
 * keeps no times, so every result is dated alike, an hour after the sources. */
void use_tree(const char *name);
/* Dates files, named as for a shell, this many minutes after those results. */
void date_files(const char *paths, int minutes);
/* Writes target/criterion/NAME with exact numbers, as `cargo bench` twice would leave it. */
void put_benchmark(const char *name, double time_ns, double change, double lower, double upper);

/* Makes the current folder a repository with one commit on main, and commits everything. */
void start_repository(void);
const char *commit_all(const char *subject);

#endif
