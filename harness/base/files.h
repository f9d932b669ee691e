/* Whole-file I/O and file system queries. */
#ifndef BASE_FILES_H
#define BASE_FILES_H

#include "base/error.h"
#include "base/path.h"
#include "base/string_buffer.h"

/* Appends the file's bytes to `contents`. Fails if there are more than `max_bytes`. */
bool read_file(const char *path, size_t max_bytes, string_buffer *contents, error_info *error);

/* Replaces the file atomically: on failure the old contents remain. A symbolic link is followed,
 * and an existing file keeps its mode. A read-only file is an error. A device or a pipe is
 * written in place. */
bool write_file(const char *path, const string_buffer *contents, error_info *error);

/* Writes all `count` bytes, or returns false with errno set. */
bool write_all(int descriptor, const void *bytes, size_t count);

/* Whether `path` exists and is not a directory. */
bool is_file(const char *path);

/* Whether both paths exist and have the same device and inode. */
bool is_same_file(const char *first_path, const char *second_path);

/* Creates the directory and any missing parents. */
bool make_directories(const char *path, error_info *error);

#endif
