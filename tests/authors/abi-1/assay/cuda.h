/* For implementations whose device is "cuda". */
#ifndef ASSAY_CUDA_H
#define ASSAY_CUDA_H

#include <assay/plugin.h>
#include <cuda_runtime_api.h>

/* The stream on which to queue all work. Work on other streams must fork from it and join it
 * again through events. After each call the harness checks for launch errors. */
static inline cudaStream_t assay_stream(const assay_call *call) {
    return (cudaStream_t)call->stream;
}

/* Turns the result of the CUDA call `what` into a status and a reason. */
static inline assay_status assay_cuda_status(assay_reason *reason, cudaError_t error,
                                             const char *what) {
    if (error == cudaSuccess) {
        return ASSAY_OK;
    }
    return assay_fail(reason, "%.*s: %s", (int)strcspn(what, "("), what, cudaGetErrorString(error));
}

/* Returns from the calling function if the CUDA call `expression` fails. */
#define ASSAY_TRY_CUDA(call, ...) \
    ASSAY_TRY(assay_cuda_status((call)->reason, (__VA_ARGS__), #__VA_ARGS__))

/* An attribute of the current device, such as cudaDevAttrMultiProcessorCount; 0 on failure. */
static inline int32_t assay_cuda_attribute(enum cudaDeviceAttr attribute) {
    int device = 0;
    int value = 0;
    if (cudaGetDevice(&device) == cudaSuccess) {
        (void)cudaDeviceGetAttribute(&value, attribute, device);
    }
    return value;
}

#endif
