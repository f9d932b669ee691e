/* The two kinds of implementation in the nccl family. */
#ifndef NCCL_FAMILY_H
#define NCCL_FAMILY_H

#include "collectives/kernels/algorithms/algorithms.h"
#include "communicator.h"

/* NCCL's own collectives. */
typedef struct library_state {
    ncclComm_t communicator;
    void *scratch; /* For the input of an alltoall in place. */
} library_state;

assay_status library_setup(assay_call *call);
assay_status library_run(assay_call *call);

/* The project's algorithms, replayed with ncclSend and ncclRecv. */
typedef struct replay_state {
    ncclComm_t communicator;
    schedule steps;
} replay_state;

assay_status replay_setup(assay_call *call);
assay_status replay_run(assay_call *call);
void replay_teardown(assay_call *call);

/* Queues a copy within the device, unless there is nothing to do. */
static inline assay_status enqueue_copy(const assay_call *call, void *to, const void *from,
                                        int64_t bytes) {
    if (to != from && bytes > 0) {
        ASSAY_TRY_CUDA(call, cudaMemcpyAsync(to, from, (size_t)bytes, cudaMemcpyDeviceToDevice,
                                             assay_stream(call)));
    }
    return ASSAY_OK;
}

#endif
