#include "cli/measuring.h"

#include "engine/schedule.h"
#include "run/link_orders.h"
#include "util/clock.h"
#include "util/escape.h"
#include "util/number.h"
#include "util/path.h"

#include <math.h>

struct project measuring_project(const struct app *app, const struct output *output,
                                 const char *record_directory, struct errors *errors)
{
    struct project project = {.workspace = app->workspace,
                              .policy = &app->config.policy,
                              .commands = &app->config.commands,
                              .config_paths = app->config.files,
                              .raw_arguments = app->flags.passed,
                              .executable = path_of_program(app->arena, app->program)};
    for (size_t i = 0; i < output->files.count; i++)
        PUSH(app->arena, &project.output_paths, output->files.items[i].path);
    if (record_directory)
        PUSH(app->arena, &project.output_paths, record_directory);
    if (!project.executable)
        fail(errors, "critgate cannot find its own executable; start it by its path");
    for (size_t i = 0; i < app->flags.passed.count; i++) {
        const char *word = app->flags.passed.items[i];
        if (text_equal(word, "--"))
            fail(errors, "critgate gives the bench executables their flags itself; to choose "
                         "benchmarks, use --filter");
        else if (text_starts(word, "--target-dir") || text_starts(word, "--message-format") ||
                 text_equal(word, "--no-run"))
            fail(errors, "critgate sets cargo's %s itself", quoted(app->arena, word));
    }
    return project;
}

uint64_t measuring_seed(const struct app *app, struct errors *errors)
{
    return flag_count(&app->flags, FLAG_SEED, 0, (size_t)fmod(clock_now_s() * 1e6, 1e6), errors);
}

static const char *shell_line(struct arena *arena, const struct strings *words)
{
    struct strings quoted_words = {0};
    for (size_t i = 0; i < words->count; i++)
        PUSH(arena, &quoted_words, shell_word(arena, words->items[i]));
    return strings_join(arena, &quoted_words, " ");
}

static void print_step(struct arena *arena, const char *label, const char *text)
{
    printf("    %s%s\n", label, escape_text(arena, ESCAPE_LOG, text));
}

void measuring_print_revision(struct arena *arena, const struct project *project, const char *role,
                              const struct revision *revision)
{
    struct errors checked_already = {.arena = arena};
    printf("%s: %s\n", role, escape_text(arena, ESCAPE_LOG, revision_text(arena, revision)));
    if (project->manifest)
        print_step(arena, "build: ",
                   text_trim(arena, arena_printf(arena, "cargo bench, for each Criterion target %s",
                                                 shell_line(arena, &project->raw_arguments))));
    for (size_t i = 0; i < project->commands->count; i++) {
        const struct command *command = &project->commands->items[i];
        struct variables variables =
            command_variables(arena, command, "CHECKOUT", revision->commit);
        struct strings words = {0}, values = {0};
        const char *script;
        if (command->build.text &&
            template_script(arena, command->build, &variables, &script, &values, &checked_already))
            print_step(arena, "build: ",
                       values.count ? arena_printf(arena, "export %s; %s",
                                                   shell_line(arena, &values), script)
                                    : script);
        template_words(arena, command->run, &variables, &words, &checked_already);
        print_step(arena, "run:   ", shell_line(arena, &words));
    }
}

void measuring_print_settings(struct arena *arena, const struct project *project)
{
    struct schedule schedule = schedule_from_policy(project->policy);
    struct strings alignment = project_list_flags(arena, project);
    if (project->manifest)
        printf("added rustflags: %s\nlink orders: up to %zu\n",
               alignment.count ? strings_join(arena, &alignment, " ") : "none",
               link_orders_get_limit(project->policy));
    printf("rounds: %zu to %zu for each benchmark; long sample: %s; budget: %s; timeout: %s\n",
           schedule.min_rounds, schedule.max_rounds, number_time(schedule.window_s * 1e9).text,
           isinf(schedule.budget_s) ? "none" : number_span(schedule.budget_s).text,
           number_span(schedule.timeout_s).text);
}
