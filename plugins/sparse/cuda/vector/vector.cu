/* cuda.auto for doti and roti, each in one launch. An element of y can only be loaded once its
 * index has arrived, so a small call is two trips to memory in a row. Where y is small, the threads
 * fetch all of it into L2 during the first. */
#include "common/fold.cuh"
#include "common/prefetch.cuh"

#include <assay/cuda.h>
#include <assay/sparse.h>

#include <algorithm>
#include <cuda/atomic>

namespace {

constexpr int32_t block_threads = folded_threads;

/* The entries that a thread of doti has in flight, and the blocks that fill a multiprocessor. */
constexpr int32_t usual_batch = 4;
constexpr int32_t processor_blocks = 6;

/* One block with up to this many entries for each thread is done before several could join. */
constexpr int32_t lone_batch = 12;

/* Two entries for each thread of roti keep more bytes in flight where they are large and dense.
 * Elsewhere they only make lines of y wait longer in L2 between read and write. */
constexpr int32_t least_paired_entries = 100000;

/* Where entries are this far apart, each costs memory a separate access. Memory serves those faster
 * if they come nearly in order, so only half a device of threads takes them, in turns. */
constexpr int32_t scattered_gap = 16;
constexpr int32_t scattered_processor_blocks = 4;

struct Dot {
    int32_t blocks;
    uint32_t *finished; /* Blocks that have written their sums; 0 between calls. */
    void *sums;         /* One for each block. */
};

struct Rotation {
    int32_t blocks;
    bool paired;
};

template <typename Real, int32_t batch>
__device__ Real thread_sum(const assay_doti &args, uint32_t thread) {
    const uint32_t threads = gridDim.x * block_threads;
    Real sum = 0;
    for (uint32_t first = thread; first < args.nnz; first += batch * threads) {
        int32_t indices[batch];
        Real values[batch];
#pragma unroll
        for (int32_t step = 0; step < batch; step++) {
            const uint32_t entry = first + step * threads;
            indices[step] = entry < args.nnz ? __ldg(args.indices + entry) : -1;
            values[step] =
                entry < args.nnz ? __ldg(static_cast<const Real *>(args.values) + entry) : 0;
        }
#pragma unroll
        for (int32_t step = 0; step < batch; step++) {
            const int32_t index = indices[step];
            sum +=
                values[step] * (index >= 0 ? __ldg(static_cast<const Real *>(args.y) + index) : 0);
        }
    }
    return sum;
}

/* The last block to finish adds the blocks' sums in their order, so the result is repeatable. */
template <typename Real, int32_t batch>
__global__ void __launch_bounds__(block_threads, batch > usual_batch ? 1 : processor_blocks)
    doti_kernel(assay_doti args, Dot dot) {
    const uint32_t thread = blockIdx.x * block_threads + threadIdx.x;
    Real *const sums = static_cast<Real *>(dot.sums);
    prefetch_small(static_cast<const Real *>(args.y), args.size,
                   min(args.nnz, gridDim.x * block_threads), thread);
    if (threadIdx.x == 0) {
        prefetch(dot.finished);
        prefetch(sums + blockIdx.x);
    }
    Real sum = fold_block<sum_of<Real>>(thread_sum<Real, batch>(args, thread));
    if (gridDim.x > 1) {
        bool last = false;
        if (threadIdx.x == 0) {
            sums[blockIdx.x] = sum;
            cuda::atomic_ref<uint32_t, cuda::thread_scope_device> finished(*dot.finished);
            last = finished.fetch_add(1, cuda::memory_order_acq_rel) == gridDim.x - 1;
        }
        if (!__syncthreads_or(last)) {
            return;
        }
        sum = 0;
        for (uint32_t block = threadIdx.x; block < gridDim.x; block += block_threads) {
            sum += __ldcg(sums + block);
        }
        sum = fold_block<sum_of<Real>>(sum);
    }
    if (threadIdx.x == 0) {
        *static_cast<Real *>(args.result) = sum;
        *dot.finished = 0;
    }
}

/* Takes `count` entries, a block apart. */
template <typename Real, int32_t count>
__device__ void rotate(const assay_roti &args, uint32_t first) {
    Real *const y = static_cast<Real *>(args.y);
    Real *const values = static_cast<Real *>(args.values);
    int32_t indices[count];
    Real sparse[count];
    Real dense[count];
    const auto for_each_entry = [&](auto visit) {
#pragma unroll
        for (int32_t step = 0; step < count; step++) {
            if (first + step * block_threads < args.nnz) {
                visit(step, first + step * block_threads);
            }
        }
    };
    for_each_entry([&](int32_t step, uint32_t entry) {
        indices[step] = __ldcs(args.indices + entry);
        sparse[step] = values[entry];
    });
    if (count == 1) {
        prefetch_small(y, args.size, args.nnz, first);
    }
    for_each_entry([&](int32_t step, uint32_t) { dense[step] = y[indices[step]]; });
    const Real c = args.c;
    const Real s = args.s;
    for_each_entry([&](int32_t step, uint32_t entry) {
        values[entry] = c * sparse[step] + s * dense[step];
        y[indices[step]] = c * dense[step] - s * sparse[step];
    });
}

template <typename Real, int32_t count>
__global__ void __launch_bounds__(block_threads) roti_kernel(assay_roti args) {
    constexpr uint32_t block_entries = count * block_threads;
    uint32_t first = blockIdx.x * block_entries + threadIdx.x;
#pragma unroll 1
    do {
        rotate<Real, count>(args, first);
        first += gridDim.x * block_entries;
    } while (first < args.nnz);
}

int32_t blocks_for(int32_t nnz) {
    return divide_up(std::max(nnz, 1), block_threads);
}

assay_status setup_doti(assay_call *call) {
    const auto &args = *static_cast<const assay_doti *>(call->args);
    auto &dot = *static_cast<Dot *>(call->state);
    const bool alone = args.nnz <= lone_batch * block_threads;
    dot.blocks = std::min(alone ? 1 : blocks_for(args.nnz),
                          processor_blocks * assay_cuda_attribute(cudaDevAttrMultiProcessorCount));
    ASSAY_TRY(assay_allocate(call, &dot.finished, (dot.blocks + 1) * sizeof(double)));
    dot.sums = dot.finished + sizeof(double) / sizeof *dot.finished;
    ASSAY_TRY_CUDA(call, cudaMemsetAsync(dot.finished, 0, sizeof(uint32_t), assay_stream(call)));
    return ASSAY_OK;
}

template <int32_t batch>
auto doti_kernel_for(assay_type type) {
    return type == ASSAY_F32 ? doti_kernel<float, batch> : doti_kernel<double, batch>;
}

assay_status run_doti(assay_call *call) {
    const auto &args = *static_cast<const assay_doti *>(call->args);
    const auto &dot = *static_cast<const Dot *>(call->state);
    const auto kernel = dot.blocks == 1 && args.nnz > usual_batch * block_threads
                            ? doti_kernel_for<lone_batch>(args.type)
                            : doti_kernel_for<usual_batch>(args.type);
    kernel<<<dot.blocks, block_threads, 0, assay_stream(call)>>>(args, dot);
    return ASSAY_OK;
}

template <int32_t count>
auto roti_kernel_for(assay_type type) {
    return type == ASSAY_F32 ? roti_kernel<float, count> : roti_kernel<double, count>;
}

assay_status setup_roti(assay_call *call) {
    const auto &args = *static_cast<const assay_roti *>(call->args);
    auto &rotation = *static_cast<Rotation *>(call->state);
    const int32_t half_device =
        scattered_processor_blocks * assay_cuda_attribute(cudaDevAttrMultiProcessorCount);
    const bool in_turns =
        args.nnz <= args.size / scattered_gap && blocks_for(args.nnz) > half_device * 3 / 2;
    rotation.paired = args.nnz >= least_paired_entries && args.nnz > args.size / 3;
    rotation.blocks =
        in_turns ? half_device : divide_up(blocks_for(args.nnz), rotation.paired ? 2 : 1);
    return ASSAY_OK;
}

assay_status run_roti(assay_call *call) {
    const auto &args = *static_cast<const assay_roti *>(call->args);
    const auto &rotation = *static_cast<const Rotation *>(call->state);
    const auto kernel =
        rotation.paired ? roti_kernel_for<2>(args.type) : roti_kernel_for<1>(args.type);
    kernel<<<rotation.blocks, block_threads, 0, assay_stream(call)>>>(args);
    return ASSAY_OK;
}

const assay_implementation implementations[] = {
    ASSAY_IMPLEMENTATION(.name = "cuda.auto", .operation = "doti",
                         .summary = "One launch, in which the last block adds up the others' sums",
                         .device = "cuda", .state_size = sizeof(Dot), .setup = setup_doti,
                         .run = run_doti),
    ASSAY_IMPLEMENTATION(.name = "cuda.auto", .operation = "roti",
                         .summary = "Gathers, rotates and scatters in one launch", .device = "cuda",
                         .state_size = sizeof(Rotation), .setup = setup_roti, .run = run_roti),
    ASSAY_END};

} // namespace

ASSAY_PLUGIN(.implementations = implementations);
