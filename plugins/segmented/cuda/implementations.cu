/* cuda.auto for segmented_reduce and segmented_scan. It knows only the two counts in advance. */
#include "segmented/cuda/launch.cuh"
#include "segmented/cuda/offsets.cuh"

#include <assay/cuda.h>

#include <algorithm>

namespace {

/* Reduce by segment reads the items twice, so they must stay in L2. */
constexpr int32_t FEW_TILES = 600;

/* A segment with fewer whole tiles is read directly, which is sooner than waiting for them. */
constexpr int32_t LEAST_TILES = 2;

/* One block can read this many items without much delay. */
constexpr int32_t TINY_ITEMS = 28 << 10;

/* This many blocks start at once, so that even a short segment may have its own. */
constexpr int32_t FEW_SEGMENTS = 512;

/* Mean lengths that suit a block: shorter segments leave its threads idle, and longer ones leave
 * most of the work to the helpers. */
constexpr int64_t LEAST_BLOCK_BYTES = 4 << 10;
constexpr int64_t MOST_BLOCK_BYTES = 72 << 10;

/* Up to about twice the size of L2, blocks are also faster than tiles up to this length. */
constexpr int64_t MOST_CACHED_BLOCK_BYTES = 176 << 10;
constexpr int32_t CACHED_TILES = 4000;

/* A block of the usual width needs more than one trip to memory for a longer segment. */
constexpr int64_t LEAST_WIDE_BYTES = 16 << 10;

/* The segments that a tile marks in one trip to memory. */
constexpr int32_t TILE_SEGMENTS = BATCH * THREADS;

/* Tiles are made smaller only until a multiprocessor has this many. */
constexpr int32_t SMALL_TILES = 4;

/* A search for one item takes as long as a walk over this many segments. */
constexpr int32_t SEARCH_COST = 64;

int64_t bytes_of(const assay_segments &in) {
    return in.items * static_cast<int64_t>(assay_type_size(in.type));
}

tiling tiles_of_rows(const assay_segments &in, int64_t rows) {
    const int32_t tiles = std::max<int64_t>(divide_up(bytes_of(in), rows * ROW_BYTES), 1);
    const int32_t items = rows * ROW_BYTES / assay_type_size(in.type);
    return {.tiles = tiles, .tile_items = items, .first_scouted = tiles + 1};
}

/* An input that would leave the device part empty gets smaller tiles if its segments are short. */
tiling plan_tiles(const assay_segments &in, int32_t multiprocessors) {
    const int32_t resident = multiprocessors * TILES_PER_MULTIPROCESSOR;
    const int64_t wanted = std::clamp<int64_t>(divide_up(in.segments, TILE_SEGMENTS), 1,
                                               int64_t{multiprocessors} * SMALL_TILES);
    const int64_t rows = divide_up(bytes_of(in), wanted * ROW_BYTES);
    tiling plan = tiles_of_rows(in, std::clamp<int64_t>(rows, 1, THREADS));
    /* Scouts are for tiles after the first wave, unless a search is a single step. */
    if (plan.tiles > resident && in.segments > warp_lanes) {
        plan.scouts = multiprocessors;
        plan.first_scouted = resident - plan.scouts;
    }
    return plan;
}

tiling plan_scan(const assay_segments &in, int32_t multiprocessors) {
    tiling plan = plan_tiles(in, multiprocessors);
    plan.search_ends = plan.tile_items < 2 * SEARCHES && in.segments / SEARCH_COST > in.items;
    return plan;
}

/* Idle threads cost less the fewer blocks there are. */
bool suits_blocks(const assay_segments &in, int32_t tiles, int64_t mean_bytes) {
    const int64_t least =
        in.segments <= FEW_SEGMENTS
            ? 0
            : std::clamp(int64_t{in.segments} * 6 / 5, LEAST_BLOCK_BYTES / 4, LEAST_BLOCK_BYTES);
    const int64_t most = tiles <= CACHED_TILES ? MOST_CACHED_BLOCK_BYTES : MOST_BLOCK_BYTES;
    return in.segments > 0 && mean_bytes >= least && mean_bytes <= most;
}

void plan_blocks(tiling &plan, int32_t segments, int64_t mean_bytes, int32_t multiprocessors) {
    plan.method = reduce_method::BY_BLOCK;
    plan.wide = mean_bytes > LEAST_WIDE_BYTES && segments <= 2 * multiprocessors;
    /* A segment of up to twice the mean length is no straggler. Help also pays later where a block
     * is wide, or where the search for the segment is long. */
    const int32_t least = plan.wide || segments > FEW_SEGMENTS ? 2 * LEAST_TILES : LEAST_TILES;
    plan.least_tiles = std::max<int64_t>(least, 2 * mean_bytes / TILE_BYTES + 1);
    plan.helpers = std::max<int64_t>(std::min(2 * multiprocessors, plan.tiles),
                                     divide_up(plan.tiles, warp_lanes));
    plan.helpers_prefetch = plan.tiles <= multiprocessors;
}

tiling plan_reduce(const assay_segments &in, int32_t multiprocessors) {
    tiling plan = tiles_of_rows(in, THREADS);
    const int64_t mean_bytes = bytes_of(in) / std::max(in.segments, 1);
    /* Reduce by segment wins while one wave of blocks has a warp for every segment. Half a wave
     * starts sooner, and is enough until there is much to read. */
    const int32_t wave = multiprocessors * (plan.tiles > FEW_TILES / 2 ? 8 : 4);
    if (in.items <= TINY_ITEMS && in.segments >= plan.tiles && in.segments <= FEW_SEGMENTS) {
        plan.method = reduce_method::TINY;
    } else if (suits_blocks(in, plan.tiles, mean_bytes)) {
        plan_blocks(plan, in.segments, mean_bytes, multiprocessors);
    } else if (plan.tiles <= FEW_TILES && in.segments > 0 && in.segments <= wave * WARPS) {
        plan.method = reduce_method::BY_SEGMENT;
        plan.least_tiles = LEAST_TILES;
        plan.segment_blocks = std::min(in.segments, wave);
    } else {
        return plan_tiles(in, multiprocessors);
    }
    return plan;
}

/* Allocates the slots. It reads no input. */
template <typename Args, auto make_plan>
assay_status setup(assay_call *call) {
    tiling &plan = *static_cast<tiling *>(call->state);

    plan = make_plan(static_cast<const Args *>(call->args)->in,
                     assay_cuda_attribute(cudaDevAttrMultiProcessorCount));
    const size_t total_words = size_t{SLOT_WORDS<double>} * plan.tiles;
    const size_t bytes = sizeof(uint64_t) * (total_words + plan.tiles + 1);
    ASSAY_TRY(assay_allocate(call, &plan.totals.words, bytes));
    plan.bounds.words = plan.totals.words + total_words;
    ASSAY_TRY_CUDA(call, cudaMemsetAsync(plan.totals.words, 0, bytes, assay_stream(call)));
    return ASSAY_OK;
}

const tiling &next_launch(assay_call *call) {
    tiling &plan = *static_cast<tiling *>(call->state);
    plan.bounds.call = ++plan.totals.call;
    return plan;
}

assay_status run_reduce(assay_call *call) {
    const auto &args = *static_cast<const assay_segmented_reduce *>(call->args);
    const tiling &plan = next_launch(call);
    switch (plan.method) {
    case reduce_method::TINY:
        launch_reduce_tiny(args, assay_stream(call));
        break;
    case reduce_method::BY_BLOCK:
        launch_reduce_by_block(args, plan, assay_stream(call));
        break;
    case reduce_method::BY_SEGMENT:
        launch_reduce_by_segment(args, plan, assay_stream(call));
        break;
    case reduce_method::BY_TILE:
        launch_reduce_by_tile(args, plan, assay_stream(call));
        break;
    }
    return ASSAY_OK;
}

assay_status run_scan(assay_call *call) {
    const auto &args = *static_cast<const assay_segmented_scan *>(call->args);
    launch_scan(args, next_launch(call), assay_stream(call));
    return ASSAY_OK;
}

const assay_implementation implementations[] = {
    ASSAY_IMPLEMENTATION(.name = "cuda.auto", .operation = "segmented_reduce",
                         .summary =
                             "Equal tiles of items, or a warp or block for each of a few segments",
                         .device = "cuda", .state_size = sizeof(tiling),
                         .setup = setup<assay_segmented_reduce, plan_reduce>, .run = run_reduce),
    ASSAY_IMPLEMENTATION(.name = "cuda.auto", .operation = "segmented_scan",
                         .summary = "Equal tiles of items, in one pass", .device = "cuda",
                         .state_size = sizeof(tiling),
                         .setup = setup<assay_segmented_scan, plan_scan>, .run = run_scan),
    ASSAY_END};

} // namespace

ASSAY_PLUGIN(.implementations = implementations);
