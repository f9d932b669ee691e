/* Scan and sort, through CUB. They have a file of their own so that CUB is compiled once. */
#include "sparse/cuda/common/setup.cuh"

#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_scan.cuh>

assay_status device_exclusive_scan(assay_call *call, int32_t *items, int64_t count) {
    const auto length = static_cast<uint32_t>(count);
    const cudaStream_t stream = assay_stream(call);
    size_t bytes = 0;
    char *work = nullptr;
    ASSAY_TRY_CUDA(call, cub::DeviceScan::ExclusiveSum(work, bytes, items, length, stream));
    ASSAY_TRY(device_allocate(call, &work, bytes));
    ASSAY_TRY_CUDA(call, cub::DeviceScan::ExclusiveSum(work, bytes, items, length, stream));
    assay_release(call, work);
    return ASSAY_OK;
}

assay_status device_sort_pairs(assay_call *call, int32_t *keys, int32_t *values, int32_t count,
                               int32_t first_bit, int32_t end_bit) {
    if (count < 2 || first_bit >= end_bit) {
        return ASSAY_OK;
    }
    const cudaStream_t stream = assay_stream(call);
    cub::DoubleBuffer<uint32_t> key_pair(reinterpret_cast<uint32_t *>(keys), nullptr);
    cub::DoubleBuffer<int32_t> value_pair(values, nullptr);
    size_t work_bytes = 0;
    const auto sort = [&](void *work) {
        return cub::DeviceRadixSort::SortPairs(work, work_bytes, key_pair, value_pair, count,
                                               first_bit, end_bit, stream);
    };
    ASSAY_TRY_CUDA(call, sort(nullptr));

    /* One allocation holds the spare keys, the spare values and CUB's work space. */
    const size_t bytes = count * sizeof(int32_t);
    const size_t stride = (bytes + 255) / 256 * 256;
    char *spare = nullptr;
    ASSAY_TRY(device_allocate(call, &spare, 2 * stride + work_bytes));
    key_pair.d_buffers[1] = reinterpret_cast<uint32_t *>(spare);
    value_pair.d_buffers[1] = reinterpret_cast<int32_t *>(spare + stride);
    ASSAY_TRY_CUDA(call, sort(spare + 2 * stride));
    if (key_pair.selector != 0) {
        ASSAY_TRY_CUDA(call, cudaMemcpyAsync(keys, spare, bytes, cudaMemcpyDefault, stream));
        ASSAY_TRY_CUDA(call,
                       cudaMemcpyAsync(values, spare + stride, bytes, cudaMemcpyDefault, stream));
    }
    assay_release(call, spare);
    return ASSAY_OK;
}
