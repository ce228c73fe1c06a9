#include "gate/report.h"

#include "gate/policy_change.h"
#include "gate/suggest.h"
#include "gate/unused_rules.h"
#include "util/number.h"
#include "util/text.h"

#include <float.h>

const char *const result_names[RESULT_COUNT] = {"pass", "fail", "error"};

struct provenance provenance_unknown(void)
{
    return (struct provenance){.dirty = NAN,
                               .cores = NAN,
                               .load = NAN,
                               .seed = NAN,
                               .build_s = NAN,
                               .measure_s = NAN,
                               .shard = NAN,
                               .shards = NAN};
}

void facts_add(struct arena *arena, struct facts *facts, const char *label, const char *text)
{
    PUSH(arena, facts, (struct fact){label, text});
}

void facts_remove(struct facts *facts, const char *label)
{
    size_t kept = 0;
    for (size_t i = 0; i < facts->count; i++)
        if (!text_equal(facts->items[i].label, label))
            facts->items[kept++] = facts->items[i];
    facts->count = kept;
}

struct comparisons report_reopen(struct arena *arena, struct report *report)
{
    struct comparisons benchmarks = {0};
    for (size_t i = 0; i < report->rows.count; i++)
        PUSH(arena, &benchmarks, *report->rows.items[i].comparison);
    facts_remove(&report->heading, "limit");
    /* Format versions 1 and 2 have only this note to say that some of left_out is undecided. */
    for (size_t i = 0; i < report->notes.count && !report->undecided.count; i++)
        if (text_starts(report->notes.items[i], "--fail-fast left "))
            strings_append(arena, &report->undecided, &report->left_out);
    report->errors.count = report->source_errors;
    report->rows.count = report->notes.count = 0;
    return benchmarks;
}

void report_leave_out(struct arena *arena, struct report *report,
                      const struct comparison *benchmark)
{
    PUSH(arena, &report->left_out, benchmark->name);
    if (benchmark->bare_name)
        PUSH(arena, &report->left_out, benchmark->bare_name);
}

void report_add_undecided(struct arena *arena, struct report *report,
                          const struct comparison *benchmark)
{
    report_leave_out(arena, report, benchmark);
    PUSH(arena, &report->undecided, benchmark->name);
    if (benchmark->bare_name)
        PUSH(arena, &report->undecided, benchmark->bare_name);
}

size_t report_count(const struct report *report, enum status status)
{
    size_t count = 0;
    for (size_t i = 0; i < report->rows.count; i++)
        count += report->rows.items[i].status == status;
    return count;
}

bool row_blocks(const struct row *row)
{
    return row->fails_gate || row->status == STATUS_ERROR;
}

enum result report_result(const struct report *report)
{
    if (report->errors.count || !report->rows.count || report_count(report, STATUS_ERROR))
        return RESULT_ERROR;
    for (size_t i = 0; i < report->rows.count; i++)
        if (report->rows.items[i].fails_gate)
            return RESULT_FAIL;
    return RESULT_PASS;
}

/* The ratio by which the row is nearest to, or furthest over, one of its limits. */
static double overshoot(const struct row *row)
{
    double relative = (100 + row->change_percent.estimate) / (100 + row->limit_percent);
    return fmin(DBL_MAX,
                fmax(0, fmax(relative, row_reading(row)->value.estimate / row->least_time_limit)));
}

static int worse_first(const void *left, const void *right)
{
    const struct row *a = *(const struct row *const *)left, *b = *(const struct row *const *)right;
    if (row_blocks(a) != row_blocks(b))
        return row_blocks(a) ? -1 : 1;
    if (a->status != b->status)
        return a->status < b->status ? -1 : 1;
    double over_a = overshoot(a), over_b = overshoot(b);
    if (!nearly_equal(over_a, over_b))
        return over_a > over_b ? -1 : 1;
    return a < b ? -1 : a > b;
}

const struct row **report_worst_first(struct arena *arena, const struct report *report)
{
    const struct row **order = NEW(arena, const struct row *, report->rows.count);
    for (size_t i = 0; i < report->rows.count; i++)
        order[i] = &report->rows.items[i];
    sort_items(order, report->rows.count, sizeof *order, worse_first);
    return order;
}

/* Ignored benchmarks hold nothing, so they count only as stale. */
static size_t count_evidence(const struct report *report, enum evidence evidence)
{
    size_t count = 0;
    for (size_t i = 0; i < report->rows.count; i++) {
        const struct row *row = &report->rows.items[i];
        enum evidence actual =
            row->status == STATUS_UNCOMPARED ? EVIDENCE_ALONE : row->comparison->evidence;
        count +=
            actual == evidence && (evidence == EVIDENCE_STALE || row->status != STATUS_IGNORED);
    }
    return count;
}

static bool has_judged_row(const struct report *report)
{
    return count_evidence(report, EVIDENCE_COMPARED) ||
           (report->allow_uncompared && count_evidence(report, EVIDENCE_ALONE));
}

static const char all_ignored_message[] = "every benchmark is ignored, so the gate guards nothing\n"
                                          "remove an `ignore`, or select a benchmark that has none";

/* Add an error unless a current result was compared. One shard may hold only ignored rows. */
static void require_comparison(struct report *report, const struct gate *gate)
{
    struct errors *errors = &report->errors;
    bool all_ignored = report_count(report, STATUS_IGNORED) == report->rows.count;
    if (count_evidence(report, EVIDENCE_STALE) == report->rows.count)
        fail(errors, "every result is stale, so nothing was judged\nrun `cargo bench` on this "
                     "code");
    else if (all_ignored && !(report->provenance.shards > 1))
        fail(errors, "%s", all_ignored_message);
    else if (!all_ignored && !has_judged_row(report) && !report_count(report, STATUS_ERROR))
        fail(errors, "no benchmark was compared with a baseline\n%s",
             gate->why_uncompared ? gate->why_uncompared : "each row says why");
}

void report_require_complete(struct arena *arena, struct report *report)
{
    if (report_result(report) != RESULT_PASS)
        return;
    if (report->undecided.count)
        fail(&report->errors,
             "the run stopped before it judged %s, so it cannot pass\n"
             "run it again under these limits, or exclude those benchmarks with --filter",
             list_words(arena, &report->undecided, 3, "and"));
    else if (report_count(report, STATUS_IGNORED) == report->rows.count)
        fail(&report->errors, "%s", all_ignored_message);
    else if (!has_judged_row(report))
        fail(&report->errors, "no benchmark was compared with a baseline\neach row says why");
}

/* Remove from report->undecided the names that gate's filter or an `ignore` excludes. */
static void filter_undecided(struct report *report, const struct gate *gate,
                             struct matcher *matcher)
{
    size_t count = 0;
    for (size_t i = 0; i < report->undecided.count; i++) {
        const char *name = report->undecided.items[i];
        struct comparison benchmark = comparison_new(name, EVIDENCE_ALONE, NULL);
        if (filter_matches(&gate->filter, name, NULL) &&
            setting_or(matcher_limits(matcher, &benchmark).of[KEY_IGNORE], 0) == 0)
            report->undecided.items[count++] = name;
    }
    report->undecided.count = count;
}

static void add_rows(struct arena *arena, struct report *report,
                     const struct comparisons *benchmarks, const struct gate *gate,
                     struct matcher *matcher)
{
    struct standard standard = standard_for(gate->policy, report->kind, gate->today);
    report->rows.items = NEW(arena, struct row, benchmarks->count);
    report->rows.capacity = benchmarks->count;
    report->rows.count = 0;
    for (size_t i = 0; i < benchmarks->count; i++) {
        const struct comparison *benchmark = &benchmarks->items[i];
        struct limits limits = matcher_limits(matcher, benchmark);
        if (filter_matches(&gate->filter, benchmark->name, benchmark->bare_name))
            PUSH(arena, &report->rows, judge(arena, benchmark, &limits, &standard));
        else if (benchmark->evidence != EVIDENCE_STALE)
            report_leave_out(arena, report, benchmark);
    }
    const struct setting *limit = gate->policy->top[KEY_REGRESSION_LIMIT];
    facts_add(arena, &report->heading, "limit",
              arena_printf(arena, "%s on the %s (%s)",
                           number_limit(standard.regression_percent).text,
                           statistic_names[standard.statistic],
                           limit ? origin_text(arena, limit->origin) : "default"));
}

static void explain_loosening(struct arena *arena, struct row *row, struct setting_change change,
                              enum report_kind kind)
{
    if (change.effect == EFFECT_LOOSENS || change.effect == EFFECT_CHANGES)
        PUSH(arena, &row->reasons,
             arena_printf(arena, "waived by this change: %s",
                          setting_change_text(arena, &change, kind)));
}

/* A change may loosen its own limits, but never quietly. */
static void waive_loosened(struct arena *arena, struct report *report, const struct gate *gate)
{
    struct matcher base = matcher_new(arena, gate->base_policy),
                   head = matcher_new(arena, gate->policy);
    struct standard standard = standard_for(gate->base_policy, report->kind, gate->today);
    for (size_t i = 0; i < report->rows.count; i++) {
        struct row *row = &report->rows.items[i];
        struct limits was = matcher_limits(&base, row->comparison),
                      is = matcher_limits(&head, row->comparison);
        struct row before = judge(arena, row->comparison, &was, &standard);
        if (row_blocks(row) || !row_blocks(&before))
            continue;
        struct strings own = row->reasons;
        row->reasons = (struct strings){0};
        for (enum key key = 0; key < LIMIT_KEY_COUNT; key++)
            if (key != KEY_DRIFT_LIMIT)
                explain_loosening(
                    arena, row,
                    setting_change_of(key, was.of[key], is.of[key], report->kind, gate->today),
                    report->kind);
        if (before.status != STATUS_FAIL)
            explain_loosening(arena, row,
                              setting_change_of(KEY_FAIL_ON, gate->base_policy->top[KEY_FAIL_ON],
                                                gate->policy->top[KEY_FAIL_ON], report->kind,
                                                gate->today),
                              report->kind);
        strings_append(arena, &row->reasons, &own);
        for (size_t r = 0; r < before.reasons.count; r++)
            if (!strings_contain(&own, before.reasons.items[r]))
                PUSH(arena, &row->reasons,
                     arena_printf(arena, "under the base's config, %s", before.reasons.items[r]));
        row->status = STATUS_WAIVED;
    }
}

void report_judge(struct arena *arena, struct report *report, const struct comparisons *benchmarks,
                  const struct gate *gate)
{
    struct matcher matcher = matcher_new(arena, gate->policy);
    report->source_errors = report->errors.count;
    rules_vouch(&matcher, &gate->commands);
    rules_vouch(&matcher, &report->left_out);
    /* On replay, left_out names whatever a second filter excludes. */
    if (!report->filter.patterns.count)
        report->filter = gate->filter;
    filter_undecided(report, gate, &matcher);
    add_rows(arena, report, benchmarks, gate, &matcher);
    if (!benchmarks->count)
        return;

    if (report->left_out.count || count_evidence(report, EVIDENCE_STALE) < report->rows.count)
        rules_demand_match(arena, &matcher, benchmarks, &report->errors);
    if (!gate->is_filter_checked)
        filter_demand_match(arena, &gate->filter, benchmarks, &report->left_out, &report->errors);
    if (report->rows.count)
        require_comparison(report, gate);
    if (gate->base_policy)
        waive_loosened(arena, report, gate);

    struct errors warnings = {.arena = arena};
    rules_warn_idle(arena, &matcher, gate->today, &warnings);
    for (size_t i = 0; i < warnings.count; i++)
        PUSH(arena, &report->notes, error_text(arena, &warnings.items[i]));
}
