/* critgate run and critgate why: build base and head, measure them in alternating rounds, and
 * judge. */
#include "cli/commands.h"

#include "cli/app.h"
#include "cli/flags.h"
#include "cli/measuring.h"
#include "cli/review.h"
#include "cli/verdict.h"
#include "engine/benchmark.h"
#include "gate/comparison.h"
#include "gate/judge.h"
#include "gate/keys.h"
#include "gate/policy.h"
#include "gate/report.h"
#include "git/base.h"
#include "git/git.h"
#include "git/revision.h"
#include "harness/harness.h"
#include "run/pairing.h"
#include "run/programs.h"
#include "run/run.h"
#include "util/clock.h"
#include "util/digest.h"
#include "util/escape.h"
#include "util/file.h"
#include "util/path.h"
#include "util/process.h"
#include "util/text.h"

#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

static void read_shard(struct arena *arena, const char *text, struct run *run,
                       struct report *report)
{
    char *end;
    size_t shard = strtoul(text, &end, 10), shards = *end == '/' ? strtoul(end + 1, &end, 10) : 0;
    if (*end || shard < 1 || shard > shards || shards > MAX_BENCHMARKS) {
        fail_at(&report->errors, flag_origin(FLAG_SHARD), "%s is not I/N, with I from 1 to N",
                quoted(arena, text));
        return;
    }
    report->provenance.shard = (double)(run->shard = shard);
    report->provenance.shards = (double)(run->shards = shards);
    facts_add(arena, &report->heading, "shard", text);
}

static void print_facts(struct arena *arena, const struct facts *heading)
{
    for (size_t i = 0; i < heading->count; i++)
        printf("%s: %s\n", heading->items[i].label,
               escape_text(arena, ESCAPE_LOG, heading->items[i].text));
}

/* Set report->provenance.executables to a digest of the contents of both sides' files. */
static bool digest_executables(struct arena *arena, const struct strings paths[RUN_SIDES],
                               struct report *report)
{
    uint64_t digest = 0;
    for (size_t side = 0; side < RUN_SIDES; side++) {
        digest = digest_bytes(digest, &paths[side].count, sizeof paths[side].count);
        for (size_t i = 0; i < paths[side].count; i++) {
            int fd = open(paths[side].items[i], O_RDONLY | O_CLOEXEC);
            if (fd < 0)
                return fail_on_path(&report->errors, "read", paths[side].items[i]);
            digest = digest_stream(digest, fd);
            close(fd);
        }
    }
    report->provenance.executables = digest_name(arena, digest);
    return true;
}

static bool pair_executables(const struct app *app, struct pairing *pairing, struct report *report)
{
    static const char *const labels[RUN_SIDES] = {"base", "head"};
    struct arena *arena = app->arena;
    const struct strings given[RUN_SIDES] = {app->flags.values[FLAG_BASE_EXE],
                                             app->flags.values[FLAG_HEAD_EXE]};
    struct programs sides[RUN_SIDES] = {0};
    if (!given[BASE].count || !given[HEAD].count)
        return fail(&report->errors,
                    "--base-exe and --head-exe go together, so that both sides are built alike");
    if (app_has(app, FLAG_BASE) || app_has(app, FLAG_HEAD) || app->flags.passed.count)
        return fail(&report->errors, "with --base-exe and --head-exe nothing is built, so --base, "
                                     "--head and cargo's arguments do not apply");
    process_supervise();
    for (size_t s = 0; s < RUN_SIDES; s++) {
        struct strings shown = {0};
        for (size_t i = 0; i < given[s].count; i++)
            PUSH(arena, &shown, path_shown(arena, path_nearby(arena, given[s].items[i])));
        facts_add(arena, &report->heading, labels[s], strings_join(arena, &shown, ", "));
        if (!app_has(app, FLAG_DRY_RUN) &&
            !programs_adopt(arena, labels[s], &given[s], &app->config.policy, &sides[s],
                            &report->errors))
            return false;
    }
    pairing->benchmarks = matching_list_benchmarks(arena, sides, RUN_SIDES);
    return app_has(app, FLAG_DRY_RUN) || digest_executables(arena, given, report);
}

/* The snapshot comes first, so that the revisions are those of one moment. */
static bool choose_revisions(const struct app *app, struct project *project,
                             struct revision *revisions, struct errors *errors)
{
    struct arena *arena = app->arena;
    if (!project_find(arena, project, errors))
        return false;
    bool is_ready = app_has(app, FLAG_DRY_RUN) ? project_take_snapshot(arena, project, errors)
                                               : project_open(arena, project, errors);
    config_withhold_local_errors(errors);
    if (!is_ready)
        return false;
    struct pair_request request = {app_value(app, FLAG_BASE), app_value(app, FLAG_HEAD),
                                   setting_text(project->policy->top[KEY_TRUNK]),
                                   snapshot_is_dirty(&project->snapshot)};
    return revisions_pair(arena, &project->repository, &request, &revisions[BASE], &revisions[HEAD],
                          errors);
}

static void describe_revisions(struct arena *arena, const struct revision *revisions,
                               struct report *report)
{
    facts_add(arena, &report->heading, "base", revision_text(arena, &revisions[BASE]));
    facts_add(arena, &report->heading, "head", revision_text(arena, &revisions[HEAD]));
    report->provenance.branch = revisions[HEAD].working_tree ? git_branch(arena) : NULL;
    report->provenance.commit = revisions[HEAD].commit;
    report->provenance.dirty = revisions[HEAD].dirty;
    report->provenance.base = revisions[BASE].commit;
}

static void describe_builds(struct arena *arena, const struct project *project,
                            const struct pairing *pairing, struct provenance *provenance)
{
    const struct toolchain *toolchain = &pairing->head.toolchain;
    struct strings flags = project_list_flags(arena, project);
    provenance->base_tree = pairing->base.source.tree_id;
    provenance->head_tree = pairing->head.revision->working_tree ? project->snapshot.source_tree_id
                                                                 : pairing->head.source.tree_id;
    provenance->arguments =
        path_hide_home(arena, strings_join(arena, &project->raw_arguments, " "));
    provenance->rustc = toolchain->rustc_version;
    if (toolchain->rustflags && *toolchain->rustflags)
        PUSH(arena, &flags, toolchain->rustflags);
    if (project->manifest)
        provenance->build_flags = strings_join(arena, &flags, " ");
}

static bool pair_revisions(const struct app *app, struct project *project, struct run *run,
                           struct pairing *pairing, struct report *report)
{
    struct arena *arena = app->arena;
    struct revision *revisions = NEW(arena, struct revision, RUN_SIDES);
    if (!choose_revisions(app, project, revisions, &report->errors))
        return false;
    if (app_has(app, FLAG_DRY_RUN)) {
        measuring_print_revision(arena, project, "base", &revisions[BASE]);
        measuring_print_revision(arena, project, "head", &revisions[HEAD]);
        return true;
    }
    describe_revisions(arena, revisions, report);
    if (text_equal(revisions[BASE].commit, revisions[HEAD].commit) && !revisions[HEAD].dirty)
        PUSH(arena, &report->notes,
             "base and head are the same commit, so this measures only noise");
    struct config_review review = review_add_notes(app, revisions[BASE].commit, report);
    run->gate.base_policy = review.base_policy;
    run->project = project;
    run->request = (struct pairing_request){.base = &revisions[BASE],
                                            .head = &revisions[HEAD],
                                            .filter = &run->gate.filter,
                                            .new_commands = review.new_commands};
    double start_s = clock_steady_s();
    bool built = pairing_build(arena, project, &run->request, pairing, &report->errors);
    report->provenance.build_s = clock_steady_s() - start_s;
    describe_builds(arena, project, pairing, &report->provenance);
    return built;
}

static enum result run_with(struct app *app, struct verdict *verdict, struct run run)
{
    struct report *report = &verdict->report;
    struct project project =
        measuring_project(app, &verdict->output, verdict->record_folder, &report->errors);
    struct pairing pairing = {0};
    bool prebuilt = app_has(app, FLAG_BASE_EXE) || app_has(app, FLAG_HEAD_EXE);
    run.pairing = &pairing;
    run.seed = measuring_seed(app, &report->errors);
    report->provenance.seed = (double)run.seed;
    if (app_has(app, FLAG_SHARD))
        read_shard(app->arena, app_value(app, FLAG_SHARD), &run, report);
    bool paired =
        !report->errors.count && (prebuilt ? pair_executables(app, &pairing, report)
                                           : pair_revisions(app, &project, &run, &pairing, report));
    app_name_config(app, &report->heading);
    if (paired && app_has(app, FLAG_DRY_RUN)) {
        print_facts(app->arena, &report->heading);
        measuring_print_settings(app->arena, &project);
        return app_finish(app);
    }
    if (paired)
        run_judge(app->arena, &run, report);
    app->workspace = project.workspace;
    project_close(app->arena, &project);
    return verdict_end(verdict, 0);
}

enum result run_main(struct app *app)
{
    struct verdict verdict;
    verdict_begin(&verdict, app);
    return run_with(app, &verdict,
                    (struct run){.gate = app_gate(app, &app->config),
                                 .fail_fast = app_has(app, FLAG_FAIL_FAST),
                                 .needs_times = verdict.record_folder != NULL});
}

/* It is no gate, so a benchmark over its limit is not a failure of the command. */
enum result why_main(struct app *app)
{
    struct verdict verdict;
    verdict_begin(&verdict, app);
    verdict.report.kind = REPORT_RUN;
    verdict.record_folder = NULL;
    struct run run = {.gate = app_gate(app, &app->config), .explains_all = true};
    run.gate.filter.patterns = app->flags.operands;
    return run_with(app, &verdict, run) == RESULT_ERROR ? RESULT_ERROR : RESULT_PASS;
}
