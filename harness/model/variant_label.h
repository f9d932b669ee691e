/* "cuda.vector lanes=4": an implementation with the values of its tunables. */
#ifndef MODEL_VARIANT_LABEL_H
#define MODEL_VARIANT_LABEL_H

#include "base/string_map.h"
#include "model/result_set.h"

/* "lanes" if `column` is cuda.vector.lanes and `impl` is cuda.vector or LABEL:cuda.vector, and
 * "unroll" if it is define.unroll; otherwise NULL. */
const char *get_tunable_name(const char *column, const char *impl);

/* The label with the tunables among `columns`, in that order; with NULL, all in file order. */
const char *format_row_label(memory_arena *arena, const result_row *row,
                             const string_list *columns);

/* Adds each row's label to `labels`, and returns its index there for each of set->rows. A label
 * names only the tunables that some file varies, except `excluded_column` (which may be NULL). */
size_t *index_variant_labels(memory_arena *arena, const result_set *set,
                             const char *excluded_column, string_map *labels);

#endif
