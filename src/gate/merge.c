#include "gate/merge.h"

#include "util/escape.h"
#include "util/map.h"
#include "util/text.h"

#include <string.h>

static bool is_shard(const struct part *part)
{
    const struct provenance *from = &part->report.provenance;
    return from->shard >= 1 && from->shard <= from->shards && from->shards <= MAX_BENCHMARKS;
}

/* A provenance field in which all shards of one run agree. */
struct shard_field {
    const char *description;
    size_t offset; /* of a string in struct provenance */
};
static const struct shard_field shard_fields[] = {
    {"head source tree", offsetof(struct provenance, head_tree)},
    {"base source tree", offsetof(struct provenance, base_tree)},
    {"toolchain", offsetof(struct provenance, rustc)},
    {"cargo arguments", offsetof(struct provenance, arguments)},
    {"executables", offsetof(struct provenance, executables)},
    {"effective config", offsetof(struct provenance, config)},
    {"benchmark names", offsetof(struct provenance, suite)},
};

/* Return config without its `record` key, which names a destination and affects no result. */
static const char *strip_record_key(struct arena *arena, const char *config)
{
    if (!config)
        return NULL;
    struct strings lines = text_lines(arena, config), other_lines = {0};
    for (size_t i = 0; i < lines.count; i++)
        if (!text_starts(lines.items[i], "record: "))
            PUSH(arena, &other_lines, lines.items[i]);
    return strings_join(arena, &other_lines, "\n");
}

static const char *get_field(struct arena *arena, const struct provenance *provenance,
                             const struct shard_field *field)
{
    const char *const *value = (const char *const *)((const char *)provenance + field->offset);
    return value == &provenance->config ? strip_record_key(arena, *value) : *value;
}

/* Report each part whose field differs from that of the first part that has the field. A part lacks
 * a field if an older version wrote it, or if it failed early and has its own error. */
static void require_equal_field(struct arena *arena, const struct parts *parts,
                                const struct shard_field *field, struct errors *errors)
{
    const char *expected = NULL, *expected_file = NULL;
    for (size_t i = 0; i < parts->count; i++) {
        const struct part *part = &parts->items[i];
        const char *value = get_field(arena, &part->report.provenance, field);
        if (!value || !is_shard(part))
            continue;
        if (!expected) {
            expected = value;
            expected_file = part->file;
        } else if (!text_equal(value, expected)) {
            fail(errors,
                 "%s is not a shard of the same run as %s: they differ in their %s\nrun every "
                 "shard on the same sources, with the same toolchain, arguments and config",
                 quoted(arena, part->file), quoted(arena, expected_file), field->description);
        }
    }
}

static bool is_same_split(const struct provenance *a, const struct provenance *b)
{
    return nearly_equal(a->shards, b->shards) && text_equal(a->commit, b->commit) &&
           text_equal(a->base, b->base);
}

/* Report an error unless parts holds each shard of first's run exactly once. */
static void require_complete_run(struct arena *arena, const struct parts *parts,
                                 const struct part *first, struct errors *errors)
{
    size_t shard_count = (size_t)first->report.provenance.shards;
    const char **files = NEW(arena, const char *, shard_count + 1);
    struct strings missing = {0};
    for (size_t i = 0; i < parts->count; i++) {
        const struct part *part = &parts->items[i];
        size_t shard = is_shard(part) ? (size_t)part->report.provenance.shard : 0;
        if (!shard || !is_same_split(&part->report.provenance, &first->report.provenance))
            fail(errors, "%s is not a shard of the same run as %s", quoted(arena, part->file),
                 quoted(arena, first->file));
        else if (files[shard])
            fail(errors, "shard %zu/%zu is repeated, in %s and %s", shard, shard_count,
                 quoted(arena, files[shard]), quoted(arena, part->file));
        else
            files[shard] = part->file;
    }
    for (size_t i = 0; i < COUNT_OF(shard_fields); i++)
        require_equal_field(arena, parts, &shard_fields[i], errors);
    for (size_t shard = 1; shard <= shard_count; shard++)
        if (!files[shard])
            PUSH(arena, &missing, arena_printf(arena, "%zu/%zu", shard, shard_count));
    if (missing.count)
        fail(errors, "missing shard%s %s, so part of the suite was not judged",
             plural(missing.count), strings_join(arena, &missing, ", "));
}

static int by_name(const void *a, const void *b)
{
    return strcmp(((const struct row *)a)->comparison->name,
                  ((const struct row *)b)->comparison->name);
}

/* Returns whether every row kept its name. */
static bool merge_rows(struct arena *arena, struct report *merged, const struct parts *parts)
{
    struct map seen = {0}, repeated = {0};
    for (size_t p = 0; p < parts->count; p++)
        for (size_t i = 0; i < parts->items[p].report.rows.count; i++) {
            const char *name = parts->items[p].report.rows.items[i].comparison->name;
            if (!map_add(arena, &seen, name))
                map_add(arena, &repeated, name);
        }
    for (size_t p = 0; p < parts->count; p++) {
        const struct report *report = &parts->items[p].report;
        for (size_t i = 0; i < report->rows.count; i++) {
            struct row row = report->rows.items[i];
            if (map_get(&repeated, row.comparison->name)) {
                struct comparison *renamed = NEW(arena, struct comparison, 1);
                *renamed = *row.comparison;
                renamed->bare_name = renamed->name;
                renamed->name = arena_printf(arena, "%s (%s)", renamed->name, parts->items[p].file);
                row.comparison = renamed;
            }
            PUSH(arena, &merged->rows, row);
        }
        for (size_t i = 0; i < report->left_out.count; i++)
            if (map_add(arena, &seen, report->left_out.items[i]))
                PUSH(arena, &merged->left_out, report->left_out.items[i]);
        strings_append(arena, &merged->undecided, &report->undecided);
    }
    SORT(&merged->rows, by_name);
    return !repeated.count;
}

static void merge_messages(struct arena *arena, struct report *merged, const struct parts *parts)
{
    struct map seen = {0};
    for (size_t p = 0; p < parts->count; p++) {
        const struct report *report = &parts->items[p].report;
        for (size_t i = 0; i < report->errors.count; i++)
            if (map_add(arena, &seen, error_text(arena, &report->errors.items[i])))
                PUSH(arena, &merged->errors, report->errors.items[i]);
        for (size_t i = 0; i < report->notes.count; i++)
            if (map_add(arena, &seen, report->notes.items[i]))
                PUSH(arena, &merged->notes, report->notes.items[i]);
    }
    merged->source_errors = merged->errors.count;
}

/* Give merged the patterns of all parts, unless one of them has no filter. */
static void merge_filters(struct arena *arena, struct report *merged, const struct parts *parts)
{
    struct strings patterns = {0};
    for (size_t i = 0; i < parts->count; i++) {
        if (!parts->items[i].report.filter.patterns.count)
            return;
        strings_append(arena, &patterns, &parts->items[i].report.filter.patterns);
    }
    strings_sort_unique(&patterns);
    merged->filter.patterns = patterns;
}

static bool all_say(const struct parts *parts, struct fact fact)
{
    size_t agreeing = 0;
    for (size_t p = 0; p < parts->count; p++) {
        const struct facts *heading = &parts->items[p].report.heading;
        for (size_t i = 0; i < heading->count; i++)
            agreeing += text_equal(heading->items[i].label, fact.label) &&
                        text_equal(heading->items[i].text, fact.text);
    }
    return agreeing == parts->count;
}

static bool share_config(const struct parts *parts)
{
    for (size_t p = 1; p < parts->count; p++)
        if (!text_equal(parts->items[p].report.provenance.config,
                        parts->items[0].report.provenance.config))
            return false;
    return true;
}

void reports_require_same_run(struct arena *arena, const struct parts *parts, struct errors *errors)
{
    for (size_t i = 0; i < parts->count; i++)
        if (is_shard(&parts->items[i])) {
            require_complete_run(arena, parts, &parts->items[i], errors);
            return;
        }
}

bool reports_merge(struct arena *arena, struct report *merged, const struct parts *parts)
{
    const struct report *first = &parts->items[0].report;
    if (parts->count == 1 && !merged->errors.count) {
        *merged = *first;
        return true;
    }
    merged->kind = first->kind;
    for (size_t i = 0; i < parts->count; i++)
        merged->allow_uncompared |= parts->items[i].report.allow_uncompared;
    merged->provenance = first->provenance;
    merged->provenance.shard = merged->provenance.shards = NAN;
    facts_add(arena, &merged->heading, "merged",
              arena_printf(arena, "%zu record%s", parts->count, plural(parts->count)));
    for (size_t i = 0; i < first->heading.count; i++)
        if (!text_equal(first->heading.items[i].label, "merged") &&
            all_say(parts, first->heading.items[i]))
            PUSH(arena, &merged->heading, first->heading.items[i]);
    merge_messages(arena, merged, parts);
    merge_filters(arena, merged, parts);
    return merge_rows(arena, merged, parts) && share_config(parts);
}
