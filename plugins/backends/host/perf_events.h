/* One Linux perf event, counted on all threads of this process. */
#ifndef HOST_PERF_EVENTS_H
#define HOST_PERF_EVENTS_H

#include <stdbool.h>
#include <stddef.h>

/* A zeroed counter is closed. */
typedef struct perf_counter {
    int *descriptors; /* One for each thread. Threads that start later are counted by their
                         creator's. */
    size_t count;
} perf_counter;

/* `name` is as in `perf list`, or rNNNN for a raw event. Returns NULL, or why it cannot be counted.
 * Close the counter in either case. */
const char *perf_counter_open(perf_counter *counter, const char *name);

/* The count since it was opened; NaN if the kernel had to share the hardware counter. */
double perf_counter_read(const perf_counter *counter);
void perf_counter_close(perf_counter *counter);

#endif
