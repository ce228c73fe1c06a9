/* GitHub-flavoured Markdown, for a comment or a job's summary. */
#include "formats/causes.h"
#include "formats/order.h"

#include "util/escape.h"
#include "util/number.h"
#include "util/text.h"

#include <string.h>

/* A comment holds 65,536 characters, and a character is at least a byte. The rest is for a
 * caller's own marker. */
enum { COMMENT_BYTES = 65000, CLOSING_BYTES = 600 };

/* Takes pieces while they fit, keeping room to say what did not. */
struct page {
    const struct view *view;
    struct draft piece;
    size_t room;
};

static struct page page_on(const struct view *view)
{
    size_t most = view->max_bytes ? view->max_bytes : COMMENT_BYTES;
    return (struct page){.view = view, .room = most > CLOSING_BYTES ? most - CLOSING_BYTES : 0};
}

static FILE *begin(struct page *page)
{
    return draft_open(&page->piece);
}

static bool place(struct page *page)
{
    const char *text = draft_close(page->view->arena, &page->piece);
    if (page->piece.length > page->room)
        return false;
    page->room -= page->piece.length;
    fputs(text, page->view->out);
    return true;
}

static void write_title(struct page *page, enum result result, const char *title, const char *tally,
                        const struct facts *heading)
{
    static const char *const icons[RESULT_COUNT] = {"✅", "❌", "⚠️"};
    FILE *out = begin(page);
    fprintf(out, "## %s critgate%s\n\n**%s**\n\n", icons[result], title, tally);
    for (size_t i = 0; i < heading->count; i++) {
        escape_write(out, ESCAPE_MARKDOWN, heading->items[i].label);
        escape_between(out, ESCAPE_MARKDOWN, ": ",
                       display_fit(page->view->arena, heading->items[i].text, 300),
                       i + 1 < heading->count ? " · " : "\n\n");
    }
    place(page);
}

/* An indented block is code, and unlike a fence nothing in it can end it. */
static bool write_block(struct page *page, const char *label, const char *text)
{
    struct strings lines = text_lines(page->view->arena, text);
    FILE *out = begin(page);
    for (size_t i = 0; i < lines.count; i++) {
        fprintf(out, "    %s%s", i ? "  " : label, i ? "" : ": ");
        escape_write(out, ESCAPE_LOG, lines.items[i]);
        fputc('\n', out);
    }
    fputc('\n', out);
    return place(page);
}

static void write_errors(struct page *page, const struct errors *errors)
{
    size_t shown = 0, kept = page->room / 2;
    page->room -= kept;
    while (shown < errors->count &&
           write_block(page, "error", error_text(page->view->arena, &errors->items[shown])))
        shown++;
    page->room += kept;
    if (shown < errors->count)
        fprintf(page->view->out, "_%zu more errors are left out to fit._\n\n",
                errors->count - shown);
}

static void write_notes(struct page *page, const struct strings *notes)
{
    size_t kept = page->room - page->room / 8;
    page->room -= kept;
    for (size_t i = 0; i < notes->count && write_block(page, "note", notes->items[i]);)
        i++;
    page->room += kept;
}

static bool write_row(struct page *page, const struct row *row)
{
    static const char *const icons[] = {
        [TONE_BAD] = "❌", [TONE_WARN] = "🟡", [TONE_GOOD] = "✅", [TONE_QUIET] = "⚪"};
    struct arena *arena = page->view->arena;
    const char *strong = row_blocks(row) && !isnan(row->change_percent.estimate) ? "**" : "";
    FILE *out = begin(page);
    fprintf(out, "| %s %s | ", icons[row_tone(row)], status_names[row->status]);
    escape_write(out, ESCAPE_CODE, row->comparison->name);
    fprintf(out, " | %s | %s%s%s | %s | %s | ",
            escape_text(arena, ESCAPE_MARKDOWN, times_text(arena, row_reading(row))), strong,
            isnan(row->change_percent.estimate) ? ""
                                                : number_change(row->change_percent.estimate).text,
            strong, bounds_text(arena, row->change_percent),
            escape_text(arena, ESCAPE_MARKDOWN, limits_text(arena, row)));
    escape_write(out, ESCAPE_MARKDOWN,
                 row->reasons.count ? strings_join(arena, &row->reasons, "; ")
                                    : throughput_text(arena, row));
    fputs(" |\n", out);
    return place(page);
}

/* Returns how many rows fitted. */
static size_t write_rows(struct page *page, const struct row *const *rows, size_t count)
{
    size_t shown = 0;
    if (!count)
        return 0;
    fputs("| Status | Benchmark | Old → new | Change | Interval | Limit | Note |\n"
          "|:--|:--|--:|--:|--:|--:|:--|\n",
          begin(page));
    if (!place(page))
        return 0;
    while (shown < count && write_row(page, rows[shown]))
        shown++;
    fputc('\n', page->view->out);
    return shown;
}

static void write_cells(FILE *out, const struct grid *grid, const char *const *cells)
{
    for (size_t c = 0; c < grid->columns.count; c++) {
        const struct column *column = &grid->columns.items[c];
        const char *text = cells ? cells[c] : column->title;
        bool code = *text && (cells ? column->kind == COLUMN_NAME : column->kind == COLUMN_NUMBER);
        fputs("| ", out);
        escape_write(out, code ? ESCAPE_CODE : ESCAPE_MARKDOWN, text);
        fputc(' ', out);
    }
    fputs("|\n", out);
}

static bool write_grid(struct page *page, const struct grid *grid)
{
    if (!grid->rows.count)
        return true;
    FILE *out = begin(page);
    if (grid->title)
        fprintf(out, "### %s\n\n", grid->title);
    write_cells(out, grid, NULL);
    for (size_t c = 0; c < grid->columns.count; c++)
        fputs(grid->columns.items[c].kind == COLUMN_NUMBER ? "|--:" : "|:--", out);
    fputs("|\n", out);
    bool fits = place(page);
    for (size_t r = 0; fits && r < grid->rows.count; r++) {
        out = begin(page);
        write_cells(out, grid, grid->rows.items[r].cells);
        fputs(r + 1 == grid->rows.count ? "\n" : "", out);
        fits = place(page);
    }
    return fits;
}

static void write_causes(struct page *page, const char *benchmark,
                         const struct explanation *explanation)
{
    if (!explanation)
        return;
    struct arena *arena = page->view->arena;
    struct grid grid = causes_grid(arena, explanation);
    fprintf(begin(page), "### Causes in %s\n\n", escape_text(arena, ESCAPE_CODE, benchmark));
    if (!place(page))
        return;
    if (!write_grid(page, &grid))
        fputc('\n', page->view->out);
    if (explanation->why_none)
        write_block(page, "no cause", explanation->why_none);
}

/* It is placed whole or not at all, since a part of it would not make the gate green. */
static void write_suggestion(struct page *page, const char *config)
{
    struct strings lines = text_lines(page->view->arena, config);
    FILE *out = begin(page);
    fprintf(out, "%s\n\n", suggestion_lead);
    for (size_t i = 0; i < lines.count; i++)
        fprintf(out, "    %s\n", escape_text(page->view->arena, ESCAPE_LOG, lines.items[i]));
    fputc('\n', out);
    if (!place(page))
        fputs("_The suggested config is left out to fit: the JSON has it._\n\n", page->view->out);
}

void markdown_report(const struct view *view, const struct report *report)
{
    static const char *const titles[RESULT_COUNT] = {": passed", ": failed", ": could not judge"};
    struct page page = page_on(view);
    enum result result = report_result(report);
    const struct row **rows = rows_by_severity(view->arena, report);
    size_t passing = report_count(report, STATUS_PASS), others = report->rows.count - passing;
    write_title(&page, result, titles[result], tally_text(view->arena, report), &report->heading);
    write_errors(&page, &report->errors);
    size_t shown = write_rows(&page, rows, others);
    if (shown < others)
        fprintf(view->out, "_Shortened to fit: %zu more rows that did not pass are left out._\n\n",
                others - shown);
    for (size_t i = 0; i < report->rows.count; i++)
        write_causes(&page, rows[i]->comparison->name, rows[i]->comparison->explanation);
    write_notes(&page, &report->notes);
    if (report->suggested_config)
        write_suggestion(&page, report->suggested_config);
    if (!passing)
        return;
    fprintf(view->out, "<details%s><summary>%zu passing</summary>\n\n",
            view->all_rows ? " open" : "", passing);
    shown = write_rows(&page, rows + others, passing);
    fputs("</details>\n", view->out);
    if (shown < passing)
        fprintf(view->out,
                "\n_Shortened to fit: %zu passing rows, those furthest from their limits, are left "
                "out._\n",
                passing - shown);
}

void markdown_trends(const struct view *view, const struct trends *trends)
{
    struct page page = page_on(view);
    struct grids grids = trends_grids(view->arena, trends_by_name(view->arena, trends), 8);
    write_title(&page, trends_result(trends), trends->kind == REPORT_SWEEP ? " sweep" : " history",
                trends_tally(view->arena, trends), &trends->heading);
    write_errors(&page, &trends->errors);
    write_notes(&page, &trends->notes);
    /* The steps are the answer, so they get their room before the tables that come first. */
    struct draft steps;
    struct view aside = *view;
    aside.out = draft_open(&steps);
    page.view = &aside;
    bool fits = write_grid(&page, &grids.items[grids.count - 1]);
    if (fits)
        write_causes(&page, trends->explained, trends->explanation);
    page.view = view;
    for (size_t i = 0; fits && i + 1 < grids.count; i++)
        fits = write_grid(&page, &grids.items[i]);
    fprintf(view->out, "%s%s%s", fits ? "" : "\n", draft_close(view->arena, &steps),
            fits ? "" : "\n_Shortened to fit: the JSON and CSV formats have every row._\n");
}
