#include "gate/pattern.h"

#include <stdint.h>
#include <string.h>

bool pattern_matches(const char *pattern, const char *name)
{
    const char *after_star = NULL, *retry = NULL;
    while (*name) {
        if (*pattern == '*') {
            after_star = ++pattern;
            retry = name;
        } else if (*pattern == *name) {
            pattern++;
            name++;
        } else if (after_star) {
            /* Only the latest star needs to take more text, so stars never multiply the work. */
            pattern = after_star;
            name = ++retry;
        } else {
            return false;
        }
    }
    return pattern[strspn(pattern, "*")] == '\0';
}

bool pattern_matches_either(const char *pattern, const char *name, const char *bare_name)
{
    return pattern_matches(pattern, name) || (bare_name && pattern_matches(pattern, bare_name));
}

size_t pattern_rank(const char *pattern)
{
    size_t literal = 0;
    for (const char *at = pattern; *at; at++)
        literal += *at != '*';
    return pattern[literal] ? literal : SIZE_MAX / 2 + literal;
}
