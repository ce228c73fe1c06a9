#include "util/copy.h"

#include "util/file.h"
#include "util/path.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

/* FICLONE, whose header not every libc installs. */
#define IOCTL_REFLINK _IOW(0x94, 9, int)

static bool copy_content(int input, int output, off_t size)
{
#ifdef __linux__
    if (ioctl(output, IOCTL_REFLINK, input) == 0)
        return true;
#endif
    char block[65536];
    /* SEEK_DATA skips each hole, and fails with ENXIO after the last data. */
    for (off_t offset = lseek(input, 0, SEEK_DATA); offset >= 0 && offset < size;
         offset = lseek(input, offset, SEEK_DATA)) {
        ssize_t count = read(input, block, sizeof block);
        if (count <= 0 || pwrite(output, block, (size_t)count, offset) != count)
            return false;
        offset += count;
    }
    return ftruncate(output, size) == 0;
}

bool copy_file(const char *source, const char *destination, struct errors *errors)
{
    struct stat status;
    if (stat(source, &status) != 0)
        return fail_on_path(errors, "read", source);
    int input = open(source, O_RDONLY | O_CLOEXEC);
    if (input < 0)
        return fail_on_path(errors, "read", source);
    file_remove(destination);
    int output = open(destination, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, status.st_mode & 0777);
    const struct timespec times[] = {file_modified(&status), file_modified(&status)};
    bool copied =
        output >= 0 && copy_content(input, output, status.st_size) && futimens(output, times) == 0;
    if (!copied)
        fail_on_path(errors, "write", destination);
    close(input);
    if (output >= 0)
        close(output);
    return copied;
}

bool copy_tree(const char *source, const char *destination, bool (*is_immutable)(const char *path),
               struct errors *errors)
{
    struct stat status, existing;
    if (lstat(source, &status) != 0)
        return fail_on_path(errors, "read", source);
    if (lstat(destination, &existing) == 0 &&
        !(S_ISDIR(status.st_mode) && S_ISDIR(existing.st_mode)))
        file_remove(destination);
    if (S_ISREG(status.st_mode))
        return (is_immutable && is_immutable(source) && link(source, destination) == 0) ||
               copy_file(source, destination, errors);
    struct arena scratch = {0};
    struct strings names = {0};
    const char *target = symlink_read(&scratch, source);
    bool copied = !target || symlink_replace(target, destination, errors);
    if (S_ISDIR(status.st_mode))
        copied = folder_make(destination, errors) && folder_list(&scratch, source, &names, errors);
    for (size_t i = 0; copied && i < names.count; i++)
        copied = copy_tree(path_join(&scratch, source, names.items[i]),
                           path_join(&scratch, destination, names.items[i]), is_immutable, errors);
    arena_free(&scratch);
    return copied;
}

bool make_parent_directories(const char *root, const char *path, struct errors *errors)
{
    struct arena scratch = {0};
    struct stat status;
    const char *parent = path_parent(&scratch, path);
    bool created = true;
    if (strlen(parent) > strlen(root)) {
        created = make_parent_directories(root, parent, errors);
        if (created && lstat(parent, &status) == 0 && !S_ISDIR(status.st_mode))
            unlink(parent);
    }
    created = created && folder_make(parent, errors);
    arena_free(&scratch);
    return created;
}

bool symlink_replace(const char *target, const char *path, struct errors *errors)
{
    file_remove(path);
    return symlink(target, path) == 0 || fail_on_path(errors, "create the symlink", path);
}

const char *symlink_read(struct arena *arena, const char *path)
{
    char target[PATH_MAX];
    ssize_t length = readlink(path, target, sizeof target);
    return length > 0 ? arena_slice(arena, target, (size_t)length) : NULL;
}
