/* The interface that the project's message-passing algorithms are written against.
 *
 * An algorithm runs once, in setup, and records what its rank does. A transport then replays that
 * schedule in every call, on MPI or on NCCL. Transfers between two waits proceed together, and
 * those between one pair of ranks match in order. Copies and combinations happen in sequence, and
 * must not touch memory that a pending transfer writes. Nothing may rely on buffering: a send
 * can wait for its receive. Anything of zero bytes is left out. */
#ifndef ALGORITHMS_SCHEDULE_H
#define ALGORITHMS_SCHEDULE_H

#include "collectives/kernels/nodes.h"

#include <assay/collective_args.h>

/* A byte in one of three regions: the region's constant plus an offset. */
typedef int64_t address;
enum { REGION_SEND, REGION_RECEIVE, REGION_SCRATCH, REGION_COUNT };
#define REGION_BYTES ((address)1 << 60)
#define SEND_BUFFER (REGION_SEND * REGION_BYTES)
#define RECEIVE_BUFFER (REGION_RECEIVE * REGION_BYTES)
#define SCRATCH (REGION_SCRATCH * REGION_BYTES)

enum { ACTION_SEND, ACTION_RECEIVE, ACTION_WAIT, ACTION_COPY, ACTION_COMBINE };

typedef struct action {
    int32_t kind;
    int32_t peer;
    address to;
    address from;
    address with; /* The second input of a combination. */
    int64_t bytes;
} action;

typedef struct action_list {
    action *items;
    int64_t count;
    int64_t capacity;
} action_list;

typedef struct schedule {
    /* What an algorithm may read. */
    const assay_collective *args;
    const node_map *nodes; /* For the node-aware ones. */
    int32_t rank;
    int32_t ranks;
    address input; /* Where this rank's input starts, in place or not. */

    action_list actions;
    action_list after_wait;
    int64_t scratch_bytes;
    int32_t pending_count; /* Transfers since the last wait. */
    int32_t max_pending;
    bool out_of_memory;
    uint8_t *regions[REGION_COUNT]; /* Set before the schedule is replayed. */
} schedule;

void schedule_send(schedule *self, int32_t peer, address from, int64_t bytes);
void schedule_receive(schedule *self, int32_t peer, address to, int64_t bytes);

/* Finishes all transfers begun so far. */
void schedule_wait(schedule *self);

/* The two ranges are identical or disjoint. */
void schedule_copy(schedule *self, address to, address from, int64_t bytes);

/* The same, once the next wait is over. */
void schedule_copy_after_wait(schedule *self, address to, address from, int64_t bytes);

/* Applies the case's reduction. `to` may be either input. */
void schedule_combine(schedule *self, address to, address from, address with, int64_t bytes);

/* Reserves memory on the device. */
address schedule_reserve_scratch(schedule *self, int64_t bytes);

void schedule_free(schedule *self);

/* Any integer as a rank, around the ring of all ranks. */
static inline int32_t schedule_wrap_rank(const schedule *self, int32_t rank) {
    return (rank % self->ranks + self->ranks) % self->ranks;
}

static inline void *schedule_resolve_address(const schedule *self, address position) {
    return self->regions[(uint64_t)position / REGION_BYTES] + (uint64_t)position % REGION_BYTES;
}

#endif
