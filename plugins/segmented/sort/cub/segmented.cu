/* CUB's two segmented sorts, and the table of its methods. */
#include "segmented/sort/cub/methods.cuh"

#include <cub/device/device_segmented_radix_sort.cuh>
#include <cub/device/device_segmented_sort.cuh>

namespace {

assay_status run_segmented(assay_call *call) {
    return with_keys(call, [&](const assay_segments &in, const auto *values, auto *out) {
        CubState &state = get_state(call);
        const cudaError_t error = cub::DeviceSegmentedSort::SortKeys(
            state.work, state.work_bytes, values, out, in.items, in.segments, in.offsets,
            in.offsets + 1, assay_stream(call));
        return assay_cuda_status(call->reason, error, "DeviceSegmentedSort");
    });
}

assay_status run_segmented_radix(assay_call *call) {
    return with_keys(call, [&](const assay_segments &in, const auto *values, auto *out) {
        CubState &state = get_state(call);
        const cudaError_t error = cub::DeviceSegmentedRadixSort::SortKeys(
            state.work, state.work_bytes, values, out, in.items, in.segments, in.offsets,
            in.offsets + 1, 0, 8 * sizeof *values, assay_stream(call));
        return assay_cuda_status(call->reason, error, "DeviceSegmentedRadixSort");
    });
}

const assay_implementation implementations[] = {
    ASSAY_IMPLEMENTATION(.name = "cub.segmented", .operation = "segmented_sort",
                         .summary =
                             "DeviceSegmentedSort: a method for each of three ranges of length",
                         .device = "cuda", .state_size = sizeof(CubState),
                         .setup = allocate_work<run_segmented>, .run = run_segmented),
    ASSAY_IMPLEMENTATION(.name = "cub.segmented_radix", .operation = "segmented_sort",
                         .summary = "DeviceSegmentedRadixSort: a block for each segment",
                         .device = "cuda", .state_size = sizeof(CubState),
                         .setup = allocate_work<run_segmented_radix>, .run = run_segmented_radix),
    ASSAY_IMPLEMENTATION(.name = "cub.global_radix", .operation = "segmented_sort",
                         .summary = "One DeviceRadixSort on segment and key, joined in setup",
                         .device = "cuda", .flags = ASSAY_SETUP_READS_INPUTS,
                         .state_size = sizeof(CubState), .setup = setup_global_radix,
                         .run = run_global_radix),
    ASSAY_END};

} // namespace

ASSAY_PLUGIN(.implementations = implementations);
