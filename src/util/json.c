/* The reading half of json.h. */
#include "util/json.h"

#include "util/text.h"

#include <math.h>
#include <string.h>

/* A value of a few bytes takes a hundred in memory, so a limit on size is not enough. */
enum { MAX_VALUES = 8000000 };

static _Thread_local struct arena *current_arena;

static void *allocate(size_t size)
{
    return arena_bytes(current_arena, size);
}

static void keep(void *unused)
{
    (void)unused;
}

void json_setup(void)
{
    json_set_alloc_funcs(allocate, keep);
    json_object_seed(0);
}

void json_use_arena(struct arena *arena)
{
    current_arena = arena;
}

static size_t mark_size(const char *bytes)
{
    return text_starts(bytes, "\xef\xbb\xbf") ? 3 : 0;
}

static bool has_too_many_values(const char *bytes, size_t size)
{
    return size > MAX_VALUES && text_count(bytes, size, ',') >= MAX_VALUES;
}

static json_t *load(struct arena *arena, const char *bytes, size_t size, size_t flags,
                    json_error_t *error)
{
    json_use_arena(arena);
    /* Throughput goes up to 2^64-1, which jansson's integers cannot hold. */
    return json_loadb(bytes, size, flags | JSON_DECODE_INT_AS_REAL, error);
}

json_t *json_parse_with_flags(struct arena *arena, const char *bytes, size_t size, size_t flags,
                              const char **flaw)
{
    json_error_t error;
    size_t mark = mark_size(bytes);
    if (has_too_many_values(bytes, size)) {
        *flaw = arena_printf(arena, "is over the limit of %d values", MAX_VALUES);
        return NULL;
    }
    json_t *value = load(arena, bytes + mark, size - mark, flags, &error);
    if (value)
        return value;
    if (size == 0)
        *flaw = "is empty";
    else if (json_error_code(&error) == json_error_stack_overflow)
        *flaw = "nests deeper than the limit of 2048 levels";
    else
        *flaw = arena_printf(arena, "is not valid JSON (line %d: %s)", error.line, error.text);
    return NULL;
}

json_t *json_parse(struct arena *arena, const char *bytes, size_t size, const char **flaw)
{
    return json_parse_with_flags(arena, bytes, size, 0, flaw);
}

/* The text has a NUL at `end`. */
struct cursor {
    const char *at, *end;
};

static const char *skip_space(struct cursor *cursor)
{
    return cursor->at += strspn(cursor->at, " \t\r\n");
}

static bool skip(struct cursor *cursor, char mark)
{
    bool found = *skip_space(cursor) == mark;
    cursor->at += found;
    return found;
}

static json_t *next_value(struct arena *arena, struct cursor *cursor)
{
    json_error_t error;
    json_t *value = load(arena, cursor->at, (size_t)(cursor->end - cursor->at),
                         JSON_DECODE_ANY | JSON_DISABLE_EOF_CHECK, &error);
    cursor->at += value ? error.position : 0;
    return value;
}

/* From just inside an array to just past it. Returns an empty array, or NULL. */
static json_t *take_items(struct arena *arena, struct cursor *cursor,
                          void (*take)(const json_t *item, void *context), void *context)
{
    struct arena scratch = {0};
    bool closed = skip(cursor, ']');
    for (const json_t *item; !closed && (item = next_value(&scratch, cursor));) {
        take(item, context);
        arena_reset(&scratch);
        closed = skip(cursor, ']');
        if (!closed && !skip(cursor, ','))
            break;
    }
    arena_free(&scratch);
    current_arena = arena;
    return closed ? json_array() : NULL;
}

json_t *json_parse_apart(struct arena *arena, const char *bytes, size_t size, const char *key,
                         void (*take)(const json_t *item, void *context), void *context)
{
    struct cursor cursor = {bytes + mark_size(bytes), bytes + size};
    if (has_too_many_values(bytes, size) || !skip(&cursor, '{'))
        return NULL;
    current_arena = arena;
    json_t *root = json_object();
    do {
        const char *name = json_string_value(next_value(arena, &cursor));
        if (!name || !skip(&cursor, ':') || json_object_get(root, name))
            return NULL;
        json_t *value = text_equal(name, key) && skip(&cursor, '[')
                            ? take_items(arena, &cursor, take, context)
                            : next_value(arena, &cursor);
        if (json_object_set_new(root, name, value) != 0)
            return NULL;
    } while (skip(&cursor, ','));
    return skip(&cursor, '}') && skip_space(&cursor) == cursor.end ? root : NULL;
}

double json_number_at(const json_t *object, const char *key)
{
    const json_t *member = json_object_get(object, key);
    return json_is_number(member) ? json_number_value(member) : NAN;
}

size_t json_count_at(const json_t *object, const char *key, size_t most, size_t unset)
{
    double number = json_number_at(object, key);
    return number >= 0 && number <= (double)most ? (size_t)number : unset;
}

bool json_true_at(const json_t *object, const char *key)
{
    return json_is_true(json_object_get(object, key));
}

const char *json_text_at(const json_t *object, const char *key)
{
    return json_string_value(json_object_get(object, key));
}

const char *json_copy_at(struct arena *arena, const json_t *object, const char *key)
{
    return arena_copy(arena, json_text_at(object, key));
}

struct strings json_strings_at(struct arena *arena, const json_t *object, const char *key)
{
    struct strings list = {0};
    const json_t *array = json_object_get(object, key);
    for (size_t i = 0; i < json_array_size(array); i++) {
        const char *text = json_string_value(json_array_get(array, i));
        if (text)
            PUSH(arena, &list, arena_copy(arena, text));
    }
    return list;
}
