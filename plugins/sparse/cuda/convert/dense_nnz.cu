/* dense_nnz. In memory the matrix is `lines` lines of `length` elements, and the counts run either
 * along the lines or across them. Both kernels read in memory order with a batch of loads in flight
 * for each thread, count in registers, and add to the counts only at the end. */
#include "sparse/cuda/convert/convert.cuh"

#include <algorithm>
#include <bit>

namespace {

/* Loads that a thread has in flight. */
constexpr int32_t batch = 8;

/* More batches for a thread mean fewer atomic additions, but a longer wait for the last block. */
constexpr int32_t least_batches = 2;
constexpr int32_t most_batches = 4;

template <typename Real>
struct Counting {
    const Real *dense;
    int32_t lines;
    int32_t length;
    int32_t lanes; /* The threads that lie side by side on one line. */
    int32_t steps; /* The elements that a thread reads. */
    int32_t parts; /* The threads, or groups of them, that add to one count. */
    int32_t *counts;
    int32_t *total;
    unsigned long long
        *tally; /* Finished blocks, above the sum of their counts; 0 between calls. */

    /* Counts among `count` elements that lie `stride` apart. */
    __device__ int32_t count_from(int64_t first, int64_t stride, int32_t count) const {
        const Real *next = dense + first;
        int32_t found = 0;
        for (; count > 0; count -= batch, next += batch * stride) {
            Real values[batch];
#pragma unroll
            for (int32_t step = 0; step < batch; step++) {
                values[step] = step < count ? __ldg(next + step * stride) : 0;
            }
#pragma unroll
            for (int32_t step = 0; step < batch; step++) {
                found += values[step] != 0;
            }
        }
        return found;
    }

    __device__ void add_to_count(int32_t index, int32_t found) const {
        if (parts == 1) {
            counts[index] = found;
        } else if (found != 0) {
            atomicAdd(counts + index, found);
        }
    }

    /* Every thread calls this once. The last block to arrive writes the total. */
    __device__ void add_to_total(int32_t found) const {
        const uint32_t sum = block_sum(found);
        if (threadIdx.x == 0) {
            const uint64_t before = gridDim.x > 1 ? atomicAdd(tally, 1ULL << 32 | sum) : 0;
            if (before >> 32 == gridDim.x - 1) {
                *total = static_cast<uint32_t>(before) + sum;
                *tally = 0;
            }
        }
    }
};

/* A group of lanes counts one part of a line, and moves on if the grid is too small for all. */
template <typename Real>
__global__ void __launch_bounds__(block_threads) along_kernel(Counting<Real> job) {
    const int32_t lane = threadIdx.x % job.lanes;
    const int32_t groups = block_threads / job.lanes;
    const int64_t tasks = int64_t{job.lines} * job.parts;
    int32_t all = 0;
    for (int64_t base = int64_t{blockIdx.x} * groups; base < tasks;
         base += int64_t{gridDim.x} * groups) {
        const int64_t task = base + threadIdx.x / job.lanes;
        const int32_t line = job.parts == 1 ? task : task / job.parts;
        const int64_t start = (task - int64_t{line} * job.parts) * job.steps * job.lanes + lane;
        int32_t found = 0;
        if (task < tasks && start < job.length) {
            const int32_t left = static_cast<int32_t>(job.length - start - 1) / job.lanes + 1;
            found =
                job.count_from(int64_t{line} * job.length + start, job.lanes, min(left, job.steps));
        }
        all += found;
        for (int32_t distance = job.lanes / 2; distance > 0; distance /= 2) {
            found += __shfl_xor_sync(all_lanes, found, distance);
        }
        if (task < tasks && lane == 0) {
            job.add_to_count(line, found);
        }
    }
    job.add_to_total(all);
}

/* A block covers `lanes` adjacent places of some lines, and as many lines at a time as fit it. */
template <typename Real>
__global__ void __launch_bounds__(block_threads) across_kernel(Counting<Real> job) {
    __shared__ int32_t sums[block_threads];
    sums[threadIdx.x] = 0;
    __syncthreads();
    const int32_t stacked = block_threads / job.lanes;
    const int32_t strips = gridDim.x / job.parts;
    const int32_t lane = threadIdx.x % job.lanes;
    const int32_t layer = threadIdx.x / job.lanes;
    const int64_t place = int64_t{blockIdx.x % strips} * job.lanes + lane;
    const int64_t line = int64_t{blockIdx.x / strips} * job.steps * stacked + layer;
    int32_t found = 0;
    if (layer < stacked && place < job.length && line < job.lines) {
        const int32_t left = static_cast<int32_t>(job.lines - line - 1) / stacked + 1;
        found = job.count_from(line * job.length + place, int64_t{stacked} * job.length,
                               min(left, job.steps));
    }
    if (found != 0) {
        atomicAdd(sums + lane, found);
    }
    __syncthreads();
    if (layer == 0 && place < job.length) {
        job.add_to_count(place, sums[lane]);
    }
    job.add_to_total(found);
}

/* Each of these sets the job's `lanes` and `parts` and gives the blocks. `share` is the elements
 * for each thread that the device can hold. */
template <typename Real>
int64_t shape_along(Counting<Real> &job, int64_t share) {
    const uint64_t batches = divide_up(job.length, batch);
    job.lanes = std::min<uint64_t>(std::bit_ceil(batches), warp_lanes);
    const int64_t lane_elements = divide_up(job.length, job.lanes);
    job.parts = divide_up(lane_elements, job.steps);

    /* In a large matrix, a group takes several short lines. */
    const int64_t turns = share < 2 * int64_t{job.steps}
                              ? 1
                              : job.steps / std::clamp<int64_t>(lane_elements, batch, job.steps);
    return divide_up(int64_t{job.lines} * job.parts, block_threads / job.lanes * turns);
}

template <typename Real>
int64_t shape_across(Counting<Real> &job, int64_t share) {
    /* In a small matrix, narrow blocks keep more of the adding in shared memory. */
    const bool narrow = job.lines >= job.steps && share <= job.steps;
    job.lanes = std::min(job.length, narrow ? warp_lanes : block_threads);
    job.parts = divide_up(job.lines, int64_t{block_threads} / job.lanes * job.steps);
    return divide_up(job.length, job.lanes) * job.parts;
}

template <typename Real>
assay_status launch(assay_call *call, const assay_dense_nnz &args, const Conversion &state) {
    cudaStream_t stream = assay_stream(call);
    const bool row_major = args.layout == ASSAY_ROW_MAJOR;
    const bool along = row_major != args.by_column;
    const int64_t share = divide_up(int64_t{args.rows} * args.cols, state.resident_threads);
    Counting<Real> job{.dense = static_cast<const Real *>(args.dense),
                       .lines = row_major ? args.rows : args.cols,
                       .length = row_major ? args.cols : args.rows,
                       .counts = args.counts,
                       .total = args.total,
                       .tally = static_cast<unsigned long long *>(state.scratch)};
    job.steps = batch * std::clamp<int64_t>(divide_up(share, batch), least_batches, most_batches);
    const int64_t blocks = along ? shape_along(job, share) : shape_across(job, share);
    if (job.parts > 1) {
        const size_t bytes = (along ? job.lines : job.length) * sizeof(int32_t);
        ASSAY_TRY_CUDA(call, cudaMemsetAsync(args.counts, 0, bytes, stream));
    }
    (along ? along_kernel<Real> : across_kernel<Real>)<<<blocks, block_threads, 0, stream>>>(job);
    return ASSAY_OK;
}

} // namespace

assay_status run_dense_nnz(assay_call *call) {
    const auto &args = *static_cast<const assay_dense_nnz *>(call->args);
    const auto &state = *static_cast<const Conversion *>(call->state);
    if (args.rows == 0 || args.cols == 0) {
        const size_t bytes = (args.by_column ? args.cols : args.rows) * sizeof(int32_t);
        ASSAY_TRY_CUDA(call, cudaMemsetAsync(args.counts, 0, bytes, assay_stream(call)));
        ASSAY_TRY_CUDA(call, cudaMemsetAsync(args.total, 0, sizeof(int32_t), assay_stream(call)));
        return ASSAY_OK;
    }
    return (args.type == ASSAY_F32 ? launch<float> : launch<double>)(call, args, state);
}
