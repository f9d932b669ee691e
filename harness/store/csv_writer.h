/* Appends rows to a results file, which only ever holds whole rows. If another program replaces,
 * edits or removes the file meanwhile, the writer restores it from a journal. */
#ifndef STORE_CSV_WRITER_H
#define STORE_CSV_WRITER_H

#include "base/string_buffer.h"
#include "model/result_row.h"

#include <stdio.h>
#include <sys/stat.h>

typedef struct csv_writer {
    memory_arena *arena;
    const char *path;
    int descriptor;
    struct stat status; /* After the last write. */
    FILE *journal;      /* An unlinked copy of the file; NULL if it could not be written. */
    string_list warnings;
} csv_writer;

/* Appends one CSV line of `cells`, or of the row's cells in the columns of `header`. */
void format_csv_line(string_buffer *text, const string_list *cells);
void format_csv_row(string_buffer *text, const string_list *header, const result_row *row);

/* Opens or creates the file and locks it, without changing it. With `must_be_new`, an existing file
 * is an error. Close the writer even after a failure. */
bool csv_writer_open(memory_arena *arena, csv_writer *writer, const char *path, bool must_be_new,
                     error_info *error);

/* Makes `contents` the file's contents. Call it once, before appending. */
bool csv_writer_start(csv_writer *writer, const string_buffer *contents, error_info *error);

/* Appends all of `lines` or nothing. */
bool csv_writer_append(csv_writer *writer, const string_buffer *lines, error_info *error);

bool csv_writer_close(csv_writer *writer, error_info *error);

#endif
