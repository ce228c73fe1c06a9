/* Query and merge parsed Cargo.toml files. */
#ifndef CRITGATE_CARGO_MANIFEST_H
#define CRITGATE_CARGO_MANIFEST_H

#include "util/json.h"

/* Return whether manifest has a [[bench]] table and depends directly on Criterion or a fork. */
bool manifest_has_criterion_benches(const json_t *manifest);

/* Append to names each package that a profile of document overrides. document is a
 * manifest or a cargo config, and may be NULL. */
void manifest_list_overridden_packages(struct arena *arena, const json_t *document,
                                       struct strings *names);

/* Decides whether a dependency is available. */
struct dependency_filter {
    bool (*has_package)(const void *context, const char *path); /* path is as in the manifest */
    const void *context;
    const json_t *root_manifest; /* supplies the inherited dependencies */
};

/* Give manifest the bench targets and dev-dependencies of donor, and the inheritable values that it
 * lacks. Its profiles, patches, dependencies and features stay, because a change to those is what
 * is measured. Features that it lacks are declared empty, and dependencies that filter rejects are
 * omitted. */
void manifest_adopt_benches(struct arena *arena, json_t *manifest, json_t *donor,
                            struct dependency_filter filter);

/* Remove every target but the benches from manifest, and the dependencies that filter rejects. */
void manifest_remove_library(struct arena *arena, json_t *manifest,
                             struct dependency_filter filter);

/* Add path to the workspace members of manifest. */
void manifest_add_member(struct arena *arena, json_t *manifest, const char *path);

#endif
