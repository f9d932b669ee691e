/* The mpich family. MPICH reads its algorithm from global control variables in every call, so a
 * forced row sets them around each call, and no other code sees them. */
#include "backends/mpi/control_variables.h"
#include "library.h"

enum { OVERRIDE_COUNT = 3 };

/* A descriptor's `data`: a control variable and the name of one of its choices. */
typedef struct control_choice {
    const char *variable;
    const char *choice;
} control_choice;

typedef struct forced_state {
    library_state library;
    int32_t override_count;
    struct {
        MPI_T_cvar_handle handle;
        int value;
        int original_value;
    } overrides[OVERRIDE_COUNT];
} forced_state;

static assay_status add_override(assay_call *call, control_choice forced) {
    forced_state *state = call->state;
    const int index = find_control_variable(forced.variable);
    MPI_T_cvar_handle handle = MPI_T_CVAR_HANDLE_NULL;
    control_value current;
    int value = 0;
    int count = 0;
    if (!read_control_variable(index, &current) ||
        !find_described_choice(index, forced.choice, &value)) {
        return assay_skip(call->reason, "this version of MPICH has no %s=%s", forced.variable,
                          forced.choice);
    }
    if (value == current.integer) {
        return ASSAY_OK;
    }
    ASSAY_TRY_MPI(call, MPI_T_cvar_handle_alloc(index, NULL, &handle, &count));
    state->overrides[state->override_count].handle = handle;
    state->overrides[state->override_count].value = value;
    state->overrides[state->override_count++].original_value = (int)current.integer;
    return ASSAY_OK;
}

static int call_forced(const assay_collective *args, const forced_state *state, int32_t rank) {
    for (int32_t i = 0; i < state->override_count; i++) {
        TRY_MPI(MPI_T_cvar_write(state->overrides[i].handle, &state->overrides[i].value));
    }
    const int error = call_library(args, &state->library, rank);
    for (int32_t i = 0; i < state->override_count; i++) {
        TRY_MPI(MPI_T_cvar_write(state->overrides[i].handle, &state->overrides[i].original_value));
    }
    return error;
}

/* The algorithms' constraints differ between versions, so MPICH itself checks them, in a call on
 * scratch buffers. It does so on every rank, before any communication. */
static assay_status require_applicable(assay_call *call) {
    const control_choice *forced = call->data;
    assay_collective args = *(const assay_collective *)call->args;
    const size_t bytes = (size_t)args.extent + 1;
    void *send = calloc(bytes, 1);
    args.send = send;
    args.receive = calloc(bytes, 1);
    const bool is_allocated = send != NULL && args.receive != NULL;
    const int error =
        is_allocated ? call_forced(&args, call->state, call->ranks->rank) : MPI_SUCCESS;
    free(send);
    free(args.receive);
    if (!is_allocated) {
        return assay_fail(call->reason, "out of memory");
    }
    return error == MPI_SUCCESS
               ? ASSAY_OK
               : assay_skip(call->reason,
                            "MPICH cannot apply %s to these ranks, sizes and in_place",
                            forced->choice);
}

static assay_status set_up_forced(assay_call *call) {
    ASSAY_TRY(library_setup(call));
    if (!open_tool_interface(call->services)) {
        return assay_fail(call->reason, "MPI_T_init_thread failed");
    }
    ASSAY_TRY(add_override(call, *(const control_choice *)call->data));
    /* Otherwise the device's own collectives would run, or silently some other algorithm. */
    ASSAY_TRY(add_override(call, (control_choice){"MPIR_CVAR_DEVICE_COLLECTIVES", "none"}));
    ASSAY_TRY(add_override(call, (control_choice){"MPIR_CVAR_COLLECTIVE_FALLBACK", "error"}));
    return require_applicable(call);
}

static assay_status run_forced(assay_call *call) {
    return assay_mpi_status(call->reason, call_forced(call->args, call->state, call->ranks->rank),
                            "MPICH");
}

static void tear_down_forced(assay_call *call) {
    forced_state *state = call->state;
    for (int32_t i = 0; i < state->override_count; i++) {
        (void)MPI_T_cvar_handle_free(&state->overrides[i].handle);
    }
    library_teardown(call);
}

#define VARIABLE(function) "MPIR_CVAR_" function "_INTRA_ALGORITHM"
#define FORCED(op, function, variant)                                                  \
    ASSAY_IMPLEMENTATION(.name = "mpich." variant, .operation = op, .group = "mpi",    \
                         .summary = "MPICH with this " VARIABLE(function),             \
                         .data = &(const control_choice){VARIABLE(function), variant}, \
                         .state_size = sizeof(forced_state), .setup = set_up_forced,   \
                         .run = run_forced, .teardown = tear_down_forced)

static const assay_implementation implementations[] = {
    LIBRARY_DEFAULTS("mpich", "MPICH's own choice of algorithm"),
    FORCED("gather", "GATHER", "binomial"),
    FORCED("allgather", "ALLGATHER", "brucks"),
    FORCED("allgather", "ALLGATHER", "k_brucks"),
    FORCED("allgather", "ALLGATHER", "recursive_doubling"),
    FORCED("allgather", "ALLGATHER", "ring"),
    FORCED("allgather", "ALLGATHER", "recexch_doubling"),
    FORCED("allgather", "ALLGATHER", "recexch_halving"),
    FORCED("allgatherv", "ALLGATHERV", "brucks"),
    FORCED("allgatherv", "ALLGATHERV", "recursive_doubling"),
    FORCED("allgatherv", "ALLGATHERV", "ring"),
    FORCED("scatter", "SCATTER", "binomial"),
    FORCED("bcast", "BCAST", "binomial"),
    FORCED("bcast", "BCAST", "scatter_recursive_doubling_allgather"),
    FORCED("bcast", "BCAST", "scatter_ring_allgather"),
    FORCED("bcast", "BCAST", "tree"),
    FORCED("bcast", "BCAST", "pipelined_tree"),
    FORCED("alltoall", "ALLTOALL", "brucks"),
    FORCED("alltoall", "ALLTOALL", "k_brucks"),
    FORCED("alltoall", "ALLTOALL", "pairwise"),
    FORCED("alltoall", "ALLTOALL", "pairwise_sendrecv_replace"),
    FORCED("alltoall", "ALLTOALL", "scattered"),
    FORCED("reduce", "REDUCE", "binomial"),
    FORCED("reduce", "REDUCE", "reduce_scatter_gather"),
    FORCED("allreduce", "ALLREDUCE", "recursive_doubling"),
    FORCED("allreduce", "ALLREDUCE", "recursive_multiplying"),
    FORCED("allreduce", "ALLREDUCE", "reduce_scatter_allgather"),
    FORCED("allreduce", "ALLREDUCE", "tree"),
    FORCED("allreduce", "ALLREDUCE", "recexch"),
    FORCED("allreduce", "ALLREDUCE", "ring"),
    FORCED("allreduce", "ALLREDUCE", "k_reduce_scatter_allgather"),
    FORCED("reduce_scatter", "REDUCE_SCATTER_BLOCK", "noncommutative"),
    FORCED("reduce_scatter", "REDUCE_SCATTER_BLOCK", "recursive_doubling"),
    FORCED("reduce_scatter", "REDUCE_SCATTER_BLOCK", "pairwise"),
    FORCED("reduce_scatter", "REDUCE_SCATTER_BLOCK", "recursive_halving"),
    FORCED("gatherv", "GATHERV", "linear"),
    FORCED("scatterv", "SCATTERV", "linear"),
    FORCED("alltoallv", "ALLTOALLV", "pairwise_sendrecv_replace"),
    FORCED("alltoallv", "ALLTOALLV", "scattered"),
    FORCED("barrier", "BARRIER", "k_dissemination"),
    FORCED("barrier", "BARRIER", "recexch"),
    ASSAY_END,
};

ASSAY_PLUGIN(.implementations = implementations);
