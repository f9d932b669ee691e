/* Path strings. Results are allocated in `arena`. */
#ifndef BASE_PATH_H
#define BASE_PATH_H

#include "base/arena.h"

/* "a/b.c" has the directory "a" and the stem "b"; "b.c" has the directory ".". */
char *get_path_directory(memory_arena *arena, const char *path);
char *get_path_stem(memory_arena *arena, const char *path);

/* Joins `directory` and `path`, unless `path` is absolute or `directory` is ".". */
char *resolve_path(memory_arena *arena, const char *directory, const char *path);

/* resolve_path, made absolute with the working directory. Symbolic links are not resolved. */
char *get_absolute_path(memory_arena *arena, const char *directory, const char *path);

/* realpath(3) of `path`, or a copy of `path` if that fails. */
char *get_canonical_path(memory_arena *arena, const char *path);

char *get_executable_path(memory_arena *arena);

/* `relative_path` under the installation prefix, which is found from the executable's path. */
char *get_installed_path(memory_arena *arena, const char *relative_path);

#endif
