/* Conversions between f32 and the 16-bit types on the device, which cuSPARSE lacks. */
#ifndef SPARSE_CUSPARSE_ROUNDING_H
#define SPARSE_CUSPARSE_ROUNDING_H

#include <assay/cuda.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Queues narrow[i] = wide[i] + beta narrow[i], rounded once to `type`. With beta = 0, `narrow` is
 * not read. Both arrays are aligned to 16 bytes. */
cudaError_t round_elements(assay_type type, void *narrow, const float *wide, float beta,
                           int64_t count, cudaStream_t stream);

/* Queues wide[i] = narrow[i]. */
cudaError_t widen_elements(assay_type type, float *wide, const void *narrow, int64_t count,
                           cudaStream_t stream);

#ifdef __cplusplus
}
#endif

#endif
