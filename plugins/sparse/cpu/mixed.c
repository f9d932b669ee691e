/* Products whose sums may be wider than their elements: sddmm, and spmm in f16 and bf16. */
#include "sparse/cpu/kernels.h"
#include "sparse/matrix/dispatch.h"

#define INLINED static inline __attribute__((always_inline))

enum { PANEL_WIDTH = 64 };

INLINED float load_float(assay_type type, const void *elements, int64_t index) {
    return (float)assay_load(type, elements, index);
}

/* The dot product of `count` elements from x[x_first] and y[y_first], in the accumulator type. */
INLINED double multiply_vectors(assay_type type, const void *x, int64_t x_first, const void *y,
                                int64_t y_first, int32_t count) {
    if (type == ASSAY_F64) {
        double sum = 0;
#pragma omp simd reduction(+ : sum)
        for (int32_t j = 0; j < count; j++) {
            sum += assay_load(type, x, x_first + j) * assay_load(type, y, y_first + j);
        }
        return sum;
    }
    float sum = 0;
#pragma omp simd reduction(+ : sum)
    for (int32_t j = 0; j < count; j++) {
        sum += load_float(type, x, x_first + j) * load_float(type, y, y_first + j);
    }
    return sum;
}

INLINED void sample_products_as(assay_type type, assay_sddmm args) {
    const row_partition partition = get_thread_partition(args.offsets, args.rows);
    int32_t row = partition.rows.first;
    for (int32_t i = partition.entries.first; i < partition.entries.end; i++) {
        row = find_entry_row(args.offsets, row, i);
        assay_store(type, args.values, i,
                    multiply_vectors(type, args.x, (int64_t)row * args.k, args.y,
                                     (int64_t)args.columns[i] * args.k, args.k));
    }
}

void sample_products(const void *arguments, const cpu_plan *state) {
    (void)state;
    const assay_sddmm *args = arguments;
    CALL_WITH_CONSTANT_TYPE(args->type, sample_products_as, *args);
}

/* Computes `width` adjacent elements of each of `rows` of C. Rows of B and C are `stride` elements
 * apart, and the panel starts at b[b_first] and c[c_first]. */
INLINED void multiply_panel(assay_type type, const assay_spmm *args, const assay_csr *a, range rows,
                            int32_t width, int64_t stride, int64_t b_first, int64_t c_first) {
    for (int32_t row = rows.first; row < rows.end; row++) {
        float sums[PANEL_WIDTH];
        memset(sums, 0, sizeof *sums * width);
        for (int32_t i = a->offsets[row]; i < a->offsets[row + 1]; i++) {
            const float value = load_float(type, a->values, i);
            const int64_t first = b_first + a->columns[i] * stride;
#pragma omp simd
            for (int32_t j = 0; j < width; j++) {
                sums[j] += value * load_float(type, args->b, first + j);
            }
        }
        for (int32_t j = 0; j < width; j++) {
            const int64_t index = c_first + row * stride + j;
            const double scaled_c =
                args->beta == 0 ? 0 : args->beta * assay_load(type, args->c, index);
            assay_store(type, args->c, index, args->alpha * sums[j] + scaled_c);
        }
    }
}

INLINED void multiply_16_bit_as(assay_type type, const assay_spmm *args, const assay_csr *a) {
    const range rows = get_thread_rows(a->offsets, a->rows);
    if (args->layout == ASSAY_COLUMN_MAJOR) {
        for (int64_t j = 0; j < args->k; j++) {
            multiply_panel(type, args, a, rows, 1, 1, j * a->cols, j * a->rows);
        }
        return;
    }
    for (int32_t first = 0; first < args->k; first += PANEL_WIDTH) {
        const int32_t width = args->k - first < PANEL_WIDTH ? args->k - first : PANEL_WIDTH;
        multiply_panel(type, args, a, rows, width, args->k, first, first);
    }
}

/* A result is rounded once, so threads take whole rows. */
void multiply_16_bit(const void *arguments, const cpu_plan *state) {
    const assay_spmm *args = arguments;
    if (args->type == ASSAY_F16) {
        multiply_16_bit_as(ASSAY_F16, args, &state->op);
    } else {
        multiply_16_bit_as(ASSAY_BF16, args, &state->op);
    }
}
