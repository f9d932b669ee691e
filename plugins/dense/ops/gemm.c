/* The gemm operation: its parameters, buffers and edge cases. */
#include "reference.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

/* Up to this many terms, the f32 bound on random values is below a tenth of a typical result. */
enum { MAX_RANDOM_TERMS = 16384 };

static int32_t get_integer(const assay_problem *problem, const char *name) {
    return (int32_t)assay_parameter_value(problem, name)->integer;
}

/* A result that overflows or underflows everywhere would verify nothing. The sums have a standard
 * deviation of sqrt(k) / 3. */
static assay_status require_range(const assay_problem *problem, const assay_gemm *args) {
    const double min_scalar = args->type == ASSAY_F16 ? 0x1p-14 : 0x1p-100;
    const double max_result = args->type == ASSAY_F16 ? 65504 : FLT_MAX / 2;
    const double alpha = fabs(args->alpha);
    const double beta = fabs(args->beta);
    if (2 * sqrt(args->k) * alpha + beta > max_result || (alpha != 0 && alpha < min_scalar) ||
        (beta != 0 && beta < min_scalar)) {
        return assay_skip(problem->reason, "alpha=%g and beta=%g are out of range for %s with k=%d",
                          args->alpha, args->beta, assay_type_name(args->type), args->k);
    }
    return ASSAY_OK;
}

static assay_status prepare_case(assay_problem *problem, const void *data) {
    (void)data;
    assay_gemm *args = problem->args;
    gemm_state *state = problem->state;
    *args = (assay_gemm){.type = assay_type_named(assay_parameter_value(problem, "dtype")->text),
                         .m = get_integer(problem, "m"),
                         .n = get_integer(problem, "n"),
                         .k = get_integer(problem, "k"),
                         .transpose_a = get_integer(problem, "transpose_a"),
                         .transpose_b = get_integer(problem, "transpose_b"),
                         .alpha = assay_parameter_value(problem, "alpha")->real,
                         .beta = assay_parameter_value(problem, "beta")->real};
    ASSAY_TRY(require_range(problem, args));
    const double c_count = (double)args->m * args->n;
    const double element_count =
        ((double)args->m + args->n) * args->k + c_count * (args->beta != 0 ? 2 : 1);
    problem->bytes = element_count * (double)assay_type_size(args->type);
    problem->flops = 2 * c_count * args->k;
    problem->needs_random_timed_inputs = args->k <= MAX_RANDOM_TERMS;
    ASSAY_TRY(assay_require(problem, problem->bytes));
    state->a =
        (gemm_factor){"a", args->type, args->m, .k = args->k, .is_contiguous = !args->transpose_a};
    state->b =
        (gemm_factor){"b", args->type, args->n, .k = args->k, .is_contiguous = args->transpose_b};
    ASSAY_TRY(factor_prepare(problem, &state->a, &args->a, ASSAY_WIDE));
    ASSAY_TRY(factor_prepare(problem, &state->b, &args->b, 0));
    assay_declare(problem, "c", &args->c, args->type, (int64_t)args->m * args->n,
                  (args->beta != 0 ? ASSAY_IN_OUT : ASSAY_OUT) | ASSAY_ROUNDED);
    return ASSAY_OK;
}

/* The exact round needs an integer. 0 and 1 stay, since kernels are specialized for them. */
static double get_scalar(const assay_problem *problem, const char *name, double exact_value) {
    const double value = assay_parameter_value(problem, name)->real;
    return problem->round != ASSAY_ROUND_EXACT || value == 0 || value == 1 ? value : exact_value;
}

/* With more than MAX_RANDOM_TERMS terms the harness times exact inputs, if the scalars allow that.
 * Otherwise zeros in A limit the number of terms that can cause a rounding error. */
static void generate_inputs(assay_problem *problem) {
    assay_gemm *args = problem->args;
    gemm_state *state = problem->state;
    args->alpha = get_scalar(problem, "alpha", -2);
    args->beta = get_scalar(problem, "beta", 4);
    const bool has_zeros = problem->round > ASSAY_ROUND_TIMED && args->type != ASSAY_F64;
    const int32_t nonzero_stride = has_zeros ? (args->k - 1) / MAX_RANDOM_TERMS + 1 : 1;
    state->term_count = (args->k - 1) / nonzero_stride + 1;
    factor_generate(problem, &state->a, nonzero_stride);
    factor_generate(problem, &state->b, 1);
}

static void release_case(assay_problem *problem) {
    const gemm_state *state = problem->state;
    free(state->a.sources);
    free(state->b.sources);
}

#define DIMENSION(identifier, text) \
    ASSAY_PARAMETER(.name = identifier, .summary = text, .minimum = 1, .maximum = 1 << 30)
#define TRANSPOSE(identifier, text) \
    ASSAY_PARAMETER(.name = identifier, .summary = text, .kind = ASSAY_BOOLEAN, .preset = "false")

static const assay_parameter parameters[] = {
    DIMENSION("m", "Rows of op(A) and C"),
    DIMENSION("n", "Columns of op(B) and C"),
    DIMENSION("k", "Columns of op(A), and rows of op(B)"),
    ASSAY_PARAMETER(.name = "dtype",
                    .summary = "Type of A, B and C; 16-bit types accumulate in f32",
                    .kind = ASSAY_CHOICE, .preset = "f32", .choices = "f16, bf16, f32, f64"),
    TRANSPOSE("transpose_a", "A is stored as k by m"),
    TRANSPOSE("transpose_b", "B is stored as n by k"),
    ASSAY_PARAMETER(.name = "alpha", .summary = "Factor of the product", .kind = ASSAY_REAL,
                    .preset = "1"),
    ASSAY_PARAMETER(.name = "beta", .summary = "Factor of the old C", .kind = ASSAY_REAL,
                    .preset = "0"),
    ASSAY_END};

#define ALL_TYPES "dtype = f16, bf16, f32, f64\n"
#define ALL_TRANSPOSES "transpose_a = false, true\ntranspose_b = false, true\n"

static const char edge_cases[] =
    "[degenerate]\nm = 1, 131\nn = 1, 133\nk = 1, 7\ndtype = f16, f32\n"
    "[partial tiles]\nm = 131\nn = 137\nk = 35\n" ALL_TYPES ALL_TRANSPOSES
    "[whole tiles]\nm = 256\nn = 128\nk = 64\n" ALL_TYPES
    "[scalars]\nm = 33\nn = 17\nk = 19\nalpha = 0, -0.3\nbeta = 0, 1, 0.7\n" ALL_TYPES
    "[tall]\nm = 70001\nn = 2\nk = 3\n"
    "[wide]\nm = 2\nn = 70001\nk = 3\n"
    "[deep]\nm = 9\nn = 8\nk = 4099, 20000\n" ALL_TYPES;

static const assay_operation operations[] = {
    ASSAY_OPERATION(.name = "gemm",
                    .summary = "C = alpha op(A) op(B) + beta C, for dense row-major matrices",
                    .parameters = parameters, .checks = edge_cases, .args_size = sizeof(assay_gemm),
                    .state_size = sizeof(gemm_state), .exact = true, .prepare = prepare_case,
                    .generate = generate_inputs, .reference = gemm_compute_reference,
                    .release = release_case),
    ASSAY_END};

ASSAY_PLUGIN(.operations = operations);
