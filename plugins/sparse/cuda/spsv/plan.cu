/* Packs scheduled nodes into slices and tiles, and stores the matrix in that form. */
#include "sparse/cuda/common/setup.cuh"
#include "sparse/cuda/spsv/graph.cuh"

#include <algorithm>

namespace {

__device__ int32_t packs_at(const Schedule &schedule, int32_t pack, int32_t position) {
    return (schedule.offsets[position + 1] - schedule.offsets[position] + pack - 1) / pack;
}

/* Gives each lane the last lane of one node, for the nodes from `first` on that are before `end`.
 * Those that fit the warp form the slice that starts at `first`. */
__device__ int32_t tail_of_node(const Schedule &schedule, int32_t pack, int32_t first, int32_t end,
                                int32_t lane) {
    const int32_t lanes =
        lane < end - first ? max(1, packs_at(schedule, pack, first + lane)) : warp_lanes + 1;
    return sum_through_lane(lanes, lane) - 1;
}

/* A warp walks each band and sets slice_at[position] to 1 where a slice starts. */
assay_status mark_slices(assay_call *call, Schedule schedule, int32_t pack, int32_t *slice_at) {
    return device_for_each(
        call, int64_t{schedule.bands} * warp_lanes, [=] __device__(int64_t thread) {
            const int32_t band = thread / warp_lanes;
            const int32_t lane = thread % warp_lanes;
            const int32_t end = schedule.cuts[band + 1];
            for (int32_t first = schedule.cuts[band]; first < end;) {
                if (lane == 0) {
                    slice_at[first] = 1;
                }
                const int32_t tail = tail_of_node(schedule, pack, first, end, lane);
                first += __popc(__ballot_sync(all_lanes, tail < warp_lanes));
            }
        });
}

/* Sets pack_at[position] to the packs before that position. */
assay_status count_packs(assay_call *call, Schedule schedule, Plan plan, int32_t *pack_at) {
    ASSAY_TRY(device_for_each(call, plan.nodes + 1, [=] __device__(int64_t position) {
        pack_at[position] = position < plan.nodes ? packs_at(schedule, plan.pack, position) : 0;
    }));
    return device_exclusive_scan(call, pack_at, plan.nodes + 1);
}

/* `slice_at` counts the slices that start before each position. Writes where each one starts, and
 * where one more would. */
assay_status start_slices(assay_call *call, const int32_t *slice_at, const int32_t *pack_at,
                          Plan plan) {
    return device_for_each(call, plan.nodes + 1, [=] __device__(int64_t position) {
        if (position == plan.nodes || slice_at[position + 1] > slice_at[position]) {
            plan.slices[slice_at[position]] = {.first_position = static_cast<int32_t>(position),
                                               .first_pack = 1 + pack_at[position]};
        }
    });
}

/* Makes a tile of each band, or else of every few slices. */
assay_status cut_tiles(assay_call *call, Graph graph, Schedule schedule, const int32_t *slice_at,
                       Plan plan) {
    return device_for_each(call, plan.tile_count + 1, [=] __device__(int64_t index) {
        Tile tile{};
        if (schedule.banded) {
            tile.first_slice = slice_at[schedule.cuts[index]];
        } else {
            tile.first_slice = min(index * plan.tile_nodes / warp_lanes, int64_t{plan.slice_count});
        }
        tile.first_position = plan.slices[tile.first_slice].first_position;
        if (schedule.banded && index < plan.tile_count) {
            const int32_t first = graph.triangle.turn(graph.row[schedule.cuts[index]]);
            const int32_t last = graph.triangle.turn(graph.row[schedule.cuts[index + 1] - 1]);
            tile.first_row = min(first, last);
            tile.end_row = max(first, last) + 1;
        }
        plan.tiles[index] = tile;
    });
}

assay_status find_positions(assay_call *call, int32_t nodes, Schedule schedule,
                            int32_t *positions) {
    return device_for_each(call, nodes, [=] __device__(int64_t position) {
        positions[schedule.nodes[position]] = position;
    });
}

/* One lane of the warp that fills in a slice. */
struct Filler {
    Graph graph;
    Plan plan;
    const int32_t *positions; /* For each node. */
    int32_t tile_position;    /* The first of the slice's tile. */
    int32_t node;

    /* A source as the solver wants it; -1 stands for padding. */
    template <typename Real>
    __device__ int32_t encode(int32_t position) const {
        if (position >= 0 && position < tile_position) {
            return position - tile_position;
        }
        return (position < 0 ? zero_slot : first_slot + position - tile_position) * sizeof(Real);
    }

    /* Stores the node's entries from `first` on as the pack `index`. Gives their greatest
     * position in earlier tiles (x) and in all (y), or -1. A partial sum comes out negated, as an
     * unknown with a right-hand side of 0 and a diagonal of 1, so the entry that collects it is -1.
     */
    template <typename Real>
    __device__ int2 store_pack(int32_t first, int64_t index) const {
        const Triangle &triangle = graph.triangle;
        const int32_t row = graph.row[node];
        const int32_t count = graph.offsets[node + 1] - graph.offsets[node];
        const int32_t start = graph.start_in_row(node);
        const int32_t length = triangle.length(row);
        int2 latest{-1, -1};
        for (int32_t step = 0; step < plan.pack; step++) {
            const int32_t entry = first + step;
            Real value = 0;
            int32_t position = -1;
            if (entry < count) {
                position = positions[graph.sources[graph.offsets[node] + entry]];
                value = start + entry < length ? triangle.value<Real>(row, start + entry) : -1;
            }
            plan.sources[index * plan.pack + step] = encode<Real>(position);
            plan.value<Real>(index, step) = value;
            latest = {max(latest.x, position < tile_position ? position : -1),
                      max(latest.y, position)};
        }
        return latest;
    }

    template <typename Real>
    __device__ void store_node() const {
        const Triangle &triangle = graph.triangle;
        const int32_t row = graph.row[node];
        const bool whole = node + 1 == graph.first_node[row + 1];
        plan.rows[positions[node]] = whole ? triangle.turn(row) : -1;
        static_cast<Real *>(plan.diagonal)[positions[node]] =
            whole ? triangle.value<Real>(row, triangle.length(row)) : 1;
    }
};

/* A position from `least` on that lies as far before `source` as that lies before `first`: a warp
 * that watches it is awake when the source arrives. One of a later level would hold the warp up. */
__device__ int32_t gate_for(const Schedule &schedule, int32_t source, int32_t first,
                            int32_t least) {
    const int32_t gate = max(source - (first - source), least);
    const bool is_earlier =
        schedule.levels[schedule.nodes[gate]] <= schedule.levels[schedule.nodes[source]];
    return is_earlier ? gate : source;
}

template <typename Real>
__device__ void fill_slice(const Graph &graph, const Schedule &schedule, const int32_t *positions,
                           const Plan &plan, int32_t index, int32_t lane) {
    Slice &slice = plan.slices[index];
    const int32_t first = slice.first_position;
    const int32_t end = plan.slices[index + 1].first_position;
    const int32_t tail = tail_of_node(schedule, plan.pack, first, end, lane);
    const uint32_t tails = __reduce_or_sync(all_lanes, tail < warp_lanes ? 1U << tail : 0);
    const uint32_t below = (1U << lane) - 1;
    const bool used = tails >> lane != 0;
    const int32_t lane_in_node = lane - (warp_lanes - __clz(tails & below));
    const int32_t position = used ? first + __popc(tails & below) : first;
    const int32_t next_tile = first_where(
        0, plan.tile_count, [&](int32_t tile) { return plan.tiles[tile].first_slice > index; });
    const Filler filler{graph, plan, positions, plan.tiles[next_tile - 1].first_position,
                        schedule.nodes[position]};

    const bool has_pack = used && packs_at(schedule, plan.pack, position) > 0;
    const uint32_t filled = __ballot_sync(all_lanes, has_pack);
    int2 latest{-1, -1};
    if (has_pack) {
        latest = filler.store_pack<Real>(lane_in_node * plan.pack,
                                         slice.first_pack + __popc(filled & below));
    }
    if ((tails >> lane & 1) != 0) {
        filler.store_node<Real>();
    }
    const int32_t level = used ? schedule.levels[filler.node] : -1;
    const bool ends_wave = level != __shfl_down_sync(all_lanes, level, 1) || lane == warp_lanes - 1;
    const uint32_t waves = tails & __ballot_sync(all_lanes, ends_wave);
    const int32_t widest = __reduce_max_sync(all_lanes, used ? lane_in_node + 1 : 0);
    const bool in_first_wave = (waves & below) == 0;
    const int32_t near = __reduce_max_sync(all_lanes, in_first_wave ? latest.y : -1);
    const int32_t far = __reduce_max_sync(all_lanes, in_first_wave ? latest.x : -1);
    const bool reaches_far = __any_sync(all_lanes, latest.x >= 0);
    if (lane == 0) {
        slice.filled = filled;
        slice.tails = tails;
        slice.waves = waves;
        slice.widest = widest;
        const int32_t own = filler.tile_position;
        slice.near_gate =
            filler.encode<Real>(near < own ? -1 : gate_for(schedule, near, first, own));
        /* Before a band, such a position belongs to an unrelated part of another band. */
        const int32_t least = schedule.banded ? max(far, 0) : 0;
        slice.far_gate = reaches_far ? gate_for(schedule, max(far, 0), first, least) - own : 0;
    }
}

template <typename Real>
assay_status fill_slices(assay_call *call, Graph graph, Schedule schedule, const int32_t *positions,
                         Plan plan) {
    const int64_t threads = int64_t{plan.slice_count} * warp_lanes;
    return device_for_each(call, threads, [=] __device__(int64_t thread) {
        if (thread < plan.pack) { /* What idle lanes read. */
            plan.sources[thread] = zero_slot * sizeof(Real);
            plan.value<Real>(0, thread) = 0;
        } else if (thread == plan.pack) {
            plan.rows[plan.nodes] = -1;
            static_cast<Real *>(plan.diagonal)[plan.nodes] = 1;
        }
        fill_slice<Real>(graph, schedule, positions, plan, thread / warp_lanes,
                         thread % warp_lanes);
    });
}

assay_status find_links(assay_call *call, Plan plan, bool *linked) {
    bool *const found = static_cast<bool *>(plan.published);
    ASSAY_TRY_CUDA(call, cudaMemsetAsync(found, 0, sizeof *found, assay_stream(call)));
    ASSAY_TRY(device_for_each(call, plan.slice_count, [=] __device__(int64_t index) {
        if (plan.slices[index].far_gate != 0) {
            *found = true;
        }
    }));
    return device_read(call, linked, found, sizeof *found);
}

/* Waiting warps slow the one that can move, so a band has no more than its levels can use. Without
 * bands a warp solves one slice, and blocks are small so that they soon make room for others. */
void shape_blocks(const Schedule &schedule, Plan *plan) {
    constexpr int32_t cell_work_for_warp = 16;
    constexpr int32_t tile_slices = 8;
    if (schedule.banded) {
        plan->warps =
            std::clamp(schedule.cell_work / cell_work_for_warp, most_warps / 2, most_warps);
        plan->solvers = plan->warps - 1;
        plan->tile_count = schedule.bands;
        plan->tile_nodes = schedule.longest_band;
    } else {
        plan->warps = tile_slices;
        plan->solvers = tile_slices;
        plan->tile_count = divide_up(plan->slice_count, tile_slices);
        plan->tile_nodes = tile_slices * warp_lanes;
    }
}

/* Puts all of the plan's arrays into one allocation. */
assay_status allocate_plan(assay_call *call, size_t real_bytes, Plan *plan) {
    const size_t entries = static_cast<size_t>(plan->pack_count) * plan->pack;
    const size_t nodes = plan->nodes;
    const struct {
        void *pointer;
        size_t bytes;
    } arrays[] = {{&plan->values, entries * real_bytes},
                  {&plan->sources, entries * sizeof(int32_t)},
                  {&plan->diagonal, (nodes + 1) * real_bytes},
                  {&plan->rows, (nodes + 1) * sizeof(int32_t)},
                  {&plan->slices, (plan->slice_count + 1) * sizeof(Slice)},
                  {&plan->tiles, (plan->tile_count + 1) * sizeof(Tile)},
                  {&plan->published, (nodes + 1) * real_bytes}};
    const auto aligned = [](size_t bytes) { return (bytes + 255) / 256 * 256; };
    size_t total = 0;
    for (const auto &array : arrays) {
        total += aligned(array.bytes);
    }
    char *next = nullptr;
    ASSAY_TRY(device_allocate(call, &next, total));
    for (const auto &array : arrays) {
        memcpy(array.pointer, &next, sizeof next);
        next += aligned(array.bytes);
    }
    return ASSAY_OK;
}

} // namespace

assay_status build_plan(assay_call *call, assay_type type, const Graph &graph,
                        const Schedule &schedule, Plan *plan) {
    int32_t *const slice_at = schedule.spare;
    int32_t *const pack_at = slice_at + graph.nodes + 1;
    int32_t packs = 0;
    plan->pack = graph.pack;
    plan->nodes = graph.nodes;
    ASSAY_TRY_CUDA(call, cudaMemsetAsync(slice_at, 0, (graph.nodes + 1) * sizeof *slice_at,
                                         assay_stream(call)));
    ASSAY_TRY(mark_slices(call, schedule, graph.pack, slice_at));
    ASSAY_TRY(device_exclusive_scan(call, slice_at, graph.nodes + 1));
    ASSAY_TRY(device_read(call, &plan->slice_count, slice_at + graph.nodes, sizeof *slice_at));
    ASSAY_TRY(count_packs(call, schedule, *plan, pack_at));
    ASSAY_TRY(device_read(call, &packs, pack_at + graph.nodes, sizeof packs));
    plan->pack_count = 1 + packs;
    shape_blocks(schedule, plan);
    ASSAY_TRY(allocate_plan(call, assay_type_size(type), plan));
    ASSAY_TRY(start_slices(call, slice_at, pack_at, *plan));
    ASSAY_TRY(cut_tiles(call, graph, schedule, slice_at, *plan));

    int32_t *const positions = schedule.spare;
    ASSAY_TRY(find_positions(call, graph.nodes, schedule, positions));
    const auto fill = type == ASSAY_F32 ? fill_slices<float> : fill_slices<double>;
    ASSAY_TRY(fill(call, graph, schedule, positions, *plan));
    return find_links(call, *plan, &plan->linked);
}
