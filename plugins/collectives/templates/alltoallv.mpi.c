#include <assay/collectives.h>
#include <assay/mpi.h>

/* Not timed: analyse, allocate or skip the case here. */
static assay_status setup(assay_call *call) {
    const assay_collective *args = call->args;
    const bool is_supported = args->extent <= INT32_MAX;
    return is_supported ? ASSAY_OK : assay_skip(call->reason, "needs buffers below 2 GiB");
}

/* One call: this is what is timed. In step s, ranks whose sum is s exchange their blocks. */
static assay_status run(assay_call *call) {
    const assay_collective *args = call->args;
    const int32_t rank_count = call->ranks->count;
    for (int32_t step = 0; step < rank_count; step++) {
        const int32_t peer = (step + rank_count - call->ranks->rank) % rank_count;
        char *block = (char *)args->receive + args->receive_displacements[peer];
        const int bytes = (int)args->receive_counts[peer];
        if (args->in_place) {
            ASSAY_TRY_MPI(call, MPI_Sendrecv_replace(block, bytes, MPI_BYTE, peer, 0, peer, 0,
                                                     assay_communicator(call), MPI_STATUS_IGNORE));
        } else {
            ASSAY_TRY_MPI(
                call, MPI_Sendrecv((const char *)args->send + args->send_displacements[peer],
                                   (int)args->send_counts[peer], MPI_BYTE, peer, 0, block, bytes,
                                   MPI_BYTE, peer, 0, assay_communicator(call), MPI_STATUS_IGNORE));
        }
    }
    return ASSAY_OK;
}
