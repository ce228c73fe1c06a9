/* Copy the files that git ignores into checkouts, and remove the copies. They can be a benchmark's
 * input, but also secrets, so a copy lasts no longer than the command. */
#ifndef CRITGATE_CHECKOUT_IGNORED_H
#define CRITGATE_CHECKOUT_IGNORED_H

#include "checkout/checkout.h"

#include <sys/types.h>

struct ignored_file {
    const char *path;   /* relative to the repository root */
    const char *source; /* what it resolves to in the user's file system */
    mode_t type;        /* S_IFREG, S_IFDIR, or S_IFLNK if source is a path in the repository */
    bool is_root;       /* not below another file of the same set */
};

struct ignored_set {
    struct LIST_OF(struct ignored_file) files; /* each directory before its contents */
    uint64_t digest;                           /* changes whenever one of the files does */
};

struct ignored_files {
    struct ignored_set build_inputs; /* `include`, lock files, cargo configs and toolchain files */
    struct ignored_set others;
    struct strings oversized_paths; /* omitted from `others` */
};

struct ignored_request {
    const char *repository_root;
    struct strings ignored_paths;  /* relative to repository_root */
    struct strings included_paths; /* the same; they have no size limit */
    struct strings excluded_paths; /* absolute */
};

/* List the files to copy. Symlinks out of the repository are followed, so that a benchmark cannot
 * write through them. Unreadable files, other repositories and cache directories are skipped. */
MUST_CHECK bool ignored_scan(struct arena *arena, const struct ignored_request *request,
                             struct ignored_files *files, struct errors *errors);

/* Copy each file of set that checkout lacks. */
MUST_CHECK bool ignored_copy(struct arena *arena, const struct ignored_set *set,
                             const struct checkout *checkout, struct errors *errors);

/* Copy the user's untracked file source to destination, which is below checkout->directory. */
MUST_CHECK bool ignored_copy_file(struct arena *arena, const char *source, const char *destination,
                                  const struct checkout *checkout, struct errors *errors);

/* Remove every copy below a checkout's directory, even those of a command that was killed. */
void ignored_remove_copies(struct arena *arena, const char *checkout_directory);

#endif
