#include <assay/collectives.h>
#include <assay/mpi.h>

/* Not timed: analyse, allocate or skip the case here. */
static assay_status setup(assay_call *call) {
    (void)call;
    return ASSAY_OK;
}

/* One call: this is what is timed. */
static assay_status run(assay_call *call) {
    const int32_t rank = call->ranks->rank;
    const int32_t rank_count = call->ranks->count;
    for (int32_t distance = 1; distance < rank_count; distance *= 2) {
        ASSAY_TRY_MPI(call, MPI_Sendrecv(NULL, 0, MPI_BYTE, (rank + distance) % rank_count, 0, NULL,
                                         0, MPI_BYTE, (rank + rank_count - distance) % rank_count,
                                         0, assay_communicator(call), MPI_STATUS_IGNORE));
    }
    return ASSAY_OK;
}
