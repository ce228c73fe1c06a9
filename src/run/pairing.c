#include "run/pairing.h"

#include "checkout/overlay.h"
#include "gate/suggest.h"
#include "run/build.h"
#include "run/coverage.h"
#include "run/programs.h"
#include "util/escape.h"
#include "util/path.h"

#include <string.h>

/* The differences between base and head, without Markdown files. */
struct source_changes {
    struct strings bench_labels; /* of the head's targets whose own source changed */
    struct strings bench_paths;  /* where that source is */
    bool has_library_changes;    /* something outside all benches changed */
};

/* Targets share a directory, but a target does not compile another Criterion target's root. */
static bool is_other_bench_root(struct arena *arena, const struct side *head,
                                const struct bench_target *target, const char *path)
{
    const char *absolute = path_join(arena, head->checkout.root, path);
    for (size_t i = 0; i < head->targets.count && !text_equal(target->source, absolute); i++)
        if (head->targets.items[i].harness == TARGET_CRITERION &&
            text_equal(head->targets.items[i].source, absolute))
            return true;
    return false;
}

/* targets_side supplies the bench targets. */
static struct source_changes classify_changes(struct arena *arena, const struct pairing *pairing,
                                              const struct side *targets_side)
{
    struct strings paths =
        checkout_list_differences(arena, &pairing->base.checkout, &pairing->head.checkout);
    struct source_changes changes = {0};
    struct strings all_bench_paths = {0};
    for (size_t t = 0; t < targets_side->targets.count; t++) {
        const struct bench_target *target = &targets_side->targets.items[t];
        const char *bench_path =
            overlay_get_bench_path(arena, &targets_side->checkout, &targets_side->targets, target);
        bool has_changed = false;
        if (!bench_path)
            continue;
        PUSH(arena, &all_bench_paths, bench_path);
        for (size_t i = 0; i < paths.count && !has_changed; i++)
            has_changed = path_below(bench_path, paths.items[i]) &&
                          !is_other_bench_root(arena, targets_side, target, paths.items[i]);
        if (has_changed && target->is_selected && target->harness == TARGET_CRITERION) {
            PUSH(arena, &changes.bench_labels, target->label);
            PUSH(arena, &changes.bench_paths, bench_path);
        }
    }
    for (size_t i = 0; i < paths.count; i++)
        changes.has_library_changes |=
            !text_ends(paths.items[i], ".md") && !paths_hold(&all_bench_paths, paths.items[i]);
    strings_sort_unique(&changes.bench_paths);
    return changes;
}

static bool is_comparable(const struct listed_benchmark *base, const struct listed_benchmark *head)
{
    return base &&
           throughput_is_similar(throughput_factor(&base->id.throughput, &head->id.throughput));
}

static struct benchmark_side find_counterpart(const struct programs *programs,
                                              const struct benchmark_side *head)
{
    for (size_t p = 0; p < programs->count; p++) {
        struct program *program = programs->items[p];
        if (!text_equal(program->label, head->program->label))
            continue;
        for (size_t b = 0; b < program->benchmarks.count; b++) {
            struct listed_benchmark *listed = &program->benchmarks.items[b];
            if (text_equal(listed->name, head->listed->name) && is_comparable(listed, head->listed))
                return (struct benchmark_side){.program = program, .listed = listed};
        }
    }
    return (struct benchmark_side){0};
}

/* A benchmark needs the overlay if the base has none like it, or if its source and the library both
 * changed, since a smaller workload could then offset slower code. */
static void add_overlay(struct arena *arena, struct project *project, const struct filter *filter,
                        const struct source_changes *changes, struct pairing *pairing)
{
    struct LIST_OF(struct benchmark *) candidates = {0};
    struct strings needed_labels = {0};
    struct programs programs = {0};
    for (size_t i = 0; i < pairing->benchmarks.count; i++) {
        struct benchmark *benchmark = &pairing->benchmarks.items[i];
        const struct benchmark_side *head = &benchmark->sides[HEAD];
        if (!head->program || head->program->side != &pairing->head || head->program->command ||
            !filter_matches(filter, benchmark->name, benchmark->bare_name))
            continue;
        if (!is_comparable(benchmark->sides[BASE].listed, head->listed) ||
            (changes->has_library_changes &&
             strings_contain(&changes->bench_labels, head->program->label))) {
            PUSH(arena, &candidates, benchmark);
            PUSH(arena, &needed_labels, head->program->label);
        }
    }
    strings_sort_unique(&needed_labels);
    for (size_t i = 0; i < pairing->head.targets.count; i++)
        if (!strings_contain(&needed_labels, pairing->head.targets.items[i].label))
            PUSH(arena, &pairing->overlay.skipped_labels, pairing->head.targets.items[i].label);
    /* The head's benches may use code that the base lacks, so a failure here is not an error. */
    struct errors ignored_errors = {.arena = arena};
    if (!candidates.count || !side_check_out(arena, project, &pairing->overlay, &ignored_errors) ||
        !build_side(arena, project, &pairing->overlay, false, &ignored_errors))
        return;
    programs_of_side(arena, project, &pairing->overlay, false, &programs, &ignored_errors);
    for (size_t i = 0; i < candidates.count; i++) {
        struct benchmark *benchmark = candidates.items[i];
        struct benchmark_side counterpart = find_counterpart(&programs, &benchmark->sides[HEAD]);
        if (is_comparable(benchmark->sides[BASE].listed, benchmark->sides[HEAD].listed))
            benchmark->overlay = counterpart;
        else if (counterpart.program)
            benchmark->sides[BASE] = counterpart;
    }
}

/* The base's names show which targets the filter does not need, unless their source changed. */
static struct strings list_unneeded_targets(struct arena *arena, const struct pairing *pairing,
                                            const struct filter *filter,
                                            const struct programs *base_programs)
{
    struct strings unneeded = programs_unneeded(arena, base_programs, filter), labels = {0};
    struct source_changes changes = classify_changes(arena, pairing, &pairing->base);
    for (size_t i = 0; i < unneeded.count; i++)
        if (!strings_contain(&changes.bench_labels, unneeded.items[i]))
            PUSH(arena, &labels, unneeded.items[i]);
    return labels;
}

static bool has_failure(const struct side *side, const char *label)
{
    for (size_t i = 0; i < side->benches.failures.count; i++)
        if (text_equal(side->benches.failures.items[i].target->label, label))
            return true;
    return false;
}

/* A bare `cargo bench` skips a target with required features. So one that builds on neither side,
 * as when it needs nightly, is omitted if others remain. Any other failure is an error. */
static bool check_head_build(struct arena *arena, struct pairing *pairing, struct errors *errors)
{
    const struct side *head = &pairing->head;
    bool has_others = head->benches.executables.count || head->skipped_labels.count;
    for (size_t i = 0; i < head->benches.failures.count; i++) {
        const struct compile_failure *failure = &head->benches.failures.items[i];
        const char *diagnostics = failure->result.diagnostics;
        if (!has_others || !*failure->target->required_features ||
            !has_failure(&pairing->base, failure->target->label))
            return side_report_failure(arena, head, failure, errors);
        PUSH(arena, &pairing->notes,
             arena_printf(arena,
                          "left out %s, which builds on neither side with the features that it "
                          "requires\n%s",
                          quoted(arena, failure->target->label),
                          path_hide_home(
                              arena, arena_slice(arena, diagnostics, strcspn(diagnostics, "\n")))));
    }
    return !head->targets.unmatched_patterns.count ||
           fail(errors,
                "cargo's arguments name %s, but the head has no such member or bench target",
                list_words(arena, &head->targets.unmatched_patterns, 5, "and"));
}

/* A base whose workspace is elsewhere must not be mistaken for one without benchmarks. */
static void check_workspace_location(struct arena *arena, const struct project *project,
                                     struct pairing *pairing)
{
    const struct checkout *base = &pairing->base.checkout;
    if (!project->manifest || side_has_workspace(arena, project, &pairing->base))
        return;
    for (size_t i = 0; i < base->entries.count && !pairing->base_errors.count; i++) {
        const char *path = base->entries.items[i].path;
        if (text_equal(path_name(path), "Cargo.toml") &&
            !map_get(&pairing->head.checkout.entries_by_path, path))
            fail(&pairing->base_errors,
                 "the workspace has moved: the base has %s, and none where the head's is\n"
                 "commit the move by itself, and pass that commit as --base",
                 quoted(arena, path));
    }
}

static bool build_base(struct arena *arena, struct project *project, struct pairing *pairing,
                       struct programs *programs, struct errors *errors)
{
    struct side *base = &pairing->base;
    if (!build_side(arena, project, base, true, errors))
        return false;
    check_workspace_location(arena, project, pairing);
    if (base->benches.failures.count)
        side_report_failure(arena, base, &base->benches.failures.items[0], &pairing->base_errors);
    programs_of_side(arena, project, base, true, programs, &pairing->base_errors);
    return true;
}

bool pairing_build(struct arena *arena, struct project *project,
                   const struct pairing_request *request, struct pairing *pairing,
                   struct errors *errors)
{
    struct programs programs[RUN_SIDES] = {0};
    struct side *base = &pairing->base, *head = &pairing->head;
    *pairing =
        (struct pairing){.base = {.label = "base",
                                  .name = "base",
                                  .revision = request->base,
                                  .new_commands = request->new_commands},
                         .head = {.label = "head", .name = "head", .revision = request->head},
                         .overlay = {.label = "the head's benches on the base",
                                     .name = "over",
                                     .revision = request->base,
                                     .bench_donor = head},
                         .base_errors.arena = arena};
    struct side *sides[] = {base, head, &pairing->overlay};
    for (size_t i = 0; request->uses_one_codegen_unit && i < COUNT_OF(sides); i++) {
        sides[i]->uses_one_codegen_unit = true;
        sides[i]->name = arena_printf(arena, "%s-1", sides[i]->name);
        sides[i]->label = arena_printf(arena, "%s in one codegen unit", sides[i]->label);
    }
    base->skipped_labels = request->skipped_labels;
    if (!side_check_out(arena, project, base, errors) ||
        !side_check_out(arena, project, head, errors))
        return false;
    pairing->differs_only_in_markdown =
        checkout_digest_source(&base->checkout) == checkout_digest_source(&head->checkout);
    if (!build_base(arena, project, pairing, &programs[BASE], errors))
        return false;
    head->skipped_labels = list_unneeded_targets(arena, pairing, request->filter, &programs[BASE]);
    strings_append(arena, &head->skipped_labels, &request->skipped_labels);
    if (!build_side(arena, project, head, true, errors) ||
        !check_head_build(arena, pairing, errors) ||
        !programs_of_side(arena, project, head, true, &programs[HEAD], errors))
        return false;

    struct strings gaps = coverage_list_gaps(arena, head, &programs[HEAD]);
    /* A skipped target's names still count for the config, so the base's stand in for the head's.
     */
    for (size_t i = 0; i < programs[BASE].count; i++)
        if (strings_contain(&head->skipped_labels, programs[BASE].items[i]->label))
            PUSH(arena, &programs[HEAD], programs[BASE].items[i]);
    pairing->benchmarks = matching_list_benchmarks(arena, programs, RUN_SIDES);
    if (!pairing->benchmarks.count)
        return fail(errors, "no Criterion benchmark was found\n%s",
                    gaps.count ? strings_join(arena, &gaps, "\n")
                               : "no selected package has a bench target");
    struct source_changes changes = classify_changes(arena, pairing, head);
    if (changes.bench_paths.count)
        PUSH(arena, &pairing->notes,
             arena_printf(arena,
                          "the benches' own source differs between base and head (%s), so a change "
                          "may be in what is measured",
                          list_words(arena, &changes.bench_paths, 3, "and")));
    strings_append(arena, &pairing->notes, &gaps);
    coverage_add_build_notes(arena, project, base, head, &pairing->notes);
    add_overlay(arena, project, request->filter, &changes, pairing);
    return true;
}
