/* The sizes and displacements of the ranks' blocks. */
#include "collective.h"

int64_t compute_block_bytes(int32_t rank, int32_t ranks, int64_t bytes, int32_t pattern) {
    switch (pattern) {
    case COUNTS_LINEAR:
        return (2 * bytes * (rank + 1) + ranks / 2) / (ranks + 1);
    case COUNTS_ONE_LARGE:
        return rank == ranks / 2 ? bytes * ranks : (bytes + ranks - 1) / ranks;
    case COUNTS_SOME_EMPTY:
        return rank % 3 == 0 && ranks > 1 ? 0 : bytes;
    default:
        return bytes;
    }
}

void compute_block_counts(int64_t *counts, int32_t ranks, int64_t bytes, int32_t pattern) {
    for (int32_t rank = 0; rank < ranks; rank++) {
        counts[rank] = compute_block_bytes(rank, ranks, bytes, pattern);
    }
}

/* The shuffled order is the odd ranks ascending, then the even ranks descending. */
static int32_t get_rank_at_position(int32_t position, int32_t ranks, int32_t pattern) {
    const int32_t from_end = ranks - 1 - position;
    if (pattern == DISPLACEMENTS_SHUFFLED) {
        return position < ranks / 2 ? 2 * position + 1 : 2 * from_end;
    }
    return pattern == DISPLACEMENTS_REVERSED ? from_end : position;
}

int64_t compute_block_displacements(int64_t *displacements, const int64_t *counts, int32_t ranks,
                                    int32_t pattern) {
    const bool has_gaps = pattern == DISPLACEMENTS_GAPS || pattern == DISPLACEMENTS_SHUFFLED;
    int64_t end = 0;
    for (int32_t position = 0; position < ranks; position++) {
        const int32_t rank = get_rank_at_position(position, ranks, pattern);
        /* Gaps of 3, 40 and 77 bytes break any alignment, within and across cache lines. */
        displacements[rank] = end + (has_gaps ? 3 + 37 * (position % 3) : 0);
        end = displacements[rank] + counts[rank];
    }
    return end + (has_gaps ? 5 : 0);
}
