#include "profile/origins.h"

#include "util/file.h"
#include "util/path.h"
#include "util/text.h"

#include <string.h>

/* CI jobs often keep cargo's and rustup's homes inside the checkout, and projects vendor crates. */
static bool is_dependency(struct arena *arena, const char *root, const char *file)
{
    for (const char *folder = path_parent(arena, file); !text_equal(folder, ".");
         folder = path_parent(arena, folder)) {
        const char *path = path_join(arena, root, folder);
        if (file_exists(path_join(arena, path, ".cargo-ok")) ||
            file_exists(path_join(arena, path, ".cargo-checksum.json")))
            return true;
    }
    return strstr(file, "/lib/rustlib/") != NULL;
}

static const char *name_in_project(struct arena *arena, const char *root, const char *path)
{
    const char *real_root = path_real(arena, root), *name = path_below(root, path);
    if (!name && real_root)
        name = path_below(real_root, path);
    return name && file_exists(path) && !is_dependency(arena, root, name) ? name : NULL;
}

struct source_file *origins_find(struct origins *origins, const char *folder, const char *name)
{
    struct arena *arena = origins->arena;
    /* After --remap-path-prefix the compiler's folder may itself be relative. */
    const char *base = path_join(arena, origins->root, folder && *folder ? folder : ".");
    const char *path = path_normal(arena, path_join(arena, base, name));
    void **slot = map_at(arena, &origins->files, path);
    if (!*slot) {
        struct source_file *file = *slot = NEW(arena, struct source_file, 1);
        file->path = path;
        file->in_project = name_in_project(arena, origins->root, path);
    }
    return *slot;
}

bool origins_is_timed(struct origins *origins, struct source_file *file, int line)
{
    if (!file->was_read)
        file->timed = source_timed_lines(origins->arena, file_text(origins->arena, file->path));
    file->was_read = true;
    return !file->timed.count || ranges_hold(&file->timed, line);
}
