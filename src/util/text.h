/* Strings and lists of strings. */
#ifndef CRITGATE_UTIL_TEXT_H
#define CRITGATE_UTIL_TEXT_H

#include "util/arena.h"

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

/* Equality, where NULL equals only NULL. */
bool text_equal(const char *a, const char *b);
bool text_starts(const char *text, const char *prefix);
bool text_ends(const char *text, const char *suffix);
/* "" for one and "s" for any other count. */
const char *plural(size_t count);
/* How many times a byte occurs. */
size_t text_count(const char *bytes, size_t length, char byte);
/* FNV-1a. */
uint64_t text_hash(const char *bytes, size_t length);

/* A copy without the white space at either end. */
char *text_trim(struct arena *arena, const char *text);
/* The parts between separators, empty ones left out. `length` lets the separator be NUL. */
struct strings text_split(struct arena *arena, const char *text, size_t length, char separator);
/* The non-empty lines, ended by LF or CRLF, after any byte order mark. */
struct strings text_lines(struct arena *arena, const char *text);

/* Where `text` first is in a list, or the list's count. */
size_t strings_find(const struct strings *list, const char *text);
bool strings_contain(const struct strings *list, const char *text);
void strings_append(struct arena *arena, struct strings *list, const struct strings *more);
/* For SORT, by bytes: of strings, or of structs whose first member is the string to go by. */
int text_order(const void *a, const void *b);
/* Sorts by bytes and drops repeats. */
void strings_sort_unique(struct strings *list);
const char *strings_join(struct arena *arena, const struct strings *list, const char *separator);

/* A list of the arguments, alive until the end of the enclosing block. */
#define STRINGS(...)                                                                               \
    ((struct strings){.items = (const char *[]){__VA_ARGS__},                                      \
                      .count = sizeof((const char *[]){__VA_ARGS__}) / sizeof(char *)})

/* Builds a string by printing to the stream that draft_open returns. */
struct draft {
    FILE *stream;
    char *bytes;
    size_t length;
};
FILE *draft_open(struct draft *draft);
/* Closes the stream, and returns what was printed; `draft->length` is its size. */
char *draft_close(struct arena *arena, struct draft *draft);

#endif
