/* Fault injection for csr2csc, sddmm, spgemm and 16-bit spmm. correct.* are naive algorithms that
 * share nothing with the references, and each faulty.* adds one fault to them. */
#include <assay/sparse.h>

#include <math.h>

typedef enum behaviour {
    CORRECT,
    F32_TERMS,      /* Rounds each term to f32. */
    BF16_FIRST,     /* Rounds the first factor to bf16. */
    BF16_SECOND,    /* Rounds the second factor to bf16. */
    NARROW_SUMS,    /* Accumulates in the element type. */
    DROPS_TERM,     /* Omits one term of each sum. */
    ZEROES_ONCE,    /* Sums are zero in the second call after setup. */
    DROPS_ZEROS,    /* Omits the entries whose value is zero. */
    REVERSES_ORDER, /* Indices descend within a row or column. */
    CACHES_SIZE,    /* Reuses the size of the output from the first call after setup. */
    CACHES_OFFSETS  /* The same for its offsets. */
} behaviour;

enum { MAX_CACHED_OFFSETS = 256 };

typedef struct kernel_state {
    int64_t call_count; /* Since setup, including this one. */
    int32_t offsets[MAX_CACHED_OFFSETS];
} kernel_state;

typedef struct dot_product {
    const assay_call *call;
    assay_type type;
    int64_t term_count;
    double sum;
} dot_product;

static behaviour get_behaviour(const assay_call *call) {
    return *(const behaviour *)call->data;
}

static double round_to_type(assay_type type, double value) {
    union {
        double f64;
        float f32;
        uint16_t bits;
    } element;
    assay_store(type, &element, 0, value);
    return assay_load(type, &element, 0);
}

static void add_term(dot_product *product, double first, double second) {
    const behaviour kind = get_behaviour(product->call);
    const int64_t call_count = ((const kernel_state *)product->call->state)->call_count;
    if ((product->term_count++ == 1 && kind == DROPS_TERM) ||
        (kind == ZEROES_ONCE && call_count == 2)) {
        return;
    }
    const double term = (kind == BF16_FIRST ? round_to_type(ASSAY_BF16, first) : first) *
                        (kind == BF16_SECOND ? round_to_type(ASSAY_BF16, second) : second);
    product->sum =
        round_to_type(kind == NARROW_SUMS ? product->type : assay_accumulator_type(product->type),
                      product->sum + (kind == F32_TERMS ? (float)term : term));
}

static void count_call(const assay_call *call) {
    ((kernel_state *)call->state)->call_count++;
}

/* For alpha = 1, beta = 0 and row-major operands. */
static assay_status run_spmm(assay_call *call) {
    const assay_spmm *args = call->args;
    count_call(call);
    for (int64_t index = 0; index < (int64_t)args->a.rows * args->k; index++) {
        const int32_t *offsets = args->a.offsets + index / args->k;
        dot_product product = {call, args->type};
        for (int32_t i = offsets[0]; i < offsets[1]; i++) {
            const int64_t position = (int64_t)args->a.columns[i] * args->k + index % args->k;
            add_term(&product, assay_load(args->type, args->a.values, i),
                     assay_load(args->type, args->b, position));
        }
        assay_store(args->type, args->c, index, product.sum);
    }
    return ASSAY_OK;
}

static assay_status run_sddmm(assay_call *call) {
    const assay_sddmm *args = call->args;
    count_call(call);
    for (int64_t row = 0; row < args->rows; row++) {
        for (int32_t i = args->offsets[row]; i < args->offsets[row + 1]; i++) {
            dot_product product = {call, args->type};
            for (int64_t j = args->k - 1; j >= 0; j--) {
                add_term(&product, assay_load(args->type, args->x, row * args->k + j),
                         assay_load(args->type, args->y, (int64_t)args->columns[i] * args->k + j));
            }
            assay_store(args->type, args->values, i, product.sum);
        }
    }
    return ASSAY_OK;
}

/* The element (row, column) of `a`, or NaN if it has no such entry. */
static double find_element(assay_type type, const assay_csr *a, int32_t row, int32_t column) {
    for (int32_t i = a->offsets[row]; i < a->offsets[row + 1]; i++) {
        if (a->columns[i] == column) {
            return assay_load(type, a->values, i);
        }
    }
    return NAN;
}

static double get_product_element(const assay_call *call, int32_t row, int32_t column) {
    const assay_spgemm *args = call->args;
    dot_product product = {call, args->type};
    for (int32_t i = args->a.offsets[row]; i < args->a.offsets[row + 1]; i++) {
        const double factor = find_element(args->type, &args->b, args->a.columns[i], column);
        if (!isnan(factor)) {
            add_term(&product, assay_load(args->type, args->a.values, i), factor);
        }
    }
    return product.term_count > 0 ? product.sum : NAN;
}

static double get_transposed_element(const assay_call *call, int32_t row, int32_t column) {
    const assay_csr2csc *args = call->args;
    return find_element(args->type, &args->a, column, row);
}

typedef struct csr_output {
    assay_type type;
    int32_t rows;
    int32_t cols;
    int32_t *offsets;
    int32_t *columns; /* If NULL, only the offsets are written. */
    void *values;
} csr_output;

static void write_csr(const assay_call *call, csr_output output,
                      double (*get_element)(const assay_call *, int32_t, int32_t)) {
    const behaviour kind = get_behaviour(call);
    kernel_state *state = call->state;
    int32_t count = 0;
    output.offsets[0] = 0;
    for (int32_t row = 0; row < output.rows; output.offsets[++row] = count) {
        for (int32_t step = 0; step < output.cols; step++) {
            const int32_t column = kind == REVERSES_ORDER ? output.cols - 1 - step : step;
            const double value = get_element(call, row, column);
            const bool is_entry = !isnan(value) && (value != 0 || kind != DROPS_ZEROS);
            if (is_entry && output.columns) {
                output.columns[count] = column;
                assay_store(output.type, output.values, count, value);
            }
            count += is_entry;
        }
    }
    for (int32_t row = 0; row <= output.rows && row < MAX_CACHED_OFFSETS; row++) {
        state->offsets[row] = state->call_count == 1 ? output.offsets[row] : state->offsets[row];
        if (kind == CACHES_OFFSETS || (kind == CACHES_SIZE && row == output.rows)) {
            output.offsets[row] = state->offsets[row];
        }
    }
}

static assay_status run_spgemm(assay_call *call) {
    const assay_spgemm *args = call->args;
    csr_output output = {args->type, args->a.rows, args->b.cols, args->c_offsets};
    count_call(call);
    write_csr(call, output, get_product_element);
    const int32_t nnz = output.offsets[output.rows];
    ASSAY_TRY(assay_allocate_output(call, &output.columns, "c_columns", nnz));
    ASSAY_TRY(assay_allocate_output(call, &output.values, "c_values", nnz));
    write_csr(call, output, get_product_element);
    return ASSAY_OK;
}

static assay_status run_csr2csc(assay_call *call) {
    const assay_csr2csc *args = call->args;
    count_call(call);
    write_csr(call,
              (csr_output){args->type, args->a.cols, args->a.rows, args->offsets, args->row_indices,
                           args->values},
              get_transposed_element);
    return ASSAY_OK;
}

#define KERNEL(op, identifier, kind)                                                           \
    ASSAY_IMPLEMENTATION(.name = identifier, .operation = #op, .summary = "For tests",         \
                         .state_size = sizeof(kernel_state), .data = &(const behaviour){kind}, \
                         .run = run_##op, .supported_types = ASSAY_FLOAT_TYPES)
#define SUM_KERNELS(op)                                                              \
    KERNEL(op, "correct.naive", CORRECT), KERNEL(op, "faulty.f32_terms", F32_TERMS), \
        KERNEL(op, "faulty.bf16_first", BF16_FIRST),                                 \
        KERNEL(op, "faulty.bf16_second", BF16_SECOND),                               \
        KERNEL(op, "faulty.narrow_sums", NARROW_SUMS),                               \
        KERNEL(op, "faulty.drops_term", DROPS_TERM), KERNEL(op, "faulty.zeroes_once", ZEROES_ONCE)
#define STRUCTURE_KERNELS(op)                                \
    KERNEL(op, "faulty.drops_zeros", DROPS_ZEROS),           \
        KERNEL(op, "faulty.reverses_order", REVERSES_ORDER), \
        KERNEL(op, "faulty.caches_offsets", CACHES_OFFSETS)

static const assay_implementation implementations[] = {
    SUM_KERNELS(spmm),
    SUM_KERNELS(sddmm),
    SUM_KERNELS(spgemm),
    STRUCTURE_KERNELS(spgemm),
    KERNEL(spgemm, "faulty.caches_size", CACHES_SIZE),
    KERNEL(csr2csc, "correct.naive", CORRECT),
    STRUCTURE_KERNELS(csr2csc),
    ASSAY_END};

ASSAY_PLUGIN(.implementations = implementations);
