/* Patterns: the format for stencils and other matrices from regular grids.
 *
 * A row's pattern is the list of its columns minus its own index. Where the whole matrix has at
 * most 256 patterns, a row keeps one byte that names its pattern, the table of patterns stays in
 * L1, and only values and vectors come from memory. Values are padded to the longest row and
 * interleaved in slices, one for each warp: a load gives a lane one entry of each of its rows,
 * which lie 32 apart so that the warp's gathers of x coalesce. */
#include "sparse/cuda/spmv/formats.cuh"
#include "sparse/cuda/spmv/lanes.cuh"

namespace {

constexpr int32_t most_patterns = 256;
constexpr int32_t longest_pattern = 256;
constexpr int32_t no_distance = INT32_MIN;
constexpr int32_t block_threads = 128;

/* Each lane takes `Rows` rows. */
template <typename Real, int32_t Rows>
struct pattern_matrix {
    static constexpr int32_t slice_rows = Rows * warp_lanes;

    lane_arrays<Real, Rows> *values; /* By slice, then entry. */
    uint8_t *patterns;               /* Of each row, up to a whole slice. */
    int32_t *distances;              /* By entry, then pattern; no_distance past a pattern's end. */
    int32_t rows;
    int32_t width;
};

/* `Batch` entries of each row are in flight at once, for which the bounds leave 64 registers. */
template <typename Real, int32_t Rows, int32_t Batch>
__global__ void __launch_bounds__(block_threads, 1024 / block_threads)
    multiply_patterns(const pattern_matrix<Real, Rows> a, const operands<Real> dense) {
    const int64_t slice = (int64_t{blockIdx.x} * block_threads + threadIdx.x) / warp_lanes;
    const int64_t first_row = slice * a.slice_rows + lane_index();
    if (first_row >= a.rows) {
        return;
    }
    const lane_arrays<Real, Rows> *values = a.values + slice * a.width;
    const Real *x = dense.x + first_row;
    const int32_t *distances[Rows];
    Real sums[Rows] = {};
#pragma unroll
    for (int64_t row = 0; row < Rows; row++) {
        distances[row] = a.distances + __ldg(&a.patterns[first_row + row * warp_lanes]);
    }
    bool more = true;
#pragma unroll 1
    for (int32_t first = 0; more; first += Batch) {
        typename lane_arrays<Real, Rows>::packed entries[Batch] = {};
        Real factors[Batch][Rows];
#pragma unroll
        for (int32_t at = 0; at < Batch; at++) {
            if (first + at < a.width) {
                entries[at] = values[first + at].load();
            }
        }
        more = false;
#pragma unroll
        for (int64_t row = 0; row < Rows; row++) {
            const int32_t *next = distances[row] + int64_t{first} * most_patterns;
#pragma unroll
            for (int32_t at = 0; at < Batch; at++, next += most_patterns) {
                const int32_t distance = __ldg(next);
                factors[at][row] =
                    distance == no_distance ? 0 : __ldg(x + row * warp_lanes + distance);
            }
            more |= __ldg(next) != no_distance;
        }
#pragma unroll
        for (int32_t at = 0; at < Batch; at++) {
#pragma unroll
            for (int64_t row = 0; row < Rows; row++) {
                sums[row] += entries[at][row] * factors[at][row];
            }
        }
    }
#pragma unroll
    for (int64_t row = 0; row < Rows; row++) {
        if (first_row + row * warp_lanes < a.rows) {
            dense.finish_row(first_row + row * warp_lanes, sums[row]);
        }
    }
}

template <typename Real, int32_t Rows, int32_t Batch>
struct pattern_plan {
    pattern_matrix<Real, Rows> matrix;

    void launch(const assay_spmv &args, cudaStream_t stream) const {
        const uint32_t blocks = divide_up(matrix.rows, int64_t{block_threads} * Rows);
        multiply_patterns<Real, Rows, Batch>
            <<<blocks, block_threads, 0, stream>>>(matrix, operands<Real>(args));
    }
};

/* A hash table of patterns, each held as one more than the first row that claimed its place. */
struct pattern_table {
    int32_t examples[most_patterns];
    int32_t overflowed;
};

__device__ int32_t row_length(const assay_csr &a, int64_t row) {
    return row < a.rows ? a.offsets[row + 1] - a.offsets[row] : 0;
}

__device__ int32_t distance_at(const assay_csr &a, int64_t row, int32_t at) {
    return at < row_length(a, row) ? a.columns[a.offsets[row] + at] - row : no_distance;
}

__device__ bool same_pattern(const assay_csr &a, int64_t row, int64_t other) {
    const int32_t length = row_length(a, row);
    bool same = length == row_length(a, other);
    for (int32_t at = 0; same && at < length; at++) {
        same = distance_at(a, row, at) == distance_at(a, other, at);
    }
    return same;
}

/* The place of the row's pattern, which is entered if it is new. Rows past the end are empty. */
__device__ uint8_t enter_pattern(const assay_csr &a, int64_t row, pattern_table *table) {
    uint32_t hash = 0;
    for (int32_t at = 0; at < row_length(a, row); at++) {
        hash = (hash ^ hash >> 15 ^ distance_at(a, row, at)) * 0x9e3779b1U + 1;
    }
    for (int32_t probe = 0; probe < most_patterns && __ldcg(&table->overflowed) == 0; probe++) {
        const uint8_t place = (hash >> 24) + probe;
        int32_t example = __ldca(&table->examples[place]);
        if (example == 0) {
            example = atomicCAS(&table->examples[place], 0, min(row, int64_t{a.rows}) + 1);
        }
        if (example == 0 || same_pattern(a, row, example - 1)) {
            return place;
        }
    }
    table->overflowed = 1;
    return 0;
}

/* Fills in the matrix's `patterns` and `distances`, the latter for `depth` entries. */
assay_status find_patterns(assay_call *call, const assay_csr a, int64_t padded_rows, int32_t depth,
                           uint8_t *patterns, int32_t *distances, bool *found) {
    pattern_table *table = nullptr;
    ASSAY_TRY(device_allocate_zeros(call, &table, 1));
    ASSAY_TRY(device_for_each(call, padded_rows, [=] __device__(int64_t row) {
        patterns[row] = enter_pattern(a, row, table);
    }));
    ASSAY_TRY(device_for_each(call, int64_t{depth} * most_patterns, [=] __device__(int64_t index) {
        const int32_t example = table->examples[index % most_patterns];
        distances[index] =
            example == 0 ? no_distance : distance_at(a, example - 1, index / most_patterns);
    }));
    pattern_table result;
    ASSAY_TRY(device_take(call, &result, table));
    *found = result.overflowed == 0;
    return ASSAY_OK;
}

template <typename Real, int32_t Rows>
assay_status pack_values(assay_call *call, const assay_csr a,
                         const pattern_matrix<Real, Rows> matrix, int64_t slices) {
    return device_for_each(
        call, slices * matrix.width * warp_lanes, [=] __device__(int64_t thread) {
            const int64_t index = thread / warp_lanes;
            const int32_t at = index % matrix.width;
            int64_t row = index / matrix.width * matrix.slice_rows + lane_index();
            Real values[Rows] = {};
            for (Real &value : values) {
                if (at < row_length(a, row)) {
                    value = static_cast<const Real *>(a.values)[a.offsets[row] + at];
                }
                row += warp_lanes;
            }
            matrix.values[index].store(values);
        });
}

template <typename Real, int32_t Rows, int32_t Batch>
assay_status setup_batches(assay_call *call, const assay_csr &a, int32_t width, void *state) {
    pattern_matrix<Real, Rows> matrix = {.rows = a.rows, .width = width};
    const int64_t slices = divide_up(a.rows, matrix.slice_rows);
    const int64_t padded_rows = slices * matrix.slice_rows;
    const int32_t depth = width + Batch + 1;
    ASSAY_TRY(device_allocate(call, &matrix.patterns, padded_rows));
    ASSAY_TRY(device_allocate(call, &matrix.distances, int64_t{depth} * most_patterns));
    bool found = false;
    ASSAY_TRY(
        find_patterns(call, a, padded_rows, depth, matrix.patterns, matrix.distances, &found));
    if (!found) {
        assay_release(call, matrix.patterns);
        assay_release(call, matrix.distances);
        return assay_skip(call->reason, "the rows follow more than %d patterns", most_patterns);
    }
    ASSAY_TRY(device_allocate(call, &matrix.values, slices * width));
    ASSAY_TRY(pack_values(call, a, matrix, slices));
    return keep_plan(state, pattern_plan<Real, Rows, Batch>{matrix});
}

} // namespace

template <typename Real>
assay_status patterns_setup(assay_call *call, const assay_csr &a, const matrix_survey &survey,
                            void *state) {
    if (survey.longest_row > longest_pattern) {
        return assay_skip(call->reason, "a row has more than %d entries", longest_pattern);
    }
    /* Either way a lane has about 80 bytes of values in flight. */
    return survey.longest_row <= 5
               ? setup_batches<Real, 16 / sizeof(Real), 5>(call, a, survey.longest_row, state)
               : setup_batches<Real, 8 / sizeof(Real), 9>(call, a, survey.longest_row, state);
}

template format_setup patterns_setup<float>;
template format_setup patterns_setup<double>;
