#include "store/sample_reader.h"

#include "base/files.h"
#include "base/string_buffer.h"
#include "base/string_map.h"
#include "base/string_util.h"
#include "model/case_identity.h"
#include "store/companion_file.h"
#include "store/csv_parser.h"

#include <errno.h>
#include <string.h>

typedef struct sample_reader {
    memory_arena *arena;
    memory_arena scratch;
    memory_arena row_arena; /* For previous_cells. */
    result_row_list rows;   /* Of one file. */
    sample_list *samples;   /* One for each of `rows`. */
    string_list header;
    size_t time_column;
    LIST(size_t) key_columns;
    string_map keys;
    LIST(ptrdiff_t) key_rows; /* The row of each key, or -1 if several rows have it. */
    string_list previous_cells;
    ptrdiff_t row_index; /* For previous_cells, or -1. */
} sample_reader;

/* The reader of results may have respelled an input's path, hence `strips_directories`. */
static const char *format_key(memory_arena *arena, const sample_reader *reader,
                              const string_list *cells, bool strips_directories) {
    string_buffer key = {0};
    string_buffer_printf(&key, "%d", strips_directories);
    for (size_t i = 0; i < reader->key_columns.count && i < cells->count; i++) {
        const char *cell = cells->items[reader->key_columns.items[i]];
        cell = normalize_cell(arena, trim_string(arena, cell, cell + strlen(cell)));
        const char *slash = strips_directories ? strrchr(cell, '/') : NULL;
        string_buffer_printf(&key, "\n%s", slash ? slash + 1 : cell);
    }
    return string_buffer_finish(&key, arena);
}

static void index_row(sample_reader *reader, size_t row_index) {
    memory_arena scratch = {0};
    string_list cells = {0};
    for (size_t i = 0; i < reader->header.count; i++) {
        APPEND(
            &scratch, cells,
            result_row_get_cell(&scratch, reader->rows.items[row_index], reader->header.items[i]));
    }
    for (int pass = 0; pass < 2; pass++) {
        const size_t index = string_map_add(&reader->scratch, &reader->keys,
                                            format_key(&scratch, reader, &cells, pass == 1));
        if (index < reader->key_rows.count) {
            reader->key_rows.items[index] = -1;
        } else {
            APPEND(&reader->scratch, reader->key_rows, (ptrdiff_t)row_index);
        }
    }
    arena_free(&scratch);
}

static bool read_header(sample_reader *reader, const string_list *cells, error_info *error) {
    for (size_t i = 0; i < cells->count; i++) {
        const char *name = cells->items[i];
        APPEND(&reader->scratch, reader->header,
               trim_string(&reader->scratch, name, name + strlen(name)));
        if (*name && result_file_has_column(reader->rows.items[0]->file, reader->header.items[i])) {
            APPEND(&reader->scratch, reader->key_columns, i);
        }
    }
    reader->time_column = string_list_find_ignoring_case(&reader->header, "time_us");
    if (reader->time_column == cells->count) {
        return FAIL(error, "the header has no column 'time_us'");
    }
    for (size_t i = 0; i < reader->rows.count; i++) {
        if (result_row_has_timing(reader->rows.items[i])) {
            index_row(reader, i);
        }
    }
    return true;
}

/* A row's samples are consecutive, so its key is looked up once. */
static void find_row(sample_reader *reader, const string_list *cells) {
    bool is_same = reader->previous_cells.count > 0;
    for (size_t i = 0; is_same && i < reader->key_columns.count; i++) {
        const size_t column = reader->key_columns.items[i];
        is_same = strcmp(cells->items[column], reader->previous_cells.items[column]) == 0;
    }
    if (is_same) {
        return;
    }
    arena_free(&reader->row_arena);
    reader->previous_cells = (string_list){0};
    for (size_t i = 0; i < cells->count; i++) {
        APPEND(&reader->row_arena, reader->previous_cells,
               arena_copy_string(&reader->row_arena, cells->items[i]));
    }
    reader->row_index = -1;
    for (int pass = 0; pass < 2 && reader->row_index < 0; pass++) {
        const ptrdiff_t index = string_map_find(
            &reader->keys, format_key(&reader->row_arena, reader, cells, pass == 1));
        reader->row_index = index < 0 ? -1 : reader->key_rows.items[index];
    }
}

static bool read_record(void *context, const string_list *cells, size_t line, error_info *error) {
    (void)line;
    sample_reader *reader = context;
    if (reader->header.count == 0) {
        return read_header(reader, cells, error);
    }
    double time = 0;
    if (!parse_cell_number(cells->items[reader->time_column], &time) || time < 0) {
        return FAIL(error, "time_us is '%s', which is not a number of 0 or more",
                    cells->items[reader->time_column]);
    }
    find_row(reader, cells);
    if (reader->row_index >= 0) {
        APPEND(reader->arena, reader->samples[reader->row_index], (float)time);
    }
    return true;
}

/* A resumed run may have sampled a row again; then its last samples count. Too few samples are
 * from another run, or incomplete. */
static size_t drop_mismatched_samples(result_row_list rows, sample_list *lists) {
    size_t dropped_count = 0;
    for (size_t i = 0; i < rows.count; i++) {
        sample_list *samples = &lists[i];
        const double expected = rows.items[i]->samples;
        if (samples->count > 0 && (double)samples->count < expected) {
            samples->count = 0;
            dropped_count++;
        } else if (expected >= 1 && (double)samples->count > expected) {
            *samples =
                (sample_list){samples->items + samples->count - (size_t)expected, (size_t)expected};
        }
    }
    return dropped_count;
}

/* Reads the samples beside `source` if there are any. `rows` is its part of set->rows. */
static bool read_sample_file(memory_arena *arena, const result_set *set, const result_file *source,
                             result_row_list rows, sample_list **samples, error_info *error) {
    const char *path = get_companion_path(arena, source->path, COMPANION_SAMPLES);
    /* A symbolic link to the latest run has no samples beside it. */
    if (!is_file(path)) {
        path =
            get_companion_path(arena, get_canonical_path(arena, source->path), COMPANION_SAMPLES);
    }
    FILE *stream = fopen(path, "rbe");
    if (!stream) {
        return errno == ENOENT || errno == ENAMETOOLONG ||
               FAIL(error, "%s: %s", path, strerror(errno));
    }
    *samples = *samples ? *samples : arena_allocate(arena, set->rows.count, sizeof **samples);
    sample_reader reader = {
        .arena = arena, .rows = rows, .samples = *samples + (rows.items - set->rows.items)};
    const bool is_read = parse_csv_stream(path, stream, read_record, &reader, error);
    (void)fclose(stream);
    arena_free(&reader.scratch);
    arena_free(&reader.row_arena);
    return is_read;
}

bool read_sample_files(memory_arena *arena, const result_set *set, sample_list **samples,
                       string_list *warnings, error_info *error) {
    *samples = NULL;
    for (size_t i = 0, first = 0; i < set->files.count; first += set->files.items[i++]->row_count) {
        const result_file *file = set->files.items[i];
        const result_row_list rows = {set->rows.items + first, file->row_count};
        for (size_t j = 0; rows.count > 0 && j <= file->merged_shards.count; j++) {
            const result_file *source = j == 0 ? file : file->merged_shards.items[j - 1];
            if (!read_sample_file(arena, set, source, rows, samples, error)) {
                return false;
            }
        }
        const size_t dropped_count = *samples ? drop_mismatched_samples(rows, *samples + first) : 0;
        if (dropped_count > 0) {
            APPEND(arena, *warnings,
                   arena_format(arena,
                                "%s: ignoring the samples of %zu rows, which are fewer than the "
                                "column 'samples' states",
                                file->path, dropped_count));
        }
    }
    return true;
}
