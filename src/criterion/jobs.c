#include "criterion/jobs.h"

#include "util/map.h"
#include "util/path.h"
#include "util/text.h"

#include <string.h>

/* Return the length of the root's part of folder->path, with its slash. */
static size_t get_root_length(const struct benchmark_folder *folder)
{
    if (folder->latest)
        return folder->latest->root_length;
    return folder->saved ? folder->saved->root_length : folder->change->root_length;
}

/* Set *length to that of the tree's part of folder->path, with its slash. Return false if no
 * benchmark.json there names the directory that it is in. */
static bool find_tree_length(const struct benchmark_folder *folder, size_t *length)
{
    const struct snapshot *snapshot = folder->latest;
    if (!snapshot || !snapshot->identity)
        snapshot = folder->saved;
    if (!snapshot || !snapshot->identity || !snapshot->identity->folder ||
        !scan_is_named_by(folder->path, snapshot->identity))
        return false;
    *length = strlen(folder->path) - strlen(snapshot->identity->folder);
    return *length >= snapshot->root_length;
}

struct partition {
    struct arena *arena;
    bool names_roots;
    struct jobs jobs;
    struct map jobs_by_prefix;
    const char *last_prefix;
    struct job *last_job;
};

/* Return the job whose tree is the first length bytes of folder->path, creating it if needed. */
static struct job *get_job(struct partition *partition, const struct benchmark_folder *folder,
                           size_t length)
{
    struct arena *arena = partition->arena;
    if (partition->last_job && strlen(partition->last_prefix) == length &&
        text_starts(folder->path, partition->last_prefix))
        return partition->last_job;
    partition->last_prefix = arena_slice(arena, folder->path, length);
    void **slot = map_at(arena, &partition->jobs_by_prefix, partition->last_prefix);
    if (!*slot) {
        size_t start = partition->names_roots ? 0 : get_root_length(folder);
        struct job *job = NEW(arena, struct job, 1);
        job->name =
            start < length ? arena_slice(arena, folder->path + start, length - start - 1) : ".";
        *slot = job;
        PUSH(arena, &partition->jobs, job);
    }
    partition->last_job = *slot;
    return partition->last_job;
}

static size_t find_enclosing_tree_length(const struct partition *partition,
                                         const struct benchmark_folder *folder)
{
    size_t root_length = get_root_length(folder);
    for (size_t length = strlen(folder->path); length > root_length; length--)
        if (folder->path[length - 1] == '/' &&
            map_get(&partition->jobs_by_prefix,
                    arena_slice(partition->arena, folder->path, length)))
            return length;
    return root_length < strlen(folder->path) ? root_length : strlen(folder->path);
}

struct jobs jobs_partition(struct arena *arena, const struct scan *scan, bool names_roots)
{
    struct partition partition = {.arena = arena, .names_roots = names_roots};
    struct job **owners = NEW(arena, struct job *, scan->folders.count);
    for (size_t i = 0, length = 0; i < scan->folders.count; i++)
        if (find_tree_length(scan->folders.items[i], &length))
            owners[i] = get_job(&partition, scan->folders.items[i], length);
    for (size_t i = 0; i < scan->folders.count; i++) {
        struct benchmark_folder *folder = scan->folders.items[i];
        /* A cache that prunes files leaves the empty directories of removed benchmarks. */
        if (!folder->latest && !folder->saved && folder->change->is_empty)
            continue;
        if (!owners[i])
            owners[i] = get_job(&partition, folder, find_enclosing_tree_length(&partition, folder));
        PUSH(arena, &owners[i]->folders, folder);
    }
    return partition.jobs;
}
