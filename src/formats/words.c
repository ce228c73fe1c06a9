#include "formats/words.h"

#include "util/escape.h"
#include "util/number.h"
#include "util/terminal.h"
#include "util/text.h"

#include <string.h>

const char *const status_marks[STATUS_COUNT] = {
    [STATUS_ERROR] = "!",   [STATUS_FAIL] = "✗",  [STATUS_INCONCLUSIVE] = "?",
    [STATUS_WAIVED] = "~",  [STATUS_STALE] = "·", [STATUS_UNCOMPARED] = "+",
    [STATUS_IGNORED] = "-", [STATUS_PASS] = "✓",
};
const char *const verdict_words[RESULT_COUNT] = {"PASS", "FAIL", "ERROR"};
const char suggestion_lead[] = "If the slowdown is meant, this config accepts it:";

enum tone row_tone(const struct row *row)
{
    if (row_blocks(row))
        return TONE_BAD;
    if (row->status == STATUS_INCONCLUSIVE || row->status == STATUS_WAIVED)
        return TONE_WARN;
    return row->status == STATUS_PASS ? TONE_GOOD : TONE_QUIET;
}

void paint(const struct view *view, enum tone tone)
{
    static const char *const codes[] = {"\033[0m",  "\033[31m", "\033[33m",
                                        "\033[32m", "\033[2m",  "\033[1m"};
    if (view->color)
        fputs(codes[tone], view->out);
}

const char *tally_text(struct arena *arena, const struct report *report)
{
    struct strings parts = {0};
    for (enum status status = 0; status < STATUS_COUNT; status++) {
        size_t count = report_count(report, status);
        if (count)
            PUSH(arena, &parts, arena_printf(arena, "%zu %s", count, status_names[status]));
    }
    return parts.count ? strings_join(arena, &parts, ", ") : "no benchmarks";
}

#define CONCAT(arena, ...) strings_join(arena, &STRINGS(__VA_ARGS__), "")

const char *bounds_text(struct arena *arena, struct interval change_percent)
{
    if (isnan(change_percent.estimate))
        return "";
    return CONCAT(arena, "[", number_change(change_percent.lower).text, ", ",
                  number_change(change_percent.upper).text, "]");
}

const char *change_text(struct arena *arena, struct interval change_percent)
{
    if (isnan(change_percent.estimate))
        return "";
    return CONCAT(arena, number_change(change_percent.estimate).text, " ",
                  bounds_text(arena, change_percent));
}

const char *times_text(struct arena *arena, const struct reading *reading)
{
    double before = reading->baseline.estimate, after = reading->value.estimate;
    if (isnan(after))
        return "";
    if (reading->unit)
        return CONCAT(arena, isnan(before) ? "" : number_in(before, reading->unit).text,
                      isnan(before) ? "" : " → ", value_text(arena, after, reading->unit));
    struct time_unit unit = time_unit_for(fmin(before, after));
    return CONCAT(arena, isnan(before) ? "" : number_short(before / unit.ns).text,
                  isnan(before) ? "" : " → ", number_short(after / unit.ns).text, " ", unit.name);
}

static const char *rate_text(struct arena *arena, double per_second, double base, const char *unit)
{
    static const char *const decimal[] = {"", "K", "M", "G", "T", "P", "E"};
    static const char *const binary[] = {"", "Ki", "Mi", "Gi", "Ti", "Pi", "Ei"};
    size_t power = 0;
    for (; per_second >= base && power + 1 < COUNT_OF(decimal); power++)
        per_second /= base;
    const char *number = per_second < 1e5 ? arena_copy(arena, number_short(per_second).text)
                                          : arena_printf(arena, "%.1e", per_second);
    return CONCAT(arena, number, " ", base > 1000 ? binary[power] : decimal[power], unit);
}

const char *throughput_text(struct arena *arena, const struct row *row)
{
    const struct throughput *work = &row->comparison->throughput;
    double seconds = row_reading(row)->value.estimate / 1e9;
    struct strings rates = {0};
    if (!(seconds > 0) || row_reading(row)->unit)
        return "";
    if (work->bytes > 0)
        PUSH(arena, &rates,
             rate_text(arena, work->bytes / seconds, work->decimal ? 1000 : 1024, "B/s"));
    if (work->bits > 0)
        PUSH(arena, &rates, rate_text(arena, work->bits / seconds, 1000, "b/s"));
    if (work->elements > 0)
        PUSH(arena, &rates, rate_text(arena, work->elements / seconds, 1000, "elem/s"));
    return rates.count ? strings_join(arena, &rates, ", ") : "";
}

const char *limits_text(struct arena *arena, const struct row *row)
{
    bool absolute = !isnan(row->absolute_limit);
    return CONCAT(arena, number_limit(row->limit_percent).text, absolute ? ", " : "",
                  absolute ? value_text(arena, row->absolute_limit, row_reading(row)->unit) : "",
                  row->min_throughput ? ", " : "", row->min_throughput ? row->min_throughput : "");
}

const char *row_text(struct arena *arena, const struct row *row)
{
    struct strings parts = {0};
    if (!isnan(row->change_percent.estimate))
        PUSH(arena, &parts, change_text(arena, row->change_percent));
    if (!isnan(row_reading(row)->value.estimate))
        PUSH(arena, &parts, times_text(arena, row_reading(row)));
    strings_append(arena, &parts, &row->reasons);
    return strings_join(arena, &parts, "; ");
}

const char *change_line(struct arena *arena, const struct setting_change *change)
{
    return CONCAT(arena, change->effect ? effect_names[change->effect] : "removes", ": ",
                  setting_change_text(arena, change, REPORT_RUN));
}

const char *unit_text(const char *unit)
{
    return unit ? unit : "ns";
}

bool row_is_measured(const struct row *row)
{
    return row->comparison->evidence >= EVIDENCE_ALONE && !row_reading(row)->flaw &&
           row->status != STATUS_ERROR && reading_has_value(row_reading(row));
}

struct view view_unfitted(const struct view *view)
{
    struct view unfitted = *view;
    unfitted.width = 0;
    return unfitted;
}

void print_heading(const struct view *view, const char *command, const struct facts *heading)
{
    paint(view, TONE_STRONG);
    fprintf(view->out, "critgate %s", command);
    paint(view, TONE_PLAIN);
    fputc('\n', view->out);
    for (size_t i = 0; i < heading->count; i++) {
        paint(view, TONE_QUIET);
        const char *label = escape_text(view->arena, ESCAPE_LOG, heading->items[i].label);
        const char *lead =
            arena_printf(view->arena, "  %-10s", arena_printf(view->arena, "%s: ", label));
        size_t used = display_width(lead);
        fputs(lead, view->out);
        paint(view, TONE_PLAIN);
        terminal_write(view->out, view->width > used ? view->width - used : 0, "",
                       arena_printf(view->arena, "%*s", (int)used, ""),
                       escape_text(view->arena, ESCAPE_LOG, heading->items[i].text));
        fputs(*heading->items[i].text ? "" : "\n", view->out);
    }
    fputc('\n', view->out);
}

/* Its lines stay whole, since they may be pasted. */
static void print_block(const struct view *view, const char *first, const char *later,
                        const char *text)
{
    terminal_write(view->out, 0, first, later, text);
}

void print_errors(const struct view *view, const char *label, const struct errors *errors)
{
    const char *first = arena_printf(view->arena, "%s: ", label);
    for (size_t i = 0; i < errors->count; i++) {
        print_block(view, first, "  ", error_text(view->arena, &errors->items[i]));
        if (errors->items[i].output && view->errors_elsewhere)
            print_block(view, "  | ", "  | ", errors->items[i].output);
    }
}

void print_notes(const struct view *view, const struct strings *notes)
{
    for (size_t i = 0; i < notes->count; i++)
        terminal_write(view->out, view->width, "note: ", "  ", notes->items[i]);
}

void print_closing(const struct view *view, const struct report *report)
{
    enum result result = report_result(report);
    paint(view, TONE_STRONG);
    paint(view, result == RESULT_PASS ? TONE_GOOD : TONE_BAD);
    fputs(verdict_words[result], view->out);
    paint(view, TONE_PLAIN);
    fprintf(view->out, ": %s\n", tally_text(view->arena, report));
    print_notes(view, &report->notes);
    if (report->suggested_config) {
        /* With no indent, so that it can be pasted as it stands. */
        fprintf(view->out, "\n%s\n\n", suggestion_lead);
        print_block(view, "", "", report->suggested_config);
    }
    if (!view->errors_elsewhere)
        print_errors(view, "error", &report->errors);
}
