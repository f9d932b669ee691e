#include "blocks.h"

#include "tree.h"

static int32_t get_block_rank(const schedule *self, block_set blocks, int32_t index) {
    const int32_t position = schedule_wrap_rank(self, blocks.first + index);
    return blocks.names != NULL ? blocks.names[position] : position;
}

block_set get_node_blocks(const schedule *self, int32_t first, int32_t count) {
    const node_map *nodes = self->nodes;
    const int32_t start = (first % nodes->count + nodes->count) % nodes->count;
    block_set blocks = {nodes->first[start], 0, nodes->members};
    for (int32_t node = start; node < start + count; node++) {
        blocks.count += get_node_size(nodes, node % nodes->count);
    }
    return blocks;
}

void blocks_copy_own(schedule *self) {
    schedule_copy(self, get_block_address(self, self->rank), self->input,
                  self->args->counts[self->rank]);
}

/* The address of the set's message: in the buffer itself, or else in new scratch memory. */
static address locate_message(schedule *self, block_set blocks, int64_t *bytes) {
    address start = RECEIVE_BUFFER;
    bool is_contiguous = true;
    *bytes = 0;
    for (int32_t index = 0; index < blocks.count; index++) {
        const int32_t rank = get_block_rank(self, blocks, index);
        if (*bytes == 0) {
            start = get_block_address(self, rank);
        }
        is_contiguous &=
            self->args->counts[rank] == 0 || get_block_address(self, rank) == start + *bytes;
        *bytes += self->args->counts[rank];
    }
    return is_contiguous ? start : schedule_reserve_scratch(self, *bytes);
}

/* Packs the set now, or unpacks it after the next wait. A block that is in place is not copied. */
static address pack_blocks(schedule *self, block_set blocks, bool arriving, int64_t *bytes) {
    const address message = locate_message(self, blocks, bytes);
    address next = message;
    for (int32_t index = 0; index < blocks.count; index++) {
        const int32_t rank = get_block_rank(self, blocks, index);
        const int64_t count = self->args->counts[rank];
        if (arriving) {
            schedule_copy_after_wait(self, get_block_address(self, rank), next, count);
        } else {
            schedule_copy(self, next, get_block_address(self, rank), count);
        }
        next += count;
    }
    return message;
}

void blocks_send(schedule *self, int32_t peer, block_set blocks) {
    int64_t bytes = 0;
    const address message = pack_blocks(self, blocks, false, &bytes);
    schedule_send(self, peer, message, bytes);
}

void blocks_receive(schedule *self, int32_t peer, block_set blocks) {
    int64_t bytes = 0;
    const address message = pack_blocks(self, blocks, true, &bytes);
    schedule_receive(self, peer, message, bytes);
}

void blocks_exchange(schedule *self, int32_t to, block_set sent, int32_t from, block_set received) {
    blocks_receive(self, from, received);
    blocks_send(self, to, sent);
    schedule_wait(self);
}

void blocks_broadcast(schedule *self, const int32_t *members, int32_t count, int32_t position,
                      block_set blocks) {
    int64_t bytes = 0;
    const address message = pack_blocks(self, blocks, position > 0, &bytes);
    if (position > 0) {
        const int32_t parent = get_tree_parent(position);
        schedule_receive(self, members != NULL ? members[parent] : parent, message, bytes);
        schedule_wait(self);
    }
    for (int32_t step = get_last_child_distance(position, count); step > 0; step /= 2) {
        schedule_send(self, members != NULL ? members[position + step] : position + step, message,
                      bytes);
    }
    schedule_wait(self);
}
