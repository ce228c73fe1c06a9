/* Users' text, written so that it stays text wherever it lands. */
#ifndef CRITGATE_UTIL_ESCAPE_H
#define CRITGATE_UTIL_ESCAPE_H

#include "util/arena.h"

#include <stdio.h>

/* In each, invalid UTF-8 and control characters become visible escapes such as \x1b. */
enum escape {
    ESCAPE_LOG,      /* one line of a terminal or CI log: never a workflow command */
    ESCAPE_LINES,    /* the same, keeping line breaks */
    ESCAPE_HTML,     /* element content or a quoted attribute */
    ESCAPE_XML,      /* the same, with line breaks and tabs as character references */
    ESCAPE_MARKDOWN, /* prose, or a table's cell */
    ESCAPE_CODE,     /* a Markdown code span in a table's cell, with its backticks */
    ESCAPE_CSV,      /* a field, with its quotes: never a formula */
    ESCAPE_WORKFLOW, /* a GitHub workflow command's message */
    ESCAPE_PROPERTY, /* a GitHub workflow command's property */
    ESCAPE_YAML,     /* a double-quoted scalar, with its quotes */
    ESCAPE_JSON,     /* a string, with its quotes, that reads back as the same text */
    ESCAPE_COUNT,
};

void escape_write(FILE *out, enum escape how, const char *text);
/* The same, between two pieces of our own text. */
void escape_between(FILE *out, enum escape how, const char *before, const char *text,
                    const char *after);
const char *escape_text(struct arena *arena, enum escape how, const char *text);

/* Text for a message: on one line, in single quotes, and cut short if it is very long. */
const char *quoted(struct arena *arena, const char *text);
/* A key of a YAML mapping in block style, through its colon and the end of that line. */
void escape_yaml_key(FILE *out, int indent, const char *key);
/* One word of a POSIX shell command. */
const char *shell_word(struct arena *arena, const char *text);
/* A Rust regex that matches the text literally. */
const char *regex_literal(struct arena *arena, const char *text);

/* Terminal columns that the text takes. */
size_t display_width(const char *text);
/* The text in at most `width` columns, with an ellipsis in place of its middle. */
const char *display_fit(struct arena *arena, const char *text, size_t width);
/* The same with the ellipsis at the end, for a sentence. */
const char *display_cut(struct arena *arena, const char *text, size_t width);

#endif
