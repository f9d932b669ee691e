/* Sorts the segments of up to LONGEST_SHORT items, and queues the others.
 *
 * A block takes consecutive segments, one for each thread. A thread sorts a segment of up to 16
 * items alone. Longer ones are put into tiers by the lanes that they need, 2 to 32, and
 * each warp then sorts as many of one tier at once as it has room for. Nothing is written to device
 * memory but the result, and neighbours share their cache lines while those are still in L2. */
#ifndef SORT_CUDA_SHORT_CUH
#define SORT_CUDA_SHORT_CUH

#include "segmented/sort/cuda/queues.cuh"
#include "segmented/sort/cuda/spread.cuh"

constexpr int32_t LANE_KEYS = LONGEST_SHORT / warp_lanes;

/* Tier b holds the segments for 2^(b+1) lanes. */
constexpr int32_t TIERS = exponent_of(warp_lanes);

template <class Key>
using WarpMemory = TeamMemory<Key, LANE_KEYS, 1>;

template <class Key>
struct ShortMemory {
    WarpMemory<Key> warps[WARPS];
    Run rows[WARPS][LANE_KEYS]; /* The items behind each 32 slots of a staging area. */
    Run segments[THREADS];
    uint8_t tiers[TIERS][THREADS]; /* Indices into `segments`. */
    int32_t members[TIERS];
};

/* Each lane sorts its own run of up to N items; the runs ascend with the lanes. Where they lie
 * close together the warp writes their whole span at once, because a store for each item would
 * send every sector to L2 several times. Longer segments within the span get junk for now. */
template <int32_t N, class Key>
__device__ __forceinline__ void sort_alone(const Key *values, Key *out, Run run,
                                           Staging<Key, LANE_KEYS> &staging) {
    Key keys[N];
    load_padded(keys, values + run.begin, 1, run.length);
    const int32_t first = __reduce_min_sync(all_lanes, run.length > 0 ? run.begin : INT32_MAX);
    const int32_t end = __reduce_max_sync(all_lanes, run.length > 0 ? run.begin + run.length : 0);
    sort_thread(keys);

    if (end - first > staging.SLOTS) {
        Key *target = out + run.begin;
        for_first<N>(run.length, [&](int32_t index) { target[index] = keys[index]; });
        return;
    }
    for_first<N>(run.length,
                 [&](int32_t index) { staging.at(run.begin - first + index) = keys[index]; });
    __syncwarp();
    const int32_t lane = lane_index();
    Key *target = out + first + lane;
    for_first<LANE_KEYS>((end - first - lane + warp_lanes - 1) / warp_lanes, [&](int32_t index) {
        target[int64_t{index} * warp_lanes] = staging.striped(lane, index);
    });
}

/* Each group of `lanes` lanes sorts its segment. A group's slots are whole rows of 32, so the warp
 * moves one coalesced row of one segment at a time. */
template <class Key>
__device__ __forceinline__ void sort_groups(const Key *values, Key *out, Run segment, int32_t lanes,
                                            WarpMemory<Key> &memory, Run *rows) {
    Staging<Key, LANE_KEYS> &staging = memory.staging[0];
    constexpr int32_t ROW_LANES = warp_lanes / LANE_KEYS;
    const int32_t lane = lane_index();
    const int32_t skipped = min((lane & (lanes - 1)) * LANE_KEYS, segment.length);
    __syncwarp();
    if (lane % ROW_LANES == 0) {
        rows[lane / ROW_LANES] = {segment.begin + skipped, segment.length - skipped};
    }
    __syncwarp();

    Key keys[LANE_KEYS];
#pragma unroll
    for (int32_t index = 0; index < LANE_KEYS; index++) {
        const Run row = rows[index];
        keys[index] = lane < row.length ? __ldg(values + static_cast<uint32_t>(row.begin + lane))
                                        : GREATEST<Key>;
    }
    if (lanes < warp_lanes) {
        for_all<LANE_KEYS>([&](int32_t index) { staging.striped(lane, index) = keys[index]; });
        __syncwarp();
        for_all<LANE_KEYS>([&](int32_t index) { keys[index] = staging.blocked(lane, index); });
    }

    if (lanes < warp_lanes || !sort_if_spread(keys, {warp_lanes, lane, 1}, memory)) {
        sort_lanes(keys, lanes);
        for_all<LANE_KEYS>([&](int32_t index) { staging.blocked(lane, index) = keys[index]; });
        __syncwarp();
    }
#pragma unroll
    for (int32_t index = 0; index < LANE_KEYS; index++) {
        const Run row = rows[index];
        const Key key = staging.striped(lane, index);
        if (lane < row.length) {
            out[static_cast<uint32_t>(row.begin + lane)] = key;
        }
    }
}

/* Deals the tiers to the warps, a warp's fill at a time, the longest segments first. */
template <class Key>
__device__ __forceinline__ void sort_tiers(const Key *values, Key *out, ShortMemory<Key> &memory) {
    const int32_t warp = threadIdx.x / warp_lanes;
    int32_t fill = (warp + blockIdx.x) % WARPS; /* Spreads the odd fills over the schedulers. */
#pragma unroll 1
    for (int32_t tier = TIERS - 1; tier >= 0; tier--) {
        const int32_t count = memory.members[tier];
        const int32_t fills = ((count << (tier + 1)) + warp_lanes - 1) / warp_lanes;
#pragma unroll 1
        for (; fill < fills; fill += WARPS) {
            const int32_t place = (fill * warp_lanes + lane_index()) >> (tier + 1);
            const Run segment = place < count ? memory.segments[memory.tiers[tier][place]] : Run{};
            sort_groups(values, out, segment, 2 << tier, memory.warps[warp], memory.rows[warp]);
        }
        fill -= fills;
    }
}

/* The whole block calls it, each thread with its segment, which may be empty. */
template <class Key>
__device__ __forceinline__ void sort_short(const Key *values, Key *out, Run segment,
                                           const Queues &queues, ShortMemory<Key> &memory) {
    if (threadIdx.x < TIERS) {
        memory.members[threadIdx.x] = 0;
    }
    __syncthreads();
    if (segment.length > LONGEST_SHORT) {
        enqueue<Key>(queues, segment);
    } else if (segment.length > LANE_KEYS) {
        const int32_t tier = exponent_to_hold(segment.length) - exponent_to_hold(2 * LANE_KEYS);
        memory.segments[threadIdx.x] = segment;
        memory.tiers[tier][atomicAdd(&memory.members[tier], 1)] = threadIdx.x;
    }

    const Run own = {segment.begin, segment.length <= LANE_KEYS ? segment.length : 0};
    const int32_t longest = __reduce_max_sync(all_lanes, own.length);
    if (longest > LANE_KEYS / 2) {
        sort_alone<LANE_KEYS>(values, out, own, memory.warps[threadIdx.x / warp_lanes].staging[0]);
    } else if (longest > 0) {
        sort_alone<LANE_KEYS / 2>(values, out, own,
                                  memory.warps[threadIdx.x / warp_lanes].staging[0]);
    }
    __syncthreads();
    sort_tiers(values, out, memory);
}

#endif
