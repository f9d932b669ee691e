/* allgather and allgatherv that send each block to another node only once. A node's lowest rank is
 * its leader. */
#include "algorithms.h"
#include "blocks.h"

typedef struct node_position {
    int32_t node;
    int32_t position; /* Within the node. */
    int32_t size;     /* Of the node. */
    const int32_t *members;
} node_position;

static node_position get_node_position(const schedule *self) {
    const int32_t node = self->nodes->node_of[self->rank];
    return (node_position){node, get_local_index(self->nodes, self->rank),
                           get_node_size(self->nodes, node), get_node_members(self->nodes, node)};
}

/* The rank at a position in a node; both wrap around. */
static int32_t get_rank_in_node(const schedule *self, int32_t node, int32_t position) {
    const block_set ranks = get_node_blocks(self, node, 1);
    return ranks.names[ranks.first + (position % ranks.count + ranks.count) % ranks.count];
}

static void allgather_within_node(schedule *self, node_position own) {
    blocks_copy_own(self);
    for (int32_t step = 1; step < own.size; step++) {
        const int32_t peer = get_rank_in_node(self, own.node, own.position + step);
        blocks_receive(self, peer, make_block_range(peer, 1));
        blocks_send(self, peer, make_block_range(self->rank, 1));
    }
    schedule_wait(self);
}

/* Starts sending a set from the leader to the other ranks of its node. */
static void forward_from_leader(schedule *self, node_position own, block_set blocks) {
    if (own.position > 0) {
        blocks_receive(self, own.members[0], blocks);
        return;
    }
    for (int32_t position = 1; position < own.size; position++) {
        blocks_send(self, own.members[position], blocks);
    }
}

void allgather_node_ring(schedule *self) {
    const node_position own = get_node_position(self);
    allgather_within_node(self, own);
    for (int32_t step = 0; step < self->nodes->count; step++) {
        const block_set latest = get_node_blocks(self, own.node - step, 1);
        if (own.position == 0 && step < self->nodes->count - 1) {
            blocks_receive(self, get_rank_in_node(self, own.node - 1, 0),
                           get_node_blocks(self, own.node - step - 1, 1));
            blocks_send(self, get_rank_in_node(self, own.node + 1, 0), latest);
        }
        if (step > 0) {
            forward_from_leader(self, own, latest);
        }
        schedule_wait(self);
    }
}

void allgather_node_direct(schedule *self) {
    const node_position own = get_node_position(self);
    allgather_within_node(self, own);
    for (int32_t step = 1; step < self->nodes->count && own.position == 0; step++) {
        const int32_t peer = get_rank_in_node(self, own.node + step, 0);
        blocks_receive(self, peer, get_node_blocks(self, own.node + step, 1));
        blocks_send(self, peer, get_node_blocks(self, own.node, 1));
    }
    schedule_wait(self);
    forward_from_leader(self, own, get_node_blocks(self, own.node + 1, self->nodes->count - 1));
}

void allgather_node_gather_bcast(schedule *self) {
    const node_position own = get_node_position(self);
    const int32_t nodes = self->nodes->count;
    if (own.position > 0) {
        schedule_send(self, own.members[0], self->input, self->args->counts[self->rank]);
    } else {
        for (int32_t position = 1; position < own.size; position++) {
            blocks_receive(self, own.members[position], make_block_range(own.members[position], 1));
        }
        blocks_copy_own(self);
    }
    schedule_wait(self);
    for (int32_t held_count = 1; held_count < nodes && own.position == 0; held_count *= 2) {
        const int32_t count = held_count < nodes - held_count ? held_count : nodes - held_count;
        blocks_exchange(self, get_rank_in_node(self, own.node - held_count, 0),
                        get_node_blocks(self, own.node, count),
                        get_rank_in_node(self, own.node + held_count, 0),
                        get_node_blocks(self, own.node + held_count, count));
    }
    blocks_broadcast(self, own.members, own.size, own.position, make_block_range(0, self->ranks));
}

/* Where one of `parts` nearly equal parts of a rank's block starts. */
static address get_part_address(const schedule *self, int32_t rank, int32_t part, int32_t parts) {
    return get_block_address(self, rank) + self->args->counts[rank] * part / parts;
}

/* Starts sending one part of a block to the next node, and receiving one from the previous node. */
static void exchange_part_between_nodes(schedule *self, node_position own, int32_t origin,
                                        int32_t part, int32_t parts) {
    const int32_t sent = get_rank_in_node(self, origin, own.position);
    const int32_t received = get_rank_in_node(self, origin - 1, own.position);
    const address from = get_part_address(self, sent, part, parts);
    const address to = get_part_address(self, received, part, parts);
    schedule_receive(self, get_rank_in_node(self, own.node - 1, own.position), to,
                     get_part_address(self, received, part + 1, parts) - to);
    schedule_send(self, get_rank_in_node(self, own.node + 1, own.position), from,
                  get_part_address(self, sent, part + 1, parts) - from);
}

/* The ranks at one position in all nodes form a ring. While one node's blocks go around the ring
 * within a node, the next node's arrive, a part in each step. */
void allgather_node_overlapped(schedule *self) {
    const node_position own = get_node_position(self);
    const int32_t steps = own.size > 1 ? own.size - 1 : 1;
    blocks_copy_own(self);
    for (int32_t round = 0; round < self->nodes->count; round++) {
        const int32_t origin = own.node - round;
        for (int32_t step = 0; step < steps; step++) {
            if (round < self->nodes->count - 1) {
                exchange_part_between_nodes(self, own, origin, step, steps);
            }
            if (own.size > 1) {
                blocks_receive(
                    self, get_rank_in_node(self, own.node, own.position - 1),
                    make_block_range(get_rank_in_node(self, origin, own.position - step - 1), 1));
                blocks_send(
                    self, get_rank_in_node(self, own.node, own.position + 1),
                    make_block_range(get_rank_in_node(self, origin, own.position - step), 1));
            }
            schedule_wait(self);
        }
    }
}
