#include "sparse/ops/long_rows.h"

#include <float.h>
#include <math.h>

/* Each level holds 2^-LEVEL_RARITY_BITS as many elements as the one below it, and their exponents
 * are LEVEL_EXPONENT higher. */
enum { LEVEL_RARITY_BITS = 8, LEVEL_RARITY = 1 << LEVEL_RARITY_BITS };
enum { LEVEL_EXPONENT = 24, MAX_LEVEL = 3 };
enum { F16_LEVEL_EXPONENT = 20, F16_MAX_EXPONENT = 6 };

bool uses_dominant_terms(const assay_problem *problem, assay_type type) {
    const matrix_operand *input = problem->state;
    return assay_accumulator_type(type) == ASSAY_F32 && problem->round > ASSAY_ROUND_TIMED &&
           input->max_row_length > MAX_SHORT_ROW_LENGTH;
}

static void scale_element(assay_type type, void *elements, int64_t index, double factor) {
    assay_store(type, elements, index, factor * assay_load(type, elements, index));
}

static void scale_elements(assay_type type, void *elements, int64_t count, double factor) {
#pragma omp for nowait
    for (int64_t i = 0; i < count; i++) {
        scale_element(type, elements, i, factor);
    }
}

/* The exponent by which all elements are scaled first, so that the highest level cannot overflow.
 */
static int32_t get_base_exponent(const matrix_operand *input, assay_type type) {
    if (type == ASSAY_F16) {
        const int32_t headroom = ilogb(F16_MAX / input->max_result);
        return (headroom < F16_MAX_EXPONENT ? headroom : F16_MAX_EXPONENT) - F16_LEVEL_EXPONENT;
    }
    const int32_t excess = ilogb(input->max_sum) + 2 + MAX_LEVEL * LEVEL_EXPONENT - FLT_MAX_EXP;
    return excess > 0 ? -excess : 0;
}

void plant_dominant_elements(const assay_problem *problem, const char *name, assay_type type,
                             int64_t count) {
    if (!uses_dominant_terms(problem, type)) {
        return;
    }
    void *elements = assay_input(problem, name);
    const int32_t base_exponent = get_base_exponent(problem->state, type);
    if (base_exponent != 0) {
        CALL_IN_PARALLEL(count, scale_elements(type, elements, count, ldexp(1, base_exponent)));
    }
    const int32_t max_level = type == ASSAY_F16 ? 1 : MAX_LEVEL;
    const double factor = ldexp(1, type == ASSAY_F16 ? F16_LEVEL_EXPONENT : LEVEL_EXPONENT);
    const uint64_t key = get_input_key(problem);
    for (int64_t first = 0; first < count; first += LEVEL_RARITY) {
        uint64_t word = splitmix_get_word(key, first);
        const int64_t index = first + (int64_t)(word % LEVEL_RARITY);
        for (int32_t level = 1; index < count && level <= max_level; level++) {
            scale_element(type, elements, index, factor);
            word >>= LEVEL_RARITY_BITS;
            if (word % LEVEL_RARITY != 0) {
                break;
            }
        }
    }
}

bool uses_integer_terms(const assay_problem *problem, assay_type type, int64_t term_count) {
    return assay_accumulator_type(type) == ASSAY_F32 && is_changed_round(problem) &&
           term_count > MAX_SHORT_ROW_LENGTH;
}

static void map_to_integers(assay_type type, void *elements, int64_t count) {
#pragma omp for nowait
    for (int64_t i = 0; i < count; i++) {
        const double value = assay_load(type, elements, i);
        assay_store(type, elements, i, copysign(fabs(value) < 0.5 ? 1 : 2, value));
    }
}

void replace_with_integers(const assay_problem *problem, const char *name, assay_type type,
                           int64_t count) {
    void *elements = assay_input(problem, name);
    CALL_IN_PARALLEL(count, map_to_integers(type, elements, count));
}

/* In any summation tree, fewer than `dominant_count` additions have a dominant term in both
 * operands. Each other addition has an operand made of minor terms only, and under round-to-nearest
 * its error is at most that operand. Those operands are disjoint, so together they cost the minor
 * terms' magnitude plus their own rounding errors, which count twice. The factor of two on the
 * dominant terms allows for conversions between accumulator types, and the reference's own error
 * grows with all terms. */
double get_dominant_sum_bound(term_partition terms, double rounding_count) {
    const double total_count = terms.term_count + rounding_count;
    const double minor_error =
        terms.minor_magnitude + 2 * assay_sum_bound(ASSAY_F32, total_count, terms.minor_magnitude);
    const double dominant_error = assay_sum_bound(
        ASSAY_F32, 2 * (terms.dominant_count + rounding_count), terms.magnitude + minor_error);
    const double reference_error = assay_sum_bound(ASSAY_F64, total_count, terms.magnitude);
    return fmin(dominant_error + minor_error + reference_error,
                assay_sum_bound(ASSAY_F32, total_count, terms.magnitude));
}
