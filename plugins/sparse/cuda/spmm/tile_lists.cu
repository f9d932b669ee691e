/* Lists the distinct columns of each tile, and turns the columns in its bundles into places in
 * that list. A block takes a tile, and each of its warps one bundle. */
#include "format.cuh"
#include "sparse/cuda/common/setup.cuh"

namespace {

/* More columns than this would not fit in shared memory as rows of 128 bytes. */
constexpr int32_t most_columns = 2048;

/* A hash set with room for one more column from every thread once it is too full. */
constexpr int32_t table_bits = 12;
constexpr int32_t table_size = 1 << table_bits;
constexpr int32_t vacant = -1;

struct ColumnSet {
    int32_t table[table_size];
    int32_t members[table_size];
    int32_t count;

    __device__ void insert(int32_t column) {
        for (uint32_t place = column * golden_ratio >> (32 - table_bits);
             *static_cast<volatile int32_t *>(&count) <= most_columns;
             place = (place + 1) % table_size) {
            const int32_t found = atomicCAS(&table[place], vacant, column);
            if (found == vacant) {
                members[atomicAdd(&count, 1)] = column;
            }
            if (found == vacant || found == column) {
                return;
            }
        }
    }
};

/* Calls visit(word, origin) on each column word of this warp's bundle. */
template <typename Visit>
__device__ void for_each_word(const spmm_layout &layout, int32_t groups, Visit visit) {
    const int64_t index = (int64_t{blockIdx.x} * blockDim.x + threadIdx.x) / warp_lanes;
    if (index < layout.bundle_count) {
        const spmm_bundle bundle = layout.bundles[index];
        int32_t *words = layout.patterns + (int64_t{bundle.pattern} + header_steps) * groups;
        for (int32_t word = lane_index(); word < bundle.length * groups; word += warp_lanes) {
            visit(words[word], bundle.origin);
        }
    }
}

__device__ void collect_columns(const spmm_layout &layout, int32_t groups, ColumnSet &set) {
    for (int32_t place = threadIdx.x; place < table_size; place += blockDim.x) {
        set.table[place] = vacant;
    }
    if (threadIdx.x == 0) {
        set.count = 0;
    }
    __syncthreads();
    for_each_word(layout, groups, [&](int32_t word, int32_t origin) {
        if (word != no_column) {
            set.insert(origin + word);
        }
    });
    __syncthreads();
}

__global__ void measure_kernel(spmm_layout layout, int32_t groups, spmm_tile_sizes *sizes) {
    __shared__ ColumnSet set;
    collect_columns(layout, groups, set);
    if (threadIdx.x == 0) {
        const int32_t warps = blockDim.x / warp_lanes;
        const int32_t first = blockIdx.x * warps;
        const spmm_bundle last = layout.bundles[min(first + warps, layout.bundle_count) - 1];
        atomicMax(&sizes->steps, last.values + last.length - layout.bundles[first].values);
        atomicMax(&sizes->columns, set.count > most_columns ? INT32_MAX : set.count);
        atomicAdd(&sizes->all_columns, set.count);
    }
}

__global__ void list_kernel(spmm_layout layout, int32_t groups, int32_t row_bytes) {
    __shared__ ColumnSet set;
    collect_columns(layout, groups, set);
    int32_t *sorted = set.table;
    for (int32_t member = threadIdx.x; member < set.count; member += blockDim.x) {
        const int32_t column = set.members[member];
        int32_t rank = 0;
        for (int32_t other = 0; other < set.count; other++) {
            rank += set.members[other] < column;
        }
        sorted[rank] = column;
    }
    __syncthreads();
    int32_t *list = layout.tile_lists + int64_t{blockIdx.x} * layout.tile.columns;
    for (int32_t place = threadIdx.x; place < layout.tile.columns; place += blockDim.x) {
        list[place] = place < set.count ? sorted[place] : vacant;
    }
    for_each_word(layout, groups, [&](int32_t &word, int32_t origin) {
        word = word == no_column ? 0 : first_at_least(sorted, set.count, origin + word) * row_bytes;
    });
}

uint32_t count_tiles(const spmm_plan &plan, const spmm_layout &layout) {
    return static_cast<uint32_t>(divide_up(layout.bundle_count, plan.threads / warp_lanes));
}

} // namespace

assay_status spmm_measure_tiles(assay_call *call, const spmm_plan *plan, spmm_layout *layout) {
    spmm_tile_sizes *found = nullptr;
    ASSAY_TRY(device_allocate_zeros(call, &found, 1));
    measure_kernel<<<count_tiles(*plan, *layout), plan->threads, 0, assay_stream(call)>>>(
        *layout, warp_lanes / plan->lanes, found);
    return device_take(call, &layout->tile, found);
}

assay_status spmm_list_tiles(assay_call *call, const spmm_plan *plan, spmm_layout *layout) {
    const uint32_t tiles = count_tiles(*plan, *layout);
    ASSAY_TRY(device_allocate(call, &layout->tile_lists, int64_t{tiles} * layout->tile.columns));
    list_kernel<<<tiles, plan->threads, 0, assay_stream(call)>>>(
        *layout, warp_lanes / plan->lanes, plan->lanes * plan->loads * VECTOR_BYTES);
    return assay_cuda_status(call->reason, cudaGetLastError(), "listing the columns of tiles");
}
