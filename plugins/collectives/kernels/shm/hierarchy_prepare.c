/* The buffers and plans of a collective across nodes. */
#include "hierarchy.h"

/* Stores the memory's address in the pointer that `pointer` points to. */
static int allocate_memory(const hierarchy *self, void *pointer, size_t bytes) {
    void *memory = self->allocate(self->allocator_context, bytes);
    memcpy(pointer, &memory, sizeof memory);
    return memory != NULL || bytes == 0 ? MPI_SUCCESS : MPI_ERR_NO_MEM;
}

static int sort_blocks(hierarchy *self) {
    const assay_collective *args = self->args;
    const node_map *nodes = self->nodes;
    const int32_t ranks = self->rank_count;
    TRY_MPI(allocate_memory(self, &self->offsets, ((size_t)ranks + 1) * sizeof(int64_t)));
    self->offsets[0] = 0;
    self->is_in_node_order = true;
    for (int32_t position = 0; position < ranks; position++) {
        const int32_t rank = nodes->members[position];
        self->is_in_node_order &= args->displacements[rank] == self->offsets[position];
        self->offsets[position + 1] = self->offsets[position] + args->counts[rank];
    }
    return MPI_SUCCESS;
}

/* In an alltoall a leader has a block for each pair of a rank here and a rank there. */
static int count_by_node(hierarchy *self) {
    const assay_collective *args = self->args;
    const node_map *nodes = self->nodes;
    const int64_t pairs = args->operation == ASSAY_ALLTOALL ? self->group->count : 1;
    const int64_t size = (int64_t)assay_type_size(args->type);
    TRY_MPI(allocate_memory(self, &self->counts, 2 * (size_t)nodes->count * sizeof(int)));
    self->displacements = self->counts + nodes->count;
    for (int32_t node = 0; node < nodes->count; node++) {
        const int64_t start = self->offsets[nodes->first[node]];
        self->displacements[node] = (int)(start * pairs / size);
        self->counts[node] = (int)((self->offsets[nodes->first[node + 1]] - start) * pairs / size);
    }
    return MPI_SUCCESS;
}

/* The user's buffer that can replace scratch memory on this rank, or NULL. */
static void *find_sorted_user_buffer(const hierarchy *self) {
    const assay_collective *args = self->args;
    const bool is_root = self->rank == args->root;
    switch (args->operation) {
    case ASSAY_BCAST:
        return assay_bcast_buffer(args);
    case ASSAY_ALLREDUCE:
        return args->receive;
    case ASSAY_REDUCE:
        return is_root ? args->receive : NULL;
    case ASSAY_GATHER:
        return self->is_in_node_order && is_root ? args->receive : NULL;
    case ASSAY_SCATTER:
        return self->is_in_node_order && is_root ? (void *)args->send : NULL;
    case ASSAY_ALLGATHER:
    case ASSAY_ALLGATHERV:
        return self->is_in_node_order ? args->receive : NULL;
    default:
        return NULL;
    }
}

static int allocate_scratch(hierarchy *self) {
    const assay_collective *args = self->args;
    const int32_t operation = args->operation;
    const int64_t bytes = args->extent * (operation == ASSAY_ALLTOALL ? self->group->count : 1);
    self->sorted = find_sorted_user_buffer(self);
    if (self->sorted == NULL &&
        (self->is_leader || operation == ASSAY_ALLGATHER || operation == ASSAY_ALLGATHERV)) {
        TRY_MPI(allocate_memory(self, &self->sorted, (size_t)bytes));
    }
    if (self->is_leader && (operation == ASSAY_ALLTOALL || operation == ASSAY_REDUCE_SCATTER)) {
        TRY_MPI(allocate_memory(self, &self->temporary, (size_t)bytes));
    }
    return MPI_SUCCESS;
}

/* Plans `step` within the node, around its leader. Its blocks are contiguous, and have `bytes`
 * each; if that is negative, they have the case's counts. */
static int plan_step(const hierarchy *self, plan *planned, assay_collective step) {
    node_group *group = self->group;
    const assay_collective *args = self->args;
    const int32_t *members = get_node_members(self->nodes, self->node);
    int64_t *counts = NULL;
    TRY_MPI(allocate_memory(self, &counts, 2 * (size_t)group->count * sizeof *counts));
    int64_t *displacements = counts + group->count;
    for (int32_t index = 0; index < group->count; index++) {
        counts[index] = step.bytes < 0 ? args->counts[members[index]] : step.bytes;
        displacements[index] = index == 0 ? 0 : displacements[index - 1] + counts[index - 1];
    }
    step.type = args->type;
    step.reduction = args->reduction;
    step.root = get_local_index(self->nodes, get_node_leader(self->nodes, self->node, args->root));
    step.counts = counts;
    step.displacements = displacements;
    plan_build(planned, group, &step, self->allows_cma);
    return MPI_SUCCESS;
}

/* This node's part of the sorted blocks, on its leader. */
static uint8_t *get_node_part(const hierarchy *self) {
    return self->is_leader ? self->sorted + self->offsets[self->nodes->first[self->node]] : NULL;
}

static int plan_up(hierarchy *self) {
    const assay_collective *args = self->args;
    assay_collective step = {.operation =
                                 args->operation >= ASSAY_REDUCE ? ASSAY_REDUCE : ASSAY_GATHER,
                             .bytes = args->extent,
                             .send = assay_collective_input(args, self->rank),
                             .receive = self->sorted};
    if (args->operation == ASSAY_SCATTER || args->operation == ASSAY_BCAST) {
        return MPI_SUCCESS;
    }
    if (args->operation <= ASSAY_ALLGATHERV) {
        step.bytes = -1;
        step.receive = get_node_part(self);
    }
    return plan_step(self, &self->up, step);
}

static int plan_down(hierarchy *self) {
    const assay_collective *args = self->args;
    assay_collective step = {
        .operation = ASSAY_SCATTER, .bytes = args->bytes, .receive = args->receive};
    switch (args->operation) {
    case ASSAY_GATHER:
    case ASSAY_REDUCE:
        return MPI_SUCCESS;
    case ASSAY_SCATTER:
        step.send = get_node_part(self);
        step.in_place = args->in_place;
        break;
    case ASSAY_REDUCE_SCATTER:
        step.send = self->sorted;
        break;
    case ASSAY_ALLTOALL:
        step.send = self->temporary;
        step.bytes = args->extent;
        break;
    default:
        step = (assay_collective){.operation = ASSAY_BCAST,
                                  .in_place = self->is_leader,
                                  .bytes = args->operation <= ASSAY_ALLGATHERV
                                               ? self->offsets[self->rank_count]
                                               : args->bytes,
                                  .send = self->sorted,
                                  .receive = self->sorted};
    }
    return plan_step(self, &self->down, step);
}

int64_t get_max_message_bytes(const assay_collective *args, const node_map *nodes) {
    int32_t largest = 1;
    for (int32_t node = 0; node < nodes->count && args->operation == ASSAY_ALLTOALL; node++) {
        largest = get_node_size(nodes, node) > largest ? get_node_size(nodes, node) : largest;
    }
    return args->extent * largest;
}

int split_leaders(MPI_Comm communicator, const node_map *nodes, int32_t root, MPI_Comm *leaders) {
    int rank = 0;
    TRY_MPI(PMPI_Comm_rank(communicator, &rank));
    const int32_t node = nodes->node_of[rank];
    const bool is_leader = get_node_leader(nodes, node, root) == rank;
    return PMPI_Comm_split(communicator, is_leader ? 0 : MPI_UNDEFINED, node, leaders);
}

int hierarchy_prepare(hierarchy *self) {
    self->node = self->nodes->node_of[self->rank];
    self->is_leader = self->leaders != MPI_COMM_NULL;
    TRY_MPI(sort_blocks(self));
    TRY_MPI(count_by_node(self));
    TRY_MPI(allocate_scratch(self));
    TRY_MPI(plan_up(self));
    return plan_down(self);
}
