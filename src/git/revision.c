#include "git/revision.h"

#include "git/git.h"
#include "util/escape.h"
#include "util/text.h"

#include <string.h>

const char *revision_text(struct arena *arena, const struct revision *revision)
{
    if (revision->working_tree)
        return arena_printf(arena, "the working tree, %s %.7s",
                            revision->dirty ? "edited since" : "clean at", revision->commit);
    const char *text =
        arena_printf(arena, "%.7s %s", revision->commit, display_cut(arena, revision->subject, 50));
    return revision->why ? arena_printf(arena, "%s (%s)", text, revision->why) : text;
}

void revisions_logged(struct arena *arena, const char *folder, const char *range, long most,
                      struct revisions *revisions)
{
    const char *log =
        GIT(arena, folder, "log", "--first-parent", "--reverse",
            arena_printf(arena, "--max-count=%ld", most), "--format=%H %cI %s", range, "--");
    struct strings lines = text_split(arena, log, log ? strlen(log) : 0, '\n');
    for (size_t i = 0; i < lines.count; i++) {
        size_t id = strcspn(lines.items[i], " ");
        const char *time = lines.items[i] + id + (lines.items[i][id] != '\0');
        size_t length = strcspn(time, " ");
        PUSH(arena, revisions,
             (struct revision){.commit = arena_slice(arena, lines.items[i], id),
                               .time = arena_slice(arena, time, length),
                               .subject = time + length + (time[length] != '\0')});
    }
}

bool revision_named(struct arena *arena, struct fetcher fetcher, const char *name, const char *why,
                    struct revision *revision, struct errors *errors)
{
    const char *commit;
    struct revisions one = {0};
    if (!fetch_commit(arena, fetcher, name, why ? why : "a commit", &commit, errors))
        return false;
    revisions_logged(arena, fetcher.folder, commit, 1, &one);
    if (!one.count)
        return fail(errors, "git cannot read the commit %.7s", commit);
    *revision = one.items[0];
    revision->why = why;
    return true;
}

bool branch_find(struct arena *arena, struct fetcher fetcher, const char *name,
                 struct branch *branch, struct errors *errors)
{
    const char *bare = !name                          ? "HEAD"
                       : text_starts(name, "origin/") ? name + strlen("origin/")
                                                      : name;
    const char *remote = arena_printf(arena, "origin/%s", bare);
    struct strings usual = STRINGS(remote, "main", "master", "origin/main", "origin/master");
    /* A job's own branch of that name may be the very change. */
    struct strings named =
        STRINGS(fetcher.allowed ? remote : name, fetcher.allowed ? name : remote);
    const struct strings *names = name ? &named : &usual;
    *branch = (struct branch){remote, fetch_branch(arena, fetcher, bare)};
    for (size_t i = 0; !branch->tip && i < names->count; i++)
        *branch = (struct branch){names->items[i],
                                  git_commit_named(arena, fetcher.folder, names->items[i])};
    if (branch->tip)
        return true;
    const char *tried = name ? quoted(arena, name) : "origin/HEAD, main or master";
    if (git_is_shallow(arena, fetcher.folder))
        return fail(errors, "this clone is shallow and has no trunk (%s)%s\nrun: %s", tried,
                    fetcher.allowed ? ", and fetching it failed" : "", fetch_everything);
    return fail(errors,
                "there is no trunk (%s)\nset 'trunk' in the config, fetch it, or pass --base",
                tried);
}
