#include "cargo/unit_graph.h"

#include "cargo/fingerprint.h"
#include "git/git.h"
#include "util/path.h"

#include <string.h>

struct node {
    const struct cargo_unit *unit;
    bool is_visited;
    const char *package_directory; /* NULL unless the unit is compiled from a path package */
    struct unit_inputs inputs;     /* with those of its dependencies */
};

struct unit_graph unit_graph_create(struct arena *arena, const struct workspace *workspace,
                                    const struct member_targets *targets,
                                    const struct cargo_units *units)
{
    struct unit_graph graph = {.arena = arena, .workspace = workspace, .targets = targets};
    struct node *nodes = NEW(arena, struct node, units->count);
    for (size_t i = 0; i < units->count; i++) {
        nodes[i].unit = &units->items[i];
        const char *key = fingerprint_read_key(arena, nodes[i].unit);
        if (key)
            *map_at(arena, &graph.nodes_by_key, key) = &nodes[i];
    }
    return graph;
}

/* Record "PATH PREDICATE" as the reason in inputs, unless it already has one. */
static void mark_outdated(const struct unit_graph *graph, struct unit_inputs *inputs,
                          const char *path, const char *predicate)
{
    if (!inputs->outdated_reason)
        inputs->outdated_reason =
            arena_printf(graph->arena, "%s %s",
                         path_relative(graph->arena, graph->workspace->root, path), predicate);
}

static void require_inputs_before(const struct unit_graph *graph, struct unit_inputs *inputs,
                                  struct newest_file newest, double mtime_s)
{
    if (newest.path && newest.mtime_s > mtime_s)
        mark_outdated(graph, inputs, newest.path, "changed after the build");
}

/* Generated files and git's own files change without an edit. */
static bool is_derived_file(const struct unit_graph *graph, const char *path)
{
    return path_below(graph->workspace->target, path) ||
           path_below(graph->workspace->build_directory, path) || strstr(path, "/.git/") ||
           text_ends(path, "/.git");
}

/* Return the directory of the path package that unit compiled, or NULL for any other package. */
static const char *find_package_directory(const struct unit_graph *graph,
                                          const struct cargo_unit *unit,
                                          const struct fingerprint *fingerprint)
{
    struct arena *arena = graph->arena;
    const char *crate_root = fingerprint_read_crate_root(arena, unit, graph->workspace->root);
    const struct member_target *target =
        members_find_target(arena, graph->targets, unit, crate_root);
    if (target)
        return target->package_directory;
    const char *directory = NULL;
    for (size_t i = 0; crate_root && i < fingerprint->source_paths.count; i++) {
        const char *suffix = arena_printf(arena, "/%s", fingerprint->source_paths.items[i]);
        if (!text_ends(crate_root, suffix))
            continue;
        size_t length = strlen(crate_root) - strlen(suffix);
        if (!directory || length < strlen(directory))
            directory = arena_slice(arena, crate_root, length);
    }
    return directory;
}

static void add_source_files(const struct unit_graph *graph, struct node *node,
                             const struct fingerprint *fingerprint)
{
    struct arena *arena = graph->arena;
    struct newest_file newest = {0};
    if (!fingerprint->source_paths.count)
        return;
    node->package_directory = find_package_directory(graph, node->unit, fingerprint);
    if (node->package_directory)
        sources_add_file(&node->inputs.newest_untracked,
                         path_join(arena, node->package_directory, "Cargo.toml"));
    for (size_t i = 0; i < fingerprint->source_paths.count; i++) {
        const char *path = fingerprint->source_paths.items[i];
        if (*path != '/' && !node->package_directory) {
            mark_outdated(graph, &node->inputs, node->unit->fingerprint_directory,
                          "belongs to a package that cannot be located");
            continue;
        }
        if (*path != '/')
            path = path_normal(arena, path_join(arena, node->package_directory, path));
        if (!is_derived_file(graph, path) && !sources_add_file(&newest, path))
            mark_outdated(graph, &node->inputs, path, "was deleted after the build");
    }
    require_inputs_before(graph, &node->inputs, newest, fingerprint->start_mtime_s);
    sources_keep_newest(&node->inputs.newest_tracked, newest);
}

/* Return whether path, which is missing, existed when the build script ran at run_mtime_s. Cargo
 * does not record that. A deletion updates the parent's mtime, but so does every log or report
 * that is written in the package's own directory, so there git must have tracked path too. */
static bool was_deleted(struct arena *arena, const char *package_directory, const char *path,
                        double run_mtime_s)
{
    struct newest_file parent = {0};
    const char *ancestor = path_parent(arena, path);
    while (!sources_add_file(&parent, ancestor) && !text_equal(ancestor, "/"))
        ancestor = path_parent(arena, ancestor);
    if (parent.mtime_s <= run_mtime_s)
        return false;
    if (path_below(package_directory, ancestor) && !text_equal(ancestor, package_directory))
        return true;
    const char *commit = GIT(arena, ancestor, "rev-list", "-1", "HEAD", "--",
                             arena_printf(arena, ":(literal)%s", path_below(ancestor, path)));
    return commit && *commit;
}

static void add_watched_files(const struct unit_graph *graph, struct node *node,
                              const struct fingerprint *fingerprint)
{
    struct arena *arena = graph->arena;
    const char *package = node->package_directory;
    if (fingerprint->watches_package)
        sources_add_tracked_files(arena, package, &node->inputs.newest_untracked);
    for (size_t i = 0; i < fingerprint->watched_paths.count; i++) {
        const char *path =
            path_normal(arena, path_join(arena, package, fingerprint->watched_paths.items[i]));
        if (is_derived_file(graph, path))
            continue;
        if (path_below(path, package))
            sources_add_tracked_files(arena, path, &node->inputs.newest_untracked);
        else if (is_folder(path))
            sources_add_directory(arena, graph->workspace, path, &node->inputs.newest_tracked);
        else if (!sources_add_file(&node->inputs.newest_tracked, path) &&
                 was_deleted(arena, package, path, fingerprint->start_mtime_s))
            mark_outdated(graph, &node->inputs, path, "was deleted after the build");
    }
}

static void visit_node(struct unit_graph *graph, struct node *node);

static void add_dependency(struct unit_graph *graph, struct node *node,
                           const struct fingerprint_dependency *reference)
{
    struct unit_inputs *inputs = &node->inputs;
    struct node *dependency = map_get(&graph->nodes_by_key, reference->key);
    if (!dependency) {
        if (!inputs->outdated_reason)
            inputs->outdated_reason = arena_printf(
                graph->arena, "the dependency %s of %s was rebuilt or removed after the build",
                reference->name, node->unit->package);
        return;
    }
    visit_node(graph, dependency);
    sources_keep_newest(&inputs->newest_tracked, dependency->inputs.newest_tracked);
    sources_keep_newest(&inputs->newest_untracked, dependency->inputs.newest_untracked);
    if (!inputs->outdated_reason)
        inputs->outdated_reason = dependency->inputs.outdated_reason;
    /* A build script runs in the package that it was compiled from. */
    if (node->unit->mode == UNIT_MODE_RUN && dependency->unit->mode == UNIT_MODE_BUILD)
        node->package_directory = dependency->package_directory;
}

static void visit_node(struct unit_graph *graph, struct node *node)
{
    if (node->is_visited)
        return;
    node->is_visited = true;
    struct fingerprint fingerprint;
    if (!fingerprint_read(graph->arena, node->unit, &fingerprint)) {
        mark_outdated(graph, &node->inputs, node->unit->fingerprint_directory,
                      "is incomplete or has an unknown format");
        return;
    }
    add_source_files(graph, node, &fingerprint);
    for (size_t i = 0; i < fingerprint.dependencies.count; i++)
        add_dependency(graph, node, &fingerprint.dependencies.items[i]);
    if (node->package_directory)
        add_watched_files(graph, node, &fingerprint);
}

struct unit_inputs unit_graph_get_inputs(struct unit_graph *graph, const struct cargo_unit *unit,
                                         double mtime_s)
{
    struct node node = {.unit = unit};
    visit_node(graph, &node);
    require_inputs_before(graph, &node.inputs, node.inputs.newest_tracked, mtime_s);
    if (!fingerprint_read_key(graph->arena, unit) && !node.inputs.outdated_reason)
        node.inputs.outdated_reason = "the latest build did not finish";
    return node.inputs;
}
