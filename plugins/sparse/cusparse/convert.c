/* nnz, SparseToDense, DenseToSparse, csr2coo and csr2csc. */
#include "sparse/cusparse/routines.h"

assay_status dense_nnz_setup(assay_call *call) {
    const assay_dense_nnz *args = call->args;
    return context_open(call, args->type, (int64_t)args->rows * args->cols);
}

/* The routine is column-major, so it sees a row-major matrix as its transpose. */
assay_status dense_nnz_run(assay_call *call) {
    const assay_dense_nnz *args = call->args;
    const library_context *state = call->state;
    const bool swapped = args->layout == ASSAY_ROW_MAJOR;
    const int32_t rows = swapped ? args->cols : args->rows;
    const int32_t cols = swapped ? args->rows : args->cols;
    const cusparseDirection_t direction =
        args->by_column != swapped ? CUSPARSE_DIRECTION_COLUMN : CUSPARSE_DIRECTION_ROW;
    if (args->type == ASSAY_F32) {
        TRY_CUSPARSE(call, cusparseSnnz(state->handle, direction, rows, cols, state->legacy_matrix,
                                        args->dense, rows, args->counts, args->total));
    } else {
        TRY_CUSPARSE(call, cusparseDnnz(state->handle, direction, rows, cols, state->legacy_matrix,
                                        args->dense, rows, args->counts, args->total));
    }
    return ASSAY_OK;
}

static assay_status describe_sparse_and_dense(assay_call *call, assay_type type, const assay_csr *a,
                                              assay_layout layout, const void *dense) {
    ASSAY_TRY(context_open(call, type, a->nnz));
    ASSAY_TRY(describe_csr(call, a));
    return context_set_dense(call, 0, a->rows, a->cols, layout, dense);
}

#define TO_DENSE(state) \
    (state)->handle, (state)->matrix, (state)->dense[0], CUSPARSE_SPARSETODENSE_ALG_DEFAULT
#define TO_SPARSE(state) \
    (state)->handle, (state)->dense[0], (state)->matrix, CUSPARSE_DENSETOSPARSE_ALG_DEFAULT

assay_status csr2dense_setup(assay_call *call) {
    const assay_csr2dense *args = call->args;
    library_context *state = call->state;
    size_t bytes = 0;
    ASSAY_TRY(describe_sparse_and_dense(call, args->type, &args->a, args->layout, args->dense));
    TRY_CUSPARSE(call, cusparseSparseToDense_bufferSize(TO_DENSE(state), &bytes));
    return assay_allocate(call, &state->workspace, bytes);
}

assay_status csr2dense_run(assay_call *call) {
    const library_context *state = call->state;
    TRY_CUSPARSE(call, cusparseSparseToDense(TO_DENSE(state), state->workspace));
    return ASSAY_OK;
}

assay_status dense2csr_setup(assay_call *call) {
    const assay_dense2csr *args = call->args;
    library_context *state = call->state;
    const assay_csr a = {args->rows,    args->cols,    args->nnz,
                         args->offsets, args->columns, args->values};
    size_t bytes = 0;
    ASSAY_TRY(describe_sparse_and_dense(call, args->type, &a, args->layout, args->dense));
    TRY_CUSPARSE(call, cusparseDenseToSparse_bufferSize(TO_SPARSE(state), &bytes));
    return assay_allocate(call, &state->workspace, bytes);
}

/* The analysis reads the dense matrix to find the offsets, so it belongs to every call. */
assay_status dense2csr_run(assay_call *call) {
    const library_context *state = call->state;
    TRY_CUSPARSE(call, cusparseDenseToSparse_analysis(TO_SPARSE(state), state->workspace));
    TRY_CUSPARSE(call, cusparseDenseToSparse_convert(TO_SPARSE(state), state->workspace));
    return ASSAY_OK;
}

assay_status csr2coo_setup(assay_call *call) {
    const assay_csr2coo *args = call->args;
    return context_open(call, ASSAY_F64, args->nnz);
}

assay_status csr2coo_run(assay_call *call) {
    const assay_csr2coo *args = call->args;
    const library_context *state = call->state;
    TRY_CUSPARSE(call, cusparseXcsr2coo(state->handle, args->offsets, args->nnz, args->rows,
                                        args->row_indices, CUSPARSE_INDEX_BASE_ZERO));
    return ASSAY_OK;
}

assay_status csr2csc_setup(assay_call *call) {
    const assay_csr2csc *args = call->args;
    library_context *state = call->state;
    size_t bytes = 0;
    ASSAY_TRY(context_open(call, args->type, args->a.nnz));
    TRY_CUSPARSE(call, cusparseCsr2cscEx2_bufferSize(CSR2CSC_ARGUMENTS(state, args), &bytes));
    return assay_allocate(call, &state->workspace, bytes);
}

assay_status csr2csc_run(assay_call *call) {
    const assay_csr2csc *args = call->args;
    const library_context *state = call->state;
    TRY_CUSPARSE(call, cusparseCsr2cscEx2(CSR2CSC_ARGUMENTS(state, args), state->workspace));
    return ASSAY_OK;
}
