/* Device building blocks for the `setup` of the sparse CUDA kernels. Pointers lead to device
 * memory, work is queued on the call's stream, and temporaries are released before a function
 * returns. Every count may be zero. */
#ifndef SPARSE_CUDA_ANALYSIS_H
#define SPARSE_CUDA_ANALYSIS_H

#include <assay/cuda.h>
#include <assay/sparse.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The bits needed to write every number from 0 to `greatest`; at least one. */
static inline int32_t bits_for(int64_t greatest) {
    return greatest < 2 ? 1 : 64 - __builtin_clzll((uint64_t)greatest);
}

/* Waits for the queued work and copies its result to the host. */
assay_status device_read(assay_call *call, void *host, const void *device, size_t bytes);

/* Sets items[i] = i. */
assay_status device_sequence(assay_call *call, int32_t *items, int32_t count);

/* Replaces each item by the sum of those before it. */
assay_status device_exclusive_scan(assay_call *call, int32_t *items, int64_t count);

/* Sorts pairs in place, ascending and stably, by bits first_bit..end_bit-1 of their keys, which are
 * read as unsigned. Each 8 bits cost one pass. */
assay_status device_sort_pairs(assay_call *call, int32_t *keys, int32_t *values, int32_t count,
                               int32_t first_bit, int32_t end_bit);

/* Writes the row of each of the matrix's entries. */
assay_status device_entry_rows(assay_call *call, const assay_csr *matrix, int32_t *rows);

/* Given ascending keys in 0..groups-1, writes where each group starts: groups + 1 offsets. */
assay_status device_group_offsets(assay_call *call, const int32_t *keys, int32_t count,
                                  int32_t groups, int32_t *offsets);

/* Builds the transpose, with ascending columns, in three new allocations. */
assay_status device_transpose(assay_call *call, assay_type type, const assay_csr *matrix,
                              assay_csr *transposed);

/* Releases a matrix that device_transpose built. */
void device_release_csr(assay_call *call, const assay_csr *matrix);

#ifdef __cplusplus
}
#endif

#endif
