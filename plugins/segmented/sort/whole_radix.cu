#include "segmented/sort/whole_radix.cuh"

#include "segmented/sort/key_type.cuh"

#include <cub/device/device_radix_sort.cuh>

assay_status run_whole_radix(assay_call *call) {
    return with_keys(call, [&](const assay_segments &in, const auto *values, auto *out) {
        auto &state = *static_cast<cub_work *>(call->state);
        const cudaError_t error =
            cub::DeviceRadixSort::SortKeys(state.work, state.work_bytes, values, out, in.items, 0,
                                           8 * sizeof *values, assay_stream(call));
        return assay_cuda_status(call->reason, error, "DeviceRadixSort");
    });
}
