/* Panels: the format for large matrices whose columns are scattered, such as graphs.
 *
 * A panel is a run of rows whose sums fit in shared memory, and a block multiplies one. Its entries
 * are sorted by column, in chunks (see chunks.cuh) where neighbouring lanes have neighbouring
 * entries, and each has a 16-bit slot: the sum to which it is added, atomically. So a warp's
 * gathers share sectors of x, a popular column is fetched once for each panel, and all blocks sweep
 * x together, which keeps the part in use in L2.
 *
 * The slots are `spare_slots` spare ones, one for each row that ends in the panel, and one for the
 * row that it leaves unfinished. Long rows deal their entries over spare slots, so that no sum is
 * fought over. */
#ifndef SPARSE_CUDA_SPMV_PANELS_CUH
#define SPARSE_CUDA_SPMV_PANELS_CUH

#include "sparse/cuda/spmv/carries.cuh"
#include "sparse/cuda/spmv/chunks.cuh"

constexpr int32_t panel_threads = 1024;
constexpr int32_t panel_entries = 8; /* For each lane of a chunk. */
constexpr int32_t spare_slots = panel_threads;

/* Where a panel starts. One more follows the last panel. */
struct panel_start {
    int32_t row;
    int32_t entry;
    int32_t chunk;
};

using lane_slots = lane_arrays<uint16_t, panel_entries>;

template <typename Real>
struct panel_matrix {
    chunk_store<Real, panel_entries> store;
    lane_slots *slots; /* For each chunk. */
    panel_start *starts;
    uint16_t *spare_owners; /* For each spare slot of each panel, the slot of its row. */
    carry_list<Real> carries;
};

template <typename Real>
__device__ Real exchange(Real *sum, Real value) {
    using word = std::conditional_t<sizeof(Real) == 4, unsigned, unsigned long long>;
    const word old = atomicExch(reinterpret_cast<word *>(sum), __builtin_bit_cast(word, value));
    return __builtin_bit_cast(Real, old);
}

/* Shared memory has no floating-point addition, and the loop behind atomicAdd repeats for every
 * bank conflict. So each sum is taken out, added to and put back, and the loop serves only for what
 * another thread left there meanwhile. */
template <typename Real>
__device__ void add_products(Real (&products)[panel_entries], const lane_slots::packed &slots,
                             Real *sums) {
#pragma unroll
    for (int32_t at = 0; at < panel_entries; at++) {
        Real *sum = &sums[slots[at]];
        products[at] = exchange(sum, products[at] + exchange<Real>(sum, 0));
    }
#pragma unroll
    for (int32_t at = 0; at < panel_entries; at++) {
        if (products[at] != 0) {
            atomicAdd(&sums[slots[at]], products[at]);
        }
    }
}

/* A warp takes its turns at the chunks from `index` to `end`, loading one while it adds the last.
 */
template <typename Real>
__device__ void add_chunks(const panel_matrix<Real> &a, int32_t index, int32_t end, const Real *x,
                           Real *sums) {
    constexpr int32_t warps = panel_threads / warp_lanes;
    if (index >= end) {
        return;
    }
    auto share = a.store.load(index);
#pragma unroll 1
    for (; index < end; index += warps) {
        const lane_slots::packed slots = a.slots[index].load();
        Real products[panel_entries];
        a.store.gather(index, share.base, share.codes, x, products);
#pragma unroll
        for (int32_t at = 0; at < panel_entries; at++) {
            products[at] *= share.values[at];
        }
        if (index + warps < end) {
            share = a.store.load(index + warps);
        }
        add_products(products, slots, sums);
    }
}

/* Takes dynamic shared memory for the slots of the largest panel. */
template <typename Real>
__global__ void __launch_bounds__(panel_threads)
    multiply_panels(const panel_matrix<Real> a, const operands<Real> dense) {
    extern __shared__ uint4 shared_words[];
    Real *sums = reinterpret_cast<Real *>(shared_words);
    a.carries.let_launch();
    const panel_start start = a.starts[blockIdx.x];
    const panel_start end = a.starts[blockIdx.x + 1];
    const int32_t owner = a.spare_owners[int64_t{blockIdx.x} * spare_slots + threadIdx.x];
    const int32_t rows = end.row - start.row;
    for (int32_t slot = threadIdx.x; slot <= spare_slots + rows; slot += panel_threads) {
        sums[slot] = 0;
    }
    __syncthreads();
    add_chunks(a, start.chunk + threadIdx.x / warp_lanes, end.chunk, dense.x, sums);
    __syncthreads();
    add_by_runs(sums, owner, sums[threadIdx.x]);
    __syncthreads();
    for (int32_t row = threadIdx.x; row < rows; row += panel_threads) {
        dense.finish_row(start.row + row, sums[spare_slots + row]);
    }
    if (threadIdx.x == 0 && a.carries.sums != nullptr) {
        a.carries.sums[blockIdx.x] = sums[spare_slots + rows];
    }
}

#endif
