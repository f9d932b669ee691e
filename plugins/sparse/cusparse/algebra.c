/* SpMV, SpMM, SDDMM and SpSV. Each implementation has its own descriptors and workspace, which hold
 * the results of preprocessing or analysis. */
#include "sparse/cusparse/rounding.h"
#include "sparse/cusparse/routines.h"

/* The arguments that the steps of each routine share. */
#define SPMV_ARGUMENTS(call, state)                                                   \
    (state)->handle, (state)->operation, (state)->scalars[0], (state)->matrix,        \
        (state)->vectors[0], (state)->scalars[1], (state)->vectors[1], (state)->type, \
        get_algorithm(call)
#define SPMM_ARGUMENTS(call, state)                                                             \
    (state)->handle, (state)->operation, CUSPARSE_OPERATION_NON_TRANSPOSE, (state)->scalars[0], \
        (state)->matrix, (state)->dense[0], (state)->scalars[1], (state)->dense[1],             \
        (state)->compute_type, get_algorithm(call)
#define SDDMM_ARGUMENTS(state)                                                           \
    (state)->handle, CUSPARSE_OPERATION_NON_TRANSPOSE, CUSPARSE_OPERATION_NON_TRANSPOSE, \
        (state)->scalars[0], (state)->dense[0], (state)->dense[1], (state)->scalars[1],  \
        (state)->matrix, (state)->compute_type, CUSPARSE_SDDMM_ALG_DEFAULT
#define SPSV_ARGUMENTS(call, state)                                                   \
    (state)->handle, (state)->operation, (state)->scalars[0], (state)->matrix,        \
        (state)->vectors[0], (state)->vectors[1], (state)->type, get_algorithm(call), \
        (state)->analysis

assay_status spmv_setup(assay_call *call) {
    const assay_spmv *args = call->args;
    library_context *state = call->state;
    size_t bytes = 0;
    ASSAY_TRY(context_open_matrix(call, args->type, &args->a, args->transpose));
    ASSAY_TRY(context_set_scalars(call, args->alpha, args->beta));
    ASSAY_TRY(context_set_vector(call, 0, args->transpose ? args->a.rows : args->a.cols, args->x));
    ASSAY_TRY(context_set_vector(call, 1, args->transpose ? args->a.cols : args->a.rows, args->y));
    TRY_CUSPARSE(call, cusparseSpMV_bufferSize(SPMV_ARGUMENTS(call, state), &bytes));
    ASSAY_TRY(assay_allocate(call, &state->workspace, bytes));
#if HAS_SPMV_PREPROCESS
    TRY_CUSPARSE(call, cusparseSpMV_preprocess(SPMV_ARGUMENTS(call, state), state->workspace));
#endif
    return ASSAY_OK;
}

assay_status spmv_run(assay_call *call) {
    const library_context *state = call->state;
    TRY_CUSPARSE(call, cusparseSpMV(SPMV_ARGUMENTS(call, state), state->workspace));
    return ASSAY_OK;
}

static int64_t count_output_elements(const assay_spmm *args) {
    return (int64_t)(args->transpose ? args->a.cols : args->a.rows) * args->k;
}

assay_status spmm_setup(assay_call *call) {
    const assay_spmm *args = call->args;
    library_context *state = call->state;
    const int32_t b_rows = args->transpose ? args->a.rows : args->a.cols;
    const int32_t c_rows = args->transpose ? args->a.cols : args->a.rows;
    size_t bytes = 0;
    ASSAY_TRY(context_open_matrix(call, args->type, &args->a, args->transpose));
    if (((const method *)call->data)->has_f32_output && state->type != state->compute_type) {
        ASSAY_TRY(
            assay_allocate(call, &state->f32_output, sizeof(float) * count_output_elements(args)));
    }
    ASSAY_TRY(context_set_scalars(call, args->alpha, state->f32_output ? 0 : args->beta));
    ASSAY_TRY(context_set_dense(call, 0, b_rows, args->k, args->layout, args->b));
    ASSAY_TRY(context_set_dense(call, 1, c_rows, args->k, args->layout,
                                state->f32_output ? state->f32_output : args->c));
    TRY_CUSPARSE(call, cusparseSpMM_bufferSize(SPMM_ARGUMENTS(call, state), &bytes));
    ASSAY_TRY(assay_allocate(call, &state->workspace, bytes));
    TRY_CUSPARSE(call, cusparseSpMM_preprocess(SPMM_ARGUMENTS(call, state), state->workspace));
    return ASSAY_OK;
}

assay_status spmm_run(assay_call *call) {
    const library_context *state = call->state;
    TRY_CUSPARSE(call, cusparseSpMM(SPMM_ARGUMENTS(call, state), state->workspace));
    if (state->f32_output) {
        const assay_spmm *args = call->args;
        ASSAY_TRY_CUDA(call,
                       round_elements(args->type, args->c, state->f32_output, (float)args->beta,
                                      count_output_elements(args), assay_stream(call)));
    }
    return ASSAY_OK;
}

/* A row-major Y is a column-major Y^T, which is the layout that the routine prefers. */
assay_status sddmm_setup(assay_call *call) {
    const assay_sddmm *args = call->args;
    library_context *state = call->state;
    const assay_csr result = {args->rows,    args->cols,    args->nnz,
                              args->offsets, args->columns, args->values};
    size_t bytes = 0;
    ASSAY_TRY(context_open(call, args->type, args->nnz));
    ASSAY_TRY(describe_csr(call, &result));
    ASSAY_TRY(context_set_scalars(call, 1, 0));
    ASSAY_TRY(context_set_dense(call, 0, args->rows, args->k, ASSAY_ROW_MAJOR, args->x));
    ASSAY_TRY(context_set_dense(call, 1, args->k, args->cols, ASSAY_COLUMN_MAJOR, args->y));
    TRY_CUSPARSE(call, cusparseSDDMM_bufferSize(SDDMM_ARGUMENTS(state), &bytes));
    ASSAY_TRY(assay_allocate(call, &state->workspace, bytes));
    TRY_CUSPARSE(call, cusparseSDDMM_preprocess(SDDMM_ARGUMENTS(state), state->workspace));
    return ASSAY_OK;
}

assay_status sddmm_run(assay_call *call) {
    const library_context *state = call->state;
    TRY_CUSPARSE(call, cusparseSDDMM(SDDMM_ARGUMENTS(state), state->workspace));
    return ASSAY_OK;
}

assay_status spsv_setup(assay_call *call) {
    const assay_spsv *args = call->args;
    library_context *state = call->state;
    size_t bytes = 0;
    ASSAY_TRY(context_open_matrix(call, args->type, &args->a, args->transpose));
    const bool is_transposed_in_setup =
        args->transpose && state->operation == CUSPARSE_OPERATION_NON_TRANSPOSE;
    cusparseFillMode_t fill =
        args->lower != is_transposed_in_setup ? CUSPARSE_FILL_MODE_LOWER : CUSPARSE_FILL_MODE_UPPER;
    TRY_CUSPARSE(call, cusparseSpMatSetAttribute(state->matrix, CUSPARSE_SPMAT_FILL_MODE, &fill,
                                                 sizeof fill));
    ASSAY_TRY(context_set_scalars(call, args->alpha, 0));
    ASSAY_TRY(context_set_vector(call, 0, args->a.rows, args->x));
    ASSAY_TRY(context_set_vector(call, 1, args->a.rows, args->y));
    TRY_CUSPARSE(call, cusparseSpSV_createDescr(&state->analysis));
    TRY_CUSPARSE(call, cusparseSpSV_bufferSize(SPSV_ARGUMENTS(call, state), &bytes));
    ASSAY_TRY(assay_allocate(call, &state->workspace, bytes));
    TRY_CUSPARSE(call, cusparseSpSV_analysis(SPSV_ARGUMENTS(call, state), state->workspace));
    return ASSAY_OK;
}

assay_status spsv_run(assay_call *call) {
    const library_context *state = call->state;
    TRY_CUSPARSE(call, cusparseSpSV_solve(SPSV_ARGUMENTS(call, state)));
    return ASSAY_OK;
}
