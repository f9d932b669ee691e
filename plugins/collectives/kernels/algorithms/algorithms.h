/* The table of the project's algorithms, from which the p2p and nccl families are made. Adding one
 * takes a function and a row. */
#ifndef ALGORITHMS_ALGORITHMS_H
#define ALGORITHMS_ALGORITHMS_H

#include "collectives/kernels/ranks.h"
#include "schedule.h"

enum { ANY_NODES = 0, MULTIPLE_NODES, MULTIPLE_EQUAL_NODES };

typedef struct algorithm {
    void (*record)(schedule *self);
    int32_t ranks; /* ANY_RANKS and so on. */
    int32_t nodes;
} algorithm;

/* Returns ASSAY_SKIP with the reason unless the algorithm supports these ranks and nodes. */
assay_status algorithm_check(const algorithm *selected, int32_t rank_count, const node_map *nodes,
                             assay_reason *reason);

/* Records one rank's schedule, or skips the case with the reason. `self` has its `args`, `rank`,
 * `ranks` and, for a node-aware algorithm, `nodes`, and is otherwise zeroed or holds an earlier
 * schedule. The caller then provides `scratch_bytes` in regions[REGION_SCRATCH]. */
assay_status algorithm_record(const algorithm *selected, schedule *self, assay_reason *reason);

/* Each row is ROW(operation, variant, function, ranks, nodes, summary). */
/* clang-format off */
#define FLAT_ALLGATHERS(ROW, op) \
    ROW(op, "all_at_once", allgather_all_at_once, ANY_RANKS, ANY_NODES, \
        "Every rank sends its block to all others at once") \
    ROW(op, "shifted", allgather_shifted, ANY_RANKS, ANY_NODES, \
        "In step s each rank sends its block to rank r + s") \
    ROW(op, "pairwise", allgather_pairwise, POWER_OF_TWO_RANKS, ANY_NODES, \
        "In step s ranks r and r XOR s exchange their blocks") \
    ROW(op, "ring", allgather_ring, ANY_RANKS, ANY_NODES, \
        "Blocks travel around a ring") \
    ROW(op, "recursive_doubling", allgather_recursive_doubling, POWER_OF_TWO_RANKS, ANY_NODES, \
        "Ranks 1, 2, 4... apart exchange all their blocks") \
    ROW(op, "distance_halving", allgather_distance_halving, POWER_OF_TWO_RANKS, ANY_NODES, \
        "Recursive doubling from far to near, so the largest messages travel least") \
    ROW(op, "bruck", allgather_bruck, ANY_RANKS, ANY_NODES, \
        "Each rank sends all its blocks to ranks r - 1, r - 2, r - 4...") \
    ROW(op, "neighbor", allgather_neighbor, EVEN_RANKS, ANY_NODES, \
        "Pairs of blocks are exchanged with the left and right neighbour alternately") \
    ROW(op, "gather_bcast", allgather_gather_bcast, ANY_RANKS, ANY_NODES, \
        "Up a binomial tree to rank 0, and down again") \
    ROW(op, "mesh_2d", allgather_mesh_2d, RANKS_IN_2D, ANY_NODES, \
        "All at once along the rows of a grid, then along its columns") \
    ROW(op, "mesh_3d", allgather_mesh_3d, RANKS_IN_3D, ANY_NODES, \
        "All at once along each of three axes, one after another")

#define NODE_ALLGATHERS(ROW, op) \
    ROW(op, "node_ring", allgather_node_ring, ANY_RANKS, MULTIPLE_NODES, \
        "A ring among the nodes' leaders, which forward each message within their node") \
    ROW(op, "node_direct", allgather_node_direct, ANY_RANKS, MULTIPLE_NODES, \
        "All at once within nodes, among their leaders, and from the leaders") \
    ROW(op, "node_gather_bcast", allgather_node_gather_bcast, ANY_RANKS, MULTIPLE_NODES, \
        "Gather to the leaders, Bruck's exchange among them, broadcast in each node") \
    ROW(op, "node_overlapped", allgather_node_overlapped, ANY_RANKS, MULTIPLE_EQUAL_NODES, \
        "Rings across the nodes and rings within them, at the same time")

#define FLAT_ALGORITHMS(ROW) \
    ROW("gather", "linear", gather_linear, ANY_RANKS, ANY_NODES, \
        "Every rank sends to the root at once") \
    ROW("gather", "go_ahead", gather_go_ahead, ANY_RANKS, ANY_NODES, \
        "Each rank sends after a ready-to-receive token from the root") \
    ROW("gather", "binomial", gather_binomial, ANY_RANKS, ANY_NODES, \
        "Up a binomial tree") \
    FLAT_ALLGATHERS(ROW, "allgather") \
    FLAT_ALLGATHERS(ROW, "allgatherv") \
    ROW("scatter", "linear", scatter_linear, ANY_RANKS, ANY_NODES, \
        "The root sends to every rank at once") \
    ROW("scatter", "binomial", scatter_binomial, ANY_RANKS, ANY_NODES, \
        "Down a binomial tree") \
    ROW("bcast", "binomial", bcast_binomial, ANY_RANKS, ANY_NODES, \
        "Down a binomial tree") \
    ROW("bcast", "scatter_allgather", bcast_scatter_allgather, ANY_RANKS, ANY_NODES, \
        "Pieces go down a binomial tree, then around a ring") \
    ROW("alltoall", "all_at_once", alltoall_all_at_once, ANY_RANKS, ANY_NODES, \
        "Every rank sends to all others at once") \
    ROW("alltoall", "shifted", alltoall_shifted, ANY_RANKS, ANY_NODES, \
        "In step s each rank sends to rank r + s") \
    ROW("alltoall", "bruck", alltoall_bruck, ANY_RANKS, ANY_NODES, \
        "Blocks move 1, 2, 4... ranks, one step per bit of their distance") \
    ROW("reduce", "binomial", reduce_binomial, ANY_RANKS, ANY_NODES, \
        "Up a binomial tree") \
    ROW("reduce", "rabenseifner", reduce_rabenseifner, ANY_RANKS, ANY_NODES, \
        "Recursive halving, then the pieces go up a binomial tree") \
    ROW("allreduce", "recursive_doubling", allreduce_recursive_doubling, ANY_RANKS, ANY_NODES, \
        "Ranks 1, 2, 4... apart exchange and reduce their partial results") \
    ROW("allreduce", "ring", allreduce_ring, ANY_RANKS, ANY_NODES, \
        "A ring reduce-scatter, then a ring allgather") \
    ROW("allreduce", "rabenseifner", allreduce_rabenseifner, ANY_RANKS, ANY_NODES, \
        "Recursive halving, then recursive doubling") \
    ROW("reduce_scatter", "ring", reduce_scatter_ring, ANY_RANKS, ANY_NODES, \
        "Each block goes around a ring, and is reduced at every rank") \
    ROW("reduce_scatter", "recursive_halving", reduce_scatter_halving, POWER_OF_TWO_RANKS, \
        ANY_NODES, "Ranks at halving distances exchange and reduce half of their data")

#define NODE_ALGORITHMS(ROW) \
    ROW("gather", "two_level", gather_two_level, ANY_RANKS, MULTIPLE_NODES, \
        "To each node's leader, then to the root") \
    NODE_ALLGATHERS(ROW, "allgather") \
    NODE_ALLGATHERS(ROW, "allgatherv")

#define EXCHANGE_ALGORITHMS(ROW) \
    ROW("gatherv", "linear", exchange_all_at_once, ANY_RANKS, ANY_NODES, \
        "Every rank sends to the root at once") \
    ROW("gatherv", "binomial", gatherv_binomial, ANY_RANKS, ANY_NODES, \
        "Up a binomial tree") \
    ROW("scatterv", "linear", exchange_all_at_once, ANY_RANKS, ANY_NODES, \
        "The root sends to every rank at once") \
    ROW("scatterv", "binomial", scatterv_binomial, ANY_RANKS, ANY_NODES, \
        "Down a binomial tree") \
    ROW("alltoallv", "all_at_once", exchange_all_at_once, ANY_RANKS, ANY_NODES, \
        "Every rank sends to all others at once") \
    ROW("alltoallv", "shifted", exchange_shifted, ANY_RANKS, ANY_NODES, \
        "In step s each rank sends to rank r + s")

#define BARRIER_ALGORITHMS(ROW) \
    ROW("barrier", "dissemination", barrier_dissemination, ANY_RANKS, ANY_NODES, \
        "Each rank signals ranks r + 1, r + 2, r + 4...") \
    ROW("barrier", "binomial", barrier_binomial, ANY_RANKS, ANY_NODES, \
        "Up a binomial tree to rank 0, and down again")
/* clang-format on */

#define DECLARE_ALGORITHM(op, variant, function, ...) void function(schedule *self);
/* NOLINTBEGIN(readability-redundant-declaration): allgatherv has allgather's functions. */
FLAT_ALGORITHMS(DECLARE_ALGORITHM)
NODE_ALGORITHMS(DECLARE_ALGORITHM)
EXCHANGE_ALGORITHMS(DECLARE_ALGORITHM)
BARRIER_ALGORITHMS(DECLARE_ALGORITHM)
/* NOLINTEND(readability-redundant-declaration) */

#endif
