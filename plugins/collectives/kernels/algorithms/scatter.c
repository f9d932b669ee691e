/* scatter and bcast. */
#include "algorithms.h"
#include "pieces.h"
#include "tree.h"

static void copy_root_block(schedule *self) {
    const assay_collective *args = self->args;
    if (!args->in_place) {
        schedule_copy(self, RECEIVE_BUFFER, SEND_BUFFER + args->displacements[args->root],
                      args->bytes);
    }
}

void scatter_linear(schedule *self) {
    const assay_collective *args = self->args;
    if (get_relative_rank(self) > 0) {
        schedule_receive(self, args->root, RECEIVE_BUFFER, args->bytes);
        return;
    }
    for (int32_t position = 1; position < self->ranks; position++) {
        const int32_t peer = get_absolute_rank(self, position);
        schedule_send(self, peer, SEND_BUFFER + args->displacements[peer], args->bytes);
    }
    copy_root_block(self);
}

/* The root's blocks from `first` on, joined in scratch memory if they wrap around. */
static address pack_root_blocks(schedule *self, int32_t first, int64_t bytes) {
    const int64_t start = self->args->displacements[first];
    const int64_t before_end = self->args->extent - start;
    if (bytes <= before_end) {
        return SEND_BUFFER + start;
    }
    const address joined = schedule_reserve_scratch(self, bytes);
    schedule_copy(self, joined, SEND_BUFFER + start, before_end);
    schedule_copy(self, joined + before_end, SEND_BUFFER, bytes - before_end);
    return joined;
}

void scatter_binomial(schedule *self) {
    const int64_t bytes = self->args->bytes;
    const int32_t position = get_relative_rank(self);
    const int32_t size = get_subtree_size(position, self->ranks);
    const address subtree_blocks =
        position > 0 && size > 1 ? schedule_reserve_scratch(self, size * bytes) : RECEIVE_BUFFER;
    if (position > 0) {
        schedule_receive(self, get_absolute_rank(self, get_tree_parent(position)), subtree_blocks,
                         size * bytes);
        schedule_wait(self);
    }
    for (int32_t step = get_last_child_distance(position, self->ranks); step > 0; step /= 2) {
        const int32_t child = get_absolute_rank(self, position + step);
        const int64_t portion = get_subtree_size(position + step, self->ranks) * bytes;
        schedule_send(self, child,
                      position > 0 ? subtree_blocks + step * bytes
                                   : pack_root_blocks(self, child, portion),
                      portion);
    }
    if (position > 0) {
        schedule_copy(self, RECEIVE_BUFFER, subtree_blocks, bytes);
    } else {
        copy_root_block(self);
    }
}

/* What a position gets from its parent: everything, or the pieces of its subtree. */
static byte_range get_subtree_range(const schedule *self, int32_t position, bool sends_everything) {
    const partition vector = {self->args->bytes, self->ranks};
    return sends_everything
               ? (byte_range){0, vector.bytes}
               : get_piece_range(self, vector, position, get_subtree_size(position, self->ranks));
}

/* Returns this rank's buffer. */
static address send_down_tree(schedule *self, bool sends_everything) {
    const int32_t position = get_relative_rank(self);
    const address buffer = position > 0 ? RECEIVE_BUFFER : SEND_BUFFER;
    if (position > 0) {
        const byte_range portion = get_subtree_range(self, position, sends_everything);
        schedule_receive(self, get_absolute_rank(self, get_tree_parent(position)),
                         buffer + portion.offset, portion.bytes);
        schedule_wait(self);
    }
    for (int32_t step = get_last_child_distance(position, self->ranks); step > 0; step /= 2) {
        const byte_range portion = get_subtree_range(self, position + step, sends_everything);
        schedule_send(self, get_absolute_rank(self, position + step), buffer + portion.offset,
                      portion.bytes);
    }
    schedule_wait(self);
    return buffer;
}

void bcast_binomial(schedule *self) {
    (void)send_down_tree(self, true);
}

void bcast_scatter_allgather(schedule *self) {
    allgather_pieces_by_ring(self, send_down_tree(self, false), true);
}
