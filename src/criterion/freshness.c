#include "criterion/freshness.h"

#include "criterion/imports.h"
#include "util/clock.h"
#include "util/escape.h"
#include "util/number.h"
#include "util/path.h"
#include "util/text.h"

/* A file system's clock may be coarse, or a little ahead. */
static const double clock_tolerance_s = 2;

const char freshness_unlisted_note[] = "no current bench executable lists it";

const char *freshness_format_target(struct arena *arena, const struct member_target *target)
{
    return arena_printf(arena, "%s %s of %s", target->kind, quoted(arena, target->name),
                        target->package);
}

static void add_titles(struct arena *arena, struct freshness *freshness,
                       const struct listed_build *listed_by)
{
    for (size_t i = 0; i < listed_by->listing.titles.count; i++) {
        const char *title = listed_by->listing.titles.items[i];
        void **slot = map_at(arena, &freshness->ids_by_key, title_to_key(arena, title));
        struct listed_id *id = *slot;
        if (!id) {
            id = NEW(arena, struct listed_id, 1);
            id->index = freshness->ids.count;
            *slot = id;
            PUSH(arena, &freshness->ids, id);
        }
        PUSH(arena, &id->titles, (struct listed_title){title, listed_by});
        sources_keep_newest(&id->newest_executable, listed_by->newest_executable);
    }
}

static struct listed_build create_listed_build(const struct bench_builds *builds, size_t index,
                                               struct listing listing)
{
    struct listed_build listed = {
        .build = &builds->list.items[index], .listing = listing, .is_relevant = true};
    for (size_t i = 0; i <= index; i++) {
        const struct bench_build *other = &builds->list.items[i];
        if (other->target != listed.build->target)
            continue;
        sources_keep_newest(&listed.newest_executable,
                            (struct newest_file){other->executable, other->mtime_s});
        if (i < index && !other->inputs.outdated_reason)
            listed.is_relevant = false;
    }
    return listed;
}

const struct freshness *freshness_load(struct arena *arena, struct workspace *workspace,
                                       struct newest_file newest_source, double results_mtime_s,
                                       const char *next_step)
{
    struct freshness *freshness = NEW(arena, struct freshness, 1);
    struct bench_builds *builds = &freshness->builds;
    struct bench_build_query query = {.marker = listing_criterion_marker,
                                      .results_mtime_s = results_mtime_s,
                                      .next_step = next_step};
    *freshness = (struct freshness){.next_step = next_step,
                                    .now_s = clock_now_s(),
                                    .newest_source = newest_source,
                                    .errors.arena = arena};
    bool is_found = bench_builds_find(arena, workspace, &query, builds, &freshness->errors);
    freshness->root = workspace->root;
    if (!is_found || !builds->list.count)
        return freshness;

    sources_add_settings(arena, workspace, &freshness->newest_source);
    const struct listing *listings = listing_load_all(arena, workspace, builds, results_mtime_s);
    for (size_t i = 0; i < builds->list.count; i++) {
        const struct unit_inputs *inputs = &builds->list.items[i].inputs;
        sources_keep_newest(&freshness->newest_source, inputs->newest_tracked);
        sources_keep_newest(&freshness->newest_source, inputs->newest_untracked);
        if (!inputs->outdated_reason)
            PUSH(arena, &freshness->listed_builds, create_listed_build(builds, i, listings[i]));
    }
    for (size_t i = 0; i < freshness->listed_builds.count; i++) {
        const struct listed_build *listed = &freshness->listed_builds.items[i];
        add_titles(arena, freshness, listed);
        if (listed->is_relevant && listed->listing.error_message && !freshness->failed_listing)
            freshness->failed_listing = listed;
    }
    return freshness;
}

const struct listed_id *freshness_find_id(struct arena *arena, const struct freshness *freshness,
                                          const char *name)
{
    return map_get(&freshness->ids_by_key, name_to_key(arena, name));
}

static bool predates(double mtime_s, struct newest_file file)
{
    return mtime_s > 0 && mtime_s < file.mtime_s;
}

bool freshness_predates_sources(const struct freshness *freshness, double mtime_s)
{
    return freshness && predates(mtime_s, freshness->newest_source);
}

static bool is_in_future(const struct freshness *freshness, double mtime_s)
{
    return mtime_s > freshness->now_s + clock_tolerance_s;
}

/* Return false, for freshness_check_result. */
static bool reject_result(struct comparison *result, enum evidence evidence, const char *note)
{
    result->evidence = evidence;
    result->note = note;
    return false;
}

/* Return whether result is at least as new as file, and make it stale otherwise. event is what
 * happened to file, such as "changed". */
static bool require_result_after(struct arena *arena, const struct freshness *freshness,
                                 struct newest_file file, const char *event, double mtime_s,
                                 struct comparison *result)
{
    if (!predates(mtime_s, file))
        return true;
    const char *path = path_below(freshness->root, file.path);
    if (!path)
        path = path_shown(arena, path_nearby(arena, file.path));
    if (is_in_future(freshness, file.mtime_s))
        return reject_result(
            result, EVIDENCE_STALE,
            arena_printf(arena, "%s is dated %s in the future: touch it, then measure again", path,
                         number_span(file.mtime_s - freshness->now_s).text));
    return reject_result(result, EVIDENCE_STALE,
                         arena_printf(arena, "measured %s ago, before %s %s",
                                      number_span(freshness->now_s - mtime_s).text, path, event));
}

/* Return why a result that is newer than every source may be that of a target with no current
 * executable, or NULL. Such a result could be a failure, so it must not pass as stale. */
static const char *explain_unverifiable_result(struct arena *arena,
                                               const struct bench_builds *builds, double mtime_s)
{
    for (size_t i = 0; i < builds->list.count; i++) {
        const struct bench_build *build = &builds->list.items[i];
        if (build->inputs.outdated_reason && build->mtime_s <= mtime_s)
            return arena_printf(arena, "%s is out of date: %s",
                                freshness_format_target(arena, build->target),
                                build->inputs.outdated_reason);
    }
    if (!builds->unbuilt_target)
        return NULL;
    return arena_printf(arena, "%s, and %s has no executable", freshness_unlisted_note,
                        freshness_format_target(arena, builds->unbuilt_target));
}

bool freshness_check_result(struct arena *arena, const struct freshness *freshness, double mtime_s,
                            struct comparison *result)
{
    if (!freshness)
        return true;
    if (is_in_future(freshness, mtime_s))
        return reject_result(
            result, EVIDENCE_BROKEN,
            arena_printf(arena,
                         "dated %s in the future, so nothing shows which code it measured: check "
                         "the clock, then measure again or delete its directory",
                         number_span(mtime_s - freshness->now_s).text));
    if (!require_result_after(arena, freshness, freshness->newest_source, "changed", mtime_s,
                              result))
        return false;
    if (!freshness->builds.list.count)
        return true;
    const struct listed_id *id = freshness_find_id(arena, freshness, result->name);
    if (id)
        return require_result_after(arena, freshness, id->newest_executable, "was built", mtime_s,
                                    result);
    const char *note = explain_unverifiable_result(arena, &freshness->builds, mtime_s);
    if (note)
        return reject_result(result, EVIDENCE_BROKEN,
                             arena_printf(arena, "%s; %s", note, freshness->next_step));
    if (freshness->failed_listing)
        return require_result_after(arena, freshness, freshness->failed_listing->newest_executable,
                                    "was built", mtime_s, result);
    return reject_result(result, EVIDENCE_STALE, freshness_unlisted_note);
}
