/* Strips of one round (see strips.cuh), for small matrices, where latency is all that counts.
 *
 * A chunk's address depends on no load, so a call is one launch that waits for memory twice: for
 * the chunk's columns, while x is prefetched, and then for x and the values together. Lanes write y
 * directly. */
#include "common/prefetch.cuh"
#include "sparse/cuda/spmv/strip_packing.cuh"

namespace {

/* More entries for each lane need fewer shuffles, but lengthen its chain of work. */
constexpr int32_t lane_entries = 4;

/* Smaller blocks spread more evenly over the SMs, but each takes time to launch. */
constexpr int32_t least_warps = 4;

/* Values up to this many bytes are prefetched at the start. More would hold up the columns, so of a
 * larger matrix only half as many are: those of the blocks that start last. */
constexpr int64_t most_early_bytes = 1200000;

template <typename Real>
using short_strips = strip_matrix<Real, lane_entries>;

/* The sectors of a vector to prefetch, shared out among the blocks. */
struct vector_prefetch {
    int32_t sectors;
    int32_t block_sectors;

    vector_prefetch(int64_t bytes, int32_t blocks)
        : sectors(divide_up(bytes, sector_bytes)), block_sectors(divide_up(sectors, blocks)) {
    }

    __device__ void start(const void *vector) const {
        const int32_t sector = blockIdx.x * block_sectors + threadIdx.x;
        if (threadIdx.x < block_sectors && sector < sectors) {
            prefetch(static_cast<const char *>(vector) + int64_t{sector} * sector_bytes);
        }
    }
};

/* What is prefetched at the start. */
struct head_start {
    vector_prefetch x;
    vector_prefetch y;
    int32_t first_chunk; /* The values of this chunk and of all later ones. */
};

/* The number of rows that end in earlier lanes. Votes take less time than a scan by shuffles. */
__device__ int32_t rows_before(uint32_t ends) {
    const uint32_t earlier_lanes = (1U << lane_index()) - 1;
    int32_t rows = 0;
#pragma unroll
    for (int32_t bit = 1; bit <= lane_entries; bit *= 2) {
        rows += bit * __popc(__ballot_sync(all_lanes, __popc(ends) & bit) & earlier_lanes);
    }
    return rows;
}

/* Starts the gather of x for a chunk, and then the loads of its values. */
template <typename Real>
__device__ auto load_entries(const chunk_store<Real, lane_entries> &store, int32_t index,
                             const Real *x, const head_start &early,
                             Real (&factors)[lane_entries]) {
    const auto &chunk = store.chunks[index];
    const int32_t base = store.bases[index];
    const auto codes = chunk.codes.load();
    if (index >= early.first_chunk) {
        chunk.values.prefetch_all();
    }
    early.x.start(x);
    if (store.wide_chunks > 0) {
        store.upper_codes[index].prefetch_all();
    }
    __syncwarp(); /* Keeps the compiler from delaying the loads above until after the gather. */
    store.gather(index, base, codes, x, factors);
    return chunk.values.load();
}

/* `Plain` leaves out carries and beta, whose mere branches cost time at this scale. A lane writes
 * each row that ends in it at once, except the first, which waits for its other parts. */
template <typename Real, bool Plain>
__global__ void __launch_bounds__(most_strip_threads, 1)
    multiply_short_strips(const short_strips<Real> a, const head_start early,
                          const operands<Real> dense) {
    __shared__ Real tails[1 + most_strip_warps]; /* A zero, then each warp's. */
    const int32_t warp = threadIdx.x / warp_lanes;
    const int32_t index = blockIdx.x * a.warps + warp;
    const uint32_t ends = lane_bits(a.row_ends, index);
    const int32_t first_rows = a.load_first_rows(index - warp);
    if (threadIdx.x == 0) {
        tails[0] = 0;
    }
    if (!Plain) {
        a.carries.let_launch();
        early.y.start(dense.y);
    }
    Real factors[lane_entries];
    const auto values = load_entries(a.store, index, dense.x, early, factors);

    const chunk_start start(first_rows, warp);
    const int32_t first_row = start.row + rows_before(ends);
    Real olds[lane_entries] = {};
#pragma unroll
    for (int32_t at = 0; at < lane_entries; at++) {
        if (!Plain && dense.reads_y && (ends >> at & 1) != 0) {
            olds[at] = dense.y[first_row + __popc(ends & ((1U << at) - 1))];
        }
    }
    const uint32_t closed_lanes = __ballot_sync(all_lanes, ends != 0);
    const uint32_t later_ends = ends & (ends - 1);
    /* Always 0, but it has the compiler put the work above before the wait for the loads. */
    Real sum = (first_row | start.earlier_warps) < 0 ? 1 : 0;
    Real first_result = 0;
    int32_t row = first_row;
#pragma unroll
    for (int32_t at = 0; at < lane_entries; at++) {
        sum += values[at] * factors[at];
        const Real result = Plain ? dense.alpha * sum : dense.alpha * sum + dense.beta * olds[at];
        if ((later_ends >> at & 1) != 0) {
            dense.y[++row] = result;
        }
        first_result = ((ends ^ later_ends) >> at & 1) != 0 ? result : first_result;
        sum = (ends >> at & 1) != 0 ? 0 : sum;
    }
    first_result += dense.alpha * pass_on(sum, closed_lanes, &tails[1 + warp]);
    __syncthreads();
    const Real carried = start.sum_before(&tails[warp]);
    if (ends != 0) {
        dense.y[first_row] =
            first_row == start.row ? first_result + dense.alpha * carried : first_result;
    }
    if (!Plain && a.carries.sums != nullptr && threadIdx.x == blockDim.x - 1) {
        a.carries.sums[blockIdx.x] = tails[1 + warp] + (closed_lanes == 0 ? carried : 0);
    }
}

template <typename Real>
struct short_plan {
    short_strips<Real> matrix;
    int64_t early_x_bytes;
    int64_t y_bytes;
    int32_t first_early_chunk;

    void launch(const assay_spmv &args, cudaStream_t stream) const {
        const operands<Real> dense(args);
        const head_start early = {vector_prefetch(early_x_bytes, matrix.strips),
                                  vector_prefetch(dense.reads_y ? y_bytes : 0, matrix.strips),
                                  first_early_chunk};
        const bool plain = matrix.carries.sums == nullptr && !dense.reads_y;
        const auto kernel =
            plain ? multiply_short_strips<Real, true> : multiply_short_strips<Real, false>;
        kernel<<<matrix.strips, matrix.warps * warp_lanes, 0, stream>>>(matrix, early, dense);
        matrix.carries.launch(matrix.strips, dense, stream);
    }
};

} // namespace

/* Blocks grow to hold the longest row, if any block can. An x that is mostly unused is not fetched.
 */
template <typename Real>
assay_status short_strips_setup(assay_call *call, const assay_csr &a, const matrix_survey &survey,
                                void *state) {
    const int32_t row_warps = divide_up(survey.longest_row, lane_entries * warp_lanes);
    const int32_t warps = std::max(least_warps, row_warps <= most_strip_warps ? row_warps : 0);
    short_plan<Real> plan = {};
    ASSAY_TRY(pack_strips(call, a, survey, warps, 1, &plan.matrix));
    plan.early_x_bytes = a.cols <= a.nnz ? a.cols * sizeof(Real) : 0;
    plan.y_bytes = a.rows * sizeof(Real);
    constexpr int64_t most_early_chunks =
        most_early_bytes / sizeof(lane_arrays<Real, lane_entries>);
    if (plan.matrix.chunks() > most_early_chunks) {
        plan.first_early_chunk = plan.matrix.chunks() - most_early_chunks / 2;
    }
    return keep_plan(state, plan);
}

template format_setup short_strips_setup<float>;
template format_setup short_strips_setup<double>;
