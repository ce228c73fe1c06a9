/* A report as one page: a table whose rows each plot an interval against zero and the limit. */
#include "formats/order.h"
#include "formats/page.h"

#include "util/escape.h"
#include "util/number.h"
#include "util/text.h"

/* One scale for every row, in percent. */
struct axis {
    double low, high, tick;
};

static struct axis axis_for(const struct report *report)
{
    double limit = 1, low = 0, high = 0;
    for (size_t i = 0; i < report->rows.count; i++) {
        const struct row *row = &report->rows.items[i];
        limit = fmax(limit, isnan(row->change_percent.estimate) ? 0 : row->limit_percent);
        low = fmin(low, row->change_percent.lower);
        high = fmax(high, row->change_percent.upper);
    }
    /* One wild benchmark must not squeeze the others into the zero line. */
    struct axis axis = {fmax(fmin(low, -limit / 2), -3 * limit),
                        fmin(fmax(high, 1.25 * limit), 6 * limit), 0};
    double least = (axis.high - axis.low) / 5, decade = pow(10, floor(log10(least)));
    axis.tick = decade * (least <= 2 * decade ? 2 : least <= 5 * decade ? 5 : 10);
    return axis;
}

static struct numeral place_on(const struct axis *axis, double percent)
{
    return number_fixed(3 + 94 * fmin(fmax((percent - axis->low) / (axis->high - axis->low), 0), 1),
                        1);
}

static void write_rule(FILE *out, const char *class, const char *x)
{
    fprintf(out, "<line class=\"%s\" x1=\"%s%%\" x2=\"%s%%\" y2=\"30\"/>", class, x, x);
}

static void write_plot(FILE *out, const struct axis *axis, const struct row *row)
{
    struct interval change = row->change_percent;
    if (isnan(change.estimate))
        return;
    fputs("<svg aria-hidden=\"true\">", out);
    write_rule(out, "z", place_on(axis, 0).text);
    write_rule(out, "l", place_on(axis, row->limit_percent).text);
    fprintf(out, "<line class=\"i\" x1=\"%s%%\" x2=\"%s%%\" y1=\"15\" y2=\"15\"/>",
            place_on(axis, change.lower).text, place_on(axis, change.upper).text);
    if (change.estimate < axis->low || change.estimate > axis->high)
        fprintf(out, "<text class=\"t\" x=\"%s%%\" y=\"19\" text-anchor=\"middle\">%s</text></svg>",
                place_on(axis, change.estimate).text, change.estimate < 0 ? "◀" : "▶");
    else
        fprintf(out, "<circle cx=\"%s%%\" cy=\"15\" r=\"3.5\"/></svg>",
                place_on(axis, change.estimate).text);
}

static void write_row(FILE *out, struct arena *scratch, const struct axis *axis,
                      const struct row *row)
{
    bool compared = !isnan(row->change_percent.estimate);
    const char *throughput = throughput_text(scratch, row);
    fprintf(out, "<tr class=\"%s\"><td class=\"t\" data-v=\"%d\">%s %s</td><td class=\"n\">",
            tone_classes[row_tone(row)], row->status, status_marks[row->status],
            status_names[row->status]);
    escape_write(out, ESCAPE_HTML, row->comparison->name);
    for (size_t i = 0; i < row->reasons.count; i++)
        escape_between(out, ESCAPE_HTML, "<small>", row->reasons.items[i], "</small>");
    if (row->comparison->explanation)
        page_link_causes(out, row->comparison->name);
    fprintf(out,
            "</td><td class=\"r\" data-v=\"%s\">%s%s%s%s</td><td class=\"r t\">%s</td>"
            "<td class=\"r\" data-v=\"%s\">%s</td><td class=\"p\">",
            number_exact(row_reading(row)->value.estimate).text,
            escape_text(scratch, ESCAPE_HTML, times_text(scratch, row_reading(row))),
            *throughput ? "<small>" : "", throughput, *throughput ? "</small>" : "",
            compared ? number_change(row->change_percent.estimate).text : "",
            number_exact(row->change_percent.lower).text,
            bounds_text(scratch, row->change_percent));
    write_plot(out, axis, row);
    fprintf(out, "</td><td class=\"r\" data-v=\"%s\">%s</td></tr>\n",
            number_exact(row->limit_percent).text,
            escape_text(scratch, ESCAPE_HTML, limits_text(scratch, row)));
}

static void write_head(FILE *out, const struct axis *axis)
{
    fputs("<table>\n<thead><tr><th>Status</th><th>Benchmark</th><th class=\"r\">Old → new</th>"
          "<th class=\"r\">Change</th><th class=\"r\">Interval</th><th class=\"p\"><svg>",
          out);
    for (long i = lround(ceil(axis->low / axis->tick)); (double)i * axis->tick <= axis->high; i++)
        fprintf(out, "<text x=\"%s%%\" y=\"20\" text-anchor=\"middle\">%s%g%%</text>",
                place_on(axis, (double)i * axis->tick).text, i > 0 ? "+" : "",
                (double)i * axis->tick);
    fputs("</svg></th><th class=\"r\">Limit</th></tr></thead>\n<tbody>\n", out);
}

static bool write_causes(const struct view *view, const struct row *const *rows, size_t count)
{
    bool graphs = false;
    for (size_t i = 0; i < count; i++)
        graphs |= page_causes(view, rows[i]->comparison->name, rows[i]->comparison->explanation);
    return graphs;
}

void html_report(const struct view *view, const struct report *report)
{
    struct arena scratch = {0};
    enum result result = report_result(report);
    struct axis axis = axis_for(report);
    const struct row **rows = rows_by_severity(view->arena, report);
    page_open(view, &(struct banner){report_kind_names[report->kind], result, verdict_words[result],
                                     tally_text(view->arena, report), &report->heading,
                                     &report->errors, &report->notes});
    write_head(view->out, &axis);
    for (size_t i = 0; i < report->rows.count; i++) {
        write_row(view->out, &scratch, &axis, rows[i]);
        arena_reset(&scratch);
    }
    arena_free(&scratch);
    fputs("</tbody>\n</table>\n<footer>The dot is the change and the bar its confidence interval. "
          "The solid "
          "line is zero and the dashed line the limit. A benchmark regresses when its whole bar is "
          "past "
          "the limit.</footer>\n",
          view->out);
    bool graphs = write_causes(view, rows, report->rows.count);
    if (report->suggested_config) {
        fprintf(view->out, "<h2>%s</h2>\n", suggestion_lead);
        page_block(view, TONE_QUIET, report->suggested_config);
    }
    page_close(view, graphs);
}
