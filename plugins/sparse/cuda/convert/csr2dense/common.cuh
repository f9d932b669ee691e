/* What the kernels of csr2dense share. Values move as plain words. */
#ifndef SPARSE_CUDA_CSR2DENSE_COMMON_CUH
#define SPARSE_CUDA_CSR2DENSE_COMMON_CUH

#include "common/prefetch.cuh"
#include "sparse/cuda/convert/convert.cuh"

#include <algorithm>

/* A larger tile hides the dependent loads before its stores, but fewer blocks fit. */
constexpr int32_t least_tile_bytes = block_threads * sizeof(uint4);
constexpr int32_t most_tile_bytes = 8 * least_tile_bytes;

/* The entries that a thread loads at once where it expects several. */
constexpr int32_t full_batch = 4;

/* Reads that trickle in among the writes keep turning the memory bus round, which costs several
 * times their bytes. So every `period` blocks, some fetch the entries of a later period into L2 in
 * one burst. A larger burst turns the bus less often, but is more likely to be evicted unused. */
constexpr int64_t burst_entries = 160 << 10;
constexpr int64_t most_burst_entries = 4 * burst_entries;

struct Bursts {
    uint32_t period; /* 0 for none. */
    uint32_t lead;   /* The blocks that run at once. Half as many share a burst. */
};

/* For a grid that goes through the rows in order. */
inline Bursts plan_bursts(const assay_csr &a, int64_t blocks, int64_t lead) {
    const int64_t period = std::clamp<int64_t>(blocks * burst_entries / std::max(a.nnz, 1), lead,
                                               std::max(blocks, lead));
    const bool pays = blocks > 2 * lead && a.nnz * period / blocks <= most_burst_entries * 3 / 4;
    return {static_cast<uint32_t>(pays ? period : 0), static_cast<uint32_t>(lead)};
}

template <typename Word>
__device__ void fetch_burst(const assay_csr &a, Bursts bursts) {
    const uint32_t period = bursts.period;
    const uint32_t burst_blocks = bursts.lead / 2;
    if (period == 0 || threadIdx.x < block_threads - warp_lanes ||
        blockIdx.x % period >= burst_blocks) {
        return;
    }
    const auto entry_at = [&](int64_t block) {
        return int64_t{a.offsets[min(block * a.rows / gridDim.x, int64_t{a.rows})]};
    };
    const int64_t start = blockIdx.x - blockIdx.x % period;
    const int64_t first = start == 0 ? 0 : entry_at(start + bursts.lead);
    const int64_t end = min(entry_at(start + bursts.lead + period), first + most_burst_entries);
    constexpr int32_t sector_entries = 8;
    const int64_t thread = (blockIdx.x - start) * warp_lanes + lane_index();
    for (int64_t entry = first + thread * sector_entries; entry < end;
         entry += int64_t{burst_blocks} * warp_lanes * sector_entries) {
        prefetch(a.columns + entry);
        prefetch(static_cast<const Word *>(a.values) + entry);
    }
}

/* Some entries of a row, `stride` apart. Past the row's end the column is INT32_MAX. */
template <typename Word, int32_t batch>
struct Entries {
    int32_t columns[batch];
    Word values[batch];

    Entries() = default;

    __device__ Entries(const assay_csr &a, uint32_t first, int32_t stride, uint32_t end) {
#pragma unroll
        for (int32_t step = 0; step < batch; step++) {
            const uint32_t entry = first + step * stride;
            columns[step] = entry < end ? __ldg(a.columns + entry) : INT32_MAX;
            values[step] = entry < end ? __ldg(static_cast<const Word *>(a.values) + entry) : 0;
        }
    }
};

/* An entry that lies at most `slack` before the first whose column is at least `column`. Three
 * probes at a time halve the trips to memory. */
__device__ inline int32_t seek(const int32_t *columns, int32_t low, int32_t high, int32_t column,
                               int32_t slack) {
    while (high - low > slack) {
        const int32_t quarter = (high - low - 1) / 4 + 1;
        int32_t passed = 0;
#pragma unroll
        for (int32_t probe = 1; probe < 4; probe++) {
            passed += probe * quarter <= high - low &&
                      __ldg(&columns[low + probe * quarter - 1]) < column;
        }
        low += passed * quarter;
        high = low + min(high - low, passed < 3 ? quarter - 1 : quarter);
    }
    return low;
}

/* A block's tile of the result. */
extern __shared__ uint4 vectors[];

__device__ inline void clear_vectors(int32_t count) {
    for (int32_t vector = threadIdx.x; vector < count; vector += block_threads) {
        vectors[vector] = {};
    }
}

#endif
