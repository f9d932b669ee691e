#include <assay/sparse.h>

/* The timed call. */
static assay_status run(assay_call *call) {
    const assay_csr2coo *args = call->args;
    for (int32_t row = 0; row < args->rows; row++) {
        for (int32_t entry = args->offsets[row]; entry < args->offsets[row + 1]; entry++) {
            args->row_indices[entry] = row;
        }
    }
    return ASSAY_OK;
}
