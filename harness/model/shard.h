/* One of N parts of a run, for a job array. */
#ifndef MODEL_SHARD_H
#define MODEL_SHARD_H

#include "base/error.h"

#include <stddef.h>

/* The key of the meta file's [assay] section that holds "I/N". */
#define SHARD_KEY "shard"

/* Zeroed, it is the whole run. */
typedef struct run_shard {
    size_t index; /* From 0. */
    size_t count;
} run_shard;

/* Parses "I/N", in which I counts from 1. */
bool parse_shard(const char *text, run_shard *shard, error_info *error);

/* Cases go to the shards in turn, which spreads the large ones of a sweep evenly. */
static inline bool shard_contains(run_shard shard, size_t case_index) {
    return shard.count == 0 || case_index % shard.count == shard.index;
}

#endif
