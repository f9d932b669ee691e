/* SplitMix64, a counter-based generator: any word of a stream costs two multiplications. */
#ifndef COMMON_SPLITMIX_H
#define COMMON_SPLITMIX_H

#include <assay/operation.h>

static const uint64_t SPLITMIX_INCREMENT = 0x9e3779b97f4a7c15U;

/* Word `index` of the stream that starts at `key`. */
static inline uint64_t splitmix_get_word(uint64_t key, uint64_t index) {
    uint64_t word = key + (index + 1) * SPLITMIX_INCREMENT;
    word = (word ^ word >> 30) * 0xbf58476d1ce4e5b9U;
    word = (word ^ word >> 27) * 0x94d049bb133111ebU;
    return word ^ word >> 31;
}

/* A stream key that differs for each timed input, and for each round that is not timed. */
static inline uint64_t get_input_key(const assay_problem *problem) {
    const bool is_timed = problem->timed_input_id != 0;
    return splitmix_get_word(splitmix_get_word(~problem->seed, is_timed),
                             is_timed ? problem->timed_input_id : (uint64_t)problem->round);
}

#endif
