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
    const int32_t own_rank = call->ranks->rank;
    if (own_rank != args->root) {
        ASSAY_TRY_MPI(call, MPI_Send(args->send, (int)args->counts[own_rank], MPI_BYTE, args->root,
                                     0, assay_communicator(call)));
        return ASSAY_OK;
    }
    for (int32_t rank = 0; rank < call->ranks->count; rank++) {
        char *block = (char *)args->receive + args->displacements[rank];
        if (rank != own_rank) {
            ASSAY_TRY_MPI(call, MPI_Recv(block, (int)args->counts[rank], MPI_BYTE, rank, 0,
                                         assay_communicator(call), MPI_STATUS_IGNORE));
        } else if (!args->in_place) {
            memcpy(block, args->send, args->counts[rank]);
        }
    }
    return ASSAY_OK;
}
