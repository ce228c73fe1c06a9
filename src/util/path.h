/* Paths as text. */
#ifndef CRITGATE_UTIL_PATH_H
#define CRITGATE_UTIL_PATH_H

#include "util/arena.h"

#include <stdbool.h>

/* `name` inside `folder`; an absolute name stands alone, and "." adds nothing. */
const char *path_join(struct arena *arena, const char *folder, const char *name);
/* The folder that holds `path`: "." for a bare name, and "/" for "/". */
const char *path_parent(struct arena *arena, const char *path);
const char *path_name(const char *path);
/* An absolute path without ".", ".." or repeated slashes. Links are not followed. */
const char *path_normal(struct arena *arena, const char *absolute);
/* The rest of `path` below `folder`, "." for the folder itself, or NULL if it is elsewhere. */
const char *path_below(const char *folder, const char *path);
/* Whether any of the folders is `path`, or holds it. */
bool paths_hold(const struct strings *folders, const char *path);
/* The way from one normal, absolute folder to a normal, absolute path. */
const char *path_relative(struct arena *arena, const char *from, const char *to);

/* The real path of a program, found as a shell finds it, or NULL. */
const char *path_of_program(struct arena *arena, const char *program);
/* The absolute path with links followed, or NULL if nothing is there. */
const char *path_real(struct arena *arena, const char *path);
/* A path to open and to print: relative when it is near the current folder. */
const char *path_nearby(struct arena *arena, const char *path);
/* Reports are passed around, and a home folder's name is its user's. So a path in a heading or a
 * message goes through one of these, which write "~" for that folder. */
const char *path_shown(struct arena *arena, const char *path);
const char *path_quoted(struct arena *arena, const char *path);
/* As one word of a shell command. */
const char *path_word(struct arena *arena, const char *path);
/* Every path in a command line or in flags; never for text that may hold a benchmark's name. NULL
 * stays NULL. */
const char *path_hide_home(struct arena *arena, const char *text);

#endif
