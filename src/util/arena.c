#include "util/arena.h"

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Sanitizer builds set this to 0, which gives every allocation its own guarded block. */
#ifndef ARENA_CHUNK_BYTES
#define ARENA_CHUNK_BYTES 65536
#endif

enum { ALIGNMENT = 8 };

struct arena_chunk {
    struct arena_chunk *older;
    size_t size;
    _Alignas(ALIGNMENT) char bytes[];
};

_Noreturn void out_of_memory(void)
{
    fputs("critgate: out of memory\n", stderr);
    _Exit(2);
}

static char *add_chunk(struct arena *arena, size_t size)
{
    struct arena_chunk *chunk = malloc(sizeof *chunk + size);
    if (!chunk)
        out_of_memory();
    chunk->older = arena->chunks;
    chunk->size = size;
    arena->chunks = chunk;
    return chunk->bytes;
}

void *arena_bytes(struct arena *arena, size_t size)
{
    if (size > SIZE_MAX / 2)
        out_of_memory();
    if (size * 2 + 1 > ARENA_CHUNK_BYTES)
        return add_chunk(arena, size);
    size = (size + ALIGNMENT - 1) & ~(size_t)(ALIGNMENT - 1);
    if (size >= arena->left) {
        arena->next = add_chunk(arena, ARENA_CHUNK_BYTES);
        arena->left = ARENA_CHUNK_BYTES;
    }
    char *bytes = arena->next;
    arena->next += size;
    arena->left -= size;
    return bytes;
}

void *arena_array(struct arena *arena, size_t count, size_t size)
{
    if (count > SIZE_MAX / size)
        out_of_memory();
    return memset(arena_bytes(arena, count * size), 0, count * size);
}

char *arena_slice(struct arena *arena, const char *text, size_t length)
{
    char *copy = arena_bytes(arena, length + 1);
    memcpy(copy, text, length);
    copy[length] = '\0';
    return copy;
}

char *arena_copy(struct arena *arena, const char *text)
{
    return text ? arena_slice(arena, text, strlen(text)) : NULL;
}

char *arena_vprintf(struct arena *arena, const char *format, va_list args)
{
    char small[256];
    va_list again;
    va_copy(again, args);
    int length = vsnprintf(small, sizeof small, format, args);
    if (length < 0)
        out_of_memory();
    size_t size = (size_t)length + 1;
    char *text = arena_bytes(arena, size);
    if (size <= sizeof small)
        memcpy(text, small, size);
    else
        vsnprintf(text, size, format, again);
    va_end(again);
    return text;
}

char *arena_printf(struct arena *arena, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    char *text = arena_vprintf(arena, format, args);
    va_end(args);
    return text;
}

void arena_adopt(struct arena *arena, struct arena *other)
{
    struct arena_chunk **end = &other->chunks;
    while (*end)
        end = &(*end)->older;
    *end = arena->chunks;
    arena->chunks = other->chunks;
    *other = (struct arena){0};
}

void arena_reset(struct arena *arena)
{
    struct arena_chunk *kept = arena->chunks;
    if (!kept || kept->size != ARENA_CHUNK_BYTES) {
        arena_free(arena);
        return;
    }
    arena->chunks = kept->older;
    arena_free(arena);
    kept->older = NULL;
    *arena = (struct arena){.chunks = kept, .next = kept->bytes, .left = kept->size};
}

void arena_free(struct arena *arena)
{
    for (struct arena_chunk *chunk = arena->chunks, *older; chunk; chunk = older) {
        older = chunk->older;
        free(chunk);
    }
    *arena = (struct arena){0};
}

void *arena_grow(struct arena *arena, void *items, size_t count, size_t *capacity, size_t size)
{
    if (count < *capacity)
        return items;
    *capacity = count ? count * 2 : 2;
    void *larger = arena_bytes(arena, *capacity * size);
    return count ? memcpy(larger, items, count * size) : larger;
}

void sort_items(void *items, size_t count, size_t size, int (*order)(const void *, const void *))
{
    if (count > 1)
        qsort(items, count, size, order);
}
