/* cuda.auto for spmm: runs the stages of spmm.h. */
#include "sparse/cuda/spmv/spmv.h"
#include "spmm.h"

#include <stdalign.h>

typedef struct multiplier {
    assay_spmm product; /* After setup, only the sizes of its matrix are used. */
    spmm_plan plan;
    spmm_layout layout;
    void *packed;

    /* A product with one column goes to the kernels of spmv. */
    bool is_vector;
    assay_spmv vector;
    alignas(max_align_t) char vector_plan[SPMV_STATE_SIZE];
} multiplier;

static assay_status analyse(assay_call *call, multiplier *state, spmm_method wanted) {
    const assay_spmm *product = &state->product;
    spmm_profile profile;
    ASSAY_TRY(spmm_measure(call, product, &profile));
    ASSAY_TRY(spmm_try_tiles(call, product, &profile, wanted, &state->plan, &state->layout));
    if (state->layout.bundle_count == 0) {
        state->plan = spmm_plan_rows(product, &profile, wanted);
        ASSAY_TRY(spmm_lay_out(call, product, &state->plan, &state->layout));
    }
    if (wanted != SPMM_AUTO && wanted != state->plan.method) {
        return assay_skip(call->reason, "this method does not take this shape of matrix or of B");
    }
    if (state->plan.method != SPMM_SWEEP) {
        ASSAY_TRY(spmm_share_patterns(call, &state->plan, &state->layout));
    }
    if (state->plan.packed > 0) {
        const uint64_t elements = (uint64_t)product->a.cols * state->plan.packed;
        ASSAY_TRY(assay_allocate(call, &state->packed, elements * assay_type_size(product->type)));
    }
    return ASSAY_OK;
}

static assay_status setup_vector(assay_call *call, const assay_spmm *args, multiplier *state) {
    state->is_vector = true;
    state->vector = (assay_spmv){.type = args->type,
                                 .a = args->a,
                                 .transpose = args->transpose,
                                 .alpha = args->alpha,
                                 .beta = args->beta,
                                 .x = args->b,
                                 .y = args->c};
    return spmv_plan(call, &state->vector, SPMV_FORMAT_AUTO, state->vector_plan);
}

static assay_status setup(assay_call *call) {
    const assay_spmm *args = call->args;
    multiplier *state = call->state;
    if (args->k > INT32_MAX / (int32_t)(MOST_PANEL_ROWS * sizeof(double))) {
        return assay_skip(call->reason, "k is too large for 32-bit offsets within a row of B");
    }
    if ((args->transpose ? args->a.cols : args->a.rows) == 0 || args->k == 0) {
        return ASSAY_OK;
    }
    const spmm_method wanted = (spmm_method)assay_tunable(call, "method")->choice;
    if (args->k == 1 && wanted == SPMM_AUTO) {
        return setup_vector(call, args, state);
    }
    state->product = *args;
    if (!args->transpose) {
        return analyse(call, state, wanted);
    }
    ASSAY_TRY(device_transpose(call, args->type, &args->a, &state->product.a));
    ASSAY_TRY(analyse(call, state, wanted));
    device_release_csr(call, &state->product.a);
    return ASSAY_OK;
}

static spmm_dense describe_dense(const assay_spmm *product, const spmm_plan *plan) {
    const bool by_rows = product->layout == ASSAY_ROW_MAJOR;
    return (spmm_dense){.type = product->type,
                        .k = product->k,
                        .b_rows = product->a.cols,
                        .b_row_stride = by_rows ? product->k : 1,
                        .b_column_stride = by_rows ? 1 : product->a.cols,
                        .c_row_stride = by_rows ? product->k : 1,
                        .c_column_stride = by_rows ? 1 : product->a.rows,
                        .c_vectors = by_rows && product->k % plan->width == 0,
                        .alpha = product->alpha,
                        .beta = product->beta,
                        .b = product->b,
                        .c = product->c};
}

static assay_status multiply(assay_call *call, const multiplier *state, const spmm_dense *dense) {
    static spmm_multiply *const kernels[] = {
        [SPMM_GATHER] = spmm_gather, [SPMM_TILES] = spmm_tiles, [SPMM_SWEEP] = spmm_sweep};
    const cudaError_t error =
        kernels[state->plan.method](assay_stream(call), &state->plan, &state->layout, dense);
    return assay_cuda_status(call->reason, error, "launching the product");
}

static assay_status multiply_packed(assay_call *call, const multiplier *state,
                                    const spmm_dense *whole) {
    const int32_t width = state->plan.packed;
    for (int32_t first = 0; first < whole->k; first += width) {
        const size_t skipped = first * assay_type_size(whole->type);
        spmm_dense dense = *whole;
        dense.k = whole->k - first < width ? whole->k - first : width;
        dense.b = (const char *)whole->b + skipped * whole->b_column_stride;
        dense.c = (char *)whole->c + skipped * whole->c_column_stride;
        spmm_pack(assay_stream(call), &dense, width, state->packed);
        dense.b = state->packed;
        dense.b_row_stride = width;
        dense.b_column_stride = 1;
        ASSAY_TRY(multiply(call, state, &dense));
    }
    return ASSAY_OK;
}

static assay_status run(assay_call *call) {
    const multiplier *state = call->state;
    if (state->is_vector) {
        spmv_launch(state->vector_plan, &state->vector, assay_stream(call));
        return ASSAY_OK;
    }
    if (state->layout.bundle_count == 0) {
        return ASSAY_OK;
    }
    const spmm_dense dense = describe_dense(&state->product, &state->plan);
    return state->plan.packed > 0 ? multiply_packed(call, state, &dense)
                                  : multiply(call, state, &dense);
}

static const assay_parameter tunables[] = {
    ASSAY_PARAMETER(.name = "method", .summary = "The kernel that setup lays the matrix out for",
                    .kind = ASSAY_CHOICE, .preset = "auto",
                    .choices = "auto, gather, tiles, sweep"),
    ASSAY_END};

static const assay_implementation implementations[] = {
    ASSAY_IMPLEMENTATION(.name = "cuda.auto", .operation = "spmm",
                         .summary = "Re-lays the matrix for a kernel chosen from its structure",
                         .device = "cuda", .state_size = sizeof(multiplier), .tunables = tunables,
                         .setup = setup, .run = run),
    ASSAY_END};

ASSAY_PLUGIN(.implementations = implementations);
