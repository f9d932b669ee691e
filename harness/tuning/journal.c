#include "tuning/journal.h"

#include "base/files.h"
#include "base/redact.h"
#include "base/string_util.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MAX_JOURNAL_BYTES = 1 << 30 };

const char *get_journal_path(memory_arena *arena, const char *csv_path) {
    const size_t length = strlen(csv_path) - (ends_with(csv_path, ".csv") ? strlen(".csv") : 0);
    return arena_format(arena, "%.*s.search.tsv", (int)length, csv_path);
}

static const char *format_header(const search_journal *journal, memory_arena *arena) {
    return arena_format(arena, "benchmark\tspace\tcombination\tcase\tseconds\treason\tdetail\t%s\n",
                        journal->fingerprint);
}

static bool parse_entry(char *line, journal_entry *entry) {
    size_t *const indices[] = {&entry->benchmark_index, &entry->space_index, &entry->combination,
                               &entry->case_number};
    char *cursor = line;
    for (size_t i = 0; i < COUNT_OF(indices); i++) {
        *indices[i] = strtoul(cursor, &cursor, 10);
        if (*cursor != '\t') {
            return false;
        }
    }
    entry->seconds = strtod(cursor, &cursor);
    char *detail = *cursor == '\t' ? strchr(cursor + 1, '\t') : NULL;
    if (!detail) {
        return false;
    }
    *detail = '\0';
    entry->detail = detail + 1;
    entry->reason = REASON_NONE;
    while (entry->reason < REASON_COUNT &&
           strcmp(get_row_reason_code(entry->reason), cursor + 1) != 0) {
        entry->reason++;
    }
    return entry->reason < REASON_COUNT && entry->seconds > 0;
}

bool journal_read(search_journal *journal, memory_arena *arena, error_info *error) {
    string_buffer contents = {0};
    const bool is_read = read_file(journal->path, MAX_JOURNAL_BYTES, &contents, error);
    char *text = string_buffer_finish(&contents, arena);
    const char *header = format_header(journal, arena);
    if (!is_read || !*text) {
        return is_read;
    }
    if (strncmp(text, header, strlen(header)) != 0) {
        return FAIL(error, "%s is from a search with another config, plugin or input",
                    journal->path);
    }
    char *line = text + strlen(header);
    for (char *end = strchr(line, '\n'); end; line = end + 1, end = strchr(line, '\n')) {
        *end = '\0';
        journal_entry entry;
        if (!parse_entry(line, &entry)) {
            return FAIL(error, "%s:%zu: invalid entry", journal->path, journal->stored.count + 2);
        }
        APPEND(arena, journal->stored, entry);
    }
    journal->stored_bytes = (size_t)(line - text);
    return true;
}

static bool fail_to_write(const search_journal *journal, error_info *error) {
    return FAIL(error, "cannot write %s: %s", journal->path, strerror(errno));
}

bool journal_open(search_journal *journal, memory_arena *arena, error_info *error) {
    const char *header = journal->stored_bytes == 0 ? format_header(journal, arena) : "";
    journal->descriptor = open(journal->path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
    journal->is_open = journal->descriptor >= 0;
    return (journal->is_open && ftruncate(journal->descriptor, (off_t)journal->stored_bytes) == 0 &&
            write_all(journal->descriptor, header, strlen(header))) ||
           fail_to_write(journal, error);
}

bool journal_append(const search_journal *journal, journal_entry_list entries, error_info *error) {
    memory_arena scratch = {0};
    string_buffer lines = {0};
    for (size_t i = 0; i < entries.count; i++) {
        const journal_entry *entry = &entries.items[i];
        string_buffer_printf(&lines, "%zu\t%zu\t%zu\t%zu\t%.6g\t%s\t%s\n", entry->benchmark_index,
                             entry->space_index, entry->combination, entry->case_number,
                             entry->seconds, get_row_reason_code(entry->reason),
                             replace_control_characters(arena_copy_string(
                                 &scratch, redact_home_directories(&scratch, entry->detail))));
    }
    const bool is_written =
        write_all(journal->descriptor, lines.bytes, lines.length) || fail_to_write(journal, error);
    string_buffer_free(&lines);
    arena_free(&scratch);
    return is_written;
}

void journal_close(search_journal *journal) {
    if (journal->is_open) {
        close(journal->descriptor);
    }
    journal->is_open = false;
}
