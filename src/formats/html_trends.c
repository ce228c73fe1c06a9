/* A sweep or a history as one page: its tables, then a plot of each benchmark. */
#include "formats/order.h"
#include "formats/page.h"

#include "util/escape.h"
#include "util/number.h"

enum { WIDTH = 520, HEIGHT = 190, LEFT = 62, RIGHT = 510, TOP = 22, BOTTOM = 166, MOST_DOTS = 80 };

struct plot {
    FILE *out;
    const struct interval *times;
    size_t points;
    double low, high;
    const char *unit;
};

static struct plot plot_of(FILE *out, const struct series *series, size_t points)
{
    double low = NAN, high = NAN;
    for (size_t at = 0; at < points; at++) {
        low = fmin(low, series->values[at].estimate);
        high = fmax(high, series->values[at].estimate);
    }
    double margin = fmax(0.15 * (high - low), 0.05 * low);
    return (struct plot){out,
                         series->values,
                         points,
                         fmax(0, low - margin),
                         high + (margin > 0 ? margin : 1),
                         series->unit};
}

static double x_of(const struct plot *plot, size_t at)
{
    return LEFT + (RIGHT - LEFT) * ((double)at + 0.5) / (double)plot->points;
}

static double y_of(const struct plot *plot, double value)
{
    return BOTTOM -
           (BOTTOM - TOP) * fmin(fmax((value - plot->low) / (plot->high - plot->low), 0), 1);
}

static void write_vertex(const struct plot *plot, size_t at, double value)
{
    if (isnan(value))
        return;
    fputs(number_fixed(x_of(plot, at), 1).text, plot->out);
    putc_unlocked(',', plot->out);
    fputs(number_fixed(y_of(plot, value), 1).text, plot->out);
    putc_unlocked(' ', plot->out);
}

static void write_trace(const struct plot *plot)
{
    fputs("<polygon class=\"band\" points=\"", plot->out);
    for (size_t at = 0; at < plot->points; at++)
        write_vertex(plot, at, plot->times[at].upper);
    for (size_t at = plot->points; at-- > 0;)
        write_vertex(plot, at, plot->times[at].lower);
    fputs("\"/><polyline class=\"trace\" points=\"", plot->out);
    for (size_t at = 0; at < plot->points; at++)
        write_vertex(plot, at, plot->times[at].estimate);
    fputs("\"/>", plot->out);
}

static void write_axes(const struct plot *plot, struct arena *arena, const struct point *points)
{
    for (int i = 0; i <= 2; i++) {
        double value = plot->low + (plot->high - plot->low) * i / 2, y = y_of(plot, value);
        fprintf(plot->out,
                "<line class=\"g\" x1=\"%d\" x2=\"%d\" y1=\"%.0f\" y2=\"%.0f\"/>"
                "<text x=\"%d\" y=\"%.0f\" text-anchor=\"end\">%s</text>",
                LEFT, RIGHT, y, y, LEFT - 6, y + 4,
                escape_text(arena, ESCAPE_HTML, value_text(arena, value, plot->unit)));
    }
    fprintf(
        plot->out,
        "<text x=\"%d\" y=\"%d\">%s</text><text x=\"%d\" y=\"%d\" text-anchor=\"end\">%s</text>",
        LEFT, HEIGHT - 8, point_label(arena, &points[0]), RIGHT, HEIGHT - 8,
        point_label(arena, &points[plot->points - 1]));
}

static void write_step(const struct plot *plot, struct arena *arena, const struct point *points,
                       const struct step *step, size_t number)
{
    double x = (x_of(plot, step->before) + x_of(plot, step->after)) / 2;
    bool late = x > WIDTH - 110;
    fprintf(plot->out,
            "<g class=\"%s\"><line class=\"step\" x1=\"%.1f\" x2=\"%.1f\" y1=\"4\" y2=\"%d\"/>"
            "<text class=\"t\" x=\"%.1f\" y=\"%zu\" text-anchor=\"%s\">%s %s</text></g>",
            step->change_percent.estimate > 0 ? "bad" : "good", x, x, BOTTOM, x + (late ? -4 : 4),
            13 + 13 * (number % 4), late ? "end" : "start",
            number_change(step->change_percent.estimate).text,
            point_label(arena, &points[step->after]));
}

static void write_figure(const struct view *view, const struct trends *trends,
                         const struct series *series)
{
    struct plot plot = plot_of(view->out, series, trends->points.count);
    const struct point *points = trends->points.items;
    if (!(plot.high > 0))
        return;
    fputs("<figure><figcaption class=\"n\">", plot.out);
    escape_write(plot.out, ESCAPE_HTML, series->name);
    fprintf(plot.out,
            "</figcaption><svg viewBox=\"0 0 %d %d\" role=\"img\" aria-label=\"time by commit\">",
            WIDTH, HEIGHT);
    write_axes(&plot, view->arena, points);
    write_trace(&plot);
    for (size_t at = 0; plot.points <= MOST_DOTS && at < plot.points; at++)
        if (!isnan(plot.times[at].estimate))
            fprintf(plot.out,
                    "<circle cx=\"%.1f\" cy=\"%.1f\" r=\"2.5\"><title>%s: %s</title></circle>",
                    x_of(&plot, at), y_of(&plot, plot.times[at].estimate),
                    point_label(view->arena, &points[at]),
                    escape_text(view->arena, ESCAPE_HTML,
                                value_text(view->arena, plot.times[at].estimate, plot.unit)));
    for (size_t i = 0; i < series->steps.count; i++)
        write_step(&plot, view->arena, points, &series->steps.items[i], i);
    fputs("</svg></figure>\n", plot.out);
}

void html_trends(const struct view *view, const struct trends *trends)
{
    trends = trends_by_name(view->arena, trends);
    struct grids grids = trends_grids(view->arena, trends, 8);
    page_open(view, &(struct banner){report_kind_names[trends->kind], trends_result(trends), "",
                                     trends_tally(view->arena, trends), &trends->heading,
                                     &trends->errors, &trends->notes});
    for (size_t i = 0; i < grids.count; i++)
        page_grid(view->out, &grids.items[i]);
    bool graphs = page_causes(view, trends->explained, trends->explanation);
    fputs("<div class=\"plots\">\n", view->out);
    for (size_t s = 0; s < trends->series.count; s++)
        write_figure(view, trends, &trends->series.items[s]);
    fputs("</div>\n<footer>The line is the time and the band its confidence interval. A dashed "
          "line is a "
          "step.</footer>\n",
          view->out);
    page_close(view, graphs);
}
