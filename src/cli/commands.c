#include "cli/commands.h"

#include "gate/suggest.h"
#include "util/escape.h"
#include "util/text.h"

#include <stdint.h>

const struct command_info command_table[COMMAND_COUNT] = {
    [COMMAND_CHECK] =
        {"check", check_main, "", 0, 0, "judge what `cargo bench` left (the default command)",
         "cargo bench && critgate\n"
         "critgate check --baseline main --regression-limit 20%\n"
         "critgate check --absolute-limit parse/json=250ms --output html=report.html"},
    [COMMAND_RUN] = {"run", run_main, " [-- CARGO ARGS]", 0, 0,
                     "build base and head, measure them in alternating rounds, and judge",
                     "critgate run\n"
                     "critgate run --base v1.2.0 --filter 'parse/*'\n"
                     "critgate run --shard 2/4 --output json=shard-2.json -- --features simd"},
    [COMMAND_WHY] = {"why", why_main, " NAME [-- CARGO ARGS]", 1, 1,
                     "profile one benchmark on base and head, and name the functions that grew",
                     "critgate why parse/json\n"
                     "critgate why parse/json --base v1.2.0 --output html=why.html"},
    [COMMAND_LINT] = {"lint", lint_main, "", 0, 0,
                      "review the config against the benchmarks' names",
                      "critgate lint\n"
                      "cargo bench -- --list | critgate lint --names -"},
    [COMMAND_INIT] = {"init", init_main, "", 0, 0, "write a starter critgate.yaml",
                      "critgate init"},
    [COMMAND_SWEEP] = {"sweep", sweep_main, " [-- CARGO ARGS]", 0, 0,
                       "measure many revisions, and show where a benchmark changed",
                       "critgate sweep --lookback 10\n"
                       "critgate sweep --range v1.0.0..main --bisect --filter parse/json\n"
                       "critgate sweep --tags --stats min,p50,p90 --output html=sweep.html"},
    [COMMAND_REPORT] = {"report", report_main, " FILE...", 1, SIZE_MAX,
                        "print, merge or judge again saved records",
                        "critgate report shard-*.json --format markdown\n"
                        "critgate report records/*.json --regression-limit 8%\n"
                        "critgate report today.json --config critgate.yaml"},
    [COMMAND_HISTORY] = {"history", history_main, " DIR", 1, 1,
                         "show trends, steps and drift over a folder of records",
                         "critgate history records --branch main --drift-limit 20%\n"
                         "critgate history records --stats p90 --output html=history.html"},
    [COMMAND_CALIBRATE] = {"calibrate", calibrate_main, " DIR", 1, 1,
                           "derive limits from the noise in a folder of records",
                           "critgate calibrate records > proposed.yaml"},
    [COMMAND_GENERATE] = {"generate", generate_main, " man|bash|zsh|fish", 1, 1,
                          "print the manual page, or a shell's completions",
                          "critgate generate fish > ~/.config/fish/completions/critgate.fish"},
};

static void print_overview(void)
{
    puts("critgate: a benchmark gate for Criterion\n\nUsage: critgate [COMMAND] "
         "[FLAGS]\n\nCommands:");
    for (size_t i = 0; i < COMMAND_COUNT; i++)
        printf("  %-10s %s\n", command_table[i].name, command_table[i].summary);
    puts("\nExit status: 0 passed, 1 failed, 2 could not judge.\n`critgate COMMAND --help` shows a "
         "command's flags.\n");
}

static void print_help(struct arena *arena, enum command_id command)
{
    const struct command_info *info = &command_table[command];
    printf("critgate %s: %s\n\nUsage: critgate %s [FLAGS]%s\n\nFlags:\n", info->name, info->summary,
           info->name, info->operands);
    for (enum flag flag = 0; flag < FLAG_COUNT; flag++) {
        const struct flag_info *row = &flag_table[flag];
        if (flag_applies(flag, command))
            printf("  %-27s %s\n",
                   arena_printf(arena, "%s %s", row->name, row->value ? row->value : ""),
                   row->help);
    }
    struct strings formats = command_formats(arena, command),
                   examples = text_lines(arena, info->examples);
    if (flag_applies(FLAG_FORMAT, command))
        printf("\nFormats: %s\n", strings_join(arena, &formats, ", "));
    printf("\nExamples:\n  %s\n", strings_join(arena, &examples, "\n  "));
}

static bool choose_command(struct app *app, const char *name)
{
    struct strings names = {0};
    for (app->flags.command = 0; app->flags.command < COMMAND_COUNT; app->flags.command++) {
        if (text_equal(name, command_table[app->flags.command].name))
            return true;
        PUSH(app->arena, &names, command_table[app->flags.command].name);
    }
    return fail(&app->errors, "there is no command %s%s", quoted(app->arena, name),
                suggest(app->arena, names, name));
}

static void check_operands(struct app *app)
{
    const struct command_info *info = &command_table[app->flags.command];
    const struct strings *operands = &app->flags.operands;
    if (operands->count < info->least_operands)
        fail(&app->errors, "usage: critgate %s [FLAGS]%s", info->name, info->operands);
    else if (operands->count > info->most_operands)
        fail(&app->errors, "unexpected argument %s\nusage: critgate %s [FLAGS]%s",
             quoted(app->arena, operands->items[info->most_operands]), info->name, info->operands);
}

static const char *take_word(struct strings *arguments)
{
    if (!arguments->count || *arguments->items[0] == '-')
        return NULL;
    arguments->count--;
    return *arguments->items++;
}

enum result commands_dispatch(struct arena *arena, const char *program, struct strings arguments)
{
    struct app app = {.arena = arena, .program = program, .errors.arena = arena};
    const char *name = take_word(&arguments);
    bool help = text_equal(name, "help");
    name = help ? take_word(&arguments) : name;
    if (name && !choose_command(&app, name))
        return app_finish(&app);
    flags_parse(arena, &app.flags, &arguments, &app.errors);
    if (help || app_has(&app, FLAG_HELP)) {
        if (!name)
            print_overview();
        print_help(arena, app.flags.command);
    } else if (app_has(&app, FLAG_VERSION)) {
        puts("critgate " CRITGATE_VERSION);
    } else {
        check_operands(&app);
        return command_table[app.flags.command].main(&app);
    }
    return app_finish(&app);
}
