/* RFC 4180 records from a stream, in constant memory. */
#ifndef STORE_CSV_PARSER_H
#define STORE_CSV_PARSER_H

#include "base/arena.h"
#include "base/error.h"

#include <stdio.h>

/* Receives a record that starts on `line` (from 1). Its cells are valid during the call. */
typedef bool csv_record_handler(void *context, const string_list *cells, size_t line,
                                error_info *error);

/* Passes the header, then each row with as many cells as the header. Empty rows are skipped, and
 * formula guards removed. Errors, the handler's too, are prefixed with `path` and the line. */
bool parse_csv_stream(const char *path, FILE *stream, csv_record_handler *handler, void *context,
                      error_info *error);

/* Whether a spreadsheet would evaluate `cell`, after any apostrophes, as a formula. Such a cell is
 * stored behind one more apostrophe. */
bool starts_like_formula(const char *cell);

#endif
