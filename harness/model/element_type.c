#include "model/element_type.h"

#include "base/arena.h"

static inline int32_t draw_integer(uint32_t word, bool is_wide) {
    const int32_t magnitude = (int32_t)(is_wide ? word >> 7U | 0x1000001U : 1 + (word >> 1U & 1U));
    return magnitude * (1 - 2 * (int32_t)(word & 1U));
}

static void convert_random_f32(const uint32_t *words, size_t count, value_range range,
                               void *values) {
    const bool is_unit = range == RANGE_UNIT;
    const float scale = is_unit ? 0x1p-24F : 1;
#pragma omp simd
    for (size_t i = 0; i < count; i++) {
        const int32_t odd = (int32_t)(words[i] >> 7U | 1U) - (1 << 24);
        ((float *)values)[i] = scale * (float)(is_unit ? odd : draw_integer(words[i], false));
    }
}

static void convert_random_f64(const uint32_t *words, size_t count, value_range range,
                               void *values) {
    for (size_t i = 0; i < count; i++) {
        const uint64_t bits = (uint64_t)words[2 * i] << 32U | words[2 * i + 1];
        const int64_t odd = (int64_t)(bits >> 10U | 1U) - (INT64_C(1) << 53);
        ((double *)values)[i] = range == RANGE_UNIT
                                    ? 0x1p-53 * (double)odd
                                    : draw_integer(words[2 * i], range == RANGE_WIDE);
    }
}

/* A value in the unit range is truncated from an odd multiple of 2^-14, the least normal f16. */
static inline __attribute__((always_inline)) void
convert_random_16_bits(assay_type type, const uint32_t *words, size_t count, value_range range,
                       void *values) {
    const uint32_t dropped_bits = 24 - (uint32_t)get_element_type(type)->precision_bits;
    for (size_t i = 0; i < count; i++) {
        uint16_t random_bits = 0;
        memcpy(&random_bits, (const char *)words + i * sizeof random_bits, sizeof random_bits);
        const int32_t odd = (int32_t)((uint32_t)random_bits >> 1U | 1U) - (1 << 14);
        const float value =
            range == RANGE_UNIT ? 0x1p-14F * (float)odd : (float)draw_integer(random_bits, false);
        uint32_t bits = 0;
        memcpy(&bits, &value, sizeof bits);
        assay_store(type, values, (int64_t)i,
                    assay_bits_to_float(bits >> dropped_bits << dropped_bits));
    }
}

static void convert_random_f16(const uint32_t *words, size_t count, value_range range,
                               void *values) {
    convert_random_16_bits(ASSAY_F16, words, count, range, values);
}

static void convert_random_bf16(const uint32_t *words, size_t count, value_range range,
                                void *values) {
    convert_random_16_bits(ASSAY_BF16, words, count, range, values);
}

/* Inlined for each type, so that the loop does not branch on it. */
static inline __attribute__((always_inline)) element_mismatches
compare_values(const assay_comparison *comparison, assay_type type, int64_t begin, int64_t end) {
    element_mismatches mismatches = {0};
    for (int64_t i = begin; i < end; i++) {
        if (!assay_match_value(assay_load(type, comparison->expected, i),
                               assay_load(type, comparison->actual, i),
                               comparison->bounds ? assay_load(type, comparison->bounds, i) : 0,
                               &mismatches.worst_error_ratio)) {
            record_mismatch(&mismatches, i);
        }
    }
    return mismatches;
}

#define DEFINE_COMPARE(name, type)                                                    \
    static element_mismatches name(const assay_comparison *comparison, int64_t begin, \
                                   int64_t end) {                                     \
        return compare_values(comparison, type, begin, end);                          \
    }
DEFINE_COMPARE(compare_f16, ASSAY_F16)
DEFINE_COMPARE(compare_bf16, ASSAY_BF16)
DEFINE_COMPARE(compare_f32, ASSAY_F32)
DEFINE_COMPARE(compare_f64, ASSAY_F64)

static const element_type element_types[] = {
    [ASSAY_U8] = {sizeof(uint8_t), 0, 3},
    [ASSAY_I32] = {sizeof(int32_t), 0, 10},
    [ASSAY_I64] = {sizeof(int64_t), 0, 19},
    [ASSAY_F32] = {sizeof(float), 24, 9, convert_random_f32, compare_f32},
    [ASSAY_F64] = {sizeof(double), 53, 17, convert_random_f64, compare_f64},
    [ASSAY_F16] = {sizeof(uint16_t), 11, 5, convert_random_f16, compare_f16},
    [ASSAY_BF16] = {sizeof(uint16_t), 8, 4, convert_random_bf16, compare_bf16}};

const element_type *get_element_type(assay_type type) {
    return type >= 0 && (size_t)type < COUNT_OF(element_types) ? &element_types[type] : NULL;
}

uint8_t get_poison_byte(assay_type type, bool parity) {
    if (is_floating_type(type)) {
        return 0xFF;
    }
    return parity ? 0xA5 : 0x5A;
}
