/* A run's CSV, meta file and companion files: creating, replacing or completing them. */
#ifndef SESSION_RUN_OUTPUT_H
#define SESSION_RUN_OUTPUT_H

#include "session/case_result.h"
#include "session/output_guard.h"
#include "session/run_metadata.h"
#include "session/run_summary.h"
#include "store/companion_file.h"

/* The caller sets the fields up to `is_requested`, and zeroes the rest. */
typedef struct run_output {
    memory_arena *arena;
    session *session;
    row_context *context;
    const char *path;
    output_mode mode;
    bool is_requested[COMPANION_COUNT]; /* A resumed run also continues the files that exist. */

    csv_writer writer;
    companion_file companions[COMPANION_COUNT];
    bool is_started; /* A resumed file is not changed until new rows have passed the checks. */
    bool is_refused; /* The new rows must not join the stored ones. */
    const string_list *header;
    metadata_list metadata; /* As it is written. */
    size_t note_count;      /* The workers' notes that it includes. */
    resume_state stored;    /* Zeroed unless a file is being completed. */
    const char *backup_path;
    size_t replaced_row_count;
    string_list warnings; /* For the caller to print. */
} run_output;

/* Close the output even after a failure. */
bool run_output_open(run_output *self, const run_description *description, error_info *error);

/* Appends `rows`, all or none. */
bool run_output_append(run_output *self, const result_row_list *rows, error_info *error);

/* The backup of a replaced file is removed only if `summary` shows that nothing was lost. */
bool run_output_close(run_output *self, const run_summary *summary, error_info *error);

#endif
