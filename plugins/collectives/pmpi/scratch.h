/* Temporary memory for one call. Buffers are reused by later calls, to avoid page faults. */
#ifndef PMPI_SCRATCH_H
#define PMPI_SCRATCH_H

#include <stddef.h>

enum { MAX_SCRATCH_BUFFERS = 12 };

/* A zeroed pool is empty. Setting `used_count` to 0 releases its buffers for the next call. */
typedef struct scratch_pool {
    struct {
        void *memory;
        size_t bytes;
    } buffers[MAX_SCRATCH_BUFFERS];
    int used_count;
} scratch_pool;

/* `pool` is a scratch_pool. Returns NULL if it is out of memory. */
void *scratch_pool_allocate(void *pool, size_t bytes);

void scratch_pool_free(scratch_pool *pool);

#endif
