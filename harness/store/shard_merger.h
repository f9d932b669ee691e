/* Recognizes consecutive files that are shards of one run, so that they are read as one file. */
#ifndef STORE_SHARD_MERGER_H
#define STORE_SHARD_MERGER_H

#include "model/result_set.h"
#include "model/shard.h"

/* The shards of the last file in a set. It starts zeroed. */
typedef struct shard_merger {
    const result_file *first; /* NULL if that file is no shard. */
    size_t count;
    bool *is_read; /* For each shard. */
} shard_merger;

/* Call it after reading each file. If that file is a further shard of the one before it, its rows
 * move there and it leaves set->files. */
void merge_last_shard(memory_arena *arena, shard_merger *merger, result_set *set);

/* Call it after the last file. Warns of missing shards. */
void finish_shards(memory_arena *arena, shard_merger *merger, result_set *set);

#endif
