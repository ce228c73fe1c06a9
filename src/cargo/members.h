/* The targets of a workspace's members, from `cargo metadata` and their manifests. */
#ifndef CRITGATE_CARGO_MEMBERS_H
#define CRITGATE_CARGO_MEMBERS_H

#include "cargo/layout.h"
#include "util/json.h"
#include "util/map.h"
#include "util/process.h"

struct member_target {
    const json_t *package_metadata;
    const char *package, *package_version, *package_directory;
    const char *kind, *name; /* as in struct cargo_unit */
    const char *crate_root;
    struct strings required_features;
    bool uses_libtest; /* it lacks harness = false */
    bool has_own_main; /* harness = false, or any bench, where a custom test runner may supply it */
    bool is_default;   /* `cargo bench` without arguments runs it */
};

struct member_targets {
    struct LIST_OF(struct member_target *) all;
    struct map by_key;
};

/* Run `cargo metadata --no-deps` with the directory, environment, timeout and further arguments of
 * cargo. Return its output, which has workspace_root and target_directory, or else NULL with the
 * reason in *result. */
const json_t *members_query_metadata(struct arena *arena, struct process cargo,
                                     struct outcome *result);

/* Return the targets in metadata, the output of `cargo metadata --no-deps`. */
struct member_targets members_list_targets(struct arena *arena, const json_t *metadata);

/* Return the target that unit compiled from the file crate_root, or NULL if no member has it. */
const struct member_target *members_find_target(struct arena *arena,
                                                const struct member_targets *targets,
                                                const struct cargo_unit *unit,
                                                const char *crate_root);

#endif
