/* One device-wide radix sort on composite keys: the segment index, in as many bits as it needs,
 * above the key. Setup builds them; a call sorts them and extracts the keys. With a single segment
 * the keys are sorted directly. */
#include "segmented/sort/cub/methods.cuh"
#include "segmented/sort/whole_radix.cuh"
#include "segmented/vendor/keys.cuh"

#include <bit>
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_transform.cuh>

namespace {

/* CUB's order-preserving unsigned representation of a key. */
template <class Key>
using Bits = typename cub::Traits<Key>::UnsignedBits;

/* 96 bits, with no padding to move. */
struct WideTagged {
    uint32_t segment;
    uint32_t high;
    uint32_t low;
};

struct Words {
    __host__ __device__ cuda::std::tuple<uint32_t &, uint32_t &, uint32_t &>
    operator()(WideTagged &tagged) const {
        return {tagged.segment, tagged.high, tagged.low};
    }
};

template <class Key>
using Tagged = std::conditional_t<sizeof(Key) == 4, uint64_t, WideTagged>;

template <class Key>
struct Join {
    __device__ Tagged<Key> operator()(uint32_t segment, Key key) const {
        const Bits<Key> bits = cub::Traits<Key>::TwiddleIn(cuda::std::bit_cast<Bits<Key>>(key));
        if constexpr (sizeof(Key) == 4) {
            return uint64_t{segment} << 32 | bits;
        } else {
            return {segment, static_cast<uint32_t>(bits >> 32), static_cast<uint32_t>(bits)};
        }
    }
};

template <class Key>
struct KeyOf {
    __device__ Key operator()(Tagged<Key> tagged) const {
        Bits<Key> bits;
        if constexpr (sizeof(Key) == 4) {
            bits = static_cast<uint32_t>(tagged);
        } else {
            bits = uint64_t{tagged.high} << 32 | tagged.low;
        }
        return cuda::std::bit_cast<Key>(cub::Traits<Key>::TwiddleOut(bits));
    }
};

template <class Key>
cudaError_t sort_tagged(CubState &state, const assay_segments &in, Key *out, cudaStream_t stream) {
    const auto *tagged = static_cast<const Tagged<Key> *>(state.tagged);
    auto *sorted = static_cast<Tagged<Key> *>(state.sorted_tagged);
    const int32_t bits = 8 * sizeof(Key) + std::bit_width(in.segments - 1U);
    cudaError_t error;
    if constexpr (sizeof(Key) == 4) {
        error = cub::DeviceRadixSort::SortKeys(state.work, state.work_bytes, tagged, sorted,
                                               in.items, 0, bits, stream);
    } else {
        error = cub::DeviceRadixSort::SortKeys(state.work, state.work_bytes, tagged, sorted,
                                               in.items, Words{}, 0, bits, stream);
    }
    if (error != cudaSuccess || state.work == nullptr) {
        return error;
    }
    return cub::DeviceTransform::Transform(sorted, out, in.items, KeyOf<Key>{}, stream);
}

template <class Key>
assay_status build_tagged(assay_call *call, const assay_segments &in, const Key *values) {
    CubState &state = get_state(call);
    int32_t *segments = nullptr;
    ASSAY_TRY(assay_allocate(call, &state.tagged, sizeof(Tagged<Key>) * in.items));
    ASSAY_TRY(assay_allocate(call, &state.sorted_tagged, sizeof(Tagged<Key>) * in.items));
    ASSAY_TRY(build_segment_keys(call, in, &segments));
    ASSAY_TRY_CUDA(call,
                   cub::DeviceTransform::Transform(cuda::std::tuple(segments, values),
                                                   static_cast<Tagged<Key> *>(state.tagged),
                                                   in.items, Join<Key>{}, assay_stream(call)));
    assay_release(call, segments);
    return ASSAY_OK;
}

} // namespace

assay_status run_global_radix(assay_call *call) {
    return with_keys(call, [&](const assay_segments &in, const auto *, auto *out) {
        if (in.segments == 1) {
            return run_whole_radix(call);
        }
        return assay_cuda_status(call->reason,
                                 sort_tagged(get_state(call), in, out, assay_stream(call)),
                                 "DeviceRadixSort");
    });
}

assay_status setup_global_radix(assay_call *call) {
    ASSAY_TRY(with_keys(call, [&](const assay_segments &in, const auto *values, auto *) {
        return in.segments > 1 ? build_tagged(call, in, values) : assay_status{ASSAY_OK};
    }));
    return allocate_work<run_global_radix>(call);
}
