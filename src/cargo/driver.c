#include "cargo/driver.h"

#include "util/copy.h"
#include "util/escape.h"
#include "util/file.h"
#include "util/path.h"
#include "util/text.h"

#include <fcntl.h>
#include <string.h>

extern const char driver_rs[];

bool driver_supports_package(const char *package_name)
{
    return strings_contain(
        &STRINGS("criterion", "criterion2", "codspeed-criterion-compat-walltime"), package_name);
}

/* Replace the symlink at path, if any, by a directory of symlinks to the entries of original. */
static bool link_entries(struct arena *arena, const char *original, const char *path,
                         struct errors *errors)
{
    struct strings names = {0};
    file_remove(path);
    bool linked = folder_make(path, errors) && folder_list(arena, original, &names, errors);
    for (size_t i = 0; linked && i < names.count; i++)
        linked = symlink_replace(path_join(arena, original, names.items[i]),
                                 path_join(arena, path, names.items[i]), errors);
    return linked;
}

/* Cargo would rebuild a crate whose source is newer than the start of its compilation. */
static bool write_source_file(const char *path, const char *text, struct errors *errors)
{
    static const struct timespec oldest[] = {{.tv_sec = 1}, {.tv_sec = 1}};
    file_remove(path);
    return file_write(path, text, strlen(text), errors) &&
           utimensat(AT_FDCWD, path, oldest, 0) == 0;
}

bool driver_write_source(struct arena *arena, const char *package_directory, const char *directory)
{
    static const char *const linked_directories[] = {".", "src", "src/analysis"};
    static const char hook[] =
        " if crate::connection::critgate_driver::drive(routine, criterion, parameter) { return; }";
    struct errors errors = {.arena = arena};
    const char *analysis_path = path_join(arena, package_directory, "src/analysis/mod.rs");
    const char *connection_path = path_join(arena, package_directory, "src/connection.rs");
    const char *analysis = file_text(arena, analysis_path);
    const char *connection = file_text(arena, connection_path);
    const char *function = strstr(analysis, "fn common<");
    const char *body = function ? strchr(function, '{') : NULL;
    if (!body || !*connection)
        return false;
    for (size_t i = 0; i < COUNT_OF(linked_directories); i++)
        if (!link_entries(
                arena,
                path_normal(arena, path_join(arena, package_directory, linked_directories[i])),
                path_normal(arena, path_join(arena, directory, linked_directories[i])), &errors))
            return false;
    /* No line moves, and include_bytes! keeps the two originals in cargo's dep-info. */
    const char *hooked_analysis =
        arena_printf(arena, "%.*s%s%s", (int)(body + 1 - analysis), analysis, hook, body + 1);
    const char *extended_connection =
        arena_printf(arena,
                     "%s\nconst _: [&[u8]; 2] = [include_bytes!(%s), include_bytes!(%s)];\n"
                     "pub(crate) mod critgate_driver {\n%s}\n",
                     connection, escape_text(arena, ESCAPE_JSON, analysis_path),
                     escape_text(arena, ESCAPE_JSON, connection_path), driver_rs);
    return write_source_file(path_join(arena, directory, "src/analysis/mod.rs"), hooked_analysis,
                             &errors) &&
           write_source_file(path_join(arena, directory, "src/connection.rs"), extended_connection,
                             &errors);
}
