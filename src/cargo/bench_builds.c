#include "cargo/bench_builds.h"

#include "cargo/fingerprint.h"
#include "util/path.h"
#include "util/text.h"

#include <math.h>

/* The executable of a unit with UNIT_MODE_TEST. */
struct test_executable {
    const struct cargo_unit *unit;
    struct newest_file file;
};
struct test_executables LIST_OF(struct test_executable);

struct search {
    struct arena *arena;
    struct workspace *workspace;
    const struct bench_build_query *query;
    struct member_targets targets;
    struct strings foreign_executables; /* of bench targets that the workspace does not have */
};

static struct cargo_units list_units(const struct search *search, bool is_debug)
{
    struct arena *arena = search->arena;
    struct cargo_profiles profiles =
        layout_list_profiles(arena, search->workspace->build_directory);
    struct cargo_units units = {0};
    for (size_t p = 0; p < profiles.count; p++) {
        if (profiles.items[p].is_debug != is_debug)
            continue;
        struct cargo_units found = layout_list_profile_units(arena, &profiles.items[p]);
        for (size_t i = 0; i < found.count; i++)
            PUSH(arena, &units, found.items[i]);
    }
    return units;
}

static int compare_newest_first(const void *left, const void *right)
{
    double left_s = ((const struct test_executable *)left)->file.mtime_s;
    double right_s = ((const struct test_executable *)right)->file.mtime_s;
    return (left_s < right_s) - (left_s > right_s);
}

static struct test_executables list_executables(struct arena *arena,
                                                const struct cargo_units *units, double max_mtime_s)
{
    struct test_executables executables = {0};
    for (size_t i = 0; i < units->count; i++) {
        struct test_executable executable = {.unit = &units->items[i]};
        const char *path = layout_find_executable(arena, executable.unit);
        if (path && sources_add_file(&executable.file, path) &&
            executable.file.mtime_s <= max_mtime_s)
            PUSH(arena, &executables, executable);
    }
    SORT(&executables, compare_newest_first);
    return executables;
}

/* Return the string that stands for target in a map. */
static const char *format_target_key(struct arena *arena, const struct member_target *target)
{
    return arena_printf(arena, "%s %s %s", target->package, target->kind, target->name);
}

static struct bench_builds select_builds(struct search *search, const struct cargo_units *units,
                                         const struct test_executables *executables)
{
    struct arena *arena = search->arena;
    struct unit_graph graph = unit_graph_create(arena, search->workspace, &search->targets, units);
    struct bench_builds builds = {0};
    struct map built_targets = {0};
    for (size_t i = 0; i < executables->count; i++) {
        const struct cargo_unit *unit = executables->items[i].unit;
        struct newest_file file = executables->items[i].file;
        const char *crate_root = fingerprint_read_crate_root(arena, unit, search->workspace->root);
        const struct member_target *target =
            members_find_target(arena, &search->targets, unit, crate_root);
        if (!target && text_equal(unit->target_kind, "bench"))
            PUSH(arena, &search->foreign_executables, file.path);
        if (!target || !target->has_own_main)
            continue;
        bool is_newest = map_add(arena, &built_targets, format_target_key(arena, target));
        struct bench_build build = {.target = target,
                                    .executable = file.path,
                                    .triple = unit->profile.triple,
                                    .mtime_s = file.mtime_s,
                                    .inputs = unit_graph_get_inputs(&graph, unit, file.mtime_s)};
        if ((is_newest || !build.inputs.outdated_reason) &&
            file_holds(file.path, search->query->marker))
            PUSH(arena, &builds.list, build);
    }
    for (size_t i = 0; builds.list.count && i < search->targets.all.count; i++) {
        const struct member_target *target = search->targets.all.items[i];
        if (target->is_default && !map_get(&built_targets, format_target_key(arena, target)))
            builds.unbuilt_target = target;
    }
    return builds;
}

MUST_CHECK static bool find_builds(struct search *search, bool is_debug,
                                   struct bench_builds *builds, struct errors *errors)
{
    struct arena *arena = search->arena;
    struct cargo_units units = list_units(search, is_debug);
    struct test_executables executables =
        list_executables(arena, &units, is_debug ? search->query->results_mtime_s : INFINITY);
    if (!executables.count)
        return true;
    if (!workspace_load_metadata(arena, search->workspace, search->query->next_step, errors))
        return false;
    if (!search->targets.all.count)
        search->targets = members_list_targets(arena, search->workspace->metadata);
    *builds = select_builds(search, &units, &executables);
    return true;
}

static bool has_current_build(const struct bench_builds *builds)
{
    for (size_t i = 0; i < builds->list.count; i++)
        if (!builds->list.items[i].inputs.outdated_reason)
            return true;
    return false;
}

/* Fail if the build directory has a bench executable, although the workspace has none. */
MUST_CHECK static bool require_no_executable(const struct search *search, struct errors *errors)
{
    struct arena *arena = search->arena;
    for (size_t i = 0; i < search->foreign_executables.count; i++) {
        const char *path = search->foreign_executables.items[i];
        if (file_holds(path, search->query->marker))
            return fail(errors,
                        "the build directory has bench executables only of another workspace or of "
                        "removed targets, such as %s\n%s",
                        path_quoted(arena, path_nearby(arena, path)), search->query->next_step);
    }
    const char *path = layout_find_unknown_executable(arena, search->workspace->build_directory);
    return !path ||
           fail(errors,
                "the build directory has an unknown layout: %s has no fingerprint or dep-info file "
                "where critgate expects one\n%s",
                path_quoted(arena, path_nearby(arena, path)), search->query->next_step);
}

bool bench_builds_find(struct arena *arena, struct workspace *workspace,
                       const struct bench_build_query *query, struct bench_builds *builds,
                       struct errors *errors)
{
    struct search search = {.arena = arena, .workspace = workspace, .query = query};
    struct bench_builds debug_builds = {0};
    *builds = (struct bench_builds){0};
    if (!workspace->build_directory &&
        !workspace_load_metadata(arena, workspace, query->next_step, errors))
        return false;
    if (!find_builds(&search, false, builds, errors))
        return false;
    if (has_current_build(builds))
        return true;
    if (!find_builds(&search, true, &debug_builds, errors))
        return false;
    if (has_current_build(&debug_builds) || !builds->list.count)
        *builds = debug_builds;
    return builds->list.count || require_no_executable(&search, errors);
}
