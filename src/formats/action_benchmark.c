/* github-action-benchmark's customSmallerIsBetter. It compares values across runs as they are, so
 * the unit never changes. */
#include "formats/words.h"

#include "util/json.h"
#include "util/number.h"

void action_benchmark_report(const struct view *view, const struct report *report)
{
    struct arena scratch = {0};
    struct json_writer json = {.out = view->out, .wrap_depth = 1};
    json_open(&json, NULL, '[');
    for (size_t i = 0; i < report->rows.count; i++) {
        const struct row *row = &report->rows.items[i];
        struct interval time = row_reading(row)->value;
        if (!row_is_measured(row))
            continue;
        const char *change = change_text(&scratch, row->change_percent);
        json_open(&json, NULL, '{');
        json_put_text(&json, "name", row->comparison->name);
        json_put_text(&json, "unit", unit_text(row_reading(row)->unit));
        json_put_number(&json, "value", time.estimate);
        json_put_text(
            &json, "range",
            arena_printf(&scratch, "± %s", number_short((time.upper - time.lower) / 2).text));
        json_put_text(&json, "extra",
                      arena_printf(&scratch, "%s%s%s", status_names[row->status],
                                   *change ? ": " : "", change));
        json_close(&json, '}');
        arena_reset(&scratch);
    }
    arena_free(&scratch);
    json_close(&json, ']');
}
