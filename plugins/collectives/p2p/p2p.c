/* The p2p family: the project's algorithms, replayed with MPI's point-to-point calls. */
#include "collectives/common/mpi_args.h"
#include "collectives/common/schedule_setup.h"

typedef struct p2p_state {
    schedule steps;
    MPI_Request *requests;
} p2p_state;

static assay_status setup(assay_call *call) {
    const assay_collective *args = call->args;
    p2p_state *state = call->state;
    const node_map *nodes = NULL;
    ASSAY_TRY(require_int_bytes(call, args->extent));
    ASSAY_TRY(get_node_map(call, &nodes));
    ASSAY_TRY(record_schedule(call, nodes, &state->steps));
    state->requests = calloc((size_t)state->steps.max_pending + 1, sizeof(MPI_Request));
    return state->requests != NULL ? ASSAY_OK : assay_fail(call->reason, "out of memory");
}

static assay_status run(assay_call *call) {
    const p2p_state *state = call->state;
    ASSAY_TRY_MPI(call, schedule_replay(&state->steps, assay_communicator(call), state->requests));
    return ASSAY_OK;
}

static void teardown(assay_call *call) {
    p2p_state *state = call->state;
    schedule_free(&state->steps);
    free(state->requests);
}

/* `setup` calls MPI_Allgather, whose default in SimGrid takes minutes to simulate on 256 ranks. */
#ifdef SMPI_H
#define ENVIRONMENT "ASSAY_SMPI_OPTION=--cfg=smpi/allgather:bruck"
#else
#define ENVIRONMENT NULL
#endif

#define P2P(op, variant, function, ranks, nodes, text)                                             \
    ASSAY_IMPLEMENTATION(.name = "p2p." variant, .operation = op, .summary = text, .group = "mpi", \
                         .state_size = sizeof(p2p_state),                                          \
                         .data = &(const algorithm){function, ranks, nodes}, .setup = setup,       \
                         .run = run, .teardown = teardown, .environment = ENVIRONMENT),

static const assay_implementation implementations[] = {FLAT_ALGORITHMS(P2P) NODE_ALGORITHMS(
    P2P) EXCHANGE_ALGORITHMS(P2P) BARRIER_ALGORITHMS(P2P) ASSAY_END};

ASSAY_PLUGIN(.implementations = implementations);
