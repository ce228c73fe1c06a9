#include "criterion/completeness.h"

#include "util/escape.h"
#include "util/text.h"

#include <string.h>

enum { MAX_SUGGESTED_FILTERS = 40 };

/* What the rows show of one struct listed_id. */
struct id_state {
    size_t current_count, stale_count;
    size_t expected_count;            /* its titles from expected builds */
    const struct listed_title *title; /* the last of those */
    const char *duplicate_note;       /* NULL unless one result overwrites another */
};

static const struct listed_id *find_row_id(struct arena *arena, const struct freshness *freshness,
                                           const struct comparison *row)
{
    return freshness_find_id(arena, freshness, row->bare_name ? row->bare_name : row->name);
}

/* Return for each listed build whether its benchmarks must have results. A target that a plain
 * `cargo bench` skips is expected only if it was built or measured since the last edit. */
static bool *find_expected_builds(struct arena *arena, const struct freshness *freshness,
                                  const struct id_state *states)
{
    const struct listed_build *builds = freshness->listed_builds.items;
    bool *is_expected = NEW(arena, bool, freshness->listed_builds.count);
    for (size_t i = 0; i < freshness->ids.count; i++) {
        const struct listed_id *id = freshness->ids.items[i];
        for (size_t t = 0; states[i].current_count && t < id->titles.count; t++)
            is_expected[id->titles.items[t].listed_by - builds] = true;
    }
    for (size_t i = 0; i < freshness->listed_builds.count; i++) {
        const struct bench_build *build = builds[i].build;
        is_expected[i] =
            builds[i].is_relevant && (is_expected[i] || build->target->is_default ||
                                      !freshness_predates_sources(freshness, build->mtime_s));
    }
    return is_expected;
}

static void count_titles(struct arena *arena, const struct freshness *freshness,
                         const struct listed_id *id, const bool *is_expected,
                         struct id_state *state)
{
    struct strings targets = {0};
    struct map titles = {0};
    bool has_duplicate = false;
    for (size_t i = 0; i < id->titles.count; i++) {
        const struct listed_title *title = &id->titles.items[i];
        if (!is_expected[title->listed_by - freshness->listed_builds.items])
            continue;
        state->expected_count++;
        state->title = title;
        if (id->titles.count == 1)
            return;
        has_duplicate |= !map_add(arena, &titles, title->title);
        PUSH(arena, &targets, freshness_format_target(arena, title->listed_by->build->target));
    }
    /* Equal titles have a result each if their ids differ after the cut, or their trees differ. */
    if (!has_duplicate || state->current_count + state->stale_count >= state->expected_count)
        return;
    strings_sort_unique(&targets);
    state->duplicate_note = arena_printf(
        arena, "its id is listed %zu times, by %s, so one result overwrites another; rename one",
        state->expected_count, strings_join(arena, &targets, " and "));
}

/* Return the state of each of freshness->ids. */
static struct id_state *create_states(struct arena *arena, const struct freshness *freshness,
                                      const struct comparisons *benchmarks)
{
    struct id_state *states = NEW(arena, struct id_state, freshness->ids.count);
    for (size_t i = 0; i < benchmarks->count; i++) {
        const struct listed_id *id = find_row_id(arena, freshness, &benchmarks->items[i]);
        if (id && benchmarks->items[i].evidence == EVIDENCE_STALE)
            states[id->index].stale_count++;
        else if (id)
            states[id->index].current_count++;
    }
    const bool *is_expected = find_expected_builds(arena, freshness, states);
    for (size_t i = 0; i < freshness->ids.count; i++)
        count_titles(arena, freshness, freshness->ids.items[i], is_expected, &states[i]);
    return states;
}

void completeness_report_duplicates(struct arena *arena, const struct freshness *freshness,
                                    const struct comparisons *benchmarks, struct errors *errors)
{
    const struct id_state *states = create_states(arena, freshness, benchmarks);
    for (size_t i = 0; i < freshness->ids.count; i++)
        if (states[i].duplicate_note)
            fail(errors, "%s: %s", quoted(arena, states[i].title->title), states[i].duplicate_note);
}

/* Return why the stale row should have a current result, or NULL. state is NULL if no executable
 * lists it. */
static const char *explain_missing_result(struct arena *arena, const struct freshness *freshness,
                                          const struct id_state *state,
                                          const struct comparison *row)
{
    const struct listed_build *failed = freshness->failed_listing;
    if (state && state->current_count < state->expected_count)
        return arena_printf(arena, "%s lists it, but it has no current result: %s",
                            freshness_format_target(arena, state->title->listed_by->build->target),
                            row->note);
    if (!state && failed)
        return arena_printf(arena,
                            "%s; %s may still define it, because its --list %s; if it was removed, "
                            "delete its results",
                            row->note, freshness_format_target(arena, failed->build->target),
                            failed->listing.error_message);
    return NULL;
}

static struct comparison create_unmeasured_row(struct arena *arena, struct matcher *matcher,
                                               const struct listed_title *title)
{
    const char *target = freshness_format_target(arena, title->listed_by->build->target);
    struct comparison row =
        comparison_new(title->title, EVIDENCE_STALE,
                       arena_printf(arena, "%s lists it, but it was never measured", target));
    struct limits limits = matcher_limits(matcher, &row);
    if (limits.of[KEY_ABSOLUTE_LIMIT] || limits.of[KEY_MIN_THROUGHPUT]) {
        row.evidence = EVIDENCE_BROKEN;
        row.note = arena_printf(arena, "%s, so its absolute limit cannot be checked", row.note);
    }
    return row;
}

/* Return the shortest pattern, GROUP/ with a star or else name, that matches no name with a prefix
 * in excluded_groups. */
static const char *find_filter_pattern(struct arena *arena, const struct map *excluded_groups,
                                       const char *name)
{
    for (const char *slash = strchr(name, '/'); slash; slash = strchr(slash + 1, '/')) {
        const char *group = arena_slice(arena, name, (size_t)(slash - name));
        if (!map_get(excluded_groups, group))
            return arena_printf(arena, "%s/*", group);
    }
    return name;
}

/* Return flags that select the names in measured and none in missing. */
static const char *format_filter_flags(struct arena *arena, const struct strings *measured,
                                       const struct strings *missing)
{
    struct map excluded_groups = {0};
    for (size_t i = 0; i < missing->count; i++) {
        const char *name = missing->items[i];
        for (const char *slash = strchr(name, '/'); slash; slash = strchr(slash + 1, '/'))
            map_add(arena, &excluded_groups, arena_slice(arena, name, (size_t)(slash - name)));
    }
    struct strings flags = {0};
    for (size_t i = 0; i < measured->count; i++) {
        const char *pattern = find_filter_pattern(arena, &excluded_groups, measured->items[i]);
        PUSH(arena, &flags,
             arena_printf(arena, "--filter%s%s", *pattern == '-' ? "=" : " ",
                          shell_word(arena, pattern)));
    }
    strings_sort_unique(&flags);
    if (flags.count > MAX_SUGGESTED_FILTERS)
        return "--filter with a pattern for the measured benchmarks, such as '*TEXT*'";
    return strings_join(arena, &flags, " ");
}

/* The names of the rows that a gate selects. */
struct selected_names {
    struct strings measured;
    struct strings missing; /* broken for lack of a current result, and not ignored */
    size_t unlisted_count;  /* newer than every source, but stale */
};

static void add_name(struct arena *arena, const struct gate *gate, struct matcher *matcher,
                     const struct comparison *row, bool is_missing, struct selected_names *names)
{
    if (!filter_matches(&gate->filter, row->name, row->bare_name))
        return;
    if (is_missing && setting_or(matcher_limits(matcher, row).of[KEY_IGNORE], 0) == 0)
        PUSH(arena, &names->missing, row->name);
    if (!is_missing && row->evidence >= EVIDENCE_ALONE)
        PUSH(arena, &names->measured, row->name);
    names->unlisted_count += row->note == freshness_unlisted_note;
}

static void add_notes(struct arena *arena, const struct selected_names *names,
                      struct strings *notes)
{
    if (names->missing.count && !names->measured.count)
        PUSH(arena, notes, "no selected benchmark has a current result: run `cargo bench` again");
    else if (names->missing.count)
        PUSH(arena, notes,
             arena_printf(arena,
                          "`cargo bench` did not measure every benchmark: read its output, and run "
                          "it to the end\nif the run was filtered on purpose, pass: %s",
                          format_filter_flags(arena, &names->measured, &names->missing)));
    if (names->unlisted_count)
        PUSH(arena, notes,
             arena_printf(arena,
                          "no bench executable lists %zu recent result%s; if a variable chooses "
                          "the benchmarks, set it for critgate as for `cargo bench`",
                          names->unlisted_count, plural(names->unlisted_count)));
}

void completeness_apply(struct arena *arena, const struct freshness *freshness, struct gate *gate,
                        struct comparisons *benchmarks, struct strings *notes)
{
    if (!freshness->listed_builds.count)
        return;
    const struct id_state *states = create_states(arena, freshness, benchmarks);
    struct matcher matcher = matcher_new(arena, gate->policy);
    struct selected_names names = {0};
    for (size_t i = 0; i < benchmarks->count; i++) {
        struct comparison *row = &benchmarks->items[i];
        const struct listed_id *id = find_row_id(arena, freshness, row);
        const struct id_state *state = id ? &states[id->index] : NULL;
        const char *note = state ? state->duplicate_note : NULL;
        bool is_missing = false;
        if (!note && row->evidence == EVIDENCE_STALE) {
            note = explain_missing_result(arena, freshness, state, row);
            is_missing = note != NULL;
        }
        if (note) {
            row->evidence = EVIDENCE_BROKEN;
            row->note = note;
        }
        add_name(arena, gate, &matcher, row, is_missing, &names);
    }
    for (size_t i = 0; i < freshness->ids.count; i++) {
        if (!states[i].expected_count || states[i].current_count || states[i].stale_count)
            continue;
        struct comparison row = create_unmeasured_row(arena, &matcher, states[i].title);
        add_name(arena, gate, &matcher, &row, row.evidence == EVIDENCE_BROKEN, &names);
        PUSH(arena, benchmarks, row);
        PUSH(arena, &gate->commands, row.name);
    }
    SORT(benchmarks, text_order);
    add_notes(arena, &names, notes);
}
