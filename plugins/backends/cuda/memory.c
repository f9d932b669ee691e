#include "cuda_device.h"

/* Below this size the driver's own staging is as fast. */
enum { MIN_STAGED_BYTES = 4 << 20 };

uint64_t gpu_get_free_bytes(assay_device_context *context) {
    (void)context;
    size_t available = 0;
    size_t total = 0;
    cudaMemGetInfo(&available, &total);
    return available;
}

void *gpu_allocate(assay_device_context *context, uint64_t bytes) {
    (void)context;
    void *memory = NULL;
    if (cudaMalloc(&memory, bytes) == cudaErrorMemoryAllocation) {
        cudaGetLastError();
    }
    return memory;
}

void gpu_release(assay_device_context *context, assay_span memory) {
    cudaStreamSynchronize(context->stream);
    cudaFree(memory.start);
}

static bool is_staged(gpu_state *gpu, uint64_t bytes) {
    if (bytes >= MIN_STAGED_BYTES && !gpu->stages) {
        cudaMallocHost((void **)&gpu->stages, (size_t)STAGES * STAGE_BYTES);
    }
    return bytes >= MIN_STAGED_BYTES && gpu->stages;
}

/* The part of a transfer that passes through one stage. */
typedef struct transfer_chunk {
    uint64_t offset;
    size_t bytes;
    char *stage;
    cudaEvent_t done;
} transfer_chunk;

static transfer_chunk get_chunk(const gpu_state *gpu, uint64_t offset, uint64_t total) {
    const uint64_t stage = offset / STAGE_BYTES % STAGES;
    return (transfer_chunk){offset, total - offset < STAGE_BYTES ? total - offset : STAGE_BYTES,
                            gpu->stages + stage * STAGE_BYTES, gpu->stage_free[stage]};
}

void gpu_upload(assay_device_context *context, assay_span to, const void *from) {
    gpu_state *gpu = context->state;
    if (is_staged(gpu, to.bytes)) {
        for (uint64_t offset = 0; offset < to.bytes; offset += STAGE_BYTES) {
            const transfer_chunk chunk = get_chunk(gpu, offset, to.bytes);
            cudaEventSynchronize(chunk.done);
            context->services->copy_bytes(chunk.stage, (const char *)from + offset, chunk.bytes);
            cudaMemcpyAsync((char *)to.start + offset, chunk.stage, chunk.bytes,
                            cudaMemcpyHostToDevice, context->stream);
            cudaEventRecord(chunk.done, context->stream);
        }
    } else {
        cudaMemcpyAsync(to.start, from, to.bytes, cudaMemcpyHostToDevice, context->stream);
    }
    cudaStreamSynchronize(context->stream);
}

void gpu_download(assay_device_context *context, void *to, assay_span from) {
    gpu_state *gpu = context->state;
    if (!is_staged(gpu, from.bytes)) {
        cudaMemcpyAsync(to, from.start, from.bytes, cudaMemcpyDeviceToHost, context->stream);
        cudaStreamSynchronize(context->stream);
        return;
    }
    for (uint64_t offset = 0; offset < from.bytes + STAGE_BYTES; offset += STAGE_BYTES) {
        if (offset < from.bytes) {
            const transfer_chunk next = get_chunk(gpu, offset, from.bytes);
            cudaMemcpyAsync(next.stage, (const char *)from.start + offset, next.bytes,
                            cudaMemcpyDeviceToHost, context->stream);
            cudaEventRecord(next.done, context->stream);
        }
        if (offset > 0) {
            const transfer_chunk arrived = get_chunk(gpu, offset - STAGE_BYTES, from.bytes);
            cudaEventSynchronize(arrived.done);
            context->services->copy_bytes((char *)to + arrived.offset, arrived.stage,
                                          arrived.bytes);
        }
    }
}

void gpu_copy(assay_device_context *context, assay_span to, const void *from) {
    cudaMemcpyAsync(to.start, from, to.bytes, cudaMemcpyDeviceToDevice, context->stream);
}

void gpu_fill(assay_device_context *context, assay_span to, uint8_t byte) {
    cudaMemsetAsync(to.start, byte, to.bytes, context->stream);
}

void gpu_digest(assay_device_context *context, const assay_span *spans, int32_t count,
                uint64_t *digests) {
    gpu_state *gpu = context->state;
    if (count > 0) {
        launch_digest(context->stream, spans, count, gpu->results + gpu->pending_count,
                      gpu->sm_count);
    }
    for (int32_t i = 0; i < count; i++) {
        gpu->destinations[gpu->pending_count++] = &digests[i];
    }
}

void gpu_compare(assay_device_context *context, const assay_comparison *comparison,
                 assay_comparison_result *result) {
    gpu_state *gpu = context->state;
    launch_compare(context->stream, comparison,
                   (assay_comparison_result *)(gpu->results + gpu->pending_count), gpu->sm_count);
    gpu->destinations[gpu->pending_count++] = &result->mismatch_count;
    gpu->destinations[gpu->pending_count++] = &result->worst_error_ratio;
}

assay_status gpu_finish(assay_device_context *context) {
    gpu_state *gpu = context->state;
    const size_t bytes = (size_t)gpu->pending_count * sizeof *gpu->results;
    const cudaError_t launch_error = cudaGetLastError();
    if (bytes > 0) {
        cudaMemcpyAsync(gpu->shared->results, gpu->results, bytes, cudaMemcpyDeviceToHost,
                        context->stream);
        cudaMemsetAsync(gpu->results, 0, bytes, context->stream);
    }
    const cudaError_t execution_error = cudaDeviceSynchronize();
    for (; gpu->pending_count > 0; gpu->pending_count--) {
        memcpy(gpu->destinations[gpu->pending_count - 1],
               &gpu->shared->results[gpu->pending_count - 1], sizeof *gpu->results);
    }
    /* An error that a kernel causes is sticky. */
    if (execution_error != cudaSuccess) {
        return assay_explain(context->reason, ASSAY_FATAL, "the device faulted: %s",
                             cudaGetErrorString(execution_error));
    }
    return assay_cuda_status(context->reason, launch_error, "a CUDA call or kernel launch failed");
}
