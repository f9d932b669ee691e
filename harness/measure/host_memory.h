/* Large amounts of host memory: a reusable mapping and parallel copies. */
#ifndef MEASURE_HOST_MEMORY_H
#define MEASURE_HOST_MEMORY_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Memory that successive cases reuse, since page faults cost more than filling the pages. A zeroed
 * slab is empty. */
typedef struct host_slab {
    char *start;
    size_t bytes;
} host_slab;

/* Grows the slab to at least `bytes`. Its contents are undefined, and it may move. */
bool host_slab_reserve(host_slab *slab, size_t bytes);
void host_slab_free(host_slab *slab);

/* memcpy and memset, on several threads if `count` is large. */
void copy_bytes(void *destination, const void *source, size_t count);
void set_bytes(void *destination, uint8_t byte, size_t count);

#endif
