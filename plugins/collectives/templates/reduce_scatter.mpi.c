#include <assay/collectives.h>
#include <assay/mpi.h>

/* Not timed: analyse, allocate or skip the case here. */
static assay_status setup(assay_call *call) {
    const assay_collective *args = call->args;
    const bool is_supported = args->type == ASSAY_F32 && args->reduction == ASSAY_COLLECTIVE_SUM &&
                              args->extent <= INT32_MAX;
    return is_supported
               ? ASSAY_OK
               : assay_skip(call->reason, "needs dtype=f32, reduction=sum and buffers below 2 GiB");
}

/* One call: this is what is timed. */
static assay_status run(assay_call *call) {
    const assay_collective *args = call->args;
    const int count = (int)assay_collective_count(args);
    const void *send = args->in_place ? MPI_IN_PLACE : args->send;
    ASSAY_TRY_MPI(call, MPI_Reduce_scatter_block(send, args->receive, count, MPI_FLOAT, MPI_SUM,
                                                 assay_communicator(call)));
    return ASSAY_OK;
}
