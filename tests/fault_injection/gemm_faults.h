/* gemm with one injected fault each, for the host, the simulated device and CUDA. */
#ifndef FAULT_INJECTION_GEMM_FAULTS_H
#define FAULT_INJECTION_GEMM_FAULTS_H

#include <assay/dense.h>

#include <math.h>

/* X(name). The first two compute the right result. */
#define GEMM_FAULTS(X)      \
    X(correct)              \
    X(reversed_order)       \
    X(narrow_accumulator)   \
    X(narrow_partial_sums)  \
    X(truncated_result)     \
    X(tf32_inputs)          \
    X(bf16_inputs)          \
    X(drops_one_term)       \
    X(repeats_previous_row) \
    X(drops_terms_in_timing)

#define GEMM_FAULT_CONSTANT(name) GEMM_##name,
typedef enum gemm_fault { GEMM_FAULTS(GEMM_FAULT_CONSTANT) } gemm_fault;
static const gemm_fault gemm_faults[] = {GEMM_FAULTS(GEMM_FAULT_CONSTANT)};

/* A call that follows the rounds of verification, under their setup. */
enum { GEMM_CALL_IN_TIMING = 6 };

typedef struct gemm_launch {
    assay_gemm args;
    gemm_fault fault;
} gemm_launch;

ASSAY_HOST_DEVICE static inline double load_factor(const gemm_launch *launch, const void *matrix,
                                                   int64_t index) {
    const double value = assay_load(launch->args.type, matrix, index);
    if (launch->fault == GEMM_tf32_inputs) {
        return assay_round(ASSAY_F16, value); /* The same significand. */
    }
    return launch->fault == GEMM_bf16_inputs ? assay_round(ASSAY_BF16, value) : value;
}

ASSAY_HOST_DEVICE static inline double sum_terms(const gemm_launch *launch, int64_t row,
                                                 int64_t column, int64_t begin, int64_t end) {
    const assay_gemm *args = &launch->args;
    const assay_type accumulator =
        launch->fault == GEMM_narrow_accumulator ? args->type : assay_accumulator_type(args->type);
    double sum = 0;
    for (int64_t i = begin; i < end; i++) {
        const int64_t p = launch->fault == GEMM_reversed_order ? args->k - 1 - i : i;
        sum = assay_round(
            accumulator,
            sum + load_factor(launch, args->a, assay_gemm_index_a(args, row, p)) *
                      load_factor(launch, args->b, assay_gemm_index_b(args, p, column)));
    }
    return sum;
}

/* The faults that drop terms or repeat a row affect only the last element or row. */
ASSAY_HOST_DEVICE static inline void compute_gemm_element(const gemm_launch *launch,
                                                          int64_t index) {
    const assay_gemm *args = &launch->args;
    const gemm_fault fault = launch->fault;
    const bool is_last = index == (int64_t)args->m * args->n - 1;
    int64_t row = index / args->n;
    row -= fault == GEMM_repeats_previous_row && row == args->m - 1 ? 1 : 0;
    const int64_t middle = args->k / 2;
    const int64_t begin = fault == GEMM_drops_one_term && is_last ? 1 : 0;
    double first_half = sum_terms(launch, row, index % args->n, begin, middle);
    if (fault == GEMM_narrow_partial_sums) {
        first_half = assay_round(args->type, first_half);
    } else if (fault == GEMM_drops_terms_in_timing) {
        first_half = 0;
    }
    const double sum = first_half + sum_terms(launch, row, index % args->n, middle, args->k);
    const double old = args->beta == 0 ? 0 : assay_load(args->type, args->c, index);
    const double result = args->alpha * sum + args->beta * old;
    assay_store(args->type, args->c, index, result);
    if (fault == GEMM_truncated_result && fabs(assay_round(args->type, result)) > fabs(result)) {
        ((uint16_t *)args->c)[index]--;
    }
}

/* The state counts the calls. */
static inline gemm_launch begin_gemm_call(assay_call *call) {
    const gemm_fault fault = *(const gemm_fault *)call->data;
    const bool is_dormant =
        ++*(int32_t *)call->state != GEMM_CALL_IN_TIMING && fault == GEMM_drops_terms_in_timing;
    const gemm_launch launch = {*(const assay_gemm *)call->args, is_dormant ? GEMM_correct : fault};
    return launch;
}

#define GEMM_FAULT_ROW(family, device_name, function, fault_name)                  \
    ASSAY_IMPLEMENTATION(.name = family "." #fault_name, .operation = "gemm",      \
                         .device = device_name, .state_size = sizeof(int32_t),     \
                         .data = &gemm_faults[GEMM_##fault_name], .run = function, \
                         .supported_types = ASSAY_FLOAT_TYPES),

#endif
