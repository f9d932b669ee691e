/* Operand values from a counter-based generator: the same for any thread count and any order. */
#ifndef MEASURE_RANDOM_H
#define MEASURE_RANDOM_H

#include "model/element_type.h"

/* assay_services.random_words. */
void generate_random_words(uint64_t seed, uint64_t stream, uint64_t first, size_t count,
                           uint32_t *words);

/* Word `index` of that sequence. */
uint32_t get_random_word(uint64_t seed, uint64_t stream, uint64_t index);

typedef struct random_source {
    uint64_t seed;
    uint64_t stream;
    assay_type type;
    value_range range;
} random_source;

/* Writes elements first..first+count-1 of the source. */
void random_fill(const random_source *source, int64_t first, int64_t count, void *values);

/* Keeps sums of probes below 65504, the greatest f16. */
#define NARROW_PROBE_QUANTUM 0x1p-6

/* Overwrites the precision probes among elements first..first+count-1 of a floating-point buffer of
 * `total_count` elements. A probe is 1 + scale * w, where w is a multiple of 32 with 13 bits. f32
 * holds sums of probes exactly, while TF32, f16 and bf16 all round every probe down by 1.
 *
 * An f16 or bf16 probe is scale * w, where w is 2048 to 4096 quanta with a full significand, and
 * the other elements are multiplied by the quantum. A 16-bit accumulator that holds a probe drops
 * them. */
void insert_precision_probes(const random_source *source, int64_t total_count, int32_t scale,
                             int64_t first, int64_t count, void *values);

#endif
