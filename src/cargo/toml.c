#include "cargo/toml.h"

#include "util/escape.h"
#include "util/file.h"
#include "util/text.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <utf8proc.h>

enum { MAX_DEPTH = 128 };
#define MAX_FILE_BYTES (64 * MIB)

struct parser {
    struct arena *arena;
    const char *cursor;
};

static bool accept_token(struct parser *parser, const char *token)
{
    if (!text_starts(parser->cursor, token))
        return false;
    parser->cursor += strlen(token);
    return true;
}

/* Skip white space, line breaks and comments. */
static void skip_space(struct parser *parser)
{
    parser->cursor += strspn(parser->cursor, " \t\r\n");
    while (*parser->cursor == '#') {
        parser->cursor += strcspn(parser->cursor, "\n");
        parser->cursor += strspn(parser->cursor, " \t\r\n");
    }
}

/* Decode the escape sequence that follows a backslash. */
static bool decode_escape(struct parser *parser, FILE *output)
{
    static const char letters[] = "btnfre\"\\", characters[] = "\b\t\n\f\r\033\"\\", hex[] = "xuU";
    char letter = *parser->cursor;
    if (!letter)
        return false;
    if (strchr(" \t\r\n", letter)) {
        parser->cursor += strspn(parser->cursor, " \t\r\n");
        return true;
    }
    parser->cursor++;
    if (strchr(letters, letter)) {
        fputc(characters[strchr(letters, letter) - letters], output);
        return true;
    }
    if (!strchr(hex, letter))
        return false;
    size_t digit_count = (size_t)2 << (strchr(hex, letter) - hex);
    if (strspn(parser->cursor, "0123456789abcdefABCDEF") < digit_count)
        return false;
    long code_point = strtol(arena_slice(parser->arena, parser->cursor, digit_count), NULL, 16);
    utf8proc_uint8_t bytes[4];
    fwrite(bytes, 1, (size_t)utf8proc_encode_char((utf8proc_int32_t)code_point, bytes), output);
    parser->cursor += digit_count;
    return true;
}

/* Parse any of the four string forms. Return NULL if the string is malformed. */
static const char *parse_string(struct parser *parser)
{
    const char quote[] = {*parser->cursor, '\0'};
    size_t delimiter_length = 1;
    if (parser->cursor[1] == *quote && parser->cursor[2] == *quote)
        delimiter_length = 3;
    parser->cursor += delimiter_length;
    if (delimiter_length == 3 && !accept_token(parser, "\r\n"))
        accept_token(parser, "\n");
    struct draft builder;
    FILE *output = draft_open(&builder);
    bool valid = true;
    /* A multi-line string may end in up to two quotes of its own. */
    while (valid && !(*parser->cursor == *quote &&
                      (delimiter_length == 1 || strspn(parser->cursor, quote) == 3))) {
        if (!*parser->cursor || (*parser->cursor == '\n' && delimiter_length == 1))
            valid = false;
        else if (*quote == '"' && accept_token(parser, "\\"))
            valid = decode_escape(parser, output);
        else
            fputc(*parser->cursor++, output);
    }
    const char *string = draft_close(parser->arena, &builder);
    if (!valid)
        return NULL;
    parser->cursor += delimiter_length;
    return string;
}

static const char *parse_simple_key(struct parser *parser)
{
    if (*parser->cursor == '"' || *parser->cursor == '\'')
        return parse_string(parser);
    size_t length = strcspn(parser->cursor, " \t\r\n.=[]{},#\"'");
    parser->cursor += length;
    return length ? arena_slice(parser->arena, parser->cursor - length, length) : NULL;
}

/* Return the table under key, creating it if needed. In an array of tables it is the last one. */
static json_t *enter_table(json_t *table, const char *key)
{
    if (!json_object_get(table, key))
        json_object_set_new_nocheck(table, key, json_object());
    json_t *child = json_object_get(table, key);
    if (json_is_array(child))
        child = json_array_get(child, json_array_size(child) - 1);
    return json_is_object(child) ? child : NULL;
}

/* Parse a dotted key. Move *table to the table of its last part, and return that part or NULL. */
static const char *parse_dotted_key(struct parser *parser, json_t **table)
{
    for (size_t depth = 0; *table && depth < MAX_DEPTH; depth++) {
        skip_space(parser);
        const char *key = parse_simple_key(parser);
        skip_space(parser);
        if (!key || !accept_token(parser, "."))
            return key;
        *table = enter_table(*table, key);
    }
    return NULL;
}

static json_t *parse_scalar(struct parser *parser)
{
    size_t length = strcspn(parser->cursor, ",]}#\r\n");
    const char *token =
        text_trim(parser->arena, arena_slice(parser->arena, parser->cursor, length));
    parser->cursor += length;
    if (text_equal(token, "true") || text_equal(token, "false"))
        return json_boolean(*token == 't');
    char *end;
    long long integer = strtoll(token, &end, 0);
    if (!*token)
        return NULL;
    return *end ? json_string_nocheck(token) : json_integer(integer);
}

static bool parse_assignment(struct parser *parser, json_t *table, size_t depth);

static json_t *parse_value(struct parser *parser, size_t depth)
{
    skip_space(parser);
    if (*parser->cursor == '"' || *parser->cursor == '\'')
        return json_string_nocheck(parse_string(parser));
    bool is_array = accept_token(parser, "[");
    if (!is_array && !accept_token(parser, "{"))
        return parse_scalar(parser);
    json_t *container = is_array ? json_array() : json_object();
    while (depth < MAX_DEPTH) {
        skip_space(parser);
        if (accept_token(parser, is_array ? "]" : "}"))
            return container;
        if (is_array ? json_array_append_new(container, parse_value(parser, depth + 1)) != 0
                     : !parse_assignment(parser, container, depth + 1))
            return NULL;
        skip_space(parser);
        accept_token(parser, ",");
    }
    return NULL;
}

static bool parse_assignment(struct parser *parser, json_t *table, size_t depth)
{
    const char *key = parse_dotted_key(parser, &table);
    return key && accept_token(parser, "=") &&
           json_object_set_new_nocheck(table, key, parse_value(parser, depth)) == 0;
}

/* Parse a table header after its first bracket. Return the table that it opens, or NULL. */
static json_t *parse_header(struct parser *parser, json_t *table)
{
    bool is_array = accept_token(parser, "[");
    const char *key = parse_dotted_key(parser, &table);
    if (!key || !accept_token(parser, is_array ? "]]" : "]"))
        return NULL;
    if (is_array && !json_object_get(table, key))
        json_object_set_new_nocheck(table, key, json_array());
    if (is_array)
        json_array_append_new(json_object_get(table, key), json_object());
    return enter_table(table, key);
}

json_t *toml_parse(struct arena *arena, const char *text)
{
    struct parser parser = {.arena = arena, .cursor = text};
    json_use_arena(arena);
    json_t *root = json_object(), *table = root;
    accept_token(&parser, "\xef\xbb\xbf");
    for (skip_space(&parser); table && *parser.cursor; skip_space(&parser)) {
        if (accept_token(&parser, "["))
            table = parse_header(&parser, root);
        else if (!parse_assignment(&parser, table, 0))
            return NULL;
    }
    return table ? root : NULL;
}

json_t *toml_read_file(struct arena *arena, const char *path)
{
    struct file file = file_read_at(arena, AT_FDCWD, path, MAX_FILE_BYTES);
    return file.flaw ? NULL : toml_parse(arena, file.bytes);
}

json_t *toml_get(const json_t *table, const char *dotted_key)
{
    size_t length = strcspn(dotted_key, ".");
    json_t *value = json_object_getn(table, dotted_key, length);
    return dotted_key[length] ? toml_get(value, dotted_key + length + 1) : value;
}

static void write_value(FILE *output, json_t *value);

static void write_members(FILE *output, json_t *table, const char *separator)
{
    const char *key, *prefix = "";
    json_t *value;
    json_object_foreach (table, key, value) {
        escape_between(output, ESCAPE_JSON, prefix, key, " = ");
        write_value(output, value);
        prefix = separator;
    }
}

static void write_value(FILE *output, json_t *value)
{
    if (json_is_object(value)) {
        fputc('{', output);
        write_members(output, value, ", ");
        fputc('}', output);
    } else if (json_is_array(value)) {
        fputc('[', output);
        for (size_t i = 0; i < json_array_size(value); i++) {
            write_value(output, json_array_get(value, i));
            fputc(',', output);
        }
        fputc(']', output);
    } else if (json_is_string(value)) {
        escape_write(output, ESCAPE_JSON, json_string_value(value));
    } else {
        json_dumpf(value, output, JSON_ENCODE_ANY);
    }
}

const char *toml_format(struct arena *arena, const json_t *table)
{
    struct draft builder;
    json_use_arena(arena);
    write_members(draft_open(&builder), (json_t *)table, "\n");
    fputc('\n', builder.stream);
    return draft_close(arena, &builder);
}
