/* SpGEMM. Both factors change between calls, so every phase is timed. Workspaces come from the
 * harness's caching allocator, so no call pays for cudaMalloc. */
#include "sparse/cusparse/routines.h"

/* The descriptors that last for one call. */
typedef struct product_descriptors {
    cusparseSpGEMMDescr_t product;
    cusparseSpMatDescr_t c;
} product_descriptors;

#define OPERATIONS(state) \
    (state)->handle, CUSPARSE_OPERATION_NON_TRANSPOSE, CUSPARSE_OPERATION_NON_TRANSPOSE
#define NUMERIC_ARGUMENTS(call, state, descriptors)                                        \
    OPERATIONS(state), (state)->scalars[0], (state)->matrix, (state)->second_matrix,       \
        (state)->scalars[1], (descriptors)->c, (state)->compute_type, get_algorithm(call), \
        (descriptors)->product
#define SYMBOLIC_ARGUMENTS(call, state, descriptors)                              \
    OPERATIONS(state), (state)->matrix, (state)->second_matrix, (descriptors)->c, \
        get_algorithm(call), (descriptors)->product

/* Calls a phase twice: to query the size of its workspace, and to run it. */
#define RUN_WITH_WORKSPACE(call, phase, ...)                                      \
    do {                                                                          \
        size_t phase_bytes = 0;                                                   \
        void *phase_workspace = NULL;                                             \
        TRY_CUSPARSE(call, phase(__VA_ARGS__, &phase_bytes, NULL));               \
        ASSAY_TRY(assay_allocate_temporary(call, &phase_workspace, phase_bytes)); \
        TRY_CUSPARSE(call, phase(__VA_ARGS__, &phase_bytes, phase_workspace));    \
    } while (0)

assay_status spgemm_setup(assay_call *call) {
    static const float float_scalars[] = {1, 0};
    static const double double_scalars[] = {1, 0};
    const assay_spgemm *args = call->args;
    library_context *state = call->state;
    state->pointer_mode_is_host = true;
    ASSAY_TRY(context_open(call, args->type, args->a.nnz));
    for (int32_t i = 0; i < 2; i++) {
        state->scalars[i] =
            args->type == ASSAY_F32 ? (const void *)&float_scalars[i] : &double_scalars[i];
    }
    ASSAY_TRY(create_csr_descriptor(call, &args->a, &state->matrix));
    return create_csr_descriptor(call, &args->b, &state->second_matrix);
}

/* Gives `c` its arrays, once the library knows its size. */
static assay_status allocate_result(assay_call *call, cusparseSpMatDescr_t c, void **values,
                                    int64_t *nnz) {
    const assay_spgemm *args = call->args;
    int64_t rows = 0;
    int64_t cols = 0;
    int32_t *columns = NULL;
    TRY_CUSPARSE(call, cusparseSpMatGetSize(c, &rows, &cols, nnz));
    ASSAY_TRY(assay_allocate_output(call, &columns, "c_columns", *nnz));
    ASSAY_TRY(assay_allocate_output(call, values, "c_values", *nnz));
    TRY_CUSPARSE(call, cusparseCsrSetPointers(c, args->c_offsets, columns, *values));
    return ASSAY_OK;
}

static assay_status estimate_work(assay_call *call, const product_descriptors *descriptors) {
    const library_context *state = call->state;
    RUN_WITH_WORKSPACE(call, cusparseSpGEMM_workEstimation,
                       NUMERIC_ARGUMENTS(call, state, descriptors));
    return ASSAY_OK;
}

/* Sets *bytes to the workspace of the compute phase. */
static assay_status estimate_memory(assay_call *call, const product_descriptors *descriptors,
                                    size_t *bytes) {
    const library_context *state = call->state;
#define ARGUMENTS NUMERIC_ARGUMENTS(call, state, descriptors)
    if (get_algorithm(call) == CUSPARSE_SPGEMM_ALG1) {
        TRY_CUSPARSE(call, cusparseSpGEMM_compute(ARGUMENTS, bytes, NULL));
        return ASSAY_OK;
    }
    const float chunk_fraction = get_algorithm(call) == CUSPARSE_SPGEMM_ALG3
                                     ? (float)assay_tunable(call, "chunk_fraction")->real
                                     : 1;
    size_t estimate_bytes = 0;
    void *workspace = NULL;
    TRY_CUSPARSE(call, cusparseSpGEMM_estimateMemory(ARGUMENTS, chunk_fraction, &estimate_bytes,
                                                     NULL, NULL));
    ASSAY_TRY(assay_allocate_temporary(call, &workspace, estimate_bytes));
    TRY_CUSPARSE(call, cusparseSpGEMM_estimateMemory(ARGUMENTS, chunk_fraction, &estimate_bytes,
                                                     workspace, bytes));
#undef ARGUMENTS
    return ASSAY_OK;
}

static assay_status compute_product(assay_call *call, const product_descriptors *descriptors) {
    const library_context *state = call->state;
    size_t bytes = 0;
    void *workspace = NULL;
    void *values = NULL;
    int64_t nnz = 0;
    ASSAY_TRY(estimate_work(call, descriptors));
    ASSAY_TRY(estimate_memory(call, descriptors, &bytes));
    ASSAY_TRY(assay_allocate_temporary(call, &workspace, bytes));
    TRY_CUSPARSE(call, cusparseSpGEMM_compute(NUMERIC_ARGUMENTS(call, state, descriptors), &bytes,
                                              workspace));
    ASSAY_TRY(allocate_result(call, descriptors->c, &values, &nnz));
    TRY_CUSPARSE(call, cusparseSpGEMM_copy(NUMERIC_ARGUMENTS(call, state, descriptors)));
    return ASSAY_OK;
}

static assay_status count_reusable_entries(assay_call *call,
                                           const product_descriptors *descriptors) {
    enum { WORKSPACE_COUNT = 3 };
    const library_context *state = call->state;
    size_t bytes[WORKSPACE_COUNT] = {0};
    void *workspaces[WORKSPACE_COUNT] = {NULL};
#define ARGUMENTS SYMBOLIC_ARGUMENTS(call, state, descriptors)
    RUN_WITH_WORKSPACE(call, cusparseSpGEMMreuse_workEstimation, ARGUMENTS);
    TRY_CUSPARSE(call, cusparseSpGEMMreuse_nnz(ARGUMENTS, &bytes[0], NULL, &bytes[1], NULL,
                                               &bytes[2], NULL));
    for (int32_t i = 0; i < WORKSPACE_COUNT; i++) {
        ASSAY_TRY(assay_allocate_temporary(call, &workspaces[i], bytes[i]));
    }
    TRY_CUSPARSE(call, cusparseSpGEMMreuse_nnz(ARGUMENTS, &bytes[0], workspaces[0], &bytes[1],
                                               workspaces[1], &bytes[2], workspaces[2]));
#undef ARGUMENTS
    return ASSAY_OK;
}

/* The compute phase updates C's values in place, so they are cleared first. */
static assay_status compute_reusable_product(assay_call *call,
                                             const product_descriptors *descriptors) {
    const library_context *state = call->state;
    void *values = NULL;
    int64_t nnz = 0;
    ASSAY_TRY(count_reusable_entries(call, descriptors));
    ASSAY_TRY(allocate_result(call, descriptors->c, &values, &nnz));
    ASSAY_TRY_CUDA(
        call, cudaMemsetAsync(values, 0, context_get_value_size(state) * nnz, assay_stream(call)));
    RUN_WITH_WORKSPACE(call, cusparseSpGEMMreuse_copy,
                       SYMBOLIC_ARGUMENTS(call, state, descriptors));
    TRY_CUSPARSE(call, cusparseSpGEMMreuse_compute(NUMERIC_ARGUMENTS(call, state, descriptors)));
    return ASSAY_OK;
}

static assay_status describe_and_multiply(assay_call *call, product_descriptors *descriptors) {
    const assay_spgemm *args = call->args;
    const assay_csr c = {args->a.rows, args->b.cols, 0, args->c_offsets};
    ASSAY_TRY(create_csr_descriptor(call, &c, &descriptors->c));
    TRY_CUSPARSE(call, cusparseSpGEMM_createDescr(&descriptors->product));
    const bool is_reusable = get_algorithm(call) == CUSPARSE_SPGEMM_CSR_ALG_DETERMINITIC ||
                             get_algorithm(call) == CUSPARSE_SPGEMM_CSR_ALG_NONDETERMINITIC;
    return is_reusable ? compute_reusable_product(call, descriptors)
                       : compute_product(call, descriptors);
}

assay_status spgemm_run(assay_call *call) {
    product_descriptors descriptors = {0};
    const assay_status status = describe_and_multiply(call, &descriptors);
    if (descriptors.product) {
        cusparseSpGEMM_destroyDescr(descriptors.product);
    }
    if (descriptors.c) {
        cusparseDestroySpMat(descriptors.c);
    }
    return status;
}
