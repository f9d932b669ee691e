/* File name patterns: those of glob(7), a leading ~, and ** for any number of directories. */
#ifndef BASE_GLOB_H
#define BASE_GLOB_H

#include "base/arena.h"

#include <stdbool.h>

/* Appends the file that `pattern` names literally, or else the files that it matches, in byte
 * order. A relative pattern starts at `directory`, and gives paths relative to it. Wildcards do
 * not match hidden names. ** follows symbolic links, except in a cycle. */
void glob_files(memory_arena *arena, const char *directory, const char *pattern,
                string_list *paths);

/* Whether `pattern` matches the whole of `path`. The file system is not accessed. */
bool glob_matches_path(const char *pattern, const char *path);

#endif
