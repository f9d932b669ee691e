/* Hashes that identify a file's content. */
#ifndef STORE_CONTENT_HASH_H
#define STORE_CONTENT_HASH_H

#include "base/string_map.h"

/* A zeroed cache is empty. Free it with arena_free(&cache->arena). */
typedef struct content_hash_cache {
    memory_arena arena;
    string_map paths;
    string_list hashes;
} content_hash_cache;

/* "xxh3-" and 16 hexadecimal digits; the prefix keeps a spreadsheet from reading a number. The
 * file is read once for each cache. Returns "" unless `path` is a readable regular file. */
const char *get_content_hash(content_hash_cache *cache, const char *path);

/* The same for a string. */
const char *hash_text(memory_arena *arena, const char *text);

#endif
