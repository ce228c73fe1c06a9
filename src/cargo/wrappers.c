#include "cargo/wrappers.h"

#include "cargo/driver.h"
#include "cargo/target_directory.h"
#include "util/copy.h"
#include "util/digest.h"
#include "util/escape.h"
#include "util/file.h"
#include "util/json.h"
#include "util/path.h"
#include "util/process.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define WRAPPER_RUSTC "critgate-rustc"
#define LINKER_DIRECTORY "critgate-linker"

struct strings wrappers_list_flags(struct arena *arena, bool aligns_code)
{
    struct strings flags = {0};
    if (aligns_code)
        strings_append(arena, &flags,
                       &STRINGS("-Cllvm-args=-align-all-functions=6",
                                "-Cllvm-args=-align-all-nofallthru-blocks=6"));
    return flags;
}

const char *wrapper_create(struct arena *arena, const char *directory, const char *executable,
                           const char *name, struct errors *errors)
{
    const char *path = path_join(arena, directory, name);
    return folder_make(directory, errors) && symlink_replace(executable, path, errors) ? path
                                                                                       : NULL;
}

static const char *format_variable(struct arena *arena, const char *name, const char *value)
{
    return arena_printf(arena, "%s=%s", name, value ? value : "");
}

static const char *get_variable(const char *name)
{
    const char *value = getenv(name);
    return value ? value : "";
}

bool wrappers_install(struct arena *arena, const struct wrapper_settings *settings,
                      struct strings *environment, struct errors *errors)
{
    const char *rustc =
        wrapper_create(arena, settings->directory, settings->executable, WRAPPER_RUSTC, errors);
    const char *search_path = process_variable("PATH");
    strings_append(
        arena, environment,
        &STRINGS(format_variable(arena, "RUSTC_WRAPPER", rustc),
                 format_variable(arena, "CRITGATE_WRAPPER", settings->user_wrapper),
                 format_variable(arena, "CRITGATE_CHECKOUT", settings->checkout_prefix),
                 format_variable(arena, "CRITGATE_TARGET", settings->target_directory),
                 format_variable(arena, "CRITGATE_ALIGN", settings->aligns_code ? "1" : NULL),
                 format_variable(arena, "CRITGATE_ONE_UNIT",
                                 settings->uses_one_codegen_unit ? "1" : NULL),
                 arena_printf(arena, "CRITGATE_UNTIMED= %s ",
                              strings_join(arena, &settings->untimed_packages, " ")),
                 /* Cargo splits a runner at spaces, so it cannot be given a path. */
                 arena_printf(arena, "PATH=%s:%s", search_path ? search_path : "/usr/bin:/bin",
                              settings->directory)));
    return rustc &&
           wrapper_create(arena, settings->directory, settings->executable, WRAPPER_RUNNER, errors);
}

static int exec_command(struct arena *arena, const struct strings *arguments)
{
    execvp(arguments->items[0], process_vector(arena, arguments));
    perror(arguments->items[0]);
    return 127;
}

/* Return the value of the last `-C NAME=value`, where prefix is "NAME=", or NULL. */
static const char *get_codegen_option(const struct strings *arguments, const char *prefix)
{
    const char *value = NULL;
    for (size_t i = 1; i < arguments->count; i++) {
        const char *option = arguments->items[i];
        if (text_starts(option, "-C"))
            option += 2;
        else if (!text_equal(arguments->items[i - 1], "-C"))
            continue;
        if (text_starts(option, prefix))
            value = option + strlen(prefix);
    }
    return value;
}

static struct strings get_flag_values(struct arena *arena, const struct strings *arguments,
                                      const char *flag)
{
    struct strings values = {0};
    for (size_t i = 1; i < arguments->count; i++)
        if (text_equal(arguments->items[i - 1], flag))
            PUSH(arena, &values, arguments->items[i]);
    return values;
}

/* rustc infers a linker's flavour from its name, so the symlink takes the name of the user's. */
static void add_linker_wrapper(struct arena *arena, const char *wrapper, struct strings *command)
{
    const char *linker = get_codegen_option(command, "linker=");
    const char *directory = path_join(arena, path_parent(arena, wrapper), LINKER_DIRECTORY);
    const char *path = path_join(arena, directory, linker ? path_name(linker) : "linker");
    struct strings targets = get_flag_values(arena, command, "--target");
#ifdef __linux__
    bool can_reorder = !targets.count || text_ends(targets.items[0], "-linux-gnu");
#else
    bool can_reorder = targets.count && text_ends(targets.items[0], "-linux-gnu");
#endif
    if (!can_reorder || !folder_make(directory, &(struct errors){.arena = arena}) ||
        (symlink("../" WRAPPER_RUSTC, path) != 0 && errno != EEXIST))
        return;
    setenv("CRITGATE_LINKER", linker ? linker : "cc", 1);
    PUSH(arena, command, arena_printf(arena, "-Clinker=%s", path));
}

/* Cargo's -C metadata, which is part of every symbol name, depends on the package's version and,
 * outside the workspace root, on its absolute path. Link orders pair functions by name, so it is
 * replaced by a value that is the same on every side. */
static void replace_metadata(struct arena *arena, struct strings *command)
{
    const char *package = get_variable("CARGO_MANIFEST_DIR");
    const char *relative_package = path_below(get_variable("CRITGATE_CHECKOUT"), package);
    struct strings settings = get_flag_values(arena, command, "--cfg");
    uint64_t digest = digest_text(0, relative_package ? relative_package : package);
    digest = digest_text(digest, strings_join(arena, &settings, " "));
    for (size_t i = 0; i < command->count; i++)
        if (text_starts(command->items[i], "metadata=")) {
            command->items[i] = arena_printf(arena, "metadata=%s", digest_name(arena, digest));
            return;
        }
}

/* A profile needs line tables with full function names, to attribute inlined code. */
static void add_workspace_flags(struct arena *arena, const char *wrapper, struct strings *command)
{
    const char *debug_level = get_codegen_option(command, "debuginfo=");
    struct strings settings = get_flag_values(arena, command, "--cfg");
    if (!debug_level ||
        strings_contain(&STRINGS("0", "none", "line-tables-only", "line-directives-only"),
                        debug_level))
        PUSH(arena, command, "-Cdebuginfo=1");
    strings_append(arena, command, &STRINGS("-Cstrip=none", "-Csplit-debuginfo=off"));
    replace_metadata(arena, command);
    if (strings_contain(&settings, "test"))
        add_linker_wrapper(arena, wrapper, command);
}

static bool is_untimed_library(struct arena *arena, const struct strings *arguments)
{
    struct strings crate_types = get_flag_values(arena, arguments, "--crate-type");
    return crate_types.count == 1 && text_ends(crate_types.items[0], "lib") &&
           strstr(get_variable("CRITGATE_UNTIMED"),
                  arena_printf(arena, " %s@%s ", get_variable("CARGO_PKG_NAME"),
                               get_variable("CARGO_PKG_VERSION")));
}

/* Run command, and pass on its standard error only if it succeeds. Return whether it did. */
static bool try_command(struct arena *arena, const struct strings *command)
{
    FILE *diagnostics = tmpfile();
    pid_t pid = diagnostics ? fork() : -1;
    if (pid == 0) {
        dup2(fileno(diagnostics), STDERR_FILENO);
        _exit(exec_command(arena, command));
    }
    int status = 1;
    bool succeeded = pid > 0 && waitpid(pid, &status, 0) == pid && status == 0;
    char block[BUFSIZ];
    ssize_t count = 0;
    for (off_t offset = 0;
         succeeded && (count = pread(fileno(diagnostics), block, sizeof block, offset)) > 0;
         offset += count)
        fwrite(block, 1, (size_t)count, stderr);
    if (diagnostics)
        fclose(diagnostics);
    return succeeded;
}

/* Compile Criterion's library from a view of its source that has the driver. The view lies among
 * the unit's outputs, and so is stored and deleted with them. Return false if it does not compile.
 */
static bool try_compile_with_driver(struct arena *arena, const struct strings *original)
{
    const char *package = get_variable("CARGO_MANIFEST_DIR");
    const char *crate_root = path_join(arena, package, "src/lib.rs");
    const char *unit_suffix = get_codegen_option(original, "extra-filename=");
    struct strings outputs = get_flag_values(arena, original, "--out-dir"), command = {0};
    strings_append(arena, &command, original);
    size_t index = 0;
    while (index < command.count &&
           !(text_ends(command.items[index], ".rs") && file_same(command.items[index], crate_root)))
        index++;
    if (index == command.count || !outputs.count || !unit_suffix)
        return false;
    const char *view = arena_printf(arena, "%s/critgate-source%s", outputs.items[0], unit_suffix);
    command.items[index] = path_join(arena, view, "src/lib.rs");
    PUSH(arena, &command, arena_printf(arena, "--remap-path-prefix=%s=%s", view, package));
    if (!strings_contain(&command, "--cap-lints"))
        strings_append(arena, &command, &STRINGS("--cap-lints", "allow"));
    return driver_write_source(arena, package, view) && try_command(arena, &command);
}

static int wrap_rustc(struct arena *arena, const struct strings *arguments)
{
    const char *user_wrapper = process_variable("CRITGATE_WRAPPER");
    /* Cargo and build scripts also query rustc through the wrapper. */
    bool compiles = strings_contain(arguments, "--error-format=json");
    bool is_optimised = compiles && get_codegen_option(arguments, "opt-level=");
    bool is_external = strings_contain(arguments, "--cap-lints") &&
                       is_external_source(arena, get_variable("CARGO_MANIFEST_DIR"));
    struct strings settings = get_flag_values(arena, arguments, "--cfg");
    struct strings flags = {0}, command = {0};
    if (compiles && is_untimed_library(arena, arguments)) {
        setenv("RUSTC_BOOTSTRAP", "1", 1);
        PUSH(arena, &flags, RUSTC_HIDE_GENERICS);
    } else if (is_optimised) {
        flags = wrappers_list_flags(arena, process_variable("CRITGATE_ALIGN"));
        /* With several codegen units, any edit repartitions a crate, and so changes what is inlined
         * in it. That is a real cost only in the code that ships. */
        if (flags.count && !is_external &&
            (strings_contain(&settings, "test") || process_variable("CRITGATE_ONE_UNIT")))
            PUSH(arena, &flags, "-Ccodegen-units=1");
    }
    if (user_wrapper)
        PUSH(arena, &command, user_wrapper);
    for (size_t i = 1; i < arguments->count; i++) {
        PUSH(arena, &command, arguments->items[i]);
        /* The last of a repeated flag wins. The profile's precede --out-dir, and rustflags follow.
         */
        if (text_equal(arguments->items[i - 1], "--out-dir"))
            strings_append(arena, &command, &flags);
    }
    if (is_optimised && !is_external)
        add_workspace_flags(arena, arguments->items[0], &command);
    if (compiles && driver_supports_package(get_variable("CARGO_PKG_NAME")) &&
        try_compile_with_driver(arena, &command))
        return 0;
    return command.count ? exec_command(arena, &command) : 2;
}

const char *wrappers_get_link_script(struct arena *arena, const char *target_directory,
                                     const char *executable)
{
    return arena_printf(arena, "%s/links/%s/link", target_directory, path_name(executable));
}

/* Write a script that repeats command, from hard links to its inputs, which rustc then deletes. */
static void try_save_link_command(struct arena *arena, const struct strings *command,
                                  const char *target_directory, const char *output)
{
    const char *script_path = wrappers_get_link_script(arena, target_directory, output);
    const char *directory = path_parent(arena, script_path);
    struct errors ignored_errors = {.arena = arena};
    struct strings words = {0};
    file_remove(directory);
    folder_make(directory, &ignored_errors);
    for (size_t i = 0; i < command->count; i++) {
        const char *argument = command->items[i];
        const char *name = arena_printf(arena, "%zu-%s", i, path_name(argument));
        const char *input = path_real(arena, argument);
        if (text_equal(argument, "-o"))
            i++;
        else if (input && path_below(target_directory, input) &&
                 link(input, path_join(arena, directory, name)) == 0)
            PUSH(arena, &words, arena_printf(arena, "\"${0%%/*}\"/%s", shell_word(arena, name)));
        else
            PUSH(arena, &words, shell_word(arena, argument));
    }
    const char *script = arena_printf(
        arena, "cd %s && PATH=%s exec %s \"$@\"\n", shell_word(arena, path_real(arena, ".")),
        shell_word(arena, get_variable("PATH")), strings_join(arena, &words, " "));
    file_write(script_path, script, strlen(script), &ignored_errors);
}

static int wrap_linker(struct arena *arena, const struct strings *arguments)
{
    const char *linker = process_variable("CRITGATE_LINKER");
    const char *target_directory = process_variable("CRITGATE_TARGET");
    struct strings command = {0}, outputs = get_flag_values(arena, arguments, "-o");
    strings_append(arena, &command, arguments);
    command.items[0] = linker ? linker : "cc";
    if (target_directory && outputs.count)
        try_save_link_command(arena, &command, target_directory, outputs.items[0]);
    return exec_command(arena, &command);
}

static int print_environment(struct arena *arena, const struct strings *arguments)
{
    struct json_writer json = {.out = stdout};
    struct strings environment = process_environment();
    json_open(&json, NULL, '{');
    json_put_text(&json, "reason", WRAPPER_RUNNER);
    json_put_text(&json, "executable", arguments->count > 1 ? arguments->items[1] : NULL);
    json_put_text(&json, "directory", path_real(arena, "."));
    json_put_strings(&json, "environment", &environment);
    json_close(&json, '}');
    return fflush(stdout) == 0 ? 0 : 2;
}

bool wrapper_is_called(const char *program)
{
    return strstr(program, "/" LINKER_DIRECTORY "/") ||
           strings_contain(&STRINGS(WRAPPER_RUSTC, WRAPPER_RUNNER), path_name(program));
}

int wrapper_main(struct arena *arena, const struct strings *arguments)
{
    const char *name = path_name(arguments->items[0]);
    if (text_equal(name, WRAPPER_RUSTC))
        return wrap_rustc(arena, arguments);
    if (text_equal(name, WRAPPER_RUNNER))
        return print_environment(arena, arguments);
    return wrap_linker(arena, arguments);
}
