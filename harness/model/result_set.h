/* The rows of one or more results files. Files may have different columns. */
#ifndef MODEL_RESULT_SET_H
#define MODEL_RESULT_SET_H

#include "model/result_row.h"

/* A zeroed set is empty. */
typedef struct result_set {
    LIST(result_file *) files;
    result_row_list rows; /* File by file, in file order. */
    string_list warnings; /* For the command to print. */
} result_set;

/* Whether `path` is one of the set's CSV or meta files, under any name. */
bool result_set_contains_path(const result_set *set, const char *path);

/* Gives each input file one spelling throughout the set, so that rows can be matched by their
 * cells: a path that no earlier file has takes the spelling of an input with the same content. */
void result_set_unify_input_paths(result_set *set);

/* `threads` and `seed` may be swept in only some benchmarks. This makes each a condition in the
 * benchmarks in which no file varies it. */
void result_set_mark_conditions(memory_arena *arena, result_set *set);

#endif
