#include "sparse/matrix/matrix.h"

#include <stdlib.h>
#include <sys/mman.h>

enum { HUGE_PAGE = 2 << 20, MEBIBYTE = 1 << 20 };

void *allocate_large_buffer(size_t bytes) {
    if (bytes < (size_t)2 * HUGE_PAGE) {
        return malloc(bytes > 0 ? bytes : 1);
    }
    const size_t rounded = (bytes + HUGE_PAGE - 1) / HUGE_PAGE * HUGE_PAGE;
    void *memory = aligned_alloc(HUGE_PAGE, rounded);
    if (memory) {
        (void)madvise(memory, rounded, MADV_HUGEPAGE);
    }
    return memory;
}

assay_status skip_out_of_memory(assay_problem *problem, double bytes) {
    return assay_skip(problem->reason, "needs %lld MiB more host memory than it can get",
                      (long long)(bytes / MEBIBYTE) + 1);
}

static assay_status require_buffer(void *(*allocate)(size_t), assay_problem *problem, void *pointer,
                                   double bytes) {
    if (bytes > MEBIBYTE) {
        ASSAY_TRY(assay_require(problem, bytes));
    }
    void *memory = allocate((size_t)bytes);
    memcpy(pointer, &memory, sizeof memory);
    return memory ? ASSAY_OK : skip_out_of_memory(problem, bytes);
}

assay_status require_large_buffer(assay_problem *problem, void *pointer, double bytes) {
    return require_buffer(allocate_large_buffer, problem, pointer, bytes);
}

assay_status require_lazy_buffer(assay_problem *problem, void *pointer, double bytes) {
    return require_buffer(malloc, problem, pointer, bytes);
}

assay_status require_index(assay_problem *problem, double count, const char *field_name) {
    if (count < INT32_MAX) {
        return ASSAY_OK;
    }
    return assay_skip(problem->reason, "%.0f %s are too many: 32-bit indices allow at most %d",
                      count, field_name, INT32_MAX - 1);
}

assay_status require_shape(assay_problem *problem, double rows, double cols, double entries) {
    ASSAY_TRY(require_index(problem, entries, "entries"));
    ASSAY_TRY(require_index(problem, rows, "rows"));
    return require_index(problem, cols, "columns");
}

static assay_status build_offsets(assay_problem *problem, const row_source *source, matrix *a) {
    ASSAY_TRY(require_large_buffer(problem, &a->offsets, (source->rows + 1) * sizeof(int32_t)));
#pragma omp parallel for if (a->rows > PARALLEL_THRESHOLD)
    for (int32_t row = 0; row < a->rows; row++) {
        a->offsets[row + 1] = source->length(source->context, row);
    }
    const int64_t total = lengths_to_offsets(a->offsets, a->rows);
    a->nnz = (int32_t)total;
    return require_index(problem, (double)total, "entries");
}

assay_status matrix_build(assay_problem *problem, const row_source *source, matrix *result) {
    ASSAY_TRY(require_shape(problem, source->rows, source->cols, source->entries));
    ASSAY_TRY(assay_require(problem, (source->rows + source->entries) * sizeof(int32_t)));
    result->rows = (int32_t)source->rows;
    result->cols = (int32_t)source->cols;
    ASSAY_TRY(build_offsets(problem, source, result));
    const double bytes = (double)result->nnz * sizeof(int32_t);
    ASSAY_TRY(require_large_buffer(problem, &result->columns, bytes));

    bool written = true;
#pragma omp parallel for reduction(&& : written) if (result->nnz > PARALLEL_THRESHOLD)
    for (int32_t row = 0; row < result->rows; row++) {
        const int32_t first = result->offsets[row];
        const int32_t length = result->offsets[row + 1] - first;
        written = written && source->write(source->context, row, length, result->columns + first);
    }
    return written ? ASSAY_OK : skip_out_of_memory(problem, bytes);
}

void matrix_free(matrix *a) {
    free(a->offsets);
    free(a->columns);
    free(a->values);
    *a = (matrix){0};
}
