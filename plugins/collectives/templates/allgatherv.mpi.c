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
    for (int32_t rank = 0; rank < call->ranks->count; rank++) {
        char *block = (char *)args->receive + args->displacements[rank];
        if (rank == call->ranks->rank && !args->in_place) {
            memcpy(block, args->send, args->counts[rank]);
        }
        ASSAY_TRY_MPI(call, MPI_Bcast(block, (int)args->counts[rank], MPI_BYTE, rank,
                                      assay_communicator(call)));
    }
    return ASSAY_OK;
}
