#include "git/base.h"

#include "git/event.h"
#include "util/escape.h"
#include "util/text.h"

#include <string.h>

/* How far below the head the event's own commit is looked for: a job's steps may add commits, and
 * a branch may move on before it is checked out. */
enum { MOST_ADDED_COMMITS = 32 };

struct search {
    struct arena *arena;
    struct fetcher fetcher;
    struct event event;
    const char *trunk; /* NULL for the usual */
    const struct revision *head;
    struct revision *base;
    struct errors *errors;
};

static bool take(const struct search *search, const char *commit, const char *why)
{
    return revision_named(search->arena, search->fetcher, commit, why, search->base,
                          search->errors);
}

static bool take_parent(const struct search *search, const char *commit, const char *why)
{
    struct strings parents = git_parents(search->arena, search->fetcher.folder, commit);
    return parents.count ? take(search, parents.items[0], why)
                         : fail(search->errors,
                                "this is the first commit, so there is no base to compare with");
}

/* The newest commit that the head has of the branch's own line, which runs along first parents. */
static const char *departure(const struct search *search, const char *tip)
{
    const char *folder = search->fetcher.folder, *head = search->head->commit;
    const char *listed =
        GIT(search->arena, folder, "rev-list", "--first-parent", tip, "--not", head);
    struct strings later = text_lines(search->arena, listed ? listed : "");
    struct strings parents = later.count
                                 ? git_parents(search->arena, folder, later.items[later.count - 1])
                                 : (struct strings){0};
    return parents.count ? parents.items[0] : head;
}

/* The branch holds the head already: it is the trunk's own, or a job is run again after a merge. */
static bool take_before_landing(const struct search *search, struct branch branch)
{
    const struct event *event = &search->event;
    const char *head = search->head->commit;
    const char *left = event->kind > EVENT_OTHER ? departure(search, branch.tip) : head;
    if (!text_equal(left, head))
        return take(
            search, left,
            arena_printf(search->arena, "the merge-base with %s before the merge", branch.name));
    if (event->kind == EVENT_REQUEST)
        return fail(search->errors,
                    "%s already holds the whole request, so there is no change to judge\n"
                    "pass --base to name the commit before it",
                    quoted(search->arena, branch.name));
    bool was_pushed = event->kind == EVENT_PUSH && text_equal(head, event->tip);
    return was_pushed && event->base ? take(search, event->base, "the branch before the push")
                                     : take_parent(search, head, "the previous commit");
}

static bool take_merge_base(const struct search *search, const char *name)
{
    struct arena *arena = search->arena;
    struct branch branch;
    const char *fork, *head = search->head->commit;
    if (!branch_find(arena, search->fetcher, name, &branch, search->errors) ||
        !fetch_merge_base(arena, search->fetcher, branch.name, &STRINGS(branch.tip, head), &fork,
                          search->errors))
        return false;
    /* What a job's steps edit is no change of anyone's. */
    bool is_edited = search->head->dirty && search->event.kind == EVENT_NONE;
    if (text_equal(fork, head) && !is_edited)
        return take_before_landing(search, branch);
    return take(search, fork, arena_printf(arena, "the merge-base with %s", branch.name));
}

/* The commit, from the head down its first parents, that is the event's tip or a merge of it. */
static const char *find_change(const struct search *search, bool *is_merge)
{
    const struct event *event = &search->event;
    const char *folder = search->fetcher.folder, *commit = search->head->commit;
    const char *merge = git_commit_named(search->arena, folder, event->merge);
    for (size_t i = 0; i < MOST_ADDED_COMMITS && !text_equal(commit, event->tip); i++) {
        struct strings parents = git_parents(search->arena, folder, commit);
        *is_merge = event->kind == EVENT_REQUEST &&
                    (text_equal(commit, merge) ||
                     (parents.count == 2 && text_equal(parents.items[1], event->tip)));
        if (*is_merge || !parents.count)
            return *is_merge ? commit : NULL;
        commit = parents.items[0];
    }
    return text_equal(commit, event->tip) ? commit : NULL;
}

static bool is_trunk(const struct search *search, const char *branch)
{
    const char *trunk = search->trunk;
    if (!trunk)
        return strings_contain(&STRINGS("main", "master"), branch);
    return text_equal(branch, text_starts(trunk, "origin/") ? trunk + strlen("origin/") : trunk);
}

/* Return one line for each non-merge commit that tip has and excluded lacks, newest first. */
static struct strings list_commits(const struct search *search, const char *format, const char *tip,
                                   const char *excluded)
{
    const char *log = GIT(search->arena, search->fetcher.folder, "log", "--no-merges",
                          "--topo-order", format, tip, "--not", excluded, "--");
    return text_lines(search->arena, log ? log : "");
}

/* Replace *commit, which merged the request, by the first commit that the merge added to the
 * target. A rebase keeps each commit's author, author date and subject, and a squash does not. */
MUST_CHECK static bool find_first_merged_commit(const struct search *search, const char **commit)
{
    static const char identity_format[] = "--format=%at %ae %s";
    struct arena *arena = search->arena;
    const char *request_tip, *merge_base;
    if (git_parents(arena, search->fetcher.folder, *commit).count != 1)
        return true;
    if (!fetch_commit(arena, search->fetcher, search->event.tip, "the request's last commit",
                      &request_tip, search->errors) ||
        !fetch_merge_base(arena, search->fetcher, "the request", &STRINGS(request_tip, *commit),
                          &merge_base, search->errors))
        return false;
    struct strings requested = list_commits(search, identity_format, request_tip, *commit);
    struct strings merged = list_commits(search, identity_format, *commit, request_tip);
    struct strings merged_ids = list_commits(search, "--format=%H", *commit, request_tip);
    for (size_t i = 0; i < merged_ids.count && i < merged.count && i < requested.count; i++) {
        if (!strings_contain(&requested, merged.items[i]))
            break;
        *commit = merged_ids.items[i];
    }
    return true;
}

static bool take_for_event(const struct search *search, const char *change, bool is_merge)
{
    const struct event *event = &search->event;
    const char *onto = "what the request was merged onto";
    if (is_merge && event->may_be_rebased && event->tip &&
        !find_first_merged_commit(search, &change))
        return false;
    if (is_merge)
        return event->base && text_equal(change, event->merge) ? take(search, event->base, onto)
                                                               : take_parent(search, change, onto);
    if (event->kind == EVENT_REQUEST)
        return event->fork && text_equal(change, search->head->commit)
                   ? take(search, event->fork, "the merge-base with the request's target")
                   : take_merge_base(search, event->branch ? event->branch : search->trunk);
    if (event->kind == EVENT_QUEUE && event->base)
        return take(search, event->base, "what the queue merges onto");
    if (event->base && is_trunk(search, event->branch))
        return take(search, event->base, "the trunk before the push");
    return take_merge_base(search, search->trunk);
}

static bool refuse_checkout(const struct search *search)
{
    const struct event *event = &search->event;
    bool has_trunk = text_equal(event->name, "pull_request_target");
    return fail(
        search->errors,
        "the checkout, %.7s, does not hold the change that this %s job is for, %.7s\n%s",
        search->head->commit,
        event->name ? escape_text(search->arena, ESCAPE_LOG, event->name) : "CI",
        event->tip ? event->tip : event->merge,
        has_trunk ? "pull_request_target checks out the trunk; run the gate on pull_request instead"
                  : "check that commit out, or pass --base");
}

/* GitHub's subject is "Merge HEAD into BASE", with whole hashes. */
static bool looks_like_trial_merge(const struct search *search)
{
    const struct revision *head = search->head;
    struct strings parents = git_parents(search->arena, search->fetcher.folder, head->commit);
    return parents.count == 2 && text_starts(head->subject, "Merge ") &&
           text_ends(head->subject, parents.items[0]);
}

static bool find_base(const struct search *search)
{
    const struct event *event = &search->event;
    bool is_merge = false;
    bool names_change = event->kind > EVENT_OTHER && (event->tip || event->merge);
    const char *change = names_change ? find_change(search, &is_merge) : search->head->commit;
    if (!change && !looks_like_trial_merge(search) &&
        fetch_deeper(search->arena, search->fetcher, &STRINGS(search->head->commit),
                     MOST_ADDED_COMMITS))
        change = find_change(search, &is_merge);
    if (change && event->kind > EVENT_OTHER)
        return take_for_event(search, change, is_merge);
    if (looks_like_trial_merge(search))
        return take_parent(search, search->head->commit, "what the request was merged onto");
    if (!change && search->head->working_tree)
        return refuse_checkout(search);
    return take_merge_base(search, search->trunk);
}

bool revisions_pair(struct arena *arena, const struct repository *repository,
                    const struct pair_request *request, struct revision *base,
                    struct revision *head, struct errors *errors)
{
    struct search search = {.arena = arena, .head = head, .base = base, .errors = errors};
    struct errors unused = {.arena = arena};
    if (!event_read(arena, &search.event, request->base ? &unused : errors) && !request->base)
        return false;
    search.fetcher = (struct fetcher){repository->root, search.event.kind != EVENT_NONE};
    search.trunk = request->trunk ? request->trunk : search.event.trunk;
    if (!revision_named(arena, search.fetcher, request->head ? request->head : "HEAD", NULL, head,
                        errors))
        return false;
    head->working_tree = !request->head;
    head->dirty = head->working_tree && request->dirty;
    return request->base ? take(&search, request->base, NULL) : find_base(&search);
}
