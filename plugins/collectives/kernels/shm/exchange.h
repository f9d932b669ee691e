/* gatherv, scatterv and alltoallv. A block for a rank of the same node goes through shared memory,
 * and meanwhile any other goes through MPI. */
#ifndef SHM_EXCHANGE_H
#define SHM_EXCHANGE_H

#include "collectives/kernels/nodes.h"
#include "node_group.h"

#include <assay/collective_args.h>

typedef struct exchange {
    /* Set by the caller. */
    const assay_collective *args;
    const node_map *nodes;
    node_group *group;
    int32_t rank;
    MPI_Comm communicator;
    MPI_Request *requests; /* Across nodes: two for each rank. */
    uint8_t *input_copy;   /* Across nodes, for an alltoallv in place: args->extent bytes. */

    const int32_t *members; /* The ranks of this node. */
    const uint8_t *input;
    bool is_direct; /* The kernel copies between the private buffers. */
    int64_t chunk;  /* Otherwise, the bytes of a block that are posted in one round. */
    int64_t rounds;
    int64_t payload;        /* Bytes of a slot that a round uses. */
    int64_t max_send_bytes; /* In this rank's longest block for another rank of its node. */
} exchange;

/* Sets the remaining fields. `allows_cma` allows cross-memory attach. */
void exchange_plan(exchange *self, bool allows_cma);

/* Returns an MPI error code. */
int exchange_run(const exchange *self);

#endif
