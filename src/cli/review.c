#include "cli/review.h"

#include "config/command_change.h"
#include "config/discovery.h"
#include "config/load.h"
#include "formats/words.h"
#include "git/git.h"
#include "util/clock.h"
#include "util/path.h"
#include "util/text.h"

#include <string.h>

enum { MAX_NOTED_CHANGES = 20 };

struct commit_tree {
    const char *root; /* of the repository */
    const char *commit;
};

static const char *read_committed_file(struct arena *arena, const void *context, const char *path)
{
    const struct commit_tree *tree = context;
    return git_read_file(arena, tree->root, tree->commit, path);
}

static bool is_in_repository(struct arena *arena, const char *root, const char *path)
{
    const char *real_path = path_real(arena, path);
    return real_path && path_below(root, real_path) &&
           !GIT(arena, root, "check-ignore", "--quiet", "--", real_path);
}

/* Return the absolute form of path, with symlinks resolved in all but its last component. */
static const char *get_absolute_path(struct arena *arena, const char *path)
{
    const char *directory = path_real(arena, path_parent(arena, path));
    return directory ? path_join(arena, directory, path_name(path)) : path;
}

static bool is_tracked(struct arena *arena, const char *root, const char *path)
{
    const char *pathspec = arena_printf(arena, ":(literal)%s", get_absolute_path(arena, path));
    return GIT(arena, root, "ls-files", "--error-unmatch", "--", pathspec) != NULL;
}

/* Return the absolute path of the base's config: the file that --config names if the base has it,
 * and otherwise the file that critgate would find there. Return NULL if there is none. */
static const char *find_base_file(const struct app *app, const struct commit_tree *base)
{
    struct arena *arena = app->arena;
    if (app_has(app, FLAG_CONFIG)) {
        const char *const paths[] = {get_absolute_path(arena, app->config.file),
                                     path_real(arena, app->config.file)};
        for (size_t i = 0; i < COUNT_OF(paths); i++)
            if (read_committed_file(arena, base, paths[i]))
                return paths[i];
    }
    struct config_tree tree = {.read_file = read_committed_file, .context = base};
    return config_find_file(arena, &tree, app->workspace.top);
}

/* Add the file at the absolute path in base, if it exists and is critgate's, to config. */
MUST_CHECK static bool read_base_layer(struct arena *arena, const struct commit_tree *base,
                                       const char *path, struct config *config,
                                       struct errors *errors)
{
    const char *text = read_committed_file(arena, base, path);
    if (!text || config_is_foreign(arena, path, text))
        return true;
    const char *relative_path = path_relative(arena, path_real(arena, "."), path);
    PUSH(arena, &config->files, relative_path);
    return config_parse(arena, config, relative_path, text, strlen(text), errors);
}

/* Add the committed layers of base to config. */
MUST_CHECK static bool read_base_layers(const struct app *app, const struct commit_tree *base,
                                        struct config *config, struct errors *errors)
{
    const char *path = find_base_file(app, base);
    if (!path)
        return true;
    const char *local_path = config_get_local_path(app->arena, path);
    return read_base_layer(app->arena, base, path, config, errors) &&
           read_base_layer(app->arena, base, local_path, config, errors);
}

/* Add to config what is no part of the change: an uncommitted local layer, and the flags. A
 * committed local layer is reviewed like the main file, with a warning if base lacks it. */
static void add_uncommitted_layers(const struct app *app, const struct commit_tree *base,
                                   struct config *config, struct errors *warnings)
{
    struct arena *arena = app->arena;
    const char *local_path = app->config.local_file;
    /* These layers were checked over the head's config, which may have commands that base lacks. */
    struct errors ignored_errors = {.arena = arena};
    if (local_path && !is_tracked(arena, base->root, local_path)) {
        if (!config_read(arena, config, local_path, &ignored_errors))
            fail(warnings, "%s changed while it was being read", path_quoted(arena, local_path));
    } else if (local_path &&
               !read_committed_file(arena, base, get_absolute_path(arena, local_path))) {
        fail(
            warnings,
            "this change commits the local layer %s, which then overrides the config for everyone\n"
            "if that is not intended, run: git rm --cached %s",
            path_quoted(arena, local_path), path_word(arena, local_path));
    }
    app_apply_flags(app, config, &ignored_errors);
}

bool review_config(const struct app *app, const char *revision, struct config_review *review,
                   struct errors *errors)
{
    struct arena *arena = app->arena;
    struct commit_tree base = {.root = GIT(arena, NULL, "rev-parse", "--show-toplevel"),
                               .commit = git_commit_named(arena, NULL, revision)};
    *review = (struct config_review){.heading = revision, .warnings.arena = arena};
    if (!base.root || !base.commit)
        return fail_at(
            errors, flag_origin(FLAG_CONFIG_BASE),
            "%s is not a commit of this repository; a shallow clone may need to fetch it",
            error_quote(errors, revision));
    if (app->config.file && !is_in_repository(arena, base.root, app->config.file)) {
        review->heading = arena_printf(
            arena, "%s, not compared, since the config is not in the repository", revision);
        return true;
    }

    struct config *config = NEW(arena, struct config, 1);
    struct errors base_errors = {.arena = arena};
    bool is_valid = read_base_layers(app, &base, config, &base_errors);
    review->heading = arena_printf(arena, "%s, with no config", revision);
    if (config->files.count)
        review->heading =
            arena_printf(arena, "%s:%s", revision, strings_join(arena, &config->files, ", "));
    if (!is_valid) {
        /* Not an error: this change may be the one that repairs the config. */
        fail(&review->warnings, "the base's config is invalid, so nothing is compared with it\n%s",
             error_text(arena, &base_errors.items[0]));
        return true;
    }
    add_uncommitted_layers(app, &base, config, &review->warnings);
    review->base_policy = &config->policy;
    review->changes =
        policy_changes(arena, &config->policy, &app->config.policy, clock_today(arena));
    commands_add_changes(arena, &config->commands, &app->config.commands, &review->changes);
    for (size_t i = 0; i < app->config.commands.count; i++)
        if (!commands_find(&config->commands, app->config.commands.items[i].name))
            PUSH(arena, &review->new_commands, app->config.commands.items[i].name);
    return true;
}

struct config_review review_add_notes(const struct app *app, const char *base_commit,
                                      struct report *report)
{
    struct arena *arena = app->arena;
    struct config_review review;
    if (!review_config(app, base_commit, &review, &report->errors))
        return review;
    for (size_t i = 0; i < review.warnings.count; i++)
        PUSH(arena, &report->notes, error_text(arena, &review.warnings.items[i]));

    /* Commands come first, so that the cap on the note's length drops them last. */
    struct strings lines = {0}, setting_lines = {0};
    for (size_t i = 0; i < review.changes.count; i++) {
        const struct setting_change *change = &review.changes.items[i];
        struct strings *list = change->key == KEY_COMMANDS ? &lines : &setting_lines;
        bool may_loosen = change->effect == EFFECT_LOOSENS || change->effect == EFFECT_CHANGES;
        /* A path is not a limit, and one from a local layer must stay out of the record. */
        if (may_loosen && !value_is_path(key_table[change->key].type))
            PUSH(arena, list, change_line(arena, change));
    }
    strings_append(arena, &lines, &setting_lines);
    if (lines.count > MAX_NOTED_CHANGES) {
        lines.items[MAX_NOTED_CHANGES] =
            arena_printf(arena, "and %zu more; run: critgate lint --syntax-only --base %.12s",
                         lines.count - MAX_NOTED_CHANGES, base_commit);
        lines.count = MAX_NOTED_CHANGES + 1;
    }
    if (lines.count)
        PUSH(arena, &report->notes,
             arena_printf(arena, "the config differs from the base's\n%s",
                          strings_join(arena, &lines, "\n")));
    return review;
}
