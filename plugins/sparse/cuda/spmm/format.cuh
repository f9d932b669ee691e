/* The layout of a bundle, shared by the code that writes it and the kernels that read it.
 *
 * A *step* is one item for each group of the warp. A bundle's pattern is two steps of headers for
 * each slot, then `length` steps of columns. Its values are `length` steps for each row of a panel.
 * Rows and columns count from the bundle's origin, so bundles of a regular mesh have equal
 * patterns.
 */
#ifndef SPARSE_CUDA_SPMM_FORMAT_CUH
#define SPARSE_CUDA_SPMM_FORMAT_CUH

#include "common/warp.cuh"
#include "spmm.h"

#include <algorithm>

constexpr uint32_t golden_ratio = 0x9E3779B1; /* For hashing. */

struct alignas(16) spmm_bundle {
    int32_t pattern; /* Where the pattern starts, in steps. */
    int32_t values;  /* Where the values start, in steps of whole panels. */
    int32_t origin;
    int32_t length;
};

/* Where the sums of a piece go. */
struct Header {
    int32_t row;
    uint32_t rows : 3;     /* To store; 0 in all but the first of the groups that share a panel. */
    uint32_t way_bits : 3; /* The panel is shared by 2^way_bits neighbouring groups. */
    uint32_t split : 26;   /* 1 + its number among the rows split over bundles, or 0. */
};

constexpr int32_t header_steps = sizeof(Header) / sizeof(int32_t);

/* The column that pads a piece to its bundle's length. */
constexpr int32_t no_column = INT32_MIN;

/* The items that a group loads at once from a whole chunk: 16 bytes, or as many as the steps before
 * it are sure to leave aligned. */
template <typename Item>
__host__ __device__ constexpr int32_t chunk_unit(int32_t groups) {
    return std::min<int32_t>(VECTOR_BYTES / sizeof(Item), groups);
}

/* The place of a group's `item` within a chunk. A bundle starts with the steps that do not fill a
 * chunk, in which the groups take turns item by item. In a whole chunk they take turns unit by
 * unit. Either way a warp's load is contiguous, and nothing is padded to a whole chunk. */
template <typename Item>
__device__ constexpr int32_t place_in_chunk(bool whole, int32_t item, int32_t group,
                                            int32_t groups) {
    const int32_t unit = chunk_unit<Item>(groups);
    return whole ? (item / unit * groups + group) * unit + item % unit : item * groups + group;
}

/* Where a group's column and values of one step lie in a bundle of `length` steps. */
struct Step {
    int32_t group;
    int32_t groups;
    bool whole;
    int32_t within; /* Its chunk. */
    int32_t chunk;

    __device__ Step(int32_t step, int32_t length, int32_t group, int32_t groups)
        : group(group), groups(groups), whole(step >= length % CHUNK_STEPS),
          within(whole ? (step - length % CHUNK_STEPS) % CHUNK_STEPS : step),
          chunk((step - within) * groups) {
    }

    __device__ int32_t column() const {
        return chunk + place_in_chunk<int32_t>(whole, within, group, groups);
    }

    template <typename Value>
    __device__ int32_t value(int32_t row, int32_t rows) const {
        return chunk * rows + place_in_chunk<Value>(whole, within * rows + row, group, groups);
    }
};

/* Where a row has no entry, its value is -0. An entry of -0 is stored as +0, which adds the same.
 */
template <typename Value>
__device__ bool is_absent(Value value) {
    return value == 0 && signbit(value);
}

#endif
