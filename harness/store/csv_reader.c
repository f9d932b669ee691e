#include "store/csv_reader.h"

#include "base/string_buffer.h"
#include "base/string_map.h"
#include "base/string_util.h"
#include "base/utf8.h"
#include "model/case_identity.h"
#include "model/row_flags.h"
#include "store/csv_parser.h"
#include "store/metadata.h"
#include "store/schema_inference.h"
#include "store/shard_merger.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { STRING_CACHE_SIZE = 1 << 14 };

/* Where the cells of one CSV column go. */
typedef struct column_binding {
    const schema_column *schema; /* NULL for one of file->columns. */
    size_t index;
} column_binding;

typedef struct file_reader {
    memory_arena *arena;
    memory_arena scratch; /* Freed after each record. */
    result_set *set;
    result_file *file;
    column_binding *bindings; /* NULL before the header. */
    bool has_flags_column;
    bool has_encoding_warning;
    const char **string_cache; /* Direct-mapped, so interning takes constant extra memory. */
} file_reader;

static const char *intern_string(file_reader *reader, const char *string) {
    const char **slot =
        &reader->string_cache[(hash_bytes(string, strlen(string)) >> 16U) % STRING_CACHE_SIZE];
    if (!*slot || strcmp(*slot, string) != 0) {
        *slot = arena_copy_string(reader->arena, string);
    }
    return *slot;
}

static const char *clean_cell(file_reader *reader, const char *cell, size_t line) {
    if (!*cell || strcmp(cell, "NA") == 0 || strcasecmp(cell, "nan") == 0) {
        return "";
    }
    cell =
        make_printable(&reader->scratch, trim_string(&reader->scratch, cell, cell + strlen(cell)));
    if (!reader->has_encoding_warning && strstr(cell, REPLACEMENT_CHARACTER)) {
        reader->has_encoding_warning = true;
        APPEND(reader->arena, reader->set->warnings,
               arena_format(reader->arena,
                            "%s:%zu: '%s' is not UTF-8; save the file as CSV in UTF-8",
                            reader->file->path, line, cell));
    }
    return cell;
}

static bool check_required_columns(const result_file *file, error_info *error) {
    static const char *const required[] = {"op", "impl", "status", "median_us"};
    for (size_t i = 0; i < COUNT_OF(required); i++) {
        if (!result_file_has_column(file, required[i])) {
            return FAIL(error, "the header has no column '%s', so these are not assay's results",
                        required[i]);
        }
    }
    return true;
}

static bool read_header(file_reader *reader, const string_list *cells, size_t line,
                        error_info *error) {
    result_file *file = reader->file;
    reader->bindings = arena_allocate(reader->arena, cells->count, sizeof *reader->bindings);
    for (size_t i = 0; i < cells->count; i++) {
        const char *name = intern_string(reader, clean_cell(reader, cells->items[i], line));
        if (*name && result_file_has_column(file, name)) {
            return FAIL(error, "two columns are named '%s'", name);
        }
        APPEND(reader->arena, file->header, name);
        const result_column column = metadata_read_column(reader->arena, &file->metadata, name);
        const bool is_plugin_column = is_case_role(column.role) || column.role == ROLE_FACT;
        const schema_column *schema = is_plugin_column ? NULL : schema_find_column(name);
        reader->bindings[i] = (column_binding){schema, file->columns.count};
        reader->has_flags_column |= schema && schema->type == COLUMN_FLAGS;
        if (!schema) {
            APPEND(reader->arena, file->columns, column);
        }
    }
    return check_required_columns(file, error);
}

/* A bound that is missing, or on the wrong side after rounding, becomes the value itself. */
static void repair_interval(estimate *interval) {
    const double value = interval->value > 0 ? interval->value : NAN;
    *interval =
        (estimate){value, interval->low > 0 && interval->low < value ? interval->low : value,
                   interval->high > value ? interval->high : value};
}

static bool finish_row(const file_reader *reader, result_row *row, error_info *error) {
    row->benchmark = *row->benchmark ? row->benchmark : row->op;
    if (!*row->op || !*row->impl) {
        return FAIL(error, "%s is empty", *row->op ? "impl" : "op");
    }
    if (row->status == ROW_OK && !reader->has_flags_column) {
        row->flags = recover_flags(row->detail);
    }
    repair_interval(&row->median_us);
    repair_interval(&row->speedup);
    return row->status != ROW_OK || result_row_has_timing(row) || row->flags & FLAG_CONTENTION ||
           FAIL(error, "the status is ok, but median_us has no time above 0; 'assay run' gives "
                       "times, and 'assay check' does not");
}

/* The metrics are read last, since only an ok row has any. */
static bool read_cells(file_reader *reader, const string_list *cells, bool metrics, result_row *row,
                       error_info *error) {
    for (size_t i = 0; i < cells->count; i++) {
        const schema_column *schema = reader->bindings[i].schema;
        if ((schema && schema->type == COLUMN_NUMBER) != metrics) {
            continue;
        }
        const char *cell = clean_cell(reader, cells->items[i], row->line);
        if (!schema) {
            row->cells[reader->bindings[i].index] =
                *cell ? intern_string(reader, normalize_cell(&reader->scratch, cell)) : "";
        } else if (!schema_parse_cell(schema, metrics ? cell : intern_string(reader, cell), row,
                                      error)) {
            return false;
        }
    }
    return true;
}

static bool read_row(file_reader *reader, const string_list *cells, size_t line,
                     error_info *error) {
    result_row *row = result_row_create(reader->arena, reader->file);
    row->line = (uint32_t)line;
    APPEND(reader->arena, reader->set->rows, row);
    reader->file->row_count++;
    return read_cells(reader, cells, false, row, error) &&
           (row->status != ROW_OK || read_cells(reader, cells, true, row, error)) &&
           finish_row(reader, row, error);
}

static bool read_record(void *context, const string_list *cells, size_t line, error_info *error) {
    file_reader *reader = context;
    const bool is_read = reader->bindings ? read_row(reader, cells, line, error)
                                          : read_header(reader, cells, line, error);
    arena_free(&reader->scratch);
    return is_read;
}

static bool add_file(memory_arena *arena, const char *path, FILE *stream, result_set *set,
                     error_info *error) {
    result_file *file = arena_allocate(arena, 1, sizeof *file);
    *file = (result_file){path, get_metadata_path(arena, path), set->files.count};
    APPEND(arena, set->files, file);
    error_info cause = {0};
    if (!metadata_read(arena, file->metadata_path, &file->metadata, &cause)) {
        APPEND(arena, set->warnings, arena_format(arena, "%s; ignoring it", cause.message));
        error_clear(&cause);
    }
    const char *format = metadata_find_value(&file->metadata, "assay", "format");
    if (format && strtod(format, NULL) > RESULTS_FORMAT) {
        return FAIL(error,
                    "%s: these results have format %s, and this assay reads up to %d; update it",
                    file->metadata_path, format, RESULTS_FORMAT);
    }
    file_reader reader = {.arena = arena, .set = set, .file = file};
    reader.string_cache = allocate_zeroed(STRING_CACHE_SIZE, sizeof *reader.string_cache);
    const bool is_read = parse_csv_stream(path, stream, read_record, &reader, error);
    free(reader.string_cache);
    return is_read;
}

bool read_result_stream(memory_arena *arena, const char *path, FILE *stream, result_set *set,
                        error_info *error) {
    *set = (result_set){0};
    if (!add_file(arena, path, stream, set, error)) {
        return false;
    }
    infer_column_roles(arena, set, NULL);
    return true;
}

bool read_result_files(memory_arena *arena, const string_list *paths,
                       const string_list *ignored_columns, result_set *set, error_info *error) {
    *set = (result_set){0};
    shard_merger shards = {0};
    for (size_t i = 0; i < paths->count; i++) {
        FILE *stream = fopen(paths->items[i], "rbe");
        if (!stream) {
            return FAIL(error, "%s: %s", paths->items[i], strerror(errno));
        }
        const bool is_read = add_file(arena, paths->items[i], stream, set, error);
        (void)fclose(stream);
        if (!is_read) {
            return false;
        }
        merge_last_shard(arena, &shards, set);
    }
    finish_shards(arena, &shards, set);
    infer_column_roles(arena, set, ignored_columns);
    result_set_unify_input_paths(set);
    return true;
}
