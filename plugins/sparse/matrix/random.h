/* Random streams for matrix generation. A stream is SplitMix64 keyed by a hash of (seed, purpose,
 * index), so each row has its own and initialization costs a few multiplications. */
#ifndef SPARSE_MATRIX_RANDOM_H
#define SPARSE_MATRIX_RANDOM_H

#include "common/splitmix.h"
#include "sparse/matrix/partition.h"

typedef enum stream_purpose {
    STREAM_LENGTHS = 1,
    STREAM_COLUMNS,
    STREAM_LABELS,
    STREAM_VALUES,
    STREAM_INDICES
} stream_purpose;

typedef struct random_stream {
    uint64_t counter;
} random_stream;

/* Returns word `index` from the current position, without advancing the stream. */
static inline uint64_t random_get_word(random_stream random, uint64_t index) {
    return splitmix_get_word(random.counter, index);
}

static inline uint64_t random_next_word(random_stream *random) {
    const uint64_t word = random_get_word(*random, 0);
    random->counter += SPLITMIX_INCREMENT;
    return word;
}

static inline random_stream random_create_stream(uint64_t seed, stream_purpose purpose,
                                                 uint64_t index) {
    const random_stream family = {random_get_word((random_stream){seed}, purpose)};
    return (random_stream){random_get_word(family, index)};
}

/* Uniform in 0..limit-1, for a limit up to 2^32. */
static inline int64_t random_next_below(random_stream *random, int64_t limit) {
    const uint64_t word = random_next_word(random);
    const uint64_t low = (word & UINT32_MAX) * (uint64_t)limit;
    return (int64_t)(((word >> 32) * (uint64_t)limit + (low >> 32)) >> 32);
}

/* Uniform in (0, 1). */
static inline double word_to_unit(uint64_t word) {
    return (double)(int64_t)(word >> 11 | 1) * 0x1p-53;
}

/* Writes a uniformly random subset of `window` with `count` members, in ascending order. It
 * includes `forced` if that lies in the window. Returns false if allocation fails. */
bool random_draw_subset(random_stream random, range window, int32_t forced, int32_t count,
                        int32_t *members);

#endif
