/* The triangular solve. There are no barriers between levels: whoever needs an unknown polls it, in
 * shared memory if it belongs to the same tile and in L2 otherwise.
 *
 * Nothing can hang. Blocks take tiles from a counter as they start and warps take slices in order,
 * so the earliest unsolved node always belongs to a running warp; and no result equals the mark. */
#include "common/prefetch.cuh"
#include "sparse/cuda/spsv/slice.cuh"

#include <algorithm>

namespace {

/* The slices that are fetched into L2 at once, and how far ahead of the solved ones. A longer way
 * ahead hides more of memory's latency, but takes more of L2. */
constexpr int32_t fetched_slices = 32;
constexpr int32_t lookahead = 64;

/* Longer bands mean fewer trips through L2, but leave less of the same memory to serve as L1. */
constexpr int32_t most_band_bytes = 192 << 10;

/* A value that is the same in every lane. The shuffle tells the compiler so, which lets it drop its
 * checks for divergence, and stops it from working the value out again inside the loops. */
__device__ uint32_t uniform(uint32_t value) {
    return __shfl_sync(all_lanes, value, 0);
}

__device__ Slice load_slice(const Slice *slice) {
    const int4 *const halves = reinterpret_cast<const int4 *>(slice);
    const int4 loaded[] = {__ldg(halves), __ldg(halves + 1)};
    Slice copy;
    memcpy(&copy, loaded, sizeof copy);
    return copy;
}

/* Has a warp fetch items `first` to `end` - 1 into L2. */
__device__ void fetch(const void *items, uint32_t item_bytes, uint32_t first, uint32_t end,
                      int32_t lane) {
    const char *const bytes = static_cast<const char *>(items);
    const char *const stop = bytes + uint64_t{end} * item_bytes;
#pragma unroll 1
    for (const char *line = bytes + uint64_t{first} * item_bytes + int64_t{lane} * line_bytes;
         line < stop; line += int64_t{warp_lanes} * line_bytes) {
        prefetch(line);
    }
}

/* A band is too long for its warps to wait on memory, so one more warp keeps L2 ahead of them. */
template <typename Real, int32_t pack>
__device__ void fetch_band(const Plan &plan, const Tile &tile, int32_t end_slice,
                           const Unknowns<Real> &unknowns, const Real *x, int32_t lane) {
    fetch(x, sizeof(Real), tile.first_row, tile.end_row, lane);
    for (int32_t index = tile.first_slice; index < end_slice; index += fetched_slices) {
        const int32_t end = min(index + fetched_slices, end_slice);
        const Slice from = load_slice(plan.slices + index);
        const Slice to = load_slice(plan.slices + end);
        fetch(plan.slices, sizeof(Slice), end, min(end + 4 * fetched_slices, end_slice), lane);
        if (index - lookahead >= tile.first_slice) {
            const int32_t watched = plan.slices[index - lookahead].first_position;
            while (!unknowns.has_arrived(unknowns.near(watched - tile.first_position))) {
                __nanosleep(64);
            }
        }
        fetch(plan.sources, pack * sizeof(int32_t), from.first_pack, to.first_pack, lane);
        constexpr uint32_t halves = pack * sizeof(Real) > sizeof(int4) ? 2 : 1;
        for (uint32_t half = 0; half < halves; half++) {
            const uint32_t skipped = half * plan.pack_count;
            fetch(plan.values, pack * sizeof(Real) / halves, skipped + from.first_pack,
                  skipped + to.first_pack, lane);
        }
        fetch(plan.rows, sizeof(int32_t), from.first_position, to.first_position, lane);
        fetch(plan.diagonal, sizeof(Real), from.first_position, to.first_position, lane);
    }
}

template <typename Real, int32_t pack>
__global__ void __launch_bounds__(most_warps *warp_lanes)
    solve_kernel(Plan plan, Vectors<Real> vectors) {
    extern __shared__ double shared[];
    __shared__ int32_t ticket;
    Real *const slots = reinterpret_cast<Real *>(shared);
    Real *const published = static_cast<Real *>(plan.published);
    if (threadIdx.x == 0) {
        int32_t *const last_ticket = reinterpret_cast<int32_t *>(published + plan.nodes);
        ticket = plan.linked ? atomicAdd(last_ticket, 1) + 1 : blockIdx.x;
    }
#pragma unroll 1
    for (uint32_t slot = threadIdx.x; slot < first_slot + plan.tile_nodes; slot += blockDim.x) {
        slots[slot] = with_leading_word(Real{0}, slot == zero_slot ? 0 : mark);
    }
    __syncthreads();

    const Tile tile = plan.tiles[ticket];
    const int32_t end_slice = uniform(plan.tiles[ticket + 1].first_slice);
    const int32_t warp = uniform(threadIdx.x / warp_lanes);
    const int32_t lane = lane_index();
    const int32_t first_position = uniform(tile.first_position);
    const Unknowns<Real> unknowns{first_position, uniform(__cvta_generic_to_shared(slots)),
                                  published + first_position};
    if (warp == plan.solvers) {
        fetch_band<Real, pack>(plan, tile, end_slice, unknowns, vectors.x, lane);
        return;
    }
    const uint32_t own = __shfl_sync(all_lanes, 1U << lane, lane);
    for (int32_t index = uniform(tile.first_slice) + warp; index < end_slice;
         index += plan.solvers) {
        solve_slice<Real, pack>(plan, load_slice(plan.slices + index), unknowns, vectors, own);
    }
}

template <typename Real>
auto kernel_for(int32_t pack) {
    return pack == short_pack ? solve_kernel<Real, short_pack> : solve_kernel<Real, long_pack>;
}

template <typename Real>
assay_status launch(assay_call *call, const assay_spsv &args, const Plan &plan) {
    cudaStream_t stream = assay_stream(call);
    if (plan.linked) {
        const size_t bytes = (plan.nodes + 1) * sizeof(Real);
        ASSAY_TRY_CUDA(call, cudaMemsetAsync(plan.published, 0xFF, bytes, stream));
    }
    const Vectors<Real> vectors{static_cast<Real>(args.alpha), static_cast<const Real *>(args.x),
                                static_cast<Real *>(args.y)};
    const size_t shared_bytes = (first_slot + plan.tile_nodes) * sizeof(Real);
    kernel_for<Real>(plan.pack)<<<plan.tile_count, plan.warps * warp_lanes, shared_bytes, stream>>>(
        plan, vectors);
    return ASSAY_OK;
}

} // namespace

assay_status prepare_solver(assay_call *call, assay_type type, int32_t pack, int32_t *capacity) {
    const int32_t bytes =
        std::min(most_band_bytes,
                 assay_cuda_attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin) - line_bytes);
    const void *const kernel = type == ASSAY_F32
                                   ? reinterpret_cast<void *>(kernel_for<float>(pack))
                                   : reinterpret_cast<void *>(kernel_for<double>(pack));
    ASSAY_TRY_CUDA(
        call, cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes));
    *capacity = bytes / assay_type_size(type) - first_slot;
    return ASSAY_OK;
}

assay_status solve(assay_call *call, const assay_spsv &args, const Plan &plan) {
    return args.type == ASSAY_F32 ? launch<float>(call, args, plan)
                                  : launch<double>(call, args, plan);
}
