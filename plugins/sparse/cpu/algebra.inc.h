/* Products and the vector operations, for the type `real`.
 *
 * In a product each thread takes an equal partition of the merge path, so a long row is split too.
 * Its partial sum of a row that ends in a later partition, the carry, is added after a barrier. */
#include "sparse/cpu/kernels.h"

/* Columns of a row-major product that are summed at once, in a few cache lines on the stack. */
enum { PANEL_WIDTH = 64 };

static inline real multiply_row_by_vector(const assay_csr *a, range entries, const real *x) {
    const real *values = a->values;
    real sum = 0;
    for (int32_t i = entries.first; i < entries.end; i++) {
        sum += values[i] * x[a->columns[i]];
    }
    return sum;
}

/* Returns the carry. */
static real multiply_vector(const assay_csr *a, row_partition partition, real alpha, const real *x,
                            real beta, real *y) {
    int32_t first = partition.entries.first;
    for (int32_t row = partition.rows.first; row < partition.rows.end; row++) {
        const int32_t end = a->offsets[row + 1];
        const real product = alpha * multiply_row_by_vector(a, (range){first, end}, x);
        y[row] = beta == 0 ? product : product + beta * y[row];
        first = end;
    }
    return alpha * multiply_row_by_vector(a, (range){first, partition.entries.end}, x);
}

/* Adds the thread's carries to c[first + j * stride], for j below k. */
static void add_carries(const assay_csr *a, row_partition partition, const real *carries, int32_t k,
                        real *c, int64_t first, int64_t stride) {
    if (omp_get_num_threads() == 1) {
        return;
    }
#pragma omp barrier
    for (int32_t j = 0; j < k && partition.rows.end < a->rows; j++) {
#pragma omp atomic
        c[first + j * stride] += carries[j];
    }
}

static void spmv(const void *arguments, const cpu_plan *state) {
    const assay_spmv *args = arguments;
    const row_partition partition = get_thread_partition(state->op.offsets, state->op.rows);
    const real carry = multiply_vector(&state->op, partition, (real)args->alpha, args->x,
                                       (real)args->beta, args->y);
    add_carries(&state->op, partition, &carry, 1, args->y, partition.rows.end, 1);
}

/* c = alpha (those entries times B) + beta c, for one row of a row-major C. */
static void multiply_row(const assay_spmm *args, const assay_csr *a, range entries, real beta,
                         real *c) {
    const real *values = a->values;
    const real alpha = (real)args->alpha;
    for (int32_t first = 0; first < args->k; first += PANEL_WIDTH) {
        const int32_t width = args->k - first < PANEL_WIDTH ? args->k - first : PANEL_WIDTH;
        real sums[PANEL_WIDTH];
        memset(sums, 0, sizeof(real) * width);
        for (int32_t i = entries.first; i < entries.end; i++) {
            const real *b = (const real *)args->b + (int64_t)a->columns[i] * args->k + first;
            const real value = values[i];
#pragma omp simd
            for (int32_t j = 0; j < width; j++) {
                sums[j] += value * b[j];
            }
        }
        for (int32_t j = 0; j < width; j++) {
            c[first + j] = beta == 0 ? alpha * sums[j] : alpha * sums[j] + beta * c[first + j];
        }
    }
}

static void spmm(const void *arguments, const cpu_plan *state) {
    const assay_spmm *args = arguments;
    const assay_csr *a = &state->op;
    const row_partition partition = get_thread_partition(a->offsets, a->rows);
    real *carries = (real *)state->carries + (int64_t)omp_get_thread_num() * args->k;
    real *c = args->c;
    if (args->layout == ASSAY_COLUMN_MAJOR || args->k == 1) {
        for (int64_t j = 0; j < args->k; j++) {
            carries[j] = multiply_vector(a, partition, (real)args->alpha,
                                         (const real *)args->b + j * a->cols, (real)args->beta,
                                         c + j * a->rows);
        }
        add_carries(a, partition, carries, args->k, c, partition.rows.end, a->rows);
        return;
    }
    int32_t first = partition.entries.first;
    for (int32_t row = partition.rows.first; row < partition.rows.end; row++) {
        const int32_t end = a->offsets[row + 1];
        multiply_row(args, a, (range){first, end}, (real)args->beta, c + (int64_t)row * args->k);
        first = end;
    }
    multiply_row(args, a, (range){first, partition.entries.end}, 0, carries);
    add_carries(a, partition, carries, args->k, c, (int64_t)partition.rows.end * args->k, 1);
}

static void doti(const void *arguments, const cpu_plan *state) {
    (void)state;
    const assay_doti *args = arguments;
    const assay_csr row = {.columns = args->indices, .values = args->values};
    real *result = args->result;
    if (omp_get_thread_num() == 0) {
        *result = 0;
    }
    const real sum = multiply_row_by_vector(&row, get_thread_range(args->nnz), args->y);
#pragma omp barrier
#pragma omp atomic
    *result += sum;
}

static void roti(const void *arguments, const cpu_plan *state) {
    (void)state;
    const assay_roti *args = arguments;
    const range partition = get_thread_range(args->nnz);
    const real c = (real)args->c;
    const real s = (real)args->s;
    real *values = args->values;
    real *y = args->y;
    for (int32_t i = partition.first; i < partition.end; i++) {
        const real v = values[i];
        const real w = y[args->indices[i]];
        values[i] = c * v + s * w;
        y[args->indices[i]] = c * w - s * v;
    }
}
