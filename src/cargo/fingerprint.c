#include "cargo/fingerprint.h"

#include "util/file.h"
#include "util/json.h"
#include "util/path.h"
#include "util/text.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>

#define MAX_FINGERPRINT_BYTES (64 * MIB)

enum { KEY_HEX_DIGITS = 16, PATH_TYPE_PACKAGE_RELATIVE = 0 };

/* jansson reads a 64-bit hash as a double, so keys compare its 53 leading bits. */
static const char *format_key(struct arena *arena, double hash)
{
    return arena_printf(arena, "%a", hash);
}

const char *fingerprint_read_key(struct arena *arena, const struct cargo_unit *unit)
{
    const char *digits = unit->fingerprint_path ? file_text(arena, unit->fingerprint_path) : "";
    if (strlen(digits) != KEY_HEX_DIGITS)
        return NULL;
    /* The digits are the hash's bytes, least significant first. */
    return format_key(arena, (double)__builtin_bswap64(strtoull(digits, NULL, 16)));
}

struct byte_reader {
    const char *bytes;
    size_t remaining;
    bool is_truncated;
};

/* Consume size bytes and return them, or NULL if fewer remain. */
static const char *read_bytes(struct byte_reader *reader, size_t size)
{
    reader->is_truncated |= size > reader->remaining;
    if (reader->is_truncated)
        return NULL;
    const char *bytes = reader->bytes;
    reader->bytes += size;
    reader->remaining -= size;
    return bytes;
}

/* Consume a little-endian integer of size bytes. Return 0 if fewer remain. */
static size_t read_integer(struct byte_reader *reader, size_t size)
{
    const char *bytes = read_bytes(reader, size);
    size_t value = 0;
    for (size_t i = size; bytes && i > 0; i--)
        value = value << 8 | (unsigned char)bytes[i - 1];
    return value;
}

/* Parse cargo's EncodedDepInfo. From cargo 1.83 it starts with a header, and each path is followed
 * by an optional file length and checksum. */
MUST_CHECK static bool parse_encoded_dep_info(struct arena *arena, const struct file *file,
                                              struct strings *paths)
{
    static const char header[] = {1, 0, 0, 0, '\xff'};
    struct byte_reader reader = {.bytes = file->bytes, .remaining = file->size};
    bool has_header = file->size > sizeof header && memcmp(file->bytes, header, sizeof header) == 0;
    if (has_header) {
        read_bytes(&reader, sizeof header);
        size_t version = read_integer(&reader, 1);
        if (version != 1)
            return false;
    }
    size_t path_count = read_integer(&reader, 4);
    for (size_t i = 0; i < path_count; i++) {
        size_t path_type = read_integer(&reader, 1);
        size_t length = read_integer(&reader, 4);
        const char *path = read_bytes(&reader, length);
        if (!path || !length)
            return false;
        if (path_type == PATH_TYPE_PACKAGE_RELATIVE || *path == '/')
            PUSH(arena, paths, arena_slice(arena, path, length));
        if (has_header && read_integer(&reader, 1)) {
            read_bytes(&reader, 8);
            read_bytes(&reader, read_integer(&reader, 4));
        }
    }
    return !reader.is_truncated;
}

/* Each item of dependencies is [package id hash, name, is public, fingerprint hash]. */
MUST_CHECK static bool parse_dependencies(struct arena *arena, const json_t *dependencies,
                                          struct fingerprint *fingerprint)
{
    for (size_t i = 0; i < json_array_size(dependencies); i++) {
        const json_t *dependency = json_array_get(dependencies, i);
        const char *name = json_string_value(json_array_get(dependency, 1));
        const json_t *hash = json_array_get(dependency, 3);
        if (!name || !json_is_number(hash))
            return false;
        PUSH(arena, &fingerprint->dependencies,
             (struct fingerprint_dependency){name, format_key(arena, json_number_value(hash))});
    }
    return json_is_array(dependencies);
}

static void parse_watched_paths(struct arena *arena, const json_t *local,
                                struct fingerprint *fingerprint)
{
    for (size_t i = 0; i < json_array_size(local); i++) {
        const json_t *rule = json_array_get(local, i);
        struct strings paths =
            json_strings_at(arena, json_object_get(rule, "RerunIfChanged"), "paths");
        strings_append(arena, &fingerprint->watched_paths, &paths);
        fingerprint->watches_package |= json_object_get(rule, "Precalculated") != NULL;
    }
}

bool fingerprint_read(struct arena *arena, const struct cargo_unit *unit,
                      struct fingerprint *fingerprint)
{
    *fingerprint = (struct fingerprint){0};
    struct file fields =
        file_read_at(arena, AT_FDCWD, arena_printf(arena, "%s.json", unit->fingerprint_path),
                     MAX_FINGERPRINT_BYTES);
    const json_t *root =
        fields.flaw ? NULL : json_parse(arena, fields.bytes, fields.size, &fields.flaw);
    const json_t *local = json_object_get(root, "local");
    if (!json_is_array(local) ||
        !parse_dependencies(arena, json_object_get(root, "deps"), fingerprint))
        return false;
    if (unit->mode == UNIT_MODE_RUN) {
        fingerprint->start_mtime_s = fields.modified_s;
        parse_watched_paths(arena, local, fingerprint);
        return true;
    }
    struct file dep_info = file_read_at(arena, AT_FDCWD, layout_get_encoded_dep_info(arena, unit),
                                        MAX_FINGERPRINT_BYTES);
    fingerprint->start_mtime_s = dep_info.modified_s;
    return !dep_info.flaw && parse_encoded_dep_info(arena, &dep_info, &fingerprint->source_paths);
}

/* The first line is `OUTPUT: CRATE_ROOT INPUT...`, with a backslash before each space in a path. */
const char *fingerprint_read_crate_root(struct arena *arena, const struct cargo_unit *unit,
                                        const char *workspace_root)
{
    const char *separator =
        unit->dep_info_path ? strstr(file_text(arena, unit->dep_info_path), ": ") : NULL;
    if (!separator)
        return NULL;
    const char *input = separator + strlen(": ");
    char *path = NEW(arena, char, strcspn(input, "\n") + 1);
    for (size_t length = 0; *input && *input != ' ' && *input != '\n'; length++) {
        input += text_starts(input, "\\ ");
        path[length] = *input;
        input++;
    }
    return path_normal(arena, path_join(arena, workspace_root, path));
}
