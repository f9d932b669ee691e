#include "store/backup.h"

#include "base/files.h"
#include "store/companion_file.h"
#include "store/metadata.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool copy_if_present(const char *source, const char *target, error_info *error) {
    struct stat status;
    if (stat(source, &status) != 0 || !S_ISREG(status.st_mode)) {
        return true;
    }
    string_buffer contents = {0};
    bool is_copied = read_file(source, SIZE_MAX / 2, &contents, error);
    if (is_copied) {
        const int descriptor =
            open(target, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, status.st_mode & 0777);
        is_copied = descriptor >= 0 && write_all(descriptor, contents.bytes, contents.length);
        is_copied = (descriptor >= 0 && close(descriptor) == 0 && is_copied) ||
                    FAIL(error, "cannot copy %s to %s: %s", source, target, strerror(errno));
    }
    string_buffer_free(&contents);
    return is_copied;
}

enum { FILE_COUNT = COMPANION_COUNT + 2 };

typedef struct file_paths {
    const char *items[FILE_COUNT];
} file_paths;

static file_paths list_paths(memory_arena *arena, const char *csv_path) {
    file_paths paths = {{[COMPANION_COUNT] = get_metadata_path(arena, csv_path), csv_path}};
    for (companion_kind kind = 0; kind < COMPANION_COUNT; kind++) {
        paths.items[kind] = get_companion_path(arena, csv_path, kind);
    }
    return paths;
}

static bool is_name_taken(memory_arena *arena, const char *csv_path) {
    const file_paths paths = list_paths(arena, csv_path);
    bool is_taken = false;
    for (size_t i = 0; i < FILE_COUNT; i++) {
        is_taken = is_taken || lstat(paths.items[i], &(struct stat){0}) == 0;
    }
    return is_taken;
}

const char *create_backup(memory_arena *arena, const char *csv_path, error_info *error) {
    const char *path = arena_format(arena, "%s.bak", csv_path);
    for (int number = 2; is_name_taken(arena, path); number++) {
        path = arena_format(arena, "%s.%d.bak", csv_path, number);
    }
    const file_paths sources = list_paths(arena, csv_path);
    const file_paths targets = list_paths(arena, path);
    for (size_t i = 0; i < FILE_COUNT; i++) {
        if (!copy_if_present(sources.items[i], targets.items[i], error)) {
            remove_backup(arena, path);
            return NULL;
        }
    }
    return path;
}

void remove_backup(memory_arena *arena, const char *backup_path) {
    const file_paths paths = list_paths(arena, backup_path);
    for (size_t i = 0; i < FILE_COUNT; i++) {
        unlink(paths.items[i]);
    }
}
