#include "profile/source.h"

#include "util/text.h"

#include <ctype.h>
#include <string.h>

static bool holds(struct line_range range, int line)
{
    return line >= range.first && line - range.first < range.count;
}

bool ranges_hold(const struct line_ranges *ranges, int line)
{
    for (size_t i = 0; i < ranges->count; i++)
        if (holds(ranges->items[i], line))
            return true;
    return false;
}

/* Return the lines of text. Unlike text_lines, keep empty ones, so that indexes are line numbers.
 */
static struct strings split_lines(struct arena *arena, const char *text)
{
    struct strings lines = {0};
    for (char *rest = arena_copy(arena, text); rest;)
        PUSH(arena, &lines, strsep(&rest, "\n"));
    return lines;
}

/* Return whether line starts a function or a macro_rules! definition, outside a comment. */
static bool starts_item(const char *line)
{
    size_t prefix_length = strcspn(line, "/*{");
    for (size_t i = 0; i < prefix_length; i++)
        if ((i == 0 || isspace((unsigned char)line[i - 1])) &&
            (text_starts(line + i, "fn ") || text_starts(line + i, "macro_rules!")))
            return true;
    return false;
}

/* Return the last character of line before any whitespace and `//` comment, or '\0'. */
static char get_last_code_character(const char *line)
{
    const char *comment = strstr(line, " //");
    size_t length = comment ? (size_t)(comment - line) : strlen(line);
    while (length && isspace((unsigned char)line[length - 1]))
        length--;
    return (char)(length ? line[length - 1] : '\0');
}

struct open_item {
    int first_line;
    size_t indent;
};

struct line_ranges source_items(struct arena *arena, const char *text)
{
    struct line_ranges items = {0};
    struct LIST_OF(struct open_item) open = {0};
    struct strings lines = split_lines(arena, text);
    for (size_t i = 0; i < lines.count; i++) {
        int line = (int)i + 1;
        size_t indent = strspn(lines.items[i], " \t");
        if (starts_item(lines.items[i]))
            PUSH(arena, &open, (struct open_item){line, indent});
        char last = get_last_code_character(lines.items[i]);
        while (open.count && (last == '}' || last == ';') &&
               indent <= open.items[open.count - 1].indent) {
            open.count--;
            int first = open.items[open.count].first_line;
            if (last == '}')
                PUSH(arena, &items, (struct line_range){first, line - first + 1});
        }
    }
    return items;
}

/* An item is listed when it ends, so an inner one comes before those around it. */
static struct line_range item_around(const struct line_ranges *items, int line)
{
    for (size_t i = 0; i < items->count; i++)
        if (holds(items->items[i], line))
            return items->items[i];
    return (struct line_range){line, 1};
}

struct line_ranges source_edits_around(struct arena *arena, const struct line_ranges *items,
                                       const struct line_ranges *changes, int line)
{
    struct line_ranges edits = {0};
    struct line_range item = item_around(items, line);
    for (size_t i = 0; i < changes->count; i++) {
        struct line_range change = changes->items[i];
        if (!change.count && holds(item, change.first))
            change = (struct line_range){change.first + 1, 1};
        int first = change.first > item.first ? change.first : item.first;
        long end = (long)change.first + change.count, item_end = (long)item.first + item.count;
        long count = (end < item_end ? end : item_end) - first;
        if (count > 0)
            PUSH(arena, &edits, (struct line_range){first, (int)count});
    }
    return edits;
}

struct line_ranges source_timed_lines(struct arena *arena, const char *text)
{
    struct line_ranges timed = {0};
    struct strings lines = split_lines(arena, text);
    int start = 0;
    for (size_t i = 0; i < lines.count; i++) {
        int line = (int)i + 1;
        if (strstr(lines.items[i], "measurement.start("))
            start = line;
        if (start && strstr(lines.items[i], "measurement.end(")) {
            PUSH(arena, &timed, (struct line_range){start + 1, line - start - 1});
            start = 0;
        }
    }
    return timed;
}
