/* gather. Only the root has a receive buffer; others collect in scratch memory. */
#include "algorithms.h"
#include "blocks.h"
#include "pieces.h"
#include "tree.h"

void gather_linear(schedule *self) {
    if (get_relative_rank(self) > 0) {
        schedule_send(self, self->args->root, self->input, self->args->bytes);
        return;
    }
    for (int32_t position = 1; position < self->ranks; position++) {
        const int32_t peer = get_absolute_rank(self, position);
        blocks_receive(self, peer, make_block_range(peer, 1));
    }
    blocks_copy_own(self);
}

/* No block arrives before its receive is posted, so the root buffers nothing however many ranks
 * there are. The ready-to-receive token is one byte, whose value is ignored. */
void gather_go_ahead(schedule *self) {
    const int64_t token_bytes = self->args->bytes > 0;
    if (get_relative_rank(self) > 0) {
        schedule_receive(self, self->args->root, schedule_reserve_scratch(self, token_bytes),
                         token_bytes);
        schedule_wait(self);
        schedule_send(self, self->args->root, self->input, self->args->bytes);
        return;
    }
    blocks_copy_own(self);
    for (int32_t position = 1; position < self->ranks; position++) {
        const int32_t peer = get_absolute_rank(self, position);
        schedule_send(self, peer, self->input, token_bytes);
        schedule_wait(self);
        blocks_receive(self, peer, make_block_range(peer, 1));
    }
}

/* Scratch memory for that many blocks, which starts with this rank's own. */
static address begin_gather_buffer(schedule *self, int32_t blocks) {
    if (blocks == 1) {
        return self->input;
    }
    const address collected = schedule_reserve_scratch(self, blocks * self->args->bytes);
    schedule_copy(self, collected, self->input, self->args->bytes);
    return collected;
}

void gather_binomial(schedule *self) {
    const int64_t bytes = self->args->bytes;
    const int32_t position = get_relative_rank(self);
    const int32_t size = get_subtree_size(position, self->ranks);
    const address collected = position > 0 ? begin_gather_buffer(self, size) : RECEIVE_BUFFER;
    for (int32_t step = 1; step < size; step *= 2) {
        const int32_t child = get_absolute_rank(self, position + step);
        const int32_t blocks = get_subtree_size(position + step, self->ranks);
        if (position > 0) {
            schedule_receive(self, child, collected + step * bytes, blocks * bytes);
        } else {
            blocks_receive(self, child, make_block_range(child, blocks));
        }
    }
    if (position > 0) {
        schedule_wait(self);
        schedule_send(self, get_absolute_rank(self, get_tree_parent(position)), collected,
                      size * bytes);
    } else {
        blocks_copy_own(self);
    }
}

static void gather_node_to_root(schedule *self, int32_t node) {
    const int64_t bytes = self->args->bytes;
    const int32_t size = get_node_size(self->nodes, node);
    const address collected = begin_gather_buffer(self, size);
    for (int32_t position = 1; position < size; position++) {
        schedule_receive(self, get_node_members(self->nodes, node)[position],
                         collected + position * bytes, bytes);
    }
    schedule_wait(self);
    schedule_send(self, self->args->root, collected, size * bytes);
}

void gather_two_level(schedule *self) {
    const node_map *nodes = self->nodes;
    const int32_t root = self->args->root;
    const int32_t node = nodes->node_of[self->rank];
    if (self->rank != get_node_leader(nodes, node, root)) {
        schedule_send(self, get_node_leader(nodes, node, root), self->input, self->args->bytes);
    } else if (self->rank != root) {
        gather_node_to_root(self, node);
    } else {
        for (int32_t peer = 0; peer < self->ranks; peer++) {
            const int32_t peer_node = nodes->node_of[peer];
            if (peer_node == node && peer != root) {
                blocks_receive(self, peer, make_block_range(peer, 1));
            } else if (peer_node != node && peer == get_node_leader(nodes, peer_node, root)) {
                blocks_receive(self, peer, get_node_blocks(self, peer_node, 1));
            }
        }
        blocks_copy_own(self);
    }
}
