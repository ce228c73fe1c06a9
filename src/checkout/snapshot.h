/* Capture the working tree as a git tree, so that later edits cannot reach a run. */
#ifndef CRITGATE_CHECKOUT_SNAPSHOT_H
#define CRITGATE_CHECKOUT_SNAPSHOT_H

#include "util/error.h"

/* All paths are absolute. */
struct snapshot_request {
    const char *repository_root;
    const char *objects;           /* receives new git objects; NULL to list the changes only */
    struct strings excluded_paths; /* build output and this command's own output, unless tracked */
    struct strings report_directories; /* where an untracked file may be an earlier report */
    struct strings config_paths;       /* critgate's own */
};

/* Paths are relative to the repository root. */
struct snapshot {
    const char *tree_id;
    const char *source_tree_id; /* the same without incidental untracked files, such as reports */
    bool has_tracked_changes;
    struct strings untracked_paths; /* without the incidental ones */
    struct strings ignored_paths;   /* files and whole directories; they are in neither tree */
};

/* Fill snapshot. A submodule with changes is recorded as a commit in request->objects. */
MUST_CHECK bool snapshot_take(struct arena *arena, const struct snapshot_request *request,
                              struct snapshot *snapshot, struct errors *errors);

/* Return whether the source differs from HEAD. */
bool snapshot_is_dirty(const struct snapshot *snapshot);

#endif
