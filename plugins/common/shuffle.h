/* Gives each timed input its own sequence of row or segment lengths, which neither a cache nor a
 * branch predictor has seen. The distribution of the lengths and their large-scale order stay. */
#ifndef COMMON_SHUFFLE_H
#define COMMON_SHUFFLE_H

#include "common/parallel.h"
#include "common/splitmix.h"

enum { SHUFFLE_WINDOW = 32 };

/* An inside-out Fisher-Yates shuffle of each window. Only the offsets inside a window change. */
static inline void shuffle_windows(int32_t *offsets, int32_t count, uint64_t key) {
#pragma omp for nowait
    for (int64_t first = 0; first < count; first += SHUFFLE_WINDOW) {
        const int64_t width = count - first < SHUFFLE_WINDOW ? count - first : SHUFFLE_WINDOW;
        int32_t *window = offsets + first;
        int32_t lengths[SHUFFLE_WINDOW] = {0};
        for (int64_t i = 0; i < width; i++) {
            const uint64_t other = (splitmix_get_word(key, first + i) >> 32) * (i + 1) >> 32;
            lengths[i] = lengths[other];
            lengths[other] = window[i + 1] - window[i];
        }
        for (int64_t i = 1; i < width; i++) {
            window[i] = window[i - 1] + lengths[i - 1];
        }
    }
}

/* Permutes the `count` lengths that offsets[0..count] describe, within windows of SHUFFLE_WINDOW.
 */
static inline void shuffle_lengths(int32_t *offsets, int32_t count, uint64_t key) {
    CALL_IN_PARALLEL(count, shuffle_windows(offsets, count, key));
}

#endif
