#include "record/record.h"

#include "record/explanation.h"

#define FIELD(key, type, member)                                                                   \
    {                                                                                              \
        key, type, offsetof(struct provenance, member)                                             \
    }
const struct provenance_field provenance_fields[PROVENANCE_FIELD_COUNT] = {
    FIELD("time", FIELD_TEXT, time),
    FIELD("commit", FIELD_TEXT, commit),
    FIELD("branch", FIELD_TEXT, branch),
    FIELD("dirty", FIELD_BOOLEAN, dirty),
    FIELD("base", FIELD_TEXT, base),
    FIELD("config", FIELD_TEXT, config),
    FIELD("critgate", FIELD_TEXT, version),
    FIELD("rustc", FIELD_TEXT, rustc),
    FIELD("cpu", FIELD_TEXT, cpu),
    FIELD("cores", FIELD_NUMBER, cores),
    FIELD("os", FIELD_TEXT, os),
    FIELD("load", FIELD_NUMBER, load),
    FIELD("seed", FIELD_NUMBER, seed),
    FIELD("build_flags", FIELD_TEXT, build_flags),
    FIELD("build_seconds", FIELD_NUMBER, build_s),
    FIELD("measure_seconds", FIELD_NUMBER, measure_s),
    FIELD("shard", FIELD_NUMBER, shard),
    FIELD("shards", FIELD_NUMBER, shards),
    FIELD("suite", FIELD_TEXT, suite),
    FIELD("head_tree", FIELD_OPTIONAL_TEXT, head_tree),
    FIELD("base_tree", FIELD_OPTIONAL_TEXT, base_tree),
    FIELD("arguments", FIELD_OPTIONAL_TEXT, arguments),
    FIELD("executables", FIELD_OPTIONAL_TEXT, executables),
};

static void put_if_set(struct json_writer *json, const char *key, const char *text)
{
    if (text)
        json_put_text(json, key, text);
}

static void write_provenance(struct json_writer *json, const struct provenance *provenance)
{
    json_open(json, "provenance", '{');
    for (size_t i = 0; i < PROVENANCE_FIELD_COUNT; i++) {
        const struct provenance_field *field = &provenance_fields[i];
        const void *member = (const char *)provenance + field->offset;
        if (field->type == FIELD_TEXT)
            json_put_text(json, field->key, *(const char *const *)member);
        else if (field->type == FIELD_OPTIONAL_TEXT)
            put_if_set(json, field->key, *(const char *const *)member);
        else if (field->type == FIELD_BOOLEAN && !isnan(*(const double *)member))
            json_put_bool(json, field->key, *(const double *)member > 0);
        else
            json_put_number(json, field->key, *(const double *)member);
    }
    json_close(json, '}');
}

void record_put_interval(struct json_writer *json, const char *key, struct interval interval)
{
    if (isnan(interval.estimate)) {
        json_put_text(json, key, NULL);
        return;
    }
    json_open(json, key, '{');
    json_put_number(json, "estimate", interval.estimate);
    json_put_number(json, "lower", interval.lower);
    json_put_number(json, "upper", interval.upper);
    json_close(json, '}');
}

static void put_if_true(struct json_writer *json, const char *key, bool value)
{
    if (value)
        json_put_bool(json, key, true);
}

static void put_if_positive(struct json_writer *json, const char *key, double number)
{
    if (number > 0)
        json_put_number(json, key, number);
}

void record_put_unit(struct json_writer *json, const char *unit)
{
    put_if_set(json, "unit", unit);
}

static void write_reading(struct json_writer *json, const struct reading *reading,
                          struct interval change_percent)
{
    record_put_interval(json, "change_percent", change_percent);
    record_put_interval(json, "time_ns", reading->value);
    record_put_interval(json, "baseline_ns", reading->baseline);
    put_if_set(json, "flaw", reading->flaw);
}

static void write_throughput(struct json_writer *json, const struct throughput *work)
{
    if (!(work->bytes > 0 || work->bits > 0 || work->elements > 0))
        return;
    json_open(json, "throughput", '{');
    put_if_positive(json, work->decimal ? "decimal_bytes" : "bytes", work->bytes);
    put_if_positive(json, "bits", work->bits);
    put_if_positive(json, "elements", work->elements);
    json_close(json, '}');
}

void record_put_sample(struct json_writer *json, const char *key, const struct sample *sample)
{
    if (!sample || (isnan(sample->ns[STATISTIC_MEAN]) && isnan(sample->ns[STATISTIC_MEDIAN]))) {
        json_put_text(json, key, NULL);
        return;
    }
    json_open(json, key, '{');
    json_put_number(json, "median_ns", sample->ns[STATISTIC_MEDIAN]);
    json_put_number(json, "mean_ns", sample->ns[STATISTIC_MEAN]);
    if (!isnan(sample->cpu_ns)) {
        json_put_number(json, "cpu_ns", sample->cpu_ns);
        json_put_number(json, "peak_bytes", sample->peak_bytes);
    }
    json_close(json, '}');
}

static void write_rounds(struct json_writer *json, const char *key, const struct rounds *rounds)
{
    if (!rounds)
        return;
    json_open(json, key, '[');
    for (size_t i = 0; i < rounds->head.count; i++) {
        json_open(json, NULL, '{');
        json_put_text(json, "first", rounds->base_first.items[i] ? "base" : "head");
        record_put_sample(json, "base", &rounds->base.items[i]);
        record_put_sample(json, "head", &rounds->head.items[i]);
        json_close(json, '}');
    }
    json_close(json, ']');
}

void record_write_row(struct json_writer *json, const struct row *row)
{
    const struct comparison *comparison = row->comparison;
    const struct reading *other = &comparison->by[STATISTIC_COUNT - 1 - row->statistic];
    json_open(json, NULL, '{');
    json_put_text(json, "name", comparison->name);
    json_put_text(json, "status", status_names[row->status]);
    json_put_strings(json, "reasons", &row->reasons);
    write_reading(json, row_reading(row), row->change_percent);
    record_put_unit(json, row_reading(row)->unit);
    json_put_text(json, "statistic", statistic_names[row->statistic]);
    json_put_number(json, "regression_limit_percent", row->limit_percent);
    json_put_number(json, "absolute_limit_ns", row->absolute_limit);
    put_if_set(json, "min_throughput", row->min_throughput);
    if (row->min_throughput)
        json_put_number(json, "least_time_limit_ns", row->least_time_limit);
    json_put_bool(json, "fails_gate", row->fails_gate);
    put_if_true(json, "regressed", row->regressed);
    json_put_text(json, "evidence", evidence_names[comparison->evidence]);
    put_if_set(json, "note", comparison->note);
    put_if_set(json, "bare_name", comparison->bare_name);
    put_if_true(json, "provisional", row_reading(row)->provisional);
    put_if_true(json, "same_code", comparison->same_code);
    put_if_true(json, "mean_in_doubt", comparison->mean_in_doubt);
    put_if_true(json, "windows_decide", comparison->windows_decide);
    if (comparison->one_unit_percent)
        json_put_number(json, "one_unit_percent", *comparison->one_unit_percent);
    put_if_true(json, "by_windows", row->by_windows);
    if (comparison->work_percent != 0)
        json_put_number(json, "work_percent", comparison->work_percent);
    put_if_positive(json, "samples",
                    comparison->samples < ENOUGH_SAMPLES ? comparison->samples : 0);
    write_throughput(json, &comparison->throughput);
    json_open(json, "other_statistic", '{');
    write_reading(json, other, other->change_percent);
    if (other->provisional != row_reading(row)->provisional)
        json_put_bool(json, "provisional", other->provisional);
    json_close(json, '}');
    explanation_write(json, comparison->explanation);
    write_rounds(json, "rounds", comparison->rounds);
    write_rounds(json, "windows", comparison->windows);
    json_close(json, '}');
}

void record_put_errors(struct json_writer *json, const char *key, const struct errors *errors)
{
    struct arena scratch = {0};
    json_open(json, key, '[');
    for (size_t i = 0; i < errors->count; i++)
        json_put_text(json, NULL, error_text(&scratch, &errors->items[i]));
    arena_free(&scratch);
    json_close(json, ']');
}

void record_put_heading(struct json_writer *json, const struct facts *heading)
{
    json_open(json, "heading", '{');
    for (size_t i = 0; i < heading->count; i++)
        json_put_text(json, heading->items[i].label, heading->items[i].text);
    json_close(json, '}');
}

static void write_origins(struct json_writer *json, const struct errors *errors)
{
    json_open(json, "error_origins", '[');
    for (size_t i = 0; i < errors->count; i++) {
        struct origin origin = errors->items[i].origin;
        json_open(json, NULL, '{');
        put_if_set(json, "file", origin.file);
        put_if_positive(json, "line", origin.line);
        json_close(json, '}');
    }
    json_close(json, ']');
}

/* Return the lowest format version whose readers cannot misjudge row. A reader of version 2 would
 * pass a comparison of different work. One of version 1 takes a count for a time and an untimed row
 * for damage, and would judge again without the long windows. */
static int get_row_version(const struct row *row)
{
    const struct comparison *comparison = row->comparison;
    if (comparison_has_different_work(comparison) || comparison->windows_decide ||
        comparison->one_unit_percent ||
        (comparison->same_code && !comparison_was_skipped(comparison)))
        return 3;
    if (row_reading(row)->unit || comparison->same_code || comparison->windows ||
        comparison->mean_in_doubt)
        return 2;
    return 1;
}

/* Return the lowest format version whose readers cannot misjudge report. A reader of version 2
 * would pass undecided benchmarks, and merge shards of different sources or executables. */
static int get_format_version(const struct report *report)
{
    const struct provenance *provenance = &report->provenance;
    if (report->undecided.count ||
        (provenance->shards > 1 && (provenance->head_tree || provenance->executables)))
        return 3;
    int version = RECORD_VERSION;
    for (size_t i = 0; i < report->rows.count; i++) {
        int row_version = get_row_version(&report->rows.items[i]);
        if (row_version > version)
            version = row_version;
    }
    return version;
}

void record_write(FILE *out, const struct report *report)
{
    struct json_writer json = {.out = out, .wrap_depth = 2};
    json_open(&json, NULL, '{');
    json_put_number(&json, "format_version", get_format_version(report));
    json_put_text(&json, "command", report_kind_names[report->kind]);
    json_put_text(&json, "result", result_names[report_result(report)]);
    record_put_errors(&json, "errors", &report->errors);
    write_origins(&json, &report->errors);
    json_put_number(&json, "source_errors", (double)report->source_errors);
    json_put_strings(&json, "notes", &report->notes);
    put_if_set(&json, "suggested_config", report->suggested_config);
    record_put_heading(&json, &report->heading);
    write_provenance(&json, &report->provenance);
    json_put_bool(&json, "allow_no_baseline", report->allow_uncompared);
    json_put_strings(&json, "left_out", &report->left_out);
    if (report->filter.patterns.count)
        json_put_strings(&json, "filter", &report->filter.patterns);
    if (report->undecided.count)
        json_put_strings(&json, "undecided", &report->undecided);
    json_open(&json, "benchmarks", '[');
    for (size_t i = 0; i < report->rows.count; i++)
        record_write_row(&json, &report->rows.items[i]);
    json_close(&json, ']');
    json_close(&json, '}');
}
