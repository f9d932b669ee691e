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
    const int32_t last_rank = call->ranks->count - 1;
    const int bytes = (int)args->bytes;
    MPI_Comm communicator = assay_communicator(call);
    if (call->ranks->rank == 0) {
        ASSAY_TRY_MPI(call, MPI_Send(args->send, bytes, MPI_BYTE, last_rank, 0, communicator));
        ASSAY_TRY_MPI(call, MPI_Recv(args->receive, bytes, MPI_BYTE, last_rank, 0, communicator,
                                     MPI_STATUS_IGNORE));
    } else if (call->ranks->rank == last_rank) {
        ASSAY_TRY_MPI(
            call, MPI_Recv(args->receive, bytes, MPI_BYTE, 0, 0, communicator, MPI_STATUS_IGNORE));
        ASSAY_TRY_MPI(call, MPI_Send(args->send, bytes, MPI_BYTE, 0, 0, communicator));
    }
    return ASSAY_OK;
}
