#include "sparse/ops/operand.h"

#include "sparse/formats/matrix_file.h"
#include "sparse/matrix/derive.h"
#include "sparse/matrix/generators.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

static const char CACHE_KEY[] = "sparse.matrix";

/* The matrix that a worker caches between cases. */
typedef struct cached_matrix {
    char *source; /* The path, or the generator's call. */
    uint64_t seed;
    int64_t min_nnz;
    matrix a;
    double value_sum;
    double magnitude;
} cached_matrix;

static void free_cached_matrix(void *memory) {
    cached_matrix *cached = memory;
    if (cached) {
        matrix_free(&cached->a);
        free(cached->source);
        free(cached);
    }
}

/* Sums a fixed number of partitions, so that the result does not depend on the thread count. */
static void sum_values(cached_matrix *cached, random_stream random) {
    enum { PARTITION_COUNT = 256 };
    const matrix *a = &cached->a;
    long double sums[PARTITION_COUNT];
    double magnitudes[PARTITION_COUNT];
#pragma omp parallel for if (a->nnz > PARALLEL_THRESHOLD)
    for (int64_t partition = 0; partition < PARTITION_COUNT; partition++) {
        const int32_t end = (int32_t)(a->nnz * (partition + 1) / PARTITION_COUNT);
        long double sum = 0;
        double magnitude = 0;
        for (int32_t i = (int32_t)(a->nnz * partition / PARTITION_COUNT); i < end; i++) {
            const double value = get_matrix_value(a, random, i);
            sum += value;
            magnitude += fabs(value);
        }
        sums[partition] = sum;
        magnitudes[partition] = magnitude;
    }
    long double sum = 0;
    for (int32_t partition = 0; partition < PARTITION_COUNT; partition++) {
        sum += sums[partition];
        cached->magnitude += magnitudes[partition];
    }
    cached->value_sum = (double)sum;
}

static assay_status create_matrix(assay_problem *problem, const assay_value *argument,
                                  cached_matrix *cached) {
    if (argument->path) {
        ASSAY_TRY(read_matrix_file(problem, argument->path, TEXT_BLOCK_BYTES, &cached->a));
    } else {
        ASSAY_TRY(matrix_generate(problem, argument->choice, argument->arguments, &cached->a));
    }
    if (cached->a.nnz < cached->min_nnz) {
        matrix single = cached->a;
        cached->a = (matrix){0};
        const assay_status status =
            matrix_repeat(problem, &single, (double)cached->min_nnz, &cached->a);
        matrix_free(&single);
        ASSAY_TRY(status);
    }
    sum_values(cached, get_value_stream(problem));
    return ASSAY_OK;
}

assay_status operand_load(assay_problem *problem) {
    const assay_value *argument = assay_parameter_value(problem, "matrix");
    const assay_value *min_nnz_argument = assay_parameter_value(problem, "min_nnz");
    const char *source = argument->path ? argument->path : argument->text;
    const int64_t min_nnz = min_nnz_argument->text ? min_nnz_argument->integer : 0;

    cached_matrix *cached = problem->services->recall(CACHE_KEY);
    if (!cached || strcmp(cached->source, source) != 0 || cached->seed != problem->seed ||
        cached->min_nnz != min_nnz) {
        problem->services->remember(CACHE_KEY, NULL, free_cached_matrix);
        ASSAY_TRY(require_large_buffer(problem, &cached, sizeof *cached));
        *cached =
            (cached_matrix){.source = strdup(source), .seed = problem->seed, .min_nnz = min_nnz};
        const assay_status status = cached->source ? create_matrix(problem, argument, cached)
                                                   : skip_out_of_memory(problem, 0);
        if (status != ASSAY_OK) {
            free_cached_matrix(cached);
            return status;
        }
        problem->services->remember(CACHE_KEY, cached, free_cached_matrix);
    }
    matrix_operand *input = problem->state;
    *input = (matrix_operand){
        .a = &cached->a, .value_sum = cached->value_sum, .magnitude = cached->magnitude};
    return ASSAY_OK;
}

void operand_report_facts(assay_problem *problem) {
    const matrix_operand *input = problem->state;
    assay_fact(problem, "rows", input->a->rows);
    assay_fact(problem, "cols", input->a->cols);
    assay_fact(problem, "nnz", input->a->nnz);
    if (input->a != &input->triangle && isfinite(input->value_sum)) {
        assay_fact(problem, "value_sum", input->value_sum);
    }
}

assay_status operand_require_range(assay_problem *problem, assay_type type, double scale,
                                   double offset) {
    matrix_operand *input = problem->state;
    input->max_sum = fmax(1, fabs(scale)) * fmax(1, input->magnitude) + fabs(offset);
    if (input->max_sum < (type == ASSAY_F64 ? DBL_MAX : FLT_MAX)) {
        return ASSAY_OK;
    }
    return assay_skip(problem->reason, "the values are too large for %s: sums could reach %.0e",
                      assay_type_name(type), input->max_sum);
}

assay_status operand_apply_transpose(assay_problem *problem, bool transpose) {
    matrix_operand *input = problem->state;
    input->op = transpose ? &input->transposed : input->a;
    if (transpose) {
        ASSAY_TRY(matrix_transpose(problem, input->a, &input->transposed, &input->sources));
    }
    const int32_t *offsets = input->op->offsets;
    int32_t max_length = 0;
    for (int32_t row = 0; row < input->op->rows; row++) {
        const int32_t length = offsets[row + 1] - offsets[row];
        max_length = length > max_length ? length : max_length;
    }
    input->max_row_length = max_length;
    return ASSAY_OK;
}

/* B's elements are independent and symmetric in (-1, 1). By Hoeffding's inequality, a result then
 * exceeds 8 times the Euclidean norm of its row with a probability below 10^-13. */
assay_status operand_require_f16_results(assay_problem *problem, double scale, double offset) {
    enum { MAX_NORMS = 8 };
    matrix_operand *input = problem->state;
    const matrix *op = input->op;
    const random_stream random = get_value_stream(problem);
    double max_sum = 1;
#pragma omp parallel for reduction(max : max_sum) if (op->nnz > PARALLEL_THRESHOLD)
    for (int32_t row = 0; row < op->rows; row++) {
        double magnitude = 0;
        double square_sum = 0;
        for (int32_t i = op->offsets[row]; i < op->offsets[row + 1]; i++) {
            const double value =
                get_matrix_value(input->a, random, operand_get_source_index(input, i));
            magnitude += fabs(value);
            square_sum += value * value;
        }
        max_sum = fmax(max_sum, fmin(magnitude, MAX_NORMS * sqrt(square_sum)));
    }
    input->max_result = fmax(1, fabs(scale)) * max_sum + fabs(offset);
    if (input->max_result <= F16_MAX) {
        return ASSAY_OK;
    }
    return assay_skip(problem->reason, "the values are too large for f16: results could reach %.0e",
                      input->max_result);
}

void operand_declare(assay_problem *problem, assay_csr *csr, assay_type type, bool fixed) {
    const matrix *a = ((const matrix_operand *)problem->state)->a;
    const uint32_t structure = ASSAY_IN | ASSAY_CUSTOM | (fixed ? ASSAY_CONSTANT : 0);
    const uint32_t values = ASSAY_IN | ASSAY_CUSTOM | (fixed ? ASSAY_FIXED : 0);
    csr->rows = a->rows;
    csr->cols = a->cols;
    csr->nnz = a->nnz;
    assay_declare(problem, "offsets", &csr->offsets, ASSAY_I32, (int64_t)a->rows + 1, structure);
    assay_declare(problem, "columns", &csr->columns, ASSAY_I32, a->nnz, structure);
    assay_declare(problem, "values", &csr->values, type, a->nnz, values);
}

static void copy_indices(const assay_problem *problem, const char *name, const int32_t *from,
                         int32_t count) {
    int32_t *to = assay_input(problem, name);
    if (to) {
        problem->services->copy_bytes(to, from, sizeof *to * count);
    }
}

void operand_generate_structure(const assay_problem *problem) {
    const matrix *a = ((const matrix_operand *)problem->state)->a;
    copy_indices(problem, "offsets", a->offsets, a->rows + 1);
    copy_indices(problem, "columns", a->columns, a->nnz);
}

void operand_generate(assay_problem *problem, assay_type type) {
    const matrix *a = ((const matrix_operand *)problem->state)->a;
    operand_generate_structure(problem);
    void *values = assay_input(problem, "values");
    if (!values) {
        return;
    }
    if (problem->round == ASSAY_ROUND_EXACT) {
        assay_fill(problem, "values", 0, 0, a->nnz, values);
        return;
    }
    const random_stream random = get_value_stream(problem);
#pragma omp parallel for if (a->nnz > PARALLEL_THRESHOLD)
    for (int32_t i = 0; i < a->nnz; i++) {
        assay_store(type, values, i, get_matrix_value(a, random, i));
    }
}

void operand_release(assay_problem *problem) {
    matrix_operand *input = problem->state;
    matrix_free(&input->triangle);
    matrix_free(&input->transposed);
    free(input->sources);
    free(input->scratch);
}

double get_csr_bytes(const assay_csr *csr, assay_type type) {
    return (csr->rows + 1.0 + csr->nnz) * sizeof(int32_t) +
           (double)csr->nnz * (double)assay_type_size(type);
}

assay_type get_element_type(const assay_problem *problem) {
    return assay_type_named(assay_parameter_value(problem, "dtype")->text);
}

double get_round_scalar(const assay_problem *problem, const char *name, double power_of_two) {
    const double argument = assay_parameter_value(problem, name)->real;
    return problem->round != ASSAY_ROUND_EXACT || argument == 0 || argument == 1 ? argument
                                                                                 : power_of_two;
}
