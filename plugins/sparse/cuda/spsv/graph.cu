/* Turns a triangle into its dependency graph, and finds the graph's levels. */
#include "sparse/cuda/spsv/graph.cuh"

#include "sparse/cuda/common/setup.cuh"

namespace {

/* Every node of a row but the last adds one partial sum to the row's entries. */
__device__ int32_t nodes_for(int32_t length, int32_t node_entries) {
    return length <= node_entries ? 1 : (length - 2) / (node_entries - 1) + 1;
}

assay_status number_nodes(assay_call *call, Graph graph, int32_t *nodes) {
    const int32_t rows = graph.triangle.a.rows;
    ASSAY_TRY(device_for_each(call, int64_t{rows} + 1, [=] __device__(int64_t row) {
        graph.first_node[row] =
            row < rows ? nodes_for(graph.triangle.length(row), graph.node_entries()) : 0;
    }));
    ASSAY_TRY(device_exclusive_scan(call, graph.first_node, int64_t{rows} + 1));
    return device_read(call, nodes, graph.first_node + rows, sizeof *nodes);
}

assay_status place_nodes(assay_call *call, Graph graph) {
    const int32_t rows = graph.triangle.a.rows;
    return device_for_each(call, int64_t{graph.nodes} + 1, [=] __device__(int64_t node) {
        const int32_t row = graph.nodes == rows ? node : group_of(graph.first_node, rows + 1, node);
        const int32_t first = graph.first_node[row];
        graph.row[node] = row;
        graph.offsets[node] =
            graph.triangle.before(row) + (first - row) + (node - first) * graph.node_entries();
    });
}

assay_status link_nodes(assay_call *call, Graph graph) {
    constexpr int32_t lanes = 4;
    return device_for_each(call, int64_t{graph.nodes} * lanes, [=] __device__(int64_t thread) {
        const Triangle &triangle = graph.triangle;
        const int32_t node = thread / lanes;
        const int32_t row = graph.row[node];
        const int32_t length = triangle.length(row);
        const int32_t start = graph.start_in_row(node);
        const int32_t offset = graph.offsets[node];
        const int32_t count = graph.offsets[node + 1] - offset;
        for (int32_t entry = thread % lanes; entry < count; entry += lanes) {
            const int32_t index = start + entry;
            if (index < length) {
                const int32_t column =
                    triangle.turn(triangle.a.columns[triangle.entry(row, index)]);
                graph.sources[offset + entry] =
                    graph.nodes == triangle.a.rows ? column : graph.first_node[column + 1] - 1;
            } else {
                graph.sources[offset + entry] = graph.first_node[row] + (index - length);
            }
        }
    });
}

constexpr int32_t level_threads = 1024;
constexpr int32_t level_batch = 4; /* Sources that a thread looks at in one step. */

/* One thread for each node, in their own order, waits for its sources' levels (-1 until known).
 * Blocks number themselves as they start, so they only wait for blocks that already run. Levels
 * pass through shared memory within a block; a warp looks at global memory only when that has
 * stalled, and while it idles mostly with one lane, to leave L2 to the warps that can move. */
__global__ void __launch_bounds__(level_threads, 2)
    levels_kernel(Graph graph, volatile int32_t *levels, int32_t *last_block) {
    __shared__ int32_t near[level_threads];
    __shared__ int32_t block;
    near[threadIdx.x] = -1;
    if (threadIdx.x == 0) {
        block = atomicAdd(last_block, 1) + 1;
    }
    __syncthreads();
    const int32_t base = block * level_threads;
    const int32_t node = base + threadIdx.x;
    bool waiting = node < graph.nodes;
    int32_t next = waiting ? graph.offsets[node] : 0;
    const int32_t end = waiting ? graph.offsets[node + 1] : 0;
    int32_t level = 0;
    uint32_t idle = 0;
    bool stalled = true;
    for (uint32_t lanes = __ballot_sync(all_lanes, waiting); lanes != 0;) {
        const bool leads = lane_index() == __ffs(lanes) - 1;
        const int32_t reach = idle < 4 || idle % 16 == 0 ? level_batch : leads;
        int32_t seen[level_batch];
#pragma unroll
        for (int32_t step = 0; step < level_batch; step++) {
            seen[step] = -1;
            if (step < reach && step < end - next) {
                const int32_t source = __ldg(graph.sources + next + step);
                if (source >= base) {
                    seen[step] = static_cast<volatile int32_t *>(near)[source - base];
                } else if (stalled) {
                    seen[step] = levels[source];
                }
            }
        }
#pragma unroll
        for (int32_t step = 0; step < level_batch && seen[step] >= 0; step++) {
            level = max(level, seen[step] + 1);
            next++;
        }
        if (waiting && next == end) {
            atomicExch(&near[threadIdx.x], level);
            levels[node] = level;
            waiting = false;
        }
        const uint32_t remaining = __ballot_sync(all_lanes, waiting);
        stalled = remaining == lanes;
        lanes = remaining;
        idle = __any_sync(all_lanes, seen[0] >= 0) ? 0 : idle + 1;
        if (idle >= 4) {
            __nanosleep(min(idle, 32U) * 8);
        }
    }
}

} // namespace

assay_status build_graph(assay_call *call, const Triangle &triangle, int32_t pack, Graph *graph) {
    const assay_csr &a = triangle.a;
    *graph = {.triangle = triangle, .pack = pack};
    const int64_t most_sums = a.nnz / (graph->node_entries() - 1);
    const int64_t most_nodes = a.rows + most_sums;
    const int64_t most_entries = a.nnz - a.rows + most_sums;
    if (a.nnz + most_sums > INT32_MAX - level_threads) {
        return assay_skip(call->reason, "%d entries leave no 32-bit indices for partial sums",
                          a.nnz);
    }
    ASSAY_TRY(device_allocate(call, &graph->first_node, 3 * (most_nodes + 1) + most_entries));
    graph->row = graph->first_node + most_nodes + 1;
    graph->offsets = graph->row + most_nodes + 1;
    graph->sources = graph->offsets + most_nodes + 1;
    ASSAY_TRY(number_nodes(call, *graph, &graph->nodes));
    graph->entries = (a.nnz - a.rows) + (graph->nodes - a.rows);
    ASSAY_TRY(place_nodes(call, *graph));
    return link_nodes(call, *graph);
}

assay_status find_levels(assay_call *call, const Graph &graph, int32_t *levels) {
    cudaStream_t stream = assay_stream(call);
    const int32_t blocks = divide_up(graph.nodes, level_threads);
    ASSAY_TRY_CUDA(call, cudaMemsetAsync(levels, 0xFF, (graph.nodes + 1) * sizeof *levels, stream));
    levels_kernel<<<blocks, level_threads, 0, stream>>>(graph, levels, levels + graph.nodes);
    return assay_cuda_status(call->reason, cudaGetLastError(), "finding the levels");
}
