#include "sparse/matrix/sort.h"

#include "sparse/matrix/partition.h"

#include <stdlib.h>

/* Insertion sort costs length / 4 moves per entry; radix sort has a fixed cost per pass. */
enum { MAX_INSERTION_LENGTH = 64, DIGIT_BITS = 8, DIGITS = 1 << DIGIT_BITS };

/* A sort key has the column in its high 32 bits and the entry's position in its low 32 bits. */
enum { COLUMN_SHIFT = 32 };

static void insertion_sort(uint64_t *keys, int32_t length) {
    for (int32_t i = 1; i < length; i++) {
        const uint64_t key = keys[i];
        int32_t position = i;
        for (; position > 0 && keys[position - 1] > key; position--) {
            keys[position] = keys[position - 1];
        }
        keys[position] = key;
    }
}

static void run_radix_pass(const uint64_t *from, uint64_t *to, int32_t length, int32_t shift) {
    int32_t starts[DIGITS + 1] = {0};
    for (int32_t i = 0; i < length; i++) {
        starts[(from[i] >> shift) % DIGITS + 1]++;
    }
    lengths_to_offsets(starts, DIGITS);
    for (int32_t i = 0; i < length; i++) {
        to[starts[(from[i] >> shift) % DIGITS]++] = from[i];
    }
}

/* `scratch` holds 2 * `length` keys. */
static void sort_with_scratch(uint64_t *scratch, int32_t *columns, void *values, size_t value_size,
                              int32_t length) {
    uint64_t *keys = scratch;
    uint64_t *alternate = scratch + length;
    uint64_t varying = 0;
    for (int32_t i = 0; i < length; i++) {
        keys[i] = (uint64_t)(uint32_t)columns[i] << COLUMN_SHIFT | (uint32_t)i;
        varying |= keys[i] ^ keys[0];
    }
    if (length <= MAX_INSERTION_LENGTH) {
        insertion_sort(keys, length);
    } else {
        for (int32_t shift = COLUMN_SHIFT; shift < 64 && varying >> shift; shift += DIGIT_BITS) {
            uint64_t *sorted = alternate;
            run_radix_pass(keys, sorted, length, shift);
            alternate = keys;
            keys = sorted;
        }
    }
    for (int32_t i = 0; i < length; i++) {
        columns[i] = (int32_t)(keys[i] >> COLUMN_SHIFT);
    }
    if (values) {
        memcpy(alternate, values, value_size * length);
        for (int32_t i = 0; i < length; i++) {
            copy_element(values, i, alternate, (int32_t)keys[i], value_size);
        }
    }
}

bool sort_row(int32_t *columns, void *values, size_t value_size, int32_t length) {
    int32_t ordered = 1;
    while (ordered < length && columns[ordered - 1] <= columns[ordered]) {
        ordered++;
    }
    if (ordered >= length) {
        return true;
    }
    if (length <= MAX_INSERTION_LENGTH) {
        uint64_t scratch[2 * MAX_INSERTION_LENGTH];
        sort_with_scratch(scratch, columns, values, value_size, length);
        return true;
    }
    uint64_t *scratch = allocate_large_buffer(2 * sizeof(uint64_t) * length);
    if (!scratch) {
        return false;
    }
    sort_with_scratch(scratch, columns, values, value_size, length);
    free(scratch);
    return true;
}

int32_t merge_duplicates(int32_t *columns, double *values, int32_t length) {
    int32_t last = 0;
    for (int32_t i = 1; i < length; i++) {
        const bool is_duplicate = columns[i] == columns[last];
        last += !is_duplicate;
        columns[last] = columns[i];
        if (values) {
            values[last] = is_duplicate ? values[last] + values[i] : values[i];
        }
    }
    return length > 0 ? last + 1 : 0;
}

/* Compacts the matrix after `removed_counts`[row] entries were removed from the end of each row. */
static void compact_rows(matrix *a, const int32_t *removed_counts) {
    int32_t gap = 0;
    int32_t run = 0; /* The first of the entries that have yet to move by `gap`. */
    for (int32_t row = 0; row < a->rows; row++) {
        const int32_t end = a->offsets[row + 1];
        if (removed_counts[row] > 0 || row + 1 == a->rows) {
            const size_t count = (size_t)(end - removed_counts[row] - run);
            memmove(a->columns + run - gap, a->columns + run, count * sizeof(int32_t));
            if (a->values) {
                memmove(a->values + run - gap, a->values + run, count * sizeof(double));
            }
            gap += removed_counts[row];
            run = end;
        }
        a->offsets[row + 1] = end - gap;
    }
    a->nnz -= gap;
}

assay_status matrix_canonicalize(assay_problem *problem, matrix *a) {
    int32_t *removed_counts = NULL;
    ASSAY_TRY(
        require_large_buffer(problem, &removed_counts, (double)a->rows * sizeof *removed_counts));
    int32_t total_removed = 0;
    bool sorted = true;
#pragma omp parallel reduction(+ : total_removed) reduction(&& : sorted) if (a->nnz > PARALLEL_THRESHOLD)
    {
        const range rows = get_thread_rows(a->offsets, a->rows);
        for (int32_t row = rows.first; row < rows.end; row++) {
            const int32_t length = a->offsets[row + 1] - a->offsets[row];
            int32_t *columns = a->columns + a->offsets[row];
            double *values = a->values ? a->values + a->offsets[row] : NULL;
            sorted = sorted && sort_row(columns, values, sizeof *values, length);
            removed_counts[row] = length - merge_duplicates(columns, values, length);
            total_removed += removed_counts[row];
        }
    }
    if (total_removed > 0) {
        compact_rows(a, removed_counts);
    }
    free(removed_counts);
    return sorted ? ASSAY_OK : skip_out_of_memory(problem, 2.0 * sizeof(uint64_t) * a->nnz);
}

assay_status group_by_row(assay_problem *problem, const int32_t *rows, matrix *result,
                          int32_t **order) {
    const double offset_bytes = (result->rows + 1.0) * sizeof(int32_t);
    int32_t *cursors = NULL;
    ASSAY_TRY(require_large_buffer(problem, &result->offsets, offset_bytes));
    ASSAY_TRY(require_large_buffer(problem, order, (double)result->nnz * sizeof(int32_t)));
    ASSAY_TRY(require_large_buffer(problem, &cursors, offset_bytes));
    group_by_key(rows, result->nnz, result->rows, result->offsets, cursors, *order);
    free(cursors);
    return ASSAY_OK;
}

assay_status permute_array(assay_problem *problem, void *pointer, size_t size, const int32_t *order,
                           int32_t count) {
    void *from = NULL;
    void *to = NULL;
    memcpy(&from, pointer, sizeof from);
    ASSAY_TRY(require_large_buffer(problem, &to, (double)size * count));
    gather_elements(to, from, size, order, count);
    free(from);
    memcpy(pointer, &to, sizeof to);
    return ASSAY_OK;
}
