#include "checkout/cache.h"

#include "cargo/target_directory.h"
#include "util/copy.h"
#include "util/digest.h"
#include "util/file.h"
#include "util/path.h"
#include "util/process.h"
#include "util/progress.h"

#include <fcntl.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

enum { MAX_CACHED_SIDES = 16, MAX_CACHED_DEPENDENCY_SETS = 4 };

/* Create parent/name, which holds the user's source, so that only this user can access it. Return
 * NULL if that fails or if it would lie in the repository. */
static const char *create_private_directory(struct arena *arena, const char *parent,
                                            const char *name, const char *repository_root)
{
    struct stat status;
    if (!parent || *parent != '/' || path_below(repository_root, path_normal(arena, parent)) ||
        !folder_make(parent, &(struct errors){.arena = arena}))
        return NULL;
    const char *real_parent = path_real(arena, parent);
    const char *path = real_parent ? path_join(arena, real_parent, name) : NULL;
    if (!path || path_below(repository_root, path))
        return NULL;
    mkdir(path, 0700);
    bool is_private = lstat(path, &status) == 0 && S_ISDIR(status.st_mode) &&
                      status.st_uid == geteuid() && access(path, W_OK) == 0;
    return is_private ? path : NULL;
}

static const char *find_user_cache(struct arena *arena, const char *repository_root)
{
    const char *home = process_variable("HOME");
    const char *per_user_name = arena_printf(arena, "critgate-%u", (unsigned)geteuid());
    const char *const candidates[][2] = {
        {process_variable("XDG_CACHE_HOME"), "critgate"},
        {home && is_folder(home) ? path_join(arena, home, ".cache") : NULL, "critgate"},
        {process_variable("TMPDIR"), per_user_name},
        {"/tmp", per_user_name}};
    const char *path = NULL;
    for (size_t i = 0; !path && i < COUNT_OF(candidates); i++)
        path = create_private_directory(arena, candidates[i][0], candidates[i][1], repository_root);
    return path;
}

/* Return the descriptor that holds the flock on path, or -1. */
static int lock_path(const char *path, int open_flags, int operation)
{
    int fd = open(path, open_flags | O_CLOEXEC, 0666);
    if (fd < 0 || flock(fd, operation) == 0)
        return fd;
    close(fd);
    return -1;
}

static void remove_unowned_checkouts(struct arena *arena, const char *user_cache)
{
    struct strings names = folder_names(arena, user_cache);
    for (size_t i = 0; i < names.count; i++) {
        const char *path = path_join(arena, user_cache, names.items[i]);
        const char *owner = symlink_read(arena, path_join(arena, path, "owner"));
        int fd = owner && !is_folder(owner) ? lock_path(path, O_RDONLY, LOCK_EX | LOCK_NB) : -1;
        if (fd >= 0) {
            file_remove(path);
            close(fd);
        }
    }
}

static bool open_build_root(struct arena *arena, const char *path, struct errors *errors)
{
    const char *lock = path_join(arena, path, "lock");
    const char *gitignore = path_join(arena, path, ".gitignore");
    if (!create_cache_directory(arena, path, errors) ||
        (!file_exists(gitignore) && !file_write(gitignore, "*\n", strlen("*\n"), errors)))
        return false;
    if (lock_path(lock, O_RDWR | O_CREAT, LOCK_EX | LOCK_NB) >= 0)
        return true;
    progress_say("waiting for another critgate in this project to finish");
    return lock_path(lock, O_RDWR | O_CREAT, LOCK_EX) >= 0 || fail_on_path(errors, "lock", path);
}

bool cache_open(struct arena *arena, struct cache *cache, const char *repository_root,
                const char *target_directory, struct errors *errors)
{
    const char *user_cache = find_user_cache(arena, repository_root);
    const char *build_root = path_join(arena, target_directory, "critgate");
    if (!user_cache)
        return fail(errors, "no directory outside the repository is writable for checkouts\n"
                            "set XDG_CACHE_HOME to one");
    if (!open_build_root(arena, build_root, errors))
        return false;
    cache->build_root = path_real(arena, build_root);
    uint64_t project_id = digest_text(digest_text(0, repository_root), cache->build_root);
    cache->checkout_root = path_join(arena, user_cache, digest_name(arena, project_id));
    cache->objects = path_join(arena, cache->checkout_root, "objects");
    /* Only checkouts persist. Anything else was left by a command that was killed. */
    struct strings names = folder_names(arena, cache->checkout_root);
    for (size_t i = 0; i < names.count; i++)
        if (!text_equal(names.items[i], "sides"))
            file_remove(path_join(arena, cache->checkout_root, names.items[i]));
    if (!folder_make(cache->objects, errors))
        return false;
    lock_path(cache->checkout_root, O_RDONLY, LOCK_SH);
    remove_unowned_checkouts(arena, user_cache);
    return symlink_replace(cache->build_root, path_join(arena, cache->checkout_root, "owner"),
                           errors);
}

const char *cache_use_path(struct arena *arena, struct cache *cache, const char *root,
                           const char *name)
{
    const char *path = path_join(arena, root, name);
    PUSH(arena, &cache->used_paths, path);
    return path;
}

static struct strings list_paths(struct arena *arena, const char *directory, const char *prefix)
{
    struct strings names = folder_names(arena, directory), paths = {0};
    for (size_t i = 0; i < names.count; i++)
        if (text_starts(names.items[i], prefix))
            PUSH(arena, &paths, path_join(arena, directory, names.items[i]));
    return paths;
}

struct strings cache_list_checkouts(struct arena *arena, const struct cache *cache)
{
    return list_paths(arena, path_join(arena, cache->checkout_root, "sides"), "");
}

static double get_mtime_s(const char *path)
{
    struct stat status;
    return lstat(path, &status) == 0 ? file_modified_s(&status) : 0;
}

static int compare_newest_first(const void *left, const void *right)
{
    double left_s = get_mtime_s(*(const char *const *)left);
    double right_s = get_mtime_s(*(const char *const *)right);
    return (left_s < right_s) - (left_s > right_s);
}

static void remove_least_recently_used(struct arena *arena, const struct cache *cache,
                                       struct strings paths, size_t max_count)
{
    SORT(&paths, compare_newest_first);
    for (size_t i = max_count; i < paths.count; i++) {
        /* The rename is atomic, so a kill leaves no partial directory under a cache name. */
        const char *trash = path_join(arena, path_parent(arena, paths.items[i]), "trash");
        file_remove(trash);
        if (!strings_contain(&cache->used_paths, paths.items[i]) &&
            rename(paths.items[i], trash) == 0)
            file_remove(trash);
    }
}

void cache_close(struct arena *arena, const struct cache *cache)
{
    const char *sides = path_join(arena, cache->build_root, "sides");
    file_remove(cache->objects);
    for (size_t i = 0; i < cache->used_paths.count; i++)
        utimensat(AT_FDCWD, cache->used_paths.items[i], NULL, 0);
    remove_least_recently_used(arena, cache, cache_list_checkouts(arena, cache), MAX_CACHED_SIDES);
    remove_least_recently_used(arena, cache, list_paths(arena, sides, ""), MAX_CACHED_SIDES);
    remove_least_recently_used(arena, cache, list_paths(arena, cache->build_root, "deps-"),
                               MAX_CACHED_DEPENDENCY_SETS);
}
