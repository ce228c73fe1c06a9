/* What critgate builds on top of its parsers, for libFuzzer. FUZZ_TARGET picks one. Each aborts
 * when a promise is broken, besides on whatever the sanitizers find. */
#include "config/config.h"
#include "config/units.h"
#include "criterion/imports.h"
#include "criterion/snapshot.h"
#include "engine/samples.h"
#include "formats/formats.h"
#include "gate/baseline.h"
#include "gate/merge.h"
#include "gate/suggest.h"
#include "harness/message.h"
#include "history/calibration.h"
#include "history/history.h"
#include "record/record.h"
#include "util/escape.h"
#include "util/number.h"
#include "util/text.h"

#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static struct arena arena;
static struct errors errors;
static const struct policy no_policy;

static void promise(bool kept)
{
    if (!kept)
        abort();
}

static const char *printed(const char *format, const struct report *report,
                           const struct trends *trends)
{
    struct draft draft;
    struct view view = {.out = draft_open(&draft), .arena = &arena, .width = 80};
    if (report)
        format_named(DOCUMENT_REPORT, format)->report(&view, report);
    else
        format_named(DOCUMENT_TRENDS, format)->trends(&view, trends);
    return draft_close(&arena, &draft);
}

static void print_all(const struct report *report, const struct trends *trends)
{
    struct strings names = format_names(&arena, report ? DOCUMENT_REPORT : DOCUMENT_TRENDS);
    for (size_t i = 0; i < names.count; i++)
        promise(!strchr(printed(names.items[i], report, trends), '\033'));
    const char *json = printed("json", report, trends), *flaw;
    promise(json_parse(&arena, json, strlen(json), &flaw) != NULL);
}

static void judge_all(const struct comparisons *benchmarks, const struct policy *policy)
{
    struct report report = {.errors.arena = &arena, .provenance = provenance_unknown()};
    report_judge(&arena, &report, benchmarks,
                 &(struct gate){.policy = policy, .today = "2027-01-01"});
    print_all(&report, NULL);
}

static const char *written(const struct config *config)
{
    struct draft draft;
    config_write(draft_open(&draft), config, NULL);
    return draft_close(&arena, &draft);
}

static void fuzz_config(const char *text, size_t size)
{
    struct config config = {0}, again = {0};
    if (!config_parse(&arena, &config, "c", text, size, &errors) ||
        !config_finish(&arena, &config, &errors))
        return;
    const char *yaml = written(&config);
    promise(config_parse(&arena, &again, "c", yaml, strlen(yaml), &errors) &&
            text_equal(written(&again), yaml));
    struct comparison one = comparison_new("parse/json", EVIDENCE_COMPARED, NULL);
    one.by[0] = one.by[1] =
        (struct reading){.value = {3, 3, 3}, .baseline = {2, 2, 2}, .change_percent = {50, 40, 60}};
    judge_all(&(struct comparisons){&one, 1, 1}, &config.policy);
}

static void fuzz_units(const char *text, size_t size)
{
    double value = 0;
    const char *date = text;
    (void)size;
    promise(parse_percent(&arena, text, &value) || (value >= 0 && isfinite(value)));
    promise(parse_duration_s(text, &value) || *number_span(value).text);
    promise(parse_count(text, &value) || value <= 1e9);
    promise(parse_time_ns(text, &value) || !parse_time_ns(number_time(value).text, &value) ||
            value > 1e17);
    promise(parse_date(&arena, &date) || strlen(date) == 10);
    summaries_parse(&arena, text, (struct origin){0}, &(struct summaries){0}, &errors);
}

/* The textbook table, to check the backtracking against. */
static bool matches_by_table(const char *pattern, const char *name)
{
    size_t length = strlen(name);
    bool *reached = NEW(&arena, bool, length + 1);
    reached[0] = true;
    for (; *pattern; pattern++) {
        for (size_t i = 1; *pattern == '*' && i <= length; i++)
            reached[i] |= reached[i - 1];
        for (size_t i = length + 1; *pattern != '*' && i-- > 0;)
            reached[i] = i && reached[i - 1] && name[i - 1] == *pattern;
    }
    return reached[length];
}

static void fuzz_patterns(const char *text, size_t size)
{
    struct strings lines = text_split(&arena, text, strnlen(text, size < 400 ? size : 400), '\n');
    for (size_t i = 1; i < lines.count; i++) {
        bool matches = pattern_matches(lines.items[0], lines.items[i]);
        promise(matches == matches_by_table(lines.items[0], lines.items[i]));
        struct policy policy = {.rules = {&(struct rule){.pattern = lines.items[0]}, 1, 1}};
        struct matcher matcher = matcher_new(&arena, &policy);
        matcher_limits(&matcher, &(struct comparison){.name = lines.items[i]});
        promise(matcher.uses[0].matched == matches);
    }
    suggest(&arena, lines, text);
}

static const char *exactly(struct interval interval)
{
    return arena_printf(&arena, "%a %a %a", interval.estimate, interval.lower, interval.upper);
}

static void fuzz_estimates(const char *text, size_t size)
{
    const char *flaw;
    const json_t *root = json_parse(&arena, text, size, &flaw);
    struct snapshot snapshot = {.path = "p", .identity = schema_identity(&arena, root, &flaw)};
    struct comparisons benchmarks = {0}, saved = import_critcmp(&arena, root, "p");
    struct interval parsed[STATISTIC_COUNT];
    schema_estimates(root, parsed);
    promise(!schema_read_estimates(&arena, text, size, snapshot.by) == (root != NULL));
    for (size_t s = 0; s < STATISTIC_COUNT; s++)
        promise(text_equal(exactly(parsed[s]), exactly(snapshot.by[s])));
    snapshot.samples = snapshot_guess_samples(&snapshot);
    promise(schema_sample_count(root) <= size);
    import_messages(&arena, text, &benchmarks, &errors);
    PUSH(&arena, &benchmarks,
         snapshot_measurement(&arena, &snapshot,
                              snapshot.identity ? snapshot.identity->name : "same"));
    if (saved.count)
        baseline_apply(&arena, &benchmarks, &saved, NULL);
    judge_all(&benchmarks, &no_policy);
}

static void fuzz_records(const char *text, size_t size)
{
    const char *flaw;
    struct report record = {.errors.arena = &arena}, again = record, merged = record;
    if (record_read(&arena, json_parse(&arena, text, size, &flaw), &record))
        return;
    const char *json = printed("json", &record, NULL);
    promise(!record_read(&arena, json_parse(&arena, json, strlen(json), &flaw), &again) &&
            report_result(&again) == report_result(&record));
    reports_merge(&arena, &merged,
                  &(struct parts){(struct part[]){{"a", record}, {"b", again}}, 2, 2});
    print_all(&merged, NULL);

    struct record_table records = {0};
    struct trends trends = {.kind = REPORT_HISTORY, .errors.arena = &arena};
    for (int i = 0; i < 4; i++)
        record_table_add(&arena, &records, "f", &record);
    struct run_selection selection = runs_select(&arena, &records, &(struct run_query){0});
    history_build(&arena, &trends, &selection, &(struct gate){.policy = &no_policy});
    print_all(NULL, &trends);
    struct comparisons benchmarks = run_group_get_benchmarks(&arena, selection.groups.items[0]);
    calibrate(&arena, selection.groups.items[0], &benchmarks);
}

static void fuzz_lists(const char *text, size_t size)
{
    struct strings names = import_names(&arena, text);
    struct comparisons benchmarks = {0};
    for (size_t i = 0, length = 0; i < 2 * names.count; i++) {
        const char *name = names.items[i / 2];
        promise(name_without_repeat(name) <= size &&
                (!title_is_cut(name, &length) || length < strlen(name)));
        PUSH(&arena, &benchmarks, comparison_new(name, EVIDENCE_ALONE, NULL));
    }
    comparisons_name(&arena, &benchmarks);
    for (size_t i = 1; i < benchmarks.count; i++)
        promise(strcmp(benchmarks.items[i - 1].name, benchmarks.items[i].name) < 0);
}

static void fuzz_templates(const char *text, size_t size)
{
    struct strings words[2] = {{0}}, environment = {0};
    const char *scripts[2];
    (void)size;
    for (size_t i = 0; i < 2; i++) {
        struct variables variables = {0};
        variables_set(&arena, &variables,
                      (struct variable){.name = "v", .value = i ? "a b'\"\\ $(x) {v}\n" : "a"});
        template_words(&arena, (struct template){.text = text}, &variables, &words[i], &errors);
        template_script(&arena, (struct template){.text = text}, &variables, &scripts[i],
                        &environment, &errors);
    }
    promise(words[0].count == words[1].count && text_equal(scripts[0], scripts[1]));
}

static void fuzz_escaping(const char *text, size_t size)
{
    const char *log = escape_text(&arena, ESCAPE_LOG, text),
               *json = escape_text(&arena, ESCAPE_JSON, text), *flaw;
    promise(!strpbrk(log, "\n\r\033") && !strstr(log, "##[") &&
            !text_starts(log + strspn(log, " "), "::"));
    promise(display_width(display_fit(&arena, log, 1 + size % 20)) <= 1 + size % 20);
    promise(!strpbrk(escape_text(&arena, ESCAPE_XML, text), "<>\"'\n") &&
            !strpbrk(escape_text(&arena, ESCAPE_PROPERTY, text), ":,\n"));
    promise(!strchr("=+-@", escape_text(&arena, ESCAPE_CSV, text)[1]) &&
            !strchr(escape_text(&arena, ESCAPE_CODE, text), '\n'));
    const char *array = arena_printf(&arena, "[%s]", json);
    const char *back =
        json_string_value(json_array_get(json_parse(&arena, array, strlen(array), &flaw), 0));
    promise(back && (text_equal(back, text) || strstr(json, "\\ufffd")));
    escape_text(&arena, ESCAPE_MARKDOWN, shell_word(&arena, regex_literal(&arena, text)));
}

static void fuzz_messages(const char *text, size_t size)
{
    struct message message;
    if (!message_parse(&arena, (const unsigned char *)text, size, &message) ||
        message.kind != MESSAGE_MEASURED)
        return;
    struct sample sample = samples_summarise(&arena, &message.iterations, &message.totals, 1);
    for (size_t s = 0; s < STATISTIC_COUNT; s++)
        promise(sample.ns[s] >= 0 && isfinite(sample.ns[s]));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const struct {
        const char *name;
        void (*run)(const char *, size_t);
    } targets[] = {
        {"config", fuzz_config},       {"units", fuzz_units},       {"patterns", fuzz_patterns},
        {"estimates", fuzz_estimates}, {"records", fuzz_records},   {"lists", fuzz_lists},
        {"templates", fuzz_templates}, {"escaping", fuzz_escaping}, {"messages", fuzz_messages}};
    size_t at = 0;
    while (at < COUNT_OF(targets) && !text_equal(targets[at].name, getenv("FUZZ_TARGET")))
        at++;
    promise(at < COUNT_OF(targets));
    json_setup();
    errors = (struct errors){.arena = &arena};
    targets[at].run(arena_slice(&arena, (const char *)data, size), size);
    arena_free(&arena);
    return 0;
}
