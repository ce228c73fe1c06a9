/* jansson with its traps covered. Values live in an arena, so nothing is reference counted. */
#ifndef CRITGATE_UTIL_JSON_H
#define CRITGATE_UTIL_JSON_H

#include "util/arena.h"

#include <jansson.h>
#include <stdbool.h>
#include <stdio.h>

/* Call once, before any thread starts. */
void json_setup(void);

/* Make jansson's constructors allocate from arena on this thread, until the next call or parse. */
void json_use_arena(struct arena *arena);

/* Parses a whole text into `arena`. On NULL, `*flaw` is worded to follow the file's name. */
json_t *json_parse(struct arena *arena, const char *bytes, size_t size, const char **flaw);
/* Parse like json_parse, with jansson's decoding flags, such as JSON_ALLOW_NUL. */
json_t *json_parse_with_flags(struct arena *arena, const char *bytes, size_t size, size_t flags,
                              const char **flaw);

/* Parses a text that is an object, but hands each item of the array `key` to `take` and leaves that
 * array empty. An item lives only for the call. NULL if the text is anything else, or is not sound:
 * json_parse then reads it, or says what is wrong. */
json_t *json_parse_apart(struct arena *arena, const char *bytes, size_t size, const char *key,
                         void (*take)(const json_t *item, void *context), void *context);

/* A member's number, or NAN for anything else: never the 0 that would pass a gate. */
double json_number_at(const json_t *object, const char *key);
/* A member that is a count up to `most`; anything else is `unset`. */
size_t json_count_at(const json_t *object, const char *key, size_t most, size_t unset);
bool json_true_at(const json_t *object, const char *key);
/* A member's string, or NULL. */
const char *json_text_at(const json_t *object, const char *key);
/* A copy of a member's string that outlives the parsed value, or NULL. */
const char *json_copy_at(struct arena *arena, const json_t *object, const char *key);
/* Copies of the strings in a member's array. */
struct strings json_strings_at(struct arena *arena, const json_t *object, const char *key);

/* Writes JSON as it goes, so that a large report needs no tree in memory. */
struct json_writer {
    FILE *out;
    int wrap_depth; /* members this deep or less begin a line */
    int depth;
    bool has_members; /* whether the open object or array needs a comma next */
};
/* `key` is NULL inside an array and at the top. `bracket` is one of {[ to open, }] to close. */
void json_open(struct json_writer *writer, const char *key, char bracket);
void json_close(struct json_writer *writer, char bracket);
/* NULL and NAN are written as null, and INFINITY as "Infinity". Numbers keep 15 significant digits.
 */
void json_put_text(struct json_writer *writer, const char *key, const char *text);
void json_put_number(struct json_writer *writer, const char *key, double number);
void json_put_bool(struct json_writer *writer, const char *key, bool value);
void json_put_strings(struct json_writer *writer, const char *key, const struct strings *list);

#endif
