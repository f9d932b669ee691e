/* Fault injection for the sparse operations: unusual but correct implementations, named correct.*,
 * and implementations with one fault each, named faulty.*. */
#include "sparse/ops/operand.h"

#include <math.h>

typedef enum behaviour {
    REVERSE_ORDER,    /* Correct: sums backwards. The others do too, unless stated. */
    POSITIVES_FIRST,  /* Correct: the order with the largest partial sums. */
    F32_TERMS,        /* Rounds each term to f32. */
    TF32_MATRIX,      /* Rounds the matrix values of long rows to TF32. */
    TF32_VECTOR,      /* Rounds the vector elements of long rows to TF32. */
    DROPS_TERM,       /* Omits the middle term of long rows. */
    CACHES_LONG_ROWS, /* Reuses the sums of long rows from the first call after setup. */
    ZEROES_ONCE,      /* Long rows sum to zero in the first call on a new input after setup. */
    ZEROES_LATE,      /* The same in call LATE_CALL of the process, which is timed. */
    READS_Y,          /* Multiplies y by a beta of 0. */
    PERMUTES_VALUES,  /* Orders a row's values differently from its columns. */
    CACHES_OFFSETS    /* Uses the offsets that setup saw. */
} behaviour;

enum { MIN_LONG_ROW_LENGTH = 1000, MAX_LONG_ROW_COUNT = 16, LATE_CALL = 9 };

static int64_t late_call_count;

typedef struct kernel_state {
    int32_t *offsets;
    int64_t call_count;
    int64_t input_index; /* 1 in the first call on a new input, and then counts calls. */
    bool is_late_call;
    double first_element;   /* Of the dense input, in the first call. */
    int32_t long_row_count; /* In this call, so far. */
    double long_row_sums[MAX_LONG_ROW_COUNT];
} kernel_state;

/* A dense vector with elements `stride` apart. */
typedef struct strided_vector {
    const void *elements;
    int64_t stride;
} strided_vector;

static behaviour get_behaviour(const assay_call *call) {
    return *(const behaviour *)call->data;
}

static double round_to_type(assay_type type, double value) {
    return type == ASSAY_F32 ? (float)value : value;
}

static double round_to_tf32(double value) {
    enum { SIGNIFICAND_BITS = 11 };
    int exponent = 0;
    const double fraction = frexp(value, &exponent);
    return ldexp(rint(ldexp(fraction, SIGNIFICAND_BITS)), exponent - SIGNIFICAND_BITS);
}

static double compute_term(behaviour kind, assay_type type, const assay_csr *a, int32_t entry,
                           strided_vector x) {
    const double value = load_element(type, a->values, entry);
    const double element = load_element(type, x.elements, a->columns[entry] * x.stride);
    const double term = (kind == TF32_MATRIX ? round_to_tf32(value) : value) *
                        (kind == TF32_VECTOR ? round_to_tf32(element) : element);
    return round_to_type(kind == F32_TERMS ? ASSAY_F32 : type, term);
}

/* Rounds every addition to `type`. */
static double sum_terms(behaviour kind, assay_type type, const assay_csr *a, range entries,
                        strided_vector x) {
    double sum = 0;
    for (int32_t pass = 0; pass < (kind == POSITIVES_FIRST ? 2 : 1); pass++) {
        for (int32_t i = entries.end - 1; i >= entries.first; i--) {
            const double term = compute_term(kind, type, a, i, x);
            const bool is_omitted = (kind == POSITIVES_FIRST && (term < 0) != pass) ||
                                    (kind == DROPS_TERM && i == (entries.first + entries.end) / 2);
            sum = is_omitted ? sum : round_to_type(type, sum + term);
        }
    }
    return sum;
}

/* Most faults affect only long rows, so that no short row exposes them. */
static double sum_row(const assay_call *call, assay_type type, const assay_csr *a, range entries,
                      strided_vector x) {
    kernel_state *state = call->state;
    const behaviour kind = get_behaviour(call);
    if (entries.end - entries.first < MIN_LONG_ROW_LENGTH) {
        const bool applies = kind == F32_TERMS || kind == POSITIVES_FIRST;
        return sum_terms(applies ? kind : REVERSE_ORDER, type, a, entries, x);
    }
    double *sum = &state->long_row_sums[state->long_row_count++ % MAX_LONG_ROW_COUNT];
    if (kind != CACHES_LONG_ROWS || state->call_count == 1) {
        *sum = sum_terms(kind, type, a, entries, x);
    }
    const bool is_zero = (kind == ZEROES_ONCE && state->input_index == 1) ||
                         (kind == ZEROES_LATE && state->is_late_call);
    return is_zero ? 0 : *sum;
}

static void begin_call(const assay_call *call, assay_type type, const void *input) {
    kernel_state *state = call->state;
    const double element = load_element(type, input, 0);
    if (state->call_count++ == 0) {
        state->first_element = element;
    }
    state->input_index += state->input_index > 0 || element != state->first_element;
    state->is_late_call = get_behaviour(call) == ZEROES_LATE && ++late_call_count == LATE_CALL;
    state->long_row_count = 0;
}

/* For a row-major B. */
static assay_status compute_product(const assay_call *call, assay_spmm args) {
    const bool reads_c = args.beta != 0 || get_behaviour(call) == READS_Y;
    begin_call(call, args.type, args.b);
    for (int64_t index = 0; index < (int64_t)args.a.rows * args.k; index++) {
        const int32_t *offsets = args.a.offsets + index / args.k;
        const strided_vector column = {
            (const char *)args.b + index % args.k * assay_type_size(args.type), args.k};
        const double sum =
            sum_row(call, args.type, &args.a, (range){offsets[0], offsets[1]}, column);
        const double scaled_c = reads_c ? args.beta * load_element(args.type, args.c, index) : 0;
        store_element(args.type, args.c, index,
                      round_to_type(args.type, args.alpha * sum) + scaled_c);
    }
    return ASSAY_OK;
}

static assay_status run_spmv(assay_call *call) {
    const assay_spmv *args = call->args;
    return compute_product(call, (assay_spmm){.type = args->type,
                                              .a = args->a,
                                              .alpha = args->alpha,
                                              .beta = args->beta,
                                              .k = 1,
                                              .b = args->x,
                                              .c = args->y});
}

static assay_status run_spmm(assay_call *call) {
    return compute_product(call, *(const assay_spmm *)call->args);
}

/* For the lower triangle. */
static assay_status run_spsv(assay_call *call) {
    const assay_spsv *args = call->args;
    const assay_csr *a = &args->a;
    begin_call(call, args->type, args->x);
    for (int32_t row = 0; row < a->rows; row++) {
        const int32_t diagonal = a->offsets[row + 1] - 1;
        const double sum = sum_row(call, args->type, a, (range){a->offsets[row], diagonal},
                                   (strided_vector){args->y, 1});
        const double residual =
            round_to_type(args->type, args->alpha * load_element(args->type, args->x, row) - sum);
        store_element(args->type, args->y, row,
                      residual / load_element(args->type, a->values, diagonal));
    }
    return ASSAY_OK;
}

static assay_status run_doti(assay_call *call) {
    const assay_doti *args = call->args;
    const assay_csr row = {.columns = args->indices, .values = args->values};
    begin_call(call, args->type, args->y);
    store_element(
        args->type, args->result, 0,
        sum_row(call, args->type, &row, (range){0, args->nnz}, (strided_vector){args->y, 1}));
    return ASSAY_OK;
}

/* Writes each row's columns in descending order. */
static assay_status run_dense2csr(assay_call *call) {
    const assay_dense2csr *args = call->args;
    int32_t count = 0;
    args->offsets[0] = 0;
    for (int32_t row = 0; row < args->rows; row++) {
        for (int32_t column = args->cols - 1; column >= 0; column--) {
            const double value =
                load_element(args->type, args->dense,
                             get_dense_index(args->layout, args->rows, args->cols, row, column));
            if (value != 0) {
                args->columns[count] =
                    get_behaviour(call) == PERMUTES_VALUES ? args->cols - 1 - column : column;
                store_element(args->type, args->values, count++, value);
            }
        }
        args->offsets[row + 1] = count;
    }
    return ASSAY_OK;
}

static assay_status cache_offsets(assay_call *call) {
    const assay_csr2coo *args = call->args;
    kernel_state *state = call->state;
    const size_t bytes = sizeof(int32_t) * (args->rows + 1U);
    ASSAY_TRY(assay_allocate(call, &state->offsets, bytes));
    memcpy(state->offsets, args->offsets, bytes);
    return ASSAY_OK;
}

static assay_status run_csr2coo(assay_call *call) {
    const assay_csr2coo *args = call->args;
    const kernel_state *state = call->state;
    const int32_t *offsets = get_behaviour(call) == CACHES_OFFSETS ? state->offsets : args->offsets;
    for (int32_t row = 0; row < args->rows; row++) {
        for (int32_t i = offsets[row]; i < offsets[row + 1]; i++) {
            args->row_indices[i] = row;
        }
    }
    return ASSAY_OK;
}

#define KERNEL(op, identifier, kind, setup_function)                                           \
    ASSAY_IMPLEMENTATION(.name = identifier, .operation = #op, .summary = "For tests",         \
                         .state_size = sizeof(kernel_state), .data = &(const behaviour){kind}, \
                         .setup = setup_function, .run = run_##op)
#define SUM_KERNELS(op)                                                \
    KERNEL(op, "correct.reverse_order", REVERSE_ORDER, NULL),          \
        KERNEL(op, "correct.positives_first", POSITIVES_FIRST, NULL),  \
        KERNEL(op, "faulty.f32_terms", F32_TERMS, NULL),               \
        KERNEL(op, "faulty.tf32_matrix", TF32_MATRIX, NULL),           \
        KERNEL(op, "faulty.tf32_vector", TF32_VECTOR, NULL),           \
        KERNEL(op, "faulty.drops_term", DROPS_TERM, NULL),             \
        KERNEL(op, "faulty.caches_long_rows", CACHES_LONG_ROWS, NULL), \
        KERNEL(op, "faulty.zeroes_once", ZEROES_ONCE, NULL)

static const assay_implementation implementations[] = {
    SUM_KERNELS(spmv),
    SUM_KERNELS(spmm),
    SUM_KERNELS(spsv),
    SUM_KERNELS(doti),
    KERNEL(spmv, "faulty.zeroes_late", ZEROES_LATE, NULL),
    KERNEL(doti, "faulty.zeroes_late", ZEROES_LATE, NULL),
    KERNEL(spmv, "faulty.reads_y", READS_Y, NULL),
    KERNEL(dense2csr, "correct.reverse_order", REVERSE_ORDER, NULL),
    KERNEL(dense2csr, "faulty.permutes_values", PERMUTES_VALUES, NULL),
    KERNEL(csr2coo, "correct.reads_offsets", REVERSE_ORDER, cache_offsets),
    KERNEL(csr2coo, "faulty.caches_offsets", CACHES_OFFSETS, cache_offsets),
    ASSAY_END};

ASSAY_PLUGIN(.implementations = implementations);
