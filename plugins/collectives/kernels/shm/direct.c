/* One copy for each block, made by the kernel between two private buffers; the slots carry only
 * addresses. A call does not return until all users of its published buffer have replied.
 *
 * With a root, the other ranks make the copies, so that its buffer fills or drains at the speed of
 * many cores. They contend for a lock on the root's page tables, though, so the root, which would
 * otherwise idle, serves the first few itself. Without a root, the receivers read. */
#include "copy.h"
#include "plan.h"

static void copy_own_block(const plan *self, bool streaming) {
    const int32_t own_rank = self->group->rank;
    const uint8_t *from = self->input + plan_get_input_offset(self, own_rank);
    if (self->receives && plan_get_destination(self, own_rank) != from) {
        copy_out(plan_get_destination(self, own_rank), from, self->args.counts[own_rank],
                 streaming);
    }
}

static void read_from(const plan *self, int32_t source, uint64_t round) {
    const node_group *group = self->group;
    uint8_t *input = group_wait_for_address(group, source, round);
    group_copy_remote(group, source, false, plan_get_destination(self, source),
                      input + plan_get_input_offset(self, group->rank), self->args.counts[source]);
}

/* `offset` is the block's in the output of `receiver`. */
static void write_to(const plan *self, int32_t receiver, int64_t offset, uint64_t round) {
    const node_group *group = self->group;
    uint8_t *output = group_wait_for_address(group, receiver, round);
    group_copy_remote(group, receiver, true,
                      (void *)(self->input + plan_get_input_offset(self, receiver)),
                      output + offset, self->args.counts[group->rank]);
}

/* The part of a rank that publishes its buffer to all: a root, or any rank where there is none. */
static void publish_buffer_to_all(const plan *self, uint64_t round) {
    const node_group *group = self->group;
    const int32_t operation = self->args.operation;
    const bool rooted = operation == ASSAY_GATHER || operation == ASSAY_SCATTER;
    const bool streaming = should_stream_output(self, self->max_block_bytes);
    group_publish_address(group, round, operation == ASSAY_GATHER ? self->output : self->input);
    copy_own_block(self, streaming);
    for (int32_t step = 1; step <= (rooted ? self->root_served_count : group->count - 1); step++) {
        const int32_t peer = (group->rank + step) % group->count;
        if (operation == ASSAY_GATHER) {
            group_wait_for_flags(group, peer, peer + 1, round, ANSWERED);
            copy_out(plan_get_destination(self, peer), group_get_slot(group, peer, round),
                     self->args.counts[peer], streaming);
        } else if (rooted) {
            write_to(self, peer, 0, round);
        } else {
            read_from(self, peer, round);
        }
    }
    copy_fence();
    group_set_flag(group, round, ANSWERED);
    group_wait_for_flags(group, 0, group->count, round, ANSWERED);
}

static bool is_served(const plan *self) {
    const node_group *group = self->group;
    return (group->rank - self->args.root + group->count) % group->count <= self->root_served_count;
}

/* A sender that the root serves uses its slot, from which the root copies faster than the kernel.
 */
static void send_to_root(const plan *self, uint64_t round) {
    const node_group *group = self->group;
    const int64_t bytes = self->args.counts[group->rank];
    if (is_served(self)) {
        uint8_t *slot =
            memcpy(group_get_slot(group, group->rank, round), self->input, (size_t)bytes);
        demote_lines(slot, self->demotes ? bytes : 0);
    } else {
        write_to(self, self->args.root, self->args.displacements[group->rank], round);
    }
    group_set_flag(group, round, ANSWERED);
}

static void receive_from_root(const plan *self, uint64_t round) {
    const node_group *group = self->group;
    const int32_t root = self->args.root;
    if (!is_served(self)) {
        read_from(self, root, round);
        group_set_flag(group, round, ANSWERED);
        return;
    }
    group_publish_address(group, round, self->output);
    group_set_flag(group, round, ANSWERED);
    group_wait_for_flags(group, root, root + 1, round, ANSWERED);
}

void run_direct(const plan *self) {
    node_group *group = self->group;
    const uint64_t round = ++group->round;
    const bool is_root = group->rank == self->args.root;
    group_acquire_slot(group, round);
    if (self->args.operation == ASSAY_GATHER && !is_root) {
        send_to_root(self, round);
    } else if (self->args.operation == ASSAY_SCATTER && !is_root) {
        receive_from_root(self, round);
    } else {
        publish_buffer_to_all(self, round);
    }
    group_finish_round(group, round);
}
