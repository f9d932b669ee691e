#include <assay/sparse.h>

static void insert_sorted(int32_t *columns, int32_t length, int32_t column) {
    for (; length > 0 && columns[length - 1] > column; length--) {
        columns[length] = columns[length - 1];
    }
    columns[length] = column;
}

/* Returns the length of a row of C, and writes the row unless `columns` is NULL. marks[j] is the
 * last row that had column j, and sums[j] its value there. */
static int32_t multiply_row(assay_csr a, assay_csr b, int32_t row, int32_t *marks, double *sums,
                            int32_t *columns, double *values) {
    int32_t length = 0;
    for (int32_t i = a.offsets[row]; i < a.offsets[row + 1]; i++) {
        for (int32_t j = b.offsets[a.columns[i]]; j < b.offsets[a.columns[i] + 1]; j++) {
            const int32_t column = b.columns[j];
            if (marks[column] != row) {
                marks[column] = row;
                sums[column] = 0;
                if (columns) {
                    insert_sorted(columns, length, column);
                }
                length++;
            }
            sums[column] += ((const double *)a.values)[i] * ((const double *)b.values)[j];
        }
    }
    for (int32_t i = 0; columns && i < length; i++) {
        values[i] = sums[columns[i]];
    }
    return length;
}

/* Not timed: analyse the input, allocate memory or skip the case here. */
static assay_status setup(assay_call *call) {
    const assay_spgemm *args = call->args;
    return args->type == ASSAY_F64 ? ASSAY_OK : assay_skip(call->reason, "only f64");
}

/* The timed call: counts the entries of C, obtains its arrays and fills them. */
static assay_status run(assay_call *call) {
    const assay_spgemm *args = call->args;
    int32_t *offsets = args->c_offsets;
    int32_t *marks = NULL;
    double *sums = NULL;
    int32_t *columns = NULL;
    double *values = NULL;
    ASSAY_TRY(assay_allocate_temporary(call, &marks, sizeof *marks * args->b.cols));
    ASSAY_TRY(assay_allocate_temporary(call, &sums, sizeof *sums * args->b.cols));
    memset(marks, -1, sizeof *marks * args->b.cols);
    offsets[0] = 0;
    for (int32_t row = 0; row < args->a.rows; row++) {
        offsets[row + 1] =
            offsets[row] + multiply_row(args->a, args->b, row, marks, sums, NULL, NULL);
    }
    ASSAY_TRY(assay_allocate_output(call, &columns, "c_columns", offsets[args->a.rows]));
    ASSAY_TRY(assay_allocate_output(call, &values, "c_values", offsets[args->a.rows]));
    memset(marks, -1, sizeof *marks * args->b.cols);
    for (int32_t row = 0; row < args->a.rows; row++) {
        multiply_row(args->a, args->b, row, marks, sums, columns + offsets[row],
                     values + offsets[row]);
    }
    return ASSAY_OK;
}
