/* Sentences within a terminal's width. */
#ifndef CRITGATE_UTIL_TERMINAL_H
#define CRITGATE_UTIL_TERMINAL_H

#include <stdio.h>

/* 0 if the descriptor is no terminal. */
size_t terminal_columns(int fd);

/* Writes the text's lines, the first after `first` and the rest after `later`. One that is longer
 * than `width` is broken between words, unless that is 0. */
void terminal_write(FILE *out, size_t width, const char *first, const char *later,
                    const char *text);

#endif
