/* The state that all sides of one command share. */
#ifndef CRITGATE_RUN_PROJECT_H
#define CRITGATE_RUN_PROJECT_H

#include "cargo/arguments.h"
#include "cargo/workspace.h"
#include "checkout/cache.h"
#include "checkout/ignored.h"
#include "checkout/snapshot.h"
#include "config/template.h"
#include "git/git.h"

struct project {
    /* The caller sets these. */
    struct workspace workspace;
    const struct policy *policy;
    const struct commands *commands;
    struct strings raw_arguments; /* for cargo, as typed */
    struct strings output_paths;  /* the reports and records that this command writes */
    struct strings config_paths;
    const char *executable; /* critgate's own */

    struct repository repository;
    struct cargo_arguments arguments; /* with an absolute manifest_path */
    const char *manifest;             /* of the benches' workspace; NULL if cargo builds none */
    const char *inner_cargo_home;     /* CARGO_HOME if it is in the repository, else NULL */
    bool may_fetch;
    struct cache cache;
    struct snapshot snapshot;
    struct ignored_files ignored;
    struct strings environment; /* for every process that builds or runs a side */
};

/* Find the repository and the workspace. Nothing is written. */
MUST_CHECK bool project_find(struct arena *arena, struct project *project, struct errors *errors);

/* Set project->snapshot. It has tree ids only if the cache is open. */
MUST_CHECK bool project_take_snapshot(struct arena *arena, struct project *project,
                                      struct errors *errors);

/* Lock the cache, take over the signals, and take the snapshot. */
MUST_CHECK bool project_open(struct arena *arena, struct project *project, struct errors *errors);

/* Remove the copies of ignored files, and prune the cache. project need not be open. */
void project_close(struct arena *arena, const struct project *project);

/* Return whether the `align` setting is on. */
bool project_aligns_code(const struct project *project);

/* Return the rustc flags that critgate adds for optimised code. */
struct strings project_list_flags(struct arena *arena, const struct project *project);

#endif
