#include "record/record.h"

#include "record/explanation.h"
#include "util/text.h"

#include <string.h>

const char not_a_record[] = "is not a record of `critgate check` or `critgate run`";

/* The place of a member's text among `names`, or `count`. */
static size_t choice_at(const json_t *object, const char *key, const char *const *names,
                        size_t count)
{
    const char *text = json_text_at(object, key);
    size_t at = 0;
    while (at < count && !text_equal(text, names[at]))
        at++;
    return at;
}

static double bound_at(const json_t *object, const char *key)
{
    return text_equal(json_text_at(object, key), "Infinity") ? INFINITY
                                                             : json_number_at(object, key);
}

static struct interval interval_at(const json_t *object, const char *key)
{
    const json_t *member = json_object_get(object, key);
    return (struct interval){bound_at(member, "estimate"), bound_at(member, "lower"),
                             bound_at(member, "upper")};
}

/* `object` is the row itself, or its other statistic, which shares what it does not say. */
static struct reading reading_in(struct arena *arena, const json_t *row, const json_t *object,
                                 enum statistic statistic)
{
    return (struct reading){
        .value = interval_at(object, "time_ns"),
        .baseline = interval_at(object, "baseline_ns"),
        .change_percent = interval_at(object, "change_percent"),
        .flaw = json_copy_at(arena, object, "flaw"),
        .unit = unit_named(json_copy_at(arena, row, "unit")),
        .statistic = statistic,
        .provisional =
            json_true_at(json_object_get(object, "provisional") ? object : row, "provisional")};
}

static struct throughput throughput_in(const json_t *object)
{
    double decimal = json_number_at(object, "decimal_bytes");
    return (struct throughput){fmax(0, fmax(decimal, json_number_at(object, "bytes"))),
                               fmax(0, json_number_at(object, "bits")),
                               fmax(0, json_number_at(object, "elements")), decimal > 0};
}

static struct sample sample_in(const json_t *object)
{
    return (struct sample){{[STATISTIC_MEAN] = json_number_at(object, "mean_ns"),
                            [STATISTIC_MEDIAN] = json_number_at(object, "median_ns")},
                           json_number_at(object, "cpu_ns"),
                           json_number_at(object, "peak_bytes")};
}

static const struct rounds *rounds_in(struct arena *arena, const json_t *array)
{
    if (!json_is_array(array))
        return NULL;
    struct rounds *rounds = NEW(arena, struct rounds, 1);
    for (size_t i = 0; i < json_array_size(array); i++) {
        const json_t *round = json_array_get(array, i);
        PUSH(arena, &rounds->base_first, text_equal(json_text_at(round, "first"), "base"));
        PUSH(arena, &rounds->base, sample_in(json_object_get(round, "base")));
        PUSH(arena, &rounds->head, sample_in(json_object_get(round, "head")));
    }
    return rounds;
}

/* Whether the status has the numbers that it rests on. A change can waive a row that has none. */
static bool is_supported(const struct row *row)
{
    const struct comparison *comparison = row->comparison;
    bool judged = row->status != STATUS_ERROR && row->status != STATUS_STALE &&
                  row->status != STATUS_IGNORED && row->status != STATUS_WAIVED;
    return (row->status != STATUS_FAIL || row->fails_gate) &&
           (!judged || comparison->same_code ||
            (reading_has_value(row_reading(row)) &&
             (comparison->evidence != EVIDENCE_COMPARED || reading_has_change(row_reading(row)))));
}

static const double *copy_optional_number(struct arena *arena, const json_t *object,
                                          const char *key)
{
    if (isnan(json_number_at(object, key)))
        return NULL;
    double *number = NEW(arena, double, 1);
    *number = json_number_at(object, key);
    return number;
}

static bool read_row(struct arena *arena, const json_t *object, struct row *row)
{
    struct comparison *comparison = NEW(arena, struct comparison, 1);
    double work_percent = json_number_at(object, "work_percent");
    *comparison = (struct comparison){
        .name = json_copy_at(arena, object, "name"),
        .bare_name = json_copy_at(arena, object, "bare_name"),
        .note = json_copy_at(arena, object, "note"),
        .evidence = (enum evidence)choice_at(object, "evidence", evidence_names, EVIDENCE_COUNT),
        .samples = (unsigned char)json_count_at(object, "samples", ENOUGH_SAMPLES, ENOUGH_SAMPLES),
        .same_code = json_true_at(object, "same_code"),
        .windows_decide = json_true_at(object, "windows_decide"),
        .one_unit_percent = copy_optional_number(arena, object, "one_unit_percent"),
        .mean_in_doubt = json_true_at(object, "mean_in_doubt"),
        .work_percent = isnan(work_percent) ? 0 : work_percent,
        .throughput = throughput_in(json_object_get(object, "throughput")),
        .rounds = rounds_in(arena, json_object_get(object, "rounds")),
        .windows = rounds_in(arena, json_object_get(object, "windows")),
    };
    *row = (struct row){
        .comparison = comparison,
        .status = (enum status)choice_at(object, "status", status_names, STATUS_COUNT),
        .statistic =
            (enum statistic)choice_at(object, "statistic", statistic_names, STATISTIC_COUNT),
        .fails_gate = json_true_at(object, "fails_gate"),
        .regressed = json_true_at(object, "regressed"),
        .by_windows = json_true_at(object, "by_windows"),
        .limit_percent = json_number_at(object, "regression_limit_percent"),
        .absolute_limit = json_number_at(object, "absolute_limit_ns"),
        .min_throughput = json_copy_at(arena, object, "min_throughput"),
        .reasons = json_strings_at(arena, object, "reasons"),
    };
    row->least_time_limit =
        fmin(row->absolute_limit, json_number_at(object, "least_time_limit_ns"));
    if (!comparison->name || comparison->evidence == EVIDENCE_COUNT ||
        row->status == STATUS_COUNT || row->statistic == STATISTIC_COUNT ||
        !(row->limit_percent >= 0))
        return false;
    for (enum statistic s = 0; s < STATISTIC_COUNT; s++)
        comparison->by[s] = reading_in(
            arena, object,
            s == row->statistic ? object : json_object_get(object, "other_statistic"), s);
    row->change_percent = row_reading(row)->change_percent;
    return is_supported(row) && explanation_read(arena, object, &comparison->explanation);
}

static void read_errors(struct arena *arena, const json_t *root, struct report *report)
{
    struct strings texts = json_strings_at(arena, root, "errors");
    for (size_t i = 0; i < texts.count; i++) {
        const json_t *place = json_array_get(json_object_get(root, "error_origins"), i);
        struct origin origin = {json_text_at(place, "file"),
                                (int)json_count_at(place, "line", INT32_MAX, 0)};
        const char *prefix = arena_printf(arena, "%s: ", origin_text(arena, origin));
        if (origin.file && text_starts(texts.items[i], prefix))
            fail_at(&report->errors, origin, "%s", texts.items[i] + strlen(prefix));
        else
            fail(&report->errors, "%s", texts.items[i]);
    }
    report->source_errors = json_count_at(root, "source_errors", texts.count, texts.count);
}

static void read_context(struct arena *arena, const json_t *root, struct report *report)
{
    json_t *heading = json_object_get(root, "heading");
    for (void *at = json_object_iter(heading); at; at = json_object_iter_next(heading, at))
        if (json_is_string(json_object_iter_value(at)))
            facts_add(arena, &report->heading, json_object_iter_key(at),
                      json_string_value(json_object_iter_value(at)));

    const json_t *provenance = json_object_get(root, "provenance");
    for (size_t i = 0; i < PROVENANCE_FIELD_COUNT; i++) {
        const struct provenance_field *field = &provenance_fields[i];
        void *member = (char *)&report->provenance + field->offset;
        if (field->type == FIELD_TEXT || field->type == FIELD_OPTIONAL_TEXT)
            *(const char **)member = json_text_at(provenance, field->key);
        else if (json_is_boolean(json_object_get(provenance, field->key)))
            *(double *)member = json_true_at(provenance, field->key);
        else
            *(double *)member = json_number_at(provenance, field->key);
    }
}

/* The rows so far. Their flaws wait, since a file's kind and version may come after them. */
struct intake {
    struct arena *arena;
    struct report *report;
    size_t count;
    size_t damaged; /* the first such row, counting from 1; or 0 */
};

static struct intake intake_new(struct arena *arena, struct report *report)
{
    *report = (struct report){.errors = {.arena = arena}};
    return (struct intake){arena, report, 0, 0};
}

static void take_row(const json_t *object, void *context)
{
    struct intake *intake = context;
    struct row row;
    if (++intake->count > MAX_BENCHMARKS || intake->damaged)
        return;
    if (read_row(intake->arena, object, &row))
        PUSH(intake->arena, &intake->report->rows, row);
    else
        intake->damaged = intake->count;
}

static const char *read_rest(struct intake *intake, const json_t *root)
{
    struct arena *arena = intake->arena;
    struct report *report = intake->report;
    double version = json_number_at(root, "format_version");
    const json_t *rows = json_object_get(root, "benchmarks");
    const char *command = json_text_at(root, "command");
    if (version > RECORD_LATEST_VERSION)
        return arena_printf(
            arena, "has format version %g, and this critgate reads up to %d; upgrade critgate",
            version, RECORD_LATEST_VERSION);
    if (!(version >= 1) || !json_is_array(rows) ||
        !strings_contain(&STRINGS("check", "run"), command))
        return not_a_record;
    for (size_t i = 0; i < json_array_size(rows); i++)
        take_row(json_array_get(rows, i), intake);
    if (intake->count > MAX_BENCHMARKS)
        return arena_printf(arena, "is over the limit of %d benchmarks", MAX_BENCHMARKS);

    report->kind = text_equal(command, "run") ? REPORT_RUN : REPORT_CHECK;
    report->allow_uncompared = json_true_at(root, "allow_no_baseline");
    report->notes = json_strings_at(arena, root, "notes");
    report->suggested_config = json_copy_at(arena, root, "suggested_config");
    report->left_out = json_strings_at(arena, root, "left_out");
    report->filter.patterns = json_strings_at(arena, root, "filter");
    report->undecided = json_strings_at(arena, root, "undecided");
    read_errors(arena, root, report);
    read_context(arena, root, report);
    if (intake->damaged)
        return arena_printf(arena, "is damaged: benchmark %zu lacks a field, or has a bad one",
                            intake->damaged);
    if (!text_equal(json_text_at(root, "result"), result_names[report_result(report)]))
        return "is damaged: its result does not follow from its benchmarks";
    return NULL;
}

const char *record_read(struct arena *arena, const json_t *root, struct report *report)
{
    struct intake intake = intake_new(arena, report);
    return read_rest(&intake, root);
}

const char *record_parse(struct arena *arena, const char *bytes, size_t size, struct report *report,
                         const json_t **root)
{
    const char *flaw = NULL;
    struct intake intake = intake_new(arena, report);
    *root = json_parse_apart(arena, bytes, size, "benchmarks", take_row, &intake);
    if (*root)
        return read_rest(&intake, *root);
    *root = json_parse(arena, bytes, size, &flaw);
    return flaw ? flaw : record_read(arena, *root, report);
}

bool record_parse_header(struct arena *arena, const char *bytes, struct report *report,
                         enum result *result)
{
    /* The key that follows the provenance. Inside a JSON string its quotes would be escaped. */
    static const char next_key[] = "\"allow_no_baseline\"";
    const char *end = strstr(bytes, next_key), *error_message = NULL;
    if (!end)
        return false;
    const char *header = arena_printf(arena, "%.*s%s: false}", (int)(end - bytes), bytes, next_key);
    const json_t *root = json_parse(arena, header, strlen(header), &error_message);
    *result = (enum result)choice_at(root, "result", result_names, RESULT_COUNT);
    *report = (struct report){
        .kind = (enum report_kind)choice_at(root, "command", report_kind_names, REPORT_KIND_COUNT)};
    read_context(arena, root, report);
    return report->kind <= REPORT_RUN && json_is_object(json_object_get(root, "provenance"));
}
