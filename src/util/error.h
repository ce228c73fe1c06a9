/* The one error convention: a function that can fail returns false and adds to a list. */
#ifndef CRITGATE_UTIL_ERROR_H
#define CRITGATE_UTIL_ERROR_H

#include "util/arena.h"

#include <stdbool.h>

/* Where the user wrote something. A flag is its name with line 0; a default has no file. */
struct origin {
    const char *file;
    int line;
};

struct error {
    struct origin origin;
    const char *message; /* what is wrong; further lines say what to do */
    const char *output;  /* a failed program's last lines: shown, never stored. May be NULL */
};

/* Start one with `struct errors errors = {.arena = arena}`. */
struct errors {
    struct arena *arena; /* holds the messages, and nothing else: only error.c uses it */
    struct error *items;
    size_t count, capacity;
};

/* Each adds an error and returns false. */
bool fail(struct errors *errors, const char *format, ...) PRINTF_LIKE(2, 3);
bool fail_at(struct errors *errors, struct origin origin, const char *format, ...)
    PRINTF_LIKE(3, 4);

/* Gives the latest error a copy of what its program printed. */
void error_attach_output(struct errors *errors, const char *output);

/* As `quoted`, for an argument of the message about to be added. */
const char *error_quote(struct errors *errors, const char *text);

/* "FILE:LINE", the flag, or "default". */
const char *origin_text(struct arena *arena, struct origin origin);
/* The message after its origin, if it has one. */
const char *error_text(struct arena *arena, const struct error *error);

#endif
