#include "sparse/cusparse/context.h"

static const cudaDataType library_types[] = {[ASSAY_F16] = CUDA_R_16F,
                                             [ASSAY_BF16] = CUDA_R_16BF,
                                             [ASSAY_F32] = CUDA_R_32F,
                                             [ASSAY_F64] = CUDA_R_64F};

assay_status convert_library_status(const assay_call *call, cusparseStatus_t result,
                                    const char *expression) {
    if (result == CUSPARSE_STATUS_SUCCESS) {
        return ASSAY_OK;
    }
    const bool is_unsupported = result == CUSPARSE_STATUS_NOT_SUPPORTED ||
                                result == CUSPARSE_STATUS_INSUFFICIENT_RESOURCES ||
                                result == CUSPARSE_STATUS_ALLOC_FAILED;
    return assay_explain(call->reason, is_unsupported ? ASSAY_SKIP : ASSAY_ERROR, "%.*s: %s",
                         (int)strcspn(expression, "("), expression, cusparseGetErrorString(result));
}

static void destroy_handle(void *handle) {
    cusparseDestroy(handle);
}

assay_status context_open(assay_call *call, assay_type type, int64_t entries) {
    library_context *state = call->state;
    if (entries == 0) {
        return assay_skip(call->reason, "cuSPARSE needs at least one entry");
    }
    state->element_type = type;
    state->type = library_types[type];
    state->compute_type = library_types[assay_accumulator_type(type)];
    /* Calls of different implementations interleave, so each pointer mode has its own handle. */
    const char *key = state->pointer_mode_is_host ? "cusparse.host_handle" : "cusparse.handle";
    state->handle = call->services->recall(key);
    if (!state->handle) {
        TRY_CUSPARSE(call, cusparseCreate(&state->handle));
        call->services->remember(key, state->handle, destroy_handle);
    }
    TRY_CUSPARSE(call, cusparseSetStream(state->handle, assay_stream(call)));
    TRY_CUSPARSE(call, cusparseSetPointerMode(state->handle, state->pointer_mode_is_host
                                                                 ? CUSPARSE_POINTER_MODE_HOST
                                                                 : CUSPARSE_POINTER_MODE_DEVICE));
    TRY_CUSPARSE(call, cusparseCreateMatDescr(&state->legacy_matrix));
    return ASSAY_OK;
}

assay_status context_set_scalars(assay_call *call, double first, double second) {
    library_context *state = call->state;
    const double doubles[] = {first, second};
    const float floats[] = {(float)first, (float)second};
    const size_t size = assay_type_size(assay_accumulator_type(state->element_type));
    char *scalars = NULL;
    ASSAY_TRY(assay_allocate(call, &scalars, 2 * size));
    state->scalars[0] = scalars;
    state->scalars[1] = scalars + size;
    ASSAY_TRY_CUDA(call,
                   cudaMemcpyAsync(scalars, size == sizeof(float) ? (const void *)floats : doubles,
                                   2 * size, cudaMemcpyHostToDevice, assay_stream(call)));
    return ASSAY_OK;
}

assay_status context_set_vector(assay_call *call, int32_t index, int64_t size, const void *values) {
    library_context *state = call->state;
    TRY_CUSPARSE(call,
                 cusparseCreateDnVec(&state->vectors[index], size, (void *)values, state->type));
    return ASSAY_OK;
}

assay_status context_set_dense(assay_call *call, int32_t index, int64_t rows, int64_t cols,
                               assay_layout layout, const void *values) {
    library_context *state = call->state;
    const bool by_row = layout == ASSAY_ROW_MAJOR;
    TRY_CUSPARSE(call, cusparseCreateDnMat(&state->dense[index], rows, cols, by_row ? cols : rows,
                                           (void *)values,
                                           values == state->f32_output ? CUDA_R_32F : state->type,
                                           by_row ? CUSPARSE_ORDER_ROW : CUSPARSE_ORDER_COL));
    return ASSAY_OK;
}

void context_close(assay_call *call) {
    const library_context *state = call->state;
    if (state->analysis) {
        cusparseSpSV_destroyDescr(state->analysis);
    }
    if (state->matrix) {
        cusparseDestroySpMat(state->matrix);
    }
    if (state->second_matrix) {
        cusparseDestroySpMat(state->second_matrix);
    }
    if (state->legacy_matrix) {
        cusparseDestroyMatDescr(state->legacy_matrix);
    }
    if (state->sparse_vector) {
        cusparseDestroySpVec(state->sparse_vector);
    }
    for (int32_t i = 0; i < 2; i++) {
        if (state->vectors[i]) {
            cusparseDestroyDnVec(state->vectors[i]);
        }
        if (state->dense[i]) {
            cusparseDestroyDnMat(state->dense[i]);
        }
    }
}
