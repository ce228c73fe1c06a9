#include "util/map.h"

#include "util/text.h"

#include <string.h>

struct map_slot {
    const char *key;
    void *value;
};

static struct map_slot *find_slot(const struct map *map, const char *key)
{
    uint64_t hash = text_hash(key, strlen(key));
    for (size_t at = (size_t)(hash ^ hash >> 32);; at++) {
        struct map_slot *slot = &map->slots[at & (map->capacity - 1)];
        if (!slot->key || strcmp(slot->key, key) == 0)
            return slot;
    }
}

void **map_at(struct arena *arena, struct map *map, const char *key)
{
    if (map->count * 4 >= map->capacity * 3) {
        struct map old = *map;
        map->capacity = old.capacity ? old.capacity * 2 : 8;
        map->slots = NEW(arena, struct map_slot, map->capacity);
        for (size_t i = 0; i < old.capacity; i++)
            if (old.slots[i].key)
                *find_slot(map, old.slots[i].key) = old.slots[i];
    }
    struct map_slot *slot = find_slot(map, key);
    if (!slot->key) {
        slot->key = key;
        map->count++;
    }
    return &slot->value;
}

void *map_get(const struct map *map, const char *key)
{
    return map->count ? find_slot(map, key)->value : NULL;
}

bool map_add(struct arena *arena, struct map *map, const char *key)
{
    void **slot = map_at(arena, map, key);
    bool is_new = !*slot;
    *slot = is_new ? map : *slot;
    return is_new;
}

size_t map_tally(struct arena *arena, struct map *map, const char *key)
{
    void **slot = map_at(arena, map, key);
    size_t *count = *slot = *slot ? *slot : NEW(arena, size_t, 1);
    return ++*count;
}
