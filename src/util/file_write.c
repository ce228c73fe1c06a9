/* The writing half of file.h. */
#include "util/file.h"

#include "util/path.h"
#include "util/text.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

bool folder_make(const char *path, struct errors *errors)
{
    struct arena scratch = {0};
    const char *parent = path_parent(&scratch, path);
    bool made = is_folder(path) ||
                ((file_exists(parent) || text_equal(parent, path) || folder_make(parent, errors)) &&
                 (mkdir(path, 0777) == 0 || (errno == EEXIST && is_folder(path)) ||
                  fail_on_path(errors, "make the folder", path)));
    arena_free(&scratch);
    return made;
}

static void remove_at(int parent, const char *name)
{
    if (unlinkat(parent, name, 0) == 0)
        return;
    int fd = openat(parent, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    if (fd < 0)
        return;
    fchmod(fd, 0700);
    DIR *folder = fdopendir(fd);
    if (!folder)
        out_of_memory();
    unsigned char type;
    for (const char *entry; (entry = folder_next(folder, &type));)
        remove_at(fd, entry);
    closedir(folder);
    unlinkat(parent, name, AT_REMOVEDIR);
}

void file_remove(const char *path)
{
    remove_at(AT_FDCWD, path);
}

/* Standard output or error, if `path` is where one of them goes. Renaming would orphan it. */
static int standard_stream_at(const char *path)
{
    struct stat named, open;
    for (int fd = STDOUT_FILENO; fd <= STDERR_FILENO; fd++)
        if (stat(path, &named) == 0 && fstat(fd, &open) == 0 && named.st_dev == open.st_dev &&
            named.st_ino == open.st_ino)
            return fd;
    return -1;
}

static bool is_written_in_place(const char *path)
{
    struct stat status;
    return standard_stream_at(path) >= 0 ||
           (stat(path, &status) == 0 && !S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode));
}

static int open_in_place(const char *path)
{
    int standard = standard_stream_at(path);
    if (standard >= 0)
        return dup(standard);
    int fd = open(path, O_WRONLY | O_NONBLOCK | O_CLOEXEC);
    if (fd >= 0)
        fcntl(fd, F_SETFL, 0);
    return fd;
}

static int open_beside(struct arena *arena, struct pending_file *file)
{
    const char *real = path_real(arena, file->path);
    file->path = real ? path_nearby(arena, real) : file->path;
    if (is_folder(file->path) || text_ends(file->path, "/")) {
        errno = EISDIR;
        return -1;
    }
    char *name = arena_printf(arena, "%s/.critgate-XXXXXX", path_parent(arena, file->path));
    int fd = mkstemp(name);
    if (fd < 0)
        return -1;
    fcntl(fd, F_SETFD, FD_CLOEXEC);
    file->temporary = name;
    mode_t mask = umask(0);
    umask(mask);
    struct stat old;
    fchmod(fd, stat(file->path, &old) == 0 ? old.st_mode & 0777 : 0666 & ~mask);
    return fd;
}

bool pending_open(struct pending_file *file, const char *path, struct errors *errors)
{
    *file = (struct pending_file){.path = path};
    int fd = is_written_in_place(path) ? open_in_place(path) : open_beside(&file->paths, file);
    if (fd < 0) {
        fail_on_path(errors, "write", path);
        arena_free(&file->paths);
        return false;
    }
    file->stream = fdopen(fd, "w");
    if (!file->stream)
        out_of_memory();
    return true;
}

bool pending_commit(struct pending_file *file, struct errors *errors)
{
    bool written = fflush(file->stream) == 0 && !ferror(file->stream) &&
                   (!file->temporary || fsync(fileno(file->stream)) == 0);
    int cause = errno;
    bool closed = fclose(file->stream) == 0;
    bool placed =
        written && closed && (!file->temporary || rename(file->temporary, file->path) == 0);
    errno = written ? errno : cause;
    if (!placed)
        fail_on_path(errors, "write", file->path);
    if (!placed && file->temporary)
        unlink(file->temporary);
    arena_free(&file->paths);
    return placed;
}

bool pending_check(const char *path, struct errors *errors)
{
    if (is_written_in_place(path))
        return true;
    struct pending_file file;
    if (!pending_open(&file, path, errors))
        return false;
    fclose(file.stream);
    if (file.temporary)
        unlink(file.temporary);
    arena_free(&file.paths);
    return true;
}

bool file_write(const char *path, const char *bytes, size_t size, struct errors *errors)
{
    struct pending_file file;
    if (!pending_open(&file, path, errors))
        return false;
    fwrite(bytes, 1, size, file.stream);
    return pending_commit(&file, errors);
}
