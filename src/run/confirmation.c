#include "run/confirmation.h"

#include "cargo/toml.h"
#include "run/monitor.h"
#include "util/clock.h"
#include "util/path.h"
#include "util/progress.h"

static const double max_partitioning_effect_percent = 50;

static bool has_one_codegen_unit(struct arena *arena, const struct side *side)
{
    const json_t *manifest =
        toml_read_file(arena, path_join(arena, side->targets.workspace_root, "Cargo.toml"));
    const char *profile = side->project->arguments.profile;
    const json_t *units =
        toml_get(manifest, arena_printf(arena, "profile.%s.codegen-units", profile));
    if (!units && text_equal(profile, "bench"))
        units = toml_get(manifest, "profile.release.codegen-units");
    return json_integer_value(units) == 1;
}

double confirmation_get_threshold_percent(struct arena *arena, const struct project *project,
                                          const struct pairing *pairing)
{
    if (!project || !pairing->head.targets.workspace_root || !project_aligns_code(project) ||
        has_one_codegen_unit(arena, &pairing->head) ||
        pairing->base.toolchain.settings_digest != pairing->head.toolchain.settings_digest)
        return 0;
    /* A change of profile or dependencies is deliberate, and one codegen unit could hide it. */
    struct strings paths =
        checkout_list_differences(arena, &pairing->base.checkout, &pairing->head.checkout);
    for (size_t i = 0; i < paths.count; i++)
        if (strings_contain(&STRINGS("Cargo.toml", "Cargo.lock"), path_name(paths.items[i])))
            return 0;
    return max_partitioning_effect_percent;
}

/* Return the key of benchmark in both builds. Its name is qualified only while another target that
 * has the same name is built. */
static const char *get_key(struct arena *arena, const struct benchmark *benchmark)
{
    const struct benchmark_side *head = &benchmark->sides[HEAD];
    return head->program ? arena_printf(arena, "%s %s", head->program->label, head->listed->name)
                         : "";
}

void confirmation_run(struct project *project, struct pairing_request request,
                      struct measurement *measurement, struct provenance *provenance)
{
    struct arena *arena = measurement->arena;
    struct map comparisons_by_key = {0};
    struct strings needed_labels = {0};
    for (size_t i = 0; i < measurement->comparisons.count; i++) {
        const struct benchmark *benchmark = &measurement->engine.benchmarks.items[i];
        struct row row = measurement_judge(measurement, i);
        if (!measurement_needs_confirmation(measurement, i, &row))
            continue;
        *map_at(arena, &comparisons_by_key, get_key(arena, benchmark)) =
            &measurement->comparisons.items[i];
        PUSH(arena, &needed_labels, benchmark->sides[HEAD].program->label);
    }
    if (!needed_labels.count || process_interrupted())
        return;
    progress_say("confirming %zu failure%s in a build with one codegen unit", needed_labels.count,
                 plural(needed_labels.count));
    const struct bench_targets *targets = &measurement->pairing->head.targets;
    request.uses_one_codegen_unit = true;
    request.filter = &(struct filter){0};
    for (size_t i = 0; i < targets->count; i++)
        if (!strings_contain(&needed_labels, targets->items[i].label))
            PUSH(arena, &request.skipped_labels, targets->items[i].label);

    struct errors ignored_errors = {.arena = arena};
    struct strings ignored_notes = {0};
    struct pairing *pairing = NEW(arena, struct pairing, 1);
    double start_s = clock_steady_s();
    bool built = pairing_build(arena, project, &request, pairing, &ignored_errors);
    provenance->build_s += clock_steady_s() - start_s;
    struct measurement second = {
        .arena = arena,
        .pairing = pairing,
        .engine = monitor_create_engine(project->policy, RUN_SIDES, measurement->engine.seed)};
    second.engine.test = measurement->engine.test;
    second.engine.schedule.budget_s -= measurement->engine.measuring_s;
    for (size_t i = 0; built && i < pairing->benchmarks.count; i++) {
        const struct benchmark *benchmark = &pairing->benchmarks.items[i];
        const struct comparison *first = map_get(&comparisons_by_key, get_key(arena, benchmark));
        if (first)
            measurement_add(&second, benchmark,
                            &measurement->criteria.items[first - measurement->comparisons.items]);
    }
    measurement_run(&second, &ignored_notes, &ignored_errors);
    provenance->build_s += second.engine.preparing_s;
    provenance->measure_s += second.engine.measuring_s;
    for (size_t i = 0; i < second.comparisons.count; i++) {
        struct comparison *first =
            map_get(&comparisons_by_key, get_key(arena, &second.engine.benchmarks.items[i]));
        double *percent = NEW(arena, double, 1);
        *percent = measurement_judge(&second, i).change_percent.estimate;
        if (first && second.comparisons.items[i].evidence == EVIDENCE_COMPARED &&
            isfinite(*percent))
            first->one_unit_percent = percent;
    }
}
