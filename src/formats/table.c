/* Aligned columns for a terminal. */
#include "formats/causes.h"
#include "formats/order.h"

#include "util/escape.h"
#include "util/number.h"
#include "util/terminal.h"
#include "util/text.h"

#include <string.h>

enum { MARK, NAME, TIMES, CHANGE, BOUNDS, BAR, LIMIT, THROUGHPUT, REASON, COLUMNS };
enum { ROOMY_WIDTH = 120, ROOMY_PART = 8, NARROW_PART = 4, MOST_UNFOLDED_ROWS = 24 };
static const char same_code[] = "same code";

/* The bar has three equal parts: faster, within the limit, and over it. */
static const char *bar_of(struct arena *arena, const struct row *row, int part)
{
    struct interval change = row->change_percent;
    if (isnan(change.estimate))
        return "";
    double scale = part / fmax(row->limit_percent, 0.5), last = 3 * part;
    int zero = part, limit = part + (int)lround(row->limit_percent * scale);
    double centre = part + change.estimate * scale;
    long from = lround(fmin(fmax(part + change.lower * scale, 0), last));
    long to = lround(fmin(fmax(part + change.upper * scale, 0), last));
    long point = lround(fmin(fmax(centre, 0), last));
    char *bar = arena_bytes(arena, 3 * (3 * (size_t)part + 1) + 1), *end = bar;
    for (int at = 0; at <= 3 * part; at++) {
        bool inside = at >= from && at <= to;
        const char *glyph = at == limit  ? (inside ? "╋" : "┃")
                            : at == zero ? (inside ? "┿" : "│")
                            : inside     ? "━"
                                         : " ";
        if (at == point)
            glyph = centre < -0.5 ? "◀" : centre > last + 0.5 ? "▶" : "●";
        end = stpcpy(end, glyph);
    }
    while (end[-1] == ' ')
        *--end = '\0';
    return bar;
}

static const char *compact_bounds(struct arena *arena, struct interval change)
{
    if (isnan(change.estimate))
        return "";
    struct numeral lower = number_fixed(change.lower, 1), upper = number_fixed(change.upper, 1);
    return strings_join(arena,
                        &STRINGS(*lower.text == '-' ? "" : "+", lower.text, "…",
                                 *upper.text == '-' ? "" : "+", upper.text),
                        "");
}

/* The limits of the rows, if they are all the same; else NULL. */
static const char *shared_limits(struct arena *arena, const struct report *report)
{
    struct arena scratch = {0};
    const char *shared = report->rows.count > 1 ? limits_text(arena, report->rows.items) : NULL;
    for (size_t i = 1; shared && i < report->rows.count; i++) {
        shared = text_equal(shared, limits_text(&scratch, &report->rows.items[i])) ? shared : NULL;
        arena_reset(&scratch);
    }
    arena_free(&scratch);
    return shared;
}

static bool heading_has_limit(const struct facts *heading, const char *limit)
{
    for (size_t i = 0; i < heading->count; i++)
        if (text_equal(heading->items[i].label, "limit"))
            return text_starts(heading->items[i].text, limit);
    return false;
}

/* The reasons that every row gives, which the table says once. */
static struct strings shared_reasons(struct arena *arena, const struct report *report)
{
    struct strings shared = {0};
    for (size_t r = 0; report->rows.count > 1 && r < report->rows.items[0].reasons.count; r++) {
        const char *reason = report->rows.items[0].reasons.items[r];
        bool everywhere = !text_equal(reason, same_code);
        for (size_t i = 1; everywhere && i < report->rows.count; i++)
            everywhere = strings_contain(&report->rows.items[i].reasons, reason);
        if (everywhere)
            PUSH(arena, &shared, reason);
    }
    return shared;
}

/* The other reasons, but for the one that stands in place of the bar. */
static struct strings own_reasons(struct arena *arena, const struct row *row,
                                  const struct strings *shared)
{
    struct strings reasons = {0};
    for (size_t i = 0; i < row->reasons.count; i++)
        if (!text_equal(row->reasons.items[i], same_code) &&
            !strings_contain(shared, row->reasons.items[i]))
            PUSH(arena, &reasons, row->reasons.items[i]);
    return reasons;
}

/* A passing row stays if it has more to say, or is surely faster by as much as its limit. */
static bool is_folded(const struct view *view, const struct report *report, const struct row *row)
{
    return !view->all_rows && report->rows.count > MOST_UNFOLDED_ROWS &&
           row->status == STATUS_PASS && !row->comparison->explanation &&
           row->reasons.count <= (size_t)row->comparison->same_code &&
           !(row->change_percent.upper < -row->limit_percent);
}

static void fill_cells(struct arena *arena, const char **cells, const struct row *row, bool roomy)
{
    bool compared = !isnan(row->change_percent.estimate);
    cells[MARK] = status_marks[row->status];
    cells[NAME] = row->comparison->name;
    cells[TIMES] = times_text(arena, row_reading(row));
    cells[CHANGE] =
        compared ? arena_copy(arena, number_change(row->change_percent.estimate).text) : "";
    cells[BOUNDS] = (roomy ? bounds_text : compact_bounds)(arena, row->change_percent);
    cells[BAR] = strings_contain(&row->reasons, same_code) ? same_code
                 : compared ? bar_of(arena, row, roomy ? ROOMY_PART : NARROW_PART)
                            : status_names[row->status];
    cells[THROUGHPUT] = throughput_text(arena, row);
}

static struct grid grid_of(const struct view *view, const struct report *report, bool with_limits,
                           const struct strings *shared)
{
    struct arena *arena = view->arena;
    bool roomy = !view->width || view->width >= ROOMY_WIDTH;
    int part = roomy ? ROOMY_PART : NARROW_PART;
    const struct column columns[COLUMNS] = {
        [MARK] = {"", COLUMN_TEXT, true, 0},
        [NAME] = {"benchmark", COLUMN_NAME, false, 0},
        [TIMES] = {"old → new", COLUMN_NUMBER, false, 0},
        [CHANGE] = {"change", COLUMN_NUMBER, true, 0},
        [BOUNDS] = {"interval", COLUMN_NUMBER, false, 2},
        [BAR] = {arena_printf(arena, "%*s0%*slimit", part, "", part - 1, ""), COLUMN_TEXT, true, 1},
        [LIMIT] = {"limit", COLUMN_NUMBER, false, 4},
        [THROUGHPUT] = {"throughput", COLUMN_NUMBER, false, 3},
        [REASON] = {"note", COLUMN_REMARK, false, 0},
    };
    struct grid grid = {0};
    for (size_t c = 0; c < COLUMNS; c++)
        PUSH(arena, &grid.columns, columns[c]);
    const struct row **rows = rows_by_name(arena, report);
    for (size_t i = 0; i < report->rows.count; i++) {
        if (is_folded(view, report, rows[i]))
            continue;
        const char **cells = grid_add_row(arena, &grid, row_tone(rows[i]));
        fill_cells(arena, cells, rows[i], roomy);
        cells[LIMIT] = with_limits ? limits_text(arena, rows[i]) : "";
        struct strings reasons = own_reasons(arena, rows[i], shared);
        if (reasons.count && !row_blocks(rows[i]))
            cells[REASON] = strings_join(arena, &reasons, "; ");
    }
    return grid;
}

static void print_folded(const struct view *view, const struct report *report)
{
    size_t folded = 0, unchanged = 0;
    double least = NAN, most = NAN;
    struct strings kinds = {0};
    for (size_t i = 0; i < report->rows.count; i++) {
        const struct row *row = &report->rows.items[i];
        if (!is_folded(view, report, row))
            continue;
        folded++;
        unchanged += row->comparison->same_code;
        least = fmin(least, row->change_percent.estimate);
        most = fmax(most, row->change_percent.estimate);
    }
    if (!folded)
        return;
    if (unchanged)
        PUSH(view->arena, &kinds, arena_printf(view->arena, "%zu %s", unchanged, same_code));
    if (folded > unchanged)
        PUSH(view->arena, &kinds,
             arena_printf(view->arena, "%zu from %s to %s", folded - unchanged,
                          number_change(least).text, number_change(most).text));
    paint(view, TONE_GOOD);
    fputs(status_marks[STATUS_PASS], view->out);
    paint(view, TONE_PLAIN);
    fprintf(view->out, "  folded: %s; --all-rows lists them\n\n",
            strings_join(view->arena, &kinds, ", "));
}

static void print_in_full(const struct view *view, const struct row *row)
{
    const char *change = change_text(view->arena, row->change_percent);
    paint(view, row_tone(row));
    fprintf(view->out, "%s ", status_marks[row->status]);
    escape_write(view->out, ESCAPE_LOG, row->comparison->name);
    paint(view, TONE_PLAIN);
    fprintf(view->out, ": %s\n", *change ? change : status_names[row->status]);
    for (size_t i = 0; i < row->reasons.count; i++)
        terminal_write(view->out, view->width, "    ", "      ",
                       escape_text(view->arena, ESCAPE_LOG, row->reasons.items[i]));
    print_causes(view, "    ", row->comparison->explanation);
}

void table_report(const struct view *view, const struct report *report)
{
    const char *limit = shared_limits(view->arena, report);
    struct strings shared = shared_reasons(view->arena, report);
    struct grid grid = grid_of(view, report, !limit, &shared);
    const struct row **worst = rows_by_severity(view->arena, report);
    bool repeated = false;
    if (limit && !heading_has_limit(&report->heading, limit))
        grid.title = arena_printf(view->arena, "Every limit is %s", limit);
    print_heading(view, report_kind_names[report->kind], &report->heading);
    grid_print(view, &grid);
    for (size_t i = 0; i < shared.count; i++)
        terminal_write(view->out, view->width, "Every row: ", "  ",
                       escape_text(view->arena, ESCAPE_LOG, shared.items[i]));
    fputs(shared.count ? "\n" : "", view->out);
    print_folded(view, report);
    for (size_t i = 0; i < report->rows.count; i++)
        if (row_blocks(worst[i]) || worst[i]->comparison->explanation) {
            print_in_full(view, worst[i]);
            repeated = true;
        }
    fputs(repeated ? "\n" : "", view->out);
    print_closing(view, report);
}

void table_trends(const struct view *view, const struct trends *trends)
{
    /* A revision takes about 36 columns, and each figure 12. */
    size_t across = view->width > 48 ? (view->width - 36) / 12 : view->width ? 1 : 8;
    struct grids grids = trends_grids(view->arena, trends_by_name(view->arena, trends), across);
    print_heading(view, report_kind_names[trends->kind], &trends->heading);
    for (size_t i = 0; i < grids.count; i++)
        grid_print(view, &grids.items[i]);
    if (trends->explanation) {
        fprintf(view->out, "Causes in %s\n",
                escape_text(view->arena, ESCAPE_LOG, trends->explained));
        print_causes(view, "    ", trends->explanation);
        fputc('\n', view->out);
    }
    fprintf(view->out, "%s\n", trends_tally(view->arena, trends));
    print_notes(view, &trends->notes);
    if (!view->errors_elsewhere)
        print_errors(view, "error", &trends->errors);
}

void plain_trends(const struct view *view, const struct trends *trends)
{
    struct view unfitted = view_unfitted(view);
    table_trends(&unfitted, trends);
}
