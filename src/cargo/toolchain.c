#include "cargo/toolchain.h"

#include "cargo/runner.h"
#include "cargo/toml.h"
#include "cargo/wrappers.h"
#include "util/digest.h"
#include "util/escape.h"
#include "util/file.h"
#include "util/path.h"

#include <stdlib.h>
#include <string.h>

void toolchain_reset_override(struct arena *arena, struct strings *environment)
{
    const char *requested = process_variable("RUSTUP_TOOLCHAIN");
    struct process rustup = {.arguments = STRINGS("rustup", "show", "active-toolchain"),
                             .environment = STRINGS("RUSTUP_TOOLCHAIN", "RUSTUP_AUTO_INSTALL=0")};
    const char *active = process_run(arena, &rustup).output;
    /* Under `cargo critgate`, rustup passes on the choice that it made for the working tree. */
    bool is_inherited =
        requested && process_variable("RUST_RECURSION_COUNT") && text_starts(active, requested);
    if (requested && !is_inherited)
        return;
    if (strstr(active, "directory override"))
        PUSH(arena, environment,
             arena_printf(arena, "RUSTUP_TOOLCHAIN=%.*s", (int)strcspn(active, " \n"), active));
    else
        PUSH(arena, environment, "RUSTUP_TOOLCHAIN");
}

/* Return the program that variable, or else the config's key, names. NULL if it is unset or "". */
static const char *find_program(struct arena *arena, const struct cargo_config_files *config,
                                const char *variable, const char *key)
{
    struct cargo_setting setting = config_files_get(arena, config, key);
    const char *program = json_string_value(setting.value);
    if (getenv(variable))
        return process_variable(variable);
    if (!program || !*program)
        return NULL;
    return strchr(program, '/') ? path_join(arena, setting.base_directory, program) : program;
}

/* Cargo uses the first of these sources that is set. Those under [target.'cfg(..)'] are omitted. */
static const char *format_rustflags(struct arena *arena, const struct toolchain *toolchain)
{
    const char *encoded = getenv("CARGO_ENCODED_RUSTFLAGS");
    const char *target_key = arena_printf(arena, "target.%s.rustflags", toolchain->triple);
    struct strings flags = config_files_get_list(arena, &toolchain->config, target_key);
    if (!flags.count)
        flags = config_files_get_list(arena, &toolchain->config, "build.rustflags");
    if (encoded)
        flags = text_split(arena, encoded, strlen(encoded), '\x1f');
    else if (getenv("RUSTFLAGS"))
        return getenv("RUSTFLAGS");
    return strings_join(arena, &flags, " ");
}

static bool find_triple(struct arena *arena, const struct cargo_arguments *arguments,
                        const char *host, struct toolchain *toolchain, struct errors *errors)
{
    struct strings triples = arguments->triples;
    if (!triples.count) {
        const json_t *value = config_files_get(arena, &toolchain->config, "build.target").value;
        triples = config_files_split_value(arena, value);
    }
    if (triples.count > 1)
        return fail(errors,
                    "cargo would build for %zu targets, and a run measures one\n"
                    "choose it with `-- --target TRIPLE`",
                    triples.count);
    toolchain->triple = host;
    if (triples.count && !text_equal(triples.items[0], "host-tuple"))
        toolchain->triple = triples.items[0];
    return true;
}

/* Cargo tracks every setting but [env], which a build script or macro can read unnoticed. The same
 * goes for a file that a variable names. */
static void digest_config(struct arena *arena, struct toolchain *toolchain)
{
    toolchain->settings_digest = toolchain->digest;
    for (size_t i = 0; i < toolchain->config.count; i++) {
        const struct cargo_config_file *file = &toolchain->config.items[i];
        json_t *variables = json_object_get(file->table, "env");
        const char *name;
        const json_t *variable;
        toolchain->settings_digest =
            digest_text(toolchain->settings_digest, toml_format(arena, file->table));
        if (variables)
            toolchain->digest = digest_text(toolchain->digest, toml_format(arena, variables));
        json_object_foreach (variables, name, variable) {
            const char *path = json_text_at(variable, "value");
            if (!path || !json_true_at(variable, "relative"))
                continue;
            toolchain->has_relative_variable = true;
            toolchain->digest = digest_text(
                toolchain->digest, file_text(arena, path_join(arena, file->base_directory, path)));
        }
    }
}

/* A toolchain file may name a custom toolchain, whose version and sysroot equal another's. */
static uint64_t digest_custom_toolchain(struct arena *arena, uint64_t digest, const char *directory)
{
    struct strings paths = config_files_list_toolchain_files(arena, directory);
    for (size_t i = 0; i < paths.count; i++) {
        const json_t *file = toml_read_file(arena, paths.items[i]);
        digest = digest_text(digest, json_string_value(toml_get(file, "toolchain.path")));
    }
    return digest;
}

bool toolchain_find(struct arena *arena, const struct process *cargo, const char *cargo_home,
                    const struct cargo_arguments *arguments, struct toolchain *toolchain,
                    struct errors *errors)
{
    *toolchain = (struct toolchain){.config = config_files_load(arena, cargo->folder, cargo_home,
                                                                &arguments->config_overrides)};
    const char *program = find_program(arena, &toolchain->config, "RUSTC", "build.rustc");
    struct process rustc = {.folder = cargo->folder};
    PUSH(arena, &rustc.arguments, program ? program : "rustc");
    strings_append(arena, &rustc.environment, &cargo->environment);
    PUSH(arena, &rustc.environment, "RUSTC_BOOTSTRAP=1");

    struct outcome version = rustc_query(arena, &rustc, STRINGS("-vV"));
    const char *host = rustc_parse_host(arena, version.output);
    if (!host) {
        version.flaw = version.flaw ? version.flaw : "printed no host triple";
        return fail_on_outcome(errors, &version, "`rustc -vV`");
    }
    struct outcome sysroot =
        rustc_query(arena, &rustc, STRINGS("--print", "sysroot", RUSTC_HIDE_GENERICS));
    toolchain->can_hide_generics = !sysroot.flaw;
    if (sysroot.flaw)
        sysroot = rustc_query(arena, &rustc, STRINGS("--print", "sysroot"));
    if (!find_triple(arena, arguments, host, toolchain, errors))
        return false;
    toolchain->rustc_version = arena_slice(arena, version.output, strcspn(version.output, "\n"));
    toolchain->rustflags = format_rustflags(arena, toolchain);
    toolchain->wrapper =
        find_program(arena, &toolchain->config, "RUSTC_WRAPPER", "build.rustc-wrapper");
    /* The user's flags can change which [target.'cfg(...)'] applies. */
    struct strings flags =
        text_split(arena, toolchain->rustflags, strlen(toolchain->rustflags), ' ');
    strings_append(arena, &rustc.arguments, &flags);
    toolchain->runner = runner_find(arena, &toolchain->config, &rustc, toolchain->triple);
    toolchain->digest = digest_text(digest_text(0, version.output), sysroot.output);
    toolchain->digest =
        digest_text(toolchain->digest, toolchain->wrapper ? path_name(toolchain->wrapper) : NULL);
    toolchain->digest = digest_custom_toolchain(arena, toolchain->digest, cargo->folder);
    digest_config(arena, toolchain);
    return true;
}

void toolchain_override_runner(struct arena *arena, const struct toolchain *toolchain,
                               const char *program, struct process *cargo)
{
    const char *key = arena_printf(arena, "target.%s.runner", toolchain->triple);
    struct cargo_setting setting = config_files_get(arena, &toolchain->config, key);
    PUSH(arena, &cargo->environment,
         arena_printf(arena, "%s=%s", config_files_format_variable(arena, key), program));
    /* Only a later --config takes precedence over --config, and it must have the same type. */
    if (setting.is_override)
        PUSH(arena, &cargo->arguments,
             arena_printf(arena,
                          json_is_array(setting.value) ? "--config=%s=['%s']" : "--config=%s='%s'",
                          key, program));
}
