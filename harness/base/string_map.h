/* A hash table that maps strings to their insertion index. */
#ifndef BASE_STRING_MAP_H
#define BASE_STRING_MAP_H

#include "base/arena.h"

#include <stdint.h>

/* A zeroed map is empty. All its memory is in the arena passed to string_map_add. */
typedef struct string_map {
    string_list keys;
    size_t *slots; /* An index into `keys` plus one; zero for an empty slot. */
    size_t slot_count;
} string_map;

/* The index of `key`, or -1. */
ptrdiff_t string_map_find(const string_map *map, const char *key);

/* The index of `key`, which is copied if it is new. */
size_t string_map_add(memory_arena *arena, string_map *map, const char *key);

/* A 64-bit non-cryptographic hash. */
uint64_t hash_bytes(const void *bytes, size_t count);

#endif
