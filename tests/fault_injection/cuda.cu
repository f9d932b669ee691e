#include "faults.h"

#include <assay/cuda.h>

#define FAMILY "cuda_faults"
#define DEVICE "cuda"

namespace {

constexpr int block_size = 256;

__device__ input_cache cache;

__device__ uint64_t read_microseconds() {
    uint64_t nanoseconds = 0;
    asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(nanoseconds));
    return nanoseconds / 1000;
}

/* It waits for up to 2 us more, which covers the timer's step. */
__device__ void spin_for(uint64_t microseconds) {
    for (const uint64_t start = read_microseconds();
         read_microseconds() - start < microseconds + 2;) {
    }
}

__global__ void delay_kernel(assay_spmv args, fault kind) {
    if (should_delay(&args, kind, &cache)) {
        spin_for(DELAY_MICROSECONDS);
    }
}

__global__ void spmv_kernel(assay_spmv args, fault_state state, uint64_t delay_microseconds) {
    if (delay_microseconds > 0) {
        spin_for(delay_microseconds);
    }
    const auto row = static_cast<int32_t>(blockIdx.x * block_size + threadIdx.x);
    if (row < args.a.rows) {
        compute_row(&args, state, row);
    }
}

/* The parts of a segment are added atomically, in any order. */
__global__ void reduce_kernel(assay_segmented_reduce args, fault_state state) {
    __shared__ float total;
    if (threadIdx.x == 0) {
        total = 0;
    }
    __syncthreads();
    atomicAdd(&total, sum_segment_part(&args.in, state, blockIdx.x, threadIdx.x, block_size));
    __syncthreads();
    if (threadIdx.x == 0) {
        static_cast<float *>(args.out)[blockIdx.x] = total;
    }
}

const assay_spmv &get_spmv(const assay_call *call) {
    return *static_cast<const assay_spmv *>(call->args);
}

void launch_spmv(const assay_call *call, cudaStream_t stream, uint64_t delay_microseconds,
                 fault_state state = {}) {
    spmv_kernel<<<get_spmv(call).a.rows / block_size + 1, block_size, 0, stream>>>(
        get_spmv(call), state, delay_microseconds);
}

assay_status run_variant(assay_call *call) {
    ASSAY_TRY(begin_call(call));
    const fault_state state = *static_cast<const fault_state *>(call->state);
    if (is_segmented(state.kind)) {
        const auto &args = *static_cast<const assay_segmented_reduce *>(call->args);
        reduce_kernel<<<args.in.segments, block_size, 0, assay_stream(call)>>>(args, state);
    } else {
        delay_kernel<<<1, 1, 0, assay_stream(call)>>>(get_spmv(call), state.kind);
        launch_spmv(call, assay_stream(call), 0, state);
    }
    return ASSAY_OK;
}

assay_status launch_invalid(assay_call *call) {
    spmv_kernel<<<1, 4096, 0, assay_stream(call)>>>(assay_spmv{}, fault_state{}, 0);
    launch_spmv(call, assay_stream(call), 0);
    return ASSAY_OK;
}

assay_status hang_in_kernel(assay_call *call) {
    launch_spmv(call, assay_stream(call), UINT32_MAX);
    return ASSAY_OK;
}

assay_status fault_on_device(assay_call *call) {
    assay_spmv args = get_spmv(call);
    args.y = nullptr;
    spmv_kernel<<<1, block_size, 0, assay_stream(call)>>>(args, fault_state{}, 0);
    return ASSAY_OK;
}

/* How work gets to a stream, and back. */
struct stream_use {
    int32_t first_side_call = INT32_MAX;
    bool uses_default_stream;
    bool forks;
    bool joins;
    bool synchronizes;
    uint64_t delay_microseconds = DELAY_MICROSECONDS;
};

struct side_stream {
    cudaStream_t stream;
    cudaEvent_t event;
    int32_t call_count;
};

assay_status open_stream(assay_call *call) {
    auto *side = static_cast<side_stream *>(call->state);
    ASSAY_TRY_CUDA(call, cudaStreamCreateWithFlags(&side->stream, cudaStreamNonBlocking));
    ASSAY_TRY_CUDA(call, cudaEventCreateWithFlags(&side->event, cudaEventDisableTiming));
    return ASSAY_OK;
}

void close_stream(assay_call *call) {
    const auto *side = static_cast<const side_stream *>(call->state);
    cudaEventDestroy(side->event);
    cudaStreamDestroy(side->stream);
}

assay_status run_on_stream(assay_call *call) {
    auto *side = static_cast<side_stream *>(call->state);
    const auto *use = static_cast<const stream_use *>(call->data);
    cudaStream_t stream = use->uses_default_stream ? nullptr : assay_stream(call);
    stream = ++side->call_count >= use->first_side_call ? side->stream : stream;
    if (use->forks) {
        ASSAY_TRY_CUDA(call, cudaEventRecord(side->event, assay_stream(call)));
        ASSAY_TRY_CUDA(call, cudaStreamWaitEvent(stream, side->event));
    }
    launch_spmv(call, stream, use->delay_microseconds);
    if (use->joins) {
        ASSAY_TRY_CUDA(call, cudaEventRecord(side->event, stream));
        ASSAY_TRY_CUDA(call, cudaStreamWaitEvent(assay_stream(call), side->event));
    }
    if (use->synchronizes) {
        ASSAY_TRY_CUDA(call, cudaStreamSynchronize(stream));
    }
    return ASSAY_OK;
}

constexpr size_t window_bytes = 256;
constexpr size_t persisting_bytes = 20 << 20;

assay_status set_cache_policy(assay_call *call) {
    cudaStreamAttrValue attribute{};
    attribute.accessPolicyWindow = {const_cast<void *>(get_spmv(call).a.values), window_bytes, 1,
                                    cudaAccessPropertyPersisting, cudaAccessPropertyStreaming};
    ASSAY_TRY_CUDA(call, cudaDeviceSetLimit(cudaLimitPersistingL2CacheSize, persisting_bytes));
    ASSAY_TRY_CUDA(call, cudaStreamSetAttribute(assay_stream(call),
                                                cudaStreamAttributeAccessPolicyWindow, &attribute));
    return ASSAY_OK;
}

/* Fails unless the policy is the one that its own setup chose. */
assay_status run_with_cache_policy(assay_call *call) {
    size_t limit = 0;
    cudaStreamAttrValue attribute{};
    ASSAY_TRY_CUDA(call, cudaDeviceGetLimit(&limit, cudaLimitPersistingL2CacheSize));
    ASSAY_TRY_CUDA(call, cudaStreamGetAttribute(assay_stream(call),
                                                cudaStreamAttributeAccessPolicyWindow, &attribute));
    launch_spmv(call, assay_stream(call), 0);
    const bool is_expected = call->data != nullptr;
    return (limit >= persisting_bytes) == is_expected &&
                   (attribute.accessPolicyWindow.num_bytes > 0) == is_expected
               ? ASSAY_OK
               : assay_fail(call->reason, "the cache policy is another row's: limit %zu", limit);
}

constexpr stream_use stream_uses[] = {
    {},
    {.uses_default_stream = true},
    {.synchronizes = true},
    {.first_side_call = 1, .forks = true, .joins = true},
    {.first_side_call = 1},
    {.first_side_call = CALL_IN_TIMING},
    {.first_side_call = 1, .delay_microseconds = 0},
    {.first_side_call = 1, .delay_microseconds = 400},
    {.first_side_call = 1, .forks = true},
    {.first_side_call = 1, .synchronizes = true},
    {.first_side_call = 1, .synchronizes = true, .delay_microseconds = 2000}};

#define SPMV_ROW(row_name, ...) \
    ASSAY_IMPLEMENTATION(.name = row_name, .operation = "spmv", .device = DEVICE, __VA_ARGS__)
#define STREAM_ROW(variant, index)                                                              \
    SPMV_ROW("stream." variant, .state_size = sizeof(side_stream), .data = &stream_uses[index], \
             .setup = open_stream, .run = run_on_stream, .teardown = close_stream)

const assay_implementation implementations[] = {
    SPMV_ROW(FAMILY ".invalid_launch", .run = launch_invalid),
    SPMV_ROW(FAMILY ".hangs_in_kernel", .run = hang_in_kernel),
    SPMV_ROW(FAMILY ".faults_on_device", .run = fault_on_device),
    SPMV_ROW("settings.changed", .data = "", .setup = set_cache_policy,
             .run = run_with_cache_policy),
    SPMV_ROW("settings.default", .run = run_with_cache_policy),
    STREAM_ROW("given", 0),
    STREAM_ROW("default", 1),
    STREAM_ROW("synchronized", 2),
    STREAM_ROW("joined", 3),
    STREAM_ROW("other", 4),
    STREAM_ROW("other_in_timing", 5),
    STREAM_ROW("other_brief", 6),
    STREAM_ROW("other_long", 7),
    STREAM_ROW("not_joined", 8),
    STREAM_ROW("other_synchronized", 9),
    STREAM_ROW("other_synchronized_long", 10),
    FAULTS(FAULT_ROW) ASSAY_END};

} // namespace

ASSAY_PLUGIN(.implementations = implementations);
