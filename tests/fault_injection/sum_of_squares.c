/* An operation that is exact on small integers but not on precision probes, whose squares need 26
 * bits. */
#include <assay/plugin.h>

enum { VALUE_COUNT = 1000 };

typedef struct squares_args {
    const float *values;
    float *total;
} squares_args;

static assay_status prepare_case(assay_problem *problem, const void *data) {
    (void)data;
    squares_args *args = problem->args;
    assay_declare(problem, "values", &args->values, ASSAY_F32, VALUE_COUNT, ASSAY_IN);
    assay_declare(problem, "total", &args->total, ASSAY_F32, 1, ASSAY_OUT | ASSAY_ROUNDED);
    return ASSAY_OK;
}

static void compute_reference(const assay_problem *problem, const void *bounds) {
    const squares_args *args = problem->args;
    double total = 0;
    for (int32_t i = 0; i < VALUE_COUNT; i++) {
        total += (double)args->values[i] * args->values[i];
    }
    *args->total = (float)total;
    if (bounds) {
        *((const squares_args *)bounds)->total =
            (float)assay_sum_bound(ASSAY_F32, VALUE_COUNT, total);
    }
}

/* With `data`, it drops the first value. */
static assay_status add_squares(assay_call *call) {
    const squares_args *args = call->args;
    *args->total = 0;
    for (int32_t i = call->data != NULL; i < VALUE_COUNT; i++) {
        *args->total += args->values[i] * args->values[i];
    }
    return ASSAY_OK;
}

static const assay_operation operations[] = {
    ASSAY_OPERATION(.name = "squares", .args_size = sizeof(squares_args), .exact = true,
                    .prepare = prepare_case, .reference = compute_reference),
    ASSAY_END};

static const assay_implementation implementations[] = {
    ASSAY_IMPLEMENTATION(.name = "squares.correct", .operation = "squares", .run = add_squares),
    ASSAY_IMPLEMENTATION(.name = "squares.drops_one", .operation = "squares", .data = "",
                         .run = add_squares),
    ASSAY_END};

ASSAY_PLUGIN(.operations = operations, .implementations = implementations);
