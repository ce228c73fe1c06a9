#include "formats/page.h"

#include "formats/causes.h"
#include "formats/flame.h"
#include "util/escape.h"
#include "util/text.h"

#include <inttypes.h>
#include <string.h>

const char *const tone_classes[TONE_STRONG + 1] = {"", "bad", "warn", "good", "quiet", ""};

/* The build makes these from page.css and page.js. */
extern const unsigned char page_css[], page_js[];

void page_block(const struct view *view, enum tone tone, const char *text)
{
    fprintf(view->out, "<pre class=\"%s\">", tone_classes[tone]);
    escape_write(view->out, ESCAPE_XML, text);
    fputs("</pre>\n", view->out);
}

void page_open(const struct view *view, const struct banner *banner)
{
    FILE *out = view->out;
    fprintf(out,
            "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
            "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
            "<title>critgate %s: %s</title>\n<style>\n%s</style>\n</head>\n<body>\n"
            "<h1><b class=\"%s\">%s</b> %s</h1>\n<dl>\n",
            banner->command, banner->tally, (const char *)page_css,
            banner->result == RESULT_PASS ? "good" : "bad",
            *banner->verdict ? banner->verdict : banner->command, banner->tally);
    for (size_t i = 0; i < banner->heading->count; i++) {
        escape_between(out, ESCAPE_HTML, "<dt>", banner->heading->items[i].label, "</dt><dd>");
        escape_write(out, ESCAPE_HTML, banner->heading->items[i].text);
        fputs("</dd>\n", out);
    }
    fputs("</dl>\n", out);
    for (size_t i = 0; i < banner->errors->count; i++)
        page_block(view, TONE_BAD, error_text(view->arena, &banner->errors->items[i]));
    for (size_t i = 0; i < banner->notes->count; i++)
        page_block(view, TONE_QUIET, banner->notes->items[i]);
    fputs("<input type=\"search\" placeholder=\"Filter by name or status\" aria-label=\"Filter\" "
          "hidden>\n",
          out);
}

void page_grid(FILE *out, const struct grid *grid)
{
    static const char *const classes[] = {[COLUMN_TEXT] = "",
                                          [COLUMN_NUMBER] = "r",
                                          [COLUMN_NAME] = "n",
                                          [COLUMN_PROSE] = "w",
                                          [COLUMN_REMARK] = "w"};
    if (!grid->rows.count)
        return;
    if (grid->title)
        fprintf(out, "<h2>%s</h2>\n", grid->title);
    fputs("<table>\n<thead><tr>", out);
    for (size_t c = 0; c < grid->columns.count; c++)
        escape_between(out, ESCAPE_HTML,
                       grid->columns.items[c].kind == COLUMN_NUMBER ? "<th class=\"r\">" : "<th>",
                       grid->columns.items[c].title, "</th>");
    fputs("</tr></thead>\n<tbody>\n", out);
    for (size_t r = 0; r < grid->rows.count; r++) {
        const struct grid_row *row = &grid->rows.items[r];
        fprintf(out, "<tr class=\"%s\">", tone_classes[row->tone]);
        for (size_t c = 0; c < grid->columns.count; c++) {
            const struct column *column = &grid->columns.items[c];
            fprintf(out, "<td class=\"%s%s\">", classes[column->kind],
                    column->toned && row->tone ? " t" : "");
            escape_write(out, ESCAPE_HTML, row->cells[c]);
            fputs("</td>", out);
        }
        fputs("</tr>\n", out);
    }
    fputs("</tbody>\n</table>\n", out);
}

static uint64_t anchor_of(const char *benchmark)
{
    return text_hash(benchmark, strlen(benchmark));
}

void page_link_causes(FILE *out, const char *benchmark)
{
    fprintf(out, "<small><a href=\"#c%" PRIx64 "\">causes</a></small>", anchor_of(benchmark));
}

bool page_causes(const struct view *view, const char *benchmark,
                 const struct explanation *explanation)
{
    if (!explanation)
        return false;
    struct grid grid = causes_grid(view->arena, explanation);
    fprintf(view->out, "<section class=\"causes\" id=\"c%" PRIx64 "\"><h2>Causes in <code>",
            anchor_of(benchmark));
    escape_write(view->out, ESCAPE_HTML, benchmark);
    fputs("</code></h2>\n", view->out);
    page_grid(view->out, &grid);
    if (explanation->why_none)
        page_block(view, TONE_QUIET, explanation->why_none);
    flame_write(view->out, benchmark, explanation);
    fputs("</section>\n", view->out);
    return explanation->stacks.count > 0;
}

void page_close(const struct view *view, bool has_graphs)
{
    if (has_graphs)
        flame_write_assets(view->out);
    fprintf(view->out, "<script>\n%s</script>\n</body>\n</html>\n", (const char *)page_js);
}
