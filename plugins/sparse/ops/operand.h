/* The matrix operand of a case: its source, its values in each round, and its buffers. */
#ifndef SPARSE_OPS_OPERAND_H
#define SPARSE_OPS_OPERAND_H

#include "common/element.h"
#include "sparse/matrix/matrix.h"
#include "sparse/matrix/random.h"

#include <assay/sparse.h>

static const double F16_MAX = 65504;

/* The state of every operation that takes a matrix. */
typedef struct matrix_operand {
    const matrix *a;        /* The worker's cached matrix, or `triangle`. */
    double value_sum;       /* Sum of the cached matrix's values. */
    double magnitude;       /* Sum of their absolute values. */
    const matrix *op;       /* op(A): `a` or `transposed`. */
    int32_t *sources;       /* For each entry of `transposed`, its index in `a`; otherwise NULL. */
    int32_t max_row_length; /* Of `op`. */
    double max_sum;         /* Upper bound on any partial sum, for dense inputs in (-1, 1). */
    double max_result;      /* For f16: a bound on the elements of a product. */
    matrix triangle;
    matrix transposed;
    void *scratch; /* For the reference. */
} matrix_operand;

/* Reads or generates the matrix that `matrix` and `min_nnz` specify, unless it is cached. */
assay_status operand_load(assay_problem *problem);

/* Reports the facts about `a`, and its value_sum too if it is the matrix as loaded. */
void operand_report_facts(assay_problem *problem);

/* Skips the case if `scale` times a sum of the values, plus `offset`, could overflow the
 * accumulator type. */
assay_status operand_require_range(assay_problem *problem, assay_type type, double scale,
                                   double offset);

/* Sets `op` and `max_row_length`. */
assay_status operand_apply_transpose(assay_problem *problem, bool transpose);

/* After operand_apply_transpose: skips the case if a value, or an element of `scale` op(A) B plus
 * `offset`, could overflow f16. Sets `max_result`. */
assay_status operand_require_f16_results(assay_problem *problem, double scale, double offset);

/* Sets the sizes in `csr` and declares its buffers. Setup may analyse a `fixed` matrix. */
void operand_declare(assay_problem *problem, assay_csr *csr, assay_type type, bool fixed);

/* Fills the buffers "offsets" and "columns", where this round changes them. */
void operand_generate_structure(const assay_problem *problem);

/* Fills the buffers of a fixed matrix, where this round changes them. */
void operand_generate(assay_problem *problem, assay_type type);

void operand_release(assay_problem *problem);

/* The index in `a` of an entry of `op`. */
static inline int32_t operand_get_source_index(const matrix_operand *input, int32_t entry) {
    return input->sources ? input->sources[entry] : entry;
}

/* The random stream of the case's matrix values. */
static inline random_stream get_value_stream(const assay_problem *problem) {
    return random_create_stream(problem->seed, STREAM_VALUES, 0);
}

/* The value of an entry: the file's, or else one from (-1, 1). */
static inline double get_matrix_value(const matrix *a, random_stream random, int32_t entry) {
    enum { ZERO_EVERY = 5 };
    if (a->values) {
        return a->values[entry];
    }
    if (a->has_zeros && entry % ZERO_EVERY == 0) {
        return 0;
    }
    return 2 * word_to_unit(random_get_word(random, entry)) - 1;
}

/* The size of a CSR matrix in bytes, for the traffic models. */
double get_csr_bytes(const assay_csr *csr, assay_type type);

/* The case's `dtype`. */
assay_type get_element_type(const assay_problem *problem);

/* The scalar parameter `name` for this round. In the exact round, `power_of_two` replaces any value
 * other than 0 and 1. */
double get_round_scalar(const assay_problem *problem, const char *name, double power_of_two);

/* The index of an element of a dense matrix. */
static inline int64_t get_dense_index(assay_layout layout, int64_t rows, int64_t cols, int64_t row,
                                      int64_t column) {
    return layout == ASSAY_ROW_MAJOR ? row * cols + column : column * rows + row;
}

#endif
