/* The general kernel. A block takes a tile of consecutive bundles and one slice, and each group
 * keeps its row's sums in registers. All loads of the matrix are contiguous across the warp, and
 * four rows of B are in flight for each group. They come through L1, which serves those that the
 * tile's rows have in common. */
#include "common/prefetch.cuh"
#include "walk.cuh"

#include <algorithm>

namespace {

struct Tiling {
    int32_t rounds;
    int32_t tiles;
    bool slice_major;
    int32_t resident_tiles; /* About how many run at once; 0 without prefetching. */

    /* On a grid, B is first needed in the order in which it lies. In vectors: each bundle and
     * slice prefetches `b_share`, which is `b_lead` ahead of its own rows. */
    float b_share;
    int64_t b_lead;
    int64_t b_vectors;

    /* The bytes of the patterns, the values and B that are prefetched at the start. */
    int32_t warm_bytes[3];
};

/* Prefetches an array with the whole grid, as far as a few instructions in each thread reach. */
__device__ void warm_up(const void *array, int32_t bytes) {
    constexpr int32_t fetches = 2;
#pragma unroll
    for (int32_t fetch = 0; fetch < fetches; fetch++) {
        const uint32_t byte = ((fetch * gridDim.x + blockIdx.x) * blockDim.x + threadIdx.x) * 64;
        if (byte < bytes) {
            prefetch(static_cast<const char *>(array) + byte);
        }
    }
}

/* Prefetches what a block's warps need in the round that starts at bundle `first`. */
template <typename Worker>
__device__ void prefetch_round(const Worker &worker, const Tiling &tiling, int32_t first) {
    const auto &launch = worker.launch;
    const int32_t count = min(blockDim.x / warp_lanes, max(launch.layout.bundle_count - first, 0));
    if (count == 0) {
        return;
    }
    if (tiling.b_share > 0) {
        const auto b_after = [&](int64_t shares) {
            const auto vectors = static_cast<int64_t>(shares * double{tiling.b_share});
            return static_cast<const int4 *>(launch.dense.b) +
                   min(tiling.b_lead + vectors, tiling.b_vectors);
        };
        const int64_t share = int64_t{first} * launch.slices + int64_t{worker.slice} * count;
        prefetch_range(b_after(share), b_after(share + count));
    }
    const spmm_bundle start = launch.bundle(first);
    spmm_bundle end = launch.bundle(first + count - 1);
    end.values += end.length;
    end.pattern += end.length + header_steps;
    prefetch_range(worker.values(start), worker.values(end));
    const bool own_patterns =
        end.pattern - start.pattern == end.values - start.values + count * header_steps;
    if (own_patterns) {
        prefetch_range(worker.pattern(start), worker.pattern(end));
    }
}

template <typename Worker>
__global__ void __launch_bounds__(GATHER_THREADS(Worker::part_count), 1)
    gather_kernel(const __grid_constant__ Launch<typename Worker::Value> launch,
                  const __grid_constant__ Tiling tiling) {
    const uint32_t minor_count = tiling.slice_major ? tiling.tiles : launch.slices;
    const int32_t major = blockIdx.x / minor_count;
    const int32_t minor = blockIdx.x % minor_count;
    const int32_t tile = tiling.slice_major ? minor : major;
    const Worker worker(launch, tiling.slice_major ? major : minor);
    const int32_t warps = blockDim.x / warp_lanes;
    const int32_t tile_bundles = tiling.rounds * warps;
    const int32_t end = min((tile + 1) * tile_bundles, launch.layout.bundle_count);

    /* Bundles get shorter within a tile, so the warps take them in alternating directions. */
    int32_t place = threadIdx.x / warp_lanes;
    int32_t first = tile * tile_bundles;
    spmm_bundle next = launch.bundle(min(first + place, end - 1));
    if (tiling.warm_bytes[0] > 0) {
        warm_up(launch.layout.patterns, tiling.warm_bytes[0]);
        warm_up(launch.layout.values, tiling.warm_bytes[1]);
        warm_up(launch.dense.b, tiling.warm_bytes[2]);
    }
    for (; first + place < end; first += warps, place = warps - 1 - place) {
        const spmm_bundle bundle = next;
        const Header header = worker.header(bundle, 0);
        next = launch.bundle(min(first + 2 * warps - 1 - place, end - 1));
        if (place == warps - 1 && tiling.resident_tiles > 0) {
            const int32_t successor = (tile + tiling.resident_tiles) * tile_bundles;
            prefetch_round(worker, tiling, first + warps < end ? first + warps : successor);
        }
        typename Worker::Sums sums = {};
        for_each_entry<0, Source::cached>(worker, bundle, 1,
                                          [&](int32_t, auto value, const auto &b_row) {
                                              Worker::add_product(sums[0], value, b_row);
                                          });
        finish_piece(worker, bundle.origin, header, sums);
    }
}

/* The kernel for the plan's shape, or null if it is none of these. */
template <typename... Workers>
auto kernel_among(const spmm_plan &plan) {
    std::common_type_t<decltype(&gather_kernel<Workers>)...> kernel = nullptr;
    ((kernel = Workers::suits(plan) ? gather_kernel<Workers> : kernel), ...);
    return kernel;
}

template <typename Value, typename... Others>
auto kernel_with(const spmm_plan &plan) {
    return kernel_among<VectorLane<Value, 1, 1>, VectorLane<Value, 2, 1>, VectorLane<Value, 4, 1>,
                        VectorLane<Value, 4, 2>, VectorLane<Value, 8, 1>, VectorLane<Value, 8, 2>,
                        Lane<Value, 1, 1, 2>, Lane<Value, 1, 1, 3>, Lane<Value, 1, 1, 4>,
                        Lane<Value, 1, 4, 1>, Lane<Value, 1, 4, 4>, Lane<Value, 1, 8, 1>,
                        Lane<Value, 1, 8, 3>, Lane<Value, 1, 8, MOST_ELEMENT_LOADS(sizeof(Value))>,
                        Lane<Value, 1, 16, 4>, Lane<Value, 1, 32, 3>, Lane<Value, 1, 32, 4>,
                        Others...>(plan);
}

template <typename Value>
auto choose_kernel(const spmm_plan &plan) {
    if constexpr (std::is_same_v<Value, float>) {
        return kernel_with<float, Lane<float, 1, 8, 5>, Lane<float, 2, 4, 1>, Lane<float, 2, 4, 2>,
                           Lane<float, 2, 8, 2>, Lane<float, 2, 16, 2>, Lane<float, 2, 32, 2>>(
            plan);
    } else {
        return kernel_with<Value>(plan);
    }
}

template <typename Value>
Tiling choose_tiling(const spmm_plan &plan, const Launch<Value> &launch) {
    const int32_t bundles = launch.layout.bundle_count;
    Tiling tiling = {
        .rounds = plan.rounds,
        .tiles = static_cast<int32_t>(divide_up(bundles, plan.rounds * plan.threads / warp_lanes)),
        .slice_major = plan.slice_major};
    if (plan.warm_up) {
        const int32_t groups = warp_lanes / plan.lanes;
        tiling.warm_bytes[0] =
            (launch.layout.steps + bundles * header_steps) * groups * sizeof(int32_t);
        tiling.warm_bytes[1] = launch.layout.steps * groups * sizeof(Value);
        tiling.warm_bytes[2] = launch.dense.b_rows * launch.dense.k * sizeof(Value);
    }
    if (!plan.prefetch) {
        return tiling;
    }
    const int32_t resident_blocks = plan.processors * GATHER_THREADS(plan.loads) / plan.threads;
    tiling.resident_tiles = static_cast<int32_t>(divide_up(resident_blocks, launch.slices));
    const spmm_dense &dense = launch.dense;
    if (plan.grid.line > 0 && dense.b_column_stride == 1) {
        const int64_t row_bytes = launch.b_row_bytes;
        tiling.b_vectors = dense.b_rows * row_bytes / VECTOR_BYTES;
        tiling.b_lead = (plan.grid.plane + plan.grid.line) * row_bytes / VECTOR_BYTES;
        tiling.b_share = static_cast<float>(tiling.b_vectors) / bundles / launch.slices;
    }
    return tiling;
}

template <typename Value>
cudaError_t gather(cudaStream_t stream, const spmm_plan &plan, const Launch<Value> &launch) {
    const Tiling tiling = choose_tiling(plan, launch);
    const auto kernel = choose_kernel<Value>(plan);
    kernel<<<tiling.tiles * launch.slices, plan.threads, 0, stream>>>(launch, tiling);
    return cudaGetLastError();
}

} // namespace

cudaError_t spmm_gather(cudaStream_t stream, const spmm_plan *plan, const spmm_layout *layout,
                        const spmm_dense *dense) {
    return with_launch(*plan, *layout, *dense,
                       [&](const auto &launch) { return gather(stream, *plan, launch); });
}
