/* The result of one variant in one case, whether a run measured it or a reader loaded it. */
#ifndef MODEL_RESULT_ROW_H
#define MODEL_RESULT_ROW_H

#include "model/measurement.h"
#include "model/plugin_manifest.h"
#include "model/row_attachments.h"
#include "model/schema.h"

#define INPUT_HASH_SUFFIX ".hash"
#define CONFIG_SECTION_PREFIX "config "

/* A column outside the schema table: a parameter, tunable, setting, fact or annotation, or a value
 * that an implementation reports. */
typedef struct result_column {
    const char *name;
    column_role role;
    string_list fact_operations;      /* Operations for which this parameter's name is a fact. */
    string_list condition_benchmarks; /* Benchmarks in which this setting is not swept. */
    const char *unit;                 /* For the meta file; may be NULL. */
} result_column;

typedef LIST(metadata_note) metadata_list;

/* What the rows of one CSV share. */
typedef struct result_file {
    const char *path;
    const char *metadata_path;
    size_t index;       /* In result_set.files. */
    size_t row_count;   /* Of the rows that were read. */
    string_list header; /* Every column's name, in file order. */
    LIST(result_column) columns;
    metadata_list metadata; /* The meta file's keys in order; empty if there is none. */
    LIST(const struct result_file *) merged_shards; /* Other files whose rows it has taken. */
} result_file;

/* Strings are never NULL, and a reader makes each a single line of valid UTF-8. Absent numbers are
 * NaN; only an ok row has any. */
typedef struct result_row {
    const result_file *file;
    const char **cells; /* One for each of file->columns. */
    const char *benchmark, *op, *impl;
    const char *reason; /* A code of ROW_REASONS; "" if ok, or if the file predates the column. */
    const char *detail, *baseline, *device;
    uint32_t line; /* Where the row starts in its file, from 1; 0 if it was not read. */
    row_status status;
    uint32_t flags; /* Of enum row_flag. */
    estimate median_us, speedup;
    double samples, verified_calls;
    double min_us, p95_us, empty_us, setup_us, setup_bytes;
    double gb_per_s, gflop_per_s, peak_pct, bus_gb_per_s;
    double model_bytes, peak_gb_per_s, peak_gflop_per_s;
    double error_ratio, clock_pct;
    const row_attachments *attachments; /* NULL unless this run measured the row. */
} result_row;

typedef LIST(result_row *) result_row_list;

/* A pending row of `file` in which everything is absent. */
result_row *result_row_create(memory_arena *arena, const result_file *file);

/* The cell of any column, ignoring the name's case; "" if there is no such column. Only the schema
 * table's numbers and flags use `arena`. */
const char *result_row_get_cell(memory_arena *arena, const result_row *row, const char *name);

/* The role that file->columns.items[column_index] has for this row. */
column_role result_row_get_role(const result_row *row, size_t column_index);

/* The index into file->columns, ignoring case, or -1. */
ptrdiff_t result_file_find_column(const result_file *file, const char *name);

/* Whether the header has that column, ignoring case. */
bool result_file_has_column(const result_file *file, const char *name);

/* The first value of `key` in `section`, or NULL. */
const char *metadata_find_value(const metadata_list *metadata, const char *section,
                                const char *key);

/* The value of `key` in the meta file's [config BENCHMARK], or NULL. */
const char *result_row_find_config_value(const result_row *row, const char *key);

static inline bool is_failure_status(row_status status) {
    return status != ROW_PENDING && status != ROW_OK && status != ROW_SKIPPED;
}

/* An ok row has no timing after `assay check`, and may have none with FLAG_CONTENTION. */
static inline bool result_row_has_timing(const result_row *row) {
    return row->status == ROW_OK && row->median_us.value > 0;
}

#endif
