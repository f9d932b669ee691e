/* Copying a tile into shared memory in the background. */
#ifndef SEGMENTED_CUDA_COPY_CUH
#define SEGMENTED_CUDA_COPY_CUH

#include "segmented/cuda/launch.cuh"

/* Hopper's copy engine takes a whole tile in one instruction. */
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 900
constexpr bool HAS_BULK_COPY = true;
#else
constexpr bool HAS_BULK_COPY = false;
#endif

__device__ inline uint32_t shared_address(const void *pointer) {
    return static_cast<uint32_t>(__cvta_generic_to_shared(pointer));
}

/* The whole block calls it, and passes a barrier before `finish_copy`. The items are read once, so
 * they are marked to leave L2 first: offsets, slots and results then stay. */
__device__ inline void start_copy(void *to, const void *from, int32_t bytes, uint64_t *arrival) {
    uint64_t policy = 0;
    asm("createpolicy.fractional.L2::evict_first.b64 %0, 1.0;" : "=l"(policy));
    if constexpr (HAS_BULK_COPY) {
        if (bytes == TILE_BYTES) {
            if (threadIdx.x == 0) {
                asm volatile("mbarrier.init.shared::cta.b64 [%0], 1;\n"
                             "fence.proxy.async.shared::cta;\n"
                             "mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %3;\n"
                             "cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes"
                             ".L2::cache_hint [%1], [%2], %3, [%0], %4;"
                             :
                             : "r"(shared_address(arrival)), "r"(shared_address(to)), "l"(from),
                               "r"(TILE_BYTES), "l"(policy)
                             : "memory");
            }
            return;
        }
    }
#pragma unroll 1
    for (int32_t at = threadIdx.x * VECTOR_BYTES; at < bytes; at += THREADS * VECTOR_BYTES) {
        asm volatile("cp.async.cg.shared.global.L2::cache_hint [%0], [%1], 16, %2, %3;"
                     :
                     : "r"(shared_address(to) + at), "l"(static_cast<const char *>(from) + at),
                       "r"(min(bytes - at, VECTOR_BYTES)), "l"(policy)
                     : "memory");
    }
}

/* The whole block calls it, and passes a barrier before it reads the copy. */
__device__ inline void finish_copy(int32_t bytes, uint64_t *arrival) {
    if constexpr (HAS_BULK_COPY) {
        if (bytes == TILE_BYTES) {
            asm volatile("{ .reg .pred done;\n"
                         "again: mbarrier.try_wait.parity.shared::cta.b64 done, [%0], 0;\n"
                         "@!done bra again; }"
                         :
                         : "r"(shared_address(arrival))
                         : "memory");
            return;
        }
    }
    asm volatile("cp.async.wait_all;" ::: "memory");
}

#endif
