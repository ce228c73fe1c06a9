#include "criterion/scan.h"

#include "util/map.h"
#include "util/path.h"
#include "util/text.h"

#include <string.h>
#include <strings.h>

static struct benchmark_folder *folder_at(struct scan *scan, struct map *folders, const char *path)
{
    struct benchmark_folder *folder = map_get(folders, path);
    if (!folder) {
        folder = NEW(&scan->arena, struct benchmark_folder, 1);
        folder->path = arena_copy(&scan->arena, path);
        *map_at(&scan->arena, folders, folder->path) = folder;
        PUSH(&scan->arena, &scan->folders, folder);
    }
    return folder;
}

bool scan_is_named_by(const char *path, const struct identity *identity)
{
    size_t length = strlen(path), tail = strlen(identity->folder);
    return length >= tail && strcasecmp(path + length - tail, identity->folder) == 0 &&
           (length == tail || path[length - tail - 1] == '/');
}

/* A baseline such as origin/main lies deeper than its benchmark's other folders. */
static const char *owner_of(struct arena *scratch, const struct map *folders,
                            const struct snapshot *saved)
{
    const char *parent = path_parent(scratch, saved->path), *nearest = NULL;
    const struct identity *identity =
        saved->identity && saved->identity->folder ? saved->identity : NULL;
    for (const char *path = parent;; path = path_parent(scratch, path)) {
        const struct benchmark_folder *folder = map_get(folders, path);
        if (identity && scan_is_named_by(path, identity))
            return path;
        if (!nearest && folder && folder->latest)
            nearest = path;
        if (strlen(path) <= saved->root_length || text_equal(path, "."))
            return nearest ? nearest : parent;
    }
}

const char *baseline_name(const struct benchmark_folder *folder, const struct snapshot *saved)
{
    return text_equal(folder->path, ".") ? saved->path : path_below(folder->path, saved->path);
}

static void insert(struct snapshot **place, struct snapshot *saved)
{
    while (*place && strcmp((*place)->path, saved->path) < 0)
        place = &(*place)->next;
    saved->next = *place;
    *place = saved;
}

/* An empty folder is a lost baseline only beside a result, and outside Criterion's reports. */
static void add_saved(struct scan *scan, struct map *folders, struct arena *scratch,
                      struct snapshot *saved)
{
    const char *owner = owner_of(scratch, folders, saved);
    if (!saved->is_empty) {
        insert(&folder_at(scan, folders, owner)->saved, saved);
        return;
    }
    struct benchmark_folder *folder = map_get(folders, owner);
    bool was_result = text_equal(path_name(saved->path), "new");
    scan->saw_emptied |= was_result;
    if (folder && !was_result && !path_below("report", baseline_name(folder, saved)) &&
        !text_equal(path_name(saved->path), "report"))
        insert(&folder->emptied, saved);
}

static int by_path(const void *a, const void *b)
{
    return strcmp((*(const struct benchmark_folder *const *)a)->path,
                  (*(const struct benchmark_folder *const *)b)->path);
}

static void group(struct scan *scan, struct snapshot *all)
{
    struct arena scratch = {0};
    struct map folders = {0};
    struct snapshot *baselines = NULL, *next;
    for (struct snapshot *snapshot = all; snapshot; snapshot = next) {
        const char *name = path_name(snapshot->path);
        next = snapshot->next;
        scan->newest_mtime_s = fmax(scan->newest_mtime_s, snapshot->modified_s);
        if (text_equal(name, "new") && !snapshot->is_empty) {
            folder_at(scan, &folders, path_parent(&scratch, snapshot->path))->latest = snapshot;
        } else if (text_equal(name, "change") && !snapshot->has_identity_file) {
            folder_at(scan, &folders, path_parent(&scratch, snapshot->path))->change = snapshot;
        } else {
            snapshot->next = baselines;
            baselines = snapshot;
        }
        arena_reset(&scratch);
    }
    for (struct snapshot *saved = baselines; saved; saved = next) {
        next = saved->next;
        add_saved(scan, &folders, &scratch, saved);
        arena_reset(&scratch);
    }
    arena_free(&scratch);
    SORT(&scan->folders, by_path);
}

bool scan_trees(struct scan *scan, const struct strings *roots, size_t threads,
                struct errors *errors)
{
    struct findings found = {0};
    *scan = (struct scan){0};
    bool whole = walk_trees(&scan->arena, &found, roots, threads, errors);
    scan->saw_cbor = found.saw_cbor;
    group(scan, found.snapshots);
    return whole;
}
