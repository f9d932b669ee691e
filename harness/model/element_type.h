/* Everything that the harness knows about each assay_type. See "Adding an element type" in
 * docs/plugins.md. */
#ifndef MODEL_ELEMENT_TYPE_H
#define MODEL_ELEMENT_TYPE_H

#include <assay/backend.h>

/* How floating-point values are drawn. No value is zero. */
typedef enum value_range {
    RANGE_UNIT,  /* In (-1, 1), with a full mantissa. */
    RANGE_SMALL, /* -2, -1, 1 or 2. */
    RANGE_WIDE   /* For f64, odd integers of 25 bits; otherwise RANGE_SMALL. */
} value_range;

typedef struct element_mismatches {
    int64_t count;
    int64_t first_index;      /* Valid if count > 0. */
    double worst_error_ratio; /* Error over bound, among the elements that match. */
} element_mismatches;

typedef struct element_type {
    size_t size;
    int32_t precision_bits; /* Of the significand; 0 for an integer type. */
    int32_t decimal_digits; /* Enough to print a value exactly. */

    /* The rest are NULL for integer types, whose random values and comparisons are bitwise. */
    /* Turns `count * size` random bytes into `count` values. */
    void (*convert_random)(const uint32_t *words, size_t count, value_range range, void *values);
    /* Compares the elements begin..end-1 by value. */
    element_mismatches (*compare_values)(const assay_comparison *comparison, int64_t begin,
                                         int64_t end);
} element_type;

/* NULL if `type` is not an assay_type. */
const element_type *get_element_type(assay_type type);

static inline bool is_floating_type(assay_type type) {
    return get_element_type(type)->precision_bits > 0;
}

/* Whether its sums are accumulated in a wider type, and then rounded. */
static inline bool is_narrow_type(assay_type type) {
    return assay_accumulator_type(type) != type;
}

/* The byte that fills an output before a call: NaN for floating point. Any integer may be a correct
 * result, so the poison of integer types alternates with `parity`. */
uint8_t get_poison_byte(assay_type type, bool parity);

static inline void record_mismatch(element_mismatches *mismatches, int64_t index) {
    mismatches->first_index = mismatches->count++ == 0 ? index : mismatches->first_index;
}

#endif
