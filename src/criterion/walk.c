#include "criterion/walk.h"

#include "util/escape.h"
#include "util/path.h"
#include "util/pool.h"
#include "util/text.h"

#include <errno.h>
#include <stdatomic.h>
#include <string.h>

enum { MAX_DEPTH = 32 };

struct task {
    const char *path;
    unsigned short root_length;
    unsigned char depth;
    unsigned char links; /* followed on the way here */
    bool is_read;        /* its own files have been read */
};

/* Padded so that two workers never write to one cache line. */
struct worker {
    _Alignas(128) struct arena arena;
    struct arena scratch;
    struct snapshot *snapshots;
    struct strings complaints;
    bool saw_cbor;
};

struct walk {
    const struct strings *roots;
    atomic_size_t benchmarks;
    struct worker workers[POOL_MAX_WORKERS];
};

struct child {
    const char *name;
    bool is_link;
};

struct listing {
    struct LIST_OF(struct child) folders; /* `new` first */
    bool has_new, has_results, has_page, is_empty;
};

/* One task in the hands of one worker. */
struct step {
    struct pool *pool;
    struct worker *worker;
    const struct task *task;
    int fd;
};

static void complain(const struct step *step, const char *why)
{
    struct arena *arena = &step->worker->arena;
    PUSH(arena, &step->worker->complaints,
         arena_printf(arena, "cannot read the folder %s: %s", path_quoted(arena, step->task->path),
                      why));
}

static void keep(const struct step *step, struct snapshot *snapshot)
{
    if (!snapshot)
        return;
    snapshot->root_length = step->task->root_length;
    snapshot->next = step->worker->snapshots;
    step->worker->snapshots = snapshot;
}

/* Whether a link leads to a folder that does not hold the link itself. */
static bool leads_onward(const struct step *step, const char *name)
{
    struct arena *scratch = &step->worker->scratch;
    const char *target = path_real(scratch, path_join(scratch, step->task->path, name));
    const char *here = path_real(scratch, step->task->path);
    return target && here && is_folder(target) && !path_below(target, here);
}

static struct listing list(const struct step *step, DIR *folder)
{
    struct arena *scratch = &step->worker->scratch;
    struct listing listing = {.is_empty = true};
    unsigned char type;
    for (const char *name; (errno = 0, name = folder_next(folder, &type));) {
        listing.is_empty = false;
        listing.has_results |=
            text_equal(name, "estimates.json") || text_equal(name, "benchmark.json");
        listing.has_page |= text_equal(name, "index.html");
        step->worker->saw_cbor |= text_equal(name, "benchmark.cbor");
        if (type != DT_DIR && !(type == DT_LNK && leads_onward(step, name)))
            continue;
        struct child child = {arena_copy(scratch, name), type == DT_LNK};
        PUSH(scratch, &listing.folders, child);
        if (text_equal(name, "new")) {
            listing.has_new = true;
            listing.folders.items[listing.folders.count - 1] = listing.folders.items[0];
            listing.folders.items[0] = child;
        }
    }
    if (errno)
        complain(step, strerror(errno));
    return listing;
}

static void descend(const struct step *step, struct child child, bool is_read)
{
    struct arena *arena = &step->worker->arena;
    struct task *task = NEW(arena, struct task, 1);
    *task = *step->task;
    task->path = path_join(arena, task->path, child.name);
    task->depth++;
    task->links = (unsigned char)(task->links + child.is_link);
    task->is_read = is_read;
    pool_add(step->pool, task);
}

/* A folder has two links, and one for each subfolder. File systems that do not count say one, and
 * what is not there has none. */
static nlink_t count_links(const struct step *step, const char *name)
{
    struct stat status;
    return fstatat(step->fd, name, &status, 0) == 0 ? status.st_nlink : 0;
}

static bool may_have_subfolders(const struct step *step, const char *name)
{
    return count_links(step, name) != 2;
}

/* Whether a benchmark's `report` has no subfolder but the two of a comparison's plots. */
static bool is_plain_report(const struct step *step)
{
    nlink_t links = count_links(step, "report");
    return links == 2 || (links == 4 && !may_have_subfolders(step, "report/both") &&
                          !may_have_subfolders(step, "report/change"));
}

/* Reads a benchmark's folders by their known file names, and lists only those that can hold more:
 * another benchmark, or a baseline with a slash in its name. */
static void read_benchmark(const struct step *step, const struct listing *listing)
{
    struct snapshot_reader reader = {.arena = &step->worker->arena,
                                     .scratch = &step->worker->scratch};
    bool innermost = false;
    for (size_t i = 0; i < listing->folders.count; i++) {
        struct child child = listing->folders.items[i];
        const char *path = path_join(reader.scratch, step->task->path, child.name);
        struct snapshot *snapshot = snapshot_read(&reader, step->fd, child.name, path);
        keep(step, snapshot);
        if (i == 0 && snapshot && snapshot->identity)
            innermost = snapshot->identity->is_innermost;
        bool deeper =
            snapshot ? !(innermost && (i == 0 || text_equal(child.name, "change"))) &&
                           may_have_subfolders(step, child.name)
                     : !(text_equal(child.name, "report") && (innermost || is_plain_report(step)));
        if (deeper)
            descend(step, child, true);
    }
}

/* Beside a report's page, these two hold its plots, unless a benchmark of that name lies there. */
static bool holds_only_plots(const struct step *step, const struct listing *listing,
                             const char *name)
{
    return listing->has_page && (text_equal(name, "both") || text_equal(name, "change")) &&
           !may_have_subfolders(step, name);
}

static void read_own_files(const struct step *step, const struct listing *listing)
{
    struct worker *worker = step->worker;
    struct snapshot_reader reader = {.arena = &worker->arena, .scratch = &worker->scratch};
    if (listing->has_results && !step->task->is_read && step->task->depth > 0)
        keep(step, snapshot_read(&reader, step->fd, ".", step->task->path));
    if (listing->is_empty && step->task->depth > 1) {
        struct snapshot *empty = NEW(&worker->arena, struct snapshot, 1);
        *empty = (struct snapshot){.path = step->task->path, .is_empty = true};
        keep(step, empty);
    }
}

static void visit(struct walk *walk, struct step *step)
{
    if (step->task->depth > MAX_DEPTH) {
        complain(step, "it is deeper than the limit of 32 folders");
        return;
    }
    DIR *folder = opendir(step->task->path);
    if (!folder) {
        complain(step, strerror(errno));
        return;
    }
    step->fd = dirfd(folder);
    struct listing listing = list(step, folder);
    read_own_files(step, &listing);
    /* Links among links could multiply without end. */
    if (step->task->links > 1 && listing.folders.count) {
        complain(step, "it is reached through a link inside another link");
    } else if (listing.has_new) {
        walk->benchmarks++;
        read_benchmark(step, &listing);
    } else {
        for (size_t i = 0; i < listing.folders.count; i++)
            if (!holds_only_plots(step, &listing, listing.folders.items[i].name))
                descend(step, listing.folders.items[i], false);
    }
    closedir(folder);
}

static void work(struct pool *pool, size_t worker, void *task, void *context)
{
    struct walk *walk = context;
    struct step step = {pool, &walk->workers[worker], task, -1};
    for (size_t i = 0; task == walk && i < walk->roots->count; i++) {
        struct task *root = NEW(&step.worker->arena, struct task, 1);
        root->path = walk->roots->items[i];
        root->root_length =
            (unsigned short)(strlen(path_join(&step.worker->scratch, root->path, "x")) - 1);
        pool_add(pool, root);
    }
    if (task != walk && walk->benchmarks <= MAX_BENCHMARKS)
        visit(walk, &step);
    arena_reset(&step.worker->scratch);
}

bool walk_trees(struct arena *arena, struct findings *found, const struct strings *roots,
                size_t threads, struct errors *errors)
{
    struct walk walk = {.roots = roots};
    struct strings complaints = {0};
    struct snapshot **end = &found->snapshots;
    pool_run(work, &walk, &walk, threads);
    for (size_t w = 0; w < POOL_MAX_WORKERS; w++) {
        struct worker *worker = &walk.workers[w];
        strings_append(arena, &complaints, &worker->complaints);
        found->saw_cbor |= worker->saw_cbor;
        for (*end = worker->snapshots; *end;)
            end = &(*end)->next;
        arena_adopt(arena, &worker->arena);
        arena_free(&worker->scratch);
    }
    if (walk.benchmarks > MAX_BENCHMARKS) {
        found->snapshots = NULL;
        return fail(errors, "the tree is over the limit of %d benchmarks", MAX_BENCHMARKS);
    }
    strings_sort_unique(&complaints);
    for (size_t i = 0; i < complaints.count; i++)
        fail(errors, "%s", complaints.items[i]);
    return !complaints.count;
}
