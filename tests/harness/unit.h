/* cmocka, and seeded random numbers for property tests. */
#ifndef TESTS_UNIT_H
#define TESTS_UNIT_H

#include "measure/random.h"

#include <setjmp.h>

#include <cmocka.h>

typedef struct random_generator {
    uint64_t seed;
    uint64_t draw_count;
} random_generator;

static inline uint32_t draw_random_below(random_generator *generator, uint32_t bound) {
    uint32_t word = 0;
    generate_random_words(generator->seed, 0, generator->draw_count++, 1, &word);
    return word % bound;
}

/* In (0, 1). */
static inline double draw_random_fraction(random_generator *generator) {
    return (draw_random_below(generator, 1U << 30U) + 0.5) / (1U << 30U);
}

#endif
