#include "formats/causes.h"

#include "util/escape.h"
#include "util/number.h"
#include "util/terminal.h"
#include "util/text.h"

enum { MOST_SHOWN = 3 };

size_t causes_shown(const struct explanation *explanation)
{
    size_t count = explanation ? explanation->causes.count : 0;
    return count < MOST_SHOWN ? count : MOST_SHOWN;
}

static const char *place_of(struct arena *arena, const struct cause *cause)
{
    return cause->file ? origin_text(arena, (struct origin){cause->file, cause->line}) : "";
}

static const char *times_of(struct arena *arena, const struct cause *cause)
{
    return arena_printf(arena, "%s → %s", number_time(cause->base_ns).text,
                        number_time(cause->head_ns).text);
}

static const char *diff_word(const struct cause *cause)
{
    return cause->changed ? "changed" : "unchanged";
}

static const char *details_of(struct arena *arena, const struct cause *cause)
{
    struct strings parts = {0};
    PUSH(arena, &parts, times_of(arena, cause));
    if (cause->callers.count)
        PUSH(arena, &parts, arena_printf(arena, "called by %s", cause->callers.items[0]));
    if (cause->spent_in)
        PUSH(arena, &parts, arena_printf(arena, "spent in %s", cause->spent_in));
    return strings_join(arena, &parts, ", ");
}

struct strings cause_lines(struct arena *arena, const struct explanation *explanation,
                           const char *fold)
{
    struct strings lines = {0};
    for (size_t i = 0; i < causes_shown(explanation); i++) {
        const struct cause *cause = &explanation->causes.items[i];
        const char *name =
            arena_printf(arena, "cause: %s (%s%s%s)", cause->function, place_of(arena, cause),
                         cause->file ? ", " : "", diff_word(cause));
        PUSH(arena, &lines,
             arena_printf(arena, "%s%s%s", escape_text(arena, ESCAPE_LOG, name), fold,
                          escape_text(arena, ESCAPE_LOG, details_of(arena, cause))));
    }
    if (explanation && explanation->why_none)
        PUSH(arena, &lines,
             arena_printf(arena, "no cause: %s",
                          escape_text(arena, ESCAPE_LOG, explanation->why_none)));
    return lines;
}

struct grid causes_grid(struct arena *arena, const struct explanation *explanation)
{
    static const struct column columns[] = {
        {"Cause", COLUMN_NAME, false, 0},     {"Where", COLUMN_NAME, false, 0},
        {"Diff", COLUMN_TEXT, false, 0},      {"Old → new", COLUMN_TEXT, false, 0},
        {"Called by", COLUMN_NAME, false, 0}, {"Spent in", COLUMN_NAME, false, 0}};
    struct grid grid = {0};
    for (size_t c = 0; c < COUNT_OF(columns); c++)
        PUSH(arena, &grid.columns, columns[c]);
    for (size_t i = 0; i < causes_shown(explanation); i++) {
        const struct cause *cause = &explanation->causes.items[i];
        const char **cells = grid_add_row(arena, &grid, TONE_PLAIN);
        *cells++ = cause->function;
        *cells++ = place_of(arena, cause);
        *cells++ = diff_word(cause);
        *cells++ = times_of(arena, cause);
        *cells++ = cause->callers.count ? cause->callers.items[0] : "";
        *cells = cause->spent_in ? cause->spent_in : "";
    }
    return grid;
}

void print_causes(const struct view *view, const char *indent,
                  const struct explanation *explanation)
{
    if (!explanation)
        return;
    const char *later = arena_printf(view->arena, "%s       ", indent);
    struct strings lines = cause_lines(view->arena, explanation, view->width ? "\n" : ": ");
    for (size_t i = 0; i < lines.count; i++)
        terminal_write(view->out, view->width, indent, later, lines.items[i]);
}
