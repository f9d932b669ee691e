/* Sets of the ranks' blocks in the receive buffer. A set travels as one message, and is packed into
 * scratch memory only if it is not contiguous. So one algorithm serves both allgather and
 * allgatherv, whatever the displacements. */
#ifndef ALGORITHMS_BLOCKS_H
#define ALGORITHMS_BLOCKS_H

#include "schedule.h"

/* `count` blocks from `first` on, wrapping around: in the order of `names`, or of the ranks. */
typedef struct block_set {
    int32_t first;
    int32_t count;
    const int32_t *names;
} block_set;

static inline block_set make_block_range(int32_t first, int32_t count) {
    return (block_set){first, count, NULL};
}

/* The blocks of `count` nodes from `first` on, wrapping around. */
block_set get_node_blocks(const schedule *self, int32_t first, int32_t count);

static inline address get_block_address(const schedule *self, int32_t rank) {
    return RECEIVE_BUFFER + self->args->displacements[rank];
}

/* Copies this rank's input to its block. */
void blocks_copy_own(schedule *self);

void blocks_send(schedule *self, int32_t peer, block_set blocks);

/* The blocks are at their final offsets after the next wait. */
void blocks_receive(schedule *self, int32_t peer, block_set blocks);

/* Sends one set, receives another, and waits. */
void blocks_exchange(schedule *self, int32_t to, block_set sent, int32_t from, block_set received);

/* Passes a set down a binomial tree of `count` ranks, which are `members` or else 0..count-1. This
 * rank is at `position` among them. */
void blocks_broadcast(schedule *self, const int32_t *members, int32_t count, int32_t position,
                      block_set blocks);

#endif
