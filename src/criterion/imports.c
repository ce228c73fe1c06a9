#include "criterion/imports.h"

#include "criterion/snapshot.h"
#include "util/text.h"

#include <ctype.h>
#include <float.h>
#include <string.h>

struct strings import_titles(struct arena *arena, const char *output)
{
    static const char *const endings[] = {": benchmark", ": bench"};
    struct strings lines = text_lines(arena, output), titles = {0};
    for (size_t i = 0; i < lines.count; i++)
        for (size_t e = 0; e < COUNT_OF(endings); e++)
            if (text_ends(lines.items[i], endings[e]))
                PUSH(arena, &titles,
                     arena_slice(arena, lines.items[i],
                                 strlen(lines.items[i]) - strlen(endings[e])));
    return titles;
}

bool title_is_cut(const char *title, size_t *length)
{
    /* The cut is at 100 bytes, or up to three fewer to keep a character whole. */
    size_t whole = name_without_repeat(title);
    if (whole < 100 || whole > 103 || !text_starts(title + whole - 3, "..."))
        return false;
    *length = whole - 3;
    return true;
}

enum { MAX_TITLE_BYTES = 100 };

/* Return what a line-based reader sees of the first length bytes of string. */
static const char *copy_last_line(struct arena *arena, const char *string, size_t length)
{
    size_t start = length;
    while (start && string[start - 1] != '\n')
        start--;
    return arena_slice(arena, string + start, length - start);
}

const char *title_to_key(struct arena *arena, const char *title)
{
    size_t length = 0;
    return title_is_cut(title, &length) ? arena_slice(arena, title, length + strlen("...")) : title;
}

const char *name_to_key(struct arena *arena, const char *name)
{
    if (name_without_repeat(name) <= MAX_TITLE_BYTES)
        return title_to_key(arena, copy_last_line(arena, name, strlen(name)));
    size_t length = MAX_TITLE_BYTES;
    while (length && ((unsigned char)name[length] & 0xc0) == 0x80)
        length--;
    return arena_printf(arena, "%s...", copy_last_line(arena, name, length));
}

/* libtest, which runs a library's own tests, lists them and then counts them. */
static bool is_libtest_line(const char *line)
{
    return text_ends(line, ": test") ||
           (isdigit((unsigned char)*line) && (strstr(line, " tests, ") || strstr(line, " test, ")));
}

struct strings import_names(struct arena *arena, const char *text)
{
    struct strings names = import_titles(arena, text), lines = text_lines(arena, text);
    bool listing = names.count > 0;
    for (size_t i = 0; i < lines.count; i++)
        listing |= is_libtest_line(lines.items[i]);
    for (size_t i = 0; !listing && i < lines.count; i++) {
        const char *name = text_trim(arena, lines.items[i]);
        if (*name)
            PUSH(arena, &names, name);
    }
    SORT(&names, text_order);
    return names;
}

/* cargo-criterion labels a change "%", but it is a fraction. */
static struct interval message_interval(const json_t *estimate, double scale)
{
    return (struct interval){scale * json_number_at(estimate, "estimate"),
                             scale * json_number_at(estimate, "lower_bound"),
                             scale * json_number_at(estimate, "upper_bound")};
}

static struct throughput message_throughput(const json_t *list)
{
    struct throughput work = {0};
    for (size_t i = 0; i < json_array_size(list); i++) {
        const char *unit = json_text_at(json_array_get(list, i), "unit");
        double *amount = text_equal(unit, "bytes")  ? &work.bytes
                         : text_equal(unit, "bits") ? &work.bits
                                                    : &work.elements;
        *amount = fmax(0, json_number_at(json_array_get(list, i), "per_iteration"));
    }
    return work;
}

static struct comparison from_message(struct arena *arena, const json_t *message, const char *name)
{
    const json_t *change = json_object_get(message, "change");
    bool compared = json_is_object(change);
    struct comparison result =
        comparison_new(arena_copy(arena, name), compared ? EVIDENCE_COMPARED : EVIDENCE_ALONE,
                       compared ? NULL : "cargo-criterion had no earlier run");
    size_t samples = json_array_size(json_object_get(message, "measured_values"));
    result.samples =
        (unsigned char)(samples && samples < ENOUGH_SAMPLES ? samples : ENOUGH_SAMPLES);
    comparison_set_unit(&result, json_copy_at(arena, message, "unit"));
    result.throughput = message_throughput(json_object_get(message, "throughput"));
    for (size_t s = 0; s < STATISTIC_COUNT; s++) {
        struct reading *reading = &result.by[s];
        struct interval percent =
            message_interval(json_object_get(change, statistic_names[s]), 100);
        reading->value = message_interval(json_object_get(message, statistic_names[s]), 1);
        reading->change_percent = compared ? change_widened(percent, result.samples) : percent;
        reading->baseline.estimate = reading->value.estimate / (1 + percent.estimate / 100);
        if (!interval_is_sound(reading->value, reading->unit ? -DBL_MIN : 0) ||
            (compared && !interval_is_sound(percent, -100)))
            reading->flaw = "its message has a number that is missing, null or not positive";
    }
    return result;
}

/* *completed_count is the number of benchmarks that a group-complete message has followed. */
static void take_message(struct arena *arena, struct arena *scratch, const char *line,
                         struct comparisons *benchmarks, size_t *completed_count,
                         struct errors *errors)
{
    /* A benchmark may print lines of its own among the messages. */
    const char *flaw = "has no usable id";
    const json_t *message = json_parse(scratch, line, strlen(line), &flaw);
    if (text_equal(json_text_at(message, "reason"), "group-complete"))
        *completed_count = benchmarks->count;
    if (message ? !text_equal(json_text_at(message, "reason"), "benchmark-complete")
                : !text_starts(line, "{\"re") && !strstr(line, "\"benchmark-complete\""))
        return;
    const char *name = json_text_at(message, "id");
    if (name && strlen(name) <= MAX_NAME_BYTES)
        PUSH(arena, benchmarks, from_message(arena, message, name));
    else
        fail(errors, "a message on standard input %s", flaw);
}

bool import_messages(struct arena *arena, const char *text, struct comparisons *benchmarks,
                     struct errors *errors)
{
    struct arena scratch = {0};
    size_t errors_before = errors->count;
    size_t completed_count = benchmarks->count;
    while (*(text += strspn(text, "\r\n")) && benchmarks->count <= MAX_BENCHMARKS) {
        size_t length = strcspn(text, "\n");
        take_message(arena, &scratch, arena_slice(&scratch, text, length), benchmarks,
                     &completed_count, errors);
        arena_reset(&scratch);
        text += length;
    }
    arena_free(&scratch);
    if (benchmarks->count > MAX_BENCHMARKS) {
        benchmarks->count = 0;
        return fail(errors, "standard input is over the limit of %d benchmarks", MAX_BENCHMARKS);
    }
    if (completed_count < benchmarks->count)
        fail(errors,
             "standard input ends inside a group, after %s, so `cargo criterion` did not finish\n"
             "read its output, and run it to the end",
             error_quote(errors, benchmarks->items[benchmarks->count - 1].name));
    comparisons_name(arena, benchmarks);
    return errors->count == errors_before;
}

bool is_critcmp_export(const json_t *root)
{
    return json_is_object(json_object_get(root, "benchmarks")) && json_text_at(root, "name");
}

struct comparisons import_critcmp(struct arena *arena, const json_t *root, const char *path)
{
    struct comparisons benchmarks = {0};
    json_t *all = json_object_get(root, "benchmarks");
    for (void *at = json_object_iter(all); at; at = json_object_iter_next(all, at)) {
        const json_t *entry = json_object_iter_value(at);
        const char *flaw;
        struct snapshot snapshot = {
            .identity =
                schema_identity(arena, json_object_get(entry, "criterion_benchmark_v1"), &flaw),
            .path = path};
        schema_estimates(json_object_get(entry, "criterion_estimates_v1"), snapshot.by);
        snapshot.samples = snapshot_guess_samples(&snapshot);
        PUSH(arena, &benchmarks,
             snapshot_measurement(arena, &snapshot, arena_copy(arena, json_object_iter_key(at))));
    }
    comparisons_name(arena, &benchmarks);
    return benchmarks;
}
