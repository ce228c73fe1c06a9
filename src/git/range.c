#include "git/range.h"

#include "git/event.h"
#include "util/escape.h"

#include <string.h>

struct listing {
    struct arena *arena;
    struct fetcher fetcher;
    struct revisions *revisions;
    struct errors *errors;
};

static bool resolve(const struct listing *listing, const char *name, struct revision *revision)
{
    return revision_named(listing->arena, listing->fetcher, name, NULL, revision, listing->errors);
}

static bool is_ancestor(const struct listing *listing, const char *older, const char *newer)
{
    return GIT(listing->arena, listing->fetcher.folder, "merge-base", "--is-ancestor", older,
               newer);
}

static bool has_commit(const struct revisions *revisions, const char *commit)
{
    for (size_t i = 0; i < revisions->count; i++)
        if (text_equal(revisions->items[i].commit, commit))
            return true;
    return false;
}

static bool add_back(const struct listing *listing, const char *tip, size_t count)
{
    struct revisions *revisions = listing->revisions;
    struct revision last = {0};
    if (!resolve(listing, tip, &last))
        return false;
    do {
        revisions->count = 0;
        revisions_logged(listing->arena, listing->fetcher.folder, last.commit, (long)count + 1,
                         revisions);
    } while (revisions->count <= count &&
             fetch_deeper(listing->arena, listing->fetcher, &STRINGS(last.commit),
                          count + 1 - revisions->count));
    return revisions->count > count || !git_is_shallow(listing->arena, listing->fetcher.folder) ||
           fail(listing->errors,
                "this clone is shallow and has only %zu of the commits\nrun: git fetch "
                "--deepen=%zu origin",
                revisions->count, count + 1 - revisions->count);
}

/* A is measured too: a step at the first commit after it needs something to step from. */
static bool add_range(const struct listing *listing, const char *range)
{
    struct arena *arena = listing->arena;
    const char *dots = strstr(range, ".."), *fork;
    struct revision first = {0}, last = {0};
    if (!dots || dots == range || dots[2] == '.')
        return fail(listing->errors, "--range: %s is not A..B", quoted(arena, range));
    const char *start = arena_slice(arena, range, (size_t)(dots - range));
    if (!resolve(listing, start, &first) || !resolve(listing, dots[2] ? dots + 2 : "HEAD", &last) ||
        !fetch_merge_base(arena, listing->fetcher, start, &STRINGS(first.commit, last.commit),
                          &fork, listing->errors))
        return false;
    if (!text_equal(fork, first.commit))
        return fail(listing->errors,
                    "--range: %.7s is not an ancestor of %.7s; for any commits, use --commits",
                    first.commit, last.commit);
    PUSH(arena, listing->revisions, first);
    revisions_logged(arena, listing->fetcher.folder,
                     arena_printf(arena, "%s..%s", first.commit, last.commit), -1,
                     listing->revisions);
    return true;
}

static bool add_tags(const struct listing *listing)
{
    struct arena *arena = listing->arena;
    /* The suffix puts v1.0-rc1 before v1.0. */
    const char *list =
        GIT(arena, listing->fetcher.folder, "-c", "versionsort.suffix=-", "for-each-ref",
            "--sort=version:refname", "--format=%(refname)", "refs/tags");
    struct strings tags = text_lines(arena, list ? list : "");
    for (size_t i = 0; i < tags.count; i++) {
        struct revisions tagged = {0};
        revisions_logged(arena, listing->fetcher.folder, tags.items[i], 1, &tagged);
        if (!tagged.count || has_commit(listing->revisions, tagged.items[0].commit))
            continue;
        tagged.items[0].subject = arena_printf(
            arena, "%s: %s", tags.items[i] + strlen("refs/tags/"), tagged.items[0].subject);
        PUSH(arena, listing->revisions, tagged.items[0]);
    }
    return true;
}

/* Descendants go after their ancestors, and unrelated commits stay in the order given. */
static bool add_commits(const struct listing *listing, const char *list)
{
    struct revisions *revisions = listing->revisions;
    struct strings names = text_split(listing->arena, list, strlen(list), ',');
    for (size_t i = 0; i < names.count; i++) {
        struct revision revision = {0};
        if (!resolve(listing, text_trim(listing->arena, names.items[i]), &revision))
            return false;
        if (has_commit(revisions, revision.commit))
            continue;
        size_t at = 0;
        while (at < revisions->count &&
               !is_ancestor(listing, revision.commit, revisions->items[at].commit))
            at++;
        PUSH(listing->arena, revisions, revision);
        memmove(revisions->items + at + 1, revisions->items + at,
                (revisions->count - 1 - at) * sizeof revision);
        revisions->items[at] = revision;
    }
    return true;
}

static bool add_requested(const struct listing *listing, const struct range_request *request,
                          const char *trunk)
{
    struct branch branch;
    if (request->range)
        return add_range(listing, request->range);
    if (request->commits)
        return add_commits(listing, request->commits);
    if (request->tags)
        return add_tags(listing);
    if (!request->trunk_back)
        return add_back(listing, "HEAD", request->lookback);
    return branch_find(listing->arena, listing->fetcher, trunk, &branch, listing->errors) &&
           add_back(listing, branch.tip, request->trunk_back);
}

bool revisions_range(struct arena *arena, const struct repository *repository,
                     const struct range_request *request, struct revisions *revisions,
                     struct errors *errors)
{
    struct event event;
    event_read(arena, &event, &(struct errors){.arena = arena});
    struct listing listing = {
        arena, {repository->root, event.kind != EVENT_NONE}, revisions, errors};
    return add_requested(&listing, request, request->trunk ? request->trunk : event.trunk) &&
           (revisions->count >= 2 ||
            fail(errors, "a sweep needs at least two revisions, and this has %zu",
                 revisions->count));
}
