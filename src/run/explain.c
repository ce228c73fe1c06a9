#include "run/explain.h"

#include "harness/launch.h"
#include "profile/profile.h"
#include "profile/source.h"
#include "run/side.h"
#include "util/clock.h"
#include "util/escape.h"
#include "util/path.h"
#include "util/progress.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const double whole_budget_s = 15;

struct pair {
    const struct program *earlier, *later;
};

static const char *file_on(struct arena *arena, const struct program *program, const char *file)
{
    const char *path = path_join(arena, program->side->checkout.root, file);
    return file_exists(path) ? path : "/dev/null";
}

/* A hunk's header is "@@ -OLD +FIRST,COUNT @@", where a count of 1 goes unsaid. */
static struct line_ranges changed_lines(struct arena *arena, void *context, const char *file)
{
    const struct pair *pair = context;
    struct line_ranges ranges = {0};
    struct outcome diff =
        git_run(arena, "/",
                STRINGS("diff", "--no-index", "--no-ext-diff", "--no-color", "--unified=0",
                        "--inter-hunk-context=0", "--", file_on(arena, pair->earlier, file),
                        file_on(arena, pair->later, file)),
                NULL);
    for (const char *at = diff.output; (at = strstr(at, "\n@@ -")) && (at = strchr(at, '+'));) {
        char *rest;
        long first = strtol(at + 1, &rest, 10),
             count = *rest == ',' ? strtol(rest + 1, NULL, 10) : 1;
        PUSH(arena, &ranges, (struct line_range){(int)first, (int)count});
    }
    return ranges;
}

static struct profile_side create_profile_side(struct arena *arena,
                                               const struct benchmark_side *side, double ns)
{
    struct program *program = side->program;
    return (struct profile_side){
        .process = launch_create_loop_process(arena, program, side->listed,
                                              program->has_driver ? NULL : PROFILE_TIME),
        .executable = program->path,
        .root = program->side->checkout.root,
        .ns = ns};
}

struct explanation explain_benchmark(struct arena *arena, const struct benchmark_side *earlier,
                                     const struct benchmark_side *later,
                                     const struct reading *reading)
{
    struct pair pair = {earlier->program, later->program};
    const char *obstacle =
        earlier->program->command || later->program->command
            ? "only Criterion benchmarks are profiled"
        : !later->program->side ? "executables that were built elsewhere have no sources to compare"
        : reading->unit ? "it counts something other than time, which a profile does not show"
                        : profile_unavailable();
    if (obstacle)
        return (struct explanation){.base_ns = NAN, .head_ns = NAN, .why_none = obstacle};
    struct profile_request request = {
        .base = create_profile_side(arena, earlier, reading->baseline.estimate),
        .head = create_profile_side(arena, later, reading->value.estimate),
        .noise_percent = (reading->change_percent.upper - reading->change_percent.lower) / 2,
        .changed_lines = changed_lines,
        .context = &pair};
    return profile_explain(arena, &request);
}

/* How to loop a benchmark afterwards, under a profiler of the user's own. */
static const char *looping_note(struct arena *arena, const struct benchmark_side *side)
{
    const struct program *program = side->program;
    struct process process = launch_create_loop_process(arena, side->program, side->listed, "10");
    struct strings words = {0};
    const char *executable = path_word(arena, program->path);
    for (size_t i = 0; i < process.arguments.count; i++)
        PUSH(arena, &words,
             process.arguments.items[i] == program->path
                 ? executable
                 : shell_word(arena, process.arguments.items[i]));
    return arena_printf(arena, "the executable of %s is %s\ncd %s && %s", program->side_label,
                        executable, path_word(arena, process.folder),
                        strings_join(arena, &words, " "));
}

void explain_failures(struct arena *arena, struct report *report,
                      const struct benchmarks *benchmarks, struct comparisons *comparisons,
                      bool all)
{
    const struct row **rows = report_worst_first(arena, report);
    double end_s = clock_steady_s() + whole_budget_s - PROFILE_BUDGET_S;
    for (size_t i = 0; i < report->rows.count && clock_steady_s() < end_s && !process_interrupted();
         i++) {
        size_t at = (size_t)(rows[i]->comparison - comparisons->items);
        const struct benchmark *benchmark = &benchmarks->items[at];
        if (comparisons->items[at].evidence != EVIDENCE_COMPARED || !(all || rows[i]->regressed))
            continue;
        struct explanation *explanation = NEW(arena, struct explanation, 1);
        progress_update("profiling %s", benchmark->name);
        *explanation = explain_benchmark(arena, &benchmark->sides[BASE], &benchmark->sides[HEAD],
                                         row_reading(rows[i]));
        comparisons->items[at].explanation = explanation;
        for (size_t s = 0; all && s < RUN_SIDES && benchmark->sides[s].program->side &&
                           !benchmark->sides[s].program->command;
             s++)
            PUSH(arena, &report->notes, looping_note(arena, &benchmark->sides[s]));
    }
    progress_clear();
}
