/* A CUDA GPU as a device. The results of most runtime calls are not checked where they are made:
 * the runtime keeps the last error, and `finish` reports it. */
#ifndef CUDA_CUDA_DEVICE_H
#define CUDA_CUDA_DEVICE_H

#include "kernels.h"

/* Transfers pass through two pinned staging buffers: all threads fill one while the other is
 * copied. */
enum { STAGES = 2, STAGE_BYTES = 16 << 20 };

typedef struct gpu_state {
    int32_t sm_count;
    double max_hertz;
    cudaEvent_t start_event;
    cudaEvent_t stop_event;
    shared_state *shared;
    uint32_t ticket;
    assay_span eviction_buffer; /* Zeros, several times the size of L2. */

    char *stages; /* Allocated by the first large transfer. */
    cudaEvent_t stage_free[STAGES];

    /* The words of pending digests and comparisons, on the device, and the destination of each. */
    uint64_t *results;
    void *destinations[ASSAY_MOST_DIGESTS];
    int32_t pending_count;

    assay_device_settings default_settings;
    cudaGraphExec_t graph; /* The last that was captured, or NULL. */
} gpu_state;

uint64_t gpu_get_free_bytes(assay_device_context *context);
void *gpu_allocate(assay_device_context *context, uint64_t bytes);
void gpu_release(assay_device_context *context, assay_span memory);
void gpu_upload(assay_device_context *context, assay_span to, const void *from);
void gpu_download(assay_device_context *context, void *to, assay_span from);
void gpu_copy(assay_device_context *context, assay_span to, const void *from);
void gpu_fill(assay_device_context *context, assay_span to, uint8_t byte);
void gpu_digest(assay_device_context *context, const assay_span *spans, int32_t count,
                uint64_t *digests);
void gpu_compare(assay_device_context *context, const assay_comparison *comparison,
                 assay_comparison_result *result);
assay_status gpu_finish(assay_device_context *context);

void gpu_evict(assay_device_context *context, const assay_span *spans, int32_t count,
               bool everything);
void gpu_hold(assay_device_context *context, double limit);
bool gpu_resume(assay_device_context *context, double linger);
void gpu_start_clock(assay_device_context *context);
void gpu_stop_clock(assay_device_context *context);
double gpu_get_elapsed(assay_device_context *context);
double gpu_measure_clock_fraction(assay_device_context *context);
double gpu_measure_bandwidth(assay_device_context *context);
void gpu_call_nothing(assay_device_context *context);

double gpu_measure_flop_rate(assay_device_context *context, assay_type type);

void gpu_begin_capture(assay_device_context *context);
bool gpu_end_capture(assay_device_context *context);
void gpu_launch_graph(assay_device_context *context);
void gpu_destroy_graph(assay_device_context *context);

void gpu_push_range(assay_device_context *context, const char *name);
void gpu_pop_range(assay_device_context *context);
void gpu_profile(assay_device_context *context, assay_profiler *profiler);

/* Takes the current settings as the defaults. */
void gpu_init_settings(assay_device_context *context);
bool gpu_save_settings(assay_device_context *context, assay_device_settings *stored);
void gpu_restore_settings(assay_device_context *context, const assay_device_settings *stored);

#endif
