/* An example of a complete operation. */
#include <assay/sum.h>

#include <math.h>

static assay_status prepare(assay_problem *problem, const void *data) {
    (void)data;
    assay_sum *args = problem->args;
    args->count = assay_parameter_value(problem, "bytes")->integer / (int64_t)sizeof(float);
    assay_declare(problem, "values", &args->values, ASSAY_F32, args->count, ASSAY_IN);
    assay_declare(problem, "total", &args->total, ASSAY_F32, 1, ASSAY_IN_OUT | ASSAY_ROUNDED);
    problem->bytes = (double)args->count * sizeof(float);
    problem->flops = (double)args->count;
    return ASSAY_OK;
}

/* Adds values[first..end-1] to `total`, and their absolute values to `magnitude`. */
static void accumulate(const float *values, int64_t first, int64_t end, double *total,
                       double *magnitude) {
    double sum = 0;
    double absolute_sum = 0;
#pragma omp simd reduction(+ : sum, absolute_sum)
    for (int64_t i = first; i < end; i++) {
        sum += values[i];
        absolute_sum += fabsf(values[i]);
    }
    *total += sum;
    *magnitude += absolute_sum;
}

/* It runs for nearly every timed call, so small inputs avoid the cost of a parallel region. */
static void reference(const assay_problem *problem, const void *bounds) {
    enum { CHUNK = 1 << 16 };
    const assay_sum *args = problem->args;
    const assay_sum *allowed = bounds;
    double total = *args->total;
    double magnitude = fabs(total);
    const int64_t remainder = args->count % CHUNK;
    accumulate(args->values, 0, remainder, &total, &magnitude);
    if (args->count > remainder) {
#pragma omp parallel for reduction(+ : total, magnitude)
        for (int64_t first = remainder; first < args->count; first += CHUNK) {
            accumulate(args->values, first, first + CHUNK, &total, &magnitude);
        }
    }
    *args->total = (float)total;
    if (allowed) {
        *allowed->total = (float)assay_sum_bound(ASSAY_F32, (double)args->count + 1, magnitude);
    }
}

static const assay_parameter parameters[] = {
    ASSAY_PARAMETER(.name = "bytes", .summary = "size of the values, which are f32"), ASSAY_END};

static const assay_operation operations[] = {
    ASSAY_OPERATION(.name = "sum", .summary = "adds an array of floats to a total",
                    .parameters = parameters,
                    .checks = "[sizes]\nbytes = 0, 4, 12, 4100, 16K, 16388, 1000004, 40000012\n",
                    .args_size = sizeof(assay_sum), .exact = true, .prepare = prepare,
                    .reference = reference),
    ASSAY_END};

ASSAY_PLUGIN(.operations = operations);
