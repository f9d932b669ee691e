/* Calls the MPI function of each operation. */
#include "library.h"

#include <stdlib.h>

assay_status library_setup(assay_call *call) {
    const assay_collective *args = call->args;
    library_state *state = call->state;
    const int32_t ranks = call->ranks->count;
    const int64_t element_size = (int64_t)assay_type_size(args->type);
    ASSAY_TRY(require_int_bytes(call, args->extent));
    state->communicator = assay_communicator(call);
    state->rank_count = ranks;
    state->count = (int)assay_collective_count(args);
    state->counts = calloc(4 * (size_t)ranks, sizeof *state->counts);
    if (state->counts == NULL) {
        return assay_fail(call->reason, "out of memory");
    }
    state->displacements = state->counts + ranks;
    state->send_counts = state->displacements + ranks;
    state->send_displacements = state->send_counts + ranks;
    for (int32_t rank = 0; rank < ranks; rank++) {
        state->counts[rank] = (int)(args->counts[rank] / element_size);
        state->displacements[rank] = (int)(args->displacements[rank] / element_size);
        if (args->operation == ASSAY_ALLTOALLV) {
            state->send_counts[rank] = (int)args->send_counts[rank];
            state->send_displacements[rank] = (int)args->send_displacements[rank];
        }
    }
    return ASSAY_OK;
}

void library_teardown(assay_call *call) {
    const library_state *state = call->state;
    free(state->counts);
}

static int call_pingpong(const assay_collective *args, const library_state *state, int32_t rank) {
    const int32_t last_rank = state->rank_count - 1;
    MPI_Comm communicator = state->communicator;
    if (rank == 0) {
        TRY_MPI(MPI_Send(args->send, state->count, MPI_BYTE, last_rank, 0, communicator));
    }
    if (rank == 0 || rank == last_rank) {
        TRY_MPI(MPI_Recv(args->receive, state->count, MPI_BYTE, last_rank - rank, 0, communicator,
                         MPI_STATUS_IGNORE));
    }
    return rank == last_rank ? MPI_Send(args->send, state->count, MPI_BYTE, 0, 0, communicator)
                             : MPI_SUCCESS;
}

int call_library(const assay_collective *args, const library_state *state, int32_t rank) {
    const void *send = args->in_place ? MPI_IN_PLACE : args->send;
    void *receive = args->receive;
    const int count = state->count;
    MPI_Datatype type = assay_mpi_type(args->type);
    MPI_Comm communicator = state->communicator;
    switch (args->operation) {
    case ASSAY_GATHER:
        return MPI_Gather(send, count, type, receive, count, type, args->root, communicator);
    case ASSAY_ALLGATHER:
        return MPI_Allgather(send, count, type, receive, count, type, communicator);
    case ASSAY_ALLGATHERV:
        return MPI_Allgatherv(send, state->counts[rank], type, receive, state->counts,
                              state->displacements, type, communicator);
    case ASSAY_SCATTER:
        return MPI_Scatter(args->send, count, type, args->in_place ? MPI_IN_PLACE : receive, count,
                           type, args->root, communicator);
    case ASSAY_BCAST:
        return MPI_Bcast(assay_bcast_buffer(args), count, type, args->root, communicator);
    case ASSAY_ALLTOALL:
        return MPI_Alltoall(send, count, type, receive, count, type, communicator);
    case ASSAY_REDUCE:
        return MPI_Reduce(send, receive, count, type, get_mpi_reduction(args), args->root,
                          communicator);
    case ASSAY_ALLREDUCE:
        return MPI_Allreduce(send, receive, count, type, get_mpi_reduction(args), communicator);
    case ASSAY_GATHERV:
        return MPI_Gatherv(send, state->counts[rank], type, receive, state->counts,
                           state->displacements, type, args->root, communicator);
    case ASSAY_SCATTERV:
        return MPI_Scatterv(args->send, state->counts, state->displacements, type,
                            args->in_place ? MPI_IN_PLACE : receive, state->counts[rank], type,
                            args->root, communicator);
    case ASSAY_ALLTOALLV:
        return MPI_Alltoallv(send, state->send_counts, state->send_displacements, type, receive,
                             state->counts, state->displacements, type, communicator);
    case ASSAY_BARRIER:
        return MPI_Barrier(communicator);
    case ASSAY_PINGPONG:
        return call_pingpong(args, state, rank);
    default:
        return state->uses_counts ? MPI_Reduce_scatter(send, receive, state->counts, type,
                                                       get_mpi_reduction(args), communicator)
                                  : MPI_Reduce_scatter_block(send, receive, count, type,
                                                             get_mpi_reduction(args), communicator);
    }
}

assay_status library_run(assay_call *call) {
    return assay_mpi_status(call->reason, call_library(call->args, call->state, call->ranks->rank),
                            "the MPI library");
}
