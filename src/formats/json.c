/* JSON and NDJSON. A report is a record; the other documents are never read back. */
#include "formats/formats.h"

#include "record/explanation.h"
#include "record/record.h"

void json_report(const struct view *view, const struct report *report)
{
    record_write(view->out, report);
}

void ndjson_report(const struct view *view, const struct report *report)
{
    struct json_writer json = {.out = view->out};
    for (size_t i = 0; i < report->rows.count; i++)
        record_write_row(&json, &report->rows.items[i]);
}

static void open_document(struct json_writer *json, const char *command, enum result result,
                          const struct errors *errors, const struct facts *heading)
{
    json_open(json, NULL, '{');
    json_put_number(json, "format_version", RECORD_VERSION);
    json_put_text(json, "command", command);
    json_put_text(json, "result", result_names[result]);
    record_put_errors(json, "errors", errors);
    record_put_heading(json, heading);
}

static void write_limit(struct json_writer *json, const struct lint *lint, enum key key,
                        const struct setting *setting)
{
    double percent = lint->standard.regression_percent;
    if (!setting && key != KEY_REGRESSION_LIMIT)
        return;
    json_open(json, key_table[key].name, '{');
    if (key == KEY_STATISTIC)
        json_put_text(json, "value", statistic_names[(size_t)setting->number]);
    else if (key == KEY_MIN_THROUGHPUT)
        json_put_text(json, "value", setting_text(setting));
    else if (key == KEY_IGNORE)
        json_put_bool(json, "value", setting->number > 0);
    else
        json_put_number(json, key == KEY_ABSOLUTE_LIMIT || key == KEY_MIN_CHANGE ? "ns" : "percent",
                        setting_or(setting, percent));
    if (key == KEY_WAIVER) {
        json_put_text(json, "until", setting->words.items[WAIVER_UNTIL]);
        json_put_text(json, "reason", setting->words.items[WAIVER_REASON]);
        json_put_bool(json, "expired", waiver_expired(setting, lint->standard.today));
    }
    json_put_text(json, "file", setting ? setting->origin.file : NULL);
    json_put_number(json, "line",
                    setting && setting->origin.line ? (double)setting->origin.line : NAN);
    json_close(json, '}');
}

static void write_changes(struct json_writer *json, struct arena *arena,
                          const struct setting_changes *changes)
{
    json_open(json, "changes", '[');
    for (size_t i = 0; i < changes->count; i++) {
        const struct setting_change *change = &changes->items[i];
        struct origin origin = change->after ? change->after->origin : (struct origin){0};
        json_open(json, NULL, '{');
        json_put_text(json, "entry", change->pattern);
        json_put_text(json, "key", key_table[change->key].name);
        json_put_text(json, "effect", effect_names[change->effect]);
        json_put_bool(json, "removed", change->removed);
        json_put_text(json, "before",
                      setting_words(arena, change->key, change->before, REPORT_RUN));
        json_put_text(json, "after", setting_words(arena, change->key, change->after, REPORT_RUN));
        json_put_text(json, "file", origin.file);
        json_put_number(json, "line", origin.line ? (double)origin.line : NAN);
        json_close(json, '}');
    }
    json_close(json, ']');
}

void json_lint(const struct view *view, const struct lint *lint)
{
    struct json_writer json = {.out = view->out, .wrap_depth = 2};
    open_document(&json, "lint", lint->errors.count ? RESULT_ERROR : RESULT_PASS, &lint->errors,
                  &lint->heading);
    record_put_errors(&json, "warnings", &lint->warnings);
    if (lint->has_base)
        write_changes(&json, view->arena, &lint->changes);
    json_open(&json, "benchmarks", '[');
    for (size_t i = 0; i < lint->benchmarks.count; i++) {
        const struct lint_row *benchmark = &lint->benchmarks.items[i];
        json_open(&json, NULL, '{');
        json_put_text(&json, "name", benchmark->name);
        json_put_number(&json, "latest_ns", benchmark->value);
        record_put_unit(&json, benchmark->unit);
        for (enum key key = 0; key < LIMIT_KEY_COUNT; key++)
            write_limit(&json, lint, key, benchmark->limits.of[key]);
        json_close(&json, '}');
    }
    json_close(&json, ']');
    json_close(&json, '}');
}

static void write_figures(struct json_writer *json, const struct trends *trends,
                          const double *figures)
{
    json_open(json, "stats_ns", '{');
    for (size_t i = 0; i < trends->summaries.count; i++)
        json_put_number(json, trends->summaries.items[i].name, figures[i]);
    json_close(json, '}');
}

static void write_point(struct json_writer *json, const struct trends *trends,
                        const struct point *point)
{
    json_put_text(json, "commit", point->commit);
    json_put_text(json, "time", point->time);
    if (trends->kind == REPORT_SWEEP) {
        json_put_text(json, "subject", point->subject);
        json_put_text(json, "status", point->build_failed ? "build_failed" : "measured");
    }
}

static void write_step(struct json_writer *json, const struct trends *trends,
                       const struct series *series, const struct step *step)
{
    const struct point *points = trends->points.items;
    json_open(json, NULL, '{');
    json_put_text(json, "name", series->name);
    json_put_text(json, "commit", points[step->after].commit);
    json_put_number(json, "change_percent", step->change_percent.estimate);
    json_put_number(json, "lower_percent", step->change_percent.lower);
    json_put_number(json, "upper_percent", step->change_percent.upper);
    json_put_text(json, "subject", points[step->after].subject);
    json_put_text(json, "time", points[step->after].time);
    json_put_text(json, "previous_commit", points[step->before].commit);
    json_put_number(json, "index", (double)step->after);
    json_put_number(json, "candidates", (double)step_candidates(trends, step));
    json_close(json, '}');
}

static void write_revision(struct json_writer *json, const struct trends *trends,
                           const struct series *series, size_t at)
{
    json_open(json, NULL, '{');
    json_put_text(json, "name", series->name);
    record_put_unit(json, series->unit);
    write_point(json, trends, &trends->points.items[at]);
    record_put_interval(json, "time_ns", series->values[at]);
    write_figures(json, trends, series->figures + at * trends->summaries.count);
    json_open(json, "samples", '[');
    for (size_t i = 0; i < series->samples[at].count; i++)
        record_put_sample(json, NULL, &series->samples[at].items[i]);
    json_close(json, ']');
    json_close(json, '}');
}

static void write_series(struct json_writer *json, const struct trends *trends,
                         const struct series *series)
{
    json_open(json, NULL, '{');
    json_put_text(json, "name", series->name);
    record_put_unit(json, series->unit);
    if (trends->kind == REPORT_HISTORY) {
        json_put_text(json, "status", series_has_drifted(series) ? "fail" : "pass");
        write_figures(json, trends, series->figures);
        json_put_number(json, "drift_percent", series->drift_percent);
        json_put_number(json, "drift_limit_percent", series->drift_limit_percent);
    }
    json_open(json, "steps", '[');
    for (size_t i = 0; i < series->steps.count; i++)
        write_step(json, trends, series, &series->steps.items[i]);
    json_close(json, ']');
    json_open(json, trends->kind == REPORT_SWEEP ? "revisions" : "time_ns", '[');
    for (size_t at = 0; at < trends->points.count; at++)
        if (trends->kind == REPORT_SWEEP)
            write_revision(json, trends, series, at);
        else
            record_put_interval(json, NULL, series->values[at]);
    json_close(json, ']');
    json_close(json, '}');
}

void json_trends(const struct view *view, const struct trends *trends)
{
    struct json_writer json = {.out = view->out, .wrap_depth = 2};
    open_document(&json, report_kind_names[trends->kind], trends_result(trends), &trends->errors,
                  &trends->heading);
    json_put_strings(&json, "notes", &trends->notes);
    json_open(&json, "steps", '[');
    for (size_t s = 0; s < trends->series.count; s++)
        for (size_t i = 0; i < trends->series.items[s].steps.count; i++)
            write_step(&json, trends, &trends->series.items[s],
                       &trends->series.items[s].steps.items[i]);
    json_close(&json, ']');
    if (trends->explanation) {
        json_open(&json, "explained", '{');
        json_put_text(&json, "name", trends->explained);
        explanation_write(&json, trends->explanation);
        json_close(&json, '}');
    }
    json_open(&json, trends->kind == REPORT_SWEEP ? "revisions" : "records", '[');
    for (size_t i = 0; i < trends->points.count; i++) {
        json_open(&json, NULL, '{');
        write_point(&json, trends, &trends->points.items[i]);
        json_close(&json, '}');
    }
    json_close(&json, ']');
    json_open(&json, "benchmarks", '[');
    for (size_t s = 0; s < trends->series.count; s++)
        write_series(&json, trends, &trends->series.items[s]);
    json_close(&json, ']');
    json_close(&json, '}');
}

/* A line for each benchmark of a history, or for each benchmark at each revision of a sweep. */
void ndjson_trends(const struct view *view, const struct trends *trends)
{
    struct json_writer json = {.out = view->out};
    for (size_t s = 0; s < trends->series.count; s++) {
        if (trends->kind == REPORT_HISTORY)
            write_series(&json, trends, &trends->series.items[s]);
        for (size_t at = 0; trends->kind == REPORT_SWEEP && at < trends->points.count; at++)
            write_revision(&json, trends, &trends->series.items[s], at);
    }
}
