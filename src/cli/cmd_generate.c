/* critgate generate: the manual page and completions, from the tables of commands and flags. */
#include "cli/commands.h"

#include "gate/suggest.h"
#include "util/escape.h"
#include "util/text.h"

#include <string.h>

static void print_roff(const char *before, const char *text, const char *after)
{
    fputs(before, stdout);
    for (; *text; text++)
        if (*text == '-' || *text == '\'' || *text == '`')
            fputs(*text == '-' ? "\\-" : *text == '`' ? "\\(ga" : "\\(aq", stdout);
        else
            putchar(*text);
    fputs(after, stdout);
}

static void print_man_command(struct arena *arena, enum command_id command)
{
    const struct command_info *info = &command_table[command];
    struct strings formats = command_formats(arena, command),
                   examples = text_lines(arena, info->examples);
    printf(".SS critgate %s [FLAGS]", info->name);
    print_roff("", info->operands, "\n");
    print_roff("", info->summary, "\n");
    for (enum flag flag = 0; flag < FLAG_HELP; flag++) {
        const struct flag_info *row = &flag_table[flag];
        if (!flag_applies(flag, command))
            continue;
        print_roff(".TP\n\\fB", row->name, "\\fR");
        print_roff(row->value ? " \\fI" : "", row->value ? row->value : "", "\\fR\n");
        print_roff("", row->help, "\n");
        if (flag == FLAG_FORMAT)
            print_roff(".br\n", strings_join(arena, &formats, ",\n"), "\n");
    }
    print_roff(".PP\nExamples:\n.RS\n.nf\n", strings_join(arena, &examples, "\n"), "\n.fi\n.RE\n");
}

static void print_man(struct arena *arena)
{
    puts(".TH CRITGATE 1 " CRITGATE_DATE " \"critgate " CRITGATE_VERSION "\"\n"
         ".SH NAME\ncritgate \\- a benchmark gate for Criterion\n"
         ".SH SYNOPSIS\n\\fBcritgate\\fR [\\fICOMMAND\\fR] [\\fIFLAGS\\fR]\n"
         ".SH DESCRIPTION\n"
         "A benchmark fails when the lower bound of its change is above a limit,\n"
         "or when its time is above an absolute one.\n"
         "A limit that names no benchmark is an error.\n"
         "Every command takes \\fB\\-\\-help\\fR and \\fB\\-\\-version\\fR.\n"
         ".SH COMMANDS");
    for (enum command_id command = 0; command < COMMAND_COUNT; command++)
        print_man_command(arena, command);
    puts(".SH ENVIRONMENT\n"
         ".TP\n\\fBCRITERION_HOME\\fR, \\fBCARGO_TARGET_DIR\\fR\nWhere the results are, as "
         "Criterion reads them.\n"
         ".TP\n.B GITHUB_STEP_SUMMARY\nA file to append the Markdown report to.\n"
         ".TP\n\\fBNO_COLOR\\fR, \\fBCOLUMNS\\fR\nTurn colour off, and set the table's width.\n"
         ".SH FILES\n"
         ".TP\n\\fIcritgate.yaml\\fR, else \\fIconfig.yaml\\fR\nThe limits, looked for from the "
         "current folder up to the workspace's root.\n"
         ".TP\n.I critgate.local.yaml\nA layer over that file.\n"
         ".TP\n.I target/critgate\nBuilds; safe to delete.\n"
         ".TP\n.I ~/.cache/critgate\nCheckouts, or under XDG_CACHE_HOME; safe to delete.\n"
         ".SH EXIT STATUS\n"
         ".TP\n.B 0\nJudged, and nothing failed.\n"
         ".TP\n.B 1\nA benchmark broke a limit, or has a status listed in \\fBfail_on\\fR.\n"
         ".TP\n.B 2\nCould not judge.");
}

/* What a flag's value can be, with spaces between; "" if it is not a choice. */
static const char *choices_of(struct arena *arena, enum flag flag, enum command_id command)
{
    const char *value = flag_table[flag].value;
    struct strings choices = {0};
    if (flag == FLAG_FORMAT)
        choices = command_formats(arena, command);
    else if (flag == FLAG_FAIL_ON)
        return "stale uncompared inconclusive";
    else if (value && *value >= 'a')
        choices = text_split(arena, value, strlen(value), '|');
    return strings_join(arena, &choices, " ");
}

static bool takes_path(enum flag flag)
{
    const char *value = flag_table[flag].value;
    return value && (strstr(value, "FILE") || strstr(value, "DIR"));
}

static const char *command_names(struct arena *arena)
{
    struct strings names = {0};
    for (size_t i = 0; i < COMMAND_COUNT; i++)
        PUSH(arena, &names, command_table[i].name);
    return strings_join(arena, &names, " ");
}

static void print_bash(struct arena *arena)
{
    puts("_critgate() {\n    local word=${COMP_WORDS[COMP_CWORD]} command=${COMP_WORDS[1]} words=\n"
         "    [[ $command == -* ]] && command=check\n    case $command:${COMP_WORDS[COMP_CWORD - "
         "1]}:$word in");
    for (enum command_id command = 0; command < COMMAND_COUNT; command++) {
        struct strings names = {0};
        for (enum flag flag = 0; flag < FLAG_COUNT; flag++) {
            const char *choices = choices_of(arena, flag, command);
            if (flag_applies(flag, command))
                PUSH(arena, &names, flag_table[flag].name);
            if (flag_applies(flag, command) && *choices)
                printf("    %s:%s:*) words='%s' ;;\n", command_table[command].name,
                       flag_table[flag].name, choices);
        }
        printf("    %s:*:-*) words='%s' ;;\n", command_table[command].name,
               strings_join(arena, &names, " "));
    }
    printf(
        "    *) ((COMP_CWORD == 1)) && words='%s' ;;\n    esac\n"
        "    read -r -d '' -a COMPREPLY < <(compgen -W \"$words\" -- \"$word\")\n    return 0\n}\n"
        "complete -o default -F _critgate critgate\n",
        command_names(arena));
}

static void print_zsh(struct arena *arena)
{
    puts("#compdef critgate\nlocal command=check\nif ((CURRENT == 2)) && [[ $words[2] != -* ]]; "
         "then\n    local -a names=(");
    for (size_t i = 0; i < COMMAND_COUNT; i++)
        printf("        %s\n", shell_word(arena, arena_printf(arena, "%s:%s", command_table[i].name,
                                                              command_table[i].summary)));
    puts("    )\n    _describe command names\n    return\nelif [[ $words[2] != -* ]]; then\n"
         "    command=$words[2]\n    shift words\n    ((CURRENT--))\nfi\ncase $command in");
    for (enum command_id command = 0; command < COMMAND_COUNT; command++) {
        printf("%s) _arguments", command_table[command].name);
        for (enum flag flag = 0; flag < FLAG_COUNT; flag++) {
            const struct flag_info *row = &flag_table[flag];
            const char *choices = choices_of(arena, flag, command);
            const char *action = *choices           ? arena_printf(arena, "(%s)", choices)
                                 : takes_path(flag) ? "_files"
                                                    : " ";
            const char *value = row->value ? arena_printf(arena, ":%s:%s", row->value, action) : "";
            if (flag_applies(flag, command))
                printf(" \\\n    %s", shell_word(arena, arena_printf(arena, "*%s[%s]%s", row->name,
                                                                     row->help, value)));
        }
        puts(command_table[command].most_operands ? " '*:file:_files' ;;" : " ;;");
    }
    puts("esac");
}

static void print_fish(struct arena *arena)
{
    for (enum command_id command = 0; command < COMMAND_COUNT; command++) {
        const struct command_info *info = &command_table[command];
        printf("complete -c critgate -n __fish_use_subcommand -f -a %s -d %s\n", info->name,
               shell_word(arena, info->summary));
        for (enum flag flag = 0; flag < FLAG_COUNT; flag++) {
            const struct flag_info *row = &flag_table[flag];
            if (flag_applies(flag, command))
                printf("complete -c critgate -n '__fish_seen_subcommand_from %s%s' -l %s%s -a '%s' "
                       "-d %s\n",
                       info->name, command == COMMAND_CHECK ? "; or __fish_use_subcommand" : "",
                       row->name + 2,
                       takes_path(flag) ? " -r"
                       : row->value     ? " -x"
                                        : "",
                       choices_of(arena, flag, command), shell_word(arena, row->help));
        }
    }
}

enum result generate_main(struct app *app)
{
    static void (*const printers[])(struct arena *) = {print_man, print_bash, print_zsh,
                                                       print_fish};
    struct strings kinds = STRINGS("man", "bash", "zsh", "fish");
    if (app->errors.count)
        return app_finish(app);
    const char *kind = app->flags.operands.items[0];
    size_t at = strings_find(&kinds, kind);
    if (at < COUNT_OF(printers))
        printers[at](app->arena);
    else
        fail(&app->errors, "cannot generate %s%s", quoted(app->arena, kind),
             suggest(app->arena, kinds, kind));
    return app_finish(app);
}
