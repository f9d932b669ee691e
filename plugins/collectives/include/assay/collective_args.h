/* The args of the collective operations. They mean what MPI's functions of the same names
 * mean; reduce_scatter is MPI_Reduce_scatter_block. With n ranks, the buffers hold these blocks:
 *
 *     operation       send            receive         in place
 *     gather          1               n, at the root  the root's block starts in its `receive`
 *     allgather(v)    1               n               each rank's block starts in its `receive`
 *     scatter         n, at the root  1               the root receives nothing
 *     bcast           1, at the root  1               always: the root receives nothing
 *     alltoall        n               n               the input starts in `receive`
 *     reduce          1               1, at the root  the root's input starts in its `receive`
 *     allreduce       1               1               the input starts in `receive`
 *     reduce_scatter  n               1               the input starts in a `receive` of n blocks;
 *                                                     the result replaces the first, and the
 *                                                     others may be overwritten
 *     gatherv         1               n, at the root  as gather
 *     scatterv        n, at the root  1               as scatter
 *     alltoallv       n               n               as alltoall; the traffic is symmetric
 *     barrier         0               0
 *     pingpong        1               1
 *
 * In pingpong, rank 0 sends its block to the last rank, which then replies with its own. A buffer
 * that a rank does not use is empty. */
#ifndef ASSAY_COLLECTIVE_ARGS_H
#define ASSAY_COLLECTIVE_ARGS_H

#include <assay/base.h>

/* The operations, for implementations that serve several. */
enum {
    ASSAY_GATHER = 0,
    ASSAY_ALLGATHER = 1,
    ASSAY_ALLGATHERV = 2,
    ASSAY_SCATTER = 3,
    ASSAY_BCAST = 4,
    ASSAY_ALLTOALL = 5,
    ASSAY_REDUCE = 6,
    ASSAY_ALLREDUCE = 7,
    ASSAY_REDUCE_SCATTER = 8,
    ASSAY_GATHERV = 9,
    ASSAY_SCATTERV = 10,
    ASSAY_ALLTOALLV = 11,
    ASSAY_BARRIER = 12,
    ASSAY_PINGPONG = 13
};

/* How elements are combined. Integer sums wrap around. */
enum { ASSAY_COLLECTIVE_SUM = 0, ASSAY_COLLECTIVE_MIN = 1, ASSAY_COLLECTIVE_MAX = 2 };

typedef struct assay_collective {
    int32_t operation; /* ASSAY_GATHER and so on. */
    assay_type type;   /* ASSAY_F32, ASSAY_F64 or ASSAY_I32 in a reduction; otherwise ASSAY_U8. */
    int32_t reduction; /* ASSAY_COLLECTIVE_* */
    int32_t root;      /* 0 where the operation has none. */
    bool in_place;     /* On this rank. With a root, it is only ever set there. */
    int64_t bytes;     /* In one block. Where blocks differ in size, see `counts`. */

    /* The size and offset of each block in a buffer of n blocks, in bytes. They are on the host,
     * the same on all ranks and fixed for the case. Only the operations that end in v have blocks
     * that differ in size, leave gaps or are out of order. In alltoallv they differ between ranks,
     * and describe `receive`. */
    const int64_t *counts;
    const int64_t *displacements;
    int64_t extent; /* Bytes in the largest buffer on any rank. */

    const void *send;
    void *receive;

    /* From ASSAY_GATHERV on: the bytes that this rank sends to and receives from each rank, with
     * their offsets in its input and in `receive`, as MPI_Alltoallv takes them. A root in place has
     * a count of 0 for itself. */
    const int64_t *send_counts;
    const int64_t *send_displacements;
    const int64_t *receive_counts;
    const int64_t *receive_displacements;
    int64_t max_block_bytes; /* Over all pairs of ranks. */
} assay_collective;

/* Where this rank's input starts, whether in place or not. */
static inline const void *assay_collective_input(const assay_collective *args, int32_t rank) {
    if (!args->in_place || args->operation == ASSAY_SCATTER || args->operation == ASSAY_SCATTERV ||
        args->operation == ASSAY_BCAST) {
        return args->send;
    }
    const bool gathers = args->operation <= ASSAY_ALLGATHERV || args->operation == ASSAY_GATHERV;
    return (const char *)args->receive + (gathers ? args->displacements[rank] : 0);
}

/* The one buffer of a bcast, as libraries expect it. The root must only read it. */
static inline void *assay_bcast_buffer(const assay_collective *args) {
    return args->in_place ? (void *)args->send : args->receive;
}

/* Elements in one block. */
static inline int64_t assay_collective_count(const assay_collective *args) {
    return args->bytes / (int64_t)assay_type_size(args->type);
}

#endif
