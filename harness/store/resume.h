/* The rows of a results file that a run is completing. */
#ifndef STORE_RESUME_H
#define STORE_RESUME_H

#include "base/string_buffer.h"
#include "base/string_map.h"
#include "model/result_set.h"

typedef struct stored_row {
    const result_row *row;
    bool is_planned;    /* The run has a row for it. */
    bool is_discarded;  /* It will be removed from the file and measured again. */
    size_t next_repeat; /* The index of another row with its key, or 0. */
} stored_row;

typedef struct resume_state {
    memory_arena *arena;
    const result_file *layout; /* Of the run. */
    string_buffer contents;    /* Without a truncated last row. */
    result_set results;        /* Its one file. */
    stored_row *rows;
    string_map keys;
    LIST(size_t) row_by_key;
    string_map references; /* By benchmark and implementation: a stored row that ran. */
    result_row_list reference_rows;
} resume_state;

/* Reads the file, which is not empty. Free `state->contents` even after a failure. */
bool resume_load(memory_arena *arena, resume_state *state, const char *path,
                 const result_file *layout, error_info *error);

/* The stored row for the pending row `planned`, or NULL if that must be measured. */
const result_row *resume_find_row(const resume_state *state, const result_row *planned);

/* Whether the file keeps a row with the identity of `row`, which has been measured. */
bool resume_keeps_row(const resume_state *state, const result_row *row);

/* Call it once with each pending row of the run. Fails if the stored row has another input or
 * seed. A row that timed out is discarded if the timeout has been raised. */
bool resume_match_row(resume_state *state, const result_row *planned, error_info *error);

/* Fails if a stored row was not matched. */
bool resume_check_all_matched(const resume_state *state, error_info *error);

/* Fails if `row` ran on another device, or with other default threads, than the stored rows. */
bool resume_check_measured_row(const resume_state *state, const result_row *row, error_info *error);

/* Appends the file's contents without the discarded rows. */
void resume_format_contents(const resume_state *state, string_buffer *contents);

#endif
