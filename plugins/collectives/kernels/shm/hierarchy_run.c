/* One call of a collective across nodes. */
#include "hierarchy.h"

static void sort_by_node(const hierarchy *self, uint8_t *to, const uint8_t *from) {
    const assay_collective *args = self->args;
    for (int32_t position = 0; position < self->rank_count && to != from; position++) {
        const int32_t rank = self->nodes->members[position];
        memcpy(to + self->offsets[position], from + args->displacements[rank],
               (size_t)args->counts[rank]);
    }
}

static void restore_order(const hierarchy *self) {
    const assay_collective *args = self->args;
    uint8_t *to = args->receive;
    for (int32_t position = 0; position < self->rank_count && to != self->sorted; position++) {
        const int32_t rank = self->nodes->members[position];
        memcpy(to + args->displacements[rank], self->sorted + self->offsets[position],
               (size_t)args->counts[rank]);
    }
}

/* The blocks come as [source here][destination], leave as [destination, by node][source here],
 * arrive as [node][destination here][source there] and go on as [destination here][source]. */
static int exchange_all(const hierarchy *self) {
    const node_map *nodes = self->nodes;
    const size_t bytes = (size_t)self->args->bytes;
    const size_t ranks = (size_t)self->rank_count;
    const size_t local_count = (size_t)self->group->count;
    for (size_t position = 0; position < ranks; position++) {
        for (size_t source = 0; source < local_count; source++) {
            memcpy(self->temporary + (position * local_count + source) * bytes,
                   self->sorted + (source * ranks + nodes->members[position]) * bytes, bytes);
        }
    }
    const int error =
        PMPI_Alltoallv(self->temporary, self->counts, self->displacements, MPI_BYTE, self->sorted,
                       self->counts, self->displacements, MPI_BYTE, self->leaders);
    const uint8_t *next = self->sorted;
    for (int32_t node = 0; node < nodes->count; node++) {
        for (size_t destination = 0; destination < local_count; destination++) {
            for (int32_t index = 0; index < get_node_size(nodes, node); index++, next += bytes) {
                memcpy(self->temporary +
                           (destination * ranks + get_node_members(nodes, node)[index]) * bytes,
                       next, bytes);
            }
        }
    }
    return error;
}

static int run_among_leaders(const hierarchy *self) {
    const assay_collective *args = self->args;
    const int root = self->nodes->node_of[args->root];
    const int count = (int)assay_collective_count(args);
    const int own_count = self->counts[self->node];
    MPI_Datatype type = get_mpi_type(args->type);
    void *sorted = self->sorted;
    switch (args->operation) {
    case ASSAY_GATHER:
        return PMPI_Gatherv(
            self->node == root ? MPI_IN_PLACE : self->sorted + self->displacements[self->node],
            own_count, type, sorted, self->counts, self->displacements, type, root, self->leaders);
    case ASSAY_SCATTER:
        if (self->node == root) {
            sort_by_node(self, sorted, args->send);
        }
        return PMPI_Scatterv(sorted, self->counts, self->displacements, type,
                             self->node == root ? MPI_IN_PLACE
                                                : self->sorted + self->displacements[self->node],
                             own_count, type, root, self->leaders);
    case ASSAY_BCAST:
        return PMPI_Bcast(sorted, count, type, root, self->leaders);
    case ASSAY_ALLTOALL:
        return exchange_all(self);
    case ASSAY_REDUCE:
        return PMPI_Reduce(self->node == root ? MPI_IN_PLACE : sorted,
                           self->node == root ? sorted : NULL, count, type, get_mpi_reduction(args),
                           root, self->leaders);
    case ASSAY_ALLREDUCE:
        return PMPI_Allreduce(MPI_IN_PLACE, sorted, count, type, get_mpi_reduction(args),
                              self->leaders);
    case ASSAY_REDUCE_SCATTER:
        sort_by_node(self, self->temporary, sorted);
        return PMPI_Reduce_scatter(self->temporary, sorted, self->counts, type,
                                   get_mpi_reduction(args), self->leaders);
    default:
        return PMPI_Allgatherv(MPI_IN_PLACE, 0, type, sorted, self->counts, self->displacements,
                               type, self->leaders);
    }
}

int hierarchy_run(const hierarchy *self) {
    const assay_collective *args = self->args;
    if (self->up.run != NULL) {
        self->up.run(&self->up);
    }
    if (self->is_leader) {
        TRY_MPI(run_among_leaders(self));
    }
    if (self->down.run != NULL) {
        self->down.run(&self->down);
    }
    if (args->operation == ASSAY_GATHER ? self->rank == args->root
                                        : args->operation <= ASSAY_ALLGATHERV) {
        restore_order(self);
    }
    return MPI_SUCCESS;
}
