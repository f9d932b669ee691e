/* The keys of the meta file that plugins and the supervisor report during a run. */
#ifndef MODEL_METADATA_NOTES_H
#define MODEL_METADATA_NOTES_H

#include "model/plugin_manifest.h"

/* A zeroed set is empty. Free it with arena_free(&set->arena). */
typedef struct metadata_notes {
    memory_arena arena;
    LIST(metadata_note) notes;
} metadata_notes;

/* Copies `note`, unless a field is NULL or its key is present: the first value of a key stays. */
void metadata_notes_add(metadata_notes *set, metadata_note note);

#endif
