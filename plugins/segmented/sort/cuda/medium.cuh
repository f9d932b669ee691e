/* Sorts the queued runs that fit the registers of a block.
 *
 * Blocks draw tickets. A ticket stands for as many runs of one queue as fill a block, the longest
 * first. Each run is read once and written once, so `from` may be `out`. */
#ifndef SORT_CUDA_MEDIUM_CUH
#define SORT_CUDA_MEDIUM_CUH

#include "segmented/sort/cuda/queues.cuh"
#include "segmented/sort/cuda/spread.cuh"

template <class Key>
struct MediumMemory {
    TeamMemory<Key, THREAD_KEYS<Key>, WARPS> teams;
    int32_t queued[LONG_QUEUE];
    int32_t ticket;
};

/* Each team of `threads` threads sorts its run, with N keys for each thread. */
template <class Key, int32_t N, int32_t TEAM_WARPS>
__device__ __forceinline__ void sort_runs(const Key *from, Key *out, Run run, int32_t threads,
                                          int32_t thread, TeamMemory<Key, N, TEAM_WARPS> &memory) {
    const Team team = {threads, thread, (run.length + warp_lanes * N - 1) / (warp_lanes * N)};
    const int32_t lane = lane_index();
    const int32_t first = ((thread & (threads - 1)) - lane) * N + lane;
    const int32_t count = (run.length - first + warp_lanes - 1) / warp_lanes;

    Key keys[N];
    load_padded(keys, from + run.begin + first, warp_lanes, count);
    Staging<Key, N> &staging = memory.staging[thread / warp_lanes];
    if (!sort_if_spread(keys, team, memory)) {
        bool varies = false;
        for_first<N>(count, [&](int32_t index) { varies |= keys[index] != from[run.begin]; });
        if (memory.wait_for_any(varies)) {
            sort_team(keys, team, memory.staging);
            for_all<N>([&](int32_t index) { staging.blocked(lane, index) = keys[index]; });
        } else {
            for_all<N>([&](int32_t index) { staging.striped(lane, index) = keys[index]; });
        }
        __syncwarp();
    }
    if (!team.holds_keys(thread)) {
        return;
    }
    for_all<N>([&](int32_t index) { keys[index] = staging.striped(lane, index); });
    Key *target = out + run.begin + first;
    for_most<N>(count, [&](int32_t index) { target[int64_t{index} * warp_lanes] = keys[index]; });
}

/* Tickets for `count` runs of a queue. */
__device__ inline int32_t tickets_for(int32_t queue, int32_t count) {
    return ((count << queue) + WARPS - 1) / WARPS;
}

template <class Key>
__device__ __forceinline__ void sort_ticket(const Key *from, Key *out, const Queues &queues,
                                            int32_t ticket, MediumMemory<Key> &memory) {
    /* Warps change places, so that those without keys do not always idle one scheduler. */
    const int32_t thread = (threadIdx.x + ticket % WARPS * warp_lanes) % THREADS;
    int32_t queue = LONG_QUEUE - 1;
    for (; ticket >= tickets_for(queue, memory.queued[queue]); queue--) {
        ticket -= tickets_for(queue, memory.queued[queue]);
    }
    const int32_t place = (ticket * WARPS + thread / warp_lanes) >> queue;
    const Run run = place < memory.queued[queue] ? queues.at(queue, place) : Run{};
    sort_runs(from, out, run, warp_lanes << queue, thread, memory.teams);
}

/* The whole grid calls it. A block starts with its own number as ticket, and draws the next while
 * it sorts. Every block draws at least once, so whichever makes the last draw knows that all have
 * read the counts, and leaves the queues empty. */
template <class Key>
__device__ __forceinline__ void sort_medium(const Key *from, Key *out, const Queues &queues,
                                            MediumMemory<Key> &memory) {
    Counters &counters = *queues.counters;
    if (threadIdx.x < LONG_QUEUE) {
        memory.queued[threadIdx.x] = counters.queued[threadIdx.x];
    }
    __syncthreads();
    int32_t tickets = 0;
    for (int32_t queue = 0; queue < LONG_QUEUE; queue++) {
        tickets += tickets_for(queue, memory.queued[queue]);
    }
    if (tickets == 0) {
        return;
    }

    int32_t ticket = blockIdx.x;
    int32_t drawn = 0;
    do {
        if (threadIdx.x == 0) {
            drawn = atomicAdd(&counters.tickets, 1);
        }
        if (ticket < tickets) {
            sort_ticket(from, out, queues, ticket, memory);
        }
        __syncthreads();
        if (threadIdx.x == 0) {
            memory.ticket = gridDim.x + drawn;
        }
        __syncthreads();
        ticket = memory.ticket;
    } while (ticket < tickets);

    if (threadIdx.x == 0 && drawn == max(tickets, static_cast<int32_t>(gridDim.x)) - 1) {
        counters.tickets = 0;
        for (int32_t queue = 0; queue < LONG_QUEUE; queue++) {
            counters.queued[queue] = 0;
        }
    }
}

#endif
