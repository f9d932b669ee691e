/* The entry points of the CUDA implementations of spmv. */
#ifndef SPARSE_CUDA_SPMV_H
#define SPARSE_CUDA_SPMV_H

#include <assay/cuda.h>
#include <assay/sparse.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The bytes of a `state`, which starts as zeros and is aligned like a pointer. */
enum { SPMV_STATE_SIZE = 256 };

/* The choices of cuda.auto's `format`, in order. */
typedef enum spmv_format {
    SPMV_FORMAT_AUTO,
    SPMV_FORMAT_SHORT_STRIPS,
    SPMV_FORMAT_LONG_STRIPS,
    SPMV_FORMAT_PANELS,
    SPMV_FORMAT_PATTERNS
} spmv_format;

/* Re-lays the matrix and leaves a plan in `state`. Of `call` it uses only the stream, the allocator
 * and the reason, so other operations can use it too. */
assay_status spmv_plan(assay_call *call, const assay_spmv *args, spmv_format format, void *state);

/* The same for the textbook kernel with `lanes` threads for each row: 1, 2, 4, 8, 16 or 32. */
assay_status spmv_plan_textbook(assay_call *call, const assay_spmv *args, int32_t lanes,
                                void *state);

/* Queues one product. The vectors and scalars in `args` may differ from those that were planned. */
void spmv_launch(const void *state, const assay_spmv *args, cudaStream_t stream);

#ifdef __cplusplus
}
#endif

#endif
