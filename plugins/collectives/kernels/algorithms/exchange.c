/* gatherv, scatterv and alltoallv. */
#include "algorithms.h"
#include "blocks.h"
#include "pieces.h"
#include "tree.h"

static void exchange_directly(schedule *self, bool is_stepwise) {
    const assay_collective *args = self->args;
    const int32_t own_rank = self->rank;
    const bool is_overwritten = args->in_place && args->operation == ASSAY_ALLTOALLV;
    address input = self->input;
    if (is_overwritten) {
        input = schedule_reserve_scratch(self, args->extent);
        for (int32_t peer = 0; peer < self->ranks; peer++) {
            const int64_t offset = args->send_displacements[peer];
            schedule_copy(self, input + offset, self->input + offset,
                          peer == own_rank ? 0 : args->send_counts[peer]);
        }
    }
    for (int32_t step = 1; step < self->ranks; step++) {
        const int32_t to = schedule_wrap_rank(self, own_rank + step);
        const int32_t from = schedule_wrap_rank(self, own_rank - step);
        schedule_receive(self, from, RECEIVE_BUFFER + args->receive_displacements[from],
                         args->receive_counts[from]);
        schedule_send(self, to, input + args->send_displacements[to], args->send_counts[to]);
        if (is_stepwise) {
            schedule_wait(self);
        }
    }
    schedule_copy(self, RECEIVE_BUFFER + args->receive_displacements[own_rank],
                  self->input + args->send_displacements[own_rank], args->send_counts[own_rank]);
}

void exchange_all_at_once(schedule *self) {
    exchange_directly(self, false);
}

void exchange_shifted(schedule *self) {
    exchange_directly(self, true);
}

/* The bytes in the blocks at `count` positions of the tree, from `first` on. */
static int64_t sum_block_bytes(const schedule *self, int32_t first, int32_t count) {
    int64_t bytes = 0;
    for (int32_t position = first; position < first + count; position++) {
        bytes += self->args->counts[get_absolute_rank(self, position)];
    }
    return bytes;
}

void gatherv_binomial(schedule *self) {
    const int32_t position = get_relative_rank(self);
    const int32_t size = get_subtree_size(position, self->ranks);
    const int64_t bytes = sum_block_bytes(self, position, size);
    const bool is_inner = position > 0 && size > 1;
    const address packed = is_inner ? schedule_reserve_scratch(self, bytes) : self->input;
    for (int32_t step = 1; step < size; step *= 2) {
        const int32_t child = get_absolute_rank(self, position + step);
        const int32_t child_size = get_subtree_size(position + step, self->ranks);
        if (position == 0) {
            blocks_receive(self, child, make_block_range(child, child_size));
        } else {
            schedule_receive(self, child, packed + sum_block_bytes(self, position, step),
                             sum_block_bytes(self, position + step, child_size));
        }
    }
    schedule_copy(self, position == 0 ? get_block_address(self, self->rank) : packed, self->input,
                  self->args->counts[self->rank]);
    if (position > 0) {
        schedule_wait(self);
        schedule_send(self, get_absolute_rank(self, get_tree_parent(position)), packed, bytes);
    }
}

/* Returns the root's blocks for the subtree at `first`, which are packed if there are several. */
static address pack_subtree(schedule *self, int32_t first) {
    const assay_collective *args = self->args;
    const int32_t size = get_subtree_size(first, self->ranks);
    if (size == 1) {
        return self->input + args->displacements[get_absolute_rank(self, first)];
    }
    const address packed = schedule_reserve_scratch(self, sum_block_bytes(self, first, size));
    address next = packed;
    for (int32_t position = first; position < first + size; position++) {
        const int32_t rank = get_absolute_rank(self, position);
        schedule_copy(self, next, self->input + args->displacements[rank], args->counts[rank]);
        next += args->counts[rank];
    }
    return packed;
}

void scatterv_binomial(schedule *self) {
    const assay_collective *args = self->args;
    const int32_t position = get_relative_rank(self);
    const int32_t size = get_subtree_size(position, self->ranks);
    address own_block = self->input + args->displacements[self->rank];
    if (position > 0) {
        const int64_t bytes = sum_block_bytes(self, position, size);
        own_block = size > 1 ? schedule_reserve_scratch(self, bytes) : RECEIVE_BUFFER;
        schedule_receive(self, get_absolute_rank(self, get_tree_parent(position)), own_block,
                         bytes);
        schedule_wait(self);
    }
    for (int32_t step = get_last_child_distance(position, self->ranks); step > 0; step /= 2) {
        const int32_t child = position + step;
        const address packed = position == 0 ? pack_subtree(self, child)
                                             : own_block + sum_block_bytes(self, position, step);
        schedule_send(self, get_absolute_rank(self, child), packed,
                      sum_block_bytes(self, child, get_subtree_size(child, self->ranks)));
    }
    schedule_copy(self, RECEIVE_BUFFER, own_block, args->receive_counts[args->root]);
}
