#include "base/files.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

bool read_file(const char *path, size_t max_bytes, string_buffer *contents, error_info *error) {
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) {
        return FAIL(error, "%s: %s", path, strerror(errno));
    }
    char chunk[1 << 16];
    ssize_t count = 0;
    string_buffer_append(contents, "", 0);
    while (contents->length <= max_bytes && (count = read(descriptor, chunk, sizeof chunk)) > 0) {
        string_buffer_append(contents, chunk, (size_t)count);
    }
    const int error_number = errno;
    close(descriptor);
    if (count < 0) {
        return FAIL(error, "%s: %s", path, strerror(error_number));
    }
    return contents->length <= max_bytes ||
           FAIL(error, "%s: the size exceeds the limit of %zu bytes", path, max_bytes);
}

bool write_all(int descriptor, const void *bytes, size_t count) {
    for (size_t offset = 0; offset < count;) {
        const ssize_t written = write(descriptor, (const char *)bytes + offset, count - offset);
        if (written < 0 && errno != EINTR) {
            return false;
        }
        offset += written > 0 ? (size_t)written : 0;
    }
    return true;
}

/* Writes `contents` and closes `descriptor`, which may be -1. On failure errno is set. */
static bool write_and_close(int descriptor, const string_buffer *contents) {
    if (descriptor < 0) {
        return false;
    }
    const bool is_written = write_all(descriptor, contents->bytes, contents->length);
    return close(descriptor) == 0 && is_written;
}

/* Unlike realpath(3), this also follows a link whose target does not exist yet. */
static const char *follow_symbolic_links(memory_arena *arena, const char *path) {
    enum { MAX_LINK_DEPTH = 40 };
    char target[PATH_MAX];
    ssize_t length = 0;
    for (int depth = 0;
         depth < MAX_LINK_DEPTH && (length = readlink(path, target, sizeof target)) > 0; depth++) {
        path = resolve_path(arena, get_path_directory(arena, path),
                            arena_copy_substring(arena, target, (size_t)length));
    }
    return path;
}

/* `old_status` is NULL if `path` does not exist. On failure errno is set. */
static bool replace_file(memory_arena *arena, const char *path, const struct stat *old_status,
                         const string_buffer *contents) {
    const char *temporary_path = NULL;
    int descriptor = -1;
    for (int attempt = 0; descriptor < 0; attempt++) {
        temporary_path = arena_format(arena, "%s/.assay-%d-%d.tmp", get_path_directory(arena, path),
                                      (int)getpid(), attempt);
        descriptor =
            open(temporary_path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, old_status ? 0600 : 0666);
        if (descriptor < 0 && errno != EEXIST) {
            return false;
        }
    }
    if (old_status) {
        /* Some file systems have neither groups nor modes, so failures are ignored. */
        (void)!fchown(descriptor, (uid_t)-1, old_status->st_gid);
        (void)fchmod(descriptor, old_status->st_mode & ALLPERMS);
    }
    if (write_and_close(descriptor, contents) && rename(temporary_path, path) == 0) {
        return true;
    }
    const int error_number = errno;
    unlink(temporary_path);
    errno = error_number;
    return false;
}

bool write_file(const char *path, const string_buffer *contents, error_info *error) {
    memory_arena arena = {0};
    struct stat status;
    const bool exists = stat(path, &status) == 0;
    bool is_written = false;
    if (exists && !S_ISREG(status.st_mode)) {
        is_written = write_and_close(open(path, O_WRONLY | O_CLOEXEC), contents);
    } else if (exists ? access(path, W_OK) == 0 : errno == ENOENT) {
        is_written = replace_file(&arena, follow_symbolic_links(&arena, path),
                                  exists ? &status : NULL, contents);
    }
    if (!is_written) {
        error_set(error, "cannot write %s: %s", path, strerror(errno));
    }
    arena_free(&arena);
    return is_written;
}

bool is_same_file(const char *first_path, const char *second_path) {
    struct stat first;
    struct stat second;
    return stat(first_path, &first) == 0 && stat(second_path, &second) == 0 &&
           first.st_dev == second.st_dev && first.st_ino == second.st_ino;
}

bool make_directories(const char *path, error_info *error) {
    string_buffer prefix = {0};
    bool is_created = true;
    for (const char *c = path; is_created && *c; c++) {
        string_buffer_append(&prefix, c, 1);
        if ((c[1] == '/' || c[1] == '\0') && mkdir(prefix.bytes, 0777) != 0 && errno != EEXIST) {
            is_created =
                FAIL(error, "cannot create the directory %s: %s", prefix.bytes, strerror(errno));
        }
    }
    string_buffer_free(&prefix);
    return is_created;
}

bool is_file(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && !S_ISDIR(status.st_mode);
}
