#include "store/companion_file.h"

#include "base/files.h"
#include "base/string_util.h"
#include "store/csv_parser.h"
#include "store/metadata.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

/* Appends the row's lines, each of which starts with `prefix`. */
typedef void line_formatter(string_buffer *lines, const char *prefix, const result_row *row);

static void format_samples(string_buffer *lines, const char *prefix, const result_row *row) {
    for (size_t i = 0; result_row_has_timing(row) && i < row->attachments->samples.count; i++) {
        string_buffer_printf(lines, "%s,%zu,%.7g\r\n", prefix, i,
                             1e6 * row->attachments->samples.items[i]);
    }
}

static void format_kernels(string_buffer *lines, const char *prefix, const result_row *row) {
    for (size_t i = 0; row->status == ROW_OK && i < row->attachments->kernels.count; i++) {
        const assay_kernel_record *kernel = &row->attachments->kernels.items[i];
        const char *name = kernel->name;
        string_buffer_printf(lines, "%s,%zu,%.7g,%dx%dx%d,%dx%dx%d,%u,%u,%u,", prefix, i,
                             1e-3 * (double)(kernel->end_ns - kernel->start_ns), kernel->grid[0],
                             kernel->grid[1], kernel->grid[2], kernel->block[0], kernel->block[1],
                             kernel->block[2], kernel->registers, kernel->local_bytes,
                             kernel->shared_bytes);
        if (kernel->occupancy > 0) {
            string_buffer_printf(lines, "%.4g", 100 * kernel->occupancy);
        }
        string_buffer_printf(lines, ",");
        format_csv_line(lines, &(string_list){&name, 1});
    }
}

static const struct {
    const char *extension;
    const char *index_column;
    const char *other_columns;
    line_formatter *format_lines;
} kinds[COMPANION_COUNT] = {
    [COMPANION_SAMPLES] = {".samples.csv", "sample_index", "time_us", format_samples},
    [COMPANION_KERNELS] = {
        ".kernels.csv", "kernel_index",
        "time_us, grid, block, registers, local_bytes, shared_bytes, occupancy_pct, kernel",
        format_kernels}};

const char *get_companion_path(memory_arena *arena, const char *csv_path, companion_kind kind) {
    return get_sibling_path(arena, csv_path, kinds[kind].extension);
}

bool is_companion_file(const char *path, companion_kind kind) {
    enum { MAX_HEADER_BYTES = 64 << 10 };
    char header[MAX_HEADER_BYTES];
    struct stat status;
    FILE *stream = stat(path, &status) == 0 && S_ISREG(status.st_mode) ? fopen(path, "rbe") : NULL;
    if (!stream) {
        return false;
    }
    const bool has_header = fgets(header, sizeof header, stream);
    (void)fclose(stream);
    return has_header && strstr(header, "impl") && strstr(header, kinds[kind].index_column);
}

companion_file create_companion(memory_arena *arena, const result_file *layout,
                                companion_kind kind) {
    companion_file file = {kind, get_companion_path(arena, layout->path, kind),
                           .writer.descriptor = -1};
    for (size_t i = 0; i < layout->header.count; i++) {
        const char *name = layout->header.items[i];
        const ptrdiff_t index = result_file_find_column(layout, name);
        const column_role role =
            index < 0 ? schema_find_column(name)->role : layout->columns.items[index].role;
        if (role == ROLE_NAME || role == ROLE_TUNABLE || role == ROLE_CONDITION ||
            is_case_role(role)) {
            APPEND(arena, file.header, name);
        }
    }
    file.identity_count = file.header.count;
    APPEND(arena, file.header, kinds[kind].index_column);
    const string_list others = split_string(arena, kinds[kind].other_columns, ",");
    for (size_t i = 0; i < others.count; i++) {
        APPEND(arena, file.header, others.items[i]);
    }
    return file;
}

typedef struct line_filter {
    const companion_file *file;
    const resume_state *stored;
    string_buffer *kept;
    bool has_header;
    memory_arena scratch;
    string_list identity; /* Of the previous line, in `scratch`. */
    bool is_kept;
} line_filter;

static bool has_prefix(const string_list *cells, const string_list *prefix) {
    size_t index = 0;
    while (index < prefix->count && index < cells->count &&
           strcmp(cells->items[index], prefix->items[index]) == 0) {
        index++;
    }
    return index > 0 && index == prefix->count;
}

static void look_up_row(line_filter *filter, const string_list *cells) {
    arena_free(&filter->scratch);
    filter->identity = (string_list){0};
    result_row *row = result_row_create(&filter->scratch, filter->stored->layout);
    for (size_t i = 0; i < filter->file->identity_count; i++) {
        const char *name = filter->file->header.items[i];
        const char *cell = arena_copy_string(&filter->scratch, cells->items[i]);
        const ptrdiff_t index = result_file_find_column(row->file, name);
        APPEND(&filter->scratch, filter->identity, cell);
        if (index >= 0) {
            row->cells[index] = cell;
        } else {
            schema_parse_cell(schema_find_column(name), cell, row, &(error_info){0});
        }
    }
    filter->is_kept = resume_keeps_row(filter->stored, row);
}

static bool filter_line(void *context, const string_list *cells, size_t line, error_info *error) {
    (void)line;
    line_filter *filter = context;
    if (!filter->has_header) {
        filter->has_header = true;
        return (cells->count == filter->file->header.count &&
                has_prefix(cells, &filter->file->header)) ||
               FAIL(error, "its columns are not those of this run; move the file away");
    }
    if (!has_prefix(cells, &filter->identity)) {
        look_up_row(filter, cells);
    }
    if (filter->is_kept) {
        format_csv_line(filter->kept, cells);
    }
    return true;
}

/* An unterminated last line was cut off before its row was stored. */
static bool append_stored_lines(const companion_file *file, const resume_state *stored,
                                string_buffer *kept, error_info *error) {
    string_buffer contents = {0};
    bool is_read = read_file(file->path, SIZE_MAX / 2, &contents, error);
    while (contents.length > 0 && contents.bytes[contents.length - 1] != '\n') {
        contents.length--;
    }
    if (is_read && contents.length > 0) {
        line_filter filter = {file, stored, kept};
        FILE *stream = fmemopen(contents.bytes, contents.length, "r");
        is_read = stream ? parse_csv_stream(file->path, stream, filter_line, &filter, error)
                         : FAIL(error, "%s: %s", file->path, strerror(errno));
        if (stream) {
            (void)fclose(stream);
        }
        arena_free(&filter.scratch);
    }
    string_buffer_free(&contents);
    return is_read;
}

bool companion_start(memory_arena *arena, companion_file *file, const resume_state *stored,
                     error_info *error) {
    string_buffer contents = {0};
    format_csv_line(&contents, &file->header);
    const bool is_started = csv_writer_open(arena, &file->writer, file->path, false, error) &&
                            (!stored || append_stored_lines(file, stored, &contents, error)) &&
                            csv_writer_start(&file->writer, &contents, error);
    string_buffer_free(&contents);
    return is_started;
}

bool companion_append(companion_file *file, const result_row_list *rows, error_info *error) {
    const string_list identity = {file->header.items, file->identity_count};
    string_buffer lines = {0};
    for (size_t i = 0; i < rows->count; i++) {
        string_buffer prefix = {0};
        format_csv_row(&prefix, &identity, rows->items[i]);
        prefix.bytes[prefix.length - strlen("\r\n")] = '\0';
        kinds[file->kind].format_lines(&lines, prefix.bytes, rows->items[i]);
        string_buffer_free(&prefix);
    }
    const bool is_appended = lines.length == 0 || csv_writer_append(&file->writer, &lines, error);
    string_buffer_free(&lines);
    return is_appended;
}
