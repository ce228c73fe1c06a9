/* Whose a source file is: the project's, or a library's. */
#ifndef CRITGATE_PROFILE_ORIGINS_H
#define CRITGATE_PROFILE_ORIGINS_H

#include "profile/source.h"
#include "util/map.h"

struct source_file {
    const char *path;       /* absolute */
    const char *in_project; /* relative to the repository, or NULL for a library's */
    struct line_ranges timed;
    bool was_read;
};

struct origins {
    struct arena *arena;
    const char *root;
    struct map files;
};

/* The file that debug information names. `folder` is the compiler's, and may be NULL. */
struct source_file *origins_find(struct origins *origins, const char *folder, const char *name);

/* Whether Criterion's clock runs at this line of its source. True if the file cannot tell. */
bool origins_is_timed(struct origins *origins, struct source_file *file, int line);

#endif
