#include "model/metadata_notes.h"

void metadata_notes_add(metadata_notes *set, metadata_note note) {
    if (!note.section || !note.key || !note.value) {
        return;
    }
    for (size_t i = 0; i < set->notes.count; i++) {
        if (strcmp(set->notes.items[i].key, note.key) == 0) {
            return;
        }
    }
    memory_arena *arena = &set->arena;
    APPEND(arena, set->notes,
           (metadata_note){arena_copy_string(arena, note.section),
                           arena_copy_string(arena, note.key),
                           arena_copy_string(arena, note.value)});
}
