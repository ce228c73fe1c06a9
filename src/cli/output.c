#include "cli/output.h"

#include "cargo/workspace.h"
#include "config/discovery.h"
#include "gate/suggest.h"
#include "record/store.h"
#include "util/escape.h"
#include "util/file.h"
#include "util/path.h"
#include "util/terminal.h"
#include "util/text.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include <unistd.h>

/* GitHub drops a step's whole summary past this size. */
#define SUMMARY_BYTES MIB
enum { LEAST_SUMMARY_BYTES = 1024, MOST_LINKS = 40 };

static const struct format *find_format(struct arena *arena, const struct flags *flags,
                                        enum flag flag, const char *name, struct errors *errors)
{
    const struct format *format = format_named(command_document(flags->command), name);
    struct strings accepted = command_formats(arena, flags->command);
    if (!format)
        fail_at(errors, flag_origin(flag), "this command has no format %s%s", quoted(arena, name),
                suggest(arena, accepted, name));
    else if (!strings_contain(&accepted, name))
        fail_at(errors, flag_origin(flag),
                "this command samples no stacks to fold; use `critgate run`");
    else
        return format;
    return NULL;
}

/* Whether the file is at `place`, or anywhere in the folder there. */
static bool is_within(struct arena *arena, const char *path, const char *place)
{
    struct stat status;
    if (!is_folder(place))
        return file_same(path, place);
    struct strings names = folder_names(arena, place);
    for (size_t i = 0; i < names.count; i++) {
        const char *inner = path_join(arena, place, names.items[i]);
        bool is_link = lstat(inner, &status) == 0 && S_ISLNK(status.st_mode);
        if (is_link ? file_same(path, inner) : is_within(arena, path, inner))
            return true;
    }
    return false;
}

/* A folder of records may also hold an earlier output, which is free to be replaced. */
static bool is_record(struct arena *arena, const char *path)
{
    struct report record;
    const char *flaw = store_read(arena, path, &record);
    return !flaw || (flaw != not_a_record && text_ends(path_real(arena, path), ".json"));
}

static bool is_criterions(struct arena *arena, const char *path)
{
    const char *real = path_real(arena, path);
    return real &&
           strings_contain(&STRINGS("benchmark.json", "estimates.json", "sample.json"),
                           path_name(real)) &&
           file_exists(path_join(arena, path_parent(arena, real), "../new/benchmark.json"));
}

static bool is_input(struct arena *arena, const struct flags *flags, const struct strings *configs,
                     const char *path)
{
    /* The project's own config counts even when this command reads another, or none. */
    const char *config_path =
        config_find_file(arena, &config_working_tree, workspace_find(arena).top);
    struct strings project_configs = {0};
    if (config_path)
        strings_append(arena, &project_configs,
                       &STRINGS(config_path, config_get_local_path(arena, config_path)));
    const struct strings *const inputs[] = {configs,
                                            &project_configs,
                                            &flags->operands,
                                            &flags->values[FLAG_CONFIG],
                                            &flags->values[FLAG_NAMES],
                                            &flags->values[FLAG_BASELINE],
                                            &flags->values[FLAG_BASE_EXE],
                                            &flags->values[FLAG_HEAD_EXE]};
    for (size_t list = 0; list < COUNT_OF(inputs); list++)
        for (size_t i = 0; i < inputs[list]->count; i++) {
            const char *input =
                text_equal(inputs[list]->items[i], "-") ? "/dev/stdin" : inputs[list]->items[i];
            if (is_within(arena, path, input) && (!is_folder(input) || is_record(arena, path)))
                return true;
        }
    return is_criterions(arena, path);
}

static bool destroys_input(const struct flags *flags, const struct strings *configs,
                           const char *path)
{
    struct arena scratch = {0};
    struct stat status;
    bool destroys = stat(path, &status) == 0 && S_ISREG(status.st_mode) &&
                    is_input(&scratch, flags, configs, path);
    arena_free(&scratch);
    return destroys;
}

/* Where a chain of links ends, whether or not a file is there yet. */
static const char *link_end(struct arena *arena, const char *path)
{
    char target[PATH_MAX];
    ssize_t size;
    for (int hops = 0; hops < MOST_LINKS && (size = readlink(path, target, sizeof target)) > 0;
         hops++)
        path = path_join(arena, path_parent(arena, path), arena_slice(arena, target, (size_t)size));
    return path;
}

static bool is_one_file(struct arena *arena, const char *a, const char *b)
{
    const char *a_end = link_end(arena, a), *b_end = link_end(arena, b);
    return file_same(a, b) || (text_equal(path_name(a_end), path_name(b_end)) &&
                               file_same(path_parent(arena, a_end), path_parent(arena, b_end)));
}

/* A device, a pipe or a standard stream takes one output after another, and loses none. */
static bool is_stream(const char *path)
{
    struct stat status;
    return (stat(path, &status) == 0 && !S_ISREG(status.st_mode)) ||
           file_same(path, "/dev/stdout") || file_same(path, "/dev/stderr");
}

static bool is_taken(struct arena *arena, const struct output *output, const char *path)
{
    bool taken = output->summary && is_one_file(arena, path, output->summary);
    for (size_t i = 0; i < output->files.count; i++)
        taken |= is_one_file(arena, path, output->files.items[i].path);
    return taken && !is_stream(path);
}

static void add_file(struct arena *arena, struct output *output, const struct strings *configs,
                     const char *pair, struct errors *errors)
{
    struct origin origin = flag_origin(FLAG_OUTPUT);
    size_t length = strcspn(pair, "=");
    if (!pair[length] || !pair[length + 1]) {
        fail_at(errors, origin, "%s is not FORMAT=FILE, such as html=report.html",
                quoted(arena, pair));
        return;
    }
    const char *path = text_equal(pair + length + 1, "-") ? "/dev/stdout" : pair + length + 1;
    const struct format *format =
        find_format(arena, output->flags, FLAG_OUTPUT, arena_slice(arena, pair, length), errors);
    if (destroys_input(output->flags, configs, path))
        fail_at(errors, origin, "%s is one of this command's inputs", path_quoted(arena, path));
    else if (is_taken(arena, output, path))
        fail_at(errors, origin, "%s is named twice: another output is the same file",
                path_quoted(arena, path));
    else if (format && pending_check(path, errors))
        PUSH(arena, &output->files, (struct destination){format, path});
}

static const char *find_summary(const struct flags *flags, struct errors *errors)
{
    const char *path = getenv("GITHUB_STEP_SUMMARY");
    if (!path || !*path || !flag_applies(FLAG_NO_SUMMARY, flags->command) ||
        flag_given(flags, FLAG_NO_SUMMARY) || flag_given(flags, FLAG_DRY_RUN))
        return NULL;
    FILE *file = fopen(path, "a");
    if (!file) {
        fail_on_path(errors, "append to GITHUB_STEP_SUMMARY,", path);
        return NULL;
    }
    fclose(file);
    return path;
}

struct output output_prepare(struct arena *arena, const struct flags *flags,
                             const struct strings *configs, struct errors *errors)
{
    struct output output = {.flags = flags, .summary = find_summary(flags, errors)};
    if (flag_given(flags, FLAG_FORMAT))
        output.format =
            find_format(arena, flags, FLAG_FORMAT, flag_value(flags, FLAG_FORMAT), errors);
    if (!output.format && isatty(STDOUT_FILENO))
        output.format = format_named(command_document(flags->command), "table");
    if (!output.format)
        output.format = format_named(command_document(flags->command), "plain");
    for (size_t i = 0; i < flags->values[FLAG_OUTPUT].count; i++)
        add_file(arena, &output, configs, flags->values[FLAG_OUTPUT].items[i], errors);
    return output;
}

bool output_has_format(const struct output *output, const char *name)
{
    for (size_t i = 0; i < output->files.count; i++)
        if (text_equal(output->files.items[i].format->name, name))
            return true;
    return text_equal(output->format->name, name);
}

static void render(const struct output *output, const struct format *format, struct view view,
                   struct document document)
{
    struct arena scratch = {0};
    const char *root = getenv("GITHUB_WORKSPACE"), *here = root ? path_real(&scratch, ".") : NULL;
    root = here ? path_real(&scratch, root) : NULL;
    view.folder = root ? path_below(root, here) : NULL;
    view.arena = &scratch;
    view.all_rows = flag_given(output->flags, FLAG_ALL_ROWS);
    flockfile(view.out);
    if (document.report)
        format->report(&view, document.report);
    else if (document.trends)
        format->trends(&view, document.trends);
    else
        format->lint(&view, document.lint);
    funlockfile(view.out);
    arena_free(&scratch);
}

static void append_summary(const struct output *output, struct document document)
{
    struct stat status = {0};
    FILE *file = fopen(output->summary, "a");
    bool written = file && fstat(fileno(file), &status) == 0;
    size_t used = (size_t)status.st_size + 1;
    if (written && used + LEAST_SUMMARY_BYTES <= SUMMARY_BYTES) {
        fputs(status.st_size ? "\n" : "", file);
        render(output, format_named(command_document(output->flags->command), "markdown"),
               (struct view){.out = file, .max_bytes = SUMMARY_BYTES - used}, document);
        written = fflush(file) == 0 && !ferror(file);
    } else if (written) {
        fputs("note: GITHUB_STEP_SUMMARY is full, so this report is not in it\n", stderr);
    }
    if (!written)
        fail_on_path(document.errors, "append to GITHUB_STEP_SUMMARY,", output->summary);
    if (file)
        fclose(file);
}

static bool wants_color(const struct flags *flags)
{
    const char *choice = flag_value(flags, FLAG_COLOR), *no_color = getenv("NO_COLOR");
    if (choice && !text_equal(choice, "auto"))
        return text_equal(choice, "always");
    return isatty(STDOUT_FILENO) && !(no_color && *no_color) && !text_equal(getenv("TERM"), "dumb");
}

static size_t terminal_width(void)
{
    const char *columns = getenv("COLUMNS");
    long width = columns ? strtol(columns, NULL, 10) : 0;
    return width > 0 && width < 10000 ? (size_t)width : terminal_columns(STDOUT_FILENO);
}

void output_write(const struct output *output, struct document document)
{
    for (size_t i = 0; i < output->files.count; i++) {
        struct pending_file file;
        if (!pending_open(&file, output->files.items[i].path, document.errors))
            continue;
        render(output, output->files.items[i].format, (struct view){.out = file.stream}, document);
        pending_commit(&file, document.errors);
    }
    if (output->summary)
        append_summary(output, document);
    static char buffer[1 << 16];
    setvbuf(stdout, buffer, _IOFBF, sizeof buffer);
    render(output, output->format,
           (struct view){.out = stdout,
                         .width = terminal_width(),
                         .color = wants_color(output->flags),
                         .errors_elsewhere = true},
           document);
    output_conclude(document.errors);
}

void output_conclude(struct errors *errors)
{
    if (fflush(stdout) != 0 || ferror(stdout))
        fail(errors, "cannot write to standard output: %s", strerror(errno));
    output_errors("error", errors);
}

void output_errors(const char *label, const struct errors *errors)
{
    struct draft text;
    struct arena scratch = {0};
    print_errors(
        &(struct view){.out = draft_open(&text), .arena = &scratch, .errors_elsewhere = true},
        label, errors);
    fputs(draft_close(&scratch, &text), stderr);
    arena_free(&scratch);
}
