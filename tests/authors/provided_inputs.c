/* A user's operations on the bundled `matrix` and `lengths` inputs. Each sums its rows or segments.
 */
#include <assay/segmented.h>
#include <assay/sparse.h>

typedef struct sum_args {
    assay_csr a;
    assay_segments in;
    double *sums;
} sum_args;

static assay_status prepare_case(assay_problem *problem, const void *data) {
    sum_args *args = problem->args;
    ASSAY_TRY(data ? assay_declare_matrix(problem, &args->a, ASSAY_F64)
                   : assay_declare_segments(problem, &args->in, ASSAY_F64));
    assay_declare(problem, "sums", &args->sums, ASSAY_F64, args->a.rows + args->in.segments,
                  ASSAY_OUT);
    return ASSAY_OK;
}

static void sum_ranges(const sum_args *args, const int32_t *offsets) {
    const double *values = args->a.offsets ? args->a.values : args->in.values;
    for (int32_t i = 0; i < args->a.rows + args->in.segments; i++) {
        args->sums[i] = 0;
        for (int32_t j = offsets[i]; j < offsets[i + 1]; j++) {
            args->sums[i] += values[j];
        }
    }
}

static void compute_sums(const sum_args *args) {
    sum_ranges(args, args->a.offsets ? args->a.offsets : args->in.offsets);
}

static void compute_reference(const assay_problem *problem, const void *bounds) {
    (void)bounds;
    compute_sums(problem->args);
}

static assay_status run_correctly(assay_call *call) {
    compute_sums(call->args);
    return ASSAY_OK;
}

/* For three segments. */
static assay_status run_with_cached_offsets(assay_call *call) {
    const sum_args *args = call->args;
    int32_t *offsets = call->state;
    if (offsets[3] == 0) {
        memcpy(offsets, args->in.offsets, 4 * sizeof *offsets);
    }
    sum_ranges(args, offsets);
    return ASSAY_OK;
}

static const assay_parameter matrix_parameters[] = {ASSAY_MATRIX_PARAMETERS, ASSAY_END};
static const assay_parameter lengths_parameters[] = {ASSAY_LENGTHS_PARAMETERS, ASSAY_END};

static const assay_operation operations[] = {
    ASSAY_OPERATION(.name = "row_sums", .parameters = matrix_parameters,
                    .args_size = sizeof(sum_args), .data = "", .prepare = prepare_case,
                    .reference = compute_reference),
    ASSAY_OPERATION(.name = "segment_sums", .parameters = lengths_parameters,
                    .args_size = sizeof(sum_args), .prepare = prepare_case,
                    .reference = compute_reference),
    ASSAY_END};

static const assay_implementation implementations[] = {
    ASSAY_IMPLEMENTATION(.name = "mine.correct", .operation = "row_sums", .run = run_correctly),
    ASSAY_IMPLEMENTATION(.name = "mine.correct", .operation = "segment_sums", .run = run_correctly),
    ASSAY_IMPLEMENTATION(.name = "mine.cached_offsets", .operation = "segment_sums",
                         .state_size = 4 * sizeof(int32_t), .run = run_with_cached_offsets),
    ASSAY_END};

ASSAY_PLUGIN(.operations = operations, .implementations = implementations);
