/* The setup of the plugins that replay schedules. */
#ifndef COLLECTIVES_SCHEDULE_SETUP_H
#define COLLECTIVES_SCHEDULE_SETUP_H

#include "collectives/kernels/algorithms/algorithms.h"

#include <assay/plugin.h>

/* Records the algorithm in call->data for this rank, and allocates its scratch memory. */
static inline assay_status record_schedule(assay_call *call, const node_map *nodes,
                                           schedule *self) {
    *self = (schedule){
        .args = call->args, .nodes = nodes, .rank = call->ranks->rank, .ranks = call->ranks->count};
    ASSAY_TRY(algorithm_record(call->data, self, call->reason));
    return self->scratch_bytes == 0 ? ASSAY_OK
                                    : assay_allocate(call, &self->regions[REGION_SCRATCH],
                                                     (uint64_t)self->scratch_bytes);
}

#endif
