/* The CUDA backend's own kernels. Each function queues one on `stream`. */
#ifndef CUDA_KERNELS_H
#define CUDA_KERNELS_H

#include <assay/cuda.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Host memory that both sides read and write while kernels run. */
typedef struct shared_state {
    volatile uint32_t resumed; /* The ticket of the last hold that the host has ended. */
    volatile uint32_t expired; /* The ticket of the last hold that timed out. */
    volatile double clock_hertz;
    uint64_t results[ASSAY_MOST_DIGESTS];
} shared_state;

/* Reads every byte of `span`, whose size is a multiple of 16 KiB and which holds zeros. */
void launch_read(cudaStream_t stream, assay_span span);

/* Resets the L2 eviction priority of the lines of `span`. */
void launch_demote(cudaStream_t stream, assay_span span, int32_t sm_count);

/* Adds the digest of each span to its element of `results`, on the device. */
void launch_digest(cudaStream_t stream, const assay_span *spans, int32_t count, uint64_t *results,
                   int32_t sm_count);

/* Accumulates into `result`, which is on the device and zeroed. */
void launch_compare(cudaStream_t stream, const assay_comparison *comparison,
                    assay_comparison_result *result, int32_t sm_count);

/* Spins until the host writes `ticket` into `shared`, or for `limit` seconds. */
void launch_hold(cudaStream_t stream, shared_state *shared, uint32_t ticket, double limit);

/* Independent multiply-adds in `type` on all SMs, with or without tensor cores. Returns the number
 * of floating-point operations; 0, and queues nothing, if there is no such kernel. */
double launch_multiply_adds(cudaStream_t stream, assay_type type, bool uses_tensor_cores,
                            int32_t sm_count);

void launch_empty(cudaStream_t stream);

/* Measures an SM's clock rate into `shared`. */
void launch_clock_probe(cudaStream_t stream, shared_state *shared);

#ifdef __cplusplus
}
#endif

#endif
