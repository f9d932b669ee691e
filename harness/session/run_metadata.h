/* The contents of a run's meta file. */
#ifndef SESSION_RUN_METADATA_H
#define SESSION_RUN_METADATA_H

#include "model/result_row.h"
#include "session/session.h"

/* What only the caller knows about a run. */
typedef struct run_description {
    const char *command_line;
    metadata_list tags;
} run_description;

/* Appends the KEY=VALUE `assignments` of --tag as notes of the section [tags]. */
bool parse_tags(memory_arena *arena, const string_list *assignments, metadata_list *tags,
                error_info *error);

/* Sets layout->metadata: all that is known before the first case. */
void describe_run(memory_arena *arena, const session *self, const run_description *description,
                  result_file *layout);

/* Appends `note`, with home directories redacted, unless its section has its key. */
void metadata_add_note(memory_arena *arena, metadata_list *metadata, metadata_note note);

#endif
