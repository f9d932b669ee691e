/* Two implementations on the host. */
#include <assay/sum.h>

/* Below this many values, waking the threads costs more than they save. */
enum { PARALLEL_COUNT = 1 << 16 };

static assay_status run_serial(assay_call *call) {
    const assay_sum *args = call->args;
    float total = *args->total;
    for (int64_t i = 0; i < args->count; i++) {
        total += args->values[i];
    }
    *args->total = total;
    return ASSAY_OK;
}

static assay_status run_openmp(assay_call *call) {
    const assay_sum *args = call->args;
    if (args->count < PARALLEL_COUNT) {
        return run_serial(call);
    }
    float total = *args->total;
#pragma omp parallel for simd reduction(+ : total)
    for (int64_t i = 0; i < args->count; i++) {
        total += args->values[i];
    }
    *args->total = total;
    return ASSAY_OK;
}

static const assay_implementation implementations[] = {
    ASSAY_IMPLEMENTATION(.name = "cpu.serial", .operation = "sum", .summary = "one loop",
                         .run = run_serial),
    ASSAY_IMPLEMENTATION(.name = "cpu.openmp", .operation = "sum", .summary = "an OpenMP reduction",
                         .run = run_openmp),
    ASSAY_END};

ASSAY_PLUGIN(.implementations = implementations);
