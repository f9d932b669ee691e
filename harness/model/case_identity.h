/* When two rows measure the same thing. Rows with equal case keys have one name; they are
 * comparable only if their input's content, `threads` and `seed` agree too. */
#ifndef MODEL_CASE_IDENTITY_H
#define MODEL_CASE_IDENTITY_H

#include "model/result_row.h"

/* A cell in one spelling, whichever a spreadsheet saved: "4" for "4.0", "true" for "TRUE", "" for
 * "NA", "a/b" for "./a//b". It may return `cell` itself. */
const char *normalize_cell(memory_arena *arena, const char *cell);

/* The benchmark, the operation and the non-empty cells with a case role, whatever their order. */
const char *format_case_key(memory_arena *arena, const result_row *row);

/* The content hash of the file in that column; "" if it is no input file or has no stored hash. */
const char *get_input_hash(const result_row *row, size_t column_index);

/* NULL if two rows of one name are comparable, and otherwise what differs:
 * "the content of a.dat (column input), size (20 and 10), seed (1 and 2)". A value that
 * either file lacks is no difference. `allowed`, which may be NULL, names columns that may differ;
 * an input's column, or any fact that differs, allows another input. */
const char *describe_identity_difference(memory_arena *arena, const result_row *first,
                                         const result_row *second, const string_list *allowed);

#endif
