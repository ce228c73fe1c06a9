/* Digests that tell contents apart. They guard against accident, not against an adversary. */
#ifndef CRITGATE_UTIL_DIGEST_H
#define CRITGATE_UTIL_DIGEST_H

#include "util/arena.h"

#include <stdint.h>

/* Each folds something into a running digest, which starts at 0. */
uint64_t digest_bytes(uint64_t digest, const void *bytes, size_t size);
uint64_t digest_text(uint64_t digest, const char *text); /* NULL counts as "" */

/* Of what is left to read from a descriptor. */
uint64_t digest_stream(uint64_t digest, int fd);

/* Sixteen hexadecimal digits. */
const char *digest_name(struct arena *arena, uint64_t digest);

#endif
