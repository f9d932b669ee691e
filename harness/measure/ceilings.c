#include "measure/ceilings.h"

/* The type of the first floating-point buffer, or -1. */
static assay_type find_arithmetic_type(const case_problem *problem) {
    for (size_t i = 0; i < problem->buffer_count; i++) {
        if (ASSAY_TYPE_BIT(problem->buffers[i].type) & ASSAY_FLOAT_TYPES) {
            return problem->buffers[i].type;
        }
    }
    return -1;
}

static void complete_ceilings(const device_buffers *operands, row_measurement *measurement) {
    const case_facts *facts = &operands->problem->facts;
    const assay_device *backend = operands->device->backend;
    assay_device_context *context = &operands->device->context;
    device_ceilings *ceilings = &measurement->ceilings;
    const assay_type type = find_arithmetic_type(operands->problem);
    const bool reports_later = operands->problem->operation->report;
    if (facts->bytes > 0 || reports_later) {
        if (ceilings->bandwidth == 0) {
            ceilings->bandwidth = backend->bandwidth(context);
        }
        measurement->peak_bandwidth = ceilings->bandwidth;
    }
    if ((facts->flops > 0 || reports_later) && type >= 0 && type < MAX_ELEMENT_TYPES &&
        backend->measure_flop_rate) {
        if (ceilings->flop_rates[type] == 0) {
            ceilings->flop_rates[type] = backend->measure_flop_rate(context, type);
        }
        measurement->peak_flop_rate = ceilings->flop_rates[type];
    }
}

void measure_ceilings(case_state *state, const device_buffers *operands) {
    const device_ceilings *known = NULL;
    for (variant_run *run = state->runs; run < state->runs + state->run_count; run++) {
        if (run->operands == operands) {
            run->measurement.ceilings = known ? *known : run->variant->ceilings;
            complete_ceilings(operands, &run->measurement);
            known = &run->measurement.ceilings;
        }
    }
}
