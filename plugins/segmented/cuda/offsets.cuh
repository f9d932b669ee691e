/* Searching and walking the offsets. */
#ifndef SEGMENTED_CUDA_OFFSETS_CUH
#define SEGMENTED_CUDA_OFFSETS_CUH

#include "segmented/cuda/block.cuh"

/* Segments are grouped in aligned stretches. A hollow stretch, one of empty segments only, is
 * jumped over. Shorter stretches leave less to walk at either end of a run of empty segments, and
 * need more blocks to fill them in. */
constexpr uint32_t STRETCH = 8192;

/* For marking ends, which fills nothing in, in a tile that is known to have empty segments. */
constexpr uint32_t SHORT_STRETCH = 2048;

/* Offsets that a thread loads before it uses the first. More would spill registers. */
constexpr int32_t BATCH = 4;

/* Lanes on one of many searches. Fewer take more steps, but read less and run more at once. */
constexpr int32_t SEARCH_LANES = 8;
constexpr int32_t SEARCHES = THREADS / SEARCH_LANES;

/* The last multiple of `unit` from `low` to `high` units whose offset is at most `position`, as
 * that of `low` is. A whole warp calls it, and each group of `LANES` lanes may have its own
 * position. A group probes that many places at once, so with 32 lanes 16 million places take five
 * dependent loads. */
template <int32_t LANES = warp_lanes>
__device__ uint32_t search_offsets(const assay_segments &in, int32_t position, uint32_t low,
                                   uint32_t high, uint32_t unit) {
    const uint32_t group = all_lanes >> (warp_lanes - LANES) << (lane_index() / LANES * LANES);
    while (__any_sync(all_lanes, low < high)) {
        const uint32_t step = (high - low) / (LANES + 1) + 1;
        const uint32_t probe = low + (threadIdx.x % LANES + 1) * step;
        const uint32_t segment = probe * unit;
        const bool ended = probe <= high && __ldg(in.offsets + segment) <= position;
        low += __popc(__ballot_sync(all_lanes, ended) & group) * step;
        high = min(high, low + step - 1);
    }
    return low * unit;
}

/* How many segments end at or before `position`. */
template <int32_t LANES = warp_lanes>
__device__ uint32_t segments_ended_by(const assay_segments &in, int32_t position) {
    return search_offsets<LANES>(in, position, 0, in.segments, 1);
}

/* Whether a whole stretch starts at segment `first`, and is hollow. */
__device__ inline bool is_hollow(const assay_segments &in, uint32_t first, uint32_t stretch) {
    return first + stretch <= in.segments &&
           __ldg(in.offsets + first) == __ldg(in.offsets + first + stretch);
}

/* Calls `visit(segment, start, end)` for segments first..end-1 outside hollow stretches, whose
 * length is a power of two, with neighbouring threads on neighbouring segments. The whole block
 * calls it. */
template <typename Visit>
__device__ void for_each_segment(const assay_segments &in, uint32_t first, uint32_t end,
                                 uint32_t stretch, Visit visit) {
    while (first < end) {
        const uint32_t stop = end - first < stretch ? end : (first & -stretch) + stretch;
        if (stop - first == stretch && is_hollow(in, first, stretch)) {
            first = search_offsets(in, __ldg(in.offsets + first), stop / stretch, end / stretch,
                                   stretch);
            continue;
        }
#pragma unroll 1
        for (uint32_t segment = first + threadIdx.x; segment < stop; segment += BATCH * THREADS) {
            const int32_t *offsets = in.offsets + segment;
            const int32_t left = stop - segment;
            int32_t starts[BATCH];
            int32_t ends[BATCH];
#pragma unroll
            for (int32_t i = 0; i < BATCH; i++) {
                if (i * THREADS < left) {
                    starts[i] = __ldg(offsets + ptrdiff_t{i} * THREADS);
                    ends[i] = __ldg(offsets + ptrdiff_t{i} * THREADS + 1);
                }
            }
#pragma unroll
            for (int32_t i = 0; i < BATCH; i++) {
                if (i * THREADS < left) {
                    visit(segment + i * THREADS, starts[i], ends[i]);
                }
            }
        }
        first = stop;
    }
}

#endif
