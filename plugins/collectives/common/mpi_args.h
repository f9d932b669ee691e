/* A collective's args in MPI's terms. */
#ifndef COLLECTIVES_MPI_ARGS_H
#define COLLECTIVES_MPI_ARGS_H

#include "collectives/kernels/transport.h"

#include <assay/collectives.h>
#include <assay/mpi.h>
#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>

/* Skips the case unless a buffer of `bytes` can be described with MPI's `int`. */
static inline assay_status require_int_bytes(const assay_call *call, int64_t bytes) {
    if (bytes > INT_MAX) {
        return assay_skip(call->reason, "a buffer of %" PRId64 " bytes exceeds MPI's 32-bit counts",
                          bytes);
    }
    return ASSAY_OK;
}

/* Collective. The map lasts as long as the worker. */
static inline assay_status get_node_map(const assay_call *call, const node_map **nodes) {
    static const char key[] = "collectives.nodes";
    node_map *map = call->services->recall(key);
    if (map == NULL) {
        ASSAY_TRY_MPI(call, node_map_create(assay_communicator(call), &map));
        call->services->remember(key, map, free);
    }
    *nodes = map;
    return ASSAY_OK;
}

#endif
