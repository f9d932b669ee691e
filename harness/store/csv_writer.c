#include "store/csv_writer.h"

#include "base/files.h"
#include "store/backup.h"
#include "store/csv_parser.h"

#include <csv.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

static void format_cell(memory_arena *scratch, string_buffer *text, const char *cell) {
    if (starts_like_formula(cell) && !parse_cell_number(cell, &(double){0})) {
        cell = arena_format(scratch, "'%s", cell);
    }
    const size_t length = strlen(cell);
    if (strpbrk(cell, ",\"\r\n")) {
        char *quoted = arena_allocate(scratch, 2 * length + 2, 1);
        string_buffer_append(text, quoted, csv_write(quoted, 2 * length + 2, cell, length));
    } else {
        string_buffer_append(text, cell, length);
    }
}

void format_csv_line(string_buffer *text, const string_list *cells) {
    memory_arena scratch = {0};
    for (size_t i = 0; i < cells->count; i++) {
        format_cell(&scratch, text, cells->items[i]);
        string_buffer_printf(text, "%s", i + 1 < cells->count ? "," : "\r\n");
    }
    arena_free(&scratch);
}

void format_csv_row(string_buffer *text, const string_list *header, const result_row *row) {
    memory_arena scratch = {0};
    string_list cells = {0};
    for (size_t i = 0; i < header->count; i++) {
        APPEND(&scratch, cells, result_row_get_cell(&scratch, row, header->items[i]));
    }
    format_csv_line(text, &cells);
    arena_free(&scratch);
}

static bool fail_to_write(const csv_writer *writer, error_info *error) {
    return FAIL(error, "cannot write %s: %s", writer->path, strerror(errno));
}

static bool open_and_lock(csv_writer *writer, int flags, error_info *error) {
    if (writer->descriptor >= 0) {
        close(writer->descriptor);
    }
    writer->descriptor =
        open(writer->path, O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC | flags, 0666);
    if (writer->descriptor < 0 || fstat(writer->descriptor, &writer->status) != 0) {
        return fail_to_write(writer, error);
    }
    /* Some cluster file systems have no locks, which is not an error. */
    return flock(writer->descriptor, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK ||
           FAIL(error, "another assay is writing %s", writer->path);
}

bool csv_writer_open(memory_arena *arena, csv_writer *writer, const char *path, bool must_be_new,
                     error_info *error) {
    *writer = (csv_writer){.arena = arena, .path = path, .descriptor = -1};
    struct stat status;
    const bool is_dangling_link = lstat(path, &status) == 0 && access(path, F_OK) != 0;
    return open_and_lock(writer, must_be_new && !is_dangling_link ? O_EXCL : 0, error);
}

static void append_to_journal(csv_writer *writer, const string_buffer *text) {
    if (writer->journal && !write_all(fileno(writer->journal), text->bytes, text->length)) {
        (void)fclose(writer->journal);
        writer->journal = NULL;
    }
}

static bool is_prefix(const string_buffer *prefix, const string_buffer *whole) {
    return prefix->length <= whole->length &&
           (prefix->length == 0 || memcmp(prefix->bytes, whole->bytes, prefix->length) == 0);
}

/* Extends or truncates the file where that suffices, and otherwise replaces it atomically. */
static bool set_contents(csv_writer *writer, const string_buffer *current,
                         const string_buffer *contents, error_info *error) {
    if (!is_prefix(current, contents) && !is_prefix(contents, current)) {
        return write_file(writer->path, contents, error) && open_and_lock(writer, 0, error);
    }
    const size_t kept = current->length < contents->length ? current->length : contents->length;
    return (ftruncate(writer->descriptor, (off_t)kept) == 0 &&
            write_all(writer->descriptor, contents->bytes + kept, contents->length - kept) &&
            fstat(writer->descriptor, &writer->status) == 0) ||
           fail_to_write(writer, error);
}

bool csv_writer_start(csv_writer *writer, const string_buffer *contents, error_info *error) {
    string_buffer current = {0};
    const bool is_started = read_file(writer->path, SIZE_MAX / 2, &current, error) &&
                            set_contents(writer, &current, contents, error);
    string_buffer_free(&current);
    writer->journal = is_started ? tmpfile() : NULL;
    if (writer->journal) {
        fcntl(fileno(writer->journal), F_SETFD, FD_CLOEXEC);
    }
    append_to_journal(writer, contents);
    return is_started;
}

static bool is_unchanged(const csv_writer *writer) {
    const struct stat *expected = &writer->status;
    struct stat status;
    return stat(writer->path, &status) == 0 && status.st_dev == expected->st_dev &&
           status.st_ino == expected->st_ino && status.st_size == expected->st_size &&
           status.st_mtim.tv_sec == expected->st_mtim.tv_sec &&
           status.st_mtim.tv_nsec == expected->st_mtim.tv_nsec;
}

static bool restore_contents(csv_writer *writer, const string_buffer *current,
                             const string_buffer *journal, error_info *error) {
    memory_arena *arena = writer->arena;
    const bool is_edited = !is_prefix(current, journal);
    const char *backup = is_edited ? create_backup(arena, writer->path, error) : "";
    if (!backup || !set_contents(writer, current, journal, error)) {
        return false;
    }
    if (is_edited || current->length < journal->length) {
        APPEND(arena, writer->warnings,
               arena_format(arena, "%s was changed during the run; its rows are restored%s%s",
                            writer->path, is_edited ? ", and the edited version is " : "", backup));
    }
    return true;
}

static bool restore_if_changed(csv_writer *writer, error_info *error) {
    if (is_unchanged(writer)) {
        return true;
    }
    if (!writer->journal) {
        return FAIL(error, "%s was changed during the run; --resume adds the rows that it lacks",
                    writer->path);
    }
    memory_arena *arena = writer->arena;
    string_buffer current = {0};
    string_buffer journal = {0};
    const char *journal_path = arena_format(arena, "/proc/self/fd/%d", fileno(writer->journal));
    const bool is_restored = read_file(journal_path, SIZE_MAX / 2, &journal, error) &&
                             make_directories(get_path_directory(arena, writer->path), error) &&
                             open_and_lock(writer, 0, error) &&
                             read_file(writer->path, SIZE_MAX / 2, &current, error) &&
                             restore_contents(writer, &current, &journal, error);
    string_buffer_free(&current);
    string_buffer_free(&journal);
    return is_restored;
}

bool csv_writer_append(csv_writer *writer, const string_buffer *lines, error_info *error) {
    if (!restore_if_changed(writer, error)) {
        return false;
    }
    const off_t old_size = writer->status.st_size;
    const bool is_written =
        write_all(writer->descriptor, lines->bytes, lines->length) || fail_to_write(writer, error);
    if (!is_written && ftruncate(writer->descriptor, old_size) == 0) {
        error_set(error, "%s; the rows so far are kept, and --resume adds the rest",
                  error->message);
    }
    /* The size is computed, so that another program's write since the check is detected later. */
    fstat(writer->descriptor, &writer->status);
    writer->status.st_size = old_size + (is_written ? (off_t)lines->length : 0);
    if (is_written) {
        append_to_journal(writer, lines);
    }
    return is_written;
}

bool csv_writer_close(csv_writer *writer, error_info *error) {
    bool is_closed = !writer->journal || restore_if_changed(writer, error);
    if (writer->journal) {
        (void)fclose(writer->journal);
    }
    if (writer->descriptor >= 0 && close(writer->descriptor) != 0) {
        is_closed = fail_to_write(writer, error);
    }
    return is_closed;
}
