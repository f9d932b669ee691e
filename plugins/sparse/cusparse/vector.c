/* SpVV and Rot. Both are deprecated, so they are declared here as weak symbols: the plugin builds
 * and loads with a cuSPARSE that has dropped them, and skips these two operations. */
#include "sparse/cusparse/routines.h"

/* NOLINTBEGIN(readability-redundant-declaration) */
__attribute__((weak)) cusparseStatus_t
cusparseSpVV_bufferSize(cusparseHandle_t, cusparseOperation_t, cusparseConstSpVecDescr_t,
                        cusparseConstDnVecDescr_t, const void *, cudaDataType, size_t *);
__attribute__((weak)) cusparseStatus_t cusparseSpVV(cusparseHandle_t, cusparseOperation_t,
                                                    cusparseConstSpVecDescr_t,
                                                    cusparseConstDnVecDescr_t, void *, cudaDataType,
                                                    void *);
__attribute__((weak)) cusparseStatus_t cusparseRot(cusparseHandle_t, const void *, const void *,
                                                   cusparseSpVecDescr_t, cusparseDnVecDescr_t);
/* NOLINTEND(readability-redundant-declaration) */

static assay_status describe_vectors(assay_call *call, const assay_doti *args) {
    library_context *state = call->state;
    ASSAY_TRY(context_open(call, args->type, args->nnz));
    TRY_CUSPARSE(call,
                 cusparseCreateSpVec(&state->sparse_vector, args->size, args->nnz,
                                     (void *)args->indices, (void *)args->values,
                                     CUSPARSE_INDEX_32I, CUSPARSE_INDEX_BASE_ZERO, state->type));
    return context_set_vector(call, 0, args->size, args->y);
}

#define SPVV_ARGUMENTS(args, state)                                            \
    (state)->handle, CUSPARSE_OPERATION_NON_TRANSPOSE, (state)->sparse_vector, \
        (state)->vectors[0], (args)->result, (state)->type

assay_status doti_setup(assay_call *call) {
    const assay_doti *args = call->args;
    library_context *state = call->state;
    size_t bytes = 0;
    if (!cusparseSpVV) {
        return assay_skip(call->reason, "this cuSPARSE has no cusparseSpVV");
    }
    ASSAY_TRY(describe_vectors(call, args));
    TRY_CUSPARSE(call, cusparseSpVV_bufferSize(SPVV_ARGUMENTS(args, state), &bytes));
    return assay_allocate(call, &state->workspace, bytes);
}

assay_status doti_run(assay_call *call) {
    const assay_doti *args = call->args;
    const library_context *state = call->state;
    TRY_CUSPARSE(call, cusparseSpVV(SPVV_ARGUMENTS(args, state), state->workspace));
    return ASSAY_OK;
}

assay_status roti_setup(assay_call *call) {
    const assay_roti *args = call->args;
    if (!cusparseRot) {
        return assay_skip(call->reason, "this cuSPARSE has no cusparseRot");
    }
    ASSAY_TRY(describe_vectors(call, &(assay_doti){args->type, args->size, args->nnz, args->indices,
                                                   args->values, args->y}));
    return context_set_scalars(call, args->c, args->s);
}

assay_status roti_run(assay_call *call) {
    const library_context *state = call->state;
    TRY_CUSPARSE(call, cusparseRot(state->handle, state->scalars[0], state->scalars[1],
                                   state->sparse_vector, state->vectors[0]));
    return ASSAY_OK;
}
