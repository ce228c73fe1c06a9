#include "run/coverage.h"

#include "cargo/manifest.h"
#include "cargo/toml.h"
#include "gate/suggest.h"
#include "util/escape.h"
#include "util/path.h"

enum { MAX_NAMED = 20 };

/* Return the directories of the repository's Criterion crates that are not workspace members. */
static struct strings list_nonmember_crates(struct arena *arena, const struct side *side)
{
    struct strings directories = {0};
    for (size_t i = 0; side->targets.workspace_root && i < side->checkout.entries.count; i++) {
        const char *path = side->checkout.entries.items[i].path;
        if (!text_equal(path_name(path), "Cargo.toml"))
            continue;
        const char *manifest = path_join(arena, side->checkout.root, path);
        /* A crate outside the workspace's directory is another project, or a dependency. */
        if (path_below(side->targets.workspace_root, manifest) &&
            !strings_contain(&side->targets.member_manifests, manifest) &&
            !is_external_source(arena, manifest) &&
            manifest_has_criterion_benches(toml_read_file(arena, manifest)))
            PUSH(arena, &directories, path_parent(arena, path));
    }
    return directories;
}

static void add_message(struct arena *arena, struct strings *messages, const char *prefix,
                        const struct strings *names, const char *suffix)
{
    if (names->count)
        PUSH(arena, messages,
             arena_printf(arena, "%s%s%s", prefix, list_words(arena, names, MAX_NAMED, "and"),
                          suffix));
}

struct strings coverage_list_gaps(struct arena *arena, const struct side *head,
                                  const struct programs *programs)
{
    struct strings messages = {0}, libtest = {0}, foreign = {0}, empty = {0};
    struct strings nonmembers = list_nonmember_crates(arena, head);
    strings_append(arena, &foreign, &head->benches.foreign_labels);
    for (size_t i = 0; i < head->targets.count; i++) {
        const struct bench_target *target = &head->targets.items[i];
        if (target->is_selected && target->harness == TARGET_LIBTEST)
            PUSH(arena, &libtest, target->label);
        if (target->is_selected && target->harness == TARGET_OTHER)
            PUSH(arena, &foreign, target->label);
    }
    for (size_t i = 0; i < programs->count; i++)
        if (!programs->items[i]->benchmarks.count)
            PUSH(arena, &empty, programs->items[i]->label);
    add_message(arena, &messages, "built with libtest's harness, so not run: ", &libtest,
                "\na Criterion bench needs a [[bench]] table with `harness = false`");
    add_message(arena, &messages, "not Criterion benches, so not run: ", &foreign, "");
    add_message(arena, &messages, "no benchmark is listed by ", &empty, "");
    add_message(arena, &messages,
                "Criterion benches outside this workspace, so not run: ", &nonmembers,
                "\nrun critgate in that directory to measure them");
    return messages;
}

void coverage_add_build_notes(struct arena *arena, const struct project *project,
                              const struct side *base, const struct side *head,
                              struct strings *notes)
{
    const struct snapshot *snapshot = &project->snapshot;
    if (head->revision->working_tree && !snapshot->has_tracked_changes &&
        text_equal(base->revision->commit, head->revision->commit))
        add_message(arena, notes, "base and head differ only in the untracked ",
                    &snapshot->untracked_paths,
                    "\nto judge the last commit instead, pass --base HEAD~");
    if (base->toolchain.settings_digest &&
        base->toolchain.settings_digest != head->toolchain.settings_digest)
        PUSH(arena, notes,
             "base and head have different toolchains or cargo settings, and each was built with "
             "its own");
    if (base->needs_ignored_files)
        PUSH(arena, notes,
             "the base builds only with files that git ignores, and used the working tree's, so a "
             "change to those is not measured");
    add_message(arena, notes,
                "ignored by git and too large to copy: ", &project->ignored.oversized_paths,
                "\nif a benchmark reads one, list it under `include`");
}
