#include "config/template.h"

#include "config/settings.h"
#include "gate/suggest.h"
#include "util/path.h"
#include "util/text.h"

#include <ctype.h>
#include <string.h>

static const char *variables_get(const struct variables *variables, const char *name)
{
    for (size_t i = 0; i < variables->count; i++)
        if (text_equal(variables->items[i].name, name))
            return variables->items[i].value;
    return NULL;
}

void variables_set(struct arena *arena, struct variables *variables, struct variable variable)
{
    for (size_t i = 0; i < variables->count; i++)
        if (text_equal(variables->items[i].name, variable.name)) {
            variables->items[i] = variable;
            return;
        }
    PUSH(arena, variables, variable);
}

static size_t name_length(const char *text)
{
    size_t length = 0;
    while (text[length] == '_' || isalpha((unsigned char)text[length]) ||
           (length && isdigit((unsigned char)text[length])))
        length++;
    return length;
}

bool is_variable_name(const char *name)
{
    return *name && !name[name_length(name)];
}

bool is_revision_variable(const char *name)
{
    return strings_contain(&STRINGS("repo", "sha", "short_sha"), name);
}

struct variables command_variables(struct arena *arena, const struct command *command,
                                   const char *repo, const char *sha)
{
    struct variables all = {0};
    PUSH(arena, &all, (struct variable){.name = "repo", .value = repo});
    PUSH(arena, &all, (struct variable){.name = "sha", .value = sha});
    PUSH(arena, &all,
         (struct variable){.name = "short_sha", .value = arena_printf(arena, "%.7s", sha)});
    for (size_t i = 0; i < command->variables.count; i++)
        PUSH(arena, &all, command->variables.items[i]);
    return all;
}

struct command *commands_find(const struct commands *commands, const char *name)
{
    for (size_t i = 0; i < commands->count; i++)
        if (text_equal(commands->items[i].name, name))
            return &commands->items[i];
    return NULL;
}

static const char *redact_text(struct arena *arena, const char *text, bool is_private)
{
    return is_private ? WITHHELD_VALUE : path_hide_home(arena, text);
}

struct command command_redact(struct arena *arena, const struct command *command)
{
    struct command redacted = *command;
    redacted.build.text =
        redact_text(arena, command->build.text, is_in_local_layer(command->build.origin));
    redacted.run.text =
        redact_text(arena, command->run.text, is_in_local_layer(command->run.origin));
    redacted.variables = (struct variables){0};
    for (size_t i = 0; i < command->variables.count; i++) {
        struct variable variable = command->variables.items[i];
        variable.value = redact_text(arena, variable.value, variable.is_private);
        PUSH(arena, &redacted.variables, variable);
    }
    return redacted;
}

/* Walks a line, knowing at each step whether it is inside quotes. */
struct scanner {
    struct arena *arena;
    struct template line;
    const struct variables *variables;
    struct errors *errors;
    const char *at;
    char quote; /* the open quotation mark, or NUL */
    bool failed;
};

enum token_kind { TOKEN_TEXT, TOKEN_ESCAPED, TOKEN_QUOTE, TOKEN_VALUE };
struct token {
    enum token_kind kind;
    const char *start; /* of the text that it stands for */
    size_t length;
    const char *name; /* of the variable, for a value */
};

static struct token take_value(struct scanner *scanner, size_t length)
{
    struct arena *arena = scanner->arena;
    const char *name = arena_slice(arena, scanner->at + 1, length);
    const char *value = variables_get(scanner->variables, name);
    scanner->at += length + 2;
    if (!value) {
        struct strings known = {0};
        for (size_t i = 0; i < scanner->variables->count; i++)
            PUSH(arena, &known, scanner->variables->items[i].name);
        fail_at(scanner->errors, scanner->line.origin,
                "unknown placeholder {%s}; set it under 'vars', or write {{%s}} for the braces "
                "themselves%s",
                name, name, suggest(arena, known, name));
        scanner->failed = true;
        value = "";
    }
    return (struct token){TOKEN_VALUE, value, strlen(value), name};
}

static struct token take(struct scanner *scanner)
{
    const char *at = scanner->at;
    size_t length = *at == '{' ? name_length(at + 1) : 0;
    if (length && at[length + 1] == '}' && (at == scanner->line.text || at[-1] != '$'))
        return take_value(scanner, length);
    length = text_starts(at, "{{") ? name_length(at + 2) : 0;
    if (length && text_starts(at + 2 + length, "}}")) {
        scanner->at += length + 4;
        return (struct token){TOKEN_TEXT, at + 1, length + 2, NULL};
    }
    if (*at == '\\' && at[1] &&
        (!scanner->quote || (scanner->quote == '"' && strchr("\"\\$`", at[1])))) {
        scanner->at += 2;
        return (struct token){TOKEN_ESCAPED, at + 1, 1, NULL};
    }
    scanner->at++;
    if (scanner->quote ? *at != scanner->quote : *at != '"' && *at != '\'')
        return (struct token){TOKEN_TEXT, at, 1, NULL};
    scanner->quote = (char)(scanner->quote ? '\0' : *at);
    return (struct token){TOKEN_QUOTE, at, 1, NULL};
}

bool template_words(struct arena *arena, struct template line, const struct variables *variables,
                    struct strings *words, struct errors *errors)
{
    struct scanner scanner = {arena, line, variables, errors, line.text, '\0', false};
    char shell_operator = '\0';
    while (*(scanner.at += strspn(scanner.at, " \t\n"))) {
        struct draft word;
        FILE *out = draft_open(&word);
        while (*scanner.at && (scanner.quote || !strchr(" \t\n", *scanner.at))) {
            if (!scanner.quote && strchr("|&;<>`$", *scanner.at))
                shell_operator = *scanner.at;
            struct token token = take(&scanner);
            if (token.kind != TOKEN_QUOTE)
                fwrite(token.start, 1, token.length, out);
        }
        PUSH(arena, words, draft_close(arena, &word));
    }
    if (scanner.quote)
        return fail_at(errors, line.origin, "the command has an unclosed %c", scanner.quote);
    if (shell_operator)
        return fail_at(errors, line.origin,
                       "'run' starts no shell, so '%c' would be passed as text\nquote it, or "
                       "write: sh -c '...'",
                       shell_operator);
    if (!words->count)
        return fail_at(errors, line.origin, "the command is empty");
    return !scanner.failed;
}

static void copy_comment(struct scanner *scanner, FILE *out)
{
    const char *at = scanner->at;
    if (scanner->quote || *at != '#' ||
        (at != scanner->line.text && !isspace((unsigned char)at[-1])))
        return;
    scanner->at += fwrite(at, 1, strcspn(at, "\n"), out);
}

bool template_script(struct arena *arena, struct template line, const struct variables *variables,
                     const char **script, struct strings *environment, struct errors *errors)
{
    struct scanner scanner = {arena, line, variables, errors, line.text, '\0', false};
    struct draft draft;
    FILE *out = draft_open(&draft);
    for (copy_comment(&scanner, out); *scanner.at; copy_comment(&scanner, out)) {
        struct token token = take(&scanner);
        if (token.kind != TOKEN_VALUE) {
            fputs(token.kind == TOKEN_ESCAPED ? "\\" : "", out);
            fwrite(token.start, 1, token.length, out);
            continue;
        }
        const char *leave = scanner.quote == '\'' ? "'" : "",
                   *guard = scanner.quote == '"' ? "" : "\"";
        fprintf(out, "%s%s${CRITGATE_VAR_%s}%s%s", leave, guard, token.name, guard, leave);
        PUSH(arena, environment,
             arena_printf(arena, "CRITGATE_VAR_%s=%s", token.name, token.start));
    }
    *script = draft_close(arena, &draft);
    return !scanner.failed;
}
