#include "store/shard_merger.h"

#include "base/string_util.h"

#include <string.h>

static run_shard get_shard(const result_file *file) {
    const char *text = metadata_find_value(&file->metadata, "assay", SHARD_KEY);
    run_shard shard = {0};
    error_info ignored = {0};
    if (text) {
        parse_shard(text, &shard, &ignored);
    }
    error_clear(&ignored);
    return shard;
}

/* What the shards of one run have in common: the columns, the config and the plugins. */
static const char *format_run_identity(memory_arena *arena, const result_file *file) {
    string_list parts = {0};
    APPEND(arena, parts, join_strings(arena, &file->header, ","));
    for (size_t i = 0; i < file->metadata.count; i++) {
        const metadata_note *note = &file->metadata.items[i];
        if (strcmp(note->section, "plugins") == 0 || strcmp(note->key, "config_hash") == 0) {
            APPEND(arena, parts, arena_format(arena, "%s=%s", note->key, note->value));
        }
    }
    return join_strings(arena, &parts, "\n");
}

void finish_shards(memory_arena *arena, shard_merger *merger, result_set *set) {
    size_t missing_count = 0;
    size_t first_missing = 0;
    for (size_t i = merger->count; i-- > 0;) {
        missing_count += !merger->is_read[i];
        first_missing = merger->is_read[i] ? first_missing : i;
    }
    if (merger->first && missing_count > 0) {
        APPEND(arena, set->warnings,
               arena_format(arena, "the run of %s lacks %zu of its %zu shards, such as %zu/%zu",
                            merger->first->path, missing_count, merger->count, first_missing + 1,
                            merger->count));
    }
    *merger = (shard_merger){0};
}

void merge_last_shard(memory_arena *arena, shard_merger *merger, result_set *set) {
    const result_file *file = set->files.items[set->files.count - 1];
    const run_shard shard = get_shard(file);
    if (merger->first && shard.count == merger->count && !merger->is_read[shard.index] &&
        strcmp(format_run_identity(arena, file), format_run_identity(arena, merger->first)) == 0) {
        result_file *target = set->files.items[--set->files.count - 1];
        for (size_t i = set->rows.count - file->row_count; i < set->rows.count; i++) {
            set->rows.items[i]->file = target;
        }
        target->row_count += file->row_count;
        APPEND(arena, target->merged_shards, file);
    } else {
        finish_shards(arena, merger, set);
        if (shard.count == 0) {
            return;
        }
        *merger =
            (shard_merger){file, shard.count, arena_allocate(arena, shard.count, sizeof(bool))};
    }
    merger->is_read[shard.index] = true;
}
