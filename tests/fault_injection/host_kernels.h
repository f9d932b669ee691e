/* The kernels of faults.h as loops, for the host and for the simulated device's threads. */
#ifndef FAULT_INJECTION_HOST_KERNELS_H
#define FAULT_INJECTION_HOST_KERNELS_H

#include "faults.h"

#include <omp.h>

static inline void spin_for(double microseconds) {
    for (const double start = omp_get_wtime(); omp_get_wtime() - start < 1e-6 * microseconds;) {
    }
}

static inline void run_spmv_loop(const assay_spmv *args, fault_state state) {
    static input_cache cache;
    if (should_delay(args, state.kind, &cache)) {
        spin_for(DELAY_MICROSECONDS);
    }
    for (int32_t row = 0; row < args->a.rows; row++) {
        compute_row(args, state, row);
    }
}

static inline void run_reduce_loop(const assay_segmented_reduce *args, fault_state state) {
    for (int32_t segment = 0; segment < args->in.segments; segment++) {
        ((float *)args->out)[segment] = sum_segment_part(&args->in, state, segment, 0, 1);
    }
}

#endif
