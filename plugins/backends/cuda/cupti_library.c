#include "cupti_library.h"

#if HAVE_CUPTI

#include <dlfcn.h>
#include <stdlib.h>

static struct {
    bool has_tried;
    assay_reason failure; /* Empty after a success. */
    void *cupti;
    void *driver;
    CUpti_SubscriberHandle subscriber;
    launch_observer *observer;
} library;

any_function *find_loaded_function(const char *name) {
    void *symbol =
        dlsym(strncmp(name, "cupti", strlen("cupti")) == 0 ? library.cupti : library.driver, name);
    any_function *function = NULL;
    memcpy(&function, &symbol, sizeof function);
    return function;
}

assay_status check_cupti_result(assay_reason *reason, CUptiResult result, const char *function) {
    if (result == CUPTI_SUCCESS) {
        return ASSAY_OK;
    }
    const char *description = "unknown error";
    (void)CALL_CUPTI(cuptiGetResultString, result, &description);
    const bool needs_privileges = result == CUPTI_ERROR_INSUFFICIENT_PRIVILEGES;
    return assay_fail(
        reason, "%s: %s%s", function, description,
        needs_privileges
            ? "; run as root, or load the driver with NVreg_RestrictProfilingToAdminUsers=0"
            : "");
}

/* The parameters of the other launch functions begin like cuLaunchKernel's. */
static void CUPTIAPI handle_callback(void *data, CUpti_CallbackDomain domain, CUpti_CallbackId id,
                                     const void *details) {
    (void)data;
    const CUpti_CallbackData *call = details;
    launch_observer *observer = library.observer;
    if (observer && domain == CUPTI_CB_DOMAIN_DRIVER_API && call->callbackSite == CUPTI_API_EXIT) {
        const bool has_config = id == CUPTI_DRIVER_TRACE_CBID_cuLaunchKernelEx ||
                                id == CUPTI_DRIVER_TRACE_CBID_cuLaunchKernelEx_ptsz;
        observer(call->correlationId,
                 has_config ? ((const cuLaunchKernelEx_params *)call->functionParams)->f
                            : ((const cuLaunchKernel_params *)call->functionParams)->f);
    }
}

void observe_launches(launch_observer *observer) {
    static const CUpti_CallbackId ids[] = {CUPTI_DRIVER_TRACE_CBID_cuLaunchKernel,
                                           CUPTI_DRIVER_TRACE_CBID_cuLaunchKernel_ptsz,
                                           CUPTI_DRIVER_TRACE_CBID_cuLaunchKernelEx,
                                           CUPTI_DRIVER_TRACE_CBID_cuLaunchKernelEx_ptsz,
                                           CUPTI_DRIVER_TRACE_CBID_cuLaunchCooperativeKernel,
                                           CUPTI_DRIVER_TRACE_CBID_cuLaunchCooperativeKernel_ptsz};
    library.observer = observer;
    for (size_t i = 0; i < sizeof ids / sizeof *ids; i++) {
        (void)CALL_CUPTI(cuptiEnableCallback, observer != NULL, library.subscriber,
                         CUPTI_CB_DOMAIN_DRIVER_API, ids[i]);
    }
}

/* Nsight and compute-sanitizer set these in the processes that they are attached to. */
static const char *find_tool_variable(void) {
    static const char *const names[] = {"NV_COMPUTE_PROFILER_PERFWORKS_DIR",
                                        "NV_NSIGHT_INJECTION_PORT_BASE", "CUDA_INJECTION64_PATH"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        if (getenv(names[i])) {
            return names[i];
        }
    }
    return NULL;
}

static assay_status load_and_subscribe(assay_reason *reason) {
    if (find_tool_variable()) {
        return assay_fail(reason, "another CUDA tool is attached (%s is set)",
                          find_tool_variable());
    }
    char name[32];
    snprintf(name, sizeof name, "libcupti.so.%d", CUDART_VERSION / 1000);
    library.driver = dlopen("libcuda.so.1", RTLD_NOW | RTLD_LOCAL);
    library.cupti = library.driver ? dlopen(name, RTLD_NOW | RTLD_LOCAL) : NULL;
    if (!library.cupti) {
        return assay_fail(reason, "%s; add CUPTI's directory to LD_LIBRARY_PATH", dlerror());
    }
    TRY_CUPTI(reason, cuptiSubscribe, &library.subscriber, handle_callback, NULL);
    return ASSAY_OK;
}

const char *attach_cupti(void) {
    if (!library.has_tried) {
        library.has_tried = true;
        load_and_subscribe(&library.failure);
    }
    return library.failure.text[0] ? library.failure.text : NULL;
}

#else

const char *attach_cupti(void) {
    return "the CUDA backend was built without CUPTI, since cupti.h was not found";
}

#endif
