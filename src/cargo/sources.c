#include "cargo/sources.h"

#include "git/git.h"
#include "util/path.h"

#include <fcntl.h>
#include <string.h>
#include <unistd.h>

enum { MAX_SOURCE_DEPTH = 128 };

struct source_walk {
    struct arena *arena;
    const struct workspace *workspace;
    bool includes_every_entry; /* otherwise only what is_source_name accepts */
    struct workspace_sources found;
};

void sources_keep_newest(struct newest_file *newest, struct newest_file other)
{
    if (!other.path)
        return;
    if (!newest->path || other.mtime_s > newest->mtime_s ||
        (other.mtime_s == newest->mtime_s && strcmp(other.path, newest->path) < 0))
        *newest = other;
}

bool sources_add_file(struct newest_file *newest, const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return false;
    sources_keep_newest(newest, (struct newest_file){path, file_modified_s(&status)});
    return true;
}

static bool is_source_name(const char *name)
{
    return text_ends(name, ".rs") ||
           strings_contain(
               &STRINGS("Cargo.toml", "Cargo.lock", "rust-toolchain", "rust-toolchain.toml"), name);
}

static bool is_build_output(const struct workspace *workspace, int parent_fd, int fd,
                            const char *path)
{
    return text_equal(path, workspace->target) || text_equal(path, workspace->build_directory) ||
           faccessat(fd, "CACHEDIR.TAG", F_OK, 0) == 0 ||
           (text_ends(path, "/target") && faccessat(parent_fd, "Cargo.toml", F_OK, 0) == 0);
}

static void visit_file(struct source_walk *walk, int fd, const char *directory, const char *name)
{
    struct stat status;
    if (!(walk->includes_every_entry || is_source_name(name)) || fstatat(fd, name, &status, 0) != 0)
        return;
    if (text_equal(name, "Cargo.toml"))
        PUSH(walk->arena, &walk->found.package_directories, directory);
    double mtime_s = file_modified_s(&status);
    if (mtime_s >= walk->found.newest.mtime_s)
        sources_keep_newest(&walk->found.newest,
                            (struct newest_file){path_join(walk->arena, directory, name), mtime_s});
}

static void visit_directory(struct source_walk *walk, int parent_fd, const char *path, size_t depth)
{
    int fd = openat(parent_fd, depth ? path_name(path) : path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (fd < 0)
        return;
    bool is_skipped = depth && is_build_output(walk->workspace, parent_fd, fd, path);
    DIR *directory = is_skipped ? NULL : fdopendir(fd);
    if (!directory) {
        close(fd);
        return;
    }
    /* A directory's mtime is the only trace of a file that was deleted from it. */
    if (walk->includes_every_entry)
        sources_add_file(&walk->found.newest, path);
    unsigned char type;
    for (const char *name; (name = folder_next(directory, &type));) {
        if (*name == '.')
            continue;
        if (type != DT_DIR)
            visit_file(walk, fd, path, name);
        else if (depth < MAX_SOURCE_DEPTH)
            visit_directory(walk, fd, path_join(walk->arena, path, name), depth + 1);
    }
    closedir(directory);
}

void sources_add_directory(struct arena *arena, const struct workspace *workspace,
                           const char *directory, struct newest_file *newest)
{
    struct source_walk walk = {
        .arena = arena, .workspace = workspace, .includes_every_entry = true};
    visit_directory(&walk, AT_FDCWD, directory, 0);
    sources_keep_newest(newest, walk.found.newest);
}

void sources_add_tracked_files(struct arena *arena, const char *directory,
                               struct newest_file *newest)
{
    struct outcome result = git_run(
        arena, directory,
        STRINGS("ls-files", "-z", "--", ":!.*", ":!*.md", ":!*critgate*.yaml", ":!config.yaml"),
        NULL);
    struct strings names = text_split(arena, result.output, result.output_size, '\0');
    for (size_t i = 0; i < names.count; i++) {
        const char *path = path_join(arena, directory, names.items[i]);
        if (!is_folder(path))
            sources_add_file(newest, path);
    }
}

struct workspace_sources sources_scan_workspace(struct arena *arena,
                                                const struct workspace *workspace)
{
    struct source_walk walk = {.arena = arena, .workspace = workspace};
    visit_directory(&walk, AT_FDCWD, workspace->root, 0);
    for (size_t i = 0; i < workspace->config_files.count; i++)
        if (path_below(workspace->root, workspace->config_files.items[i].path))
            sources_add_file(&walk.found.newest, workspace->config_files.items[i].path);
    return walk.found;
}

void sources_add_settings(struct arena *arena, const struct workspace *workspace,
                          struct newest_file *newest)
{
    for (size_t i = 0; i < workspace->config_files.count; i++)
        sources_add_file(newest, workspace->config_files.items[i].path);
    struct strings toolchain_files =
        config_files_list_toolchain_files(arena, workspace->current_directory);
    for (size_t i = 0; i < toolchain_files.count; i++)
        sources_add_file(newest, toolchain_files.items[i]);
    const char *lock_file = config_files_get_lock_path(arena, &workspace->config_files);
    if (lock_file)
        sources_add_file(newest, lock_file);
}
