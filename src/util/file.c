/* The reading half of file.h. */
#include "util/file.h"

#include "util/path.h"
#include "util/text.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { BLOCK_BYTES = 65536, TINY_BYTES = 1024 };

bool fail_on_path(struct errors *errors, const char *action, const char *path)
{
    struct arena scratch = {0};
    const char *reason = strerror(errno);
    fail(errors, "cannot %s %s: %s", action, path_quoted(&scratch, path), reason);
    arena_free(&scratch);
    return false;
}

struct timespec file_modified(const struct stat *status)
{
#ifdef __APPLE__
    return status->st_mtimespec;
#else
    return status->st_mtim;
#endif
}

double file_modified_s(const struct stat *status)
{
    struct timespec time = file_modified(status);
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

static struct file unreadable(struct arena *arena)
{
    if (errno == ENOENT)
        return (struct file){.flaw = "is missing", .missing = true};
    return (struct file){.flaw = arena_printf(arena, "cannot be read: %s", strerror(errno))};
}

static struct file too_large(struct arena *arena, size_t max_bytes)
{
    return (struct file){
        .flaw = arena_printf(arena, "is larger than the limit of %zu MiB", max_bytes / MIB)};
}

static struct file read_regular(struct arena *arena, int fd, const struct stat *status,
                                size_t max_bytes)
{
    if (!S_ISREG(status->st_mode))
        return (struct file){.flaw = S_ISDIR(status->st_mode) ? "is a folder, not a file"
                                                              : "is not a regular file"};
    size_t size = (size_t)status->st_size;
    if (size > max_bytes)
        return too_large(arena, max_bytes);
    /* Asking for one byte more shows, in the same call, that the file has grown. */
    char *bytes = arena_bytes(arena, size + 1);
    ssize_t got = read(fd, bytes, size + 1);
    if (got < 0)
        return unreadable(arena);
    if ((size_t)got != size)
        return (struct file){.flaw = "changed while it was being read"};
    bytes[size] = '\0';
    return (struct file){.bytes = bytes, .size = size};
}

static struct file read_stream(struct arena *arena, int fd, size_t max_bytes)
{
    struct draft draft;
    FILE *copy = draft_open(&draft);
    char block[BLOCK_BYTES];
    size_t size = 0;
    ssize_t got = 0;
    while (size <= max_bytes && (got = read(fd, block, sizeof block)) > 0)
        size += fwrite(block, 1, (size_t)got, copy);
    struct file file = got < 0 ? unreadable(arena) : (struct file){.size = size};
    const char *bytes = draft_close(arena, &draft);
    file.bytes = file.flaw ? NULL : bytes;
    return size > max_bytes ? too_large(arena, max_bytes) : file;
}

static struct file read_named(struct arena *arena, int folder, const char *name, size_t max_bytes,
                              bool allow_pipe)
{
    int fd = openat(folder, name, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (fd < 0)
        return unreadable(arena);
    struct stat status = {0};
    struct file file;
    if (fstat(fd, &status) != 0) {
        file = unreadable(arena);
    } else if (allow_pipe && (S_ISFIFO(status.st_mode) || S_ISCHR(status.st_mode))) {
        fcntl(fd, F_SETFL, 0);
        file = read_stream(arena, fd, max_bytes);
        if (!file.flaw && !file.size && S_ISFIFO(status.st_mode))
            file = (struct file){.flaw = "is a pipe with nothing in it"};
    } else {
        file = read_regular(arena, fd, &status, max_bytes);
    }
    file.modified_s = file_modified_s(&status);
    close(fd);
    return file;
}

struct file file_read_at(struct arena *arena, int folder, const char *name, size_t max_bytes)
{
    return read_named(arena, folder, name, max_bytes, false);
}

struct file file_read_undated(struct arena *arena, int folder, const char *name, size_t max_bytes)
{
    char block[TINY_BYTES];
    int fd = openat(folder, name, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (fd < 0)
        return unreadable(arena);
    /* A pipe refuses pread, and is left to the reader that says what is wrong. */
    ssize_t got = pread(fd, block, sizeof block, 0);
    close(fd);
    if (got <= 0 || got == TINY_BYTES || (size_t)got > max_bytes)
        return file_read_at(arena, folder, name, max_bytes);
    return (struct file){.bytes = arena_slice(arena, block, (size_t)got), .size = (size_t)got};
}

struct file file_read_input(struct arena *arena, const char *path, size_t max_bytes)
{
    if (text_equal(path, "-"))
        return read_stream(arena, STDIN_FILENO, max_bytes);
    return read_named(arena, AT_FDCWD, path, max_bytes, true);
}

const char *file_text(struct arena *arena, const char *path)
{
    struct file file = file_read_at(arena, AT_FDCWD, path, 64 * MIB);
    return file.flaw ? "" : file.bytes;
}

bool file_exists(const char *path)
{
    struct stat status;
    return lstat(path, &status) == 0;
}

bool is_folder(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

bool file_same(const char *a, const char *b)
{
    struct stat one, other;
    return stat(a, &one) == 0 && stat(b, &other) == 0 && one.st_dev == other.st_dev &&
           one.st_ino == other.st_ino;
}

const char *folder_holding(struct arena *arena, const char *folder, const char *name)
{
    for (; !file_exists(path_join(arena, folder, name)); folder = path_parent(arena, folder))
        if (text_equal(folder, "/"))
            return NULL;
    return folder;
}

const char *folder_next(DIR *folder, unsigned char *type)
{
    for (struct dirent *entry; (entry = readdir(folder));) {
        if (text_equal(entry->d_name, ".") || text_equal(entry->d_name, ".."))
            continue;
        struct stat status;
        *type = entry->d_type;
        if (*type == DT_UNKNOWN &&
            fstatat(dirfd(folder), entry->d_name, &status, AT_SYMLINK_NOFOLLOW) == 0)
            *type = (unsigned char)IFTODT(status.st_mode);
        return entry->d_name;
    }
    return NULL;
}

static struct strings names_in(struct arena *arena, DIR *folder)
{
    struct strings names = {0};
    unsigned char type;
    for (const char *name; (name = folder_next(folder, &type));)
        PUSH(arena, &names, arena_copy(arena, name));
    closedir(folder);
    return names;
}

struct strings folder_names(struct arena *arena, const char *path)
{
    DIR *folder = opendir(path);
    return folder ? names_in(arena, folder) : (struct strings){0};
}

bool folder_list(struct arena *arena, const char *path, struct strings *names,
                 struct errors *errors)
{
    DIR *folder = opendir(path);
    if (!folder)
        return fail_on_path(errors, "read the folder", path);
    struct strings found = names_in(arena, folder);
    strings_append(arena, names, &found);
    strings_sort_unique(names);
    return true;
}

bool file_holds(const char *path, const char *needle)
{
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return false;
    char block[BLOCK_BYTES];
    size_t length = strlen(needle);
    bool found = false;
    ssize_t got;
    for (off_t at = 0; !found && (got = pread(fd, block, sizeof block, at)) > 0;
         at += (off_t)(sizeof block - length))
        found = memmem(block, (size_t)got, needle, length) != NULL;
    close(fd);
    return found;
}
