/* A header and a row for each benchmark, as RFC 4180 quotes them. */
#include "formats/words.h"

#include "util/escape.h"
#include "util/number.h"
#include "util/text.h"

static void write_number(FILE *out, double number)
{
    putc_unlocked(',', out);
    fputs(number == INFINITY ? "Infinity" : number_exact(number).text, out);
}

static void write_text(FILE *out, const char *text)
{
    putc_unlocked(',', out);
    if (text && *text)
        escape_write(out, ESCAPE_CSV, text);
}

static void write_interval(FILE *out, struct interval interval)
{
    write_number(out, interval.estimate);
    write_number(out, interval.lower);
    write_number(out, interval.upper);
}

/* The last column is there only if some row is not in nanoseconds. */
static void end_row(FILE *out, bool has_units, const char *unit)
{
    if (has_units)
        write_text(out, unit_text(unit));
    fputc('\n', out);
}

void csv_report(const struct view *view, const struct report *report)
{
    FILE *out = view->out;
    bool has_units = false;
    for (size_t i = 0; i < report->rows.count; i++)
        has_units |= row_reading(&report->rows.items[i])->unit != NULL;
    fputs("name,status,change_percent,change_lower_percent,change_upper_percent,time_ns,time_lower_"
          "ns,"
          "time_upper_ns,baseline_ns,regression_limit_percent,absolute_limit_ns,reasons",
          out);
    fputs(has_units ? ",unit\n" : "\n", out);
    for (size_t i = 0; i < report->rows.count; i++) {
        const struct row *row = &report->rows.items[i];
        escape_write(out, ESCAPE_CSV, row->comparison->name);
        fprintf(out, ",%s", status_names[row->status]);
        write_interval(out, row->change_percent);
        write_interval(out, row_reading(row)->value);
        write_number(out, row_reading(row)->baseline.estimate);
        write_number(out, row->limit_percent);
        write_number(out, row->absolute_limit);
        write_text(out, strings_join(view->arena, &row->reasons, "; "));
        end_row(out, has_units, row_reading(row)->unit);
    }
}

static void write_figures(FILE *out, const struct trends *trends, const double *figures)
{
    for (size_t i = 0; i < trends->summaries.count; i++)
        write_number(out, figures[i]);
}

static void write_history(const struct view *view, const struct trends *trends,
                          const struct series *series)
{
    struct strings steps = {0};
    for (size_t i = 0; i < series->steps.count; i++) {
        const struct point *point = &trends->points.items[series->steps.items[i].after];
        PUSH(view->arena, &steps,
             arena_printf(view->arena, "%s %s", point->commit ? point->commit : point->time,
                          number_change(series->steps.items[i].change_percent.estimate).text));
    }
    escape_write(view->out, ESCAPE_CSV, series->name);
    fputs(series_has_drifted(series) ? ",fail" : ",pass", view->out);
    write_number(view->out, series->drift_percent);
    write_number(view->out, series->drift_limit_percent);
    write_text(view->out, strings_join(view->arena, &steps, "; "));
    write_figures(view->out, trends, series->figures);
}

static void write_revision(FILE *out, const struct trends *trends, const struct series *series,
                           size_t at)
{
    const struct point *point = &trends->points.items[at];
    struct interval step = UNKNOWN_INTERVAL;
    for (size_t i = 0; i < series->steps.count; i++)
        if (series->steps.items[i].after == at)
            step = series->steps.items[i].change_percent;
    escape_write(out, ESCAPE_CSV, series->name);
    write_text(out, point->commit);
    write_text(out, point->subject);
    fputs(point->build_failed                  ? ",build_failed"
          : isnan(series->values[at].estimate) ? ",absent"
                                               : ",measured",
          out);
    write_interval(out, step);
    write_figures(out, trends, series->figures + at * trends->summaries.count);
}

void csv_trends(const struct view *view, const struct trends *trends)
{
    bool has_units = false;
    for (size_t s = 0; s < trends->series.count; s++)
        has_units |= trends->series.items[s].unit != NULL;
    fputs(trends->kind == REPORT_SWEEP
              ? "name,commit,subject,status,step_percent,step_lower_percent,step_upper_percent"
              : "name,status,drift_percent,drift_limit_percent,steps",
          view->out);
    for (size_t i = 0; i < trends->summaries.count; i++)
        fprintf(view->out, ",%s_ns", trends->summaries.items[i].name);
    fputs(has_units ? ",unit\n" : "\n", view->out);
    for (size_t s = 0; s < trends->series.count; s++)
        for (size_t at = 0; at < (trends->kind == REPORT_SWEEP ? trends->points.count : 1); at++) {
            if (trends->kind == REPORT_SWEEP)
                write_revision(view->out, trends, &trends->series.items[s], at);
            else
                write_history(view, trends, &trends->series.items[s]);
            end_row(view->out, has_units, trends->series.items[s].unit);
        }
}
