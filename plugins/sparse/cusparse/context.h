/* State common to the cuSPARSE implementations: the handle, descriptors and error handling. */
#ifndef SPARSE_CUSPARSE_CONTEXT_H
#define SPARSE_CUSPARSE_CONTEXT_H

#include <assay/cuda.h>
#include <assay/sparse.h>

#define DISABLE_CUSPARSE_DEPRECATED
#include <cusparse.h>

/* The last two digits of CUSPARSE_VERSION are the patch level. */
#define HAS_SLICED_ELL (CUSPARSE_VERSION >= 12100)
#define HAS_SPMV_PREPROCESS (CUSPARSE_VERSION >= 12300)
#define HAS_BSR_PRODUCTS (CUSPARSE_VERSION >= 12603)

/* The state of an implementation. Each uses the descriptors that it needs. */
typedef struct library_context {
    cusparseHandle_t handle;
    bool pointer_mode_is_host; /* Set before context_open, for routines that synchronize anyway. */
    assay_type element_type;
    cudaDataType type;
    cudaDataType compute_type;
    cusparseOperation_t operation;
    const void *scalars[2]; /* alpha and beta, or c and s, in `compute_type`. */
    void *workspace;
    float *f32_output; /* If not NULL, SpMM writes here, and a kernel rounds the result. */
    cusparseSpMatDescr_t matrix;
    cusparseSpMatDescr_t second_matrix;
    cusparseMatDescr_t legacy_matrix;
    cusparseSpSVDescr_t analysis;
    cusparseSpVecDescr_t sparse_vector;
    cusparseDnVecDescr_t vectors[2];
    cusparseDnMatDescr_t dense[2];
} library_context;

/* Converts the result of `expression` to a status: a skip if cuSPARSE does not support the case or
 * runs out of memory. */
assay_status convert_library_status(const assay_call *call, cusparseStatus_t result,
                                    const char *expression);

#define TRY_CUSPARSE(call, ...) ASSAY_TRY(convert_library_status(call, (__VA_ARGS__), #__VA_ARGS__))

/* Binds the worker's handle to the call's stream. Skips a case with no
 * entries, for which some versions fail and others leave the output unwritten. */
assay_status context_open(assay_call *call, assay_type type, int64_t entries);

/* Uploads two scalars, in the context's `compute_type`. */
assay_status context_set_scalars(assay_call *call, double first, double second);

/* Creates the descriptor vectors[index]. */
assay_status context_set_vector(assay_call *call, int32_t index, int64_t size, const void *values);

/* Creates the descriptor dense[index], in f32 if `values` is `f32_output`. */
assay_status context_set_dense(assay_call *call, int32_t index, int64_t rows, int64_t cols,
                               assay_layout layout, const void *values);

/* Every implementation's teardown. */
void context_close(assay_call *call);

static inline size_t context_get_value_size(const library_context *state) {
    return assay_type_size(state->element_type);
}

#endif
