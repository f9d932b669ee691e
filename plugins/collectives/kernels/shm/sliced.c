/* reduce and allreduce with the arithmetic distributed. Every rank posts a chunk except its own
 * slice; it fills that gap with the reduction of all slices; receivers collect the results. So a
 * rank's work does not grow with the number of ranks. The three stages work on three successive
 * chunks. */
#include "copy.h"
#include "plan.h"

typedef struct byte_range {
    int64_t start; /* Within the chunk. */
    int64_t bytes;
} byte_range;

static int64_t get_chunk_bytes(const plan *self, int64_t offset) {
    return clamp_length(self->max_block_bytes, offset, self->chunk);
}

static byte_range get_slice(const plan *self, int32_t rank, int64_t offset) {
    const int64_t bytes = get_chunk_bytes(self, offset);
    const int64_t start = get_minimum(rank * self->slice, bytes);
    return (byte_range){start, get_minimum(self->slice, bytes - start)};
}

static void post_chunk(const plan *self, uint64_t round, int64_t offset) {
    node_group *group = self->group;
    uint8_t *payload = group_get_slot(group, group->rank, round);
    const byte_range own = get_slice(self, group->rank, offset);
    const int64_t after = own.start + own.bytes;
    group_acquire_slot(group, round);

    memcpy(payload, self->input + offset, (size_t)own.start);
    memcpy(payload + after, self->input + offset + after,
           (size_t)(get_chunk_bytes(self, offset) - after));
    __builtin_prefetch(self->input + offset + own.start);
    group_set_flag(group, round, POSTED);
}

static void reduce_slice(const plan *self, uint64_t round, int64_t offset) {
    node_group *group = self->group;
    const byte_range own = get_slice(self, group->rank, offset);
    if (own.bytes == 0) {
        return;
    }
    for (int32_t rank = 0; rank < group->count; rank++) {
        group->arrays[rank] = group_get_slot(group, rank, round) + own.start;
    }
    group->arrays[group->rank] = self->input + offset + own.start;
    group_wait_for_flags(group, 0, group->count, round, POSTED);
    self->combine(group_get_slot(group, group->rank, round) + own.start, group->arrays,
                  group->count, own.bytes);
    group_set_flag(group, round, ANSWERED);
}

static void collect_chunk(const plan *self, uint64_t round, int64_t offset, bool streaming) {
    const node_group *group = self->group;
    const int32_t owners =
        (int32_t)((get_chunk_bytes(self, offset) + self->slice - 1) / self->slice);
    int32_t owner = group->rank < owners ? group->rank : 0;
    group_wait_for_flags(group, 0, owners, round, ANSWERED);
    for (int32_t remaining = owners; remaining > 0; remaining--) {
        const byte_range slice = get_slice(self, owner, offset);
        copy_out(self->output + offset + slice.start,
                 group_get_slot(group, owner, round) + slice.start, slice.bytes, streaming);
        owner = owner + 1 < owners ? owner + 1 : 0;
    }
}

void run_sliced(const plan *self) {
    node_group *group = self->group;
    const uint64_t first = group->round + 1;
    const bool streaming = should_stream_output(self, self->slice);
    group->round += (uint64_t)self->rounds;
    for (int64_t step = 0; step < self->rounds + 2; step++) {
        const uint64_t round = first + (uint64_t)step;
        if (step < self->rounds) {
            post_chunk(self, round, step * self->chunk);
        }
        if (step == 0) {
            prefetch_output(self, streaming);
            wait_for_loads(); /* Polls would take the flags' lines from ranks that are still
                               * posting.
                               */
        }
        if (step >= 1 && step <= self->rounds) {
            reduce_slice(self, round - 1, (step - 1) * self->chunk);
        }
        if (step >= 2) {
            if (self->receives) {
                collect_chunk(self, round - 2, (step - 2) * self->chunk, streaming);
            }
            group_finish_round(group, round - 2);
        }
    }
    if (streaming) {
        copy_fence();
    }
    group_prefetch_next_slot(group, self->payload);
}
