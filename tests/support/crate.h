/* Generate crates for real cargo. Their benches exec the stand-in for Criterion, so each builds in
 * a moment and no verdict depends on timing. */
#ifndef CRITGATE_TESTS_CRATE_H
#define CRITGATE_TESTS_CRATE_H

#include "support/shell.h"

#define RUN_JSON "critgate run --layouts 2 --format json "

/* Write a bench. format_arguments are those of Rust's format!, and yield the stand-in's script. */
void write_bench(const char *path, const char *format_arguments);

/* Write directory/src/lib.rs, whose function `cost` returns the Rust expression. */
void write_cost(const char *directory, const char *expression);

/* Write a package without benches. manifest_tail is appended to its manifest. */
void write_package(const char *directory, const char *name, const char *version,
                   const char *manifest_tail);

/* Write a package with one benchmark, named like the package, that reports a cost of 100. */
void write_crate(const char *directory, const char *name, const char *manifest_tail);

/* Write the crate `demo` to the directory `repo`, and change to that directory. */
void enter_crate(const char *manifest_tail);

/* Commit directory as a repository of its own, and return a dependency table on it. Like a crate
 * from a registry, it is external to cargo. */
const char *publish_package(const char *directory);

#endif
