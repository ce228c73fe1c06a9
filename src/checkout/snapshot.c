#include "checkout/snapshot.h"

#include "checkout/tree_writer.h"
#include "git/git.h"
#include "util/file.h"
#include "util/path.h"

#include <string.h>
#include <unistd.h>

/* Paths whose content may differ from HEAD's. */
struct changes {
    struct strings source_paths, incidental_paths;
};

static bool is_standard_stream(const char *path)
{
    return file_same(path, "/dev/stdout") || file_same(path, "/dev/stderr");
}

/* Return whether the untracked file at path is probably no part of a change: a report, critgate's
 * config, a lock file, which both sides get, or a hidden file of some other tool. */
static bool is_incidental(struct arena *arena, const struct snapshot_request *request,
                          const char *path)
{
    const char *absolute = path_join(arena, request->repository_root, path);
    const char *name = path_name(path);
    bool is_hidden = (*path == '.' || strstr(path, "/.")) && !strstr(path, ".cargo/");
    bool is_report = strings_contain(&request->report_directories, path_parent(arena, absolute)) &&
                     strings_contain(&STRINGS(".csv", ".folded", ".html", ".json", ".log", ".md",
                                              ".ndjson", ".svg", ".txt", ".xml"),
                                     strrchr(name, '.'));
    return is_hidden || is_report || text_equal(name, "Cargo.lock") ||
           strings_contain(&request->config_paths, absolute);
}

/* Add the files that `git status` does not examine, which are marked assume-unchanged or
 * skip-worktree, to changes. Append a pathspec for each excluded path without tracked files. */
static bool scan_index(struct arena *arena, const struct snapshot_request *request,
                       struct changes *changes, struct strings *pathspecs, struct errors *errors)
{
    const char *root = request->repository_root;
    struct outcome git = git_run(arena, root, STRINGS("ls-files", "-z", "-v"), NULL);
    struct strings lines = text_split(arena, git.output, git.output_size, '\0');
    for (size_t i = 0; i < lines.count; i++)
        if (*lines.items[i] != 'H' && file_exists(path_join(arena, root, lines.items[i] + 2)))
            PUSH(arena, &changes->source_paths, lines.items[i] + 2);
    for (size_t e = 0; e < request->excluded_paths.count; e++) {
        const char *excluded = path_below(root, request->excluded_paths.items[e]);
        bool is_untracked = excluded && !text_equal(excluded, ".");
        for (size_t i = 0; is_untracked && i < lines.count; i++)
            is_untracked = !path_below(excluded, lines.items[i] + 2);
        if (is_untracked)
            PUSH(arena, pathspecs, arena_printf(arena, ":(exclude,literal)%s", excluded));
    }
    return !git.flaw || fail_on_outcome(errors, &git, "`git ls-files`");
}

static bool list_changes(struct arena *arena, const struct snapshot_request *request,
                         struct changes *changes, struct snapshot *snapshot, struct errors *errors)
{
    struct strings arguments = {0};
    strings_append(arena, &arguments,
                   &STRINGS("status", "--porcelain", "-z", "--no-renames", "--untracked-files=all",
                            "--ignored=matching", "--ignore-submodules=none", "--"));
    if (!scan_index(arena, request, changes, &arguments, errors))
        return false;
    struct outcome git =
        git_run(arena, request->repository_root, arguments, &STRINGS("GIT_LITERAL_PATHSPECS"));
    struct strings lines = text_split(arena, git.output, git.output_size, '\0');
    for (size_t i = 0; i < lines.count; i++) {
        const char *line = lines.items[i];
        const char *path = arena_slice(arena, line + 3, strlen(line + 3) - text_ends(line, "/"));
        const char *absolute = path_join(arena, request->repository_root, path);
        if (!strchr("?!", *line)) {
            snapshot->has_tracked_changes = true;
            PUSH(arena, &changes->source_paths, path);
        } else if (paths_hold(&request->excluded_paths, absolute) || is_standard_stream(absolute) ||
                   (file_exists(absolute) && access(absolute, R_OK) != 0)) {
            continue;
        } else if (*line == '!') {
            PUSH(arena, &snapshot->ignored_paths, path);
        } else if (is_incidental(arena, request, path)) {
            PUSH(arena, &changes->incidental_paths, path);
        } else {
            PUSH(arena, &changes->source_paths, path);
            PUSH(arena, &snapshot->untracked_paths, path);
        }
    }
    return !git.flaw || fail_on_outcome(errors, &git, "`git status`");
}

/* Record the nested repository at path in the index, as its HEAD or as a commit of its changes. */
static bool add_submodule(const struct tree_writer *writer, struct snapshot_request request,
                          const char *path, const char *commit)
{
    struct arena *arena = writer->arena;
    struct snapshot snapshot;
    struct tree_writer nested;
    request.repository_root = path_join(arena, request.repository_root, path);
    if (!snapshot_take(arena, &request, &snapshot, writer->errors))
        return false;
    if (snapshot_is_dirty(&snapshot) &&
        !(tree_writer_open(arena, &nested, request.repository_root, request.objects, commit,
                           writer->errors) &&
          tree_writer_create_object(
              &nested, STRINGS("commit-tree", "-p", commit, "-m", "Changes", snapshot.tree_id),
              &commit)))
        return false;
    return tree_writer_update(writer, STRINGS("update-index", "--add", "--replace", "--cacheinfo"),
                              &STRINGS(arena_printf(arena, "160000,%s,%s", commit, path)));
}

/* Make the index agree with the working tree at each of paths. */
static bool update_index(const struct tree_writer *writer, const struct snapshot_request *request,
                         const struct strings *paths)
{
    struct arena *arena = writer->arena;
    struct strings present = {0}, deleted = {0};
    for (size_t i = 0; i < paths->count; i++) {
        const char *absolute = path_join(arena, request->repository_root, paths->items[i]);
        const char *parent = path_parent(arena, absolute);
        struct stat status;
        /* A file that is reachable only through a symlink to a directory was deleted. */
        bool exists = text_equal(path_real(arena, parent), parent) && lstat(absolute, &status) == 0;
        const char *commit = NULL;
        if (exists && S_ISDIR(status.st_mode) && file_exists(path_join(arena, absolute, ".git")))
            commit = git_commit_named(arena, absolute, "HEAD");
        if (commit) {
            if (!add_submodule(writer, *request, paths->items[i], commit))
                return false;
        } else if (exists && (S_ISREG(status.st_mode) || S_ISLNK(status.st_mode))) {
            PUSH(arena, &present, paths->items[i]);
        } else {
            PUSH(arena, &deleted, paths->items[i]);
        }
    }
    return tree_writer_update(writer, STRINGS("update-index", "--force-remove", "--"), &deleted) &&
           tree_writer_update(
               writer, STRINGS("update-index", "--add", "--remove", "--replace", "--"), &present);
}

bool snapshot_take(struct arena *arena, const struct snapshot_request *request,
                   struct snapshot *snapshot, struct errors *errors)
{
    struct changes changes = {0};
    struct tree_writer writer;
    *snapshot = (struct snapshot){0};
    if (!list_changes(arena, request, &changes, snapshot, errors))
        return false;
    if (!request->objects)
        return true;
    if (!tree_writer_open(arena, &writer, request->repository_root, request->objects, "HEAD",
                          errors) ||
        !update_index(&writer, request, &changes.source_paths) ||
        !tree_writer_write(&writer, &snapshot->source_tree_id))
        return false;
    snapshot->tree_id = snapshot->source_tree_id;
    return !changes.incidental_paths.count ||
           (update_index(&writer, request, &changes.incidental_paths) &&
            tree_writer_write(&writer, &snapshot->tree_id));
}

bool snapshot_is_dirty(const struct snapshot *snapshot)
{
    return snapshot->has_tracked_changes || snapshot->untracked_paths.count;
}
