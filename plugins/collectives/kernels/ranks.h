/* Constraints on the number of ranks, which many algorithms have. */
#ifndef COLLECTIVES_RANKS_H
#define COLLECTIVES_RANKS_H

#include <assay/collective_args.h>

enum { ANY_RANKS = 0, TWO_RANKS, EVEN_RANKS, POWER_OF_TWO_RANKS, RANKS_IN_2D, RANKS_IN_3D };

/* The greatest power of two that is not above `number`. */
static inline int32_t floor_to_power_of_two(int32_t number) {
    return 1 << (31 - __builtin_clz((uint32_t)number));
}

/* The number of prime factors, with multiplicity. */
static inline int32_t count_prime_factors(int32_t number) {
    int32_t factors = 0;
    for (int32_t divisor = 2; number > 1; divisor++) {
        for (; number % divisor == 0; number /= divisor) {
            factors++;
        }
    }
    return factors;
}

/* Skips the case, with the reason, unless `rank_count` meets `constraint`. */
static inline assay_status require_ranks(assay_reason *reason, int32_t rank_count,
                                         int32_t constraint) {
    const struct {
        bool is_met;
        const char *expected;
    } constraints[] = {
        {true, ""},
        {rank_count == 2, "2"},
        {rank_count % 2 == 0, "even"},
        {rank_count == floor_to_power_of_two(rank_count), "a power of two"},
        {count_prime_factors(rank_count) >= 2, "a product of two factors"},
        {count_prime_factors(rank_count) >= 3, "a product of three factors"},
    };
    return constraints[constraint].is_met
               ? ASSAY_OK
               : assay_skip(reason, "ranks must be %s (got %d)", constraints[constraint].expected,
                            rank_count);
}

#endif
