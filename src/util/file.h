/* Reading and writing files and folders. */
#ifndef CRITGATE_UTIL_FILE_H
#define CRITGATE_UTIL_FILE_H

#include "util/error.h"

#include <dirent.h>
#include <stdio.h>
#include <sys/stat.h>

#define MIB ((size_t)1 << 20)

/* A file's content. `bytes` ends with a NUL that `size` does not count. */
struct file {
    const char *bytes;
    size_t size;
    double modified_s; /* since the epoch; 0 if the file could not be opened */
    const char *flaw;  /* why there are no bytes, worded to follow the file's name */
    bool missing;
};

/* Reads the regular file `name` in the open folder, or AT_FDCWD. Never waits on a pipe. */
struct file file_read_at(struct arena *arena, int folder, const char *name, size_t max_bytes);
/* The same for a file that is likely to be tiny, with a system call fewer; `modified_s` may be 0.
 */
struct file file_read_undated(struct arena *arena, int folder, const char *name, size_t max_bytes);
/* Reads a file that the user named: also a pipe that has a writer, or "-" for standard input. */
struct file file_read_input(struct arena *arena, const char *path, size_t max_bytes);
/* The text of a regular file of moderate size, or "" if it cannot be read. */
const char *file_text(struct arena *arena, const char *path);

struct timespec file_modified(const struct stat *status);
double file_modified_s(const struct stat *status);
bool file_exists(const char *path);
bool is_folder(const char *path);
bool file_same(const char *a, const char *b);
/* The nearest folder, from the absolute `folder` up, that holds `name`; or NULL. */
const char *folder_holding(struct arena *arena, const char *folder, const char *name);

/* The next entry of a folder, other than "." and "..". `*type` is a DT_ value, never unknown. */
const char *folder_next(DIR *folder, unsigned char *type);
/* The names in a folder, in no order; none if it cannot be read. */
struct strings folder_names(struct arena *arena, const char *path);
/* The sorted names in a folder. */
bool folder_list(struct arena *arena, const char *path, struct strings *names,
                 struct errors *errors);
/* Makes a folder and its parents. */
bool folder_make(const char *path, struct errors *errors);
/* Removes a file or a whole folder, without following links. Nothing there is fine. */
void file_remove(const char *path);

/* A file that appears whole or not at all: written beside its place, synced, then renamed. */
struct pending_file {
    FILE *stream;
    struct arena paths; /* freed by pending_commit */
    const char *path;
    const char *temporary; /* NULL when writing straight to a device or pipe */
};
bool pending_open(struct pending_file *file, const char *path, struct errors *errors);
bool pending_commit(struct pending_file *file, struct errors *errors);
/* Whether pending_open would succeed. Leaves nothing behind. */
bool pending_check(const char *path, struct errors *errors);

/* Writes a file of critgate's own cache. */
bool file_write(const char *path, const char *bytes, size_t size, struct errors *errors);
/* Whether the file holds these bytes anywhere. */
bool file_holds(const char *path, const char *needle);

/* Fails with "cannot ACTION 'PATH': " and errno's text. */
bool fail_on_path(struct errors *errors, const char *action, const char *path);

#endif
