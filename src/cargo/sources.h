/* The mtimes of a workspace's source files. */
#ifndef CRITGATE_CARGO_SOURCES_H
#define CRITGATE_CARGO_SOURCES_H

#include "cargo/workspace.h"

/* The newest of a set of files. The zero value stands for the empty set. */
struct newest_file {
    const char *path;
    double mtime_s;
};

/* Replace *newest with other if other is newer. Of equal mtimes, the first path by name is kept. */
void sources_keep_newest(struct newest_file *newest, struct newest_file other);

/* Add path, which must outlive *newest, to it. Return whether path exists. */
bool sources_add_file(struct newest_file *newest, const char *path);

/* Add directory and everything below it to *newest, except hidden files and build output. */
void sources_add_directory(struct arena *arena, const struct workspace *workspace,
                           const char *directory, struct newest_file *newest);

/* Add the files that git tracks below directory to *newest, except hidden files, Markdown and
 * critgate's config. Untracked files are left out, because logs and reports are among them. */
void sources_add_tracked_files(struct arena *arena, const char *directory,
                               struct newest_file *newest);

struct workspace_sources {
    struct newest_file newest;
    struct strings package_directories;
};

/* Scan the *.rs files, manifests, lock files, cargo configs and toolchain files below
 * workspace->root, which must not be NULL. */
struct workspace_sources sources_scan_workspace(struct arena *arena,
                                                const struct workspace *workspace);

/* Add to *newest the cargo configs, toolchain file and relocated lock file that apply to workspace,
 * wherever they are. */
void sources_add_settings(struct arena *arena, const struct workspace *workspace,
                          struct newest_file *newest);

#endif
