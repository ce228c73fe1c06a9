/* What a profile needs to know about Rust source. Pure. Lines count from 1. */
#ifndef CRITGATE_PROFILE_SOURCE_H
#define CRITGATE_PROFILE_SOURCE_H

#include "util/arena.h"

#include <stdbool.h>

/* As in a hunk's header: a range of no lines is a deletion just after line `first`. */
struct line_range {
    int first, count;
};
struct line_ranges LIST_OF(struct line_range);

bool ranges_hold(const struct line_ranges *ranges, int line);

/* Return the lines of each function with a body, and of each macro definition. An item ends at the
 * first line that ends with `}` and is indented no deeper than the item's first line. */
struct line_ranges source_items(struct arena *arena, const char *text);

/* The changed lines of the innermost item that holds `line`, or of that line alone if no item
 * does. A deletion counts as the line after it, so no range is empty. */
struct line_ranges source_edits_around(struct arena *arena, const struct line_ranges *items,
                                       const struct line_ranges *changes, int line);

/* The lines of Criterion's own source that run between starting and stopping its clock. */
struct line_ranges source_timed_lines(struct arena *arena, const char *text);

#endif
