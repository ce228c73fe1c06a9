/* A line for each benchmark, for logs and for grep. */
#include "formats/causes.h"
#include "formats/order.h"

#include "util/escape.h"
#include "util/number.h"
#include "util/text.h"

static void print_row(const struct view *view, struct arena *scratch, const struct row *row)
{
    FILE *out = view->out;
    const struct reading *reading = row_reading(row);
    bool compared = !isnan(row->change_percent.estimate) && row->status != STATUS_UNCOMPARED;
    bool failed = row->status == STATUS_FAIL;
    paint(view, row_tone(row));
    fprintf(out, "%s%s ", row->fails_gate ? "  " : "   ",
            row->fails_gate ? "❌" : status_marks[row->status]);
    paint(view, TONE_PLAIN);
    escape_write(out, ESCAPE_LOG, row->comparison->name);
    fprintf(out, ": %s",
            compared ? change_text(scratch, row->change_percent) : status_names[row->status]);
    if (reading->unit && !isnan(reading->value.estimate))
        fprintf(out, " | %s", escape_text(scratch, ESCAPE_LOG, times_text(scratch, reading)));
    else if (!isnan(reading->value.estimate))
        fprintf(out, " | %sns (%s%s%s)", number_fixed(reading->value.estimate, 2).text,
                compared ? number_time(reading->baseline.estimate).text : "", compared ? " → " : "",
                number_time(reading->value.estimate).text);
    /* A waiver's reason already starts with the word. */
    if (compared && !failed && row->status != STATUS_PASS && row->status != STATUS_WAIVED)
        fprintf(out, " %s", status_names[row->status]);
    for (size_t i = 0; i < row->reasons.count; i++)
        escape_between(out, ESCAPE_LOG, failed ? "\n        " : " - ", row->reasons.items[i], "");
    fputc('\n', out);
    print_causes(&(struct view){.out = out, .arena = scratch}, "        ",
                 row->comparison->explanation);
}

void plain_report(const struct view *view, const struct report *report)
{
    struct arena scratch = {0};
    const struct row **rows = rows_by_name(view->arena, report);
    struct view unfitted = view_unfitted(view);
    print_heading(&unfitted, report_kind_names[report->kind], &report->heading);
    for (size_t i = 0; i < report->rows.count; i++) {
        print_row(view, &scratch, rows[i]);
        arena_reset(&scratch);
    }
    arena_free(&scratch);
    fputs(report->rows.count ? "\n" : "", view->out);
    print_closing(&unfitted, report);
}

static void print_limits(const struct view *view, struct arena *scratch, const struct lint *lint,
                         const struct lint_row *benchmark)
{
    const char *separator = ": ";
    fputs("  - ", view->out);
    escape_write(view->out, ESCAPE_LOG, benchmark->name);
    for (enum key key = 0; key < LIMIT_KEY_COUNT; key++) {
        const struct setting *setting = benchmark->limits.of[key];
        if (!setting && key != KEY_REGRESSION_LIMIT)
            continue;
        escape_write(view->out, ESCAPE_LOG,
                     arena_printf(scratch, "%s%s %s%s (%s)", separator, key_table[key].name,
                                  setting_words(scratch, key, setting, REPORT_CHECK),
                                  key == KEY_WAIVER && waiver_expired(setting, lint->standard.today)
                                      ? ", expired"
                                      : "",
                                  setting ? origin_text(scratch, setting->origin) : "default"));
        separator = ", ";
    }
    if (!isnan(benchmark->value))
        escape_write(view->out, ESCAPE_LOG,
                     arena_printf(scratch, " | last %s",
                                  value_text(scratch, benchmark->value, benchmark->unit)));
    fputc('\n', view->out);
}

void plain_lint(const struct view *view, const struct lint *lint)
{
    struct arena scratch = {0};
    size_t count = lint->benchmarks.count, errors = lint->errors.count,
           warnings = lint->warnings.count;
    struct view unfitted = view_unfitted(view);
    print_heading(&unfitted, "lint", &lint->heading);
    for (size_t i = 0; i < count; i++) {
        print_limits(view, &scratch, lint, &lint->benchmarks.items[i]);
        arena_reset(&scratch);
    }
    arena_free(&scratch);
    fputs(count ? "\n" : "", view->out);
    for (size_t i = 0; i < lint->changes.count; i++)
        escape_between(view->out, ESCAPE_LOG, "", change_line(view->arena, &lint->changes.items[i]),
                       "\n");
    if (lint->has_base)
        fputs(lint->changes.count ? "\n" : "no setting differs from the base's\n\n", view->out);
    print_errors(view, "warning", &lint->warnings);
    fprintf(view->out, "%s: %zu benchmark%s, %zu error%s, %zu warning%s\n", errors ? "ERROR" : "OK",
            count, plural(count), errors, plural(errors), warnings, plural(warnings));
    if (!view->errors_elsewhere)
        print_errors(view, "error", &lint->errors);
}
