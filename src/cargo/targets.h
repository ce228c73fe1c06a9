/* List a workspace's bench targets, and select those that the user's arguments ask for. */
#ifndef CRITGATE_CARGO_TARGETS_H
#define CRITGATE_CARGO_TARGETS_H

#include "cargo/arguments.h"
#include "util/process.h"

enum target_harness {
    TARGET_CRITERION, /* it has `harness = false`, and its package can reach Criterion */
    TARGET_LIBTEST,   /* its package can reach Criterion, but it lacks `harness = false` */
    TARGET_OTHER,
};

struct bench_target {
    const char *label; /* "package/target" */
    const char *package, *name;
    const char *package_spec;      /* names the package to cargo */
    const char *manifest, *source; /* absolute */
    const char *required_features; /* separated by commas */
    enum target_harness harness;
    bool is_selected;
    bool is_default_member; /* a bare `cargo bench` at the root selects its package */
};

struct bench_targets {
    struct bench_target *items; /* in label order */
    size_t count, capacity;
    const char *workspace_root;
    struct strings member_manifests;
    struct strings code_roots;         /* the crate roots of the members' libraries and binaries */
    struct strings unmatched_patterns; /* package and bench arguments that match nothing */
};

/* Fill targets from `cargo metadata`. cargo supplies the directory and the environment. */
MUST_CHECK bool targets_list(struct arena *arena, const struct process *cargo,
                             const struct cargo_arguments *arguments, struct bench_targets *targets,
                             struct errors *errors);

#endif
