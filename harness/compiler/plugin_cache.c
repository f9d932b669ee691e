#include "compiler/plugin_cache.h"

#include "base/files.h"
#include "base/string_util.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAX_LIST_BYTES = 16 << 20 };

static const char *get_cache_root(memory_arena *arena) {
    static const char *const locations[][2] = {
        {"ASSAY_CACHE_DIR", ""}, {"XDG_CACHE_HOME", "/assay"}, {"HOME", "/.cache/assay"}};
    for (size_t i = 0; i < COUNT_OF(locations); i++) {
        const char *value = getenv(locations[i][0]);
        if (value && *value) {
            return arena_format(arena, "%s%s", value, locations[i][1]);
        }
    }
    return NULL;
}

/* Whoever can write to `root` can replace `directory`, unless `root` is sticky. */
static bool check_ownership(const char *root, const char *directory, error_info *error) {
    struct stat outer;
    struct stat inner;
    if (stat(root, &outer) != 0 || lstat(directory, &inner) != 0) {
        return FAIL(error, "%s", strerror(errno));
    }
    const mode_t foreign_write_bits = S_IWOTH | (outer.st_gid == getegid() ? 0 : S_IWGRP);
    const bool is_root_safe = (outer.st_uid == geteuid() || outer.st_uid == 0) &&
                              (!(outer.st_mode & foreign_write_bits) || outer.st_mode & S_ISVTX);
    return (is_root_safe && S_ISDIR(inner.st_mode) && inner.st_uid == geteuid() &&
            !(inner.st_mode & (S_IWGRP | S_IWOTH))) ||
           FAIL(error, "another user can write to it");
}

bool plugin_cache_open(plugin_cache *cache, error_info *error) {
    memory_arena *arena = &cache->hashes.arena;
    const char *root = get_cache_root(arena);
    if (!root) {
        return FAIL(error, "compiled plugins need a cache directory: set HOME or ASSAY_CACHE_DIR");
    }
    const char *directory = resolve_path(arena, root, "plugins");
    const mode_t old_mask = umask(S_IRWXG | S_IRWXO);
    const bool is_created = make_directories(directory, error);
    umask(old_mask);
    if (!is_created || !check_ownership(root, directory, error)) {
        return FAIL(error, "cannot use the plugin cache %s: %s; ASSAY_CACHE_DIR selects another",
                    directory, error->message);
    }
    cache->directory = get_canonical_path(arena, directory);
    return true;
}

static struct timespec get_change_time(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 ? status.st_ctim : (struct timespec){0};
}

static const file_snapshot *get_snapshot(plugin_cache *cache, const char *path) {
    const size_t index = string_map_add(&cache->hashes.arena, &cache->paths, path);
    if (index == cache->snapshots.count) {
        const char *hash = get_content_hash(&cache->hashes, path);
        APPEND(&cache->hashes.arena, cache->snapshots,
               (file_snapshot){hash, get_change_time(path)});
    }
    return &cache->snapshots.items[index];
}

const char *plugin_cache_hash_file(plugin_cache *cache, const char *path) {
    return get_snapshot(cache, path)->hash;
}

/* The library's name depends on the current contents of `paths`. */
static cached_library name_library(plugin_cache *cache, memory_arena *arena, const char *key,
                                   const string_list *paths) {
    string_buffer hashes = {0};
    string_buffer_printf(&hashes, "\n");
    for (size_t i = 0; i < paths->count; i++) {
        string_buffer_printf(&hashes, "%s\n", plugin_cache_hash_file(cache, paths->items[i]));
    }
    const char *source_hash = hash_text(arena, hashes.bytes);
    string_buffer_free(&hashes);
    return (cached_library){arena_format(arena, "%s/%s.%s.so", cache->directory, key, source_hash),
                            source_hash};
}

static const char *get_list_path(const plugin_cache *cache, memory_arena *arena, const char *key) {
    return arena_format(arena, "%s/%s.deps", cache->directory, key);
}

cached_library plugin_cache_find(plugin_cache *cache, memory_arena *arena, const char *key) {
    memory_arena scratch = {0};
    string_buffer list = {0};
    error_info ignored = {0};
    cached_library library = {0};
    if (read_file(get_list_path(cache, &scratch, key), MAX_LIST_BYTES, &list, &ignored)) {
        const string_list paths = split_string(&scratch, list.bytes, "\n");
        library = name_library(cache, arena, key, &paths);
    }
    struct stat status;
    const bool is_found = library.path && stat(library.path, &status) == 0 && status.st_size > 0;
    error_clear(&ignored);
    string_buffer_free(&list);
    arena_free(&scratch);
    return is_found ? library : (cached_library){0};
}

/* The absolute paths in a make rule. The others are the compiler's temporary files. */
static string_list parse_prerequisites(memory_arena *arena, const char *rule) {
    string_list paths = {0};
    for (const char *c = rule; *c; c += *c != '\0') {
        string_buffer word = {0};
        for (; *c && !strchr(" \t\n", *c); c++) {
            c += (*c == '\\' && c[1] && strchr(" #", c[1])) || (*c == '$' && c[1] == '$');
            string_buffer_append(&word, c, 1);
        }
        if (word.length > 0 && word.bytes[0] == '/') {
            APPEND(arena, paths, arena_copy_string(arena, word.bytes));
        }
        string_buffer_free(&word);
    }
    return paths;
}

static bool is_earlier(struct timespec first, struct timespec second) {
    return first.tv_sec != second.tv_sec ? first.tv_sec < second.tv_sec
                                         : first.tv_nsec < second.tv_nsec;
}

/* A change time in the future comes from a file server's clock, and shows no change. */
static bool check_unchanged(plugin_cache *cache, const char *path, struct timespec start_time,
                            error_info *error) {
    const file_snapshot snapshot = *get_snapshot(cache, path);
    const struct timespec current = get_change_time(path);
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    const bool is_changed = is_earlier(snapshot.change_time, current) ||
                            (is_earlier(start_time, current) && is_earlier(current, now));
    return (*snapshot.hash || FAIL(error, "cannot read the included file %s", path)) &&
           (!is_changed || FAIL(error, "%s changed during the run", path));
}

/* A library that another run has added first stays, since that run may have loaded it. */
static bool publish_library(const char *temporary_path, const char *path, error_info *error) {
    struct stat status;
    return (stat(path, &status) == 0 && status.st_size > 0) ||
           (chmod(temporary_path, S_IRWXU) == 0 && rename(temporary_path, path) == 0) ||
           FAIL(error, "cannot create %s: %s", path, strerror(errno));
}

bool plugin_cache_add(plugin_cache *cache, memory_arena *arena, const char *key,
                      const char *library_path, const char *rule_path, struct timespec start_time,
                      cached_library *library, error_info *error) {
    memory_arena scratch = {0};
    string_buffer rule = {0};
    string_buffer list = {0};
    bool is_added = read_file(rule_path, MAX_LIST_BYTES, &rule, error);
    const string_list paths = parse_prerequisites(&scratch, rule.bytes ? rule.bytes : "");
    for (size_t i = 0; is_added && i < paths.count; i++) {
        is_added = check_unchanged(cache, paths.items[i], start_time, error);
        string_buffer_printf(&list, "%s\n", paths.items[i]);
    }
    *library = name_library(cache, arena, key, &paths);
    is_added = is_added && publish_library(library_path, library->path, error) &&
               write_file(get_list_path(cache, &scratch, key), &list, error);
    string_buffer_free(&list);
    string_buffer_free(&rule);
    arena_free(&scratch);
    return is_added;
}
