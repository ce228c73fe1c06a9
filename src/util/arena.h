/* Memory with one owner: a command allocates from an arena and frees it all at once. */
#ifndef CRITGATE_UTIL_ARENA_H
#define CRITGATE_UTIL_ARENA_H

#include <stdarg.h>
#include <stddef.h>

#define PRINTF_LIKE(at, first) __attribute__((format(printf, at, first)))
#define MUST_CHECK __attribute__((warn_unused_result))
#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* The zero value is an empty arena. Only one thread may use an arena at a time. */
struct arena {
    struct arena_chunk *chunks;
    char *next;  /* free space in the current chunk */
    size_t left; /* its size in bytes */
};

/* Exits with status 2. No allocator here returns NULL. */
_Noreturn void out_of_memory(void);

/* Uninitialised bytes, aligned for pointers and doubles. */
void *arena_bytes(struct arena *arena, size_t size);
/* Zeroed room for `count` items. */
void *arena_array(struct arena *arena, size_t count, size_t size);
#define NEW(arena, type, count) ((type *)arena_array(arena, count, sizeof(type)))

/* NULL stays NULL. */
char *arena_copy(struct arena *arena, const char *text);
char *arena_slice(struct arena *arena, const char *text, size_t length);
char *arena_printf(struct arena *arena, const char *format, ...) PRINTF_LIKE(2, 3);
char *arena_vprintf(struct arena *arena, const char *format, va_list args) PRINTF_LIKE(2, 0);

/* Moves everything in `other` to `arena`, and leaves `other` empty. */
void arena_adopt(struct arena *arena, struct arena *other);
/* Drops every allocation but keeps the memory, for a loop that needs scratch space. */
void arena_reset(struct arena *arena);
void arena_free(struct arena *arena);

/* A growing array in an arena. Growth moves the items, so keep no pointer across a PUSH. */
#define LIST_OF(type)                                                                              \
    {                                                                                              \
        type *items; /* NOLINT(bugprone-macro-parentheses): it is a type */                        \
        size_t count, capacity;                                                                    \
    }
#define PUSH(arena, list, ...)                                                                     \
    ((list)->items = arena_grow(arena, (list)->items, (list)->count, &(list)->capacity,            \
                                sizeof((list)->items[0])),                                         \
     (list)->items[(list)->count] = (__VA_ARGS__), (void)(list)->count++)
void *arena_grow(struct arena *arena, void *items, size_t count, size_t *capacity, size_t size);

struct strings LIST_OF(const char *);
struct numbers LIST_OF(double);

/* qsort that accepts the NULL of an empty list. */
void sort_items(void *items, size_t count, size_t size, int (*order)(const void *, const void *));
#define SORT(list, order) sort_items((list)->items, (list)->count, sizeof((list)->items[0]), order)

#endif
