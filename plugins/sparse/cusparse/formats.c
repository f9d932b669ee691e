#include "sparse/cusparse/formats.h"

assay_status create_csr_descriptor(const assay_call *call, const assay_csr *a,
                                   cusparseSpMatDescr_t *descriptor) {
    const library_context *state = call->state;
    TRY_CUSPARSE(call,
                 cusparseCreateCsr(descriptor, a->rows, a->cols, a->nnz, (void *)a->offsets,
                                   (void *)a->columns, (void *)a->values, CUSPARSE_INDEX_32I,
                                   CUSPARSE_INDEX_32I, CUSPARSE_INDEX_BASE_ZERO, state->type));
    return ASSAY_OK;
}

assay_status describe_csr(assay_call *call, const assay_csr *a) {
    return create_csr_descriptor(call, a, &((library_context *)call->state)->matrix);
}

assay_status describe_coo(assay_call *call, const assay_csr *a) {
    library_context *state = call->state;
    int32_t *rows = NULL;
    ASSAY_TRY(assay_allocate(call, &rows, sizeof *rows * a->nnz));
    TRY_CUSPARSE(call, cusparseXcsr2coo(state->handle, a->offsets, a->nnz, a->rows, rows,
                                        CUSPARSE_INDEX_BASE_ZERO));
    TRY_CUSPARSE(call, cusparseCreateCoo(&state->matrix, a->rows, a->cols, a->nnz, rows,
                                         (void *)a->columns, (void *)a->values, CUSPARSE_INDEX_32I,
                                         CUSPARSE_INDEX_BASE_ZERO, state->type));
    return ASSAY_OK;
}

static assay_status transpose_csr(assay_call *call, const assay_csr *a, assay_csr *result) {
    const library_context *state = call->state;
    int32_t *offsets = NULL;
    int32_t *columns = NULL;
    void *values = NULL;
    void *workspace = NULL;
    size_t bytes = 0;
    ASSAY_TRY(assay_allocate(call, &offsets, sizeof *offsets * (a->cols + 1U)));
    ASSAY_TRY(assay_allocate(call, &columns, sizeof *columns * a->nnz));
    ASSAY_TRY(assay_allocate(call, &values, context_get_value_size(state) * a->nnz));
    const assay_csr2csc conversion = {state->element_type, *a, offsets, columns, values};
    TRY_CUSPARSE(call,
                 cusparseCsr2cscEx2_bufferSize(CSR2CSC_ARGUMENTS(state, &conversion), &bytes));
    ASSAY_TRY(assay_allocate(call, &workspace, bytes));
    TRY_CUSPARSE(call, cusparseCsr2cscEx2(CSR2CSC_ARGUMENTS(state, &conversion), workspace));
    assay_release(call, workspace);
    *result = (assay_csr){a->cols, a->rows, a->nnz, offsets, columns, values};
    return ASSAY_OK;
}

assay_status context_open_matrix(assay_call *call, assay_type type, const assay_csr *a,
                                 bool transpose) {
    const method *selected = call->data;
    library_context *state = call->state;
    if (selected->transpose_mode == ONLY_IN_SETUP && !transpose) {
        return assay_skip(call->reason, "only for transpose = true");
    }
    ASSAY_TRY(context_open(call, type, a->nnz));
    const bool by_library = transpose && selected->transpose_mode == BY_LIBRARY;
    state->operation = by_library ? CUSPARSE_OPERATION_TRANSPOSE : CUSPARSE_OPERATION_NON_TRANSPOSE;
    if (by_library || !transpose) {
        return selected->describe(call, a);
    }
    assay_csr transposed;
    ASSAY_TRY(transpose_csr(call, a, &transposed));
    ASSAY_TRY(selected->describe(call, &transposed));
    if (selected->describe != describe_csr) { /* The other formats have made their own copy. */
        assay_release(call, transposed.offsets);
        assay_release(call, transposed.columns);
        assay_release(call, transposed.values);
    }
    return ASSAY_OK;
}
