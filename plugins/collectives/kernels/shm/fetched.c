/* A long bcast or allreduce, with the reads distributed over the ranks. In each round every rank
 * has the kernel fetch one piece straight from the inputs, and posts that piece or its reduction;
 * receivers collect the pieces. So a bcast does not wait for the root's core, and an allreduce
 * posts only results. */
#include "copy.h"
#include "plan.h"

static void fetch_input(const plan *self, int32_t source, void *to, int64_t offset, int64_t bytes) {
    group_copy_remote(self->group, source, false, to,
                      (uint8_t *)self->group->arrays[source] + offset, bytes);
}

/* Each rank starts with its neighbour, so that they do not contend for one process's page tables.
 */
static void fetch_and_reduce(const plan *self, void *to, int64_t offset, int64_t bytes) {
    node_group *group = self->group;
    const void *pair[2] = {self->input + offset, group->incoming};
    for (int32_t step = 1; step < group->count; step++) {
        fetch_input(self, (group->rank + step) % group->count, group->incoming, offset, bytes);
        self->combine(step == group->count - 1 ? to : group->partial, pair, 2, bytes);
        pair[0] = group->partial;
    }
}

static int64_t get_piece_offset(const plan *self, int64_t step, int32_t rank) {
    return get_minimum((step * self->group->count + rank) * self->chunk, self->max_block_bytes);
}

static void post_chunk(const plan *self, uint64_t round, int64_t step) {
    node_group *group = self->group;
    const int64_t offset = get_piece_offset(self, step, group->rank);
    const int64_t bytes = clamp_length(self->max_block_bytes, offset, self->chunk);
    uint8_t *to = group_get_slot(group, group->rank, round);
    group_acquire_slot(group, round);
    if (self->combine != NULL) {
        fetch_and_reduce(self, to, offset, bytes);
    } else if (self->sends) {
        memcpy(to, self->input + offset, (size_t)bytes);
    } else {
        fetch_input(self, self->args.root, to, offset, bytes);
    }
    group_set_flag(group, round, POSTED);
}

/* A rank without output waits too: after the last round, no rank reads its input any more. */
static void collect_chunk(const plan *self, uint64_t round, int64_t step, bool streaming) {
    const node_group *group = self->group;
    for (int32_t index = 0; index < group->count; index++) {
        const int32_t owner = (group->rank + index) % group->count;
        const int64_t offset = get_piece_offset(self, step, owner);
        group_wait_for_flags(group, owner, owner + 1, round, POSTED);
        if (self->receives) {
            copy_out(self->output + offset, group_get_slot(group, owner, round),
                     clamp_length(self->max_block_bytes, offset, self->chunk), streaming);
        }
    }
    group_finish_round(group, round);
}

static void exchange_addresses(const plan *self, uint64_t round) {
    node_group *group = self->group;
    group_acquire_slot(group, round);
    group_publish_address(group, round, self->input);
    for (int32_t source = self->first_source; source < self->end_source; source++) {
        group->arrays[source] = group_wait_for_address(group, source, round);
    }
    group_finish_round(group, round);
}

void run_fetched(const plan *self) {
    node_group *group = self->group;
    const uint64_t address_round = group->round + 1;
    group->round = address_round + (uint64_t)self->rounds;
    exchange_addresses(self, address_round);
    const bool streaming = should_stream_output(self, self->chunk);
    for (int64_t step = 0; step <= self->rounds; step++) {
        if (step < self->rounds) {
            post_chunk(self, address_round + 1 + (uint64_t)step, step);
        }
        if (step > 0) {
            collect_chunk(self, address_round + (uint64_t)step, step - 1, streaming);
        }
    }
    copy_fence();
}
