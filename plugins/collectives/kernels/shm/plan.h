/* One collective among the ranks of a node. Planning takes time linear in their number. */
#ifndef SHM_PLAN_H
#define SHM_PLAN_H

#include "collectives/kernels/combine.h"
#include "node_group.h"

enum {
    CHUNK = 64 << 10, /* Longer chunks cost fewer flags; shorter ones start the readers sooner. */

    /* A kernel copy costs a system call and the pinning of each page, and saves a pass through a
     * slot. It wins earliest where it offloads a root. */
    DIRECT_ROOTED = 8 << 10,
    DIRECT_ALLTOALL = 32 << 10
};

typedef struct plan plan;
struct plan {
    void (*run)(const plan *self); /* The algorithm. */
    node_group *group;
    assay_collective args; /* With ranks numbered within the node. */
    const uint8_t *input;
    uint8_t *output;
    combiner *combine; /* NULL unless the operation reduces. */

    /* Ranks first_source..end_source-1 have input. */
    int32_t first_source;
    int32_t end_source;
    bool sends;                  /* Another rank needs this one's input. */
    bool receives;               /* This rank has output. */
    bool has_block_per_receiver; /* An input holds a block for each rank. */
    bool has_block_per_source;   /* An output holds a block from each rank. */
    bool demotes;                /* A posted chunk is pushed to the shared cache. */

    int64_t max_block_bytes; /* Bytes in the longest block. */
    int64_t output_bytes;    /* In all blocks of the output. */
    int64_t chunk;           /* Bytes of a block that one rank posts in one round. */
    int64_t rounds;
    int64_t payload; /* Bytes of a slot that a round uses. */
    int64_t slice;   /* In the sliced algorithm: bytes of a chunk that one rank reduces for all. */
    int32_t root_served_count; /* In the direct algorithm: how many ranks after the root it copies
                                  for. */
};

/* The arrays of `args` must outlive the plan. `allows_cma` allows cross-memory attach. */
void plan_build(plan *self, node_group *group, const assay_collective *args, bool allows_cma);

/* Points a plan at other buffers. Nothing else in a plan depends on their addresses. */
static inline void plan_set_buffers(plan *self, const void *send, void *receive) {
    self->args.send = send;
    self->args.receive = receive;
    self->input = assay_collective_input(&self->args, self->group->rank);
    self->output = receive;
}

/* The algorithms, each in the file of its name. */
void run_staged(const plan *self);
void run_sliced(const plan *self);
void run_direct(const plan *self);
void run_fetched(const plan *self);

/* Whether this call should write its output, in pieces of that size, with streaming stores. */
bool should_stream_output(const plan *self, int64_t piece);

/* Prefetches the lines of the output that ordinary stores will need first. Call it after posting,
 * when the rank would otherwise wait. */
void prefetch_output(const plan *self, bool streaming);

static inline int64_t get_minimum(int64_t a, int64_t b) {
    return a < b ? a : b;
}

/* How much of the `length` bytes from `offset` on lies within the first `total_bytes`. */
static inline int64_t clamp_length(int64_t total_bytes, int64_t offset, int64_t length) {
    return offset < total_bytes ? get_minimum(total_bytes - offset, length) : 0;
}

static inline bool plan_is_source(const plan *self, int32_t rank) {
    return rank >= self->first_source && rank < self->end_source;
}

/* Where the block from `source` goes in this rank's output. */
static inline uint8_t *plan_get_destination(const plan *self, int32_t source) {
    return self->output + (self->has_block_per_source ? self->args.displacements[source] : 0);
}

/* Where the block for `rank` starts in an input. */
static inline int64_t plan_get_input_offset(const plan *self, int32_t rank) {
    return self->has_block_per_receiver ? self->args.displacements[rank] : 0;
}

#endif
