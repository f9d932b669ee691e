/* Tells host memory from GPU memory, without initializing a GPU runtime. */
#ifndef PMPI_DEVICE_MEMORY_H
#define PMPI_DEVICE_MEMORY_H

#include <stdbool.h>

/* Must precede is_host_memory. Only the first call has an effect. */
void initialize_device_memory(void);

/* Returns false if `address` may be device memory. */
bool is_host_memory(const void *address);

#endif
