/* The tables of a sweep or a history, for every format that people read. */
#include "formats/grid.h"

#include "util/number.h"
#include "util/text.h"

#include <float.h>
#include <string.h>

enum { SPARK_WIDTH = 20 };

const char *point_label(struct arena *arena, const struct point *point)
{
    if (point->commit)
        return arena_printf(arena, "%.*s",
                            (int)fmin(7, (double)strspn(point->commit, "0123456789abcdef")),
                            point->commit);
    const char *time = point->time ? point->time : "";
    return arena_printf(arena, "%.*s", (int)fmin(10, (double)strspn(time, "0123456789-")), time);
}

static void add_column(struct arena *arena, struct grid *grid, const char *title,
                       enum column_kind kind)
{
    PUSH(arena, &grid->columns, (struct column){title, kind, kind == COLUMN_NUMBER, 0});
}

static const char *value_cell(struct arena *arena, const struct series *series, size_t figure)
{
    return isnan(series->figures[figure])
               ? ""
               : value_text(arena, series->figures[figure], series->unit);
}

static const char *change_cell(struct arena *arena, double percent)
{
    return isnan(percent) ? "" : arena_copy(arena, number_change(percent).text);
}

static const char *sparkline(struct arena *arena, const struct series *series, size_t points)
{
    static const char *const levels[] = {"▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
    size_t width = points < SPARK_WIDTH ? points : SPARK_WIDTH;
    double means[SPARK_WIDTH], low = NAN, high = NAN;
    for (size_t cell = 0; cell < width; cell++) {
        double sum = 0, count = 0;
        for (size_t at = cell * points / width; at < (cell + 1) * points / width; at++)
            if (!isnan(series->values[at].estimate)) {
                sum += series->values[at].estimate;
                count++;
            }
        means[cell] = count > 0 ? sum / count : NAN;
        low = fmin(low, means[cell]);
        high = fmax(high, means[cell]);
    }
    /* At least a tenth of the time, so that a flat series looks flat. */
    double range = fmax(fmax(high - low, 0.1 * low), DBL_MIN);
    struct strings glyphs = {0};
    for (size_t cell = 0; cell < width; cell++)
        PUSH(arena, &glyphs,
             isnan(means[cell]) ? " " : levels[lround(7 * (means[cell] - low) / range)]);
    return strings_join(arena, &glyphs, "");
}

static struct grid history_grid(struct arena *arena, const struct trends *trends)
{
    struct grid grid = {0};
    size_t figures = trends->summaries.count;
    PUSH(arena, &grid.columns, (struct column){"", COLUMN_TEXT, true, 0});
    add_column(arena, &grid, "benchmark", COLUMN_NAME);
    add_column(arena, &grid, "history", COLUMN_TEXT);
    for (size_t i = 0; i < figures; i++)
        PUSH(arena, &grid.columns,
             (struct column){trends->summaries.items[i].name, COLUMN_NUMBER, false, 0});
    add_column(arena, &grid, "drift", COLUMN_NUMBER);
    PUSH(arena, &grid.columns, (struct column){"limit", COLUMN_NUMBER, false, 1});
    for (size_t s = 0; s < trends->series.count; s++) {
        const struct series *series = &trends->series.items[s];
        bool drifted = series_has_drifted(series), limited = !isnan(series->drift_limit_percent);
        const char **cells = grid_add_row(arena, &grid,
                                          drifted   ? TONE_BAD
                                          : limited ? TONE_GOOD
                                                    : TONE_PLAIN);
        *cells++ = limited ? status_marks[drifted ? STATUS_FAIL : STATUS_PASS] : "";
        *cells++ = series->name;
        *cells++ = sparkline(arena, series, trends->points.count);
        for (size_t i = 0; i < figures; i++)
            *cells++ = value_cell(arena, series, i);
        *cells++ = change_cell(arena, series->drift_percent);
        *cells = limited ? arena_copy(arena, number_limit(series->drift_limit_percent).text) : "";
    }
    return grid;
}

static const char *step_mark(const struct series *series, size_t at)
{
    for (size_t i = 0; i < series->steps.count; i++)
        if (series->steps.items[i].after == at)
            return series->steps.items[i].change_percent.estimate > 0 ? "▲ " : "▼ ";
    return "";
}

static struct grid sweep_grid(struct arena *arena, const struct trends *trends, size_t from,
                              size_t to)
{
    struct grid grid = {0};
    size_t figures = trends->summaries.count;
    add_column(arena, &grid, "commit", COLUMN_TEXT);
    add_column(arena, &grid, "subject", COLUMN_PROSE);
    for (size_t s = from; s < to; s++)
        for (size_t i = 0; i < figures; i++)
            add_column(arena, &grid,
                       figures == 1 ? trends->series.items[s].name
                                    : arena_printf(arena, "%s %s", trends->series.items[s].name,
                                                   trends->summaries.items[i].name),
                       COLUMN_NUMBER);
    for (size_t at = 0; at < trends->points.count; at++) {
        const struct point *point = &trends->points.items[at];
        const char **cells =
            grid_add_row(arena, &grid, point->build_failed ? TONE_WARN : TONE_PLAIN);
        *cells++ = point_label(arena, point);
        *cells++ = point->subject ? point->subject : "";
        for (size_t s = from; s < to; s++)
            for (size_t i = 0; i < figures; i++) {
                const struct series *series = &trends->series.items[s];
                const char *time = value_cell(arena, series, at * figures + i);
                *cells++ = point->build_failed
                               ? (i ? "" : "build_failed")
                               : arena_printf(arena, "%s%s", i ? "" : step_mark(series, at),
                                              *time ? time : "-");
            }
    }
    return grid;
}

static void add_step(struct arena *arena, struct grid *grid, const struct trends *trends,
                     const struct series *series, const struct step *step)
{
    const struct point *before = &trends->points.items[step->before],
                       *after = &trends->points.items[step->after];
    const char **cells =
        grid_add_row(arena, grid, step->change_percent.estimate > 0 ? TONE_BAD : TONE_GOOD);
    size_t candidates = step_candidates(trends, step);
    cells[0] = series->name;
    cells[1] = change_cell(arena, step->change_percent.estimate);
    cells[2] = bounds_text(arena, step->change_percent);
    cells[3] = point_label(arena, after);
    if (trends->kind == REPORT_HISTORY)
        cells[4] = point_label(arena, &(struct point){.time = after->time});
    else if (candidates > 1)
        cells[4] = arena_printf(arena, "one of %zu commits", candidates);
    else if (after->subject)
        cells[4] = after->subject;
    if (trends->kind == REPORT_SWEEP && candidates > 1)
        cells[3] = arena_printf(arena, "%s..%s", point_label(arena, before), cells[3]);
}

static struct grid steps_grid(struct arena *arena, const struct trends *trends)
{
    struct grid grid = {.title = "Steps"};
    add_column(arena, &grid, "benchmark", COLUMN_NAME);
    add_column(arena, &grid, "change", COLUMN_NUMBER);
    add_column(arena, &grid, "interval", COLUMN_TEXT);
    add_column(arena, &grid, "commit", COLUMN_TEXT);
    add_column(arena, &grid, trends->kind == REPORT_SWEEP ? "subject" : "recorded", COLUMN_PROSE);
    for (size_t s = 0; s < trends->series.count; s++)
        for (size_t i = 0; i < trends->series.items[s].steps.count; i++)
            add_step(arena, &grid, trends, &trends->series.items[s],
                     &trends->series.items[s].steps.items[i]);
    return grid;
}

static size_t heading_cost(const struct trends *trends, size_t series)
{
    return trends->summaries.count * (1 + strlen(trends->series.items[series].name) / 12);
}

struct grids trends_grids(struct arena *arena, const struct trends *trends, size_t across)
{
    struct grids grids = {0};
    if (trends->kind == REPORT_HISTORY)
        PUSH(arena, &grids, history_grid(arena, trends));
    for (size_t from = 0, to; trends->kind == REPORT_SWEEP && from < trends->series.count;
         from = to) {
        size_t used = heading_cost(trends, from);
        for (to = from + 1;
             to < trends->series.count && (used += heading_cost(trends, to)) <= across;)
            to++;
        PUSH(arena, &grids, sweep_grid(arena, trends, from, to));
    }
    PUSH(arena, &grids, steps_grid(arena, trends));
    return grids;
}

const char *trends_tally(struct arena *arena, const struct trends *trends)
{
    size_t steps = 0, drifted = 0, count = trends->series.count, points = trends->points.count;
    for (size_t s = 0; s < count; s++) {
        steps += trends->series.items[s].steps.count;
        drifted += series_has_drifted(&trends->series.items[s]);
    }
    const char *tally =
        arena_printf(arena, "%zu step%s in %zu benchmark%s over %zu %s%s", steps, plural(steps),
                     count, plural(count), points,
                     trends->kind == REPORT_SWEEP ? "revision" : "record", plural(points));
    return drifted ? arena_printf(arena, "FAIL: %zu over the drift limit; %s", drifted, tally)
                   : tally;
}
