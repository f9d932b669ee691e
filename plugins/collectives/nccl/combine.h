/* Element-wise reductions on the GPU. */
#ifndef NCCL_COMBINE_H
#define NCCL_COMBINE_H

#include <assay/collectives.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Queues the case's reduction of two arrays. `output` may be either of them. */
void enqueue_reduction(const assay_call *call, void *output, const void *left, const void *right,
                       int64_t bytes);

/* Loads the case's kernel. Left to its first launch, that would wait for the NCCL kernels queued
 * before it, and so for other ranks, which may be waiting for this one. */
assay_status preload_reduction_kernel(const assay_call *call);

#ifdef __cplusplus
}
#endif

#endif
