#include "transport.h"

#include <stdlib.h>

/* On entry `node_of` holds the lowest rank of each rank's node. */
static void number_nodes(node_map *nodes, int32_t ranks) {
    for (int32_t rank = 0; rank < ranks; rank++) {
        const int32_t lowest_rank = nodes->node_of[rank];
        nodes->node_of[rank] = lowest_rank == rank ? nodes->count++ : nodes->node_of[lowest_rank];
        nodes->first[nodes->node_of[rank]]++;
    }
    for (int32_t node = 1; node <= nodes->count; node++) {
        nodes->first[node] += nodes->first[node - 1];
    }
    for (int32_t rank = ranks - 1; rank >= 0; rank--) {
        nodes->members[--nodes->first[nodes->node_of[rank]]] = rank;
    }
}

static int fill_node_map(MPI_Comm communicator, int32_t rank_count, node_map *nodes) {
    int lowest_rank = 0;
    MPI_Comm local = MPI_COMM_NULL;
    nodes->node_of = nodes->storage;
    nodes->members = nodes->node_of + rank_count;
    nodes->first = nodes->members + rank_count;
    TRY_MPI(PMPI_Comm_rank(communicator, &lowest_rank));
    TRY_MPI(PMPI_Comm_split_type(communicator, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &local));
    TRY_MPI(PMPI_Bcast(&lowest_rank, 1, MPI_INT, 0, local));
    TRY_MPI(PMPI_Comm_free(&local));
    TRY_MPI(PMPI_Allgather(&lowest_rank, 1, MPI_INT, nodes->node_of, 1, MPI_INT, communicator));
    number_nodes(nodes, rank_count);
    return MPI_SUCCESS;
}

int node_map_create(MPI_Comm communicator, node_map **nodes) {
    int rank_count = 0;
    *nodes = NULL;
    TRY_MPI(PMPI_Comm_size(communicator, &rank_count));
    node_map *map = calloc(1, sizeof *map + (3 * (size_t)rank_count + 1) * sizeof(int32_t));
    const int error = map == NULL ? MPI_ERR_NO_MEM : fill_node_map(communicator, rank_count, map);
    if (error != MPI_SUCCESS) {
        free(map);
        return error;
    }
    *nodes = map;
    return MPI_SUCCESS;
}
