/* Matching benchmark names. In a pattern only `*` is special, and it matches any text. */
#ifndef CRITGATE_GATE_PATTERN_H
#define CRITGATE_GATE_PATTERN_H

#include <stdbool.h>
#include <stddef.h>

bool pattern_matches(const char *pattern, const char *name);
/* `bare_name` may be NULL. */
bool pattern_matches_either(const char *pattern, const char *name, const char *bare_name);
/* Higher for the pattern that wins: an exact name, then more literal text. */
size_t pattern_rank(const char *pattern);

#endif
