#include "cuda_device.h"

#include <math.h>
#include <omp.h>

/* Enough that the launch is about 1% of the time. */
enum { BANDWIDTH_BYTES = 1 << 30, BANDWIDTH_PASSES = 5, FLOP_RATE_PASSES = 4 };

/* Reading leaves clean lines. Writing would leave dirty ones, and the timed kernel would pay for
 * writing them back. Lines that a kernel has marked evict-last outlive any amount of reading. */
void gpu_evict(assay_device_context *context, const assay_span *spans, int32_t count,
               bool everything) {
    (void)everything;
    const gpu_state *gpu = context->state;
    for (int32_t i = 0; i < count; i++) {
        launch_demote(context->stream, spans[i], gpu->sm_count);
    }
    launch_read(context->stream, gpu->eviction_buffer);
}

void gpu_hold(assay_device_context *context, double limit) {
    gpu_state *gpu = context->state;
    launch_hold(context->stream, gpu->shared, ++gpu->ticket, limit);
}

bool gpu_resume(assay_device_context *context, double linger) {
    gpu_state *gpu = context->state;
    for (const double start = omp_get_wtime(); omp_get_wtime() - start < linger;) {
    }
    const bool held = gpu->shared->expired != gpu->ticket;
    gpu->shared->resumed = gpu->ticket;
    return held;
}

void gpu_start_clock(assay_device_context *context) {
    cudaEventRecord(((gpu_state *)context->state)->start_event, context->stream);
}

void gpu_stop_clock(assay_device_context *context) {
    cudaEventRecord(((gpu_state *)context->state)->stop_event, context->stream);
}

double gpu_get_elapsed(assay_device_context *context) {
    const gpu_state *gpu = context->state;
    float milliseconds = 0;
    cudaEventSynchronize(gpu->stop_event);
    cudaEventElapsedTime(&milliseconds, gpu->start_event, gpu->stop_event);
    return 1e-3 * milliseconds;
}

double gpu_measure_clock_fraction(assay_device_context *context) {
    const gpu_state *gpu = context->state;
    launch_clock_probe(context->stream, gpu->shared);
    cudaStreamSynchronize(context->stream);
    return fmin(gpu->shared->clock_hertz / gpu->max_hertz, 1);
}

double gpu_measure_bandwidth(assay_device_context *context) {
    const gpu_state *gpu = context->state;
    const assay_span large = {gpu_allocate(context, BANDWIDTH_BYTES), BANDWIDTH_BYTES};
    if (!large.start) {
        return 0;
    }
    gpu_fill(context, large, 0);
    double min_seconds = INFINITY;
    for (int32_t pass = 0; pass < BANDWIDTH_PASSES; pass++) {
        launch_read(context->stream, gpu->eviction_buffer);
        gpu_start_clock(context);
        launch_read(context->stream, large);
        gpu_stop_clock(context);
        min_seconds = fmin(min_seconds, gpu_get_elapsed(context));
    }
    gpu_release(context, large);
    return (double)large.bytes / min_seconds;
}

double gpu_measure_flop_rate(assay_device_context *context, assay_type type) {
    const gpu_state *gpu = context->state;
    double max_rate = 0;
    for (int32_t pass = 0; pass < 2 * FLOP_RATE_PASSES; pass++) {
        /* Keeps the stream busy while the host queues the rest. */
        launch_read(context->stream, gpu->eviction_buffer);
        gpu_start_clock(context);
        const double operation_count =
            launch_multiply_adds(context->stream, type, pass % 2, gpu->sm_count);
        gpu_stop_clock(context);
        max_rate =
            fmax(max_rate, operation_count / fmax(gpu_get_elapsed(context), context->resolution));
    }
    return max_rate;
}

void gpu_call_nothing(assay_device_context *context) {
    launch_empty(context->stream);
}
