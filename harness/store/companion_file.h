/* The CSV files beside NAME.csv that have several lines for each of its rows. A line starts with
 * the columns that identify its row. */
#ifndef STORE_COMPANION_FILE_H
#define STORE_COMPANION_FILE_H

#include "store/csv_writer.h"
#include "store/resume.h"

typedef enum companion_kind {
    COMPANION_SAMPLES,
    COMPANION_KERNELS,
    COMPANION_COUNT
} companion_kind;

/* A zeroed file is not in use. */
typedef struct companion_file {
    companion_kind kind;
    const char *path;
    string_list header;
    size_t identity_count; /* The leading columns of `header` that are the row's. */
    csv_writer writer;
} companion_file;

/* NAME.samples.csv or NAME.kernels.csv. */
const char *get_companion_path(memory_arena *arena, const char *csv_path, companion_kind kind);

/* Whether the file exists, and its header is that of `kind`. */
bool is_companion_file(const char *path, companion_kind kind);

/* Does not access the file. */
companion_file create_companion(memory_arena *arena, const result_file *layout,
                                companion_kind kind);

/* Writes the header. With `stored`, the file keeps its lines for the rows that stay stored. */
bool companion_start(memory_arena *arena, companion_file *file, const resume_state *stored,
                     error_info *error);

/* Appends the lines of all `rows`, or none. */
bool companion_append(companion_file *file, const result_row_list *rows, error_info *error);

#endif
