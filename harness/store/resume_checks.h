/* Whether new rows may join stored ones. Each check's error names the difference. */
#ifndef STORE_RESUME_CHECKS_H
#define STORE_RESUME_CHECKS_H

#include "model/result_row.h"

/* Before anything runs: the config, the plugins, the environment and the library versions. A
 * `timeout` may have been raised, and an input file may be in another directory. */
bool check_resumed_metadata(memory_arena *arena, const metadata_list *stored,
                            const metadata_list *current, error_info *error);

/* After `row` was measured: the notes that workers sent about libraries, drivers and its device.
 * Other notes, and those that only one side has, may vary between cases. */
bool check_resumed_notes(const metadata_list *stored, const metadata_list *current,
                         const result_row *row, error_info *error);

/* Whether `stored_row` ran under a shorter timeout than `current_row` has. */
bool is_timeout_raised(const result_row *stored_row, const result_row *current_row);

#endif
