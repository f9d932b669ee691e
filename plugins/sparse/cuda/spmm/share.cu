/* On a regular mesh nearly all bundles have one of a few patterns. Reading those from one place
 * keeps them in the caches, so that only the matrix's values come from device memory. */
#include "format.cuh"
#include "sparse/cuda/common/setup.cuh"

namespace {

/* Each bucket of the hash table keeps its first bundle. A pattern that loses its bucket merely
 * stays unshared. */
constexpr int32_t bucket_bits = 18;

/* The pattern of one bundle, read by one warp. */
struct Pattern {
    const int32_t *words;
    int32_t count;

    __device__ Pattern(const spmm_layout &layout, uint32_t index, int32_t groups)
        : words(layout.patterns + int64_t{layout.bundles[index].pattern} * groups),
          count((header_steps * layout.slots + layout.bundles[index].length) * groups) {
    }

    __device__ uint32_t bucket(int32_t lane) const {
        uint32_t hash = lane;
        for (int32_t word = lane; word < count; word += warp_lanes) {
            hash = (hash + words[word] * (2U * word + 1)) * golden_ratio;
            hash ^= hash >> 15;
        }
        return __reduce_add_sync(all_lanes, hash) * golden_ratio >> (32 - bucket_bits);
    }

    __device__ bool equals(const Pattern &other, int32_t lane) const {
        bool same = count == other.count;
        for (int32_t word = lane; same && word < count; word += warp_lanes) {
            same = words[word] == other.words[word];
        }
        return __all_sync(all_lanes, same);
    }
};

} // namespace

assay_status spmm_share_patterns(assay_call *call, const spmm_plan *plan, spmm_layout *layout) {
    const spmm_layout laid = *layout;
    const int32_t groups = warp_lanes / plan->lanes;
    const int64_t threads = int64_t{laid.bundle_count} * warp_lanes;
    uint32_t *firsts = nullptr;
    ASSAY_TRY(device_allocate(call, &firsts, 1 << bucket_bits));
    ASSAY_TRY_CUDA(
        call, cudaMemsetAsync(firsts, 0xFF, sizeof *firsts << bucket_bits, assay_stream(call)));
    ASSAY_TRY(device_for_each(call, threads, [=] __device__(int64_t thread) {
        const auto index = static_cast<uint32_t>(thread / warp_lanes);
        const auto lane = static_cast<int32_t>(thread % warp_lanes);
        const uint32_t bucket = Pattern(laid, index, groups).bucket(lane);
        if (lane == 0 && firsts[bucket] > index) {
            atomicMin(&firsts[bucket], index);
        }
    }));
    ASSAY_TRY(device_for_each(call, threads, [=] __device__(int64_t thread) {
        const auto index = static_cast<uint32_t>(thread / warp_lanes);
        const auto lane = static_cast<int32_t>(thread % warp_lanes);
        const Pattern pattern(laid, index, groups);
        const uint32_t first = firsts[pattern.bucket(lane)];
        if (first != index && pattern.equals(Pattern(laid, first, groups), lane) && lane == 0) {
            laid.bundles[index].pattern = laid.bundles[first].pattern;
        }
    }));
    assay_release(call, firsts);
    return ASSAY_OK;
}
