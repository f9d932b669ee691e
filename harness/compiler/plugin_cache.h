/* The directory of compiled plugins. An entry's key is a hash of the compiler, its arguments and
 * the source. KEY.deps lists the files that were included, and a library is named by KEY and
 * their contents. Files appear atomically and a library never changes, so concurrent runs need no
 * lock. */
#ifndef COMPILER_PLUGIN_CACHE_H
#define COMPILER_PLUGIN_CACHE_H

#include "base/error.h"
#include "store/content_hash.h"

#include <time.h>

/* A file as this process first saw it. */
typedef struct file_snapshot {
    const char *hash;
    struct timespec change_time;
} file_snapshot;

/* A zeroed cache is closed. Free it with arena_free(&cache->hashes.arena). */
typedef struct plugin_cache {
    const char *directory;
    content_hash_cache hashes;
    string_map paths;
    LIST(file_snapshot) snapshots; /* One for each of `paths`. */
} plugin_cache;

typedef struct cached_library {
    const char *path;        /* NULL if there is none. */
    const char *source_hash; /* Of the contents of the files that it was compiled from. */
} cached_library;

/* Creates the directory if necessary. Fails if another user could write to it. */
bool plugin_cache_open(plugin_cache *cache, error_info *error);

/* The hash of the file's contents when it was first asked for; "" if it could not be read. */
const char *plugin_cache_hash_file(plugin_cache *cache, const char *path);

cached_library plugin_cache_find(plugin_cache *cache, memory_arena *arena, const char *key);

/* Adds the library at `library_path`, whose compiler started at `start_time` (CLOCK_REALTIME) and
 * wrote a make rule to `rule_path`. Fails if an included file has changed during this run. */
bool plugin_cache_add(plugin_cache *cache, memory_arena *arena, const char *key,
                      const char *library_path, const char *rule_path, struct timespec start_time,
                      cached_library *library, error_info *error);

#endif
