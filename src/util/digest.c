#include "util/digest.h"

#include <inttypes.h>
#include <string.h>
#include <unistd.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

uint64_t digest_bytes(uint64_t digest, const void *bytes, size_t size)
{
    return XXH3_64bits_withSeed(bytes, size, digest);
}

uint64_t digest_text(uint64_t digest, const char *text)
{
    return digest_bytes(digest, text ? text : "", (text ? strlen(text) : 0) + 1);
}

uint64_t digest_stream(uint64_t digest, int fd)
{
    char block[1 << 16];
    for (ssize_t got; (got = read(fd, block, sizeof block)) > 0;)
        digest = digest_bytes(digest, block, (size_t)got);
    return digest;
}

const char *digest_name(struct arena *arena, uint64_t digest)
{
    return arena_printf(arena, "%016" PRIx64, digest);
}
