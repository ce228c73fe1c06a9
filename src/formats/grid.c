#include "formats/grid.h"

#include "util/escape.h"
#include "util/map.h"
#include "util/terminal.h"
#include "util/text.h"

#include <stdint.h>
#include <string.h>

enum { GAP = 2, FAIR_NAME_WIDTH = 18, LEAST_NAME_WIDTH = 8 };

const char **grid_add_row(struct arena *arena, struct grid *grid, enum tone tone)
{
    const char **cells = NEW(arena, const char *, grid->columns.count);
    for (size_t c = 0; c < grid->columns.count; c++)
        cells[c] = "";
    PUSH(arena, &grid->rows, (struct grid_row){.tone = tone, .cells = cells});
    return cells;
}

static bool is_users(const struct column *column)
{
    return column->kind == COLUMN_NAME || column->kind == COLUMN_PROSE;
}

static const char *shown(struct arena *arena, const struct column *column, const char *cell)
{
    /* A number may end in a unit that the user named. */
    return column->kind == COLUMN_TEXT ? cell : escape_text(arena, ESCAPE_LOG, cell);
}

static size_t *natural_widths(struct arena *arena, const struct grid *grid)
{
    struct arena scratch = {0};
    size_t *widths = NEW(arena, size_t, grid->columns.count);
    for (size_t c = 0; c < grid->columns.count; c++) {
        const struct column *column = &grid->columns.items[c];
        for (size_t r = 0; r < grid->rows.count; r++) {
            size_t width = display_width(shown(&scratch, column, grid->rows.items[r].cells[c]));
            arena_reset(&scratch);
            widths[c] = width > widths[c] ? width : widths[c];
        }
        size_t title = display_width(escape_text(arena, ESCAPE_LOG, column->title));
        widths[c] = widths[c] && title > widths[c] ? title : widths[c];
    }
    arena_free(&scratch);
    return widths;
}

/* The width of a row, if users' text takes at most `cap` columns. */
static size_t total_width(const struct grid *grid, const size_t *widths, size_t cap)
{
    size_t total = 0;
    for (size_t c = 0; c < grid->columns.count; c++)
        if (widths[c])
            total += (total ? GAP : 0) +
                     (is_users(&grid->columns.items[c]) && widths[c] > cap ? cap : widths[c]);
    return total;
}

static bool spare_a_column(const struct grid *grid, size_t *widths)
{
    const struct column *columns = grid->columns.items;
    size_t found = SIZE_MAX;
    for (size_t c = 0; c < grid->columns.count; c++)
        if (widths[c] && columns[c].spared > (found == SIZE_MAX ? 0 : columns[found].spared))
            found = c;
    if (found != SIZE_MAX)
        widths[found] = 0;
    return found != SIZE_MAX;
}

static void shrink(const struct grid *grid, size_t *widths, size_t room, enum column_kind kind,
                   size_t least)
{
    for (size_t c = 0; c < grid->columns.count; c++) {
        size_t total = total_width(grid, widths, SIZE_MAX),
               excess = total > room ? total - room : 0;
        if (grid->columns.items[c].kind == kind && widths[c] > least)
            widths[c] = widths[c] - least > excess ? widths[c] - excess : least;
    }
}

/* The first column of that kind, or SIZE_MAX. */
static size_t column_of(const struct grid *grid, enum column_kind kind)
{
    for (size_t c = 0; c < grid->columns.count; c++)
        if (grid->columns.items[c].kind == kind)
            return c;
    return SIZE_MAX;
}

/* `room` is 0 for no limit. */
static size_t *fitted_widths(struct arena *arena, const struct grid *grid, size_t room)
{
    size_t *widths = natural_widths(arena, grid), remarks = column_of(grid, COLUMN_REMARK);
    if (!room || total_width(grid, widths, SIZE_MAX) <= room)
        return widths;
    if (remarks != SIZE_MAX)
        widths[remarks] = 0;
    while (total_width(grid, widths, FAIR_NAME_WIDTH) > room && spare_a_column(grid, widths))
        continue;
    shrink(grid, widths, room, COLUMN_PROSE, FAIR_NAME_WIDTH);
    shrink(grid, widths, room, COLUMN_NAME, LEAST_NAME_WIDTH);
    shrink(grid, widths, room, COLUMN_PROSE, LEAST_NAME_WIDTH);
    return widths;
}

/* How many bytes of a name are its group: through the last slash that has text after it. */
static size_t group_size(const char *name)
{
    size_t size = 0;
    for (const char *at = name; (at = strchr(at, '/')) && *++at;)
        size = (size_t)(at - name);
    return size;
}

static bool in_one_group(const char *a, const char *b)
{
    return group_size(a) == group_size(b) && strncmp(a, b, group_size(a)) == 0;
}

static bool has_long_group(struct arena *arena, const struct grid *grid, size_t names, size_t width)
{
    for (size_t r = 0; r < grid->rows.count; r++) {
        const char *name = grid->rows.items[r].cells[names];
        if (group_size(name) && display_width(escape_text(arena, ESCAPE_LOG, name)) > width)
            return true;
    }
    return false;
}

/* In the order of names, a/b/c parts a/a from a/d. Here it follows them. */
static void gather_groups(struct arena *arena, struct grid *grid, size_t names)
{
    struct rows LIST_OF(struct grid_row);
    struct LIST_OF(struct rows *) groups = {0};
    struct map by_name = {0};
    for (size_t r = 0; r < grid->rows.count; r++) {
        const char *name = grid->rows.items[r].cells[names];
        void **group = map_at(arena, &by_name,
                              group_size(name) ? arena_slice(arena, name, group_size(name)) : name);
        if (!*group)
            PUSH(arena, &groups, *group = NEW(arena, struct rows, 1));
        PUSH(arena, (struct rows *)*group, grid->rows.items[r]);
    }
    for (size_t g = 0, r = 0; g < groups.count; r += groups.items[g++]->count)
        memcpy(grid->rows.items + r, groups.items[g]->items,
               groups.items[g]->count * sizeof *grid->rows.items);
}

/* A name stays whole if it is short and alone in its group. */
static void take_off_groups(struct arena *arena, struct grid *grid, size_t names)
{
    const char *previous = "";
    for (size_t r = 0; r < grid->rows.count; r++) {
        struct grid_row *row = &grid->rows.items[r];
        const char *name = row->cells[names],
                   *next = r + 1 < grid->rows.count ? row[1].cells[names] : "";
        size_t size = group_size(name);
        bool first = !in_one_group(name, previous);
        previous = name;
        if (!size || (first && !in_one_group(name, next) && display_width(name) <= FAIR_NAME_WIDTH))
            continue;
        row->group = first ? arena_slice(arena, name, size) : NULL;
        row->cells[names] = arena_printf(arena, "  %s", name + size);
    }
}

/* Where the columns lie. */
struct layout {
    const struct grid *grid;
    size_t *widths;
    size_t names;      /* the column, or SIZE_MAX */
    size_t indent;     /* where that column starts */
    struct map alikes; /* from each shortened name to the name, or to `ambiguous` */
};
static char ambiguous[] = "";

static void find_alikes(struct arena *arena, struct layout *layout)
{
    for (size_t r = 0; r < layout->grid->rows.count; r++) {
        const char *name =
            escape_text(arena, ESCAPE_LOG, layout->grid->rows.items[r].cells[layout->names]);
        const char *brief = display_fit(arena, name, layout->widths[layout->names]);
        if (brief == name)
            continue;
        void **slot = map_at(arena, &layout->alikes, brief);
        *slot = !*slot || text_equal(*slot, name) ? arena_copy(arena, name) : ambiguous;
    }
}

static struct layout lay_out(const struct view *view, struct grid *grid)
{
    struct layout layout = {.grid = grid,
                            .widths = fitted_widths(view->arena, grid, view->width),
                            .names = column_of(grid, COLUMN_NAME)};
    if (layout.names == SIZE_MAX)
        return layout;
    if (has_long_group(view->arena, grid, layout.names, layout.widths[layout.names])) {
        gather_groups(view->arena, grid, layout.names);
        take_off_groups(view->arena, grid, layout.names);
        layout.widths = fitted_widths(view->arena, grid, view->width);
    }
    for (size_t c = 0; c < layout.names; c++)
        layout.indent += layout.widths[c] ? layout.widths[c] + GAP : 0;
    find_alikes(view->arena, &layout);
    return layout;
}

/* Spaces wait until text follows them, so that no line ends in any. */
static void print_cell(FILE *out, size_t *owed, const char *text, size_t width, bool right)
{
    size_t used = display_width(text), padding = width > used ? width - used : 0;
    *owed += right ? padding : 0;
    for (; *text && *owed; --*owed)
        putc_unlocked(' ', out);
    fputs(text, out);
    *owed += GAP + (right ? 0 : padding);
}

/* A name that shortens to the same text as another stays whole, and its row goes on below. */
static void print_name(FILE *out, struct arena *scratch, const struct layout *layout, size_t *owed,
                       const char *name)
{
    size_t width = layout->widths[layout->names];
    const char *brief = display_fit(scratch, name, width);
    bool whole = map_get(&layout->alikes, brief) == ambiguous;
    print_cell(out, owed, whole ? name : brief, width, false);
    if (whole) {
        fputc('\n', out);
        *owed = layout->indent + width + GAP;
    }
}

/* With no row, the titles. */
static void print_row(const struct view *view, struct arena *scratch, const struct layout *layout,
                      const struct grid_row *row)
{
    size_t owed = 0;
    for (size_t c = 0; c < layout->grid->columns.count; c++) {
        const struct column *column = &layout->grid->columns.items[c];
        size_t width = layout->widths[c];
        if (!width)
            continue;
        const char *text = row ? shown(scratch, column, row->cells[c])
                               : escape_text(scratch, ESCAPE_LOG, column->title);
        bool toned = !row || (column->toned && row->tone != TONE_PLAIN);
        if (toned)
            paint(view, row ? row->tone : TONE_QUIET);
        if (c == layout->names)
            print_name(view->out, scratch, layout, &owed, text);
        else
            print_cell(view->out, &owed,
                       is_users(column) ? display_cut(scratch, text, width) : text, width,
                       column->kind == COLUMN_NUMBER);
        if (toned)
            paint(view, TONE_PLAIN);
    }
    fputc('\n', view->out);
    arena_reset(scratch);
}

/* A line of its own, which is never cut. Nothing for no text. */
static void print_line(const struct view *view, size_t indent, enum tone tone, const char *text)
{
    if (!text || !*text)
        return;
    const char *lead = arena_printf(view->arena, "%*s", (int)indent, "");
    paint(view, tone);
    terminal_write(view->out, view->width, lead, lead, escape_text(view->arena, ESCAPE_LOG, text));
    paint(view, TONE_PLAIN);
}

void grid_print(const struct view *view, struct grid *grid)
{
    if (!grid->rows.count)
        return;
    struct arena scratch = {0};
    struct layout layout = lay_out(view, grid);
    size_t remarks = column_of(grid, COLUMN_REMARK);
    print_line(view, 0, TONE_STRONG, grid->title);
    print_row(view, &scratch, &layout, NULL);
    for (size_t r = 0; r < grid->rows.count; r++) {
        const struct grid_row *row = &grid->rows.items[r];
        print_line(view, layout.indent, TONE_STRONG, row->group);
        print_row(view, &scratch, &layout, row);
        if (remarks != SIZE_MAX && !layout.widths[remarks])
            print_line(view, layout.indent + 2 * (size_t)GAP, TONE_QUIET, row->cells[remarks]);
    }
    fputc('\n', view->out);
    arena_free(&scratch);
}
