/* Copy files and directory trees, and create symlinks. */
#ifndef CRITGATE_UTIL_COPY_H
#define CRITGATE_UTIL_COPY_H

#include "util/error.h"

/* Replace destination by a copy of the regular file source, following a symlink at source. The
 * copy keeps the mode, mtime and holes, and is a reflink if the file system has them. */
MUST_CHECK bool copy_file(const char *source, const char *destination, struct errors *errors);

/* Copy the file, symlink or directory tree at source over destination, whose parent must exist.
 * A file for which is_immutable returns true is hard-linked; is_immutable may be NULL. */
MUST_CHECK bool copy_tree(const char *source, const char *destination,
                          bool (*is_immutable)(const char *path), struct errors *errors);

/* Create root and the directories between it and path, replacing any file or symlink among the
 * latter, so that a write to path stays below root. */
MUST_CHECK bool make_parent_directories(const char *root, const char *path, struct errors *errors);

/* Replace whatever is at path by a symlink to target. */
MUST_CHECK bool symlink_replace(const char *target, const char *path, struct errors *errors);

/* Return the target of the symlink at path, or NULL if path is not a symlink. */
const char *symlink_read(struct arena *arena, const char *path);

#endif
