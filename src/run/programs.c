#include "run/programs.h"

#include "cargo/wrappers.h"
#include "harness/command.h"
#include "harness/criterion.h"
#include "util/path.h"

#include <unistd.h>

static bool add(struct arena *arena, struct program program, const struct policy *policy,
                struct programs *programs, struct errors *errors)
{
    struct program *kept = NEW(arena, struct program, 1);
    *kept = program;
    if (!kept->harness->list(arena, kept, schedule_from_policy(policy).timeout_s, errors))
        return false;
    PUSH(arena, programs, kept);
    return true;
}

static bool can_run(struct arena *arena, const struct project *project, struct process command)
{
    command.discard_output = true;
    command.leaves_nothing = true;
    command.timeout_s = schedule_from_policy(project->policy).timeout_s;
    return !process_run(arena, &command).flaw;
}

static bool add_command(struct arena *arena, const struct project *project, const struct side *side,
                        const struct command *command, struct programs *programs,
                        struct errors *errors)
{
    struct variables variables =
        command_variables(arena, command, side->checkout.root, side->revision->commit);
    struct program program = {
        .harness = &command_harness,
        .label = "command",
        .side_label = side->label,
        .side = side,
        .process = side_create_command_process(arena, project, side),
        .path = wrapper_create(arena, path_join(arena, project->cache.build_root, "wrappers"),
                               project->executable, COMMAND_TIMER, errors),
        .command = command};
    if (!program.path ||
        !template_words(arena, command->run, &variables, &program.process.arguments, errors))
        return false;
    /* A new command may need a file or a flag that this revision lacks. */
    if (strings_contain(&side->unbuilt_commands, command->name) ||
        (strings_contain(&side->new_commands, command->name) &&
         !can_run(arena, project, program.process)))
        return true;
    return add(arena, program, project->policy, programs, errors);
}

bool programs_of_side(struct arena *arena, const struct project *project, const struct side *side,
                      bool with_commands, struct programs *programs, struct errors *errors)
{
    bool ok = true;
    for (size_t i = 0; i < side->benches.executables.count; i++) {
        const struct executable *executable = &side->benches.executables.items[i];
        struct program program = {.harness = &criterion_harness,
                                  .label = executable->target->label,
                                  .side_label = side->label,
                                  .side = side,
                                  .process =
                                      side_create_bench_process(arena, project, side, executable),
                                  .path = executable->path};
        ok &= add(arena, program, project->policy, programs, errors);
    }
    for (size_t i = 0; with_commands && i < project->commands->count; i++)
        ok &= add_command(arena, project, side, &project->commands->items[i], programs, errors);
    return ok;
}

bool programs_adopt(struct arena *arena, const char *side_label, const struct strings *executables,
                    const struct policy *policy, struct programs *programs, struct errors *errors)
{
    const char *here = path_real(arena, ".");
    for (size_t i = 0; i < executables->count; i++) {
        struct program program = {&criterion_harness, arena_printf(arena, "executable %zu", i + 1),
                                  .side_label = side_label};
        if (access(executables->items[i], X_OK) != 0)
            return fail_on_path(errors, "run", executables->items[i]);
        program.path = path_join(arena, here ? here : ".", executables->items[i]);
        if (!add(arena, program, policy, programs, errors))
            return false;
    }
    return true;
}

static bool has_match(struct arena *arena, const struct program *program,
                      const struct filter *filter)
{
    for (size_t i = 0; i < program->benchmarks.count; i++) {
        const char *name = program->benchmarks.items[i].name;
        if (filter_matches(filter, arena_printf(arena, "%s (%s)", name, program->label), name))
            return true;
    }
    return false;
}

struct strings programs_unneeded(struct arena *arena, const struct programs *programs,
                                 const struct filter *filter)
{
    struct strings labels = {0};
    for (size_t f = 0; f < filter->patterns.count; f++) {
        bool matched = false;
        for (size_t p = 0; p < programs->count; p++)
            matched |= has_match(arena, programs->items[p],
                                 &(struct filter){STRINGS(filter->patterns.items[f])});
        if (!matched)
            return labels;
    }
    for (size_t p = 0; filter->patterns.count && p < programs->count; p++)
        if (!programs->items[p]->command && !has_match(arena, programs->items[p], filter))
            PUSH(arena, &labels, programs->items[p]->label);
    return labels;
}
