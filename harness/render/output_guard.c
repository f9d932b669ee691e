#include "render/output_guard.h"

#include "base/files.h"
#include "base/string_map.h"
#include "base/string_util.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#define FORCE_HINT "choose another -o, or pass --force to replace it"

typedef struct manifest_entry {
    uint64_t checksum;
    uint64_t source_hash;
    const char *name;
} manifest_entry;

typedef LIST(manifest_entry) manifest;

/* Reads the file that a write to `path` would destroy. `existing` stays empty if there is none or
 * if the policy has `force`. Returns false if the file must not be replaced whatever it holds. */
static bool read_existing_file(const char *path, const output_policy *policy,
                               string_buffer *existing, error_info *error) {
    struct stat status;
    if (result_set_contains_path(policy->inputs, path)) {
        return FAIL(error, "writing %s would replace an input; choose another -o", path);
    }
    if (stat(path, &status) != 0) {
        return true;
    }
    if (!S_ISREG(status.st_mode)) {
        return FAIL(error, "%s is not a regular file; choose another -o", path);
    }
    if (!(status.st_mode & (S_IWUSR | S_IWGRP | S_IWOTH))) {
        return FAIL(error, "%s is read-only; choose another -o, or make it writable", path);
    }
    return policy->force || read_file(path, MAX_OUTPUT_FILE_BYTES, existing, error) ||
           FAIL(error, "%s; " FORCE_HINT, error->message);
}

static bool refuse_foreign_file(const char *path, error_info *error) {
    return FAIL(error, "%s was edited, or has no checksum from assay; " FORCE_HINT, path);
}

static uint64_t compute_checksum(const string_buffer *contents) {
    return hash_bytes(contents->bytes, contents->length);
}

/* The result has the same length for every `checksum`. */
static const char *format_checksum_comment(memory_arena *arena, comment_syntax comment,
                                           uint64_t checksum) {
    return arena_format(arena, "\n%s assay checksum %016" PRIx64 "%s\n", comment.prefix, checksum,
                        comment.suffix);
}

static bool has_valid_checksum(memory_arena *arena, const string_buffer *contents,
                               comment_syntax comment) {
    const size_t comment_length = strlen(format_checksum_comment(arena, comment, 0));
    if (contents->length < comment_length) {
        return false;
    }
    const size_t body_length = contents->length - comment_length;
    const char *expected =
        format_checksum_comment(arena, comment, hash_bytes(contents->bytes, body_length));
    return memcmp(contents->bytes + body_length, expected, comment_length) == 0;
}

output_status write_guarded_file(const char *path, string_buffer *contents, comment_syntax comment,
                                 const output_policy *policy, error_info *error) {
    memory_arena arena = {0};
    string_buffer existing = {0};
    output_status status = OUTPUT_REFUSED;
    if (read_existing_file(path, policy, &existing, error) &&
        (existing.length == 0 || has_valid_checksum(&arena, &existing, comment) ||
         refuse_foreign_file(path, error))) {
        string_buffer_printf(contents, "%s",
                             format_checksum_comment(&arena, comment, compute_checksum(contents)));
        const bool is_written = make_directories(get_path_directory(&arena, path), error) &&
                                write_file(path, contents, error);
        status = is_written ? OUTPUT_WRITTEN : OUTPUT_FAILED;
    }
    string_buffer_free(&existing);
    arena_free(&arena);
    return status;
}

/* A missing or damaged line vouches for no file, so neither is an error. */
static manifest read_manifest(memory_arena *arena, const char *path) {
    manifest entries = {0};
    string_buffer contents = {0};
    error_info ignored = {0};
    (void)read_file(path, MAX_OUTPUT_FILE_BYTES, &contents, &ignored);
    const string_list lines = split_string(arena, contents.bytes, "\n");
    for (size_t i = 0; i < lines.count; i++) {
        const string_list fields = split_string(arena, lines.items[i], " ");
        if (fields.count == 3) {
            APPEND(arena, entries,
                   (manifest_entry){strtoull(fields.items[0], NULL, 16),
                                    strtoull(fields.items[1], NULL, 16), fields.items[2]});
        }
    }
    error_clear(&ignored);
    string_buffer_free(&contents);
    return entries;
}

static void append_manifest_line(string_buffer *out, manifest_entry entry) {
    string_buffer_printf(out, "%016" PRIx64 " %016" PRIx64 " %s\n", entry.checksum,
                         entry.source_hash, entry.name);
}

/* Lists `files`, then the `previous` entries whose names are not in `superseded_names`. */
static bool write_manifest(const char *path, uint64_t source_hash, const output_file_list *files,
                           const manifest *previous, const string_map *superseded_names,
                           error_info *error) {
    string_buffer contents = {0};
    for (size_t i = 0; i < files->count; i++) {
        const output_file *file = &files->items[i];
        append_manifest_line(&contents, (manifest_entry){compute_checksum(&file->contents),
                                                         source_hash, file->name});
    }
    for (size_t i = 0; i < previous->count; i++) {
        if (string_map_find(superseded_names, previous->items[i].name) < 0) {
            append_manifest_line(&contents, previous->items[i]);
        }
    }
    const bool is_written = write_file(path, &contents, error);
    string_buffer_free(&contents);
    return is_written;
}

static bool check_manifest_entry(const output_directory *directory, const manifest *entries,
                                 const char *path, manifest_entry actual, error_info *error) {
    for (size_t i = 0; i < entries->count; i++) {
        const manifest_entry *entry = &entries->items[i];
        if (entry->checksum == actual.checksum && strcmp(entry->name, actual.name) == 0) {
            return !directory->require_same_source || entry->source_hash == actual.source_hash ||
                   FAIL(error, "%s was made from another results file; " FORCE_HINT, path);
        }
    }
    return refuse_foreign_file(path, error);
}

static bool check_replaceable(const output_directory *directory, const manifest *entries,
                              const char *path, const output_file *file,
                              const output_policy *policy, error_info *error) {
    string_buffer existing = {0};
    bool is_replaceable = read_existing_file(path, policy, &existing, error);
    const manifest_entry actual = {compute_checksum(&existing), directory->source_hash, file->name};
    if (is_replaceable && existing.length > 0 &&
        actual.checksum != compute_checksum(&file->contents)) {
        is_replaceable = check_manifest_entry(directory, entries, path, actual, error);
    }
    string_buffer_free(&existing);
    return is_replaceable;
}

static output_status update_directory(memory_arena *arena, const output_directory *directory,
                                      const output_file_list *files, const output_policy *policy,
                                      error_info *error) {
    const char *manifest_path = resolve_path(arena, directory->path, MANIFEST_NAME);
    const manifest previous = read_manifest(arena, manifest_path);
    string_map names = {0};
    string_list paths = {0};
    for (size_t i = 0; i < files->count; i++) {
        const output_file *file = &files->items[i];
        const char *path = resolve_path(arena, directory->path, file->name);
        if (!check_replaceable(directory, &previous, path, file, policy, error)) {
            return OUTPUT_REFUSED;
        }
        string_map_add(arena, &names, file->name);
        APPEND(arena, paths, path);
    }
    /* The first manifest lists both versions of each file, in case the command is interrupted. */
    const uint64_t source_hash = directory->source_hash;
    bool is_written =
        write_manifest(manifest_path, source_hash, files, &previous, &(string_map){0}, error);
    for (size_t i = 0; is_written && i < paths.count; i++) {
        is_written = write_file(paths.items[i], &files->items[i].contents, error);
    }
    return is_written && write_manifest(manifest_path, source_hash, files, &previous, &names, error)
               ? OUTPUT_WRITTEN
               : OUTPUT_FAILED;
}

output_status write_guarded_directory(const output_directory *directory,
                                      const output_file_list *files, const output_policy *policy,
                                      error_info *error) {
    if (!make_directories(directory->path, error)) {
        return OUTPUT_FAILED;
    }
    const int descriptor = open(directory->path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (descriptor < 0) {
        error_set(error, "cannot open the directory %s: %s", directory->path, strerror(errno));
        return OUTPUT_FAILED;
    }
    /* Serializes concurrent updates of the manifest. Without the lock (on NFS), a lost entry only
     * causes a refusal. */
    (void)flock(descriptor, LOCK_EX);
    memory_arena arena = {0};
    const output_status status = update_directory(&arena, directory, files, policy, error);
    arena_free(&arena);
    close(descriptor);
    return status;
}

void output_file_list_free(output_file_list *files) {
    for (size_t i = 0; i < files->count; i++) {
        string_buffer_free(&files->items[i].contents);
    }
    *files = (output_file_list){0};
}
