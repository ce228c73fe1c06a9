#include "git/describe.h"

#include "git/event.h"
#include "git/git.h"

#include <string.h>

void git_describe(struct arena *arena, struct provenance *provenance)
{
    static const char commit_prefix[] = "# branch.oid ", branch_prefix[] = "# branch.head ";
    struct outcome status =
        git_run(arena, NULL,
                STRINGS("status", "--porcelain=v2", "-z", "--branch", "--no-ahead-behind",
                        "--no-renames", "--untracked-files=all", "--ignore-submodules=none"),
                NULL);
    struct strings lines = text_split(arena, status.output, status.output_size, '\0');
    bool is_dirty = false;
    for (size_t i = 0; i < lines.count; i++) {
        const char *line = lines.items[i];
        if (text_starts(line, commit_prefix) && !text_ends(line, " (initial)"))
            provenance->commit = line + strlen(commit_prefix);
        if (text_starts(line, branch_prefix) && !text_ends(line, " (detached)"))
            provenance->branch = line + strlen(branch_prefix);
        /* Cargo finds a new bench or build script without any tracked file changing. */
        if (*line == '?')
            is_dirty |= text_ends(line, ".rs") && !strstr(line, "target/");
        else
            is_dirty |= *line != '#';
    }
    if (provenance->commit)
        provenance->dirty = is_dirty;
    if (!provenance->branch)
        provenance->branch = git_get_job_branch();
}

struct strings git_get_trunk_names(struct arena *arena, const char *configured_trunk)
{
    static const char *const prefixes[] = {"refs/heads/", "refs/remotes/", "origin/", "upstream/"};
    struct strings names = {0};
    const char *trunk = configured_trunk;
    if (!trunk) {
        struct event event;
        strings_append(arena, &names, &STRINGS("main", "master"));
        if (event_read(arena, &event, &(struct errors){.arena = arena}))
            trunk = event.trunk;
    }
    if (!trunk)
        trunk = GIT(arena, NULL, "rev-parse", "--verify", "--quiet", "--symbolic-full-name",
                    "refs/remotes/origin/HEAD");
    for (size_t i = 0; trunk && i < COUNT_OF(prefixes); i++)
        if (text_starts(trunk, prefixes[i]))
            trunk += strlen(prefixes[i]);
    if (trunk)
        PUSH(arena, &names, trunk);
    return names;
}
