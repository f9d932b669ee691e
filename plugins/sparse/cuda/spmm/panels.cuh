/* Merges each run of `rows` rows of a matrix into one panel. */
#ifndef SPARSE_CUDA_SPMM_PANELS_CUH
#define SPARSE_CUDA_SPMM_PANELS_CUH

#include "spmm.h"

/* Calls visit(column, sources) for each column that any of the rows from `first` has, in order.
 * sources[row] is that row's entry in the column, or -1. */
template <typename Visit>
__device__ void merge_rows(const assay_csr &matrix, int64_t first, int32_t rows, Visit visit) {
    int32_t next[MOST_PANEL_ROWS];
    int32_t ends[MOST_PANEL_ROWS];
#pragma unroll
    for (int32_t row = 0; row < MOST_PANEL_ROWS; row++) {
        const bool present = row < rows && first + row < matrix.rows;
        next[row] = present ? matrix.offsets[first + row] : 0;
        ends[row] = present ? matrix.offsets[first + row + 1] : 0;
    }
    for (;;) {
        int32_t heads[MOST_PANEL_ROWS];
        int32_t column = INT32_MAX;
#pragma unroll
        for (int32_t row = 0; row < MOST_PANEL_ROWS; row++) {
            heads[row] = next[row] < ends[row] ? matrix.columns[next[row]] : INT32_MAX;
            column = min(column, heads[row]);
        }
        if (column == INT32_MAX) {
            return;
        }
        int32_t sources[MOST_PANEL_ROWS];
#pragma unroll
        for (int32_t row = 0; row < MOST_PANEL_ROWS; row++) {
            sources[row] = heads[row] == column ? next[row]++ : -1;
        }
        visit(column, sources);
    }
}

/* The panels, as the rows of a CSR pattern. With one row to a panel, that is the matrix itself. */
struct Panels {
    assay_csr matrix;
    int32_t rows;
    int32_t count;
    const int32_t *offsets;
    const int32_t *columns;
    const int32_t *sources; /* `rows` for each column, as merge_rows gives them. */

    __device__ int32_t length(int32_t panel) const {
        return offsets[panel + 1] - offsets[panel];
    }

    __device__ int32_t source(int32_t entry, int32_t row) const {
        return rows == 1 ? entry : sources[int64_t{entry} * rows + row];
    }
};

assay_status merge_panels(assay_call *call, const assay_csr &matrix, int32_t rows, Panels &panels);

void release_panels(assay_call *call, const Panels &panels);

#endif
