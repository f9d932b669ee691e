/* The operations segmented_reduce and segmented_scan. */
#include "common/element.h"
#include "common/parallel.h"
#include "common/splitmix.h"
#include "segmented/input/segments.h"
#include "segmented/ops/reference.h"

#include <math.h>

/* Declares the output, and adds its bytes and the additions to the work model. */
static void declare_output(assay_problem *problem, const assay_segments *in, void *const *out,
                           int32_t count, bool is_sum) {
    const bool is_rounded = is_sum && in->type != ASSAY_I32;
    assay_declare(problem, "out", out, in->type, count,
                  ASSAY_OUT | (is_rounded ? ASSAY_ROUNDED : 0));
    problem->bytes += (double)count * (double)assay_type_size(in->type);
    problem->flops = is_rounded ? in->items : 0;
}

static assay_status prepare_reduce(assay_problem *problem, const void *data) {
    (void)data;
    assay_segmented_reduce *args = problem->args;
    ASSAY_TRY(segments_prepare(problem, &args->in, ASSAY_WIDE));
    args->reduction = assay_parameter_value(problem, "reduction")->choice;
    declare_output(problem, &args->in, &args->out, args->in.segments,
                   args->reduction == ASSAY_SEGMENT_SUM);
    return ASSAY_OK;
}

static assay_status prepare_scan(assay_problem *problem, const void *data) {
    (void)data;
    assay_segmented_scan *args = problem->args;
    ASSAY_TRY(segments_prepare(problem, &args->in, ASSAY_WIDE));
    args->inclusive = strcmp(assay_parameter_value(problem, "kind")->text, "inclusive") == 0;
    declare_output(problem, &args->in, &args->out, args->in.items, true);
    return ASSAY_OK;
}

/* A value beyond the random ones. After ASSAY_ROUND_TIMED it varies, to expose a stale result. */
static double get_extremum(const assay_problem *problem) {
    const assay_segmented_reduce *args = problem->args;
    const uint64_t range = args->in.type == ASSAY_I32 ? 64 : 1 << 30;
    const double margin =
        problem->round == ASSAY_ROUND_TIMED ? 0 : (double)(get_input_key(problem) % range);
    return args->reduction == ASSAY_SEGMENT_MIN ? margin - INT32_MAX : INT32_MAX - 1 - margin;
}

/* A min or max hides a dropped item unless that item is the extremum. So of every three segments,
 * one has its extremum first and the next has it last, where off-by-one errors occur. The third
 * stays random and exposes a read across a segment boundary. The roles rotate between rounds. */
static void insert_extrema(const assay_problem *problem, const int32_t *offsets, void *values) {
    const assay_segmented_reduce *args = problem->args;
    const double extremum = get_extremum(problem);
    const int64_t phase = problem->timed_input_id ? (int64_t)(get_input_key(problem) % 3)
                                                  : problem->round + 3 - ASSAY_ROUND_TIMED;
#pragma omp for nowait
    for (int32_t segment = 0; segment < args->in.segments; segment++) {
        const int64_t role = (segment + phase) % 3;
        if (role < 2 && offsets[segment] < offsets[segment + 1]) {
            store_element(args->in.type, values, offsets[segment + role] - (int32_t)role, extremum);
        }
    }
}

static void round_to_small_integers(const assay_segments *in, void *values) {
#pragma omp for nowait
    for (int32_t i = 0; i < in->items; i++) {
        const double value = load_element(in->type, values, i);
        store_element(in->type, values, i, (int32_t)(2 * value) + copysign(1, value));
    }
}

/* The error bound of a long sum would hide a stale offset or carry from an earlier call. So the
 * changed rounds are exact too: their values become -2, -1, 1 or 2. */
static void make_sums_exact(assay_problem *problem, const assay_segments *in) {
    if (is_changed_round(problem) && in->type != ASSAY_I32) {
        CALL_IN_PARALLEL(in->items, round_to_small_integers(in, assay_input(problem, "values")));
    }
}

static void generate_reduce(assay_problem *problem) {
    const assay_segmented_reduce *args = problem->args;
    const int32_t *offsets = segments_generate(problem);
    if (args->reduction == ASSAY_SEGMENT_SUM) {
        make_sums_exact(problem, &args->in);
    } else {
        CALL_IN_PARALLEL(args->in.segments,
                         insert_extrema(problem, offsets, assay_input(problem, "values")));
    }
}

static void generate_scan(assay_problem *problem) {
    (void)segments_generate(problem);
    make_sums_exact(problem, &((const assay_segmented_scan *)problem->args)->in);
}

static const assay_parameter reduce_parameters[] = {
    SEGMENTS_PARAMETERS,
    ASSAY_PARAMETER(.name = "reduction", .summary = "How a segment's items are combined",
                    .kind = ASSAY_CHOICE, .preset = "sum", .choices = "sum, min, max"),
    ASSAY_END};

static const assay_parameter scan_parameters[] = {
    SEGMENTS_PARAMETERS,
    ASSAY_PARAMETER(.name = "kind", .summary = "Whether a prefix sum includes its own item",
                    .kind = ASSAY_CHOICE, .preset = "exclusive", .choices = "exclusive, inclusive"),
    ASSAY_END};

/* Sizes around cuda.auto's tiles of 3584 and 7168 items, and more tiles than are resident on a GPU,
 * in one segment and in many. The empty segments prevent reduce from selecting its per-segment
 * kernels. */
#define TILE_CHECKS                                                       \
    "[around tiles]\nitems = 7167, 7168, 7169, 21504\ndtype = f32, f64\n" \
    "lengths = fixed(n=3583), fixed(n=7169), hollow(mean=1, empty=12K), " \
    "hollow(mean=1G, empty=12K, at=1)\n"                                  \
    "[many tiles]\nitems = 4000037\ndtype = f64\n"                        \
    "lengths = hollow(mean=1G, empty=12K), pareto(alpha=1)\n"

/* Mean lengths that suit a block, with and without segments that are far longer. */
#define BLOCK_CHECKS                                                                     \
    "[blocks]\nitems = 2500009\ndtype = f32, f64\nreduction = sum, min\n"                \
    "lengths = uniform(mean=3000), lognormal(mu=6, sigma=2), lognormal(mu=5, sigma=2)\n" \
    "[wide blocks]\nitems = 420007\ndtype = f32, f64\nreduction = sum, max\n"            \
    "lengths = uniform(mean=6000), lognormal(mu=8, sigma=2)\n"

/* Hundreds of empty segments for each item, in runs and scattered. */
#define EMPTY_SEGMENT_CHECKS                                                                 \
    "[mostly empty]\nitems = 1, 777, 20011\ndtype = f32, f64\nkind = exclusive, inclusive\n" \
    "lengths = equal(segments=2e6), hollow(mean=5, empty=2e6, at=0), "                       \
    "hollow(mean=300, empty=2e6)\n"

static const assay_operation operations[] = {
    ASSAY_OPERATION(.name = "segmented_reduce", .summary = "The sum, min or max of each segment",
                    .parameters = reduce_parameters, .facts = SEGMENTS_FACTS,
                    .checks =
                        SEGMENTS_CHECKS("reduction = sum, min, max\n") TILE_CHECKS BLOCK_CHECKS,
                    .args_size = sizeof(assay_segmented_reduce),
                    .state_size = sizeof(segments_state), .exact = true, .prepare = prepare_reduce,
                    .generate = generate_reduce, .reference = reduce_reference,
                    .release = segments_release),
    ASSAY_OPERATION(.name = "segmented_scan", .summary = "Prefix sums within each segment",
                    .parameters = scan_parameters, .facts = SEGMENTS_FACTS,
                    .checks = SEGMENTS_CHECKS("kind = exclusive, inclusive\n")
                        TILE_CHECKS EMPTY_SEGMENT_CHECKS,
                    .args_size = sizeof(assay_segmented_scan), .state_size = sizeof(segments_state),
                    .exact = true, .prepare = prepare_scan, .generate = generate_scan,
                    .reference = scan_reference, .release = segments_release),
    ASSAY_END};

ASSAY_PLUGIN(.operations = operations, .input_providers = lengths_providers);
