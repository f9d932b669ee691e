/* cpu.serial and cpu.openmp for segmented_sort. */
#include "segmented/sort/cpu/radix.h"

#include <omp.h>

typedef struct cpu_state {
    void *scratch;
    int32_t threads;
} cpu_state;

static assay_status prepare(assay_call *call, int32_t threads) {
    const assay_segmented_sort *args = call->args;
    cpu_state *state = call->state;
    state->threads = threads;
    return assay_allocate(call, &state->scratch, radix_get_scratch_bytes(&args->in, threads));
}

static assay_status setup_serial(assay_call *call) {
    return prepare(call, 1);
}

static assay_status setup_openmp(assay_call *call) {
    return prepare(call, omp_get_max_threads());
}

static assay_status run(assay_call *call) {
    const cpu_state *state = call->state;
    radix_sort_segments(call->args, state->scratch, state->threads);
    return ASSAY_OK;
}

static const assay_implementation implementations[] = {
    ASSAY_IMPLEMENTATION(.name = "cpu.serial", .operation = "segmented_sort",
                         .summary = "Insertion or radix sort of each segment, on one core",
                         .state_size = sizeof(cpu_state), .setup = setup_serial, .run = run),
    ASSAY_IMPLEMENTATION(.name = "cpu.openmp", .operation = "segmented_sort",
                         .summary = "The same on all cores, which cooperate on a long segment",
                         .state_size = sizeof(cpu_state), .setup = setup_openmp, .run = run),
    ASSAY_END};

ASSAY_PLUGIN(.implementations = implementations);
