#include "cargo/runner.h"

#include "util/path.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_CFG_DEPTH = 64 };

struct cfg_parser {
    struct arena *arena;
    const char *next; /* the rest of the expression, without spaces outside quotes */
    const struct strings *options;
};

static bool evaluate_predicate(struct cfg_parser *parser, size_t depth)
{
    const char *start = parser->next;
    bool is_quoted = false;
    for (; *parser->next && (is_quoted || !strchr("(),", *parser->next)); parser->next++)
        is_quoted ^= *parser->next == '"';
    const char *token = arena_slice(parser->arena, start, (size_t)(parser->next - start));
    if (*parser->next != '(')
        return text_equal(token, "true") || strings_contain(parser->options, token);
    size_t operand_count = 0;
    size_t true_count = 0;
    for (parser->next++; *parser->next && *parser->next != ')' && depth < MAX_CFG_DEPTH;) {
        operand_count++;
        true_count += evaluate_predicate(parser, depth + 1);
        parser->next += *parser->next == ',';
    }
    parser->next += *parser->next != '\0';
    if (text_equal(token, "not"))
        return true_count == 0;
    return text_equal(token, "all") ? true_count == operand_count : true_count > 0;
}

bool runner_evaluate_cfg(struct arena *arena, const char *expression, const struct strings *options)
{
    char *compact = NEW(arena, char, strlen(expression) + 1);
    bool is_quoted = false;
    for (size_t length = 0; *expression; expression++) {
        is_quoted ^= *expression == '"';
        if (is_quoted || !isspace((unsigned char)*expression)) {
            compact[length] = *expression;
            length++;
        }
    }
    return evaluate_predicate(&(struct cfg_parser){arena, compact, options}, 0);
}

struct outcome rustc_query(struct arena *arena, const struct process *rustc,
                           struct strings arguments)
{
    struct process process = {.folder = rustc->folder, .environment = rustc->environment};
    strings_append(arena, &process.arguments, &rustc->arguments);
    strings_append(arena, &process.arguments, &arguments);
    return process_run(arena, &process);
}

const char *rustc_parse_host(struct arena *arena, const char *version)
{
    static const char prefix[] = "\nhost: ";
    const char *line = strstr(version, prefix);
    if (!line)
        return NULL;
    return arena_slice(arena, line + strlen(prefix), strcspn(line + strlen(prefix), "\r\n"));
}

/* Return whether a runner is set for any triple. Most projects have none, and need no rustc. */
static bool has_any_runner(const struct workspace *workspace)
{
    struct strings variables = process_environment();
    for (size_t i = 0; i < variables.count; i++)
        if (text_starts(variables.items[i], "CARGO_TARGET_") &&
            strstr(variables.items[i], "_RUNNER="))
            return true;
    for (size_t i = 0; i < workspace->config_files.count; i++) {
        json_t *targets = json_object_get(workspace->config_files.items[i].table, "target");
        for (void *at = json_object_iter(targets); at; at = json_object_iter_next(targets, at))
            if (json_object_get(json_object_iter_value(at), "runner"))
                return true;
    }
    return false;
}

static struct strings parse_runner(struct arena *arena, const json_t *value,
                                   const char *base_directory)
{
    struct strings runner = config_files_split_value(arena, value);
    if (runner.count && strchr(runner.items[0], '/'))
        runner.items[0] = path_join(arena, base_directory, runner.items[0]);
    return runner;
}

struct strings runner_find(struct arena *arena, const struct cargo_config_files *files,
                           const struct process *rustc, const char *triple)
{
    struct cargo_setting setting =
        config_files_get(arena, files, arena_printf(arena, "target.%s.runner", triple));
    struct strings options = {0};
    for (size_t i = 0; !setting.value && i < files->count; i++) {
        const char *key;
        const json_t *table;
        json_object_foreach (json_object_get(files->items[i].table, "target"), key, table) {
            const json_t *runner = json_object_get(table, "runner");
            if (!runner || !text_starts(key, "cfg("))
                continue;
            if (!options.count)
                options = text_lines(
                    arena, rustc_query(arena, rustc, STRINGS("--print", "cfg", "--target", triple))
                               .output);
            if (runner_evaluate_cfg(arena, key, &options))
                return parse_runner(arena, runner, files->items[i].base_directory);
        }
    }
    return parse_runner(arena, setting.value, setting.base_directory);
}

static struct strings find_build_runner(struct arena *arena, const struct workspace *workspace,
                                        const struct bench_build *build)
{
    const char *program = process_variable("RUSTC");
    struct process rustc = {.arguments = STRINGS(program ? program : "rustc")};
    const char *triple = build->triple;
    if (!triple)
        triple = rustc_parse_host(arena, rustc_query(arena, &rustc, STRINGS("-vV")).output);
    return runner_find(arena, &workspace->config_files, &rustc, triple ? triple : "");
}

/* Each value of [env] is a string, or a table with value, force and relative. */
static void add_config_variables(struct arena *arena, const struct cargo_config_file *file,
                                 struct strings *environment)
{
    json_t *variables = json_object_get(file->table, "env");
    for (void *at = json_object_iter(variables); at; at = json_object_iter_next(variables, at)) {
        const char *name = json_object_iter_key(at);
        const json_t *entry = json_object_iter_value(at);
        const char *value =
            json_is_string(entry) ? json_string_value(entry) : json_text_at(entry, "value");
        if (!value || (getenv(name) && !json_true_at(entry, "force")))
            continue;
        if (json_true_at(entry, "relative"))
            value = path_join(arena, file->base_directory, value);
        PUSH(arena, environment, arena_printf(arena, "%s=%s", name, value));
    }
}

struct process runner_create_process(struct arena *arena, const struct workspace *workspace,
                                     const struct bench_build *build)
{
    const struct member_target *target = build->target;
    struct process process = {.folder = target->package_directory};
    if (has_any_runner(workspace))
        process.arguments = find_build_runner(arena, workspace, build);
    PUSH(arena, &process.arguments, build->executable);
    for (size_t i = workspace->config_files.count; i > 0; i--)
        add_config_variables(arena, &workspace->config_files.items[i - 1], &process.environment);
    strings_append(arena, &process.environment,
                   &STRINGS(arena_printf(arena, "CARGO_MANIFEST_DIR=%s", target->package_directory),
                            arena_printf(arena, "CARGO_MANIFEST_PATH=%s/Cargo.toml",
                                         target->package_directory),
                            arena_printf(arena, "CARGO_PKG_NAME=%s", target->package),
                            arena_printf(arena, "CARGO_PKG_VERSION=%s", target->package_version)));
    return process;
}
