/* Block CSR, for a matrix that is made of full square blocks. */
#include "sparse/cusparse/formats.h"
#include "sparse/cusparse/rounding.h"

#if HAS_BSR_PRODUCTS

/* For larger blocks a divisor of their size is used, at little extra cost. */
enum { MAX_BLOCK_SIZE = 16 };

typedef struct block_layout {
    int32_t block_size;
    int32_t count;
    int32_t *offsets;
    void *workspace;
} block_layout;

/* The leading arguments of the conversion's steps. */
#define CONVERSION(state, a) \
    (state)->handle, CUSPARSE_DIRECTION_ROW, (a)->rows, (a)->cols, (state)->legacy_matrix

/* Counts the non-empty blocks of size `blocks->block_size`. */
static assay_status count_blocks(assay_call *call, const assay_csr *a, block_layout *blocks) {
    const library_context *state = call->state;
    const int32_t block_size = blocks->block_size;
    const int32_t rows = a->rows / block_size;
    int bytes = 0;
    if (state->compute_type == CUDA_R_32F) {
        TRY_CUSPARSE(call,
                     cusparseScsr2gebsr_bufferSize(CONVERSION(state, a), a->values, a->offsets,
                                                   a->columns, block_size, block_size, &bytes));
    } else {
        TRY_CUSPARSE(call,
                     cusparseDcsr2gebsr_bufferSize(CONVERSION(state, a), a->values, a->offsets,
                                                   a->columns, block_size, block_size, &bytes));
    }
    ASSAY_TRY(assay_allocate(call, &blocks->workspace, (uint64_t)bytes));
    ASSAY_TRY(assay_allocate(call, &blocks->offsets, sizeof(int32_t) * (rows + 2U)));
    int32_t *total = blocks->offsets + rows + 1;
    TRY_CUSPARSE(call, cusparseXcsr2gebsrNnz(CONVERSION(state, a), a->offsets, a->columns,
                                             state->legacy_matrix, blocks->offsets, block_size,
                                             block_size, total, blocks->workspace));
    ASSAY_TRY_CUDA(call, cudaMemcpyAsync(&blocks->count, total, sizeof *total,
                                         cudaMemcpyDeviceToHost, assay_stream(call)));
    ASSAY_TRY_CUDA(call, cudaStreamSynchronize(assay_stream(call)));
    return ASSAY_OK;
}

static assay_status convert_to_bsr(assay_call *call, const assay_csr *a,
                                   const block_layout *blocks) {
    library_context *state = call->state;
    const int32_t block_size = blocks->block_size;
    int32_t *columns = NULL;
    void *values = NULL;
    ASSAY_TRY(assay_allocate(call, &columns, sizeof *columns * blocks->count));
    ASSAY_TRY(assay_allocate(
        call, &values, assay_type_size(assay_accumulator_type(state->element_type)) * a->nnz));
#define ARGUMENTS                                                                          \
    CONVERSION(state, a), a->values, a->offsets, a->columns, state->legacy_matrix, values, \
        blocks->offsets, columns, block_size, block_size, blocks->workspace
    if (state->compute_type == CUDA_R_32F) {
        TRY_CUSPARSE(call, cusparseScsr2gebsr(ARGUMENTS));
    } else {
        TRY_CUSPARSE(call, cusparseDcsr2gebsr(ARGUMENTS));
    }
#undef ARGUMENTS
    assay_release(call, blocks->workspace);
    if (state->type != state->compute_type) {
        const float *wide_values = values;
        ASSAY_TRY(assay_allocate(call, &values, context_get_value_size(state) * a->nnz));
        ASSAY_TRY_CUDA(call, round_elements(state->element_type, values, wide_values, 0, a->nnz,
                                            assay_stream(call)));
        assay_release(call, wide_values);
    }
    TRY_CUSPARSE(call,
                 cusparseCreateBsr(&state->matrix, a->rows / block_size, a->cols / block_size,
                                   blocks->count, block_size, block_size, blocks->offsets, columns,
                                   values, CUSPARSE_INDEX_32I, CUSPARSE_INDEX_32I,
                                   CUSPARSE_INDEX_BASE_ZERO, state->type, CUSPARSE_ORDER_ROW));
    return ASSAY_OK;
}

static assay_status find_blocks_and_convert(assay_call *call, const assay_csr *a) {
    for (int32_t block_size = MAX_BLOCK_SIZE; block_size > 1; block_size--) {
        if (a->rows % block_size != 0 || a->cols % block_size != 0 ||
            a->nnz % (block_size * block_size) != 0) {
            continue;
        }
        block_layout blocks = {.block_size = block_size};
        ASSAY_TRY(count_blocks(call, a, &blocks));
        if (blocks.count == a->nnz / (block_size * block_size)) {
            return convert_to_bsr(call, a, &blocks);
        }
        assay_release(call, blocks.workspace);
        assay_release(call, blocks.offsets);
    }
    return assay_skip(call->reason, "the matrix is not made of full square blocks");
}

/* cuSPARSE converts only f32 and f64, so 16-bit values pass through f32. */
assay_status describe_bsr(assay_call *call, const assay_csr *a) {
    const library_context *state = call->state;
    if (state->type == state->compute_type) {
        return find_blocks_and_convert(call, a);
    }
    float *values = NULL;
    ASSAY_TRY(assay_allocate(call, &values, sizeof *values * a->nnz));
    ASSAY_TRY_CUDA(
        call, widen_elements(state->element_type, values, a->values, a->nnz, assay_stream(call)));
    assay_csr widened = *a;
    widened.values = values;
    ASSAY_TRY(find_blocks_and_convert(call, &widened));
    assay_release(call, values);
    return ASSAY_OK;
}

#endif
