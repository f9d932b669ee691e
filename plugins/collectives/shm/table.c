/* shm.auto for the collectives. */
#include "collectives/common/mpi_args.h"
#include "collectives/kernels/shm/exchange.h"
#include "collectives/kernels/shm/hierarchy.h"

/* About a millisecond of polling. With a core each, a longer wait means that the peer was
 * descheduled. */
enum { SPIN_LIMIT = 20000 };

typedef struct shm_state {
    plan single_node; /* Has no `run` where there are more. */
    hierarchy multi_node;
    assay_status allocation_status;
    exchange irregular; /* For gatherv, scatterv and alltoallv. */
} shm_state;

static void free_group(void *group) {
    node_group_free(group);
}

/* Collective. The group lasts as long as the worker. */
static assay_status get_node_group(const assay_call *call, node_group **group) {
    static const char key[] = "shm.node_group";
    *group = call->services->recall(key);
    if (*group != NULL) {
        return ASSAY_OK;
    }
    const int error = node_group_create(assay_communicator(call), group);
    if (error != 0) {
        return assay_skip(call->reason, "the ranks cannot share memory: %s", strerror(error));
    }
    (*group)->spin_limit = call->ranks->local_count > call->ranks->local_cores ? 0 : SPIN_LIMIT;
    call->services->note("shm_process_vm", (*group)->has_cma ? "allowed" : "forbidden");
    call->services->remember(key, *group, free_group);
    return ASSAY_OK;
}

static void *allocate_from_harness(void *context, size_t bytes) {
    assay_call *call = context;
    shm_state *state = call->state;
    void *memory = NULL;
    state->allocation_status = assay_allocate(call, &memory, bytes);
    return memory;
}

static assay_status prepare_hierarchy(assay_call *call, const node_map *nodes, node_group *group,
                                      bool allows_cma) {
    const assay_collective *args = call->args;
    shm_state *state = call->state;
    MPI_Comm leaders = MPI_COMM_NULL;
    ASSAY_TRY(require_int_bytes(call, get_max_message_bytes(args, nodes)));
    ASSAY_TRY_MPI(call, split_leaders(assay_communicator(call), nodes, args->root, &leaders));
    state->multi_node = (hierarchy){.args = args,
                                    .nodes = nodes,
                                    .rank = call->ranks->rank,
                                    .rank_count = call->ranks->count,
                                    .group = group,
                                    .allows_cma = allows_cma,
                                    .leaders = leaders,
                                    .allocate = allocate_from_harness,
                                    .allocator_context = call};
    const int error = hierarchy_prepare(&state->multi_node);
    ASSAY_TRY(state->allocation_status);
    return assay_mpi_status(call->reason, error, "hierarchy_prepare");
}

static assay_status prepare_exchange(assay_call *call, const node_map *nodes, node_group *group,
                                     bool allows_cma) {
    const assay_collective *args = call->args;
    exchange *self = &((shm_state *)call->state)->irregular;
    *self = (exchange){args, nodes, group, call->ranks->rank, assay_communicator(call)};
    exchange_plan(self, allows_cma);
    if (nodes->count == 1) {
        return ASSAY_OK;
    }
    ASSAY_TRY(require_int_bytes(call, args->max_block_bytes));
    if (args->operation == ASSAY_ALLTOALLV && args->in_place && args->extent > 0) {
        ASSAY_TRY(assay_allocate(call, &self->input_copy, (uint64_t)args->extent));
    }
    return assay_allocate(call, &self->requests, 2 * sizeof(MPI_Request) * call->ranks->count);
}

static assay_status prepare_barrier(assay_call *call, const node_map *nodes, node_group *group) {
    shm_state *state = call->state;
    plan_build(&state->single_node, group, call->args, false);
    if (nodes->count > 1) {
        state->multi_node.nodes = nodes;
        ASSAY_TRY_MPI(
            call, split_leaders(assay_communicator(call), nodes, 0, &state->multi_node.leaders));
        state->multi_node.is_leader = state->multi_node.leaders != MPI_COMM_NULL;
    }
    return ASSAY_OK;
}

static assay_status setup(assay_call *call) {
    const assay_collective *args = call->args;
    shm_state *state = call->state;
    const node_map *nodes = NULL;
    node_group *group = NULL;
    const bool allows_cma = assay_tunable(call, "kernel_copies")->choice == 0;
    if (call->ranks->local_count > MAX_GROUP_RANKS) {
        return assay_skip(call->reason, "supports at most %d ranks per node", MAX_GROUP_RANKS);
    }
    ASSAY_TRY(get_node_map(call, &nodes));
    ASSAY_TRY(get_node_group(call, &group));
    if (args->operation == ASSAY_BARRIER) {
        return prepare_barrier(call, nodes, group);
    }
    if (args->operation >= ASSAY_GATHERV) {
        return prepare_exchange(call, nodes, group, allows_cma);
    }
    if (nodes->count > 1) {
        return prepare_hierarchy(call, nodes, group, allows_cma);
    }
    plan_build(&state->single_node, group, call->args, allows_cma);
    return ASSAY_OK;
}

static assay_status run(assay_call *call) {
    const shm_state *state = call->state;
    if (state->single_node.run == NULL) {
        return assay_mpi_status(call->reason, hierarchy_run(&state->multi_node),
                                "among the nodes' leaders");
    }
    state->single_node.run(&state->single_node);
    return ASSAY_OK;
}

static assay_status run_exchange(assay_call *call) {
    const shm_state *state = call->state;
    return assay_mpi_status(call->reason, exchange_run(&state->irregular), "between nodes");
}

/* Across nodes: within each node, among the leaders, and within each node again. */
static assay_status run_barrier(assay_call *call) {
    const shm_state *state = call->state;
    state->single_node.run(&state->single_node);
    if (state->multi_node.is_leader) {
        ASSAY_TRY_MPI(call, MPI_Barrier(state->multi_node.leaders));
    }
    if (state->multi_node.nodes != NULL) {
        state->single_node.run(&state->single_node);
    }
    return ASSAY_OK;
}

static void teardown(assay_call *call) {
    shm_state *state = call->state;
    if (state->multi_node.is_leader) {
        (void)MPI_Comm_free(&state->multi_node.leaders);
    }
}

static const assay_parameter tunables[] = {
    ASSAY_PARAMETER(.name = "kernel_copies",
                    .summary =
                        "Whether long blocks may use process_vm_readv and _writev, where allowed",
                    .kind = ASSAY_CHOICE, .preset = "auto", .choices = "auto, never"),
    ASSAY_END,
};

#define SHM(op, function)                                                                       \
    ASSAY_IMPLEMENTATION(.name = "shm.auto", .operation = op, .group = "mpi",                   \
                         .summary = "Through shared memory on a node, and MPI between nodes",   \
                         .state_size = sizeof(shm_state), .tunables = tunables, .setup = setup, \
                         .run = function, .teardown = teardown)

static const assay_implementation implementations[] = {
    SHM("gather", run),
    SHM("allgather", run),
    SHM("allgatherv", run),
    SHM("scatter", run),
    SHM("bcast", run),
    SHM("alltoall", run),
    SHM("reduce", run),
    SHM("allreduce", run),
    SHM("reduce_scatter", run),
    SHM("gatherv", run_exchange),
    SHM("scatterv", run_exchange),
    SHM("alltoallv", run_exchange),
    SHM("barrier", run_barrier),
    ASSAY_END,
};

ASSAY_PLUGIN(.implementations = implementations);
