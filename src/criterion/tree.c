#include "criterion/tree.h"

#include "criterion/change.h"
#include "criterion/jobs.h"
#include "util/escape.h"
#include "util/map.h"
#include "util/path.h"
#include "util/text.h"

#include <string.h>

const char tree_emptied_cause[] =
    "is an empty folder: a cache, such as Swatinem/rust-cache, has deleted its files";

struct resolver {
    struct arena *arena, scratch;
    const struct benchmark_folders *folders; /* those of one job */
    const struct tree_request *request;
    const char *baseline; /* for a benchmark with no usable change; may be NULL */
    struct map by_name;   /* the snapshots saved under `baseline`, indexed on first need */
    bool indexed;
    struct tree *tree;
};

static const struct snapshot *saved_as(const struct benchmark_folder *folder, const char *name)
{
    if (text_equal(name, "new"))
        return folder->latest;
    const struct snapshot *saved = folder->saved;
    while (saved && !text_equal(baseline_name(folder, saved), name))
        saved = saved->next;
    return saved;
}

/* The emptied baseline of that name, or any if that is NULL. */
static const struct snapshot *emptied_as(const struct benchmark_folder *folder, const char *name)
{
    const struct snapshot *emptied = folder->emptied;
    while (emptied && name && !text_equal(baseline_name(folder, emptied), name))
        emptied = emptied->next;
    return emptied;
}

bool tree_lost_baseline(const struct scan *scan, const char *name)
{
    for (size_t i = 0; i < scan->folders.count; i++)
        if (emptied_as(scan->folders.items[i], name))
            return true;
    return false;
}

bool tree_is_first_run(const struct scan *scan)
{
    for (size_t i = 0; i < scan->folders.count; i++) {
        const struct benchmark_folder *folder = scan->folders.items[i];
        const struct snapshot *saved = folder->saved;
        if (!folder->latest || folder->change || folder->emptied ||
            (saved && (saved->next || !snapshot_is_copy(saved, folder->latest))))
            return false;
    }
    return true;
}

struct strings tree_baselines(struct arena *arena, const struct scan *scan)
{
    struct strings names = {0};
    struct map seen = {0};
    for (size_t i = 0; i < scan->folders.count; i++)
        for (struct snapshot *saved = scan->folders.items[i]->saved; saved; saved = saved->next) {
            const char *name = baseline_name(scan->folders.items[i], saved);
            if (map_add(arena, &seen, name))
                PUSH(arena, &names, arena_copy(arena, name));
        }
    strings_sort_unique(&names);
    return names;
}

static const char *name_of(struct arena *arena, const struct benchmark_folder *folder,
                           const struct snapshot *snapshot)
{
    if (snapshot->identity)
        return arena_copy(arena, snapshot->identity->name);
    bool below_root = strlen(folder->path) > snapshot->root_length;
    return arena_copy(arena, below_root ? folder->path + snapshot->root_length : ".");
}

/* The folder's change, if it compares what was asked for. */
static struct change_claim usable_change(const struct tree_request *request,
                                         const struct benchmark_folder *folder)
{
    struct change_claim none = {0}, claim = change_identify(folder);
    if (!claim.head || request->times_only)
        return none;
    const struct snapshot *head = request->head ? saved_as(folder, request->head) : claim.head;
    if (!head || (head != claim.head && !snapshot_equal(head, claim.head)))
        return none;
    if (!request->baseline || !claim.baseline)
        return claim;
    const struct snapshot *wanted = saved_as(folder, request->baseline);
    if (!wanted || !snapshot_equal(wanted, claim.baseline))
        return none;
    claim.baseline = wanted;
    return claim;
}

static double measured_s(const struct benchmark_folder *folder, const struct snapshot *head,
                         struct change_claim claim)
{
    /* --load-baseline writes only the change, which is then the evidence of this code. */
    return claim.head ? fmax(head->modified_s, folder->change->modified_s) : head->modified_s;
}

/* The baseline that most fresh benchmarks were compared with, or NULL. */
static const char *usual_baseline(struct resolver *resolver)
{
    struct map votes = {0};
    const char *winner = NULL;
    size_t most = 0;
    for (size_t i = 0; i < resolver->folders->count; i++) {
        const struct benchmark_folder *folder = resolver->folders->items[i];
        struct change_claim claim = change_identify(folder);
        if (!claim.baseline ||
            freshness_predates_sources(resolver->request->freshness, folder->change->modified_s))
            continue;
        const char *name = baseline_name(folder, claim.baseline);
        size_t count = map_tally(&resolver->scratch, &votes, name);
        if (count > most) {
            most = count;
            winner = name;
        }
    }
    return winner;
}

/* Folders can change hands between runs, so the baseline is matched by the benchmark's name. */
static const struct snapshot *find_baseline(struct resolver *resolver,
                                            const struct benchmark_folder *folder,
                                            const struct snapshot *head)
{
    const struct snapshot *own = saved_as(folder, resolver->baseline);
    if ((own && snapshot_same_benchmark(own, head)) || !head->identity)
        return own;
    for (size_t i = 0; !resolver->indexed && i < resolver->folders->count; i++) {
        const struct snapshot *saved = saved_as(resolver->folders->items[i], resolver->baseline);
        if (saved && saved->identity)
            *map_at(&resolver->scratch, &resolver->by_name, saved->identity->name) = (void *)saved;
    }
    resolver->indexed = true;
    return map_get(&resolver->by_name, head->identity->name);
}

static void note_baseline(struct resolver *resolver, const char *name)
{
    if (!strings_contain(&resolver->tree->baselines_used, name))
        PUSH(resolver->arena, &resolver->tree->baselines_used, arena_copy(resolver->arena, name));
}

static void mark_broken(struct arena *arena, struct comparison *result, const char *flaw)
{
    result->evidence = EVIDENCE_BROKEN;
    result->note = arena_copy(arena, flaw);
}

static const char *missing_estimates(struct arena *arena, const char *folder, const char *name)
{
    return arena_printf(arena, "%s/%s/estimates.json is missing", path_shown(arena, folder), name);
}

static struct interval percent_of(struct interval fraction)
{
    return (struct interval){100 * fraction.estimate, 100 * fraction.lower, 100 * fraction.upper};
}

static void apply_change(struct resolver *resolver, const struct benchmark_folder *folder,
                         struct change_claim claim, struct comparison *result)
{
    const struct snapshot *kept = claim.overwritten ? NULL : claim.baseline;
    double factor = kept && kept->identity
                        ? throughput_factor(&kept->identity->throughput, &result->throughput)
                        : 1;
    size_t samples = kept && kept->samples < result->samples ? kept->samples : result->samples;
    result->evidence = EVIDENCE_COMPARED;
    for (size_t s = 0; s < STATISTIC_COUNT; s++) {
        struct reading *reading = &result->by[s];
        struct interval change = folder->change->by[s];
        if (!reading->flaw && !interval_is_sound(change, -1))
            reading->flaw = arena_printf(
                resolver->arena, "%s/estimates.json has a %s that is missing, null or not a change",
                path_shown(resolver->arena, folder->change->path), statistic_names[s]);
        if (reading->flaw)
            continue;
        reading->change_percent = change_widened(percent_of(change), samples);
        if (kept && interval_is_sound(kept->by[s], 0))
            reading->baseline = kept->by[s];
        else
            reading->baseline.estimate = reading->value.estimate / (1 + change.estimate);
    }
    comparison_per_unit(result, factor);
    if (claim.baseline && !isnan(factor))
        note_baseline(resolver, baseline_name(folder, claim.baseline));
}

static void compare_directly(struct resolver *resolver, const struct benchmark_folder *folder,
                             const struct snapshot *head, struct comparison *result)
{
    struct arena *arena = resolver->arena;
    const struct snapshot *saved =
        resolver->baseline ? find_baseline(resolver, folder, head) : NULL;
    bool copy =
        saved && (saved == head || (head == folder->latest && snapshot_is_copy(saved, head)));
    if (saved && !copy) {
        struct comparison baseline = snapshot_measurement(arena, saved, NULL);
        comparison_pair(result, &baseline);
        note_baseline(resolver, resolver->baseline);
        return;
    }
    /* Damage to the only evidence of a comparison must not read as a new benchmark. */
    for (saved = folder->saved; saved && !resolver->request->baseline; saved = saved->next)
        if (saved->flaw && change_is_current(folder)) {
            mark_broken(arena, result, saved->flaw);
            return;
        }
    const struct snapshot *lost = emptied_as(folder, resolver->baseline);
    if (!lost && (copy || !resolver->baseline) && folder->change && folder->change->is_empty)
        lost = folder->change;
    if (lost)
        mark_broken(arena, result,
                    arena_printf(&resolver->scratch, "%s %s", path_shown(arena, lost->path),
                                 tree_emptied_cause));
    else if (!resolver->baseline)
        result->note = "nothing to compare with";
    else
        result->note = arena_printf(
            arena, copy ? "the baseline %s is a copy of this run" : "not in the baseline %s",
            quoted(&resolver->scratch, resolver->baseline));
}

static struct comparison without_head(struct resolver *resolver,
                                      const struct benchmark_folder *folder)
{
    struct arena *arena = resolver->arena;
    const char *wanted = resolver->request->head;
    const struct snapshot *any = folder->latest  ? folder->latest
                                 : folder->saved ? folder->saved
                                                 : folder->change;
    struct comparison result =
        comparison_new(name_of(arena, folder, any), EVIDENCE_STALE, "only a saved baseline has it");
    if (wanted)
        result.note = arena_printf(arena, "not saved as %s", quoted(&resolver->scratch, wanted));
    else if (change_is_current(folder) &&
             !freshness_predates_sources(resolver->request->freshness, folder->change->modified_s))
        mark_broken(arena, &result, missing_estimates(arena, folder->path, "new"));
    return result;
}

static struct comparison resolve(struct resolver *resolver, const struct benchmark_folder *folder)
{
    const struct tree_request *request = resolver->request;
    struct change_claim claim = usable_change(request, folder);
    const struct snapshot *head =
        claim.head ? claim.head : saved_as(folder, request->head ? request->head : "new");
    if (!head)
        return without_head(resolver, folder);
    struct comparison result =
        snapshot_measurement(resolver->arena, head, name_of(resolver->arena, folder, head));
    double result_s = measured_s(folder, head, claim);
    resolver->tree->newest_s = fmax(resolver->tree->newest_s, result_s);
    if (!freshness_check_result(resolver->arena, request->freshness, result_s, &result) ||
        result.evidence == EVIDENCE_BROKEN || request->times_only)
        return result;
    if (claim.head)
        apply_change(resolver, folder, claim, &result);
    else if (change_is_current(folder) && folder->change->flaw && !request->head)
        mark_broken(resolver->arena, &result, folder->change->flaw);
    else
        compare_directly(resolver, folder, head, &result);
    return result;
}

/* Append a row for each benchmark of job to tree. */
static void compare_job(struct arena *arena, const struct job *job,
                        const struct tree_request *request, struct tree *tree)
{
    struct resolver resolver = {
        .arena = arena, .folders = &job->folders, .request = request, .tree = tree};
    resolver.baseline = request->baseline ? request->baseline : usual_baseline(&resolver);
    for (size_t i = 0; i < job->folders.count; i++)
        PUSH(arena, &tree->benchmarks, resolve(&resolver, job->folders.items[i]));
    arena_free(&resolver.scratch);
}

/* Append its job's name to the name of each row, or with only_shared, of each row whose name
 * another row has too. benchmarks is in the order of jobs. */
static void qualify_names(struct arena *arena, const struct jobs *jobs, bool only_shared,
                          struct comparisons *benchmarks)
{
    struct map name_counts = {0};
    for (size_t i = 0; i < benchmarks->count; i++)
        map_tally(arena, &name_counts, benchmarks->items[i].name);
    struct comparison *row = benchmarks->items;
    for (size_t j = 0; j < jobs->count; j++) {
        const struct comparison *end = row + jobs->items[j]->folders.count;
        for (; row < end; row++) {
            const size_t *name_count = map_get(&name_counts, row->name);
            if (text_equal(jobs->items[j]->name, ".") || (only_shared && *name_count == 1))
                continue;
            row->bare_name = row->name;
            row->name = arena_printf(arena, "%s (%s)", row->name, jobs->items[j]->name);
        }
    }
}

struct tree tree_compare(struct arena *arena, const struct scan *scan,
                         const struct tree_request *request)
{
    struct arena scratch = {0};
    struct jobs jobs = jobs_partition(&scratch, scan, request->has_package_trees);
    struct tree tree = {.benchmarks = {.items = NEW(arena, struct comparison, scan->folders.count),
                                       .capacity = scan->folders.count}};
    for (size_t i = 0; i < jobs.count; i++)
        compare_job(arena, jobs.items[i], request, &tree);
    if (jobs.count > 1)
        qualify_names(arena, &jobs, request->has_package_trees, &tree.benchmarks);
    comparisons_name(arena, &tree.benchmarks);
    strings_sort_unique(&tree.baselines_used);
    arena_free(&scratch);
    return tree;
}
