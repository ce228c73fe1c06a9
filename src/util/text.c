#include "util/text.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

bool text_equal(const char *a, const char *b)
{
    return a == b || (a && b && strcmp(a, b) == 0);
}

bool text_starts(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

bool text_ends(const char *text, const char *suffix)
{
    size_t length = strlen(text), tail = strlen(suffix);
    return length >= tail && memcmp(text + length - tail, suffix, tail) == 0;
}

const char *plural(size_t count)
{
    return count == 1 ? "" : "s";
}

size_t text_count(const char *bytes, size_t length, char byte)
{
    size_t count = 0;
    for (size_t i = 0; i < length; i++)
        count += bytes[i] == byte;
    return count;
}

uint64_t text_hash(const char *bytes, size_t length)
{
    uint64_t hash = 0xcbf29ce484222325;
    for (size_t i = 0; i < length; i++)
        hash = (hash ^ (unsigned char)bytes[i]) * 0x100000001b3;
    return hash;
}

char *text_trim(struct arena *arena, const char *text)
{
    while (isspace((unsigned char)*text))
        text++;
    size_t length = strlen(text);
    while (length && isspace((unsigned char)text[length - 1]))
        length--;
    return arena_slice(arena, text, length);
}

struct strings text_split(struct arena *arena, const char *text, size_t length, char separator)
{
    struct strings parts = {0};
    for (size_t at = 0; at < length;) {
        const char *end = memchr(text + at, separator, length - at);
        size_t size = end ? (size_t)(end - text) - at : length - at;
        if (size)
            PUSH(arena, &parts, arena_slice(arena, text + at, size));
        at += size + 1;
    }
    return parts;
}

struct strings text_lines(struct arena *arena, const char *text)
{
    struct strings lines = {0};
    if (text_starts(text, "\xef\xbb\xbf"))
        text += 3;
    while (*(text += strspn(text, "\r\n"))) {
        size_t length = strcspn(text, "\r\n");
        PUSH(arena, &lines, arena_slice(arena, text, length));
        text += length;
    }
    return lines;
}

size_t strings_find(const struct strings *list, const char *text)
{
    size_t at = 0;
    while (at < list->count && !text_equal(list->items[at], text))
        at++;
    return at;
}

bool strings_contain(const struct strings *list, const char *text)
{
    return strings_find(list, text) < list->count;
}

void strings_append(struct arena *arena, struct strings *list, const struct strings *more)
{
    for (size_t i = 0; i < more->count; i++)
        PUSH(arena, list, more->items[i]);
}

int text_order(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

void strings_sort_unique(struct strings *list)
{
    SORT(list, text_order);
    size_t kept = 0;
    for (size_t i = 0; i < list->count; i++)
        if (!kept || !text_equal(list->items[kept - 1], list->items[i]))
            list->items[kept++] = list->items[i];
    list->count = kept;
}

const char *strings_join(struct arena *arena, const struct strings *list, const char *separator)
{
    size_t size = 1;
    for (size_t i = 0; i < list->count; i++)
        size += strlen(list->items[i]) + strlen(separator);
    char *text = NEW(arena, char, size), *end = text;
    for (size_t i = 0; i < list->count; i++)
        end = stpcpy(stpcpy(end, i ? separator : ""), list->items[i]);
    return text;
}

FILE *draft_open(struct draft *draft)
{
    draft->stream = open_memstream(&draft->bytes, &draft->length);
    if (!draft->stream)
        out_of_memory();
    return draft->stream;
}

char *draft_close(struct arena *arena, struct draft *draft)
{
    if (ferror(draft->stream) || fclose(draft->stream) != 0)
        out_of_memory();
    char *text = arena_slice(arena, draft->bytes, draft->length);
    free(draft->bytes);
    return text;
}
