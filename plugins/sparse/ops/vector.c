/* doti and roti: operations on a sparse and a dense vector. */
#include "sparse/ops/long_rows.h"
#include "sparse/ops/operations.h"

#include <math.h>

/* Stratified sampling: y is divided into strata with this many indices each. The strata are drawn
 * in parallel, and each is small enough to sort without allocating. */
enum { INDICES_PER_STRATUM = 32 };

/* Sets the sizes and declares the indices. */
static assay_status prepare_indices(assay_problem *problem, int32_t *size, int32_t *nnz,
                                    const int32_t **indices) {
    const double elements = (double)assay_parameter_value(problem, "size")->integer;
    ASSAY_TRY(require_index(problem, elements, "elements"));
    *size = (int32_t)elements;
    *nnz = (int32_t)round(elements * assay_parameter_value(problem, "density")->real);
    assay_fact(problem, "nnz", *nnz);
    assay_declare(problem, "indices", indices, ASSAY_I32, *nnz, ASSAY_IN | ASSAY_CUSTOM);
    return ASSAY_OK;
}

static void draw_indices(const assay_problem *problem, int64_t size, int64_t nnz,
                         int32_t *indices) {
    const uint64_t key =
        problem->timed_input_id ? get_input_key(problem) : (uint64_t)problem->round << 32;
#pragma omp for nowait
    for (int64_t first = 0; first < nnz; first += INDICES_PER_STRATUM) {
        const int64_t end = first + INDICES_PER_STRATUM < nnz ? first + INDICES_PER_STRATUM : nnz;
        const range stratum = {(int32_t)(first * size / nnz), (int32_t)(end * size / nnz)};
        (void)random_draw_subset(
            random_create_stream(problem->seed, STREAM_INDICES, key + (uint64_t)first), stratum, -1,
            (int32_t)(end - first), indices + first);
    }
}

static void generate_indices(const assay_problem *problem, int64_t size, int64_t nnz) {
    int32_t *indices = assay_input(problem, "indices");
    CALL_IN_PARALLEL(nnz, draw_indices(problem, size, nnz, indices));
}

/* The indices of a very sparse vector would miss the few 13-bit elements that y has in an exact f32
 * round. So the excess over 1 of each is added to an indexed element. This keeps the result affine
 * in that excess, which the harness checks before it accepts a failure. */
static void add_wide_elements_to_indices(const assay_doti *args, float *y) {
    int32_t next_entry = 0;
    for (int64_t i = 0; i < args->size; i++) {
        if (next_entry < args->nnz && args->indices[next_entry] == i) {
            next_entry++;
        } else if (fabsf(y[i]) > 2) {
            y[args->indices[i * args->nnz / args->size]] += y[i] - 1;
        }
    }
}

assay_status doti_prepare(assay_problem *problem, const void *data) {
    (void)data;
    assay_doti *args = problem->args;
    args->type = get_element_type(problem);
    ASSAY_TRY(prepare_indices(problem, &args->size, &args->nnz, &args->indices));
    assay_declare(problem, "values", &args->values, args->type, args->nnz, ASSAY_IN | ASSAY_WIDE);
    assay_declare(problem, "y", &args->y, args->type, args->size, ASSAY_IN);
    assay_declare(problem, "result", &args->result, args->type, 1, ASSAY_OUT | ASSAY_ROUNDED);
    problem->bytes = args->nnz * (double)(sizeof(int32_t) + 2 * assay_type_size(args->type));
    problem->flops = 2.0 * args->nnz;
    return ASSAY_OK;
}

void doti_generate(assay_problem *problem) {
    enum { MIN_SIZE_TO_NNZ_RATIO = 16 };
    const assay_doti *args = problem->args;
    generate_indices(problem, args->size, args->nnz);
    if (args->type == ASSAY_F32 && problem->round == ASSAY_ROUND_EXACT &&
        !problem->timed_input_id && args->nnz > 0 &&
        args->size / args->nnz >= MIN_SIZE_TO_NNZ_RATIO) {
        add_wide_elements_to_indices(args, assay_input(problem, "y"));
    }
    if (uses_integer_terms(problem, args->type, args->nnz)) {
        replace_with_integers(problem, "values", args->type, args->nnz);
        replace_with_integers(problem, "y", args->type, args->size);
    }
}

/* Adds the calling thread's terms to `total`, and their absolute values to `total_magnitude`. */
static void accumulate_terms(assay_doti args, double *total, double *total_magnitude) {
    double sum = 0;
    double magnitude = 0;
#pragma omp for nowait
    for (int32_t i = 0; i < args.nnz; i++) {
        const double term = load_element(args.type, args.values, i) *
                            load_element(args.type, args.y, args.indices[i]);
        sum += term;
        magnitude += fabs(term);
    }
#pragma omp atomic
    *total += sum;
#pragma omp atomic
    *total_magnitude += magnitude;
}

void doti_reference(const assay_problem *problem, const void *bounds) {
    const assay_doti args = *(const assay_doti *)problem->args;
    double sum = 0;
    double magnitude = 0;
    CALL_IN_PARALLEL(args.nnz, accumulate_terms(args, &sum, &magnitude));
    store_element(args.type, args.result, 0, sum);
    if (bounds) {
        const bool is_exact = uses_integer_terms(problem, args.type, args.nnz);
        store_element(args.type, ((const assay_doti *)bounds)->result, 0,
                      is_exact ? 0 : assay_sum_bound(args.type, args.nnz, magnitude));
    }
}

assay_status roti_prepare(assay_problem *problem, const void *data) {
    (void)data;
    assay_roti *args = problem->args;
    args->type = get_element_type(problem);
    ASSAY_TRY(prepare_indices(problem, &args->size, &args->nnz, &args->indices));
    const uint32_t usage = ASSAY_IN_OUT | ASSAY_ROUNDED;
    assay_declare(problem, "values", &args->values, args->type, args->nnz, usage | ASSAY_WIDE);
    assay_declare(problem, "y", &args->y, args->type, args->size, usage);
    problem->bytes = args->nnz * (double)(sizeof(int32_t) + 4 * assay_type_size(args->type));
    problem->flops = 6.0 * args->nnz;
    return ASSAY_OK;
}

void roti_generate(assay_problem *problem) {
    assay_roti *args = problem->args;
    const bool exact = problem->round == ASSAY_ROUND_EXACT;
    args->c = exact ? 0.5 : 0.6;
    args->s = exact ? 2 : 0.8;
    generate_indices(problem, args->size, args->nnz);
}

/* Each result is a sum of two terms; a third allows for the rounding of c and s to the type. */
static void rotate_elements(assay_roti args, const assay_roti *errors) {
    const assay_type type = args.type;
#pragma omp for nowait
    for (int32_t i = 0; i < args.nnz; i++) {
        const int32_t index = args.indices[i];
        const double v = load_element(type, args.values, i);
        const double w = load_element(type, args.y, index);
        store_element(type, args.values, i, args.c * v + args.s * w);
        store_element(type, args.y, index, args.c * w - args.s * v);
        if (errors) {
            store_element(type, errors->values, i,
                          assay_sum_bound(type, 3, fabs(args.c * v) + fabs(args.s * w)));
            store_element(type, errors->y, index,
                          assay_sum_bound(type, 3, fabs(args.c * w) + fabs(args.s * v)));
        }
    }
}

/* The elements of y that are not indexed must not change. */
void roti_reference(const assay_problem *problem, const void *bounds) {
    const assay_roti *args = problem->args;
    const assay_roti *errors = bounds;
    if (errors) {
        problem->services->set_bytes(errors->y, 0, assay_type_size(args->type) * args->size);
    }
    CALL_IN_PARALLEL(args->nnz, rotate_elements(*args, errors));
}
