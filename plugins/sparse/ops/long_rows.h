/* Keeps verification meaningful on long sums in f32. The worst-case error of n terms of similar
 * size, n u sum|t|, exceeds their sum from about 64K terms, so a stale or zero result would pass.
 * With a fixed matrix, setup cannot be repeated on integers either. So in rounds after
 * ASSAY_ROUND_TIMED a few elements of the dense input are scaled up until they dominate every long
 * row, and the bound counts only the dominant terms. */
#ifndef SPARSE_OPS_LONG_ROWS_H
#define SPARSE_OPS_LONG_ROWS_H

#include "sparse/ops/operand.h"

/* Up to this row length the worst-case bound is under 0.5% of a typical result. */
enum { MAX_SHORT_ROW_LENGTH = 2048 };

/* A term is dominant if its magnitude exceeds this fraction of the sum of all magnitudes. */
static const double DOMINANT_FRACTION = 0x1p-16;

/* The terms of one sum, partitioned by magnitude. */
typedef struct term_partition {
    double term_count;
    double magnitude; /* Sum of the absolute values of all terms. */
    double dominant_count;
    double minor_magnitude; /* The same for the terms that are not dominant. */
} term_partition;

/* Whether this round's dense input has dominant elements. */
bool uses_dominant_terms(const assay_problem *problem, assay_type type);

/* If so, multiplies one in 2^8 of the `count` elements of the input `name` by 2^24, one in 2^16 by
 * 2^48 and one in 2^24 by 2^72. A row of any length then has few terms of its largest scale. f16
 * has the range for one such level only, 2^20 above the other elements. */
void plant_dominant_elements(const assay_problem *problem, const char *name, assay_type type,
                             int64_t count);

/* An error bound for the f32 sum of `terms` in any order, at most that of assay_sum_bound.
 * `rounding_count` is the number of roundings besides the products and additions. */
double get_dominant_sum_bound(term_partition terms, double rounding_count);

/* Whether this is the changed round, and not a timed one. */
static inline bool is_changed_round(const assay_problem *problem) {
    return problem->round == ASSAY_ROUND_CHANGED && !problem->timed_input_id;
}

/* Without fixed inputs, the harness times long sums on integers. The changed round needs them too:
 * returns whether this is that round, for sums of up to `term_count` terms. It allows no error. */
bool uses_integer_terms(const assay_problem *problem, assay_type type, int64_t term_count);

/* Maps the `count` elements of the input `name` from (-1, 1) to -2, -1, 1 and 2. */
void replace_with_integers(const assay_problem *problem, const char *name, assay_type type,
                           int64_t count);

#endif
