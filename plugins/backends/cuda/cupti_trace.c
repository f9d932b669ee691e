/* Kernel records from CUPTI's activity API. Tracing stays on between the calls of a row, and the
 * records of the harness's own kernels are discarded before each. */
#include "cupti_library.h"

#if HAVE_CUPTI

#include <cuda_occupancy.h>
#include <pthread.h>
#include <stdlib.h>

enum { BUFFER_BYTES = 1 << 20, MAX_RECORDS = 1 << 17 };

/* From libstdc++, which has no C header for it. */
/* NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,readability-identifier-naming)
 */
char *__cxa_demangle(const char *name, char *buffer, size_t *length, int *status);

typedef struct kernel_launch {
    uint32_t correlation_id;
    CUfunction function;
} kernel_launch;

/* CUPTI's callbacks have no context argument, and may run on its own thread. */
static pthread_mutex_t trace_mutex = PTHREAD_MUTEX_INITIALIZER;
static struct {
    assay_kernel_record records[MAX_RECORDS];
    uint32_t correlation_ids[MAX_RECORDS];
    int32_t record_count;
    kernel_launch launches[MAX_RECORDS];
    int32_t launch_count;
    bool is_incomplete;
} trace;

static void record_launch(uint32_t correlation_id, CUfunction function) {
    pthread_mutex_lock(&trace_mutex);
    if (trace.launch_count < MAX_RECORDS) {
        trace.launches[trace.launch_count++] = (kernel_launch){correlation_id, function};
    }
    pthread_mutex_unlock(&trace_mutex);
}

/* Later versions of each activity struct begin like the one that is used here. */
static void record_activity(const CUpti_Activity *activity) {
    assay_kernel_record record = {sizeof record};
    uint32_t correlation_id = 0;
    if (activity->kind == CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL) {
        const CUpti_ActivityKernel9 *kernel = (const void *)activity;
        record = (assay_kernel_record){sizeof record,
                                       kernel->name ? kernel->name : "unnamed",
                                       kernel->start,
                                       kernel->end,
                                       {kernel->gridX, kernel->gridY, kernel->gridZ},
                                       {kernel->blockX, kernel->blockY, kernel->blockZ},
                                       kernel->registersPerThread,
                                       kernel->localMemoryPerThread,
                                       kernel->staticSharedMemory + kernel->dynamicSharedMemory};
        correlation_id = kernel->correlationId;
    } else if (activity->kind == CUPTI_ACTIVITY_KIND_MEMCPY) {
        record.start_ns = ((const CUpti_ActivityMemcpy5 *)activity)->start;
        record.end_ns = ((const CUpti_ActivityMemcpy5 *)activity)->end;
    } else if (activity->kind == CUPTI_ACTIVITY_KIND_MEMSET) {
        record.start_ns = ((const CUpti_ActivityMemset4 *)activity)->start;
        record.end_ns = ((const CUpti_ActivityMemset4 *)activity)->end;
    } else {
        return;
    }
    if (record.start_ns == 0 || record.end_ns < record.start_ns ||
        trace.record_count == MAX_RECORDS) {
        trace.is_incomplete = true;
        return;
    }
    trace.correlation_ids[trace.record_count] = correlation_id;
    trace.records[trace.record_count++] = record;
}

static void CUPTIAPI provide_buffer(uint8_t **buffer, size_t *bytes, size_t *max_record_count) {
    *buffer = calloc(BUFFER_BYTES, 1);
    *bytes = *buffer ? BUFFER_BYTES : 0;
    *max_record_count = 0;
}

static void CUPTIAPI consume_buffer(CUcontext context, uint32_t stream_id, uint8_t *buffer,
                                    size_t bytes, size_t valid_bytes) {
    (void)bytes;
    CUpti_Activity *activity = NULL;
    size_t dropped_count = 0;
    (void)CALL_CUPTI(cuptiActivityGetNumDroppedRecords, context, stream_id, &dropped_count);
    pthread_mutex_lock(&trace_mutex);
    while (valid_bytes > 0 && CALL_CUPTI(cuptiActivityGetNextRecord, buffer, valid_bytes,
                                         &activity) == CUPTI_SUCCESS) {
        record_activity(activity);
    }
    trace.is_incomplete |= dropped_count > 0;
    pthread_mutex_unlock(&trace_mutex);
    free(buffer);
}

static void flush_activities(void) {
    cudaDeviceSynchronize();
    (void)CALL_CUPTI(cuptiActivityFlushAll, CUPTI_ACTIVITY_FLAG_FLUSH_FORCED);
}

/* The runtime launches either a CUfunction or a CUkernel, through the same parameter. */
static uint32_t query_local_bytes(CUfunction function) {
    int bytes = 0;
    int device = 0;
    if (CALL_DRIVER(cuFuncGetAttribute, &bytes, CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES, function) !=
            CUDA_SUCCESS &&
        cudaGetDevice(&device) == cudaSuccess) {
        (void)CALL_DRIVER(cuKernelGetAttribute, &bytes, CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES,
                          (CUkernel)function, device);
    }
    return bytes;
}

static cudaOccDeviceProp query_occupancy_limits(void) {
    return (cudaOccDeviceProp){
        .computeMajor = assay_cuda_attribute(cudaDevAttrComputeCapabilityMajor),
        .computeMinor = assay_cuda_attribute(cudaDevAttrComputeCapabilityMinor),
        .maxThreadsPerBlock = assay_cuda_attribute(cudaDevAttrMaxThreadsPerBlock),
        .maxThreadsPerMultiprocessor = assay_cuda_attribute(cudaDevAttrMaxThreadsPerMultiProcessor),
        .regsPerBlock = assay_cuda_attribute(cudaDevAttrMaxRegistersPerBlock),
        .regsPerMultiprocessor = assay_cuda_attribute(cudaDevAttrMaxRegistersPerMultiprocessor),
        .warpSize = assay_cuda_attribute(cudaDevAttrWarpSize),
        .sharedMemPerBlock = assay_cuda_attribute(cudaDevAttrMaxSharedMemoryPerBlock),
        .sharedMemPerMultiprocessor =
            assay_cuda_attribute(cudaDevAttrMaxSharedMemoryPerMultiprocessor),
        .numSms = assay_cuda_attribute(cudaDevAttrMultiProcessorCount),
        .sharedMemPerBlockOptin = assay_cuda_attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin),
        .reservedSharedMemPerBlock = assay_cuda_attribute(cudaDevAttrReservedSharedMemoryPerBlock)};
}

static double compute_occupancy(const cudaOccDeviceProp *limits,
                                const assay_kernel_record *kernel) {
    const int thread_count = kernel->block[0] * kernel->block[1] * kernel->block[2];
    const cudaOccFuncAttributes attributes = {.maxThreadsPerBlock = limits->maxThreadsPerBlock,
                                              .numRegs = (int)kernel->registers,
                                              .shmemLimitConfig = FUNC_SHMEM_LIMIT_OPTIN,
                                              .maxDynamicSharedSizeBytes = kernel->shared_bytes,
                                              .numBlockBarriers = 1};
    const cudaOccDeviceState state = {CACHE_PREFER_NONE, SHAREDMEM_CARVEOUT_DEFAULT};
    cudaOccResult result = {0};
    if (cudaOccMaxActiveBlocksPerMultiprocessor(&result, limits, &attributes, &state, thread_count,
                                                kernel->shared_bytes) != CUDA_OCC_SUCCESS) {
        return 0;
    }
    const int warp_count = (thread_count + limits->warpSize - 1) / limits->warpSize;
    return (double)result.activeBlocksPerMultiprocessor * warp_count * limits->warpSize /
           limits->maxThreadsPerMultiprocessor;
}

static int compare_launches(const void *first, const void *second) {
    const uint32_t a = ((const kernel_launch *)first)->correlation_id;
    const uint32_t b = ((const kernel_launch *)second)->correlation_id;
    return (a > b) - (a < b);
}

/* Gives each kernel a name that the caller must free, and what the activity record lacks. */
static void complete_records(void) {
    const cudaOccDeviceProp limits = query_occupancy_limits();
    qsort(trace.launches, trace.launch_count, sizeof *trace.launches, compare_launches);
    for (int32_t i = 0; i < trace.record_count; i++) {
        assay_kernel_record *kernel = &trace.records[i];
        if (!kernel->name) {
            continue;
        }
        const kernel_launch *launch =
            bsearch(&(kernel_launch){trace.correlation_ids[i]}, trace.launches, trace.launch_count,
                    sizeof *trace.launches, compare_launches);
        const char *demangled = strncmp(kernel->name, "_Z", 2) == 0
                                    ? __cxa_demangle(kernel->name, NULL, NULL, &(int){0})
                                    : NULL;
        kernel->name = demangled ? demangled : strdup(kernel->name);
        kernel->local_bytes = launch && kernel->local_bytes == 0
                                  ? query_local_bytes(launch->function)
                                  : kernel->local_bytes;
        kernel->occupancy = compute_occupancy(&limits, kernel);
    }
}

typedef struct traced_call {
    assay_profiler *profiler;
    bool has_lost_records;
} traced_call;

static void begin_trace(void *data) {
    (void)data;
    flush_activities();
    pthread_mutex_lock(&trace_mutex);
    trace.record_count = 0;
    trace.launch_count = 0;
    trace.is_incomplete = false;
    pthread_mutex_unlock(&trace_mutex);
    observe_launches(record_launch);
}

static void end_trace(void *data) {
    traced_call *call = data;
    observe_launches(NULL);
    flush_activities();
    pthread_mutex_lock(&trace_mutex);
    call->has_lost_records |= trace.is_incomplete;
    complete_records();
    if (!trace.is_incomplete) {
        call->profiler->report_trace(call->profiler, trace.records, trace.record_count);
    }
    for (; trace.record_count > 0; trace.record_count--) {
        free((char *)trace.records[trace.record_count - 1].name);
    }
    pthread_mutex_unlock(&trace_mutex);
}

static const CUpti_ActivityKind traced_kinds[] = {
    CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL, CUPTI_ACTIVITY_KIND_MEMCPY, CUPTI_ACTIVITY_KIND_MEMSET};

static assay_status trace_calls(assay_profiler *profiler, assay_reason *reason) {
    traced_call call = {profiler};
    TRY_CUPTI(reason, cuptiActivityRegisterCallbacks, provide_buffer, consume_buffer);
    for (size_t i = 0; i < sizeof traced_kinds / sizeof *traced_kinds; i++) {
        TRY_CUPTI(reason, cuptiActivityEnable, traced_kinds[i]);
    }
    for (int32_t i = 0;
         i < profiler->repeat_count && profiler->make_call(profiler, begin_trace, end_trace, &call);
         i++) {
    }
    return call.has_lost_records
               ? assay_fail(reason, "CUPTI lost activity records, or a call had more than %d",
                            MAX_RECORDS)
               : ASSAY_OK;
}

assay_status trace_kernels(assay_profiler *profiler, assay_reason *reason) {
    const assay_status status = trace_calls(profiler, reason);
    for (size_t i = 0; i < sizeof traced_kinds / sizeof *traced_kinds; i++) {
        (void)CALL_CUPTI(cuptiActivityDisable, traced_kinds[i]);
    }
    flush_activities();
    return status;
}

#endif
