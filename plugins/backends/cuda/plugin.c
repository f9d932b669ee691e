#include "cuda_device.h"

/* Events are stamped in steps of 32 ns. The eviction buffer is five times L2, since L2 is not plain
 * LRU. */
static const double event_resolution = 32e-9;
enum { EVICTION_FACTOR = 5, MEBIBYTE = 1 << 20 };

static void note_version(const assay_services *services, const char *key, int version) {
    char text[32];
    snprintf(text, sizeof text, "%d.%d", version / 1000, version % 1000 / 10);
    services->note(key, text);
}

static void note_versions(const assay_services *services) {
    note_version(services, "cuda_runtime", CUDART_VERSION);
}

static assay_status choose_gpu(assay_device_context *context) {
    int count = 0;
    int driver = 0;
    cudaDriverGetVersion(&driver);
    if (driver == 0) {
        return assay_skip(context->reason, "no GPU: there is no NVIDIA driver");
    }
    const cudaError_t count_error = cudaGetDeviceCount(&count);
    if (count_error != cudaSuccess) {
        return assay_skip(context->reason, "no GPU: %s", cudaGetErrorString(count_error));
    }
    if (context->ordinal >= count) {
        return assay_skip(context->reason, "no GPU %d: this machine has %d, counted from 0",
                          context->ordinal, count);
    }
    const int chosen = (context->ordinal + context->ranks->local_rank) % count;
    struct cudaDeviceProp properties;
    ASSAY_TRY_CUDA(context, cudaSetDevice(chosen));
    ASSAY_TRY_CUDA(context, cudaGetDeviceProperties(&properties, chosen));
    snprintf(context->model, sizeof context->model, "%.127s", properties.name);
    context->capacity = count;
    uint64_t uuid_halves[2];
    memcpy(uuid_halves, &properties.uuid, sizeof uuid_halves);
    context->hardware_id = uuid_halves[0] ^ uuid_halves[1];
    context->services->note("gpu", context->model);
    note_version(context->services, "cuda_driver", driver);
    if (properties.major < 8) {
        return assay_skip(context->reason, "the %s is sm_%d%d, and assay needs sm_80 or later",
                          context->model, properties.major, properties.minor);
    }
    return ASSAY_OK;
}

/* Runs each kernel once: loading a module later would wait for a held stream. */
static assay_status load_kernels(assay_device_context *context) {
    const gpu_state *gpu = context->state;
    const assay_span one_byte = {gpu->eviction_buffer.start, 1};
    uint64_t digest = 0;
    gpu_fill(context, gpu->eviction_buffer, 0);
    gpu_fill(context, (assay_span){gpu->results, ASSAY_MOST_DIGESTS * sizeof *gpu->results}, 0);
    gpu_evict(context, &one_byte, 1, false);
    gpu_digest(context, &one_byte, 1, &digest);
    assay_comparison_result ignored;
    gpu_compare(
        context,
        &(assay_comparison){sizeof(assay_comparison), ASSAY_U8, 1, one_byte.start, one_byte.start},
        &ignored);
    gpu_call_nothing(context);
    gpu_hold(context, 0);
    gpu_measure_clock_fraction(context);
    return gpu_finish(context);
}

static assay_status open_gpu(assay_device_context *context) {
    gpu_state *gpu = context->state;
    ASSAY_TRY(choose_gpu(context));
    context->resolution = event_resolution;
    gpu->sm_count = assay_cuda_attribute(cudaDevAttrMultiProcessorCount);
    gpu->max_hertz = 1e3 * assay_cuda_attribute(cudaDevAttrClockRate);
    const uint64_t cache = (uint64_t)assay_cuda_attribute(cudaDevAttrL2CacheSize);
    gpu->eviction_buffer.bytes = (EVICTION_FACTOR * cache / MEBIBYTE + 1) * MEBIBYTE;

    /* A blocking stream, so that a kernel launched on the default stream is ordered and timed. */
    ASSAY_TRY_CUDA(context, cudaStreamCreate((cudaStream_t *)&context->stream));
    ASSAY_TRY_CUDA(context, cudaEventCreate(&gpu->start_event));
    ASSAY_TRY_CUDA(context, cudaEventCreate(&gpu->stop_event));
    for (int32_t i = 0; i < STAGES; i++) {
        ASSAY_TRY_CUDA(context,
                       cudaEventCreateWithFlags(&gpu->stage_free[i], cudaEventDisableTiming));
    }
    ASSAY_TRY_CUDA(context, cudaMallocHost((void **)&gpu->shared, sizeof *gpu->shared));
    *gpu->shared = (shared_state){0};
    ASSAY_TRY_CUDA(context, cudaMalloc(&gpu->eviction_buffer.start, gpu->eviction_buffer.bytes));
    ASSAY_TRY_CUDA(context,
                   cudaMalloc((void **)&gpu->results, ASSAY_MOST_DIGESTS * sizeof *gpu->results));
    gpu_init_settings(context);
    return load_kernels(context);
}

static void close_gpu(assay_device_context *context) {
    const gpu_state *gpu = context->state;
    gpu_destroy_graph(context);
    cudaFree(gpu->results);
    cudaFree(gpu->eviction_buffer.start);
    cudaFreeHost(gpu->shared);
    cudaFreeHost(gpu->stages);
    for (int32_t i = 0; i < STAGES; i++) {
        cudaEventDestroy(gpu->stage_free[i]);
    }
    cudaEventDestroy(gpu->start_event);
    cudaEventDestroy(gpu->stop_event);
    cudaStreamDestroy(context->stream);
}

static const assay_device devices[] = {
    ASSAY_DEVICE(.name = "cuda", .state_size = sizeof(gpu_state), .open = open_gpu,
                 .close = close_gpu, .finish = gpu_finish, .bytes_free = gpu_get_free_bytes,
                 .allocate = gpu_allocate, .release = gpu_release, .upload = gpu_upload,
                 .download = gpu_download, .copy = gpu_copy, .fill = gpu_fill, .digest = gpu_digest,
                 .evict = gpu_evict, .hold = gpu_hold, .resume = gpu_resume,
                 .start = gpu_start_clock, .stop = gpu_stop_clock, .elapsed = gpu_get_elapsed,
                 .clock_share = gpu_measure_clock_fraction, .bandwidth = gpu_measure_bandwidth,
                 .call_nothing = gpu_call_nothing, .compare = gpu_compare,
                 .save_settings = gpu_save_settings, .restore_settings = gpu_restore_settings,
                 .measure_flop_rate = gpu_measure_flop_rate, .push_range = gpu_push_range,
                 .pop_range = gpu_pop_range, .profile = gpu_profile,
                 .begin_capture = gpu_begin_capture, .end_capture = gpu_end_capture,
                 .launch_graph = gpu_launch_graph),
    ASSAY_END};

ASSAY_PLUGIN(.devices = devices, .note_versions = note_versions);
