#include "render/external_export.h"

#include "base/files.h"
#include "base/glob.h"
#include "base/string_util.h"
#include "base/subprocess.h"
#include "model/case_identity.h"
#include "model/variant_label.h"

#include <errno.h>
#include <sys/mman.h>
#include <unistd.h>

#define EXPORTER_DIRECTORY "lib/assay/export"

void find_external_formats(memory_arena *arena, string_list *names) {
    glob_files(arena, get_installed_path(arena, EXPORTER_DIRECTORY), "*", names);
}

static void append_row(memory_arena *arena, const result_row *row, string_map *cases,
                       string_buffer *table) {
    result_row unnamed = *row;
    unnamed.benchmark = "";
    string_buffer_printf(table, "op=%s\timpl=%s\tstatus=%s\tcase=%zu", row->op, row->impl,
                         get_row_status_name(row->status),
                         string_map_add(arena, cases, format_case_key(arena, &unnamed)));
    if (result_row_has_timing(row)) {
        string_buffer_printf(table, "\tmedian_us=%.17g", row->median_us.value);
    }
    for (size_t i = 0; i < row->file->columns.count; i++) {
        const char *column = row->file->columns.items[i].name;
        const char *value = normalize_cell(arena, row->cells[i]);
        const char *tunable = get_tunable_name(column, row->impl);
        if (*value != '\0') {
            string_buffer_printf(table, "\t%s.%s=%s", tunable ? "tunable" : "column",
                                 tunable ? tunable : column, value);
        }
    }
    string_buffer_printf(table, "\n");
}

/* Returns a descriptor at the start of an anonymous file, or -1. */
static int write_rows(memory_arena *arena, const result_row_list *rows, error_info *error) {
    string_buffer table = {0};
    string_map cases = {0};
    for (size_t i = 0; i < rows->count; i++) {
        append_row(arena, rows->items[i], &cases, &table);
    }
    int file = memfd_create("assay-export", MFD_CLOEXEC);
    if (file < 0 || !write_all(file, table.bytes, table.length) || lseek(file, 0, SEEK_SET) != 0) {
        error_set(error, "cannot pass the rows to the exporter: %s", strerror(errno));
        if (file >= 0) {
            close(file);
        }
        file = -1;
    }
    string_buffer_free(&table);
    return file;
}

bool format_externally(memory_arena *arena, const char *name, const result_row_list *rows,
                       string_buffer *text, error_info *error) {
    const int file = write_rows(arena, rows, error);
    if (file < 0) {
        return false;
    }
    subprocess child = {0};
    subprocess_options options = {.inherited = {file}, .inherited_count = 1};
    APPEND(arena, options.arguments,
           resolve_path(arena, get_installed_path(arena, EXPORTER_DIRECTORY), name));
    const bool has_started = subprocess_run(&child, options, text, error);
    close(file);
    if (has_started && child.status != 0) {
        const char *message =
            text->length > 0 ? text->bytes : describe_exit_status(arena, child.status, false);
        return FAIL(error, "%s: %.*s", name, (int)strcspn(message, "\n"), message);
    }
    return has_started;
}
