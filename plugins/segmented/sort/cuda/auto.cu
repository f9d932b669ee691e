/* cuda.auto for segmented_sort: its workspace and its launches. They depend on the two counts
 * alone, never on the offsets. */
#include "segmented/sort/cuda/kernels.cuh"
#include "segmented/sort/key_type.cuh"
#include "segmented/sort/whole_radix.cuh"

#include <algorithm>
#include <assay/cuda.h>

namespace {

/* Up to here, quadratic work in one launch is done sooner than a partition. */
constexpr int32_t SMALL_ITEMS = 1 << 15;

/* A block for each segment pays while the blocks make about one wave. */
constexpr int32_t FEW_PER_MULTIPROCESSOR = 4;

/* From here, one segment of 4-byte keys is cut so finely that the four passes of a radix sort
 * are faster. */
constexpr int32_t RADIX_ITEMS = 100 << 20;

template <class Key>
struct State : cub_work {
    Sort<Key> sort;
    bool few;               /* Each segment gets a block. */
    bool small;             /* The same, and the items are few too. */
    int32_t block_segments; /* For each block of sort_many. */
    int32_t queued_blocks;  /* The grid of sort_queued. */
};

template <class Key>
State<Key> &state_of(const assay_call *call) {
    return *static_cast<State<Key> *>(call->state);
}

template <class Element>
assay_status allocate(assay_call *call, Element **memory, int64_t count) {
    return assay_allocate(call, memory, sizeof(Element) * count);
}

/* Enough for any offsets. A queued run stands for more than LONGEST_SHORT items or for a bucket,
 * and a long run has at most one tile that is not full. */
template <class Key>
assay_status allocate_workspace(assay_call *call, Sort<Key> &sort, int32_t items) {
    static_assert(ITEMS_PER_BUCKET<Key> >= LONGEST_SHORT);
    const int64_t tiles = items / BLOCK_KEYS<Key> * 2;
    sort.queues.capacity = items / LONGEST_SHORT;
    ASSAY_TRY(allocate(call, &sort.queues.runs, sort.queues.capacity * QUEUES));
    ASSAY_TRY(allocate(call, &sort.spare, items));
    ASSAY_TRY(allocate(call, &sort.plan.tiles, tiles));
    ASSAY_TRY(allocate(call, &sort.plan.buckets, items / ITEMS_PER_BUCKET<Key>));
    ASSAY_TRY(allocate(call, &sort.plan.labels, tiles * Labels<Key>::VECTORS * THREADS));
    ASSAY_TRY(allocate(call, &sort.queues.counters, 1));
    ASSAY_TRY_CUDA(call,
                   cudaMemsetAsync(sort.queues.counters, 0, sizeof(Counters), assay_stream(call)));
    return ASSAY_OK;
}

/* More items for a block leave fewer of its warps part filled; fewer spread a small input over the
 * device and shorten the last wave. */
int32_t segments_for_block(const assay_segments &in, int32_t multiprocessors) {
    const int64_t items = std::clamp(in.items / std::max(3 * multiprocessors, 1), 512, 16384);
    return std::clamp<int64_t>(items * in.segments / in.items, WARPS, THREADS);
}

bool suits_radix(const assay_call *call) {
    const assay_segments &in = static_cast<const assay_segmented_sort *>(call->args)->in;
    return in.segments == 1 && in.items >= RADIX_ITEMS && assay_type_size(in.type) == 4;
}

template <class Key>
assay_status prepare(assay_call *call, const assay_segments &in, const Key *values, Key *out) {
    const int32_t multiprocessors = assay_cuda_attribute(cudaDevAttrMultiProcessorCount);
    State<Key> &state = state_of<Key>(call);
    state.sort = Sort<Key>{in.offsets, in.segments, values, out};
    state.few = in.segments <= FEW_PER_MULTIPROCESSOR * multiprocessors;
    state.small = state.few && in.items <= SMALL_ITEMS;
    if (state.small) {
        return ASSAY_OK;
    }
    state.block_segments = segments_for_block(in, multiprocessors);

    /* Blocks that cannot get work would only slow the grid's barriers. */
    const int32_t useful_blocks = in.items / (BLOCK_KEYS<Key> / 2) + QUEUES;
    int resident = 0;
    ASSAY_TRY_CUDA(call, cudaOccupancyMaxActiveBlocksPerMultiprocessor(&resident, sort_queued<Key>,
                                                                       THREADS, 0));
    state.queued_blocks = std::min(resident * multiprocessors, useful_blocks);
    return allocate_workspace(call, state.sort, in.items);
}

template <class Key>
assay_status launch(assay_call *call, const assay_segments &in, State<Key> &state) {
    const cudaStream_t stream = assay_stream(call);
    if (state.small) {
        const int32_t windows = (in.items - 1) / CHUNK + 1;
        sort_small<<<in.segments + windows, THREADS, 0, stream>>>(state.sort);
        return ASSAY_OK;
    }
    if (state.few) {
        sort_few<<<in.segments, FEW_THREADS, 0, stream>>>(state.sort);
    } else {
        const int32_t blocks = (in.segments - 1) / state.block_segments + 1;
        sort_many<<<blocks, THREADS, 0, stream>>>(state.sort, state.block_segments);
    }
    void *arguments[] = {&state.sort};
    ASSAY_TRY_CUDA(call, cudaLaunchCooperativeKernel(sort_queued<Key>, state.queued_blocks, THREADS,
                                                     arguments, 0, stream));
    return ASSAY_OK;
}

assay_status setup(assay_call *call) {
    if (suits_radix(call)) {
        return allocate_work<run_whole_radix>(call);
    }
    return with_keys(call, [&](const assay_segments &in, const auto *values, auto *out) {
        return prepare(call, in, values, out);
    });
}

assay_status run(assay_call *call) {
    if (suits_radix(call)) {
        return run_whole_radix(call);
    }
    return with_keys(call, [&]<class Key>(const assay_segments &in, const Key *, Key *) {
        return launch(call, in, state_of<Key>(call));
    });
}

const assay_implementation implementations[] = {
    ASSAY_IMPLEMENTATION(.name = "cuda.auto", .operation = "segmented_sort",
                         .summary = "By length: sorting networks, a counting sort, a sample sort",
                         .device = "cuda", .state_size = sizeof(State<double>), .setup = setup,
                         .run = run),
    ASSAY_END};

} // namespace

ASSAY_PLUGIN(.implementations = implementations);
