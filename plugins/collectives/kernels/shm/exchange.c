#include "exchange.h"

#include "collectives/kernels/transport.h"
#include "plan.h"

/* The sender's slot is divided among its receivers, of which a gatherv has one. */
static int64_t count_pieces(const exchange *self) {
    return self->args->operation == ASSAY_GATHERV ? 1 : self->group->count;
}

static uint8_t *get_piece(const exchange *self, int32_t sender, int32_t receiver, uint64_t round) {
    return group_get_payload(self->group, sender, round, self->payload) +
           (count_pieces(self) > 1 ? receiver * self->chunk : 0);
}

static uint8_t *get_input_block(const exchange *self, int32_t peer) {
    return (uint8_t *)self->input + self->args->send_displacements[peer];
}

static uint8_t *get_output_block(const exchange *self, int32_t peer) {
    return (uint8_t *)self->args->receive + self->args->receive_displacements[peer];
}

void exchange_plan(exchange *self, bool allows_cma) {
    const assay_collective *args = self->args;
    const bool is_alltoallv = args->operation == ASSAY_ALLTOALLV;
    const int64_t max_chunk =
        get_minimum(CHUNK, SLOT_BYTES / count_pieces(self) / LINE_BYTES * LINE_BYTES);
    self->members = get_node_members(self->nodes, self->nodes->node_of[self->rank]);
    self->input = assay_collective_input(args, self->rank);
    self->is_direct = allows_cma && self->group->has_cma && !(is_alltoallv && args->in_place) &&
                      args->max_block_bytes >= (is_alltoallv ? DIRECT_ALLTOALL : DIRECT_ROOTED);
    self->chunk = get_minimum(args->max_block_bytes, max_chunk);
    self->rounds = (args->max_block_bytes + max_chunk - 1) / max_chunk;
    self->payload = self->chunk * count_pieces(self);
    self->max_send_bytes = 0;
    for (int32_t index = 0; index < self->group->count; index++) {
        const int64_t bytes = args->send_counts[self->members[index]];
        if (index != self->group->rank && bytes > self->max_send_bytes) {
            self->max_send_bytes = bytes;
        }
    }
}

static void copy_own_block(const exchange *self) {
    const int64_t bytes = self->args->send_counts[self->rank];
    if (bytes > 0 && !self->args->in_place) {
        memcpy(get_output_block(self, self->rank), get_input_block(self, self->rank),
               (size_t)bytes);
    }
}

static void post_chunks(const exchange *self, uint64_t round, int64_t offset) {
    node_group *group = self->group;
    if (offset >= self->max_send_bytes) {
        return;
    }
    group_acquire_slot(group, round);
    for (int32_t index = 0; index < group->count; index++) {
        const int32_t peer = self->members[index];
        const int64_t bytes = clamp_length(self->args->send_counts[peer], offset, self->chunk);
        if (bytes > 0 && index != group->rank) {
            memcpy(get_piece(self, group->rank, index, round), get_input_block(self, peer) + offset,
                   (size_t)bytes);
        }
    }
    group_set_flag(group, round, POSTED);
}

static void collect_chunks(const exchange *self, uint64_t round, int64_t offset) {
    const node_group *group = self->group;
    for (int32_t step = 1; step < group->count; step++) {
        const int32_t index = (group->rank + step) % group->count;
        const int32_t peer = self->members[index];
        const int64_t bytes = clamp_length(self->args->receive_counts[peer], offset, self->chunk);
        if (bytes > 0) {
            group_wait_for_flags(group, index, index + 1, round, POSTED);
            memcpy(get_output_block(self, peer) + offset,
                   get_piece(self, index, group->rank, round), (size_t)bytes);
        }
    }
    group_finish_round(group, round);
}

/* A chunk is posted before the same range of `receive` is written, so this works in place. */
static void run_staged_exchange(const exchange *self) {
    const uint64_t first_round = self->group->round + 1;
    self->group->round += (uint64_t)self->rounds;
    post_chunks(self, first_round, 0);
    copy_own_block(self);
    for (int64_t step = 0; step < self->rounds; step++) {
        post_chunks(self, first_round + (uint64_t)step + 1, (step + 1) * self->chunk);
        collect_chunks(self, first_round + (uint64_t)step, step * self->chunk);
    }
}

/* Each rank publishes the addresses of its blocks for the receivers to read. In a gatherv the root
 * publishes its output for the senders to write, so that many cores copy. */
static void run_direct_exchange(const exchange *self) {
    const assay_collective *args = self->args;
    node_group *group = self->group;
    const uint64_t round = ++group->round;
    const bool writes = args->operation == ASSAY_GATHERV;
    const int64_t *published_counts = writes ? args->receive_counts : args->send_counts;
    const int64_t *copied_counts = writes ? args->send_counts : args->receive_counts;
    uint8_t **addresses = (uint8_t **)group_get_slot(group, group->rank, round);
    group_acquire_slot(group, round);
    for (int32_t index = 0; index < group->count; index++) {
        const int32_t peer = self->members[index];
        if (published_counts[peer] > 0) {
            addresses[index] = writes ? get_output_block(self, peer) : get_input_block(self, peer);
        }
    }
    group_set_flag(group, round, POSTED);
    copy_own_block(self);
    for (int32_t step = 1; step < group->count; step++) {
        const int32_t index = (group->rank + step) % group->count;
        const int32_t peer = self->members[index];
        if (copied_counts[peer] > 0) {
            group_wait_for_flags(group, index, index + 1, round, POSTED);
            group_copy_remote(group, index, writes,
                              writes ? get_input_block(self, peer) : get_output_block(self, peer),
                              ((uint8_t **)group_get_slot(group, index, round))[group->rank],
                              copied_counts[peer]);
        }
    }
    group_set_flag(group, round, ANSWERED);
    for (int32_t index = 0; index < group->count; index++) {
        if (published_counts[self->members[index]] > 0) {
            group_wait_for_flags(group, index, index + 1, round, ANSWERED);
        }
    }
    group_finish_round(group, round);
}

static int start_remote_transfers(const exchange *self, int *request_count) {
    const assay_collective *args = self->args;
    const node_map *nodes = self->nodes;
    const int32_t rank_count = nodes->first[nodes->count];
    for (int32_t step = 1; step < rank_count; step++) {
        const int32_t peer = (self->rank + step) % rank_count;
        if (nodes->node_of[peer] == nodes->node_of[self->rank]) {
            continue;
        }
        if (args->send_counts[peer] > 0) {
            const uint8_t *block = get_input_block(self, peer);
            if (self->input_copy != NULL) {
                block = memcpy(self->input_copy + args->send_displacements[peer], block,
                               (size_t)args->send_counts[peer]);
            }
            TRY_MPI(PMPI_Isend(block, (int)args->send_counts[peer], MPI_BYTE, peer, 0,
                               self->communicator, &self->requests[(*request_count)++]));
        }
        if (args->receive_counts[peer] > 0) {
            TRY_MPI(PMPI_Irecv(get_output_block(self, peer), (int)args->receive_counts[peer],
                               MPI_BYTE, peer, 0, self->communicator,
                               &self->requests[(*request_count)++]));
        }
    }
    return MPI_SUCCESS;
}

int exchange_run(const exchange *self) {
    int request_count = 0;
    if (self->nodes->count > 1) {
        TRY_MPI(start_remote_transfers(self, &request_count));
    }
    if (self->is_direct) {
        run_direct_exchange(self);
    } else {
        run_staged_exchange(self);
    }
    return request_count > 0 ? wait_for_requests(request_count, self->requests) : MPI_SUCCESS;
}
