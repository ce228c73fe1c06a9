/* What a linked executable holds. Only 64-bit ELF files are read, and only on Linux. */
#ifndef CRITGATE_CARGO_IMAGE_H
#define CRITGATE_CARGO_IMAGE_H

#include "util/arena.h"

#include <stdint.h>

/* A digest of what is loaded and run, or 0. Line tables, and the note that digests them, are not.
 */
uint64_t image_digest(const char *path);

/* A name can come more than once. */
struct functions LIST_OF(struct function {
    const char *name;
    uint64_t bytes;
});
struct functions image_functions(struct arena *arena, const char *path);

#endif
