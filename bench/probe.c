/* For bench/rates: SpMV in f64, with or without a copy of the values in scratch memory, as it is
 * and slowed by a tenth. */
#include <assay/sparse.h>

#include <omp.h>

static assay_status copy_values(assay_call *call) {
    const assay_spmv *args = call->args;
    const double **values = call->state;
    *values = args->a.values;
    if (assay_tunable(call, "scratch")->integer) {
        double *copy = NULL;
        ASSAY_TRY(assay_allocate(call, &copy, sizeof *copy * args->a.nnz));
        *values = memcpy(copy, args->a.values, sizeof *copy * args->a.nnz);
    }
    return ASSAY_OK;
}

static assay_status multiply(assay_call *call) {
    const double start = omp_get_wtime();
    const assay_spmv *args = call->args;
    const double *values = *(const double **)call->state;
    for (int32_t row = 0; row < args->a.rows; row++) {
        double sum = 0;
        for (int32_t i = args->a.offsets[row]; i < args->a.offsets[row + 1]; i++) {
            sum += values[i] * ((const double *)args->x)[args->a.columns[i]];
        }
        ((double *)args->y)[row] = sum;
    }
    const double end = omp_get_wtime();
    while (call->data && omp_get_wtime() - end < (end - start) / 10) {
    }
    return ASSAY_OK;
}

static const assay_parameter tunables[] = {
    ASSAY_PARAMETER(.name = "scratch", .kind = ASSAY_BOOLEAN, .preset = "false"), ASSAY_END};

#define PROBE_ROW(row_name, is_slowed)                                                        \
    ASSAY_IMPLEMENTATION(.name = row_name, .operation = "spmv", .state_size = sizeof(void *), \
                         .data = is_slowed, .tunables = tunables, .setup = copy_values,       \
                         .run = multiply)

static const assay_implementation implementations[] = {PROBE_ROW("probe.plain", NULL),
                                                       PROBE_ROW("probe.slowed", ""), ASSAY_END};

ASSAY_PLUGIN(.implementations = implementations);
