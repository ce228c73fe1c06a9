/* JUnit XML, as GitLab and Jenkins read it: a test case for each benchmark and each error. */
#include "formats/causes.h"

#include "util/escape.h"
#include "util/number.h"

/* The element that tells a reader how the row went; NULL for a pass. */
static const char *outcome_of(const struct row *row)
{
    if (row_blocks(row))
        return row->status == STATUS_ERROR ? "error" : "failure";
    bool unjudged = row->status == STATUS_STALE || row->status == STATUS_UNCOMPARED ||
                    row->status == STATUS_IGNORED;
    return unjudged ? "skipped" : NULL;
}

/* GitLab shows an element's text, and Jenkins its message, so both have the outcome. Only the text
 * has the `details`, a line each. */
static void write_case(FILE *out, const char *name, double seconds, const char *outcome,
                       const char *text, struct strings details)
{
    fputs("    <testcase classname=\"critgate\" name=\"", out);
    escape_write(out, ESCAPE_XML, name);
    fprintf(out, "\" time=\"%s\"><%s", number_fixed(fmax(0, seconds), 6).text,
            outcome ? outcome : "system-out");
    if (outcome)
        escape_between(out, ESCAPE_XML, " message=\"", text, "\"");
    fputc('>', out);
    escape_write(out, ESCAPE_XML, text);
    for (size_t i = 0; i < details.count; i++)
        escape_between(out, ESCAPE_XML, "&#10;", details.items[i], "");
    fprintf(out, "</%s></testcase>\n", outcome ? outcome : "system-out");
}

void junit_report(const struct view *view, const struct report *report)
{
    struct arena scratch = {0};
    size_t failures = 0, skipped = 0,
           errors = report->errors.count + report_count(report, STATUS_ERROR);
    for (size_t i = 0; i < report->rows.count; i++) {
        const struct row *row = &report->rows.items[i];
        failures += row->fails_gate;
        skipped += outcome_of(row) && !row_blocks(row);
    }
    const char *counts =
        arena_printf(view->arena, "name=\"critgate\" tests=\"%zu\" failures=\"%zu\" errors=\"%zu\"",
                     report->rows.count + report->errors.count, failures, errors);
    fprintf(view->out,
            "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites %s>\n  <testsuite %s "
            "skipped=\"%zu\">\n",
            counts, counts, skipped);
    for (size_t i = 0; i < report->errors.count; i++)
        write_case(view->out, arena_printf(view->arena, "(critgate error %zu)", i + 1), 0, "error",
                   error_text(view->arena, &report->errors.items[i]), (struct strings){0});
    for (size_t i = 0; i < report->rows.count; i++) {
        const struct row *row = &report->rows.items[i];
        write_case(
            view->out, row->comparison->name,
            row_reading(row)->unit ? 0 : row_reading(row)->value.estimate / 1e9, outcome_of(row),
            arena_printf(&scratch, "%s: %s", status_names[row->status], row_text(&scratch, row)),
            cause_lines(&scratch, row->comparison->explanation, ": "));
        arena_reset(&scratch);
    }
    arena_free(&scratch);
    fputs("  </testsuite>\n</testsuites>\n", view->out);
}
