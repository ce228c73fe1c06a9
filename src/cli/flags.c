#include "cli/flags.h"

#include "config/settings.h"
#include "gate/suggest.h"
#include "util/escape.h"
#include "util/text.h"

#include <string.h>

enum {
    CHECK = 1 << COMMAND_CHECK,
    RUN = 1 << COMMAND_RUN,
    WHY = 1 << COMMAND_WHY,
    LINT = 1 << COMMAND_LINT,
    INIT = 1 << COMMAND_INIT,
    SWEEP = 1 << COMMAND_SWEEP,
    REPORT = 1 << COMMAND_REPORT,
    HISTORY = 1 << COMMAND_HISTORY,
    CALIBRATE = 1 << COMMAND_CALIBRATE,
    ALL = (1 << COMMAND_COUNT) - 1,
    JUDGING = CHECK | RUN | REPORT,
    MEASURING = RUN | WHY | SWEEP,
    PRINTING = JUDGING | WHY | LINT | SWEEP | HISTORY,
};
#define NO_KEY KEY_COUNT

const struct flag_info flag_table[FLAG_COUNT] = {
    [FLAG_DIR] = {"--dir", "DIR", CHECK | LINT | INIT, NO_KEY,
                  "the result tree, taken as current; - reads cargo-criterion's JSON messages"},
    [FLAG_BASELINE] =
        {"--baseline", "NAME|FILE|DIR", CHECK, NO_KEY,
         "compare with a saved baseline, a result tree, a critcmp export, or records"},
    [FLAG_HEAD_NAME] = {"--head", "NAME", CHECK, NO_KEY,
                        "judge this saved baseline instead of the latest run"},
    [FLAG_ALLOW_OTHER_CPU] = {"--allow-other-cpu", NULL, CHECK, NO_KEY,
                              "compare with a record from another CPU model"},
    [FLAG_THREADS] = {"--threads", "N", CHECK | LINT, NO_KEY,
                      "read the tree with this many threads (default: by its size)"},
    [FLAG_NAMES] = {"--names", "FILE", LINT | INIT, NO_KEY,
                    "names from `cargo bench -- --list`, or one a line; - is standard input"},
    [FLAG_SYNTAX_ONLY] = {"--syntax-only", NULL, LINT, NO_KEY,
                          "check the config without any benchmark names"},
    [FLAG_BASE] = {"--base", "REV", RUN | WHY, NO_KEY,
                   "the revision to compare with (default: from the job's event, or the trunk)"},
    [FLAG_CONFIG_BASE] = {"--base", "REV", LINT, NO_KEY,
                          "list the settings that differ from this revision's config"},
    [FLAG_HEAD] = {"--head", "REV", RUN | WHY, NO_KEY,
                   "the revision to judge (default: the working tree)"},
    [FLAG_BASE_EXE] = {"--base-exe", "FILE", RUN, NO_KEY,
                       "the base's bench executable, built elsewhere; repeatable"},
    [FLAG_HEAD_EXE] = {"--head-exe", "FILE", RUN, NO_KEY,
                       "the head's bench executable, built elsewhere; repeatable"},
    [FLAG_SHARD] = {"--shard", "I/N", RUN, NO_KEY, "measure part I of N, counting from 1"},
    [FLAG_FAIL_FAST] = {"--fail-fast", NULL, RUN, NO_KEY, "stop at the first benchmark that fails"},
    [FLAG_RANGE] = {"--range", "A..B", SWEEP, NO_KEY, "A, and each commit after it up to B"},
    [FLAG_LOOKBACK] = {"--lookback", "N", SWEEP, NO_KEY,
                       "HEAD and the N commits before it (the default, with 10)"},
    [FLAG_TRUNK_BACK] = {"--trunk-back", "N", SWEEP, NO_KEY,
                         "the trunk and the N commits before it"},
    [FLAG_TAGS] = {"--tags", NULL, SWEEP, NO_KEY, "every tag, in version order"},
    [FLAG_COMMITS] = {"--commits", "A,B,C", SWEEP, NO_KEY, "these commits"},
    [FLAG_BISECT] = {"--bisect", NULL, SWEEP, NO_KEY,
                     "build only the commits that close in on the largest step"},
    [FLAG_MIN_STEP] = {"--min-step", "PCT", SWEEP, NO_KEY,
                       "report steps that are surely larger than this (default: 3%)"},
    [FLAG_BENCHES_FROM] = {"--benches-from", "REV", SWEEP, NO_KEY,
                           "run this revision's benches on every revision's library"},
    [FLAG_BRANCH] = {"--branch", "NAME", HISTORY | CALIBRATE, NO_KEY,
                     "use only this branch's records"},
    [FLAG_SOURCE] = {"--source", "check|run", HISTORY | CALIBRATE, NO_KEY,
                     "use only this command's records"},
    [FLAG_CPU] = {"--cpu", "TEXT", HISTORY | CALIBRATE, NO_KEY,
                  "use only records whose CPU model has this text"},
    [FLAG_STATS] = {"--stats", "LIST", SWEEP | HISTORY, NO_KEY,
                    "the columns, from min, avg, median, max and any pN, such as p90"},
    [FLAG_CONFIG] =
        {"--config", "FILE", PRINTING | CALIBRATE, NO_KEY,
         "the config (default: critgate.yaml, else config.yaml; for report, each record's own)"},
    [FLAG_REGRESSION_LIMIT] = {"--regression-limit", "PCT", JUDGING | LINT, KEY_REGRESSION_LIMIT,
                               "the default relative limit, such as 5%"},
    [FLAG_ABSOLUTE_LIMIT] = {"--absolute-limit", "NAME=TIME", JUDGING | LINT, NO_KEY,
                             "a limit on one benchmark's time; repeatable"},
    [FLAG_DRIFT_LIMIT] = {"--drift-limit", "PCT", HISTORY, KEY_DRIFT_LIMIT,
                          "fail when a benchmark has slowed this much in all"},
    [FLAG_STATISTIC] = {"--statistic", "mean|median", JUDGING | SWEEP, KEY_STATISTIC,
                        "which figure of the samples to compare"},
    [FLAG_FILTER] = {"--filter", "PATTERN", JUDGING | SWEEP | HISTORY, NO_KEY,
                     "only these benchmarks; * matches any text; repeatable"},
    [FLAG_FAIL_ON] = {"--fail-on", "LIST", JUDGING, KEY_FAIL_ON,
                      "also fail on any of stale, uncompared, inconclusive"},
    [FLAG_ALLOW_NO_BASELINE] = {"--allow-no-baseline", NULL, CHECK | RUN, NO_KEY,
                                "let a first run pass with nothing to compare with"},
    [FLAG_TRUNK] = {"--trunk", "REV", MEASURING, KEY_TRUNK,
                    "the trunk (default: origin/HEAD, main or master)"},
    [FLAG_MIN_ROUNDS] = {"--min-rounds", "N", MEASURING, KEY_MIN_ROUNDS,
                         "rounds before a benchmark may stop (default and least: 4)"},
    [FLAG_MAX_ROUNDS] = {"--max-rounds", "N", MEASURING, KEY_MAX_ROUNDS,
                         "rounds after which it is undecided (default: 1000)"},
    [FLAG_BUDGET] = {"--budget", "TIME", MEASURING, KEY_BUDGET,
                     "stop measuring after this long, such as 10m"},
    [FLAG_TIMEOUT] = {"--timeout", "TIME", MEASURING, KEY_TIMEOUT,
                      "a process that takes longer has hung (default: 5m)"},
    [FLAG_WINDOW] = {"--window", "TIME", MEASURING, KEY_WINDOW,
                     "a long sample, and so the rarest cost that is seen (default: 100ms)"},
    [FLAG_PRECISION] = {"--precision", "PCT", MEASURING, KEY_PRECISION,
                        "go on until the interval's half-width is this small"},
    [FLAG_LAYOUTS] = {"--layouts", "N", MEASURING, KEY_LAYOUTS,
                      "the most link orders for each side (default: 32)"},
    [FLAG_NO_ALIGN] = {"--no-align", NULL, MEASURING, NO_KEY,
                       "build without aligned code or changes to codegen units"},
    [FLAG_SEED] = {"--seed", "N", MEASURING, NO_KEY, "fixes the order of the rounds"},
    [FLAG_VAR] = {"--var", "NAME=VALUE", MEASURING | LINT, NO_KEY,
                  "set a command's variable; repeatable"},
    [FLAG_DRY_RUN] = {"--dry-run", NULL, MEASURING, NO_KEY, "show the plan, and build nothing"},
    [FLAG_FORMAT] = {"--format", "FORMAT", PRINTING, NO_KEY,
                     "for standard output (default: table on a terminal, else plain)"},
    [FLAG_OUTPUT] = {"--output", "FORMAT=FILE", PRINTING, NO_KEY, "also write a file; repeatable"},
    [FLAG_RECORD] = {"--record", "DIR", CHECK | RUN, KEY_RECORD,
                     "save the report there as a new record"},
    [FLAG_COLOR] = {"--color", "auto|always|never", PRINTING, NO_KEY,
                    "auto is on a terminal, unless NO_COLOR is set"},
    [FLAG_ALL_ROWS] = {"--all-rows", NULL, JUDGING, NO_KEY,
                       "do not fold the passing rows of a long table"},
    [FLAG_NO_SUMMARY] = {"--no-summary", NULL, JUDGING | SWEEP | HISTORY, NO_KEY,
                         "do not append to GITHUB_STEP_SUMMARY"},
    [FLAG_HELP] = {"--help", NULL, ALL, NO_KEY, "show this help"},
    [FLAG_VERSION] = {"--version", NULL, ALL, NO_KEY, "show the version"},
};

enum document_kind command_document(enum command_id command)
{
    if (command == COMMAND_SWEEP || command == COMMAND_HISTORY)
        return DOCUMENT_TRENDS;
    return command == COMMAND_LINT ? DOCUMENT_LINT : DOCUMENT_REPORT;
}

struct strings command_formats(struct arena *arena, enum command_id command)
{
    struct strings all = format_names(arena, command_document(command)), accepted = {0};
    /* Only measuring samples stacks, and only its records keep them. */
    bool has_stacks = 1U << command & (MEASURING | REPORT);
    for (size_t i = 0; i < all.count; i++)
        if (has_stacks || !text_equal(all.items[i], "folded"))
            PUSH(arena, &accepted, all.items[i]);
    return accepted;
}

bool flag_applies(enum flag flag, enum command_id command)
{
    return flag_table[flag].commands >> command & 1U;
}

bool flag_given(const struct flags *flags, enum flag flag)
{
    return flags->values[flag].count > 0;
}

const char *flag_value(const struct flags *flags, enum flag flag)
{
    const struct strings *values = &flags->values[flag];
    return values->count ? values->items[values->count - 1] : NULL;
}

struct origin flag_origin(enum flag flag)
{
    return (struct origin){flag_table[flag].name, 0};
}

size_t flag_count(const struct flags *flags, enum flag flag, size_t least, size_t unset,
                  struct errors *errors)
{
    const char *text = flag_value(flags, flag);
    double count;
    if (!text || !count_parse("", text, flag_origin(flag), &count, errors))
        return unset;
    if (count < (double)least)
        fail_at(errors, flag_origin(flag), "must be at least %zu", least);
    return (size_t)count;
}

static enum flag flag_named(struct arena *arena, enum command_id command, const char *name,
                            struct errors *errors)
{
    struct strings known = {0};
    name = text_equal(name, "-h") ? "--help" : text_equal(name, "-V") ? "--version" : name;
    for (enum flag flag = 0; flag < FLAG_COUNT; flag++) {
        if (flag_applies(flag, command) && text_equal(name, flag_table[flag].name))
            return flag;
        if (flag_applies(flag, command))
            PUSH(arena, &known, flag_table[flag].name);
    }
    fail(errors, "this command has no flag %s%s", quoted(arena, name), suggest(arena, known, name));
    return FLAG_COUNT;
}

/* A value such as a|b|c, in lower case, is a choice. */
static bool check_value(struct arena *arena, const struct flag_info *info, const char *value,
                        struct errors *errors)
{
    struct origin origin = {info->name, 0};
    if (!info->value)
        return !value || fail_at(errors, origin, "takes no value");
    if (!value || !*value)
        return fail_at(errors, origin, "needs a value: %s %s", info->name, info->value);
    struct strings choices = text_split(arena, info->value, strlen(info->value), '|');
    return *info->value < 'a' || strings_contain(&choices, value) ||
           fail_at(errors, origin, "%s is not %s", error_quote(errors, value),
                   list_words(arena, &choices, 3, "or"));
}

void flags_parse(struct arena *arena, struct flags *flags, const struct strings *arguments,
                 struct errors *errors)
{
    bool after_dashes = false, passes_on = 1U << flags->command & MEASURING;
    for (size_t i = 0; i < arguments->count; i++) {
        const char *word = arguments->items[i];
        if (after_dashes || word[0] != '-' || !word[1]) {
            struct strings *list = after_dashes && passes_on ? &flags->passed : &flags->operands;
            PUSH(arena, list, word);
            continue;
        }
        if (text_equal(word, "--")) {
            after_dashes = true;
            continue;
        }
        size_t length = strcspn(word, "=");
        enum flag flag =
            flag_named(arena, flags->command, arena_slice(arena, word, length), errors);
        const char *value = word[length] ? word + length + 1 : NULL;
        bool has_next = i + 1 < arguments->count && !text_starts(arguments->items[i + 1], "--");
        if (!value && has_next && (flag == FLAG_COUNT || flag_table[flag].value))
            value = arguments->items[++i];
        if (flag != FLAG_COUNT && check_value(arena, &flag_table[flag], value, errors))
            PUSH(arena, &flags->values[flag], value ? value : "");
    }
}
