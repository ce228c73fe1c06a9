#include "cargo/compile.h"

#include "cargo/wrappers.h"
#include "util/escape.h"
#include "util/file.h"
#include "util/json.h"
#include "util/map.h"
#include "util/path.h"
#include "util/progress.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

/* Targets that one call of cargo builds. */
struct batch LIST_OF(const struct bench_target *);

struct compilation {
    struct arena *arena;
    const struct compile_request *request;
    struct process cargo; /* with the runner wrapper in place of the user's runner */
    struct compile_result *result;
    struct errors *errors;
};

/* What one call of cargo printed on standard output. */
struct messages {
    struct map executables; /* from "MANIFEST TARGET" to a path */
    struct map launches;    /* from a path to the runner wrapper's message */
    struct strings compiler_errors;
    bool has_bench_error; /* one of compiler_errors is in a bench target */
};

static const char *pending_announcement;

/* Cargo redraws "Building [==>  ] 12/60: a, b" on one line. */
static void show_progress(const char *text)
{
    if (pending_announcement && strstr(text, "Compiling")) {
        progress_say("%s", pending_announcement);
        pending_announcement = NULL;
    }
    const char *counts = NULL;
    for (const char *bar = strstr(text, "] "); bar; bar = strstr(bar + 1, "] "))
        if (isdigit((unsigned char)bar[2]))
            counts = bar + 2;
    if (!counts)
        return;
    char *rest;
    unsigned long done_count = strtoul(counts, &rest, 10);
    if (*rest != '/')
        return;
    struct arena scratch = {0};
    progress_update(
        "compiled %lu of %s", done_count,
        text_trim(&scratch, arena_slice(&scratch, rest + 1, strcspn(rest + 1, "\r\n"))));
    arena_free(&scratch);
}

static struct outcome run_cargo(const struct compilation *compilation, const struct batch *batch)
{
    struct arena *arena = compilation->arena;
    const struct bench_target *first = batch->items[0];
    struct process cargo = {.folder = compilation->cargo.folder,
                            .environment = compilation->cargo.environment,
                            .on_diagnostics = show_progress};
    strings_append(arena, &cargo.arguments,
                   &STRINGS("cargo", "bench", "--no-fail-fast", "--message-format=json",
                            "--manifest-path", first->manifest));
    if (*first->required_features)
        strings_append(arena, &cargo.arguments, &STRINGS("--features", first->required_features));
    for (size_t i = 0; i < batch->count; i++) {
        const struct bench_target *target = batch->items[i];
        if (!strings_contain(&cargo.arguments, target->package_spec))
            strings_append(arena, &cargo.arguments, &STRINGS("--package", target->package_spec));
        strings_append(arena, &cargo.arguments, &STRINGS("--bench", target->name));
    }
    strings_append(arena, &cargo.arguments, &compilation->cargo.arguments);
    /* Should an executable start after all, it only prints its help. */
    strings_append(arena, &cargo.arguments, &STRINGS("--", "--help"));
    return process_run(arena, &cargo);
}

static bool check_package_location(const struct compilation *compilation, const json_t *message)
{
    const char *id = json_text_at(message, "package_id");
    const char *manifest = json_text_at(message, "manifest_path");
    if (!id || !manifest || !strstr(id, "path+file:"))
        return true;
    const char *real_path = path_real(compilation->arena, manifest);
    const char *user_path =
        real_path ? path_below(compilation->request->repository_root, real_path) : NULL;
    return !user_path || fail(compilation->errors,
                              "cargo would take %s from the working tree, not from its own commit\n"
                              "name that package by a relative path",
                              quoted(compilation->arena, user_path));
}

static bool parse_messages(const struct compilation *compilation, const char *output,
                           struct messages *messages)
{
    struct arena *arena = compilation->arena;
    struct strings lines = text_lines(arena, output);
    for (size_t i = 0; i < lines.count; i++) {
        const char *parse_error;
        json_t *message = json_parse(arena, lines.items[i], strlen(lines.items[i]), &parse_error);
        const json_t *target = json_object_get(message, "target");
        const json_t *diagnostic = json_object_get(message, "message");
        const char *path = json_text_at(message, "executable");
        const char *manifest = json_text_at(message, "manifest_path");
        const char *level = json_text_at(diagnostic, "level");
        struct strings kinds = json_strings_at(arena, target, "kind");
        bool is_bench = strings_contain(&kinds, "bench");
        if (!check_package_location(compilation, message))
            return false;
        if (path && text_equal(json_text_at(message, "reason"), WRAPPER_RUNNER)) {
            *map_at(arena, &messages->launches, path) = message;
        } else if (path && manifest && is_bench) {
            const char *key = arena_printf(arena, "%s %s", manifest, json_text_at(target, "name"));
            *map_at(arena, &messages->executables, key) = arena_copy(arena, path);
        } else if (level && text_starts(level, "error") && json_text_at(diagnostic, "rendered")) {
            PUSH(arena, &messages->compiler_errors, json_text_at(diagnostic, "rendered"));
            messages->has_bench_error |= is_bench;
        }
    }
    return true;
}

/* Keep only the variables that cargo itself set, and so none of the wrappers'. */
static struct process get_launch_process(const struct compilation *compilation,
                                         const json_t *launch)
{
    struct strings variables = json_strings_at(compilation->arena, launch, "environment");
    struct strings inherited = process_environment();
    struct process process = {.arguments = compilation->request->toolchain->runner,
                              .folder = json_text_at(launch, "directory")};
    for (size_t i = 0; i < variables.count; i++)
        if (!strings_contain(&inherited, variables.items[i]) &&
            !strings_contain(&compilation->cargo.environment, variables.items[i]))
            PUSH(compilation->arena, &process.environment, variables.items[i]);
    return process;
}

static bool add_executables(const struct compilation *compilation, const struct batch *batch,
                            const struct messages *messages)
{
    struct arena *arena = compilation->arena;
    for (size_t i = 0; i < batch->count; i++) {
        const struct bench_target *target = batch->items[i];
        const char *path = map_get(&messages->executables,
                                   arena_printf(arena, "%s %s", target->manifest, target->name));
        const json_t *launch = path ? map_get(&messages->launches, path) : NULL;
        if (!launch)
            return fail(compilation->errors,
                        "cargo succeeded, but started no executable for %s\n"
                        "check the arguments after `--`",
                        quoted(arena, target->label));
        /* This sentence is in the help of every Criterion since 0.2, and of its forks. The
         * linker drops it from a bench that ignores its arguments, but not the variable. */
        if (file_holds(path, "CARGO_CRITERION_PORT") ||
            file_holds(path, "This executable is a Criterion.rs benchmark"))
            PUSH(arena, &compilation->result->executables,
                 (struct executable){.target = target,
                                     .path = path,
                                     .process = get_launch_process(compilation, launch)});
        else
            PUSH(arena, &compilation->result->foreign_labels, target->label);
    }
    return true;
}

/* Return the compiler's errors, followed by cargo's output from its own first error. */
static const char *format_errors(struct arena *arena, const struct messages *messages,
                                 const char *cargo_output)
{
    const char *cargo_error = strstr(cargo_output, "error: ");
    return arena_printf(arena, "%s%s", strings_join(arena, &messages->compiler_errors, ""),
                        cargo_error ? cargo_error : cargo_output);
}

static bool compile_batch(const struct compilation *compilation, const struct batch *batch)
{
    struct messages messages = {0};
    struct outcome result = run_cargo(compilation, batch);
    if (result.flaw && process_interrupted())
        return fail_on_outcome(compilation->errors, &result, "cargo");
    if (!parse_messages(compilation, result.output, &messages))
        return false;
    if (!result.flaw)
        return add_executables(compilation, batch, &messages);
    result.diagnostics = format_errors(compilation->arena, &messages, result.diagnostics);
    /* A library that fails would fail in the same way for each bench of its package. */
    bool has_several_packages =
        !text_equal(batch->items[0]->package, batch->items[batch->count - 1]->package);
    bool is_divisible = batch->count > 1 && (messages.has_bench_error || has_several_packages);
    for (size_t i = 0; i < batch->count; i++)
        if (!is_divisible)
            PUSH(compilation->arena, &compilation->result->failures,
                 (struct compile_failure){.target = batch->items[i], .result = result});
        else if (!compile_batch(compilation,
                                &(struct batch){.items = batch->items + i, .count = 1}))
            return false;
    return true;
}

/* Cargo unifies the features of all that it builds in one call, which would change the code of a
 * target that does not require them. It also builds same-named benches of the other packages. */
static const char *get_batch_key(struct arena *arena, const struct bench_targets *targets,
                                 const struct bench_target *target)
{
    bool is_isolated = false;
    for (size_t i = 0; i < targets->count; i++)
        is_isolated |=
            text_equal(targets->items[i].name, target->name) &&
            (*targets->items[i].required_features || targets->items[i].harness != TARGET_CRITERION);
    return arena_printf(arena, "%s %s %d", is_isolated ? target->package : "",
                        target->required_features, target->is_default_member);
}

bool compile_benches(struct arena *arena, const struct compile_request *request,
                     struct compile_result *result, struct errors *errors)
{
    struct compilation compilation = {.arena = arena,
                                      .request = request,
                                      .cargo.folder = request->cargo.folder,
                                      .result = result,
                                      .errors = errors};
    struct map batches = {0};
    struct strings keys = {0};
    *result = (struct compile_result){0};
    strings_append(arena, &compilation.cargo.arguments, &request->arguments);
    strings_append(arena, &compilation.cargo.environment, &request->cargo.environment);
    strings_append(arena, &compilation.cargo.environment,
                   &STRINGS("CARGO_TERM_PROGRESS_WHEN=always", "CARGO_TERM_PROGRESS_WIDTH=100",
                            "CARGO_TERM_QUIET=false", "CARGO_TERM_VERBOSE=false"));
    toolchain_override_runner(arena, request->toolchain, WRAPPER_RUNNER, &compilation.cargo);
    for (size_t i = 0; i < request->targets->count; i++) {
        const struct bench_target *target = &request->targets->items[i];
        if (!target->is_selected || target->harness != TARGET_CRITERION ||
            strings_contain(&request->skipped_labels, target->label))
            continue;
        const char *key = get_batch_key(arena, request->targets, target);
        if (!map_get(&batches, key)) {
            *map_at(arena, &batches, key) = NEW(arena, struct batch, 1);
            PUSH(arena, &keys, key);
        }
        struct batch *batch = map_get(&batches, key);
        PUSH(arena, batch, target);
    }
    pending_announcement = request->announcement;
    bool compiled = true;
    for (size_t i = 0; compiled && i < keys.count; i++)
        compiled = compile_batch(&compilation, map_get(&batches, keys.items[i]));
    progress_clear();
    return compiled;
}
