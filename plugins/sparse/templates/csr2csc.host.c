#include <assay/sparse.h>

/* Not timed: analyse the input, allocate memory or skip the case here. */
static assay_status setup(assay_call *call) {
    const assay_csr2csc *args = call->args;
    return args->type == ASSAY_F64 ? ASSAY_OK : assay_skip(call->reason, "only f64");
}

/* The timed call: a counting sort that fills each column from its end. */
static assay_status run(assay_call *call) {
    const assay_csr2csc *args = call->args;
    const assay_csr a = args->a;
    memset(args->offsets, 0, sizeof(int32_t) * ((size_t)a.cols + 1));
    for (int32_t entry = 0; entry < a.nnz; entry++) {
        args->offsets[a.columns[entry]]++;
    }
    for (int32_t column = 0; column < a.cols; column++) {
        args->offsets[column + 1] += args->offsets[column];
    }
    for (int32_t row = a.rows - 1; row >= 0; row--) {
        for (int32_t entry = a.offsets[row]; entry < a.offsets[row + 1]; entry++) {
            const int32_t position = --args->offsets[a.columns[entry]];
            args->row_indices[position] = row;
            ((double *)args->values)[position] = ((const double *)a.values)[entry];
        }
    }
    return ASSAY_OK;
}
