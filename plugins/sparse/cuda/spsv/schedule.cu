/* Chooses the order in which the nodes are solved.
 *
 * A step from one unknown to the next is several times faster within a block than between blocks.
 * The banded order gives each block a band of consecutive nodes, sorted by level: a path then
 * enters each block at most once, but the work of a level may fall on few multiprocessors. The
 * order by level alone spreads every level over the device, and pays a trip through L2 for each. */
#include "sparse/cuda/common/setup.cuh"
#include "sparse/cuda/spsv/graph.cuh"

#include <algorithm>
#include <vector>

namespace {

/* Work is counted in entries, and a node costs as much as this many. */
constexpr int32_t node_work = 2;

/* Smaller bands put more multiprocessors to work on a small matrix, but add trips through L2. */
constexpr int64_t least_band_work = 16384;

/* The times that decide between the orders, in nanoseconds on an H100. Only their ratios matter. */
constexpr double near_step_ns = 150;  /* From an unknown to the next within a block. */
constexpr double far_step_ns = 700;   /* The same between blocks. */
constexpr double band_step_ns = 1200; /* The same into another band, whose warps must catch up. */
constexpr double work_ns = 0.4;       /* One unit of work on one multiprocessor. */
constexpr double scatter_ns = 6.5; /* The same for a node that is solved far from its neighbours. */

__device__ int64_t work_before(const int32_t *offsets, int32_t index) {
    return offsets[index] + int64_t{index} * node_work;
}

int64_t total_work(const Graph &graph) {
    return graph.entries + int64_t{graph.nodes} * node_work;
}

/* Cuts the nodes that `offsets` describes into `parts` of equal work. */
assay_status find_parts(assay_call *call, const Graph &graph, const int32_t *offsets, int32_t parts,
                        int32_t *starts) {
    const int64_t work = total_work(graph);
    return device_for_each(call, parts + 1, [=] __device__(int64_t part) {
        starts[part] = first_where(0, graph.nodes, [=](int32_t index) {
            return work_before(offsets, index) >= work * part / parts;
        });
    });
}

/* Gives each multiprocessor an equal part, as one band or several of at most `capacity` nodes. */
assay_status cut_bands(assay_call *call, const Graph &graph, const int32_t *offsets,
                       int32_t capacity, Schedule *schedule) {
    const int32_t parts = std::clamp<int64_t>(total_work(graph) / least_band_work, 1,
                                              assay_cuda_attribute(cudaDevAttrMultiProcessorCount));
    std::vector<int32_t> starts(parts + 1);
    ASSAY_TRY(find_parts(call, graph, offsets, parts, schedule->cuts));
    ASSAY_TRY(device_read(call, starts.data(), schedule->cuts, starts.size() * sizeof(int32_t)));
    std::vector<int32_t> cuts{0};
    schedule->longest_band = 0;
    for (int32_t part = 0; part < parts; part++) {
        const int64_t nodes = starts[part + 1] - starts[part];
        const int64_t bands = divide_up(nodes, capacity);
        for (int64_t band = 1; band <= bands; band++) {
            const int32_t cut = starts[part] + nodes * band / bands;
            schedule->longest_band = std::max(schedule->longest_band, cut - cuts.back());
            cuts.push_back(cut);
        }
    }
    schedule->bands = cuts.size() - 1;
    ASSAY_TRY_CUDA(call, cudaMemcpyAsync(schedule->cuts, cuts.data(), cuts.size() * sizeof(int32_t),
                                         cudaMemcpyHostToDevice, assay_stream(call)));
    return ASSAY_OK;
}

assay_status count_entries(assay_call *call, Graph graph, Schedule schedule) {
    ASSAY_TRY(device_for_each(call, graph.nodes + 1, [=] __device__(int64_t position) {
        const int32_t node = position < graph.nodes ? schedule.nodes[position] : -1;
        schedule.offsets[position] = node < 0 ? 0 : graph.offsets[node + 1] - graph.offsets[node];
    }));
    return device_exclusive_scan(call, schedule.offsets, graph.nodes + 1);
}

__device__ int32_t band_of(const Schedule &schedule, int32_t node) {
    return group_of(schedule.cuts, schedule.bands, node);
}

/* How the levels fall on the bands. A cell is the part of one level in one band. */
struct Profile {
    unsigned long long peak_work; /* The work of each level's largest cell, summed. */
    uint32_t cells;
    int32_t levels;
    uint32_t local_nodes; /* Those whose last source is in their own band. */
};

/* The schedule is sorted by level, and `levels` with it. `peaks` and `profile` are zeroed. */
assay_status profile_cells(assay_call *call, int32_t nodes, Schedule schedule,
                           const int32_t *levels, int32_t *peaks, Profile *profile) {
    return device_for_each(call, nodes, [=] __device__(int64_t position) {
        const int32_t level = levels[position];
        const int32_t band = band_of(schedule, schedule.nodes[position]);
        if (position > 0 && levels[position - 1] == level &&
            schedule.nodes[position - 1] >= schedule.cuts[band]) {
            return;
        }
        const int32_t band_end = schedule.cuts[band + 1];
        const int32_t limit = min(int64_t{nodes}, position + band_end - schedule.cuts[band]);
        const int32_t end = first_where(position, limit, [=](int32_t other) {
            return levels[other] > level || schedule.nodes[other] >= band_end;
        });
        const int32_t work =
            work_before(schedule.offsets, end) - work_before(schedule.offsets, position);
        const int32_t peak = atomicMax(peaks + level, work);
        if (work > peak) {
            atomicAdd(&profile->peak_work, work - peak);
        }
        atomicAdd(&profile->cells, 1);
        if (end == nodes) {
            profile->levels = level + 1;
        }
    });
}

assay_status count_local_nodes(assay_call *call, Graph graph, Schedule schedule, Profile *profile) {
    return device_for_each(call, graph.nodes, [=] __device__(int64_t node) {
        const int32_t end = graph.offsets[node + 1];
        if (end > graph.offsets[node] &&
            graph.sources[end - 1] >= schedule.cuts[band_of(schedule, node)]) {
            atomicAdd(&profile->local_nodes, 1);
        }
    });
}

/* Estimates what each order costs beyond streaming the matrix. Bands are held up by the path
 * through each level's largest cell, or by the steps of the bands that take turns on one
 * multiprocessor. */
bool prefers_bands(const Profile &profile, int64_t work, int32_t bands) {
    const double processors = assay_cuda_attribute(cudaDevAttrMultiProcessorCount);
    const double imbalance = profile.peak_work - work / processors;
    const double path = profile.levels * near_step_ns + imbalance * work_ns +
                        (std::min(bands, profile.levels) - 1) * band_step_ns;
    const double turns = profile.cells * near_step_ns / processors;
    const double by_level =
        profile.levels * far_step_ns + profile.local_nodes * scatter_ns / processors;
    return std::max(path, turns) < by_level;
}

assay_status sort_by_band(assay_call *call, Graph graph, Schedule schedule) {
    ASSAY_TRY(device_for_each(call, graph.nodes, [=] __device__(int64_t position) {
        schedule.spare[position] = band_of(schedule, schedule.nodes[position]);
    }));
    ASSAY_TRY(device_sort_pairs(call, schedule.spare, schedule.nodes, graph.nodes, 0,
                                bits_for(schedule.bands - 1)));
    return count_entries(call, graph, schedule);
}

} // namespace

assay_status build_schedule(assay_call *call, const Graph &graph, int32_t capacity,
                            Schedule *schedule) {
    const int64_t stride = int64_t{graph.nodes} + 1;
    const int32_t most_bands =
        assay_cuda_attribute(cudaDevAttrMultiProcessorCount) + graph.nodes / capacity;
    ASSAY_TRY(device_allocate(call, &schedule->cuts, most_bands + 1));
    ASSAY_TRY(device_allocate(call, &schedule->nodes, 5 * stride + 1 + sizeof(Profile) / 4));
    schedule->offsets = schedule->nodes + stride;
    schedule->levels = schedule->offsets + stride;
    schedule->spare = schedule->levels + stride + stride % 2; /* So that Profile is aligned. */
    int32_t *const levels = schedule->spare;
    int32_t *const peaks = levels + stride;
    Profile *const counted = reinterpret_cast<Profile *>(peaks + stride);

    ASSAY_TRY(find_levels(call, graph, schedule->levels));
    ASSAY_TRY_CUDA(call, cudaMemcpyAsync(levels, schedule->levels, graph.nodes * sizeof *levels,
                                         cudaMemcpyDeviceToDevice, assay_stream(call)));
    ASSAY_TRY(device_sequence(call, schedule->nodes, graph.nodes));
    ASSAY_TRY(
        device_sort_pairs(call, levels, schedule->nodes, graph.nodes, 0, bits_for(graph.nodes)));
    ASSAY_TRY(count_entries(call, graph, *schedule));
    ASSAY_TRY(cut_bands(call, graph, graph.offsets, capacity, schedule));

    Profile profile;
    ASSAY_TRY_CUDA(call, cudaMemsetAsync(peaks, 0, stride * sizeof *peaks + sizeof profile,
                                         assay_stream(call)));
    ASSAY_TRY(profile_cells(call, graph.nodes, *schedule, levels, peaks, counted));
    ASSAY_TRY(count_local_nodes(call, graph, *schedule, counted));
    ASSAY_TRY(device_read(call, &profile, counted, sizeof profile));

    const char *const order = assay_tunable(call, "order")->text;
    schedule->cell_work = total_work(graph) / profile.cells;
    schedule->banded = strcmp(order, "auto") == 0
                           ? prefers_bands(profile, total_work(graph), schedule->bands)
                           : strcmp(order, "band") == 0;
    return schedule->banded ? sort_by_band(call, graph, *schedule)
                            : cut_bands(call, graph, schedule->offsets, capacity, schedule);
}
