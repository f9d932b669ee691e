#include <assay/collectives.h>
#include <assay/mpi.h>

/* Not timed: analyse, allocate or skip the case here. */
static assay_status setup(assay_call *call) {
    const assay_collective *args = call->args;
    const bool is_supported = args->extent <= INT32_MAX;
    return is_supported ? ASSAY_OK : assay_skip(call->reason, "needs buffers below 2 GiB");
}

/* One call: this is what is timed. */
static assay_status run(assay_call *call) {
    const assay_collective *args = call->args;
    const int bytes = (int)args->bytes;
    const void *send = args->in_place ? MPI_IN_PLACE : args->send;
    ASSAY_TRY_MPI(call, MPI_Allgather(send, bytes, MPI_BYTE, args->receive, bytes, MPI_BYTE,
                                      assay_communicator(call)));
    return ASSAY_OK;
}
