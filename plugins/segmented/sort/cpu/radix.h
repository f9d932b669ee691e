/* The segmented sort on the host, for the CPU implementations and the reference. */
#ifndef SORT_CPU_RADIX_H
#define SORT_CPU_RADIX_H

#include <assay/segmented.h>

/* The size of the `scratch` memory that radix_sort_segments needs. */
size_t radix_get_scratch_bytes(const assay_segments *in, int32_t threads);

/* Sorts every segment on up to `threads` threads. Negative zeros come before positive ones. */
void radix_sort_segments(const assay_segmented_sort *args, void *scratch, int32_t threads);

#endif
