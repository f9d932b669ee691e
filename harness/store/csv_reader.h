/* Reads results files, as assay wrote them or as a spreadsheet saved them again. */
#ifndef STORE_CSV_READER_H
#define STORE_CSV_READER_H

#include "model/result_set.h"

#include <stdio.h>

/* Reads each CSV with its meta file, validates every row, gives every column a role, and unifies
 * the inputs' paths. Cells outside the schema table are normalized (see normalize_cell). A file may
 * have no rows. Consecutive shards of one run become one file. `ignored_columns`, which may be
 * NULL, become annotations. */
bool read_result_files(memory_arena *arena, const string_list *paths,
                       const string_list *ignored_columns, result_set *set, error_info *error);

/* The same for one open CSV. `path` locates the meta file and appears in messages. */
bool read_result_stream(memory_arena *arena, const char *path, FILE *stream, result_set *set,
                        error_info *error);

#endif
