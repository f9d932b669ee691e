/* The project's CUDA kernels for spmv. */
#include "sparse/cuda/spmv/spmv.h"

static assay_status setup_scalar(assay_call *call) {
    return spmv_plan_textbook(call, call->args, 1, call->state);
}

static assay_status setup_vector(assay_call *call) {
    const int32_t lanes = (int32_t)assay_tunable(call, "lanes")->integer;
    return spmv_plan_textbook(call, call->args, lanes, call->state);
}

static assay_status setup_auto(assay_call *call) {
    const spmv_format format = (spmv_format)assay_tunable(call, "format")->choice;
    return spmv_plan(call, call->args, format, call->state);
}

static assay_status run(assay_call *call) {
    spmv_launch(call->state, call->args, assay_stream(call));
    return ASSAY_OK;
}

static const assay_parameter vector_tunables[] = {
    ASSAY_PARAMETER(.name = "lanes", .summary = "Threads that share a row", .kind = ASSAY_INTEGER,
                    .preset = "32", .choices = "2, 4, 8, 16, 32"),
    ASSAY_END,
};

static const assay_parameter auto_tunables[] = {
    ASSAY_PARAMETER(.name = "format", .summary = "How setup re-lays the matrix",
                    .kind = ASSAY_CHOICE, .preset = "auto",
                    .choices = "auto, short_strips, long_strips, panels, patterns"),
    ASSAY_END,
};

#define SPMV_KERNEL(...)                                                                       \
    ASSAY_IMPLEMENTATION(.operation = "spmv", .device = "cuda", .state_size = SPMV_STATE_SIZE, \
                         .run = run, __VA_ARGS__)

static const assay_implementation implementations[] = {
    SPMV_KERNEL(.name = "cuda.scalar", .summary = "Textbook CSR: a thread for each row",
                .setup = setup_scalar),
    SPMV_KERNEL(.name = "cuda.vector", .summary = "Textbook CSR: a group of lanes for each row",
                .tunables = vector_tunables, .setup = setup_vector),
    SPMV_KERNEL(.name = "cuda.auto", .summary = "Re-lays the matrix to suit its structure",
                .tunables = auto_tunables, .setup = setup_auto),
    ASSAY_END,
};

ASSAY_PLUGIN(.implementations = implementations);
