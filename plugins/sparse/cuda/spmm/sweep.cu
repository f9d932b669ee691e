/* The kernel for entries scattered over a B that is too large for L2.
 *
 * The shared memory of the whole device holds the sums of as many rows as fit. A group owns one
 * piece in each slot, so it needs no atomics, and its entries are merged in the order of their
 * columns. All groups of a wave thus sweep down B together, and a row of B that one of them has
 * brought into L2 is still there when the others need it. */
#include "walk.cuh"

namespace {

constexpr int32_t warps = SWEEP_THREADS / warp_lanes;

/* The grid is the blocks of a wave, by waves, by slices. */
template <typename Value, int32_t lanes>
__global__ void __launch_bounds__(SWEEP_THREADS, 1)
    sweep_kernel(const __grid_constant__ Launch<Value> launch) {
    using Worker = VectorLane<Value, lanes, 1>;
    using Sums = typename Worker::Sums;
    extern __shared__ int4 shared[];
    const auto kept = [](int32_t slot) -> typename Worker::Part & {
        const int32_t place = slot * SWEEP_THREADS + threadIdx.x;
        return reinterpret_cast<typename Worker::Part *>(shared)[place];
    };
    const Worker worker(launch, blockIdx.z);
    const int32_t slots = launch.layout.slots;
    const spmm_bundle bundle =
        launch.bundle((blockIdx.y * warps + threadIdx.x / warp_lanes) * gridDim.x + blockIdx.x);
    for (int32_t slot = 0; slot < slots; slot++) {
        kept(slot) = {};
    }
    /* The current slot's sums stay in registers until an entry belongs to another. */
    int32_t current = 0;
    Sums running = {};
    for_each_entry<SLOT_BITS, Source::streamed>(
        worker, bundle, slots, [&](int32_t word, Value value, const auto &b_row) {
            const int32_t slot = word & ((1 << SLOT_BITS) - 1);
            if (slot != current) {
                kept(current) = running[0][0];
                running[0][0] = kept(slot);
            }
            current = slot;
            Worker::add_product(running[0], value, b_row);
        });
    kept(current) = running[0][0];
    Header header = worker.header(bundle, 0);
    for (int32_t slot = 0; slot < slots; slot++) {
        const Header next = worker.header(bundle, min(slot + 1, slots - 1));
        Sums sums = {{kept(slot)}};
        finish_piece(worker, 0, header, sums);
        header = next;
    }
}

template <typename Value>
cudaError_t sweep(cudaStream_t stream, const spmm_plan &plan, const Launch<Value> &launch) {
    const auto narrow = plan.lanes == 2 ? sweep_kernel<Value, 2> : sweep_kernel<Value, 4>;
    const dim3 blocks(plan.processors, launch.layout.bundle_count / (warps * plan.processors),
                      launch.slices);
    return launch_with_shared(plan.lanes == 8 ? sweep_kernel<Value, 8> : narrow, blocks,
                              SWEEP_THREADS, launch.layout.slots * SWEEP_THREADS * VECTOR_BYTES,
                              stream, launch);
}

} // namespace

cudaError_t spmm_sweep(cudaStream_t stream, const spmm_plan *plan, const spmm_layout *layout,
                       const spmm_dense *dense) {
    return with_launch(*plan, *layout, *dense,
                       [&](const auto &launch) { return sweep(stream, *plan, launch); });
}
