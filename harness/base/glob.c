#include "base/glob.h"

#include "base/files.h"
#include "base/string_util.h"

#include <fnmatch.h>
#include <fts.h>
#include <glob.h>
#include <stdlib.h>
#include <string.h>

/* The first component of `pattern` that starts with **, or NULL. */
static const char *find_recursive_component(const char *pattern) {
    const char *component = strstr(pattern, "/**");
    return component ? component + 1 : NULL;
}

/* The part of the pattern that applies in each directory matched by the ** at `component`.
 * If the component is not followed by a slash, its last * is part of a file name. */
static const char *skip_recursive_component(const char *component) {
    const char *end = component + strspn(component, "*");
    return *end == '/' ? end + 1 : end - 1;
}

/* `directory` and a slash, with the wildcard characters escaped. */
static const char *escape_directory(memory_arena *arena, const char *directory) {
    string_buffer escaped = {0};
    for (const char *c = directory; *c; c++) {
        string_buffer_printf(&escaped, "%s%c", strchr("*?[\\~", *c) ? "\\" : "", *c);
    }
    string_buffer_printf(&escaped, "%s", ends_with(directory, "/") ? "" : "/");
    return string_buffer_finish(&escaped, arena);
}

/* Appends one pattern for each directory at or below `root`: its path followed by `suffix`. */
static void append_subdirectory_patterns(memory_arena *arena, char *root, const char *suffix,
                                         string_list *patterns) {
    FTS *tree = fts_open((char *[]){root, NULL}, FTS_LOGICAL, NULL);
    for (FTSENT *entry = NULL; tree && (entry = fts_read(tree));) {
        if (entry->fts_info == FTS_D && entry->fts_level > 0 && entry->fts_name[0] == '.') {
            fts_set(tree, entry, FTS_SKIP);
        } else if (entry->fts_info == FTS_D) {
            APPEND(arena, *patterns,
                   arena_format(arena, "%s%s", escape_directory(arena, entry->fts_path), suffix));
        }
    }
    if (tree) {
        fts_close(tree);
    }
}

static string_list find_matching_files(memory_arena *arena, const char *full_pattern) {
    string_list paths = {0};
    string_list patterns = {0};
    APPEND(arena, patterns, full_pattern);
    for (size_t p = 0; p < patterns.count; p++) {
        const char *pattern = patterns.items[p];
        const char *recursive = find_recursive_component(pattern);
        glob_t matches = {0};
        (void)glob(recursive ? arena_copy_substring(arena, pattern, (size_t)(recursive - pattern))
                             : pattern,
                   GLOB_TILDE | GLOB_NOSORT, NULL, &matches);
        for (size_t i = 0; i < matches.gl_pathc; i++) {
            if (recursive) {
                append_subdirectory_patterns(arena, matches.gl_pathv[i],
                                             skip_recursive_component(recursive), &patterns);
            } else if (is_file(matches.gl_pathv[i])) {
                APPEND(arena, paths, arena_copy_string(arena, matches.gl_pathv[i]));
            }
        }
        globfree(&matches);
    }
    return paths;
}

static int compare_strings(const void *first, const void *second) {
    return strcmp(*(const char *const *)first, *(const char *const *)second);
}

void glob_files(memory_arena *arena, const char *directory, const char *pattern,
                string_list *paths) {
    if (is_file(resolve_path(arena, directory, pattern))) {
        APPEND(arena, *paths, pattern);
        return;
    }
    const bool is_relative = pattern[0] != '/' && pattern[0] != '~';
    const size_t prefix_length = is_relative ? strlen(directory) + !ends_with(directory, "/") : 0;
    const string_list matches = find_matching_files(
        arena, arena_format(arena, "%s%s", is_relative ? escape_directory(arena, directory) : "",
                            pattern));
    if (matches.count > 0) {
        qsort(matches.items, matches.count, sizeof *matches.items, compare_strings);
    }
    for (size_t i = 0; i < matches.count; i++) {
        if (i == 0 || strcmp(matches.items[i], matches.items[i - 1]) != 0) {
            APPEND(arena, *paths, matches.items[i] + prefix_length);
        }
    }
}

/* The components of `path` other than ".". That of the root directory is "/". */
static string_list split_components(memory_arena *arena, const char *path) {
    const string_list parts = split_string(arena, path, "/");
    string_list components = {0};
    if (path[0] == '/') {
        APPEND(arena, components, "/");
    }
    for (size_t i = 0; i < parts.count; i++) {
        if (strcmp(parts.items[i], ".") != 0) {
            APPEND(arena, components, parts.items[i]);
        }
    }
    return components;
}

bool glob_matches_path(const char *pattern, const char *path) {
    memory_arena arena = {0};
    const string_list patterns = split_components(&arena, pattern);
    const string_list names = split_components(&arena, path);
    /* is_matched[n]: the patterns so far match the first n names. */
    bool *is_matched = arena_allocate(&arena, names.count + 1, sizeof *is_matched);
    is_matched[0] = true;
    for (size_t p = 0; p < patterns.count; p++) {
        const char *component = patterns.items[p];
        const bool is_recursive = strncmp(component, "**", 2) == 0;
        for (size_t n = 1; is_recursive && n <= names.count; n++) {
            is_matched[n] = is_matched[n] || is_matched[n - 1];
        }
        if (!is_recursive || component[strspn(component, "*")] || p + 1 == patterns.count) {
            for (size_t n = names.count; n > 0; n--) {
                is_matched[n] = is_matched[n - 1] && fnmatch(component, names.items[n - 1], 0) == 0;
            }
            is_matched[0] = false;
        }
    }
    const bool matches = is_matched[names.count];
    arena_free(&arena);
    return matches;
}
