/* The config back to YAML. */
#include "config/config.h"

#include "util/escape.h"
#include "util/map.h"
#include "util/path.h"
#include "util/text.h"

#include <string.h>

static void write_word(FILE *out, const char *word)
{
    static const char bare[] = "abcdefghijklmnopqrstuvwxyz0123456789%._-";
    if (*word && *word != '%' && *word != '-' && !word[strspn(word, bare)] &&
        !text_equal(word, "null"))
        fputs(word, out);
    else
        escape_write(out, ESCAPE_YAML, word);
}

static void write_setting(FILE *out, const char *indent, enum key key,
                          const struct setting *setting)
{
    bool waiver = key_table[key].type == VALUE_WAIVER, list = value_is_list(key_table[key].type);
    fprintf(out, "%s%s: %s", indent, key_table[key].name, waiver ? "{" : list ? "[" : "");
    for (size_t i = 0; i < setting->words.count; i++) {
        fputs(i ? ", " : "", out);
        if (waiver)
            fprintf(out, "%s: ", waiver_part_names[i]);
        if (setting->is_quoted)
            escape_write(out, ESCAPE_YAML, setting->words.items[i]);
        else
            write_word(out, setting->words.items[i]);
    }
    fprintf(out, "%s\n", waiver ? "}" : list ? "]" : "");
}

static void write_scope(FILE *out, const struct policy *policy, enum scope scope)
{
    const char *heading = scope == SCOPE_RUN ? "run:\n" : "";
    for (enum key key = 0; key < KEY_COUNT; key++)
        if (policy->top[key] && key_table[key].scopes & scope) {
            fputs(heading, out);
            heading = "";
            write_setting(out, scope == SCOPE_RUN ? "  " : "", key, policy->top[key]);
        }
}

static void write_rule(FILE *out, const struct rule *rule, const char *comment)
{
    if (comment)
        fprintf(out, "  # %s\n", comment);
    escape_yaml_key(out, 2, rule->pattern);
    for (enum key key = 0; key < LIMIT_KEY_COUNT; key++)
        if (rule->limits.of[key])
            write_setting(out, "    ", key, rule->limits.of[key]);
}

/* Return pattern with stars added until used_patterns lacks it. Its matches and rank stay. */
static const char *make_unique_pattern(struct arena *arena, struct map *used_patterns,
                                       const char *pattern)
{
    while (!map_add(arena, used_patterns, pattern)) {
        int prefix_length = (int)strcspn(pattern, "*");
        pattern = arena_printf(arena, "%.*s*%s", prefix_length, pattern, pattern + prefix_length);
    }
    return pattern;
}

/* A pattern may be in several layers, and a file takes it once, at its last position. Moving the
 * earlier keys past another pattern of the same rank would change which wins their tie, so there
 * the later rule is spelled differently instead. */
static void write_rules(FILE *out, const struct policy *policy, const struct map *comments)
{
    struct arena scratch = {0};
    struct map latest = {0}, last_of_rank = {0}, used_patterns = {0};
    struct rule *joined = NEW(&scratch, struct rule, policy->rules.count);
    for (size_t i = 0; i < policy->rules.count; i++)
        map_add(&scratch, &used_patterns, policy->rules.items[i].pattern);
    for (size_t i = 0; i < policy->rules.count; i++) {
        joined[i] = policy->rules.items[i];
        const struct rule *earlier = map_get(&latest, joined[i].pattern);
        if (strchr(joined[i].pattern, '*')) {
            const char *rank = arena_printf(&scratch, "%zu", pattern_rank(joined[i].pattern));
            if (earlier && earlier != map_get(&last_of_rank, rank)) {
                joined[i].pattern =
                    make_unique_pattern(&scratch, &used_patterns, joined[i].pattern);
                earlier = NULL;
            }
            *map_at(&scratch, &last_of_rank, rank) = &joined[i];
        }
        for (size_t key = 0; earlier && key < LIMIT_KEY_COUNT; key++)
            if (!joined[i].limits.of[key])
                joined[i].limits.of[key] = earlier->limits.of[key];
        *map_at(&scratch, &latest, joined[i].pattern) = &joined[i];
    }
    fputs(policy->rules.count ? "benchmarks:\n" : "", out);
    for (size_t i = 0; i < policy->rules.count; i++)
        if (map_get(&latest, joined[i].pattern) == &joined[i])
            write_rule(out, &joined[i], comments ? map_get(comments, joined[i].pattern) : NULL);
    arena_free(&scratch);
}

static void write_text(FILE *out, const char *indent, const char *key, const char *text)
{
    if (!text)
        return;
    fprintf(out, "%s%s: ", indent, key);
    write_word(out, text);
    fputc('\n', out);
}

static void write_command(FILE *out, const struct command *command)
{
    escape_yaml_key(out, 2, command->name);
    write_text(out, "    ", "build", command->build.text);
    write_text(out, "    ", "run", command->run.text);
    fprintf(out, "    warmup: %u\n%s", command->warmup,
            command->variables.count ? "    vars:\n" : "");
    for (size_t i = 0; i < command->variables.count; i++)
        write_text(out, "      ", command->variables.items[i].name,
                   command->variables.items[i].value);
}

void config_write(FILE *out, const struct config *config, const struct map *comments)
{
    write_scope(out, &config->policy, SCOPE_TOP);
    write_scope(out, &config->policy, SCOPE_RUN);
    write_rules(out, &config->policy, comments);
    fputs(config->commands.count ? "commands:\n" : "", out);
    for (size_t i = 0; i < config->commands.count; i++)
        write_command(out, &config->commands.items[i]);
}

/* Return a copy of setting, whose words are paths, that may be stored. */
static const struct setting *redact_paths(struct arena *arena, const struct setting *setting)
{
    struct setting *redacted = NEW(arena, struct setting, 1);
    bool is_private = is_in_local_layer(setting->origin);
    redacted->is_quoted = setting->is_quoted;
    for (size_t i = 0; i < setting->words.count; i++)
        PUSH(arena, &redacted->words,
             is_private ? WITHHELD_VALUE : path_shown(arena, setting->words.items[i]));
    return redacted;
}

const char *config_text(struct arena *arena, const struct config *config)
{
    struct config redacted = {.policy = config->policy};
    for (enum key key = 0; key < KEY_COUNT; key++)
        if (config->policy.top[key] && value_is_path(key_table[key].type))
            redacted.policy.top[key] = redact_paths(arena, config->policy.top[key]);
    for (size_t i = 0; i < config->commands.count; i++)
        PUSH(arena, &redacted.commands, command_redact(arena, &config->commands.items[i]));
    struct draft draft;
    config_write(draft_open(&draft), &redacted, NULL);
    return draft_close(arena, &draft);
}
