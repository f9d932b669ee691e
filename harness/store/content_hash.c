#include "store/content_hash.h"

#include "base/path.h"

#include <fcntl.h>
#include <inttypes.h>
#include <stdbool.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

static const char *format_hash(memory_arena *arena, uint64_t hash) {
    return arena_format(arena, "xxh3-%016" PRIx64, hash);
}

const char *hash_text(memory_arena *arena, const char *text) {
    return format_hash(arena, XXH3_64bits(text, strlen(text)));
}

/* Reading a pipe would consume the input. */
static const char *hash_file(memory_arena *arena, const char *path) {
    struct stat status;
    const bool is_regular = stat(path, &status) == 0 && S_ISREG(status.st_mode);
    const int descriptor = is_regular ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    if (descriptor < 0) {
        return "";
    }
    XXH3_state_t *state = XXH3_createState();
    char chunk[1 << 16];
    ssize_t count = XXH3_64bits_reset(state) == XXH_OK ? 1 : -1;
    while (count > 0 && (count = read(descriptor, chunk, sizeof chunk)) > 0) {
        XXH3_64bits_update(state, chunk, (size_t)count);
    }
    const char *hash = count == 0 ? format_hash(arena, XXH3_64bits_digest(state)) : "";
    XXH3_freeState(state);
    close(descriptor);
    return hash;
}

const char *get_content_hash(content_hash_cache *cache, const char *path) {
    memory_arena scratch = {0};
    const size_t index =
        string_map_add(&cache->arena, &cache->paths, get_canonical_path(&scratch, path));
    arena_free(&scratch);
    if (index == cache->hashes.count) {
        APPEND(&cache->arena, cache->hashes, hash_file(&cache->arena, path));
    }
    return cache->hashes.items[index];
}
