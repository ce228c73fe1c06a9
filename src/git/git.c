#include "git/git.h"

#include "util/file.h"
#include "util/path.h"

#include <string.h>

struct strings git_environment(struct arena *arena)
{
    struct strings environment = {0};
    strings_append(arena, &environment,
                   &STRINGS("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR",
                            "GIT_PREFIX", "GIT_OBJECT_DIRECTORY", "GIT_OPTIONAL_LOCKS=0",
                            "GIT_TERMINAL_PROMPT=0"));
    return environment;
}

/* Return whether the git subcommand writes no ref, index or working tree, and so fires no hook. */
static bool is_read_only(const char *subcommand)
{
    return strings_contain(&STRINGS("cat-file", "check-ignore", "config", "log", "ls-files",
                                    "ls-remote", "ls-tree", "merge-base", "rev-list", "rev-parse",
                                    "show", "status"),
                           subcommand);
}

/* Add options to git that disable the hooks defined in config, which ignore core.hooksPath. */
static void disable_configured_hooks(struct arena *arena, struct process *git)
{
    /* From git 2.55 an event has a switch, which also covers submodules and new repositories. */
    static const char *const events[] = {
        "commit-msg", "post-checkout",      "post-commit",
        "post-merge", "post-index-change",  "pre-auto-gc",
        "pre-commit", "prepare-commit-msg", "reference-transaction"};
    for (size_t i = 0; i < COUNT_OF(events); i++)
        strings_append(arena, &git->arguments,
                       &STRINGS("-c", arena_printf(arena, "hook.%s.enabled=false", events[i])));

    /* Git 2.54 has only a switch for each hook. A hook's name may contain '=', which -c splits on.
     */
    struct process query = *git;
    query.arguments =
        STRINGS("git", "config", "--name-only", "--get-regexp", "^hook\\..*\\.event$");
    struct strings keys = text_lines(arena, process_run(arena, &query).output);
    for (size_t i = 0; i < keys.count; i++) {
        int prefix_length = (int)(strlen(keys.items[i]) - strlen("event"));
        PUSH(arena, &git->arguments,
             arena_printf(arena, "--config-env=%.*senabled=CRITGATE_HOOK_ENABLED", prefix_length,
                          keys.items[i]));
    }
    PUSH(arena, &git->environment, "CRITGATE_HOOK_ENABLED=false");
}

struct outcome git_run(struct arena *arena, const char *folder, struct strings arguments,
                       const struct strings *environment)
{
    struct process git = {.folder = folder, .environment = git_environment(arena)};
    if (environment)
        strings_append(arena, &git.environment, environment);
    strings_append(arena, &git.arguments,
                   &STRINGS("git", "-c", "core.hooksPath=/dev/null", "-c", "core.fsmonitor=false",
                            "-c", "log.showSignature=false"));
    if (!is_read_only(arguments.items[0]))
        disable_configured_hooks(arena, &git);
    strings_append(arena, &git.arguments, &arguments);
    return process_run(arena, &git);
}

const char *git_ask(struct arena *arena, const char *folder, struct strings arguments)
{
    struct outcome outcome = git_run(arena, folder, arguments, NULL);
    if (outcome.flaw)
        return NULL;
    return arena_slice(arena, outcome.output,
                       strlen(outcome.output) - text_ends(outcome.output, "\n"));
}

bool repository_open(struct arena *arena, struct repository *repository, struct errors *errors)
{
    struct outcome outcome = git_run(arena, NULL, STRINGS("rev-parse", "--show-toplevel"), NULL);
    const char *advice = strstr(outcome.diagnostics, "git config --global --add safe.directory");
    if (outcome.flaw && advice)
        return fail(errors,
                    "the checkout belongs to another user, as in a container job, so git refuses "
                    "to read it\nif you trust it, run: %s",
                    path_hide_home(arena, arena_slice(arena, advice, strcspn(advice, "\n"))));
    if (outcome.flaw)
        return fail_on_outcome(errors, &outcome,
                               "revisions need a git repository, and `git rev-parse`");
    const char *root =
        path_real(arena, arena_slice(arena, outcome.output, strcspn(outcome.output, "\n")));
    const char *here = path_real(arena, ".");
    if (!root || !here || !path_below(root, here))
        return fail(errors, "the current folder is not in a git working tree");
    *repository = (struct repository){root, path_below(root, here)};
    return true;
}

const char *git_commit_named(struct arena *arena, const char *folder, const char *name)
{
    return !name || *name == '-' ? NULL
                                 : GIT(arena, folder, "rev-parse", "--verify", "--quiet",
                                       arena_printf(arena, "%s^{commit}", name));
}

struct strings git_parents(struct arena *arena, const char *folder, const char *commit)
{
    const char *text = GIT(arena, folder, "cat-file", "commit", commit);
    struct strings lines = text_lines(arena, text ? text : ""), parents = {0};
    for (size_t i = 1; i < lines.count && text_starts(lines.items[i], "parent "); i++)
        PUSH(arena, &parents, lines.items[i] + strlen("parent "));
    return parents;
}

const char *git_read_file(struct arena *arena, const char *root, const char *commit,
                          const char *path)
{
    enum { MAX_SYMLINK_DEPTH = 8 };
    for (int depth = 0; depth < MAX_SYMLINK_DEPTH && path_below(root, path); depth++) {
        const char *relative_path = path_below(root, path);
        const char *content = GIT(arena, root, "cat-file", "blob",
                                  arena_printf(arena, "%s:%s", commit, relative_path));
        if (!content)
            return NULL;
        const char *entry = GIT(arena, root, "ls-tree", commit, "--", relative_path);
        if (!entry || !text_starts(entry, "120000 "))
            return content;
        path = path_normal(arena, path_join(arena, path_parent(arena, path), content));
    }
    return NULL;
}

bool git_is_shallow(struct arena *arena, const char *folder)
{
    return text_equal(GIT(arena, folder, "rev-parse", "--is-shallow-repository"), "true");
}

const char *git_get_job_branch(void)
{
    /* CI checks out a commit, not a branch, and names the branch in one of these. */
    static const char *const names[] = {"GITHUB_HEAD_REF", "GITHUB_REF_NAME", "CI_COMMIT_REF_NAME"};
    const char *branch = NULL;
    for (size_t i = 0; i < COUNT_OF(names) && !branch; i++)
        branch = process_variable(names[i]);
    return branch;
}

const char *git_branch(struct arena *arena)
{
    const char *branch = GIT(arena, NULL, "symbolic-ref", "--quiet", "--short", "HEAD");
    return branch ? branch : git_get_job_branch();
}
