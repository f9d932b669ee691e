/* Keeps a run's output from destroying other files. */
#ifndef SESSION_OUTPUT_GUARD_H
#define SESSION_OUTPUT_GUARD_H

#include "session/session.h"

typedef enum output_mode { OUTPUT_NEW, OUTPUT_REPLACE, OUTPUT_RESUME } output_mode;

/* results/CONFIG-DATE-TIME.csv, with a number appended if that exists. */
const char *choose_default_output_path(memory_arena *arena, const char *config_path,
                                       run_shard shard);

/* Fails if one of `paths`, which start with the CSV's, is something that the run reads, is not a
 * regular file, or exists although `mode` does not allow that. */
bool check_output_paths(memory_arena *arena, const session *self, const string_list *paths,
                        output_mode mode, error_info *error);

/* The number of ok rows in the file; SIZE_MAX if assay did not write it or its meta file. */
size_t count_replaced_rows(memory_arena *arena, const char *path);

#endif
