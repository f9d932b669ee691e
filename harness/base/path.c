#include "base/path.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

char *get_path_directory(memory_arena *arena, const char *path) {
    const char *slash = strrchr(path, '/');
    if (!slash) {
        return arena_copy_string(arena, ".");
    }
    return arena_copy_substring(arena, path, slash == path ? 1 : (size_t)(slash - path));
}

char *get_path_stem(memory_arena *arena, const char *path) {
    const char *slash = strrchr(path, '/');
    const char *name = slash ? slash + 1 : path;
    const char *dot = strrchr(name, '.');
    return arena_copy_substring(arena, name,
                                dot && dot != name ? (size_t)(dot - name) : strlen(name));
}

char *resolve_path(memory_arena *arena, const char *directory, const char *path) {
    if (path[0] == '/' || strcmp(directory, ".") == 0) {
        return arena_copy_string(arena, path);
    }
    return arena_format(arena, "%s/%s", directory, path);
}

char *get_executable_path(memory_arena *arena) {
    char path[PATH_MAX];
    const ssize_t length = readlink("/proc/self/exe", path, sizeof path);
    return arena_copy_substring(arena, path, length > 0 ? (size_t)length : 0);
}

char *get_installed_path(memory_arena *arena, const char *relative_path) {
    return resolve_path(
        arena, get_path_directory(arena, get_path_directory(arena, get_executable_path(arena))),
        relative_path);
}

char *get_canonical_path(memory_arena *arena, const char *path) {
    char canonical[PATH_MAX];
    return arena_copy_string(arena, realpath(path, canonical) ? canonical : path);
}

char *get_absolute_path(memory_arena *arena, const char *directory, const char *path) {
    return resolve_path(arena, get_canonical_path(arena, "."),
                        resolve_path(arena, directory, path));
}
