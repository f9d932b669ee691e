/* The settings of the context and of the harness's stream that an implementation can change, and
 * that would affect the time of the next. */
#include "cuda_device.h"

enum { LIMIT_COUNT = 2 };
static const enum cudaLimit limits[LIMIT_COUNT] = {cudaLimitPersistingL2CacheSize,
                                                   cudaLimitMaxL2FetchGranularity};

/* Stored with its padding zeroed, so that it can be compared as bytes. */
typedef struct gpu_settings {
    size_t limits[LIMIT_COUNT];
    struct cudaAccessPolicyWindow window;
    int64_t cache_config;
} gpu_settings;
_Static_assert(sizeof(gpu_settings) <= sizeof(assay_device_settings), "gpu_settings must fit");

static void read_settings(const assay_device_context *context, assay_device_settings *stored) {
    gpu_settings settings;
    memset(&settings, 0, sizeof settings);
    cudaStreamAttrValue attribute = {0};
    enum cudaFuncCache cache_config = cudaFuncCachePreferNone;
    for (int32_t i = 0; i < LIMIT_COUNT; i++) {
        cudaDeviceGetLimit(&settings.limits[i], limits[i]);
    }
    cudaStreamGetAttribute(context->stream, cudaStreamAttributeAccessPolicyWindow, &attribute);
    cudaDeviceGetCacheConfig(&cache_config);
    if (attribute.accessPolicyWindow.num_bytes > 0) {
        settings.window.base_ptr = attribute.accessPolicyWindow.base_ptr;
        settings.window.num_bytes = attribute.accessPolicyWindow.num_bytes;
        settings.window.hitRatio = attribute.accessPolicyWindow.hitRatio;
        settings.window.hitProp = attribute.accessPolicyWindow.hitProp;
        settings.window.missProp = attribute.accessPolicyWindow.missProp;
    }
    settings.cache_config = cache_config;
    *stored = (assay_device_settings){0};
    memcpy(stored, &settings, sizeof settings);
}

void gpu_init_settings(assay_device_context *context) {
    read_settings(context, &((gpu_state *)context->state)->default_settings);
    /* Under MIG or MPS some of these do not exist. */
    cudaGetLastError();
}

void gpu_restore_settings(assay_device_context *context, const assay_device_settings *stored) {
    gpu_settings settings;
    memcpy(&settings, stored, sizeof settings);
    for (int32_t i = 0; i < LIMIT_COUNT; i++) {
        cudaDeviceSetLimit(limits[i], settings.limits[i]);
    }
    const cudaStreamAttrValue attribute = {.accessPolicyWindow = settings.window};
    cudaStreamSetAttribute(context->stream, cudaStreamAttributeAccessPolicyWindow, &attribute);
    cudaDeviceSetCacheConfig((enum cudaFuncCache)settings.cache_config);
    cudaGetLastError();
}

bool gpu_save_settings(assay_device_context *context, assay_device_settings *stored) {
    const assay_device_settings *defaults = &((gpu_state *)context->state)->default_settings;
    read_settings(context, stored);
    const bool is_modified = memcmp(stored, defaults, sizeof *stored) != 0;
    if (is_modified) {
        gpu_restore_settings(context, defaults);
    }
    /* A launch's own attribute can make lines persist without changing any setting. */
    cudaCtxResetPersistingL2Cache();
    cudaGetLastError();
    return is_modified;
}
