/* Sliced ELL: each slice of rows is padded to its maximum row length and stored column-major.
 * cuSPARSE has no conversion to it, so the host computes each entry's position and cusparseScatter
 * moves it. */
#include "sparse/cusparse/formats.h"

#include <stdlib.h>

#if HAS_SLICED_ELL

/* One row per lane: the minimum padding that gives fully coalesced loads. */
enum { SLICE_ROWS = 32 };

/* Above this ratio of stored elements to nnz the format cannot beat CSR. Small matrices are exempt.
 */
enum { MAX_PADDING_RATIO = 8, SMALL_MATRIX_ELEMENTS = 1 << 22 };

/* The layout, in host memory. */
typedef struct slice_layout {
    int32_t slices;
    int64_t stored_count;
    int32_t *row_offsets;
    int32_t *slice_offsets;
    int32_t *positions; /* The destination index of each entry. */
} slice_layout;

static assay_status copy_indices(assay_call *call, void *to, const void *from, int64_t indices) {
    ASSAY_TRY_CUDA(call, cudaMemcpyAsync(to, from, sizeof(int32_t) * indices, cudaMemcpyDefault,
                                         assay_stream(call)));
    ASSAY_TRY_CUDA(call, cudaStreamSynchronize(assay_stream(call)));
    return ASSAY_OK;
}

static void compute_slice_offsets(const assay_csr *a, slice_layout *layout) {
    int32_t max_length = 0;
    layout->slice_offsets[0] = 0;
    for (int32_t row = 0; row < a->rows; row++) {
        const int32_t length = layout->row_offsets[row + 1] - layout->row_offsets[row];
        max_length = length > max_length ? length : max_length;
        if ((row + 1) % SLICE_ROWS == 0 || row + 1 == a->rows) {
            layout->stored_count += (int64_t)max_length * SLICE_ROWS;
            layout->slice_offsets[row / SLICE_ROWS + 1] = (int32_t)layout->stored_count;
            max_length = 0;
        }
    }
}

static assay_status compute_layout(assay_call *call, const assay_csr *a, slice_layout *layout) {
    layout->slices = (a->rows - 1) / SLICE_ROWS + 1;
    layout->row_offsets = malloc(sizeof(int32_t) * (a->rows + 1U));
    layout->slice_offsets = malloc(sizeof(int32_t) * (layout->slices + 1U));
    layout->positions = malloc(sizeof(int32_t) * a->nnz);
    if (!layout->row_offsets || !layout->slice_offsets || !layout->positions) {
        return assay_skip(call->reason, "not enough host memory to convert the matrix");
    }
    ASSAY_TRY(copy_indices(call, layout->row_offsets, a->offsets, a->rows + 1));
    compute_slice_offsets(a, layout);
    if (layout->stored_count > INT32_MAX ||
        layout->stored_count > (int64_t)MAX_PADDING_RATIO * a->nnz + SMALL_MATRIX_ELEMENTS) {
        return assay_skip(call->reason, "padding would expand nnz=%d to %lld stored elements",
                          a->nnz, (long long)layout->stored_count);
    }
#pragma omp parallel for if (a->nnz > SMALL_MATRIX_ELEMENTS)
    for (int32_t row = 0; row < a->rows; row++) {
        const int32_t first = layout->row_offsets[row];
        const int32_t start = layout->slice_offsets[row / SLICE_ROWS] + row % SLICE_ROWS;
        for (int32_t i = first; i < layout->row_offsets[row + 1]; i++) {
            layout->positions[i] = start + (i - first) * SLICE_ROWS;
        }
    }
    return ASSAY_OK;
}

/* Allocates *to, sets each byte to `padding` and scatters the elements to `positions`. */
static assay_status scatter_elements(assay_call *call, const assay_csr *a, int64_t stored_count,
                                     int32_t *positions, cudaDataType type, const void *from,
                                     int32_t padding, void **to) {
    const library_context *state = call->state;
    const uint64_t bytes = (type == CUDA_R_32F ? sizeof(float) : sizeof(double)) * stored_count;
    ASSAY_TRY(assay_allocate(call, to, bytes));
    ASSAY_TRY_CUDA(call, cudaMemsetAsync(*to, padding, bytes, assay_stream(call)));
    cusparseSpVecDescr_t sparse = NULL;
    cusparseDnVecDescr_t dense = NULL;
    TRY_CUSPARSE(call, cusparseCreateSpVec(&sparse, stored_count, a->nnz, positions, (void *)from,
                                           CUSPARSE_INDEX_32I, CUSPARSE_INDEX_BASE_ZERO, type));
    cusparseStatus_t result = cusparseCreateDnVec(&dense, stored_count, *to, type);
    if (result == CUSPARSE_STATUS_SUCCESS) {
        result = cusparseScatter(state->handle, sparse, dense);
        cusparseDestroyDnVec(dense);
    }
    cusparseDestroySpVec(sparse);
    return convert_library_status(call, result, "cusparseScatter");
}

static assay_status build_format(assay_call *call, const assay_csr *a, const slice_layout *layout) {
    library_context *state = call->state;
    int32_t *offsets = NULL;
    int32_t *positions = NULL;
    void *columns = NULL;
    void *values = NULL;
    ASSAY_TRY(assay_allocate(call, &offsets, sizeof *offsets * (layout->slices + 1U)));
    ASSAY_TRY(assay_allocate(call, &positions, sizeof *positions * a->nnz));
    ASSAY_TRY(copy_indices(call, offsets, layout->slice_offsets, layout->slices + 1));
    ASSAY_TRY(copy_indices(call, positions, layout->positions, a->nnz));
    /* Column indices are scattered as floats, which copies their bits. Padding has column -1. */
    ASSAY_TRY(scatter_elements(call, a, layout->stored_count, positions, CUDA_R_32F, a->columns,
                               0xff, &columns));
    ASSAY_TRY(scatter_elements(call, a, layout->stored_count, positions, state->type, a->values, 0,
                               &values));
    assay_release(call, positions);
    TRY_CUSPARSE(call, cusparseCreateSlicedEll(&state->matrix, a->rows, a->cols, a->nnz,
                                               layout->stored_count, SLICE_ROWS, offsets, columns,
                                               values, CUSPARSE_INDEX_32I, CUSPARSE_INDEX_32I,
                                               CUSPARSE_INDEX_BASE_ZERO, state->type));
    return ASSAY_OK;
}

assay_status describe_sliced_ell(assay_call *call, const assay_csr *a) {
    slice_layout layout = {0};
    assay_status status = compute_layout(call, a, &layout);
    if (status == ASSAY_OK) {
        status = build_format(call, a, &layout);
    }
    free(layout.row_offsets);
    free(layout.slice_offsets);
    free(layout.positions);
    return status;
}

#endif
