/* A hash table in an arena. */
#ifndef CRITGATE_UTIL_MAP_H
#define CRITGATE_UTIL_MAP_H

#include "util/arena.h"

#include <stdbool.h>

/* Maps strings, which it borrows, to pointers. The zero value is empty. */
struct map {
    struct map_slot *slots;
    size_t count, capacity;
};
/* The place of the key's value, which is NULL for a new key. Valid until the next call. */
void **map_at(struct arena *arena, struct map *map, const char *key);
void *map_get(const struct map *map, const char *key);
/* For a map that is a set: adds the key, and returns whether it is new. */
bool map_add(struct arena *arena, struct map *map, const char *key);
/* For a map of size_t: counts the key once more, and returns its count. */
size_t map_tally(struct arena *arena, struct map *map, const char *key);

#endif
