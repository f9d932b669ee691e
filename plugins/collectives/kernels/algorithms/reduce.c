/* reduce, allreduce and reduce_scatter. The input is never copied first: the first combination
 * reads it, and later ones read the accumulator. */
#include "algorithms.h"
#include "pieces.h"
#include "tree.h"

/* A rank's partial result over a vector of the case's extent. */
typedef struct reduction_state {
    address latest; /* The input, until something has been added to it; then `accumulator`. */
    address accumulator;
    address incoming;
    int32_t position;
} reduction_state;

/* `max_message_bytes` is the largest message that this rank reduces. */
static reduction_state begin_reduction(schedule *self, bool in_output, int64_t max_message_bytes) {
    const address accumulator =
        in_output ? RECEIVE_BUFFER : schedule_reserve_scratch(self, self->args->extent);
    return (reduction_state){self->input, accumulator,
                             schedule_reserve_scratch(self, max_message_bytes),
                             get_relative_rank(self)};
}

/* Receives part of another position's vector, waits for all transfers, and adds it. The lower
 * position's operand comes first, so that two partners get the same bits from signed zeros and
 * NaNs. */
static void receive_and_reduce(schedule *self, reduction_state *own, int32_t position,
                               byte_range part) {
    schedule_receive(self, get_absolute_rank(self, position), own->incoming, part.bytes);
    schedule_wait(self);
    const address operands[2] = {own->latest + part.offset, own->incoming};
    const bool is_higher = own->position > position;
    schedule_combine(self, own->accumulator + part.offset, operands[is_higher],
                     operands[!is_higher], part.bytes);
    own->latest = own->accumulator;
}

static void send_range(schedule *self, const reduction_state *own, int32_t position,
                       byte_range part) {
    schedule_send(self, get_absolute_rank(self, position), own->latest + part.offset, part.bytes);
}

static void receive_result(schedule *self, const reduction_state *own, int32_t position,
                           byte_range part) {
    schedule_receive(self, get_absolute_rank(self, position), own->accumulator + part.offset,
                     part.bytes);
}

static byte_range get_full_range(const schedule *self) {
    return (byte_range){0, self->args->extent};
}

/* A single rank has reduced nothing, so its input is the result. */
static void copy_result_to_output(schedule *self, const reduction_state *own) {
    schedule_copy(self, RECEIVE_BUFFER, own->latest, self->args->bytes);
}

/* Positions beyond the greatest power of two send their vector to one below it. Returns whether
 * this rank remains active. */
static bool reduce_to_power_of_two(schedule *self, reduction_state *own) {
    const int32_t active_count = floor_to_power_of_two(self->ranks);
    if (own->position >= active_count) {
        send_range(self, own, own->position - active_count, get_full_range(self));
        schedule_wait(self);
    } else if (own->position + active_count < self->ranks) {
        receive_and_reduce(self, own, own->position + active_count, get_full_range(self));
    }
    return own->position < active_count;
}

/* Returns the result to the positions beyond the greatest power of two. */
static void send_result_to_extra_ranks(schedule *self, const reduction_state *own) {
    const int32_t active_count = floor_to_power_of_two(self->ranks);
    if (own->position >= active_count) {
        receive_result(self, own, own->position - active_count, get_full_range(self));
        return;
    }
    if (own->position + active_count < self->ranks) {
        send_range(self, own, own->position + active_count, get_full_range(self));
    }
    copy_result_to_output(self, own);
}

/* The aligned range of `count` pieces around `position`, with one piece per active rank. */
static byte_range get_aligned_range(const schedule *self, int32_t position, int32_t count) {
    const partition vector = {self->args->extent, floor_to_power_of_two(self->ranks)};
    return get_piece_range(self, vector, position & -count, count);
}

/* Leaves each active rank with the reduction of its own piece. */
static void reduce_by_halving(schedule *self, reduction_state *own) {
    for (int32_t half = floor_to_power_of_two(self->ranks) / 2; half > 0; half /= 2) {
        send_range(self, own, own->position ^ half,
                   get_aligned_range(self, own->position ^ half, half));
        receive_and_reduce(self, own, own->position ^ half,
                           get_aligned_range(self, own->position, half));
    }
}

/* Piece p starts at rank p + 1 and is reduced with each rank's input. The result goes to `result`.
 */
static void reduce_around_ring(schedule *self, address result) {
    const partition vector = {self->args->extent, self->ranks};
    const int32_t own_rank = self->rank;
    const int64_t max_message_bytes = get_piece_range(self, vector, self->ranks - 1, 1).bytes;
    const address partial[2] = {schedule_reserve_scratch(self, max_message_bytes),
                                schedule_reserve_scratch(self, max_message_bytes)};
    byte_range piece = get_piece_range(self, vector, schedule_wrap_rank(self, own_rank - 1), 1);
    address latest = self->input + piece.offset;
    for (int32_t step = 1; step < self->ranks; step++) {
        const address incoming = partial[step % 2];
        schedule_send(self, schedule_wrap_rank(self, own_rank + 1), latest, piece.bytes);
        piece = get_piece_range(self, vector, schedule_wrap_rank(self, own_rank - step - 1), 1);
        schedule_receive(self, schedule_wrap_rank(self, own_rank - 1), incoming, piece.bytes);
        schedule_wait(self);
        latest = step == self->ranks - 1 ? result : incoming;
        schedule_combine(self, latest, self->input + piece.offset, incoming, piece.bytes);
    }
    schedule_copy(self, result, latest, piece.bytes);
}

void reduce_binomial(schedule *self) {
    reduction_state own = begin_reduction(self, get_relative_rank(self) == 0, self->args->bytes);
    for (int32_t step = 1; step < get_subtree_size(own.position, self->ranks); step *= 2) {
        receive_and_reduce(self, &own, own.position + step, get_full_range(self));
    }
    if (own.position > 0) {
        send_range(self, &own, get_tree_parent(own.position), get_full_range(self));
    } else {
        copy_result_to_output(self, &own);
    }
}

void reduce_rabenseifner(schedule *self) {
    reduction_state own = begin_reduction(self, get_relative_rank(self) == 0, self->args->bytes);
    if (!reduce_to_power_of_two(self, &own)) {
        return;
    }
    reduce_by_halving(self, &own);
    const int32_t size = get_subtree_size(own.position, floor_to_power_of_two(self->ranks));
    for (int32_t step = 1; step < size; step *= 2) {
        receive_result(self, &own, own.position + step,
                       get_aligned_range(self, own.position + step, step));
    }
    schedule_wait(self);
    if (own.position > 0) {
        send_range(self, &own, get_tree_parent(own.position),
                   get_aligned_range(self, own.position, size));
    } else {
        copy_result_to_output(self, &own);
    }
}

void allreduce_recursive_doubling(schedule *self) {
    reduction_state own = begin_reduction(self, true, self->args->bytes);
    if (reduce_to_power_of_two(self, &own)) {
        for (int32_t step = 1; step < floor_to_power_of_two(self->ranks); step *= 2) {
            send_range(self, &own, own.position ^ step, get_full_range(self));
            receive_and_reduce(self, &own, own.position ^ step, get_full_range(self));
        }
    }
    send_result_to_extra_ranks(self, &own);
}

void allreduce_rabenseifner(schedule *self) {
    reduction_state own = begin_reduction(self, true, self->args->bytes);
    if (reduce_to_power_of_two(self, &own)) {
        reduce_by_halving(self, &own);
        for (int32_t held_count = 1; held_count < floor_to_power_of_two(self->ranks);
             held_count *= 2) {
            receive_result(self, &own, own.position ^ held_count,
                           get_aligned_range(self, own.position ^ held_count, held_count));
            send_range(self, &own, own.position ^ held_count,
                       get_aligned_range(self, own.position, held_count));
            schedule_wait(self);
        }
    }
    send_result_to_extra_ranks(self, &own);
}

void allreduce_ring(schedule *self) {
    const partition vector = {self->args->bytes, self->ranks};
    reduce_around_ring(self, RECEIVE_BUFFER + get_piece_range(self, vector, self->rank, 1).offset);
    allgather_pieces_by_ring(self, RECEIVE_BUFFER, false);
}

void reduce_scatter_ring(schedule *self) {
    reduce_around_ring(self, RECEIVE_BUFFER);
}

void reduce_scatter_halving(schedule *self) {
    reduction_state own = begin_reduction(self, self->args->in_place, self->args->extent / 2);
    reduce_by_halving(self, &own);
    schedule_copy(self, RECEIVE_BUFFER,
                  own.latest + get_aligned_range(self, own.position, 1).offset, self->args->bytes);
}
