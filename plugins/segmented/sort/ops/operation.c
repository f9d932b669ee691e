/* The operation segmented_sort. */
#include "segmented/input/segments.h"
#include "segmented/sort/cpu/radix.h"
#include "segmented/sort/ops/patterns.h"
#include "segmented/sort/ops/zeros.h"

#include <omp.h>
#include <stdlib.h>

typedef struct sort_state {
    segments_state segments;
    void *scratch; /* For the reference. */
    int32_t threads;
} sort_state;

static assay_status prepare(assay_problem *problem, const void *data) {
    (void)data;
    assay_segmented_sort *args = problem->args;
    sort_state *state = problem->state;
    ASSAY_TRY(segments_prepare(problem, &args->in, 0));
    assay_declare(problem, "out", &args->out, args->in.type, args->in.items, ASSAY_OUT);
    problem->bytes += (double)args->in.items * (double)assay_type_size(args->in.type);

    state->threads = omp_get_max_threads();
    const size_t bytes = radix_get_scratch_bytes(&args->in, state->threads);
    ASSAY_TRY(assay_require(problem, (double)bytes));
    state->scratch = malloc(bytes + 1);
    if (state->scratch == NULL) {
        return assay_skip(problem->reason, "no memory for the reference's %zu bytes", bytes);
    }
    return ASSAY_OK;
}

static void generate(assay_problem *problem) {
    const assay_segmented_sort *args = problem->args;
    (void)segments_generate(problem);
    apply_key_pattern((key_pattern)assay_parameter_value(problem, "keys")->choice, args->in.type,
                      assay_input(problem, "values"), args->in.items);
}

static void reference(const assay_problem *problem, const void *bounds) {
    (void)bounds;
    const sort_state *state = problem->state;
    radix_sort_segments(problem->args, state->scratch, state->threads);
}

static void normalise(const assay_problem *problem, const void *args) {
    const assay_segmented_sort *expected = problem->args;
    order_zeros(&expected->in, ((const assay_segmented_sort *)args)->out);
}

static void release(assay_problem *problem) {
    free(((sort_state *)problem->state)->scratch);
    segments_release(problem);
}

static const assay_parameter parameters[] = {
    SEGMENTS_PARAMETERS,
    ASSAY_PARAMETER(.name = "keys", .summary = "The pattern of the values to sort",
                    .kind = ASSAY_CHOICE, .preset = "random", .choices = KEY_PATTERNS),
    ASSAY_END};

/* Every pattern at lengths from 1 to 32K, and one segment too long to partition in one pass. */
#define SORT_CHECKS                                                                      \
    "[key patterns]\nlengths = powers(max=4K), powers(max=32K)\ndtype = f32, f64, i32\n" \
    "keys = equal, sorted, reversed, few, skewed, special\n"                             \
    "[short special]\nitems = 20001\nlengths = uniform(mean=3), uniform(mean=20)\n"      \
    "dtype = f32, f64, i32\nkeys = special\n"                                            \
    "[very long]\nitems = 1200007\nlengths = equal(segments=1)\ndtype = f32, f64\n"      \
    "keys = random, few, special\n"

static const assay_operation operations[] = {
    ASSAY_OPERATION(.name = "segmented_sort", .summary = "Each segment in ascending order",
                    .parameters = parameters, .facts = SEGMENTS_FACTS,
                    .checks = SEGMENTS_CHECKS("") SORT_CHECKS,
                    .args_size = sizeof(assay_segmented_sort), .state_size = sizeof(sort_state),
                    .prepare = prepare, .generate = generate, .reference = reference,
                    .normalise = normalise, .release = release),
    ASSAY_END};

ASSAY_PLUGIN(.operations = operations);
