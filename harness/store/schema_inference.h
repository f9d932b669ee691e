/* Roles for the columns that no meta file describes: those of older releases, of a CSV without its
 * meta file, and those that a user added. */
#ifndef STORE_SCHEMA_INFERENCE_H
#define STORE_SCHEMA_INFERENCE_H

#include "model/result_set.h"

/* Replaces every ROLE_UNKNOWN. `ignored_columns`, which may be NULL, become annotations. */
void infer_column_roles(memory_arena *arena, result_set *set, const string_list *ignored_columns);

#endif
