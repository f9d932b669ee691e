#include "gemm_faults.h"
#include "simulated_device.h"

static void compute_gemm(const gemm_launch *launch) {
    for (int64_t i = 0; i < (int64_t)launch->args.m * launch->args.n; i++) {
        compute_gemm_element(launch, i);
    }
}

static assay_status run_on_host(assay_call *call) {
    const gemm_launch launch = begin_gemm_call(call);
    compute_gemm(&launch);
    return ASSAY_OK;
}

static void run_kernel(void *arguments) {
    gemm_launch *launch = arguments;
    launch->args.a = simulated_map(launch->args.a);
    launch->args.b = simulated_map(launch->args.b);
    launch->args.c = simulated_map(launch->args.c);
    compute_gemm(launch);
}

static assay_status run_on_simulated_device(assay_call *call) {
    const gemm_launch launch = begin_gemm_call(call);
    simulated_enqueue(MAIN_QUEUE, run_kernel, &launch, sizeof launch);
    return ASSAY_OK;
}

#define HOST_ROW(name) GEMM_FAULT_ROW("host", "host", run_on_host, name)
#define SIMULATED_ROW(name) GEMM_FAULT_ROW("simulated", "simulated", run_on_simulated_device, name)

static const assay_implementation implementations[] = {
    ASSAY_IMPLEMENTATION(.name = "host.default_types", .operation = "gemm",
                         .state_size = sizeof(int32_t), .data = &gemm_faults[GEMM_correct],
                         .run = run_on_host),
    GEMM_FAULTS(HOST_ROW) GEMM_FAULTS(SIMULATED_ROW) ASSAY_END};

ASSAY_PLUGIN(.implementations = implementations, .devices = simulated_devices);
