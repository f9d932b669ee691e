/* Segmented reduce for so few items that one block could read them all without much delay. */
#include "segmented/cuda/launch.cuh"

namespace {

/* Single items that a thread has in flight. Vectors would need code for edges. */
constexpr int32_t DEPTH = 16;

/* A block for each segment, with little code, since even that is fetched from a cold cache. All
 * items are asked for while the offsets are on their way. */
template <typename Op, typename Item = Op::item>
__global__ __launch_bounds__(THREADS) void reduce_tiny(assay_segments in, Item *out) {
    const Item *values = static_cast<const Item *>(in.values);
    const int32_t start = __ldg(in.offsets + blockIdx.x);
    const int32_t end = __ldg(in.offsets + blockIdx.x + 1);
    prefetch_small(values, in.items, int64_t{gridDim.x} * THREADS,
                   threadIdx.x * gridDim.x + blockIdx.x);
    Item total = Op::identity;
#pragma unroll 1
    for (int32_t at = start + threadIdx.x; at < end; at += DEPTH * THREADS) {
        Item loaded[DEPTH];
#pragma unroll
        for (int32_t i = 0; i < DEPTH; i++) {
            loaded[i] = at + i * THREADS < end ? values[at + i * THREADS] : Op::identity;
        }
#pragma unroll
        for (const Item item : loaded) {
            total = Op::combine(total, item);
        }
    }
    total = fold_block<Op>(total);
    if (threadIdx.x == 0) {
        out[blockIdx.x] = total;
    }
}

} // namespace

void launch_reduce_tiny(const assay_segmented_reduce &args, cudaStream_t stream) {
    with_reduction(args, [&]<typename Op>(Op) {
        reduce_tiny<Op>
            <<<args.in.segments, THREADS, 0, stream>>>(args.in, static_cast<Op::item *>(args.out));
    });
}
