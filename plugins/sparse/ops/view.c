#include "sparse/ops/view.h"

static int32_t get_rotation(const assay_problem *problem, int32_t count) {
    if (problem->timed_input_id) {
        return (int32_t)random_next_below(&(random_stream){get_input_key(problem)}, count);
    }
    const int64_t changes = problem->round - ASSAY_ROUND_TIMED;
    return changes > 0 && count > 0 ? (int32_t)(changes * (count / 3 + 1) % count) : 0;
}

matrix_view view_create(const assay_problem *problem, assay_type type) {
    const matrix *a = ((const matrix_operand *)problem->state)->a;
    const bool is_timed = problem->timed_input_id != 0;
    return (matrix_view){.a = a,
                         .type = type,
                         .random = get_value_stream(problem),
                         .rotation = get_rotation(problem, a->rows),
                         .sign = !is_timed && (problem->round - ASSAY_ROUND_TIMED) % 2 ? -1 : 1,
                         .sign_key =
                             is_timed ? splitmix_get_word(get_input_key(problem), 1) | 1 : 0};
}

matrix_view view_create_with_rotated_columns(const assay_problem *problem, assay_type type) {
    matrix_view view = view_create(problem, type);
    view.column_rotation = get_rotation(problem, view.a->cols);
    return view;
}

static void write_thread_lengths(const matrix_view *view, bool keep_zeros, int32_t *lengths) {
#pragma omp for nowait
    for (int32_t row = 0; row < view->a->rows; row++) {
        const range entries = view_get_row(view, row);
        int32_t count = keep_zeros ? entries.end - entries.first : 0;
        for (int32_t i = entries.first; !keep_zeros && i < entries.end; i++) {
            count += view_get_value(view, i) != 0;
        }
        lengths[row] = count;
    }
}

void view_write_lengths(const matrix_view *view, bool keep_zeros, int32_t *lengths) {
    CALL_IN_PARALLEL(view->a->nnz, write_thread_lengths(view, keep_zeros, lengths));
}

void view_write_offsets(const matrix_view *view, bool keep_zeros, int32_t *offsets) {
    view_write_lengths(view, keep_zeros, offsets + 1);
    lengths_to_offsets(offsets, view->a->rows);
}

csr_arrays get_operand_arrays(const assay_problem *problem) {
    return (csr_arrays){assay_input(problem, "offsets"), assay_input(problem, "columns"),
                        assay_input(problem, "values")};
}

/* Entry i of `structure` has the value of entry sources[i] of `view`, or of entry i without
 * `sources`. A row starts at its first column that does not wrap around, so it stays sorted. */
static void write_entries(const matrix_view *structure, const matrix_view *view,
                          const int32_t *sources, bool keep_zeros, csr_arrays result) {
    const matrix *a = structure->a;
    const int32_t rotation = structure->column_rotation;
#pragma omp for nowait
    for (int32_t row = 0; row < a->rows; row++) {
        const range entries = view_get_row(structure, row);
        int32_t entry = entries.first;
        while (entry < entries.end && a->columns[entry] < rotation) {
            entry++;
        }
        int32_t position = result.offsets[row];
        for (int32_t count = entries.end - entries.first; count > 0; count--, entry++) {
            entry = entry == entries.end ? entries.first : entry;
            const double value = view_get_value(view, sources ? sources[entry] : entry);
            if (keep_zeros || value != 0) {
                const int32_t column = a->columns[entry] - rotation;
                result.columns[position] = column < 0 ? column + a->cols : column;
                store_element(view->type, result.values, position++, value);
            }
        }
    }
}

void view_write_csr(const matrix_view *view, bool keep_zeros, csr_arrays result) {
    view_write_offsets(view, keep_zeros, result.offsets);
    CALL_IN_PARALLEL(view->a->nnz, write_entries(view, view, NULL, keep_zeros, result));
}

void view_write_transpose(const matrix_view *view, const matrix *transposed, const int32_t *sources,
                          csr_arrays result) {
    const matrix_view structure = {
        .a = transposed, .rotation = view->column_rotation, .column_rotation = view->rotation};
    view_write_offsets(&structure, true, result.offsets);
    CALL_IN_PARALLEL(transposed->nnz, write_entries(&structure, view, sources, true, result));
}
