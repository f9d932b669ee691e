#include "host_kernels.h"

#define FAMILY "host"
#define DEVICE "host"

static assay_status run_variant(assay_call *call) {
    ASSAY_TRY(begin_call(call));
    const fault_state state = *(const fault_state *)call->state;
    if (is_segmented(state.kind)) {
        run_reduce_loop(call->args, state);
    } else {
        run_spmv_loop(call->args, state);
    }
    return ASSAY_OK;
}

static const assay_implementation implementations[] = {FAULTS(FAULT_ROW) ASSAY_END};

ASSAY_PLUGIN(.implementations = implementations);
