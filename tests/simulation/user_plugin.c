/* A user's MPI plugin, which the tests compile with smpicc. Faults are on the last rank only. */
#include <assay/collectives.h>
#include <assay/mpi.h>
#include <stdlib.h>

static int32_t rank_in_setup; /* Each simulated rank must have its own. */

static bool is_last_rank(const assay_call *call) {
    return call->ranks->rank == call->ranks->count - 1;
}

static assay_status remember_rank(assay_call *call) {
    rank_in_setup = call->ranks->rank;
    call->services->remember("user.rank", &rank_in_setup, NULL);
    return ASSAY_OK;
}

static assay_status run_correctly(assay_call *call) {
    const assay_collective *args = call->args;
    ASSAY_TRY_MPI(call, MPI_Allgather(args->send, (int)args->bytes, MPI_BYTE, args->receive,
                                      (int)args->bytes, MPI_BYTE, assay_communicator(call)));
    return ASSAY_OK;
}

static assay_status run_with_static_state(assay_call *call) {
    if (rank_in_setup != call->ranks->rank ||
        call->services->recall("user.rank") != &rank_in_setup) {
        return assay_fail(call->reason, "the state is that of rank %d", rank_in_setup);
    }
    return run_correctly(call);
}

static assay_status abort_last_rank(assay_call *call) {
    if (is_last_rank(call)) {
        abort();
    }
    return run_correctly(call);
}

static assay_status omit_last_rank(assay_call *call) {
    return is_last_rank(call) ? ASSAY_OK : run_correctly(call);
}

static assay_status corrupt_last_rank(assay_call *call) {
    const assay_collective *args = call->args;
    ASSAY_TRY(run_correctly(call));
    ((uint8_t *)args->receive)[0] ^= is_last_rank(call);
    return ASSAY_OK;
}

static assay_status return_at_once(assay_call *call) {
    (void)call;
    return ASSAY_OK;
}

#define USER(op, variant, ...) \
    ASSAY_IMPLEMENTATION(.name = "user." variant, .operation = op, .group = "mpi", __VA_ARGS__)

static const assay_implementation implementations[] = {
    USER("allgather", "aborts", .run = abort_last_rank),
    USER("allgather", "deadlocks", .run = omit_last_rank),
    USER("allgather", "corrupts", .run = corrupt_last_rank),
    USER("allgather", "correct", .setup = remember_rank, .run = run_with_static_state),
    USER("barrier", "returns_early", .run = return_at_once),
    ASSAY_END};

ASSAY_PLUGIN(.implementations = implementations);
