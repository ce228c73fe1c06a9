#include "git/fetch.h"

#include "git/git.h"
#include "util/escape.h"
#include "util/process.h"
#include "util/text.h"

#include <string.h>

const char fetch_everything[] =
    "git fetch --unshallow origin '+refs/heads/*:refs/remotes/origin/*'";

enum { FIRST_DEPTH = 8, MOST_DEPTH = 1 << 24 };

static const char *remote_of(struct arena *arena, const char *folder)
{
    const char *listed = GIT(arena, folder, "remote");
    struct strings remotes = text_lines(arena, listed ? listed : "");
    return !remotes.count || strings_contain(&remotes, "origin") ? "origin" : remotes.items[0];
}

/* A depth would make a whole clone shallow, so only a shallow one is given it. */
static struct outcome fetch(struct arena *arena, struct fetcher fetcher, const char *depth,
                            const struct strings *commits)
{
    struct strings arguments = {0};
    strings_append(arena, &arguments,
                   &STRINGS("-c", "gc.auto=0", "-c", "maintenance.auto=false", "fetch", "--quiet",
                            "--no-tags", "--no-write-fetch-head", "--no-recurse-submodules"));
    if (git_is_shallow(arena, fetcher.folder))
        PUSH(arena, &arguments, depth);
    strings_append(arena, &arguments, &STRINGS("--", remote_of(arena, fetcher.folder)));
    strings_append(arena, &arguments, commits);
    return git_run(arena, fetcher.folder, arguments, NULL);
}

/* What the first of the refs that the remote has points to, or NULL. */
static const char *ask_remote(struct arena *arena, struct fetcher fetcher, struct strings refs)
{
    for (size_t r = 0; r < refs.count; r++) {
        const char *listed = GIT(arena, fetcher.folder, "ls-remote", "--",
                                 remote_of(arena, fetcher.folder), refs.items[r]);
        const char *found = listed ? strstr(listed, "\t") : NULL;
        if (found)
            return arena_slice(arena, listed, (size_t)(found - listed));
    }
    return NULL;
}

const char *fetch_branch(struct arena *arena, struct fetcher fetcher, const char *branch)
{
    const char *ref =
        text_equal(branch, "HEAD") ? branch : arena_printf(arena, "refs/heads/%s", branch);
    const char *tip = fetcher.allowed ? ask_remote(arena, fetcher, STRINGS(ref)) : NULL;
    if (tip && !git_commit_named(arena, fetcher.folder, tip))
        fetch(arena, fetcher, "--depth=1", &STRINGS(tip));
    return git_commit_named(arena, fetcher.folder, tip);
}

bool fetch_deeper(struct arena *arena, struct fetcher fetcher, const struct strings *tips,
                  size_t commits)
{
    if (!fetcher.allowed || !git_is_shallow(arena, fetcher.folder))
        return false;
    /* A commit that the job itself made is not on the remote, but the ends of its history are. */
    struct strings arguments = {0};
    strings_append(arena, &arguments, &STRINGS("rev-list", "--max-parents=0"));
    strings_append(arena, &arguments, tips);
    const char *listed = git_ask(arena, fetcher.folder, arguments);
    struct strings ends = text_lines(arena, listed ? listed : "");
    return ends.count &&
           !fetch(arena, fetcher, arena_printf(arena, "--deepen=%zu", commits), &ends).flaw &&
           !text_equal(listed, git_ask(arena, fetcher.folder, arguments));
}

static bool is_commit_id(const char *name)
{
    return strlen(name) >= 40 && !name[strspn(name, "0123456789abcdef")];
}

/* A name such as v1.2, origin/main or HEAD~3. */
static const char *fetch_named(struct arena *arena, struct fetcher fetcher, const char *name)
{
    const char *branch = text_starts(name, "origin/") ? name + strlen("origin/") : name;
    if (strpbrk(name, "~^")) {
        const char *found = NULL;
        for (size_t depth = 1;
             !found && depth < MOST_DEPTH && fetch_deeper(arena, fetcher, &STRINGS("HEAD"), depth);
             depth *= 4)
            found = git_commit_named(arena, fetcher.folder, name);
        return found;
    }
    const char *id = ask_remote(arena, fetcher,
                                STRINGS(arena_printf(arena, "refs/tags/%s", name),
                                        arena_printf(arena, "refs/heads/%s", branch)));
    if (id && !git_commit_named(arena, fetcher.folder, id))
        fetch(arena, fetcher, "--depth=1", &STRINGS(id));
    return git_commit_named(arena, fetcher.folder, id);
}

bool fetch_commit(struct arena *arena, struct fetcher fetcher, const char *name, const char *what,
                  const char **commit, struct errors *errors)
{
    if ((*commit = git_commit_named(arena, fetcher.folder, name)))
        return true;
    bool shallow = git_is_shallow(arena, fetcher.folder);
    if (!is_commit_id(name))
        return (fetcher.allowed && *name != '-' && (*commit = fetch_named(arena, fetcher, name))) ||
               fail(errors, "git knows no commit named %s%s%s", quoted(arena, name),
                    shallow ? "\nthis clone is shallow; run: " : "",
                    shallow ? fetch_everything : "");
    struct outcome fetched =
        fetcher.allowed ? fetch(arena, fetcher, "--depth=1", &STRINGS(name)) : (struct outcome){0};
    if ((*commit = git_commit_named(arena, fetcher.folder, name)))
        return true;
    const char *lack = arena_printf(arena, "this clone%s lacks %s, %.7s",
                                    shallow ? " is shallow and" : "", what, name);
    const char *advice = arena_printf(arena, "run: git fetch%s %s %s", shallow ? " --depth=1" : "",
                                      shell_word(arena, remote_of(arena, fetcher.folder)), name);
    if (!fetched.flaw)
        return fail(errors, "%s\n%s", lack, advice);
    fetched.flaw = arena_printf(
        arena, "%s\nlet the job keep its credentials, check out the whole history, or first %s",
        fetched.flaw, advice);
    return fail_on_outcome(errors, &fetched, arena_printf(arena, "%s, and `git fetch`", lack));
}

/* In a shallow clone, a nearer merge-base may lie past the end of a line of history. */
static bool is_nearest(struct arena *arena, const char *folder, const struct strings *tips,
                       const char *fork)
{
    const char *listed = GIT(arena, folder, "rev-list", "--max-parents=0", tips->items[0],
                             tips->items[1], "--not", fork);
    struct strings ends = text_lines(arena, listed ? listed : "");
    for (size_t i = 0; i < ends.count; i++)
        if (git_parents(arena, folder, ends.items[i]).count)
            return false;
    return true;
}

bool fetch_merge_base(struct arena *arena, struct fetcher fetcher, const char *name,
                      const struct strings *tips, const char **fork, struct errors *errors)
{
    for (size_t depth = FIRST_DEPTH;; depth *= 4) {
        *fork = GIT(arena, fetcher.folder, "merge-base", tips->items[0], tips->items[1]);
        if ((*fork && (!fetcher.allowed || is_nearest(arena, fetcher.folder, tips, *fork))) ||
            depth > MOST_DEPTH || !fetch_deeper(arena, fetcher, tips, depth))
            break;
    }
    if (!*fork && git_is_shallow(arena, fetcher.folder))
        return fail(errors, "this clone is shallow and lacks the merge-base with %s%s\nrun: %s",
                    quoted(arena, name), fetcher.allowed ? ", and fetching it failed" : "",
                    fetch_everything);
    return *fork ||
           fail(errors, "the head shares no history with %s; pass --base", quoted(arena, name));
}
