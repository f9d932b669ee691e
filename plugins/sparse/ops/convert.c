/* dense_nnz, csr2dense, dense2csr, csr2coo and csr2csc. The references work from the sparse matrix
 * that generated the inputs, so none has to scan a dense one. */
#include "common/shuffle.h"
#include "sparse/matrix/sort.h"
#include "sparse/ops/operations.h"
#include "sparse/ops/view.h"

static void scatter_entries(const matrix_view *view, assay_layout layout, void *dense) {
    const matrix *a = view->a;
#pragma omp for nowait
    for (int32_t row = 0; row < a->rows; row++) {
        const range entries = view_get_row(view, row);
        for (int32_t i = entries.first; i < entries.end; i++) {
            store_element(view->type, dense,
                          get_dense_index(layout, a->rows, a->cols, row, a->columns[i]),
                          view_get_value(view, i));
        }
    }
}

static void write_dense(const assay_problem *problem, const matrix_view *view, assay_layout layout,
                        void *dense) {
    problem->services->set_bytes(dense, 0,
                                 assay_type_size(view->type) * view->a->rows * view->a->cols);
    CALL_IN_PARALLEL(view->a->nnz, scatter_entries(view, layout, dense));
}

static void accumulate_nonzero_count(const matrix_view *view, int32_t *total) {
    int32_t count = 0;
#pragma omp for nowait
    for (int32_t i = 0; i < view->a->nnz; i++) {
        count += view_get_value(view, i) != 0;
    }
#pragma omp atomic
    *total += count;
}

static int32_t count_nonzeros(const matrix_view *view) {
    int32_t total = 0;
    CALL_IN_PARALLEL(view->a->nnz, accumulate_nonzero_count(view, &total));
    return total;
}

/* Loads the matrix, declares its dense form and sets `problem->bytes` to the size of that. */
static assay_status prepare_dense(assay_problem *problem, assay_type *type, assay_layout *layout,
                                  const void *field, uint32_t usage) {
    *type = get_element_type(problem);
    *layout = assay_parameter_value(problem, "layout")->choice;
    ASSAY_TRY(operand_load(problem));
    operand_report_facts(problem);
    const matrix *a = ((const matrix_operand *)problem->state)->a;
    problem->bytes = (double)a->rows * a->cols * (double)assay_type_size(*type);
    if (assay_require(problem, problem->bytes) != ASSAY_OK) {
        const assay_reason cause = *problem->reason;
        return assay_skip(problem->reason, "the dense form, %d x %d, %s", a->rows, a->cols,
                          cause.text);
    }
    assay_declare(problem, "dense", field, *type, (int64_t)a->rows * a->cols, usage);
    return operand_require_range(problem, *type, 1, 0);
}

assay_status dense_nnz_prepare(assay_problem *problem, const void *data) {
    (void)data;
    assay_dense_nnz *args = problem->args;
    ASSAY_TRY(
        prepare_dense(problem, &args->type, &args->layout, &args->dense, ASSAY_IN | ASSAY_CUSTOM));
    const matrix *a = ((const matrix_operand *)problem->state)->a;
    args->rows = a->rows;
    args->cols = a->cols;
    args->by_column = strcmp(assay_parameter_value(problem, "direction")->text, "column") == 0;
    const int32_t lines = args->by_column ? a->cols : a->rows;
    assay_declare(problem, "counts", &args->counts, ASSAY_I32, lines, ASSAY_OUT);
    assay_declare(problem, "total", &args->total, ASSAY_I32, 1, ASSAY_OUT);
    problem->bytes += (lines + 1.0) * sizeof(int32_t);
    return ASSAY_OK;
}

static matrix_view create_counting_view(const assay_problem *problem) {
    matrix_view view = view_create(problem, ((const assay_dense_nnz *)problem->args)->type);
    view.is_thinned = view.sign < 0;
    return view;
}

void dense_nnz_generate(assay_problem *problem) {
    const assay_dense_nnz *args = problem->args;
    const matrix_view view = create_counting_view(problem);
    write_dense(problem, &view, args->layout, assay_input(problem, "dense"));
}

void dense_nnz_reference(const assay_problem *problem, const void *bounds) {
    (void)bounds;
    const assay_dense_nnz *args = problem->args;
    const matrix_view view = create_counting_view(problem);
    *args->total = count_nonzeros(&view);
    if (!args->by_column) {
        view_write_lengths(&view, false, args->counts);
        return;
    }
    memset(args->counts, 0, sizeof(int32_t) * args->cols);
    for (int32_t i = 0; i < view.a->nnz; i++) {
        args->counts[view.a->columns[i]] += view_get_value(&view, i) != 0;
    }
}

assay_status csr2dense_prepare(assay_problem *problem, const void *data) {
    (void)data;
    assay_csr2dense *args = problem->args;
    ASSAY_TRY(prepare_dense(problem, &args->type, &args->layout, &args->dense, ASSAY_OUT));
    operand_declare(problem, &args->a, args->type, false);
    problem->bytes += get_csr_bytes(&args->a, args->type);
    return ASSAY_OK;
}

void csr2dense_generate(assay_problem *problem) {
    const matrix_view view = view_create(problem, ((const assay_csr2dense *)problem->args)->type);
    view_write_csr(&view, true, get_operand_arrays(problem));
}

void csr2dense_reference(const assay_problem *problem, const void *bounds) {
    (void)bounds;
    const assay_csr2dense *args = problem->args;
    const matrix_view view = view_create(problem, args->type);
    write_dense(problem, &view, args->layout, args->dense);
}

assay_status dense2csr_prepare(assay_problem *problem, const void *data) {
    (void)data;
    assay_dense2csr *args = problem->args;
    ASSAY_TRY(
        prepare_dense(problem, &args->type, &args->layout, &args->dense, ASSAY_IN | ASSAY_CUSTOM));
    const matrix_view view = view_create(problem, args->type);
    args->rows = view.a->rows;
    args->cols = view.a->cols;
    args->nnz = count_nonzeros(&view);
    assay_declare(problem, "offsets", &args->offsets, ASSAY_I32, args->rows + 1, ASSAY_OUT);
    assay_declare(problem, "columns", &args->columns, ASSAY_I32, args->nnz, ASSAY_OUT);
    assay_declare(problem, "values", &args->values, args->type, args->nnz, ASSAY_OUT);
    problem->bytes += get_csr_bytes(&(assay_csr){.rows = args->rows, .nnz = args->nnz}, args->type);
    return ASSAY_OK;
}

void dense2csr_generate(assay_problem *problem) {
    const assay_dense2csr *args = problem->args;
    const matrix_view view = view_create(problem, args->type);
    write_dense(problem, &view, args->layout, assay_input(problem, "dense"));
}

void dense2csr_reference(const assay_problem *problem, const void *bounds) {
    (void)bounds;
    const assay_dense2csr *args = problem->args;
    const matrix_view view = view_create(problem, args->type);
    view_write_csr(&view, false, (csr_arrays){args->offsets, args->columns, args->values});
}

static void sort_rows(const assay_dense2csr *result) {
    const int32_t *offsets = result->offsets;
    const size_t size = assay_type_size(result->type);
#pragma omp for nowait
    for (int32_t row = 0; row < result->rows; row++) {
        (void)sort_row(result->columns + offsets[row], (char *)result->values + size * offsets[row],
                       size, offsets[row + 1] - offsets[row]);
    }
}

/* Sorts each row. Invalid offsets are left for the comparison to report. */
void dense2csr_normalise(const assay_problem *problem, const void *args) {
    (void)problem;
    const assay_dense2csr *result = args;
    const int32_t *offsets = result->offsets;
    for (int32_t row = 0; row < result->rows; row++) {
        if (offsets[row] < 0 || offsets[row] > offsets[row + 1] || offsets[row + 1] > result->nnz) {
            return;
        }
    }
    CALL_IN_PARALLEL(result->nnz, sort_rows(result));
}

assay_status csr2coo_prepare(assay_problem *problem, const void *data) {
    (void)data;
    assay_csr2coo *args = problem->args;
    ASSAY_TRY(operand_load(problem));
    operand_report_facts(problem);
    const matrix *a = ((const matrix_operand *)problem->state)->a;
    args->rows = a->rows;
    args->nnz = a->nnz;
    assay_declare(problem, "offsets", &args->offsets, ASSAY_I32, a->rows + 1,
                  ASSAY_IN | ASSAY_CUSTOM);
    assay_declare(problem, "row_indices", &args->row_indices, ASSAY_I32, a->nnz, ASSAY_OUT);
    problem->bytes = (a->rows + 1.0 + a->nnz) * sizeof(int32_t);
    return ASSAY_OK;
}

/* The offsets are the only input and have few rotations, so timed ones are also shuffled. */
void csr2coo_generate(assay_problem *problem) {
    const matrix_view view = view_create(problem, ASSAY_F64);
    int32_t *offsets = assay_input(problem, "offsets");
    view_write_offsets(&view, true, offsets);
    if (problem->timed_input_id) {
        shuffle_lengths(offsets, view.a->rows, view.sign_key);
    }
}

static void write_row_indices(const assay_csr2coo *args) {
#pragma omp for nowait
    for (int32_t row = 0; row < args->rows; row++) {
        for (int32_t i = args->offsets[row]; i < args->offsets[row + 1]; i++) {
            args->row_indices[i] = row;
        }
    }
}

void csr2coo_reference(const assay_problem *problem, const void *bounds) {
    (void)bounds;
    const assay_csr2coo *args = problem->args;
    CALL_IN_PARALLEL(args->nnz, write_row_indices(args));
}

assay_status csr2csc_prepare(assay_problem *problem, const void *data) {
    (void)data;
    assay_csr2csc *args = problem->args;
    args->type = get_element_type(problem);
    ASSAY_TRY(operand_load(problem));
    operand_report_facts(problem);
    ASSAY_TRY(operand_require_range(problem, args->type, 1, 0));
    ASSAY_TRY(operand_apply_transpose(problem, true));
    operand_declare(problem, &args->a, args->type, false);
    const assay_csr result = {args->a.cols, args->a.rows, args->a.nnz};
    assay_declare(problem, "csc_offsets", &args->offsets, ASSAY_I32, result.rows + 1, ASSAY_OUT);
    assay_declare(problem, "row_indices", &args->row_indices, ASSAY_I32, result.nnz, ASSAY_OUT);
    assay_declare(problem, "csc_values", &args->values, args->type, result.nnz, ASSAY_OUT);
    problem->bytes = get_csr_bytes(&args->a, args->type) + get_csr_bytes(&result, args->type);
    return ASSAY_OK;
}

void csr2csc_generate(assay_problem *problem) {
    const assay_csr2csc *args = problem->args;
    const matrix_view view = view_create_with_rotated_columns(problem, args->type);
    view_write_csr(&view, true, get_operand_arrays(problem));
}

void csr2csc_reference(const assay_problem *problem, const void *bounds) {
    (void)bounds;
    const assay_csr2csc *args = problem->args;
    const matrix_operand *input = problem->state;
    const matrix_view view = view_create_with_rotated_columns(problem, args->type);
    view_write_transpose(&view, input->op, input->sources,
                         (csr_arrays){args->offsets, args->row_indices, args->values});
}
