#include "scratch.h"

#include <stdlib.h>

void *scratch_pool_allocate(void *pool, size_t bytes) {
    scratch_pool *self = pool;
    const size_t alignment = 64;
    if (self->used_count == MAX_SCRATCH_BUFFERS) {
        return NULL;
    }
    const int index = self->used_count++;
    if (self->buffers[index].memory == NULL || self->buffers[index].bytes < bytes) {
        free(self->buffers[index].memory);
        self->buffers[index].bytes = (bytes / alignment + 1) * alignment;
        self->buffers[index].memory = aligned_alloc(alignment, self->buffers[index].bytes);
    }
    return self->buffers[index].memory;
}

void scratch_pool_free(scratch_pool *pool) {
    for (int index = 0; index < MAX_SCRATCH_BUFFERS; index++) {
        free(pool->buffers[index].memory);
    }
    *pool = (scratch_pool){0};
}
