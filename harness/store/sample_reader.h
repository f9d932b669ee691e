/* Reads NAME.samples.csv, the raw samples of the rows in NAME.csv. */
#ifndef STORE_SAMPLE_READER_H
#define STORE_SAMPLE_READER_H

#include "model/result_set.h"

/* Times in microseconds, in acquisition order. */
typedef LIST(float) sample_list;

/* Sets `samples` to a list for each of set->rows, or to NULL if no file has samples beside it.
 * Samples that match no row are ignored. */
bool read_sample_files(memory_arena *arena, const result_set *set, sample_list **samples,
                       string_list *warnings, error_info *error);

#endif
