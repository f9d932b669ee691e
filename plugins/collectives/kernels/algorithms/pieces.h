/* A vector partitioned into nearly equal pieces, and ranks numbered by their distance from the
 * root. */
#ifndef ALGORITHMS_PIECES_H
#define ALGORITHMS_PIECES_H

#include "schedule.h"

typedef struct partition {
    int64_t bytes;
    int32_t pieces;
} partition;

/* A range of pieces, in bytes from the start of the vector. */
typedef struct byte_range {
    int64_t offset;
    int64_t bytes;
} byte_range;

/* Pieces first..first+count-1, which hold whole elements. */
static inline byte_range get_piece_range(const schedule *self, partition vector, int32_t first,
                                         int32_t count) {
    const int64_t size = (int64_t)assay_type_size(self->args->type);
    const int64_t start = vector.bytes / size * first / vector.pieces;
    const int64_t end = vector.bytes / size * (first + count) / vector.pieces;
    return (byte_range){start * size, (end - start) * size};
}

/* This rank's position when the root is at 0. */
static inline int32_t get_relative_rank(const schedule *self) {
    return schedule_wrap_rank(self, self->rank - self->args->root);
}

static inline int32_t get_absolute_rank(const schedule *self, int32_t position) {
    return schedule_wrap_rank(self, position + self->args->root);
}

/* Each position starts with its own piece of the vector at `buffer` and ends with all, by way of a
 * ring. With `root_has_all`, nothing is sent to the root. */
void allgather_pieces_by_ring(schedule *self, address buffer, bool root_has_all);

#endif
