#include "cargo/targets.h"

#include "cargo/members.h"
#include "util/file.h"
#include "util/path.h"

#include <fnmatch.h>
#include <string.h>

enum { MAX_HELPER_DEPTH = 2 };

struct selection {
    struct arena *arena;
    const struct cargo_arguments *arguments;
    const json_t *members;
    struct strings default_members, matched_patterns;
    const char *only_manifest; /* of the one member that is selected, or NULL */
};

/* As in cargo, a pattern is a glob, and a package's may end in a version. */
static bool match_patterns(struct selection *selection, const struct strings *patterns,
                           const char *name)
{
    bool matched = false;
    for (size_t i = 0; i < patterns->count; i++) {
        const char *pattern = patterns->items[i];
        if (fnmatch(arena_slice(selection->arena, pattern, strcspn(pattern, "@:")), name, 0) == 0) {
            PUSH(selection->arena, &selection->matched_patterns, pattern);
            matched = true;
        }
    }
    return matched;
}

/* Return whether package depends on Criterion or a fork, directly or through another member. */
static bool depends_on_criterion(const json_t *members, const json_t *package, size_t depth)
{
    const json_t *dependencies = json_object_get(package, "dependencies");
    for (size_t d = 0; d < json_array_size(dependencies); d++) {
        const json_t *dependency = json_array_get(dependencies, d);
        const char *name = json_text_at(dependency, "name");
        /* Another package's dev-dependencies are not visible. */
        if (!name || (depth && json_text_at(dependency, "kind")))
            continue;
        if (strstr(name, "criterion"))
            return true;
        if (depth == MAX_HELPER_DEPTH || !json_text_at(dependency, "path"))
            continue;
        for (size_t m = 0; m < json_array_size(members); m++)
            if (text_equal(json_text_at(json_array_get(members, m), "name"), name) &&
                depends_on_criterion(members, json_array_get(members, m), depth + 1))
                return true;
    }
    return false;
}

static bool is_package_selected(struct selection *selection, const struct bench_target *target)
{
    const struct cargo_arguments *arguments = selection->arguments;
    bool is_named = match_patterns(selection, &arguments->packages, target->package);
    if (match_patterns(selection, &arguments->excluded_packages, target->package))
        return false;
    if (arguments->selects_workspace)
        return true;
    if (arguments->packages.count)
        return is_named;
    return !selection->only_manifest || text_equal(selection->only_manifest, target->manifest);
}

static void add_target(struct selection *selection, const struct member_target *member,
                       struct bench_targets *targets)
{
    struct arena *arena = selection->arena;
    const struct strings *bench_patterns = &selection->arguments->benches;
    const char *id = json_text_at(member->package_metadata, "id");
    if (!id || !member->package || !member->package_version)
        return;
    struct bench_target target = {
        .label = arena_printf(arena, "%s/%s", member->package, member->name),
        .package = member->package,
        .name = member->name,
        .package_spec = id,
        .manifest = path_join(arena, member->package_directory, "Cargo.toml"),
        .source = member->crate_root,
        .required_features = strings_join(arena, &member->required_features, ","),
        .harness = member->uses_libtest ? TARGET_LIBTEST : TARGET_CRITERION,
        .is_default_member = strings_contain(&selection->default_members, id)};
    PUSH(arena, &targets->member_manifests, target.manifest);
    target.is_selected = is_package_selected(selection, &target);
    if (strings_contain(&STRINGS("lib", "bin"), member->kind))
        PUSH(arena, &targets->code_roots, member->crate_root);
    if (!text_equal(member->kind, "bench"))
        return;
    if (target.is_selected && bench_patterns->count)
        target.is_selected = match_patterns(selection, bench_patterns, target.name);
    /* Before cargo 1.77, an id was not also a spec. */
    if (!text_starts(id, "path+"))
        target.package_spec = arena_printf(arena, "%s@%s", target.package, member->package_version);
    if (!depends_on_criterion(selection->members, member->package_metadata, 0) &&
        !file_holds(target.source, "criterion_main"))
        target.harness = TARGET_OTHER;
    PUSH(arena, targets, target);
}

bool targets_list(struct arena *arena, const struct process *cargo,
                  const struct cargo_arguments *arguments, struct bench_targets *targets,
                  struct errors *errors)
{
    struct process process = {.folder = cargo->folder, .environment = cargo->environment};
    const char *directory = cargo->folder;
    if (arguments->manifest_path) {
        strings_append(arena, &process.arguments,
                       &STRINGS("--manifest-path", arguments->manifest_path));
        directory = path_parent(arena, arguments->manifest_path);
    }
    struct outcome result;
    const json_t *metadata = members_query_metadata(arena, process, &result);
    if (!metadata)
        return fail_on_outcome(errors, &result, "`cargo metadata`");
    *targets = (struct bench_targets){.workspace_root = json_text_at(metadata, "workspace_root")};

    struct selection selection = {
        .arena = arena, .arguments = arguments, .members = json_object_get(metadata, "packages")};
    /* As in cargo, a member's directory selects that member. The root selects all of them. */
    directory = folder_holding(arena, directory, "Cargo.toml");
    if (directory && !text_equal(directory, targets->workspace_root))
        selection.only_manifest = path_join(arena, directory, "Cargo.toml");
    /* Cargo rejects a feature that none of the packages in one call has. */
    if (!arguments->has_features)
        selection.default_members = json_strings_at(arena, metadata, "workspace_default_members");
    struct member_targets members = members_list_targets(arena, metadata);
    for (size_t i = 0; i < members.all.count; i++)
        add_target(&selection, members.all.items[i], targets);
    strings_sort_unique(&targets->member_manifests);
    SORT(targets, text_order);

    struct strings patterns = {0};
    strings_append(arena, &patterns, &arguments->packages);
    strings_append(arena, &patterns, &arguments->benches);
    for (size_t i = 0; i < patterns.count; i++)
        if (!strings_contain(&selection.matched_patterns, patterns.items[i]))
            PUSH(arena, &targets->unmatched_patterns, patterns.items[i]);
    return true;
}
