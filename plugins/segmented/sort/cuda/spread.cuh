/* Sorts a team's keys in linear time, if they are spread evenly enough over their range.
 *
 * The range is cut into equal bins of a key or two, and a counting sort in shared memory groups
 * the keys by bin. If no bin has more than half a thread's keys, two short networks finish the job:
 * one over each thread's slots, and one across each boundary between threads. That is a quarter of
 * the instructions of a full network. Each repeat of the two sorts bins of a thread's keys more.
 * Buckets of a partition nearly always qualify, since almost any distribution is flat over so
 * narrow a range. Where bins overflow, teams of several warps look for ties, and then try bins that
 * are equally wide in the keys' logarithms. */
#ifndef SORT_CUDA_SPREAD_CUH
#define SORT_CUDA_SPREAD_CUH

#include "segmented/sort/cuda/network.cuh"

#include <bit>

/* More passes of the two short networks would take about as long as the full one. A warp on its own
 * has no register to spare for a loop. */
template <int32_t TEAM_WARPS>
constexpr int32_t MOST_PASSES = TEAM_WARPS == 1 ? 1 : 3;

/* Shared memory for teams of up to TEAM_WARPS warps, with N keys for each thread. */
template <class Key, int32_t N, int32_t TEAM_WARPS>
struct TeamMemory {
    /* For each thread. An odd number has no bank conflicts; more are less likely to overflow, but
     * lengthen the scan. They lie in the staging areas until the keys go there. */
    static constexpr int32_t BINS = sizeof(Key) == 4 ? 15 : 2 * N + 1;
    static_assert(sizeof(int32_t) * warp_lanes * BINS <= sizeof(Staging<Key, N>));

    Staging<Key, N> staging[TEAM_WARPS];
    Key lows[TEAM_WARPS];
    Key highs[TEAM_WARPS];
    int32_t totals[TEAM_WARPS];

    /* One key of each bin that has more than N, at the thread that holds the bin's first slot. */
    std::conditional_t<sizeof(Key) == 4, uint32_t, unsigned long long>
        samples[TEAM_WARPS * warp_lanes];

    __device__ static void wait() {
        TEAM_WARPS == 1 ? __syncwarp() : __syncthreads();
    }
    __device__ static bool wait_for_any(bool vote) {
        if (TEAM_WARPS == 1) {
            __syncwarp();
            return __any_sync(all_lanes, vote);
        }
        return __syncthreads_or(vote);
    }
};

/* The steps of one thread, with a barrier after each. Keys equal to GREATEST, padding among them,
 * are left out of the range. They go to the bins of the last two threads, one bin for each lane. */
template <class Key, int32_t N, int32_t TEAM_WARPS>
class Spread {
    using Memory = TeamMemory<Key, N, TEAM_WARPS>;

    static constexpr int32_t BINS = Memory::BINS;

    Key (&keys)[N];
    Memory &memory;
    const int32_t lane = lane_index();
    const int32_t warp;         /* In the block. */
    const int32_t first_warp;   /* The team's. */
    const int32_t warps;        /* Those of the team that hold keys. */
    const int32_t rank;         /* Of the thread in the team. */
    uint32_t pairs[N / 2] = {}; /* Each key's bin, and then its slot, two to a register. */
    int32_t before = 0;         /* Keys in the bins of the warp's lower lanes. */
    int32_t fullest = 0;        /* Of the thread's bins, unless they are for GREATEST. */

    __device__ int32_t *bins() const {
        return reinterpret_cast<int32_t *>(memory.staging + first_warp);
    }

    /* Stops the compiler from saving one step's addresses for a later one, which would spill. */
    __device__ __forceinline__ void forget() {
        for_all<N / 2>([&](int32_t pair) { asm volatile("" : "+r"(pairs[pair])); });
    }

    /* Those for keys less than GREATEST. */
    __device__ int32_t usable_bins() const {
        return (warps * warp_lanes - 2) * BINS;
    }

    /* Calls visit(key, size of its bin, the bin's sample) while the bins are open. */
    template <class Visit>
    __device__ __forceinline__ void for_each_key(Visit visit) {
        forget();
        for_all<N>([&](int32_t index) {
            const uint32_t bin = place_of(index);
            if (bin < usable_bins()) {
                const uint32_t start = bins()[bin];
                visit(keys[index], static_cast<int32_t>(bins()[bin + 1] - start),
                      memory.samples[first_warp * warp_lanes + start / N]);
            }
        });
    }

    __device__ uint32_t place_of(int32_t index) const {
        return index % 2 == 0 ? pairs[index / 2] & 0xffff : pairs[index / 2] >> 16;
    }

    template <class Choose>
    __device__ __forceinline__ void set_places(Choose choose) {
        for_all<N / 2>([&](int32_t pair) {
            const uint32_t even = choose(2 * pair);
            pairs[pair] = even + choose(2 * pair + 1) * 0x10000;
        });
    }

  public:
    __device__ Spread(Key (&own_keys)[N], const Team &team, Memory &shared)
        : keys(own_keys), memory(shared), warp(team.thread / warp_lanes),
          first_warp((team.thread & -team.threads) / warp_lanes), warps(team.filled),
          rank(team.thread & (team.threads - 1)) {
    }

    __device__ __forceinline__ void find_range() {
        Key low = GREATEST<Key>;
        Key high = LEAST<Key>;
        for_all<N>([&](int32_t index) {
            low = min(low, keys[index]);
            if (keys[index] != GREATEST<Key>) {
                high = max(high, keys[index]);
            }
        });
        for (int32_t mask = 1; mask < warp_lanes; mask *= 2) {
            low = min(low, __shfl_xor_sync(all_lanes, low, mask));
            high = max(high, __shfl_xor_sync(all_lanes, high, mask));
        }
        if (lane == 0) {
            memory.lows[warp] = low;
            memory.highs[warp] = high;
        }
        clear_bins();
    }

    __device__ __forceinline__ void clear_bins() {
        for_all<BINS>([&](int32_t bin) { bins()[rank * BINS + bin] = 0; });
    }

    /* Bins are equally wide in `measure(key)`. Gives false, and counts nothing, if the range is too
     * narrow or too wide to divide. */
    template <class Measure>
    __device__ __forceinline__ bool count(Measure measure) {
        Key low = memory.lows[first_warp];
        Key high = memory.highs[first_warp];
#pragma unroll 1
        for (int32_t other = first_warp + 1; other < first_warp + warps; other++) {
            low = min(low, memory.lows[other]);
            high = max(high, memory.highs[other]);
        }
        const auto origin = measure(low);
        const auto scale = (usable_bins() - 1) / distance(origin, measure(high));
        if (!(low < high && scale > 0 && scale < INFINITY)) {
            return false;
        }
        const uint32_t last = usable_bins() + min(lane, 2 * BINS - 1);
        set_places([&](int32_t index) {
            const uint32_t bin =
                min(whole_part(distance(origin, measure(keys[index])) * scale), last);
            atomicAdd(&bins()[bin], 1);
            return bin;
        });
        return true;
    }

    __device__ __forceinline__ void sum_bins() {
        int32_t sum = 0;
        fullest = 0;
        for_all<BINS>([&](int32_t bin) {
            sum += bins()[rank * BINS + bin];
            fullest = max(fullest, bins()[rank * BINS + bin]);
        });
        const int32_t through = sum_through_lane(sum, lane);
        if (lane == warp_lanes - 1) {
            memory.totals[warp] = through;
        }
        before = through - sum;
        fullest = rank < warps * warp_lanes - 2 ? fullest : 0;
    }

    /* The most keys in a bin that this many passes sort. A pass is two rounds of an odd-even
     * transposition sort on halves of threads' keys, which needs a round for each half that a bin
     * reaches into. */
    static constexpr int32_t reach_of(int32_t passes) {
        return passes * N - N / 2 + 1;
    }

    __device__ bool is_sorted_by(int32_t passes) const {
        return fullest <= reach_of(passes);
    }

    /* Whether two of the thread's own keys show that an overfull bin holds more than ties. This
     * finds the fullest such bins, whose samples would take longest to leave. */
    __device__ __forceinline__ bool sees_cluster() {
        forget();
        bool seen = false;
        for_all<N / 2>([&](int32_t pair) {
            const uint32_t bin = place_of(2 * pair);
            seen |= bin == place_of(2 * pair + 1) && keys[2 * pair] != keys[2 * pair + 1] &&
                    bins()[bin] > reach_of(MOST_PASSES<TEAM_WARPS>);
        });
        return seen;
    }

    __device__ __forceinline__ void open_bins() {
        int32_t next = before;
#pragma unroll 1
        for (int32_t other = first_warp; other < warp; other++) {
            next += memory.totals[other];
        }
        for_all<BINS>([&](int32_t bin) {
            const int32_t size = bins()[rank * BINS + bin];
            bins()[rank * BINS + bin] = next;
            next += size;
        });
    }

    __device__ __forceinline__ void leave_samples() {
        for_each_key([]<class Bits>(Key key, int32_t size, Bits &sample) {
            if (size > N) {
                atomicExch(&sample, std::bit_cast<Bits>(key));
            }
        });
    }

    /* A bin of equal keys needs no pass, however full it is. */
    __device__ __forceinline__ void excuse_ties() {
        fullest = 0;
        for_each_key([&](Key key, int32_t size, const auto &sample) {
            if (size <= N || key != std::bit_cast<Key>(sample)) {
                fullest = max(fullest, size);
            }
        });
    }

    __device__ __forceinline__ void draw_slots() {
        forget();
        set_places([&](int32_t index) { return atomicAdd(&bins()[place_of(index)], 1); });
    }

    __device__ __forceinline__ void place() {
        for_all<N>(
            [&](int32_t index) { memory.staging[first_warp].at(place_of(index)) = keys[index]; });
    }

    /* Leaves the lower half of the sorted keys for the thread before. */
    __device__ __forceinline__ void sort_slots() {
        Staging<Key, N> &staging = memory.staging[warp];
        for_all<N>([&](int32_t index) { keys[index] = staging.blocked(lane, index); });
        sort_thread(keys);
        for_all<N / 2>([&](int32_t index) { staging.blocked(lane, index) = keys[index]; });
    }

    /* Merges the upper half with the next thread's lower half. */
    __device__ __forceinline__ void merge_boundary() {
        Key *own = &memory.staging[first_warp].at(rank * N + N / 2);
        if (rank == warps * warp_lanes - 1) {
            for_all<N / 2>([&](int32_t index) { own[index] = keys[N / 2 + index]; });
            return;
        }
        Key *next = &memory.staging[first_warp].at((rank + 1) * N);
        for_all<N / 2>([&](int32_t index) { keys[N / 2 - 1 - index] = next[index]; });
        merge_thread(keys);
        for_all<N / 2>([&](int32_t index) {
            own[index] = keys[index];
            next[index] = keys[N / 2 + index];
        });
    }
};

/* All threads that share `memory` call it. It leaves each team's sorted keys in its staging areas,
 * or gives false and leaves `keys` as they were, if the keys of any team are too crowded. */
template <class Key, int32_t N, int32_t TEAM_WARPS>
__device__ __forceinline__ bool sort_if_spread(Key (&keys)[N], const Team &team,
                                               TeamMemory<Key, N, TEAM_WARPS> &memory) {
    const bool idle = !team.holds_keys(team.thread);
    Spread spread(keys, team, memory);
    const auto step = [&](auto work) {
        if (!idle) {
            work();
        }
        memory.wait();
    };
    bool counted = false;
    const auto is_crowded = [&] {
        return memory.wait_for_any(!idle &&
                                   !(counted && spread.is_sorted_by(MOST_PASSES<TEAM_WARPS>)));
    };
    /* Counts the keys, and opens the bins if the passes can sort them. */
    const auto try_bins = [&](auto measure) {
        step([&] { counted = spread.count(measure); });
        if (counted) {
            spread.sum_bins();
        }
        const bool crowded = __builtin_expect(is_crowded(), false);
        if (crowded && (TEAM_WARPS == 1 ||
                        memory.wait_for_any(!idle && (!counted || spread.sees_cluster())))) {
            return false;
        }
        step([&] { spread.open_bins(); });
        if (!crowded) {
            return true;
        }
        step([&] { spread.leave_samples(); });
        if (!idle) {
            spread.excuse_ties();
        }
        return !is_crowded();
    };
    step([&] { spread.find_range(); });
    if (!try_bins([](Key key) { return key; })) {
        if constexpr (TEAM_WARPS == 1) {
            return false;
        } else {
            step([&] { spread.clear_bins(); });
            if (!try_bins([](Key key) { return logarithm(key); })) {
                return false;
            }
        }
    }
    step([&] { spread.draw_slots(); });
    step([&] { spread.place(); });
#pragma unroll 1
    for (int32_t passes = 1;; passes++) {
        step([&] { spread.sort_slots(); });
        if (!idle) {
            spread.merge_boundary();
        }
        if (passes == MOST_PASSES<TEAM_WARPS>) {
            memory.wait();
            break;
        }
        if (!memory.wait_for_any(!spread.is_sorted_by(passes))) {
            break;
        }
    }
    return true;
}

#endif
