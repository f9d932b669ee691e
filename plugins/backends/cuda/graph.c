/* Batches of calls as CUDA graphs. */
#include "cuda_device.h"

void gpu_destroy_graph(assay_device_context *context) {
    gpu_state *gpu = context->state;
    if (gpu->graph) {
        cudaGraphExecDestroy(gpu->graph);
    }
    gpu->graph = NULL;
}

/* In this mode a call that allocates or synchronizes fails the capture. */
void gpu_begin_capture(assay_device_context *context) {
    gpu_destroy_graph(context);
    cudaStreamBeginCapture(context->stream, cudaStreamCaptureModeThreadLocal);
}

/* The graph is uploaded here, since its launch would otherwise do that in the timed region. */
bool gpu_end_capture(assay_device_context *context) {
    gpu_state *gpu = context->state;
    cudaGraph_t graph = NULL;
    const cudaError_t launch_error = cudaGetLastError();
    const bool is_captured = cudaStreamEndCapture(context->stream, &graph) == cudaSuccess &&
                             launch_error == cudaSuccess &&
                             cudaGraphInstantiateWithFlags(&gpu->graph, graph, 0) == cudaSuccess &&
                             cudaGraphUpload(gpu->graph, context->stream) == cudaSuccess &&
                             cudaStreamSynchronize(context->stream) == cudaSuccess;
    if (graph) {
        cudaGraphDestroy(graph);
    }
    cudaGetLastError();
    return is_captured;
}

void gpu_launch_graph(assay_device_context *context) {
    cudaGraphLaunch(((gpu_state *)context->state)->graph, context->stream);
}
