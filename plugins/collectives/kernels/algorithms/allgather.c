/* allgather and allgatherv, without regard to nodes. */
#include "algorithms.h"
#include "blocks.h"
#include "tree.h"

/* Starts an exchange of own blocks. Sending from the input lets the local copy come later. */
static void exchange_own_block(schedule *self, int32_t to, int32_t from) {
    blocks_receive(self, from, make_block_range(from, 1));
    schedule_send(self, to, self->input, self->args->counts[self->rank]);
}

void allgather_all_at_once(schedule *self) {
    for (int32_t step = 1; step < self->ranks; step++) {
        exchange_own_block(self, schedule_wrap_rank(self, self->rank + step),
                           schedule_wrap_rank(self, self->rank - step));
    }
    blocks_copy_own(self);
}

void allgather_shifted(schedule *self) {
    blocks_copy_own(self);
    for (int32_t step = 1; step < self->ranks; step++) {
        exchange_own_block(self, schedule_wrap_rank(self, self->rank + step),
                           schedule_wrap_rank(self, self->rank - step));
        schedule_wait(self);
    }
}

void allgather_pairwise(schedule *self) {
    blocks_copy_own(self);
    for (int32_t step = 1; step < self->ranks; step++) {
        exchange_own_block(self, self->rank ^ step, self->rank ^ step);
        schedule_wait(self);
    }
}

void allgather_ring(schedule *self) {
    const int32_t own_rank = self->rank;
    blocks_copy_own(self);
    for (int32_t step = 0; step < self->ranks - 1; step++) {
        blocks_exchange(
            self, schedule_wrap_rank(self, own_rank + 1), make_block_range(own_rank - step, 1),
            schedule_wrap_rank(self, own_rank - 1), make_block_range(own_rank - step - 1, 1));
    }
}

/* Exchanges the aligned range of `held_count` blocks around `block` for the adjacent range. */
static void exchange_block_ranges(schedule *self, int32_t partner, int32_t block,
                                  int32_t held_count) {
    const int32_t first = block & -held_count;
    blocks_exchange(self, partner, make_block_range(first, held_count), partner,
                    make_block_range(first ^ held_count, held_count));
}

void allgather_recursive_doubling(schedule *self) {
    blocks_copy_own(self);
    for (int32_t held_count = 1; held_count < self->ranks; held_count *= 2) {
        exchange_block_ranges(self, self->rank ^ held_count, self->rank, held_count);
    }
}

/* Each rank first fetches the block whose number is its own with the bits reversed. What it holds
 * then stays one contiguous range, though its partners come in the opposite order. */
void allgather_distance_halving(schedule *self) {
    int32_t reversed_rank = 0;
    for (int32_t bit = 1; bit < self->ranks; bit *= 2) {
        reversed_rank = 2 * reversed_rank + ((self->rank & bit) != 0);
    }
    if (reversed_rank == self->rank) {
        blocks_copy_own(self);
    } else {
        exchange_own_block(self, reversed_rank, reversed_rank);
        schedule_wait(self);
    }
    for (int32_t held_count = 1; held_count < self->ranks; held_count *= 2) {
        exchange_block_ranges(self, self->rank ^ (self->ranks / (2 * held_count)), reversed_rank,
                              held_count);
    }
}

/* Blocks go straight to their final offsets, so there is no rotation at the end. */
void allgather_bruck(schedule *self) {
    const int32_t own_rank = self->rank;
    blocks_copy_own(self);
    for (int32_t held_count = 1; held_count < self->ranks; held_count *= 2) {
        const int32_t count =
            held_count < self->ranks - held_count ? held_count : self->ranks - held_count;
        blocks_exchange(self, schedule_wrap_rank(self, own_rank - held_count),
                        make_block_range(own_rank, count),
                        schedule_wrap_rank(self, own_rank + held_count),
                        make_block_range(own_rank + held_count, count));
    }
}

/* After an exchange within pairs of ranks, each step forwards the last pair of blocks received.
 * They come from alternate sides, at increasing distances. */
void allgather_neighbor(schedule *self) {
    const int32_t own_rank = self->rank;
    const int32_t own_pair = own_rank & ~1;
    int32_t latest = own_pair;
    int32_t side = own_rank == own_pair ? -1 : 1;
    blocks_copy_own(self);
    exchange_own_block(self, own_rank ^ 1, own_rank ^ 1);
    schedule_wait(self);
    for (int32_t step = 1; step < self->ranks / 2; step++, side = -side) {
        const int32_t neighbor = schedule_wrap_rank(self, own_rank + side);
        const int32_t arriving = own_pair + side * 2 * ((step + 1) / 2);
        blocks_exchange(self, neighbor, make_block_range(latest, 2), neighbor,
                        make_block_range(arriving, 2));
        latest = arriving;
    }
}

void allgather_gather_bcast(schedule *self) {
    const int32_t own_rank = self->rank;
    blocks_copy_own(self);
    for (int32_t step = 1; step < get_subtree_size(own_rank, self->ranks); step *= 2) {
        blocks_receive(
            self, own_rank + step,
            make_block_range(own_rank + step, get_subtree_size(own_rank + step, self->ranks)));
    }
    schedule_wait(self);
    if (own_rank > 0) {
        blocks_send(self, get_tree_parent(own_rank),
                    make_block_range(own_rank, get_subtree_size(own_rank, self->ranks)));
        schedule_wait(self);
    }
    blocks_broadcast(self, NULL, self->ranks, own_rank, make_block_range(0, self->ranks));
}

/* The length of the next axis of a mesh: as near to a square or a cube as the factors allow. */
static int32_t choose_axis_length(int32_t ranks, int32_t axes) {
    int32_t best = ranks;
    for (int32_t side = 2; axes > 1 && side * side * (axes == 3 ? side : 1) <= ranks; side++) {
        if (ranks % side == 0 && count_prime_factors(ranks / side) >= axes - 1) {
            best = side;
        }
    }
    return best;
}

static void record_mesh(schedule *self, int32_t axes) {
    const int32_t own_rank = self->rank;
    blocks_copy_own(self);
    for (int32_t held_count = 1; axes > 0; axes--) {
        const int32_t side = choose_axis_length(self->ranks / held_count, axes);
        const int32_t position = own_rank / held_count % side;
        for (int32_t step = 1; step < side; step++) {
            const int32_t peer = own_rank + ((position + step) % side - position) * held_count;
            blocks_receive(self, peer,
                           make_block_range(peer / held_count * held_count, held_count));
            blocks_send(self, peer,
                        make_block_range(own_rank / held_count * held_count, held_count));
        }
        schedule_wait(self);
        held_count *= side;
    }
}

void allgather_mesh_2d(schedule *self) {
    record_mesh(self, 2);
}

void allgather_mesh_3d(schedule *self) {
    record_mesh(self, 3);
}
