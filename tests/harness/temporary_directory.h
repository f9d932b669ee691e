/* A cmocka fixture that runs a test in an empty directory. Its state is a memory_arena. */
#ifndef TESTS_TEMPORARY_DIRECTORY_H
#define TESTS_TEMPORARY_DIRECTORY_H

#include "base/files.h"

#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static inline int enter_temporary_directory(void **state) {
    *state = allocate_zeroed(1, sizeof(memory_arena));
    char directory[] = P_tmpdir "/assay-test-XXXXXX";
    return !mkdtemp(directory) || chdir(directory) != 0;
}

static inline int remove_entry(const char *path, const struct stat *status, int type,
                               struct FTW *walk) {
    (void)status;
    (void)type;
    (void)walk;
    return remove(path);
}

static inline int remove_temporary_directory(void **state) {
    const int result = nftw(get_canonical_path(*state, "."), remove_entry, 8, FTW_DEPTH | FTW_PHYS);
    arena_free(*state);
    free(*state);
    return result;
}

static inline bool write_text(const char *path, const char *text) {
    string_buffer contents = {0};
    error_info error = {0};
    string_buffer_printf(&contents, "%s", text);
    const bool is_written = write_file(path, &contents, &error);
    string_buffer_free(&contents);
    error_clear(&error);
    return is_written;
}

#endif
