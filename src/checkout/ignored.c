#include "checkout/ignored.h"

#include "util/copy.h"
#include "util/digest.h"
#include "util/escape.h"
#include "util/file.h"
#include "util/path.h"
#include "util/text.h"

#include <fcntl.h>
#include <string.h>
#include <unistd.h>

/* An ignored path beyond these limits is more likely a tool's data than a benchmark's input. */
enum { MAX_FILES_PER_PATH = 5000, MAX_TOTAL_FILES = 20000, BLOCK_BYTES = 512 };
#define MAX_TOTAL_BYTES (1024 * MIB)

/* Lists the absolute paths of a checkout's copies, each followed by a NUL. */
#define JOURNAL_NAME "ignored-copies"

/* The files at and below one ignored path. */
struct subtree {
    const char *path;
    struct ignored_set set;
    size_t allocated_bytes;
    bool is_included;
};

/* A directory that is being scanned. A symlink to one of these would form a cycle. */
struct ancestor {
    const char *source;
    const struct ancestor *parent;
};

static bool is_over_limit(const struct subtree *subtree)
{
    return !subtree->is_included && (subtree->set.files.count > MAX_FILES_PER_PATH ||
                                     subtree->allocated_bytes > MAX_TOTAL_BYTES);
}

static bool is_skipped(struct arena *arena, const struct ignored_request *request,
                       const struct subtree *subtree, const struct ignored_file *file,
                       const struct ancestor *ancestor)
{
    for (; ancestor; ancestor = ancestor->parent)
        if (text_equal(ancestor->source, file->source))
            return true;
    if (access(file->source, R_OK) != 0 || text_equal(path_name(file->path), ".git"))
        return true;
    return !subtree->is_included && (paths_hold(&request->excluded_paths, file->source) ||
                                     file_exists(path_join(arena, file->source, "CACHEDIR.TAG")) ||
                                     file_exists(path_join(arena, file->source, ".git")));
}

static void scan_path(struct arena *arena, const struct ignored_request *request,
                      struct subtree *subtree, const char *path, const struct ancestor *ancestor)
{
    const char *user_path = path_join(arena, request->repository_root, path);
    struct ignored_file file = {
        .path = path, .source = path_real(arena, user_path), .is_root = !ancestor};
    struct stat status;
    if (!file.source || stat(file.source, &status) != 0)
        return;
    file.type = status.st_mode & S_IFMT;
    if (symlink_read(arena, user_path) && path_below(request->repository_root, file.source))
        file.type = S_IFLNK;
    else if (!(S_ISREG(file.type) || S_ISDIR(file.type)) ||
             is_skipped(arena, request, subtree, &file, ancestor))
        return;
    PUSH(arena, &subtree->set.files, file);
    subtree->set.digest = digest_text(digest_text(subtree->set.digest, path), file.source);
    if (S_ISREG(file.type)) {
        const double version[] = {(double)status.st_size, (double)status.st_ino,
                                  (double)status.st_ctime, file_modified_s(&status)};
        subtree->set.digest = digest_bytes(subtree->set.digest, version, sizeof version);
        subtree->allocated_bytes += (size_t)status.st_blocks * BLOCK_BYTES;
    }
    struct strings names = {0};
    if (S_ISDIR(file.type))
        names = folder_names(arena, file.source);
    strings_sort_unique(&names);
    for (size_t i = 0; i < names.count && !is_over_limit(subtree); i++)
        scan_path(arena, request, subtree, path_join(arena, path, names.items[i]),
                  &(struct ancestor){file.source, ancestor});
}

static bool configures_cargo(const char *path)
{
    const char *name = path_name(path);
    return text_equal(name, "Cargo.lock") || text_starts(name, "rust-toolchain") ||
           text_equal(name, ".cargo") || text_starts(path, ".cargo/") || strstr(path, "/.cargo/");
}

/* Cargo's own files come first, and then the smallest, so that one large path displaces no other.
 */
static int compare_priority(const void *left, const void *right)
{
    const struct subtree *a = left, *b = right;
    if (configures_cargo(a->path) != configures_cargo(b->path))
        return configures_cargo(a->path) ? -1 : 1;
    if (a->allocated_bytes != b->allocated_bytes)
        return a->allocated_bytes < b->allocated_bytes ? -1 : 1;
    return strcmp(a->path, b->path);
}

static void append_subtree(struct arena *arena, struct ignored_set *set,
                           const struct subtree *subtree)
{
    for (size_t i = 0; i < subtree->set.files.count; i++)
        PUSH(arena, &set->files, subtree->set.files.items[i]);
    set->digest += subtree->set.digest;
}

bool ignored_scan(struct arena *arena, const struct ignored_request *request,
                  struct ignored_files *files, struct errors *errors)
{
    struct LIST_OF(struct subtree) subtrees = {0};
    struct strings included_paths = {0};
    *files = (struct ignored_files){0};
    for (size_t i = 0; i < request->included_paths.count; i++) {
        const char *path =
            path_normal(arena, path_join(arena, "/", request->included_paths.items[i])) + 1;
        struct subtree subtree = {.path = path, .is_included = true};
        scan_path(arena, request, &subtree, path, NULL);
        if (!subtree.set.files.count)
            return fail(errors,
                        "'include' names %s, which is not in the working tree or is "
                        "unreadable",
                        quoted(arena, path));
        append_subtree(arena, &files->build_inputs, &subtree);
        PUSH(arena, &included_paths, path);
    }
    for (size_t i = 0; i < request->ignored_paths.count; i++) {
        struct subtree subtree = {.path = request->ignored_paths.items[i]};
        if (!paths_hold(&included_paths, subtree.path))
            scan_path(arena, request, &subtree, subtree.path, NULL);
        PUSH(arena, &subtrees, subtree);
    }
    SORT(&subtrees, compare_priority);
    size_t file_count = 0, allocated_bytes = 0;
    for (size_t i = 0; i < subtrees.count; i++) {
        const struct subtree *subtree = &subtrees.items[i];
        if (is_over_limit(subtree) || file_count + subtree->set.files.count > MAX_TOTAL_FILES ||
            allocated_bytes + subtree->allocated_bytes > MAX_TOTAL_BYTES) {
            PUSH(arena, &files->oversized_paths, subtree->path);
            continue;
        }
        file_count += subtree->set.files.count;
        allocated_bytes += subtree->allocated_bytes;
        append_subtree(arena,
                       configures_cargo(subtree->path) ? &files->build_inputs : &files->others,
                       subtree);
    }
    return true;
}

static bool append_to_journal(struct arena *arena, const struct checkout *checkout,
                              const struct strings *paths, struct errors *errors)
{
    const char *journal_path = path_join(arena, checkout->directory, JOURNAL_NAME);
    FILE *journal = fopen(journal_path, "a");
    for (size_t i = 0; journal && i < paths->count; i++)
        fwrite(paths->items[i], 1, strlen(paths->items[i]) + 1, journal);
    return (journal && fclose(journal) == 0) || fail_on_path(errors, "write", journal_path);
}

static bool has_no_symlink_parent(struct arena *arena, const char *path)
{
    const char *parent = path_parent(arena, path);
    while (!file_exists(parent))
        parent = path_parent(arena, parent);
    return is_folder(parent) && text_equal(path_real(arena, parent), parent);
}

bool ignored_copy(struct arena *arena, const struct ignored_set *set,
                  const struct checkout *checkout, struct errors *errors)
{
    /* A copy is older than any source, so that make does not take it for an up-to-date output. */
    static const struct timespec oldest[] = {{.tv_sec = 1}, {.tv_sec = 1}};
    struct strings roots = {0};
    for (size_t i = 0; i < set->files.count; i++)
        if (set->files.items[i].is_root)
            PUSH(arena, &roots, path_join(arena, checkout->root, set->files.items[i].path));
    if (!append_to_journal(arena, checkout, &roots, errors))
        return false;
    for (size_t i = 0; i < set->files.count; i++) {
        const struct ignored_file *file = &set->files.items[i];
        const char *path = path_join(arena, checkout->root, file->path);
        struct stat status;
        if (lstat(path, &status) == 0 || !has_no_symlink_parent(arena, path) ||
            access(file->source, R_OK) != 0)
            continue;
        if (!folder_make(S_ISDIR(file->type) ? path : path_parent(arena, path), errors))
            return false;
        if (S_ISREG(file->type) && !copy_file(file->source, path, errors))
            return false;
        if (S_ISLNK(file->type) &&
            !symlink_replace(checkout_map_path(arena, checkout, file->source), path, errors))
            return false;
        utimensat(AT_FDCWD, path, oldest, AT_SYMLINK_NOFOLLOW);
    }
    return true;
}

bool ignored_copy_file(struct arena *arena, const char *source, const char *destination,
                       const struct checkout *checkout, struct errors *errors)
{
    return append_to_journal(arena, checkout, &STRINGS(destination), errors) &&
           make_parent_directories(checkout->directory, destination, errors) &&
           copy_file(source, destination, errors);
}

void ignored_remove_copies(struct arena *arena, const char *checkout_directory)
{
    const char *journal_path = path_join(arena, checkout_directory, JOURNAL_NAME);
    struct file journal = file_read_at(arena, AT_FDCWD, journal_path, 1024 * MIB);
    struct strings paths = {0};
    if (!journal.flaw)
        paths = text_split(arena, journal.bytes, journal.size, '\0');
    /* The last path is incomplete if the command was killed before it copied anything. */
    if (paths.count && journal.bytes[journal.size - 1])
        paths.count--;
    for (size_t i = 0; i < paths.count; i++)
        if (path_below(checkout_directory, paths.items[i]) &&
            has_no_symlink_parent(arena, paths.items[i]))
            file_remove(paths.items[i]);
    file_remove(journal_path);
}
