/* Any collective, through the slots: each source copies a chunk of its input in, and each receiver
 * copies it out or combines it with the others. A source posts one chunk ahead of the one that it
 * collects, so a rank that is slightly late delays no other. */
#include "copy.h"
#include "plan.h"

static void post_chunk(const plan *self, uint64_t round, int64_t offset) {
    node_group *group = self->group;
    group_acquire_slot(group, round);
    uint8_t *payload = group_get_payload(group, group->rank, round, self->payload);
    if (self->has_block_per_receiver) {
        for (int32_t rank = 0; rank < group->count; rank++) {
            if (rank != group->rank) {
                memcpy(payload + rank * self->chunk,
                       self->input + plan_get_input_offset(self, rank) + offset,
                       (size_t)clamp_length(self->max_block_bytes, offset, self->chunk));
            }
        }
    } else {
        memcpy(payload, self->input + offset,
               (size_t)clamp_length(self->args.counts[group->rank], offset, self->chunk));
    }
    if (self->demotes) {
        demote_lines(payload, self->payload);
    }
    group_set_flag(group, round, POSTED);
}

/* The chunk that `source` has for this rank. */
static const uint8_t *get_source_chunk(const plan *self, int32_t source, uint64_t round,
                                       int64_t offset) {
    const node_group *group = self->group;
    if (source == group->rank) {
        return self->input + plan_get_input_offset(self, source) + offset;
    }
    return group_get_payload(group, source, round, self->payload) +
           (self->has_block_per_receiver ? group->rank * self->chunk : 0);
}

/* Each rank starts with itself and wraps around, so that they do not all read from one core at
 * once. */
static void collect_chunk(const plan *self, uint64_t round, int64_t offset, bool streaming) {
    const node_group *group = self->group;
    int32_t source = plan_is_source(self, group->rank) ? group->rank : self->first_source;
    for (int32_t remaining = self->end_source - self->first_source; remaining > 0; remaining--) {
        const uint8_t *from = get_source_chunk(self, source, round, offset);
        uint8_t *to = plan_get_destination(self, source) + offset;

        group_wait_for_flags(group, source, source + 1, round, POSTED);
        if (to != from) {
            copy_out(to, from, clamp_length(self->args.counts[source], offset, self->chunk),
                     streaming);
        }
        source = source + 1 < self->end_source ? source + 1 : self->first_source;
    }
}

/* Always in the order of the ranks, so that every rank rounds identically. */
static void reduce_chunk(const plan *self, uint64_t round, int64_t offset) {
    node_group *group = self->group;
    for (int32_t source = 0; source < group->count; source++) {
        group->arrays[source] = get_source_chunk(self, source, round, offset);
    }
    group_wait_for_flags(group, 0, group->count, round, POSTED);
    self->combine(self->output + offset, group->arrays, group->count,
                  clamp_length(self->max_block_bytes, offset, self->chunk));
}

/* A rank that polls at once takes the flags' lines from writers that are still loading their input,
 * and they must then reacquire them. So a rank with nothing to post first waits for a load of its
 * own, which it needs anyway and which takes about as long. */
static void delay_first_poll(const plan *self, uint64_t round) {
    const node_group *group = self->group;
    const bool has_input = plan_is_source(self, group->rank);
    if (self->args.counts[group->rank] > 0) {
        (void)*(const volatile uint8_t *)(has_input ? self->input : self->output);
        wait_for_loads();
    }
    if (self->payload <= INLINE_BYTES) {
        group_wait_for_flags(group, self->first_source, self->end_source, round, POSTED);
    }
}

void run_staged(const plan *self) {
    node_group *group = self->group;
    const uint64_t first = group->round + 1;
    const bool streaming = self->combine == NULL && should_stream_output(self, self->chunk);
    group->round += (uint64_t)self->rounds;
    if (self->sends) {
        post_chunk(self, first, 0);
    }
    prefetch_output(self, streaming);
    if (self->receives && !self->sends) {
        delay_first_poll(self, first);
    }
    for (int64_t step = 0; step < self->rounds; step++) {
        const uint64_t round = first + (uint64_t)step;
        if (self->sends && step + 1 < self->rounds) {
            post_chunk(self, round + 1, (step + 1) * self->chunk);
        }
        if (self->receives && self->combine != NULL) {
            reduce_chunk(self, round, step * self->chunk);
        } else if (self->receives) {
            collect_chunk(self, round, step * self->chunk, streaming);
        }
        group_finish_round(group, round);
    }
    if (streaming) {
        copy_fence();
    }
    if (self->sends) {
        group_prefetch_next_slot(group, self->payload);
    }
}
