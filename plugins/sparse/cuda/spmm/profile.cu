/* Measures the properties of a matrix that decide how it is multiplied. */
#include "format.cuh"
#include "panels.cuh"
#include "sparse/cuda/common/setup.cuh"

#include <algorithm>

namespace {

constexpr int32_t samples_per_row = 32;

/* Columns this close mostly share a 32-byte sector of a column-major B. */
constexpr int32_t aligned_within = 3;

/* Within this many bytes of B on either side of the diagonal, L1 serves a fair share of loads. */
constexpr int32_t near_bytes = 512 << 10;

/* Within this many columns, a slice of a column-major B fits L1 with room to spare. */
constexpr int32_t close_within = 1024;

/* A heavy row is this many times longer than the mean. */
constexpr int32_t heavy_factor = 8;

/* Panels are tried on this many runs of rows, whose length every panel height divides. */
constexpr int32_t sampled_runs = 2048;
constexpr int32_t run_rows = 12;

/* A grid's rows are no longer than this, and its lines and planes no shorter. */
constexpr int32_t longest_stencil = 256;
constexpr int32_t shortest_line = 16;
constexpr int32_t fewest_lines = 8;

/* The distances from the diagonal, in columns, at which entries stop being near and become far. */
struct Reach {
    int32_t near;
    int32_t far;
};

/* Adds a row's entries to the profile's counts. */
__device__ void count_entries(const assay_csr &matrix, int32_t row, Reach reach,
                              spmm_profile &counts) {
    const int32_t start = matrix.offsets[row];
    const int32_t length = matrix.offsets[row + 1] - start;
    const int32_t above = matrix.offsets[max(row - 1, 0)];
    const auto diagonal = static_cast<int32_t>(int64_t{row} * matrix.cols / matrix.rows);
    const int32_t stride = length / samples_per_row + 1;
    for (int64_t place = 0; place < length; place += stride) {
        const int32_t column = matrix.columns[start + place];
        const int32_t weight = min(stride, static_cast<int32_t>(length - place));
        if (above + place < start &&
            abs(column - matrix.columns[above + place]) <= aligned_within) {
            counts.aligned += weight;
        } else if (abs(column - diagonal) <= reach.near) {
            counts.near += weight;
            counts.close += abs(column - diagonal) <= close_within ? weight : 0;
        } else if (abs(column - diagonal) > reach.far) {
            counts.far += weight;
        }
    }
    counts.heavy += length / heavy_factor > matrix.nnz / matrix.rows ? length : 0;
    counts.longest_row = max(counts.longest_row, length);
}

__device__ void add_over_warp(uint32_t *total, uint32_t count) {
    count = __reduce_add_sync(all_lanes, count);
    if (lane_index() == 0 && count > 0) {
        atomicAdd(total, count);
    }
}

/* How many of a row's columns it still has when all are moved along by `shift`. */
__device__ int32_t overlap(const int32_t *columns, int32_t length, int32_t shift) {
    int32_t count = 0;
    for (int32_t low = 0, high = 0; low < length && high < length;) {
        const int32_t gap = columns[high] - columns[low];
        count += gap == shift;
        low += gap >= shift;
        high += gap <= shift;
    }
    return count;
}

/* On a grid a row looks like its neighbour's, moved along. The stride to the nearest neighbour at
 * least `least` away is thus the first of the row's own offsets with the greatest overlap. */
__device__ int32_t find_stride(const assay_csr &matrix, int32_t row, int64_t least) {
    const int32_t *columns = matrix.columns + matrix.offsets[row];
    const int32_t length = matrix.offsets[row + 1] - matrix.offsets[row];
    int32_t stride = 0;
    int32_t best = 1;
    for (int32_t entry = 0; entry < length && length <= longest_stencil; entry++) {
        const int32_t shift = columns[entry] - row;
        const int32_t count = shift >= least ? overlap(columns, length, shift) : 0;
        if (count > best) {
            best = count;
            stride = shift;
        }
    }
    return stride;
}

/* The rows from `row` to just past the unbroken run of its columns that follows the diagonal. */
__device__ int32_t run_after_diagonal(const assay_csr &matrix, int32_t row) {
    const int32_t *columns = matrix.columns + matrix.offsets[row];
    const int32_t length = min(matrix.offsets[row + 1] - matrix.offsets[row], longest_stencil);
    int32_t run = 1;
    for (int32_t entry = 0; entry < length; entry++) {
        run += columns[entry] - row == run;
    }
    return run;
}

} // namespace

static assay_status count_all_entries(assay_call *call, const assay_spmm &product,
                                      spmm_profile *profile) {
    constexpr int32_t threads = 1 << 16;
    const assay_csr matrix = product.a;
    const int32_t slice_bytes = clamped(row_bytes_of(&product), 1, line_bytes);
    const Reach reach = {.near = near_bytes / slice_bytes,
                         .far = assay_cuda_attribute(cudaDevAttrL2CacheSize) / 10 / slice_bytes};
    return device_for_each(call, threads, [=] __device__(int64_t thread) {
        spmm_profile counts = {};
        for (int64_t row = thread; row < matrix.rows; row += threads) {
            count_entries(matrix, static_cast<int32_t>(row), reach, counts);
        }
        add_over_warp(&profile->aligned, counts.aligned);
        add_over_warp(&profile->near, counts.near);
        add_over_warp(&profile->close, counts.close);
        add_over_warp(&profile->far, counts.far);
        add_over_warp(&profile->heavy, counts.heavy);
        atomicMax(&profile->longest_row, counts.longest_row);
    });
}

/* Each row of a sampled run has a thread, which merges the panels that start there. */
static assay_status count_panel_columns(assay_call *call, const assay_csr matrix,
                                        spmm_profile *profile) {
    const int64_t runs = std::max(divide_up(matrix.rows, run_rows), int64_t{sampled_runs});
    return device_for_each(call, sampled_runs * run_rows, [=] __device__(int64_t thread) {
        const int64_t first =
            thread / run_rows * runs / sampled_runs * run_rows + thread % run_rows;
        for (int32_t rows = 1; rows <= MOST_PANEL_ROWS; rows++) {
            uint32_t count = 0;
            if (first % rows == 0 && profile->longest_row <= LONGEST_MERGED) {
                merge_rows(matrix, first, rows, [&](int32_t, const int32_t *) { count++; });
            }
            add_over_warp(&profile->panel_columns[rows - 1], count);
        }
    });
}

static assay_status sample_grids(assay_call *call, const assay_csr matrix, spmm_profile *profile) {
    const int32_t samples = matrix.rows == matrix.cols ? GRID_SAMPLES : 0;
    return device_for_each(call, samples, [=] __device__(int64_t sample) {
        const auto row = static_cast<int32_t>(__umulhi((sample + 1) * golden_ratio, matrix.rows));
        const int32_t line = find_stride(matrix, row, run_after_diagonal(matrix, row));
        if (line >= shortest_line) {
            profile->grids[sample] = {line, find_stride(matrix, row, int64_t{line} * fewest_lines)};
        }
    });
}

assay_status spmm_measure(assay_call *call, const assay_spmm *product, spmm_profile *profile) {
    spmm_profile *found = nullptr;
    ASSAY_TRY(device_allocate_zeros(call, &found, 1));
    ASSAY_TRY(count_all_entries(call, *product, found));
    ASSAY_TRY(count_panel_columns(call, product->a, found));
    ASSAY_TRY(sample_grids(call, product->a, found));
    return device_take(call, profile, found);
}
