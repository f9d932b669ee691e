/* What one lane does in every kernel: read its group's part of a bundle, keep sums, and store them.
 */
#ifndef SPARSE_CUDA_SPMM_LANE_CUH
#define SPARSE_CUDA_SPMM_LANE_CUH

#include "format.cuh"
#include "memory.cuh"

#include <bit>

/* Calls visit(steps), unless there are none, with their number as a constant. */
template <typename Visit>
__device__ void with_odd_steps(uint32_t steps, Visit visit) {
    if (steps == 1) {
        visit(std::integral_constant<int32_t, 1>{});
    } else if (steps == 2) {
        visit(std::integral_constant<int32_t, 2>{});
    } else if (steps == 3) {
        visit(std::integral_constant<int32_t, 3>{});
    }
}

/* The arguments of a kernel. */
template <typename Value>
struct Launch {
    spmm_layout layout;
    spmm_dense dense;
    Value alpha;
    Value beta;
    int32_t slice_columns;
    int32_t slices;
    int32_t b_row_bytes;

    Launch(const spmm_plan &plan, const spmm_layout &layout, const spmm_dense &dense)
        : layout(layout), dense(dense), alpha(dense.alpha), beta(dense.beta),
          slice_columns(plan.slice), slices(divide_up(dense.k, plan.slice)),
          b_row_bytes(dense.b_row_stride * sizeof(Value)) {
    }

    __device__ spmm_bundle bundle(int32_t index) const {
        return load<spmm_bundle, Source::cached>(&layout.bundles[index]);
    }
};

/* Returns visit(launch), with the Launch for the elements' type. */
template <typename Visit>
cudaError_t with_launch(const spmm_plan &plan, const spmm_layout &layout, const spmm_dense &dense,
                        Visit visit) {
    return dense.type == ASSAY_F32 ? visit(Launch<float>(plan, layout, dense))
                                   : visit(Launch<double>(plan, layout, dense));
}

/* Queues a kernel that may need more shared memory than the default limit. */
template <typename Value>
cudaError_t launch_with_shared(void (*kernel)(Launch<Value>), dim3 blocks, int32_t threads,
                               int32_t shared_bytes, cudaStream_t stream,
                               const Launch<Value> &launch) {
    if (cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, shared_bytes) ==
        cudaSuccess) {
        kernel<<<blocks, threads, shared_bytes, stream>>>(launch);
    }
    return cudaGetLastError();
}

/* One of a group's `lanes`. It covers `loads` parts of `width` elements in each of a panel's `rows`
 * rows. The lanes take turns, so that each load of the group is contiguous. */
template <typename Element, int32_t width, int32_t lanes, int32_t loads, int32_t rows = 1>
struct Lane {
    using Value = Element;
    using Part = Vector<Value, width>;
    using Row = Part[loads];
    using Sums = Row[rows];
    static constexpr int32_t panel_rows = rows;
    static constexpr int32_t lane_count = lanes;
    static constexpr int32_t part_count = loads;
    static constexpr int32_t part_width = width;
    static constexpr int32_t groups = warp_lanes / lanes;

    const Launch<Value> &launch;
    int32_t slice;
    int32_t group;
    int32_t first_column;
    int32_t columns_left; /* From first_column to the end of the slice. */

    __device__ Lane(const Launch<Value> &launch, int32_t slice)
        : launch(launch), group(lane_index() / lanes) {
        move_to(slice);
    }

    __device__ void move_to(int32_t next_slice) {
        slice = next_slice;
        first_column = slice * launch.slice_columns + threadIdx.x % lanes * width;
        columns_left = min((slice + 1) * launch.slice_columns, launch.dense.k) - first_column;
    }

    static bool suits(const spmm_plan &plan) {
        return plan.width == width && plan.lanes == lanes && plan.loads == loads &&
               plan.panel_rows == rows;
    }

    /* From first_column. */
    __device__ static constexpr int32_t column_offset(int32_t part, int32_t element) {
        return part * lanes * width + element;
    }

    __device__ bool covers(int32_t part, int32_t element = 0) const {
        return column_offset(part, element) < columns_left;
    }

    __device__ int64_t b_column_stride() const {
        return width > 1 ? 1 : launch.dense.b_column_stride;
    }

    __device__ const int32_t *pattern(const spmm_bundle &bundle) const {
        return launch.layout.patterns + int64_t{bundle.pattern} * groups;
    }

    __device__ const Value *values(const spmm_bundle &bundle) const {
        return static_cast<const Value *>(launch.layout.values) +
               int64_t{bundle.values} * groups * rows;
    }

    __device__ Header header(const spmm_bundle &bundle, int32_t slot) const {
        const int32_t *words = pattern(bundle) + (slot * groups + group) * header_steps;
        if constexpr (groups < header_steps) {
            return std::bit_cast<Header>(int2{__ldg(words), __ldg(words + 1)});
        }
        return load<Header, Source::cached>(words);
    }

    /* This group's first item in the first whole chunk, given its first in the bundle. */
    template <int32_t step_items = 1, typename Item>
    __device__ const Item *first_whole_chunk(const Item *own, uint32_t odd_steps) const {
        constexpr int32_t unit = chunk_unit<Item>(groups);
        const int32_t items = odd_steps * groups * step_items + group * (unit - 1);
        return own + items;
    }

    /* Reads this group's items of a chunk of `steps` steps, given where its first one is. */
    template <int32_t steps, Source source, typename Item, int32_t count>
    __device__ void load_chunk(const Item *own, Item (&items)[count]) const {
        constexpr bool whole = steps == CHUNK_STEPS;
        constexpr int32_t unit = whole ? chunk_unit<Item>(groups) : 1;
#pragma unroll
        for (int32_t item = 0; item < count; item += unit) {
            const auto vector = load<Vector<Item, unit>, source>(
                own + place_in_chunk<Item>(whole, item, 0, groups));
            memcpy(&items[item], &vector, sizeof vector);
        }
    }

    /* Calls visit(row, part, element) for every one of a lane's sums. */
    template <typename Visit>
    __device__ static void for_each_sum(Visit visit) {
#pragma unroll
        for (int32_t index = 0; index < rows * loads * width; index++) {
            visit(index / (loads * width), index / width % loads, index % width);
        }
    }

    __device__ static void add_product(Row &sums, Value factor, const Row &b_row) {
#pragma unroll
        for (int32_t index = 0; index < loads * width; index++) {
            sums[index / width].at[index % width] +=
                factor * b_row[index / width].at[index % width];
        }
    }

    /* Adds up the groups that share a panel. */
    __device__ void join_groups(Header header, Sums &sums) const {
#pragma unroll 1
        for (uint32_t bit = 0; __any_sync(all_lanes, bit < header.way_bits); bit++) {
            for_each_sum([&](int32_t row, int32_t part, int32_t element) {
                Value &sum = sums[row][part].at[element];
                const Value other = __shfl_xor_sync(all_lanes, sum, lanes << bit);
                sum += bit < header.way_bits ? other : 0;
            });
        }
    }

    /* c = alpha sums + beta c, for a part that is contiguous in C. */
    __device__ void update(Value *c, const Part &sums) const {
        Part result = {};
        if (launch.beta != 0) {
            result = load<Part, Source::streamed>(c);
        }
#pragma unroll
        for (int32_t element = 0; element < width; element++) {
            result.at[element] = launch.alpha * sums.at[element] + launch.beta * result.at[element];
        }
        store_streaming(c, result);
    }

    /* Calls visit(index, address) for this lane's elements of a row of C, from its first. */
    template <typename Visit>
    __device__ void for_each_element(Value *c, Visit visit) const {
#pragma unroll
        for (int32_t index = 0; index < loads * width; index++) {
            const int32_t element = index % width;
            if (covers(index / width, element)) {
                visit(index, c);
            }
            const int32_t columns = element + 1 < width ? 1 : (lanes - 1) * width + 1;
            c = keep(c + int64_t{columns} * launch.dense.c_column_stride);
        }
    }

    /* Stores one row's sums; `c` is this lane's first element of it. */
    __device__ void store(Value *c, const Row &sums) const {
        if (width > 1 && launch.dense.c_vectors) {
#pragma unroll
            for (int32_t part = 0; part < loads; part++) {
                if (covers(part)) {
                    update(c + column_offset(part, 0), sums[part]);
                }
            }
            return;
        }
        /* All old values are asked for before the first store, which no load could pass. */
        Value old[loads * width] = {};
        if (launch.beta != 0) {
            for_each_element(c, [&](int32_t index, Value *element) {
                old[index] = load<Value, Source::streamed>(element);
            });
        }
        for_each_element(c, [&](int32_t index, Value *element) {
            const Value sum = sums[index / width].at[index % width];
            store_streaming(element, launch.alpha * sum + launch.beta * old[index]);
        });
    }

    __device__ void store_panel(int32_t origin, Header header, const Sums &sums) const {
        const spmm_dense &dense = launch.dense;
        Value *c = static_cast<Value *>(dense.c) + int64_t{first_column} * dense.c_column_stride +
                   int64_t{origin + header.row} * dense.c_row_stride;
#pragma unroll
        for (int32_t row = 0; row < rows; row++, c += dense.c_row_stride) {
            if (row < header.rows) {
                store(c, sums[row]);
            }
        }
    }
};

template <typename Value, int32_t lanes, int32_t loads, int32_t rows = 1>
using VectorLane = Lane<Value, VECTOR_BYTES / sizeof(Value), lanes, loads, rows>;

#endif
