/* The kernel for matrices whose neighbouring rows share most of their columns.
 *
 * A block copies a tile of the matrix, one bundle for each warp, into shared memory. Then, slice by
 * slice, it copies in the rows of B that the tile uses, each of them once, and multiplies. The
 * copies are asynchronous and hold no registers, and the inner loop never waits for L2. A value
 * that a whole group reads also takes half as long from shared memory as from L1. */
#include "lane.cuh"

#include <cuda_pipeline_primitives.h>

namespace {

/* Starts copying `bytes`, a multiple of 16, with the whole warp. */
__device__ void copy_async(void *target, const void *source, int32_t bytes) {
    for (int32_t vector = lane_index(); vector < bytes / VECTOR_BYTES; vector += warp_lanes) {
        __pipeline_memcpy_async(static_cast<int4 *>(target) + vector,
                                static_cast<const int4 *>(source) + vector, VECTOR_BYTES);
    }
}

/* A warp's bundle in shared memory. Its columns are the offsets in bytes of the staged rows of B.
 */
template <typename Worker>
struct StagedBundle {
    using Value = typename Worker::Value;
    using Sums = typename Worker::Sums;
    using Row = typename Worker::Row;
    static constexpr int32_t groups = Worker::groups;
    static constexpr int32_t rows = Worker::panel_rows;

    const Worker &worker;
    int32_t *columns;
    Value *values;
    int32_t length;

    __device__ static void read_row(const char *b, int32_t offset, Row &row) {
#pragma unroll
        for (int32_t part = 0; part < Worker::part_count; part++) {
            row[part] = reinterpret_cast<const typename Worker::Part *>(
                b + offset)[part * Worker::lane_count];
        }
    }

    /* Multiplies one step at a time, and skips absent entries. */
    __device__ void multiply_carefully(const char *b, Sums &sums) const {
#pragma unroll 1
        for (int32_t step = 0; step < length; step++) {
            const Step place(step, length, worker.group, groups);
            Row row;
            read_row(b, columns[place.column()], row);
#pragma unroll
            for (int32_t index = 0; index < rows; index++) {
                const Value value = values[place.value<Value>(index, rows)];
                if (!is_absent(value)) {
                    Worker::add_product(sums[index], value, row);
                }
            }
        }
    }

    /* Absent entries are multiplied as zeros. Only if that may have made a NaN out of an infinity
     * or NaN in B is the bundle done again without them. */
    __device__ void multiply(const char *b, Sums &sums) const {
        const int32_t odd_steps = static_cast<uint32_t>(length) % CHUNK_STEPS;
        const int32_t *odd_columns = columns + worker.group;
        const Value *odd_values = values + worker.group;
        const auto multiply_chunk = [&](auto steps, const int32_t *own_words,
                                        const Value *own_factors) {
            int32_t offsets[steps];
            Value chunk[steps * rows];
            worker.template load_chunk<steps, Source::shared>(own_words, offsets);
            worker.template load_chunk<steps, Source::shared>(own_factors, chunk);
#pragma unroll
            for (int32_t step = 0; step < steps; step++) {
                Row row;
                read_row(b, offsets[step], row);
#pragma unroll
                for (int32_t index = 0; index < rows; index++) {
                    Worker::add_product(sums[index], chunk[step * rows + index], row);
                }
            }
        };
        with_odd_steps(odd_steps,
                       [&](auto steps) { multiply_chunk(steps, odd_columns, odd_values); });
        const int32_t *words = worker.first_whole_chunk(odd_columns, odd_steps);
        const Value *factors = worker.template first_whole_chunk<rows>(odd_values, odd_steps);
#pragma unroll 1
        for (int32_t chunks = static_cast<uint32_t>(length) / CHUNK_STEPS; chunks > 0; chunks--) {
            multiply_chunk(std::integral_constant<int32_t, CHUNK_STEPS>{}, words, factors);
            words += ptrdiff_t{CHUNK_STEPS} * groups;
            factors += CHUNK_STEPS * groups * rows;
        }
        Value total = 0;
        Worker::for_each_sum([&](int32_t row, int32_t part, int32_t element) {
            total += worker.covers(part) ? sums[row][part].at[element] : 0;
        });
        if (isnan(total)) {
            memset(sums, 0, sizeof sums);
            multiply_carefully(b, sums);
        }
    }
};

/* Starts copying one slice of the tile's rows of B. */
template <typename Worker>
__device__ void stage_slice(const Launch<typename Worker::Value> &launch, const int32_t *b_rows,
                            int32_t slice, int4 *target) {
    using Value = typename Worker::Value;
    constexpr int32_t row_vectors = Worker::lane_count * Worker::part_count;
    const int32_t column =
        slice * launch.slice_columns + threadIdx.x % row_vectors * (VECTOR_BYTES / sizeof(Value));
    const char *b =
        keep(reinterpret_cast<const char *>(static_cast<const Value *>(launch.dense.b) + column));
    if (column < launch.dense.k) {
#pragma unroll 4
        for (uint32_t vector = threadIdx.x; vector < launch.layout.tile.columns * row_vectors;
             vector += blockDim.x) {
            const int32_t row = b_rows[vector / row_vectors];
            if (row >= 0) {
                __pipeline_memcpy_async(target + vector, b + int64_t{row} * launch.b_row_bytes,
                                        VECTOR_BYTES);
            }
        }
    }
    __pipeline_commit();
}

/* Shared memory holds a slice of the tile's rows of B, its values, its columns and its list. */
template <typename Worker>
__global__ void __launch_bounds__(Worker::part_count *Worker::panel_rows > 4 ? 768 : 1024, 1)
    tile_kernel(const __grid_constant__ Launch<typename Worker::Value> launch) {
    using Value = typename Worker::Value;
    constexpr int32_t groups = Worker::groups;
    constexpr int32_t step_values = groups * Worker::panel_rows;
    extern __shared__ int4 shared[];
    const spmm_layout &layout = launch.layout;
    const int32_t buffer_vectors = layout.tile.columns * Worker::lane_count * Worker::part_count;
    auto *values = reinterpret_cast<Value *>(shared + buffer_vectors);
    auto *columns = reinterpret_cast<int32_t *>(values + layout.tile.steps * step_values);
    const int32_t tile_entries = layout.tile.steps * groups;
    int32_t *b_rows = columns + tile_entries;

    const int32_t first = blockIdx.x * (blockDim.x / warp_lanes);
    const int32_t index = first + threadIdx.x / warp_lanes;
    const bool busy = index < layout.bundle_count;
    const spmm_bundle bundle = launch.bundle(busy ? index : first);
    const int32_t steps_before = bundle.values - launch.bundle(first).values;
    for (int32_t row = threadIdx.x; row < layout.tile.columns; row += blockDim.x) {
        b_rows[row] = __ldg(&layout.tile_lists[int64_t{blockIdx.x} * layout.tile.columns + row]);
    }
    Worker worker(launch, blockIdx.y);
    const int32_t entries_before = steps_before * groups;
    const StagedBundle<Worker> staged = {worker, columns + entries_before,
                                         values + steps_before * step_values,
                                         busy ? bundle.length : 0};
    copy_async(staged.values, worker.values(bundle), staged.length * step_values * sizeof(Value));
    copy_async(staged.columns, worker.pattern(bundle) + header_steps * groups,
               staged.length * groups * sizeof(int32_t));
    const Header header = worker.header(bundle, 0);
    __syncthreads();

    const auto *b = reinterpret_cast<const char *>(shared + threadIdx.x % Worker::lane_count);
    stage_slice<Worker>(launch, b_rows, worker.slice, shared);
    while (worker.slice < launch.slices) {
        const int32_t next = worker.slice + gridDim.y;
        __pipeline_wait_prior(0);
        __syncthreads();
        typename Worker::Sums sums = {};
        staged.multiply(b, sums);
        if (next < launch.slices) {
            __syncthreads();
            stage_slice<Worker>(launch, b_rows, next, shared);
        }
        if (busy) {
            worker.join_groups(header, sums);
            worker.store_panel(bundle.origin, header, sums);
        }
        worker.move_to(next);
    }
}

template <typename Value, int32_t rows = MOST_PANEL_ROWS>
auto choose_kernel(const spmm_plan &plan) -> void (*)(Launch<Value>) {
    if constexpr (rows > 1) {
        if (plan.panel_rows < rows) {
            return choose_kernel<Value, rows - 1>(plan);
        }
    }
    if (plan.lanes == 8) {
        return plan.loads == 1 ? tile_kernel<VectorLane<Value, 8, 1, rows>>
                               : tile_kernel<VectorLane<Value, 8, 2, rows>>;
    }
    return plan.lanes == 2 ? tile_kernel<VectorLane<Value, 2, 1, rows>>
                           : tile_kernel<VectorLane<Value, 4, 1, rows>>;
}

template <typename Value>
cudaError_t multiply_tiles(cudaStream_t stream, const spmm_plan &plan,
                           const Launch<Value> &launch) {
    const spmm_layout &layout = launch.layout;
    const dim3 blocks(divide_up(layout.bundle_count, plan.threads / warp_lanes), plan.slice_blocks);
    return launch_with_shared(choose_kernel<Value>(plan), blocks, plan.threads,
                              spmm_tile_bytes(launch.dense.type, &plan, &layout.tile), stream,
                              launch);
}

} // namespace

int64_t spmm_tile_bytes(assay_type type, const spmm_plan *plan, const spmm_tile_sizes *tile) {
    const int64_t column_bytes = sizeof(int32_t) + plan->slice * assay_type_size(type);
    const int64_t entry_bytes = sizeof(int32_t) + plan->panel_rows * assay_type_size(type);
    return tile->columns * column_bytes + tile->steps * entry_bytes * (warp_lanes / plan->lanes);
}

cudaError_t spmm_tiles(cudaStream_t stream, const spmm_plan *plan, const spmm_layout *layout,
                       const spmm_dense *dense) {
    return with_launch(*plan, *layout, *dense,
                       [&](const auto &launch) { return multiply_tiles(stream, *plan, launch); });
}
