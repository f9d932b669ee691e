#include "base/string_map.h"

#include <string.h>

/* FNV-1a. */
uint64_t hash_bytes(const void *bytes, size_t count) {
    uint64_t hash = 0xCBF29CE484222325U;
    for (size_t i = 0; i < count; i++) {
        hash = (hash ^ ((const unsigned char *)bytes)[i]) * 0x100000001B3U;
    }
    return hash;
}

static size_t *find_slot(const string_map *map, const char *key) {
    size_t index = (size_t)(hash_bytes(key, strlen(key)) >> 16U) % map->slot_count;
    while (map->slots[index] && strcmp(map->keys.items[map->slots[index] - 1], key) != 0) {
        index = (index + 1) % map->slot_count;
    }
    return &map->slots[index];
}

ptrdiff_t string_map_find(const string_map *map, const char *key) {
    return map->slot_count > 0 ? (ptrdiff_t)*find_slot(map, key) - 1 : -1;
}

size_t string_map_add(memory_arena *arena, string_map *map, const char *key) {
    if (2 * map->keys.count >= map->slot_count) {
        map->slot_count = 2 * map->slot_count + 13;
        map->slots = arena_allocate(arena, map->slot_count, sizeof *map->slots);
        for (size_t i = 0; i < map->keys.count; i++) {
            *find_slot(map, map->keys.items[i]) = i + 1;
        }
    }
    size_t *slot = find_slot(map, key);
    if (*slot == 0) {
        APPEND(arena, map->keys, arena_copy_string(arena, key));
        *slot = map->keys.count;
    }
    return *slot - 1;
}
