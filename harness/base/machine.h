/* Facts about the machine that both the supervisor and a worker need. */
#ifndef BASE_MACHINE_H
#define BASE_MACHINE_H

#include <stdint.h>

/* The CPUs in the affinity mask with which this process was started. The current mask may be
 * narrower: under OMP_PROC_BIND or OMP_PLACES, libgomp binds the main thread before main(). */
int32_t count_usable_cores(void);

/* Gives the calling thread the affinity mask with which this process was started. */
void restore_startup_affinity(void);

double get_peak_resident_bytes(void);

/* gettid() and mallinfo2(), which glibc 2.28 lacks. */
int32_t get_thread_id(void);
uint64_t count_heap_bytes(void);

#endif
