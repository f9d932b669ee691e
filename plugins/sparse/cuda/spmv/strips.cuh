/* Strips: the format for matrices whose nearby rows use nearby parts of x, and for all small ones.
 *
 * The entries stay in row order, in chunks (see chunks.cuh) where each lane has consecutive ones. A
 * bit for each entry marks the end of a row, and an empty row is one entry of padding. So an entry
 * costs its value and 17 bits, a row costs nothing, and all warps do equal work whatever the rows'
 * lengths. A block takes one strip of consecutive chunks, a chunk for each warp in each round.
 *
 * A row's sum has up to three parts: that in the lane where it ends, that in earlier lanes, which
 * comes by shuffles, and the "tails" of earlier chunks, which come through shared memory. */
#ifndef SPARSE_CUDA_SPMV_STRIPS_CUH
#define SPARSE_CUDA_SPMV_STRIPS_CUH

#include "sparse/cuda/spmv/carries.cuh"
#include "sparse/cuda/spmv/chunks.cuh"

constexpr int32_t most_strip_warps = 32;
constexpr int32_t most_strip_threads = most_strip_warps * warp_lanes;

template <typename Real, int32_t Entries>
struct strip_matrix {
    chunk_store<Real, Entries> store;
    int32_t *first_rows; /* The row of each chunk's first entry. */
    uint8_t *row_ends;   /* For each lane of each chunk, a bit for each entry that ends a row. */
    carry_list<Real> carries;
    int32_t strips;
    int32_t warps;
    int32_t rounds;
    int32_t most_rows; /* The most rows that end in one chunk. */

    __host__ __device__ int64_t chunks() const {
        return int64_t{strips} * rounds * warps;
    }

    /* Gives lane w the first row of warp w's chunk, in the round that starts with chunk `first`. */
    __device__ int32_t load_first_rows(int32_t first) const {
        return first_rows[first + min(lane_index(), warps - 1)];
    }
};

/* This lane's byte for a chunk, from an array that has one for each lane of each chunk. */
__device__ inline uint32_t lane_bits(const uint8_t *bits, int32_t chunk) {
    return bits[int64_t{chunk} * warp_lanes + lane_index()];
}

/* The row in which a warp's chunk starts. */
struct chunk_start {
    int32_t row;
    int32_t earlier_warps; /* Whose chunks lie wholly in that row. */

    /* From the result of load_first_rows. */
    __device__ chunk_start(int32_t first_rows, int32_t warp) {
        row = __shfl_sync(all_lanes, first_rows, warp);
        earlier_warps = __popc(__ballot_sync(all_lanes, first_rows == row) & ((1U << warp) - 1));
    }

    /* The part of the row that lies before the chunk. `tail` is that of the chunk just before, and
     * the tails of those before it precede it. */
    template <typename Real>
    __device__ Real sum_before(const Real *tail) const {
        constexpr int32_t in_flight = 8;
        Real sum = *tail;
#pragma unroll 1
        for (int32_t first = 1; first <= earlier_warps; first += in_flight) {
            Real halves[2] = {};
#pragma unroll
            for (int32_t at = 0; at < in_flight; at++) {
                halves[at % 2] += first + at <= earlier_warps ? tail[-first - at] : 0;
            }
            sum += halves[0] + halves[1];
        }
        return sum;
    }
};

/* Given the sum of each lane's entries after its last end of a row, writes the chunk's tail and
 * returns what earlier lanes hold of the lane's first row. A row ends in each of `closed_lanes`. */
template <typename Real>
__device__ Real pass_on(Real sum, uint32_t closed_lanes, Real *tail) {
    sum = segmented_scan(sum, closed_lanes);
    if (lane_index() == warp_lanes - 1) {
        *tail = sum;
    }
    const Real before = __shfl_up_sync(all_lanes, sum, 1);
    return lane_index() > 0 ? before : 0;
}

#endif
