/* --profile on a GPU, and the NVTX ranges for Nsight. */
#include "cuda_device.h"
#include "cupti_library.h"

#if __has_include(<nvtx3/nvToolsExt.h>)
#include <nvtx3/nvToolsExt.h>
#else
#define nvtxRangePushA(name) ((void)(name))
#define nvtxRangePop() ((void)0)
#endif

void gpu_push_range(assay_device_context *context, const char *name) {
    (void)context;
    nvtxRangePushA(name);
}

void gpu_pop_range(assay_device_context *context) {
    (void)context;
    nvtxRangePop();
}

static void begin_marked_call(void *context) {
    gpu_push_range(context, "profile");
}

static void end_marked_call(void *context) {
    gpu_pop_range(context);
}

static void warn_of_empty_columns(assay_profiler *profiler, const char *columns,
                                  const char *cause) {
    assay_reason message;
    assay_explain(&message, ASSAY_OK, "no %s on the GPU: %s", columns, cause);
    profiler->warn(profiler, message.text);
}

void gpu_profile(assay_device_context *context, assay_profiler *profiler) {
    const char *failure = attach_cupti();
    if (failure) {
        /* An external profiler can select this one call of each row. */
        profiler->make_call(profiler, begin_marked_call, end_marked_call, context);
        warn_of_empty_columns(profiler, "kernel times or counters", failure);
        return;
    }
#if HAVE_CUPTI
    static const char counter_columns[] = "dram_bytes, l2_hit_pct or counters";
    assay_reason reason;
    if (trace_kernels(profiler, &reason) != ASSAY_OK) {
        warn_of_empty_columns(profiler, "kernel times", reason.text);
    }
    if (context->ranks->count > 1) {
        warn_of_empty_columns(profiler, counter_columns, "they are collected only with one rank");
    } else if (collect_counters(profiler, &reason) != ASSAY_OK) {
        warn_of_empty_columns(profiler, counter_columns, reason.text);
    }
#endif
}
