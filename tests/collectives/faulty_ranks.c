/* Faulty collectives, mostly on the last rank only, and a correct allgather. */
#include <assay/collectives.h>
#include <assay/mpi.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

static bool is_last_rank(const assay_call *call) {
    return call->ranks->rank == call->ranks->count - 1;
}

static assay_status run_correctly(assay_call *call) {
    const assay_collective *args = call->args;
    ASSAY_TRY_MPI(call, MPI_Allgather(args->send, (int)args->bytes, MPI_BYTE, args->receive,
                                      (int)args->bytes, MPI_BYTE, assay_communicator(call)));
    return ASSAY_OK;
}

static assay_status kill_last_rank(assay_call *call) {
    if (is_last_rank(call)) {
        (void)raise(SIGKILL);
    }
    return run_correctly(call);
}

static assay_status abort_last_rank(assay_call *call) {
    if (is_last_rank(call)) {
        abort();
    }
    return run_correctly(call);
}

static assay_status block_last_rank(assay_call *call) {
    while (is_last_rank(call)) {
        (void)pause();
    }
    return run_correctly(call);
}

static assay_status corrupt_last_rank(assay_call *call) {
    const assay_collective *args = call->args;
    ASSAY_TRY(run_correctly(call));
    if (is_last_rank(call)) {
        ((uint8_t *)args->receive)[args->bytes] ^= 1;
    }
    return ASSAY_OK;
}

/* An allgatherv that writes to the first gap. */
static assay_status write_gap(assay_call *call) {
    const assay_collective *args = call->args;
    uint8_t *output = args->receive;
    memcpy(output + args->displacements[call->ranks->rank], args->send,
           (size_t)args->counts[call->ranks->rank]);
    for (int32_t rank = 0; rank < call->ranks->count; rank++) {
        ASSAY_TRY_MPI(call, MPI_Bcast(output + args->displacements[rank], (int)args->counts[rank],
                                      MPI_BYTE, rank, assay_communicator(call)));
    }
    if (is_last_rank(call) && args->displacements[0] > 0) {
        output[0] = 0;
    }
    return ASSAY_OK;
}

/* A barrier that the last rank leaves without waiting. */
static assay_status release_last_rank_early(assay_call *call) {
    MPI_Comm communicator = assay_communicator(call);
    char token = 0;
    for (int32_t peer = 0; peer < call->ranks->count - 1; peer++) {
        ASSAY_TRY_MPI(call, MPI_Send(&token, 1, MPI_BYTE, peer, 0, communicator));
    }
    for (int32_t peer = 0; peer < call->ranks->count && !is_last_rank(call); peer++) {
        ASSAY_TRY_MPI(call,
                      MPI_Recv(&token, 1, MPI_BYTE, peer, 0, communicator, MPI_STATUS_IGNORE));
    }
    return ASSAY_OK;
}

/* A barrier that waits only in its first calls, which include those of the verification rounds. */
static assay_status stop_waiting(assay_call *call) {
    enum { CORRECT_CALL_COUNT = 8 };
    static int64_t call_count;
    if (call_count++ < CORRECT_CALL_COUNT) {
        ASSAY_TRY_MPI(call, MPI_Barrier(assay_communicator(call)));
    }
    return ASSAY_OK;
}

/* An alltoallv on two ranks that is right only where `send` and `receive` have the same layout. */
static assay_status send_from_receive_offsets(assay_call *call) {
    const assay_collective *args = call->args;
    const int32_t peer = 1 - call->ranks->rank;
    for (int32_t source = 0; source < 2; source++) {
        const int32_t partner = source == 0 ? call->ranks->rank : peer;
        const int64_t offset =
            args->receive_displacements[partner] < args->send_displacements[partner]
                ? args->receive_displacements[partner]
                : args->send_displacements[partner];
        ASSAY_TRY_MPI(call,
                      MPI_Sendrecv((const char *)args->send + offset,
                                   (int)args->send_counts[partner], MPI_BYTE, partner, 0,
                                   (char *)args->receive + args->receive_displacements[partner],
                                   (int)args->receive_counts[partner], MPI_BYTE, partner, 0,
                                   assay_communicator(call), MPI_STATUS_IGNORE));
    }
    return ASSAY_OK;
}

/* A gatherv or scatterv that ignores the counts and displacements. */
static assay_status assume_packed_blocks(assay_call *call) {
    const assay_collective *args = call->args;
    const int bytes = (int)args->bytes;
    ASSAY_TRY_MPI(call, (args->operation == ASSAY_GATHERV ? MPI_Gather : MPI_Scatter)(
                            args->send, bytes, MPI_BYTE, args->receive, bytes, MPI_BYTE, args->root,
                            assay_communicator(call)));
    return ASSAY_OK;
}

/* A pingpong on two ranks without the reply. */
static assay_status omit_reply(assay_call *call) {
    const assay_collective *args = call->args;
    ASSAY_TRY_MPI(call, MPI_Bcast(is_last_rank(call) ? args->receive : (void *)args->send,
                                  (int)args->bytes, MPI_BYTE, 0, assay_communicator(call)));
    return ASSAY_OK;
}

#define FAULTY(op, variant, function)                                                      \
    ASSAY_IMPLEMENTATION(.name = "faulty." variant, .operation = op, .summary = #function, \
                         .group = "mpi", .run = function)

static const assay_implementation implementations[] = {
    FAULTY("allgather", "killed", kill_last_rank),
    FAULTY("allgather", "crash", abort_last_rank),
    FAULTY("allgather", "deadlock", block_last_rank),
    FAULTY("allgather", "wrong", corrupt_last_rank),
    FAULTY("allgather", "correct", run_correctly),
    FAULTY("allgatherv", "fills_gap", write_gap),
    FAULTY("barrier", "early", release_last_rank_early),
    FAULTY("barrier", "stops_waiting", stop_waiting),
    FAULTY("alltoallv", "offsets", send_from_receive_offsets),
    FAULTY("gatherv", "offsets", assume_packed_blocks),
    FAULTY("scatterv", "offsets", assume_packed_blocks),
    FAULTY("pingpong", "no_reply", omit_reply),
    ASSAY_END,
};

ASSAY_PLUGIN(.implementations = implementations);
