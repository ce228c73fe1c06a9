#include "util/path.h"

#include "util/escape.h"
#include "util/text.h"

#include <ctype.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

const char *path_join(struct arena *arena, const char *folder, const char *name)
{
    if (*name == '/' || text_equal(folder, "."))
        return arena_copy(arena, name);
    if (text_equal(name, "."))
        return arena_copy(arena, folder);
    return strings_join(arena, &STRINGS(folder, name), text_ends(folder, "/") ? "" : "/");
}

const char *path_parent(struct arena *arena, const char *path)
{
    const char *slash = strrchr(path, '/');
    if (!slash)
        return ".";
    return slash == path ? "/" : arena_slice(arena, path, (size_t)(slash - path));
}

const char *path_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

const char *path_normal(struct arena *arena, const char *absolute)
{
    struct strings parts = text_split(arena, absolute, strlen(absolute), '/'), kept = {0};
    for (size_t i = 0; i < parts.count; i++) {
        if (text_equal(parts.items[i], ".."))
            kept.count -= kept.count > 0;
        else if (!text_equal(parts.items[i], "."))
            PUSH(arena, &kept, parts.items[i]);
    }
    return arena_printf(arena, "/%s", strings_join(arena, &kept, "/"));
}

const char *path_below(const char *folder, const char *path)
{
    if (!text_starts(path, folder))
        return NULL;
    const char *rest = path + strlen(folder);
    if (!*rest)
        return ".";
    if (text_ends(folder, "/"))
        return rest;
    return *rest == '/' ? rest + 1 : NULL;
}

bool paths_hold(const struct strings *folders, const char *path)
{
    for (size_t i = 0; i < folders->count; i++)
        if (path_below(folders->items[i], path))
            return true;
    return false;
}

const char *path_relative(struct arena *arena, const char *from, const char *to)
{
    const char *up = ".", *down;
    while (!(down = path_below(from, to))) {
        from = path_parent(arena, from);
        up = path_join(arena, up, "..");
    }
    return path_join(arena, up, down);
}

const char *path_real(struct arena *arena, const char *path)
{
    char real[PATH_MAX];
    return realpath(path, real) ? arena_copy(arena, real) : NULL;
}

const char *path_nearby(struct arena *arena, const char *path)
{
    const char *here = *path == '/' ? path_real(arena, ".") : NULL;
    if (!here || strstr(path, "/.."))
        return path;
    const char *relative = path_relative(arena, here, path_normal(arena, path));
    const char *home = getenv("HOME");
    if (home && strlen(home) > 1 && path_below(home, path))
        return path_below(home, here) ? relative : path;
    return strlen(relative) < strlen(path) ? relative : path;
}

const char *path_shown(struct arena *arena, const char *path)
{
    const char *home = getenv("HOME");
    const char *rest = home && strlen(home) > 1 ? path_below(home, path) : NULL;
    return rest ? path_join(arena, "~", rest) : path;
}

const char *path_quoted(struct arena *arena, const char *path)
{
    return quoted(arena, path_shown(arena, path));
}

const char *path_word(struct arena *arena, const char *path)
{
    const char *near = path_nearby(arena, path), *shown = path_shown(arena, near);
    return shown != near && shown[1] ? arena_printf(arena, "~/%s", shell_word(arena, shown + 2))
                                     : shell_word(arena, shown);
}

static bool continues_name(char c)
{
    return isalnum((unsigned char)c) || c == '_' || c == '-';
}

const char *path_hide_home(struct arena *arena, const char *text)
{
    const char *home = getenv("HOME");
    size_t length = home ? strlen(home) : 0;
    if (!text || length < 2 || !strstr(text, home))
        return text;
    char *hidden = NEW(arena, char, strlen(text) + 1), *end = hidden;
    for (const char *at = text; *at;) {
        bool after_flag = at - text >= 2 && at[-2] == '-';
        bool starts_path = at == text || after_flag || !continues_name(at[-1]);
        bool found = starts_path && text_starts(at, home) && !continues_name(at[length]);
        *end++ = (char)(found ? '~' : *at);
        at += found ? length : 1;
    }
    return hidden;
}

const char *path_of_program(struct arena *arena, const char *program)
{
    const char *search = getenv("PATH");
    if (strchr(program, '/') || !search)
        return path_real(arena, program);
    struct strings folders = text_split(arena, search, strlen(search), ':');
    for (size_t i = 0; i < folders.count; i++) {
        struct stat status;
        const char *path = path_join(arena, folders.items[i], program);
        if (stat(path, &status) == 0 && S_ISREG(status.st_mode) && status.st_mode & 0111)
            return path_real(arena, path);
    }
    return NULL;
}
