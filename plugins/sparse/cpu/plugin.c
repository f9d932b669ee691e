/* cpu.serial and cpu.openmp for the sparse operations: the same kernels, on one thread or on all.
 */
#include "sparse/cpu/kernels.h"
#include "sparse/matrix/indices.h"

static void run_kernel(const cpu_plan *state, kernel *body, const void *args) {
    if (state->is_parallel) {
#pragma omp parallel
        body(args, state);
    } else {
        body(args, state);
    }
}

static assay_status launch_kernel(const assay_call *call, kernel *body) {
    run_kernel(call->state, body, call->args);
    return ASSAY_OK;
}

static const kernel_set *get_kernels(assay_type type) {
    return type == ASSAY_F32 ? &f32_kernels : &f64_kernels;
}

/* In a row-major product several columns cost as much as one entry of spmv. */
static double get_entry_cost(int32_t k) {
    enum { COLUMNS_PER_ENTRY_COST = 4 };
    return 1 + (k - 1.0) / COLUMNS_PER_ENTRY_COST;
}

static assay_status spmv_setup(assay_call *call) {
    const assay_spmv *args = call->args;
    plan_threads(call, (double)args->a.nnz + args->a.rows);
    return plan_transpose(call, args->type, &args->a, args->transpose);
}

static assay_status spmm_setup(assay_call *call) {
    const assay_spmm *args = call->args;
    cpu_plan *state = call->state;
    plan_threads(call, ((double)args->a.nnz + args->a.rows) * get_entry_cost(args->k));
    ASSAY_TRY(assay_allocate(call, &state->carries,
                             assay_type_size(args->type) * args->k * omp_get_max_threads()));
    return plan_transpose(call, args->type, &args->a, args->transpose);
}

static assay_status spsv_setup(assay_call *call) {
    const assay_spsv *args = call->args;
    const cpu_plan *state = call->state;
    plan_threads(call, args->a.nnz);
    ASSAY_TRY(plan_transpose(call, args->type, &args->a, args->transpose));
    return state->is_parallel ? plan_solve(call, args->type, args->lower != args->transpose)
                              : ASSAY_OK;
}

/* Allocates `cols` elements of `size` bytes for each thread in use. */
static assay_status allocate_per_thread(assay_call *call, void *pointer, size_t size,
                                        int32_t cols) {
    const cpu_plan *state = call->state;
    return assay_allocate(call, pointer,
                          size * cols * (state->is_parallel ? omp_get_max_threads() : 1));
}

static assay_status csr2csc_setup(assay_call *call) {
    const assay_csr2csc *args = call->args;
    cpu_plan *state = call->state;
    plan_threads(call, 2.0 * args->a.nnz);
    return allocate_per_thread(call, &state->column_indices, sizeof(int32_t), args->a.cols);
}

/* The work is estimated from the sizes alone, since the factors change between calls. */
static assay_status spgemm_setup(assay_call *call) {
    enum { COST_PER_PRODUCT = 4 };
    const assay_spgemm *args = call->args;
    cpu_plan *state = call->state;
    plan_threads(call, (double)COST_PER_PRODUCT * args->a.nnz * args->b.nnz / (args->b.rows + 1.0));
    ASSAY_TRY(allocate_per_thread(call, &state->column_indices, sizeof(int32_t), args->b.cols));
    return allocate_per_thread(call, &state->column_sums, assay_type_size(args->type),
                               args->b.cols);
}

/* A setup that only chooses the threads, from an expression in `args`. */
#define DEFINE_SETUP(op, work)                         \
    static assay_status op##_setup(assay_call *call) { \
        const assay_##op *args = call->args;           \
        plan_threads(call, work);                      \
        return ASSAY_OK;                               \
    }

/* Dense elements that are streamed in the time of one sparse entry. */
enum { STREAMED_ELEMENTS_PER_ENTRY = 4 };

DEFINE_SETUP(sddmm, get_entry_cost(args->k) * args->nnz)
DEFINE_SETUP(doti, args->nnz)
DEFINE_SETUP(roti, args->nnz)
DEFINE_SETUP(dense_nnz, (double)args->rows / STREAMED_ELEMENTS_PER_ENTRY * args->cols)
DEFINE_SETUP(csr2dense, (double)args->a.rows / STREAMED_ELEMENTS_PER_ENTRY * args->a.cols)
DEFINE_SETUP(dense2csr, (double)args->rows * args->cols)
DEFINE_SETUP(csr2coo, (double)args->nnz / STREAMED_ELEMENTS_PER_ENTRY + args->rows)

#define DEFINE_RUN(op)                                           \
    static assay_status op##_run(assay_call *call) {             \
        const assay_##op *args = call->args;                     \
        return launch_kernel(call, get_kernels(args->type)->op); \
    }

DEFINE_RUN(spmv)
DEFINE_RUN(spsv)
DEFINE_RUN(doti)
DEFINE_RUN(roti)
DEFINE_RUN(dense_nnz)
DEFINE_RUN(csr2dense)
DEFINE_RUN(dense2csr)

static assay_status spmm_run(assay_call *call) {
    const assay_type type = ((const assay_spmm *)call->args)->type;
    return launch_kernel(call, assay_accumulator_type(type) == type ? get_kernels(type)->spmm
                                                                    : multiply_16_bit);
}

static assay_status sddmm_run(assay_call *call) {
    return launch_kernel(call, sample_products);
}

static assay_status csr2csc_run(assay_call *call) {
    return launch_kernel(call, transpose_matrix);
}

static assay_status spgemm_run(assay_call *call) {
    assay_spgemm args = *(const assay_spgemm *)call->args;
    run_kernel(call->state, get_kernels(args.type)->spgemm_symbolic, &args);
    const int64_t nnz = lengths_to_offsets(args.c_offsets, args.a.rows);
    ASSAY_TRY(assay_allocate_output(call, &args.c_columns, "c_columns", nnz));
    ASSAY_TRY(assay_allocate_output(call, &args.c_values, "c_values", nnz));
    run_kernel(call->state, get_kernels(args.type)->spgemm_numeric, &args);
    return ASSAY_OK;
}

static void csr2coo(const void *arguments, const cpu_plan *state) {
    (void)state;
    const assay_csr2coo *args = arguments;
    expand_thread_offsets(args->offsets, args->rows, args->row_indices);
}

static assay_status csr2coo_run(assay_call *call) {
    return launch_kernel(call, csr2coo);
}

#define VARIANT(op, identifier, text, parallel)                                           \
    ASSAY_IMPLEMENTATION(.name = identifier, .operation = #op, .summary = text,           \
                         .state_size = sizeof(cpu_plan), .data = &(const bool){parallel}, \
                         .setup = op##_setup, .run = op##_run,                            \
                         .supported_types = ASSAY_FLOAT_TYPES)
#define BOTH(op, method_summary)                    \
    VARIANT(op, "cpu.serial", "One thread", false), \
        VARIANT(op, "cpu.openmp", "All threads, " method_summary, true)

static const assay_implementation implementations[] = {
    BOTH(spmv, "with equal partitions of the entries"),
    BOTH(spmm, "with equal partitions of the entries"),
    BOTH(sddmm, "with equal partitions of the entries"),
    BOTH(spgemm, "by rows with a dense accumulator each"),
    BOTH(spsv, "by levels, by blocks or speculatively along a band"),
    BOTH(doti, "with equal partitions of the entries"),
    BOTH(roti, "with equal partitions of the entries"),
    BOTH(dense_nnz, "partitioning the longer dimension"),
    BOTH(csr2dense, "clearing and then scattering"),
    BOTH(dense2csr, "counting and then compressing rows"),
    BOTH(csr2coo, "with equal partitions of the entries"),
    BOTH(csr2csc, "with a column histogram each"),
    ASSAY_END};

ASSAY_PLUGIN(.implementations = implementations);
