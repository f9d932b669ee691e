/* Collectives across nodes, in up to three steps: through shared memory to each node's leader,
 * through MPI among the leaders, and through shared memory to the other ranks. The root is the
 * leader of its node. */
#ifndef SHM_HIERARCHY_H
#define SHM_HIERARCHY_H

#include "collectives/kernels/transport.h"
#include "plan.h"

/* Returns memory that lasts until the collective has run, or NULL. */
typedef void *scratch_allocator(void *context, size_t bytes);

typedef struct hierarchy {
    /* Set by the caller. */
    const assay_collective *args;
    const node_map *nodes;
    int32_t rank;
    int32_t rank_count;
    node_group *group;
    bool allows_cma;
    MPI_Comm leaders; /* From split_leaders, for args->root. */
    scratch_allocator *allocate;
    void *allocator_context;

    int32_t node;
    bool is_leader;
    plan up; /* Either may have no `run`. */
    plan down;

    /* Blocks are sent sorted by node, and without gaps. */
    bool is_in_node_order; /* The user's blocks already have that layout. */
    int64_t *offsets;      /* Of the block of each of the nodes' `members`, then the total. */
    uint8_t *sorted;       /* The sorted blocks: scratch memory, or the user's own buffer. */
    uint8_t *temporary;    /* More scratch memory, for leaders that rearrange. */
    int *counts;           /* Elements for each node among the leaders. */
    int *displacements;
} hierarchy;

/* The functions that return int return an MPI error code. */

/* Collective. The leaders get a communicator that is ranked by node, the others MPI_COMM_NULL. */
int split_leaders(MPI_Comm communicator, const node_map *nodes, int32_t root, MPI_Comm *leaders);

/* The longest message among the leaders, which must not exceed INT_MAX. */
int64_t get_max_message_bytes(const assay_collective *args, const node_map *nodes);

/* Local. The fields that the caller does not set start zeroed. */
int hierarchy_prepare(hierarchy *self);

int hierarchy_run(const hierarchy *self);

#endif
