/* CUPTI and the driver API, loaded on demand so that only --profile depends on them. */
#ifndef CUDA_CUPTI_LIBRARY_H
#define CUDA_CUPTI_LIBRARY_H

#include <assay/cuda.h>

#if __has_include(<cupti.h>) && !defined(ASSAY_NO_CUPTI)
#define HAVE_CUPTI 1
#include <cupti.h>
#else
#define HAVE_CUPTI 0
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* Loads CUPTI and becomes its subscriber, once. Returns NULL, or why that is not possible. */
const char *attach_cupti(void);

#if HAVE_CUPTI
/* The rest need attach_cupti to have succeeded. */

typedef void any_function(void);

/* A function of either library, or NULL. */
any_function *find_loaded_function(const char *name);

#define CALL_LOADED(missing_result, function, ...)                                 \
    (find_loaded_function(#function)                                               \
         ? ((__typeof__(&(function)))find_loaded_function(#function))(__VA_ARGS__) \
         : (missing_result))
#define CALL_CUPTI(...) CALL_LOADED(CUPTI_ERROR_NOT_SUPPORTED, __VA_ARGS__)
#define CALL_DRIVER(...) CALL_LOADED(CUDA_ERROR_NOT_SUPPORTED, __VA_ARGS__)

/* Returns from the calling function with an error in `reason`, unless the CUPTI call succeeds. */
#define TRY_CUPTI(reason, function, ...) \
    ASSAY_TRY(check_cupti_result(reason, CALL_CUPTI(function, __VA_ARGS__), #function))
assay_status check_cupti_result(assay_reason *reason, CUptiResult result, const char *function);

/* Passes each kernel launch of the driver API to `observer`; NULL stops that. */
typedef void launch_observer(uint32_t correlation_id, CUfunction function);
void observe_launches(launch_observer *observer);

/* Reports the trace of profiler->repeat_count calls. */
assay_status trace_kernels(assay_profiler *profiler, assay_reason *reason);

/* Reports dram_bytes, l2_hit_pct and the profiler's counters. */
assay_status collect_counters(assay_profiler *profiler, assay_reason *reason);
#endif

#ifdef __cplusplus
}
#endif

#endif
