/* What `setup` keeps for the triangular solve: the matrix in the order of solving.
 *
 * Consecutive nodes (see graph.cuh) form a slice, which one warp solves from its registers.
 * Consecutive slices form a tile, which one block solves with the unknowns in shared memory. */
#ifndef SPARSE_CUDA_SPSV_PLAN_CUH
#define SPARSE_CUDA_SPSV_PLAN_CUH

#include "common/warp.cuh"

#include <assay/cuda.h>
#include <assay/sparse.h>

/* A longer pack means fewer slices and shuffles, but more padding and longer polls. */
constexpr int32_t short_pack = 2;
constexpr int32_t long_pack = 4;

constexpr int32_t most_warps = 32;

/* A tile's shared memory has a slot for each of its unknowns, after these. */
constexpr int32_t marked_slot = 0; /* Looks unsolved. */
constexpr int32_t zero_slot = 1;   /* What padding multiplies. */
constexpr int32_t idle_slots = 2;  /* One for each lane, where it stores when it has no result. */
constexpr int32_t first_slot = idle_slots + warp_lanes;

/* A lane holds one pack of `Plan::pack` entries, which it reads with vector loads. A node takes as
 * many adjacent lanes as it has packs, and at least one. Its last pack is padded, and pack
 * 0 is all padding, for the lanes that have none. */
struct alignas(16) Slice {
    uint32_t filled; /* The lanes that have a pack. */
    uint32_t tails;  /* The last lane of each node. */
    uint32_t waves;  /* The last lane of each wave: a run of nodes with one level. */
    int32_t widest;  /* The most lanes that a node takes. */
    int32_t first_position;
    int32_t first_pack;
    /* A gate is an unknown that is solved shortly before those that the slice first needs. */
    int32_t near_gate; /* Encoded like a source. */
    int32_t far_gate;  /* The same, or 0 if no source lies in an earlier tile. */
};

struct alignas(16) Tile {
    int32_t first_position;
    int32_t first_slice;
    int32_t first_row; /* The part of x that is worth fetching ahead; it may be empty. */
    int32_t end_row;
};

struct Plan {
    int32_t pack;
    int32_t nodes;
    int32_t pack_count;
    int32_t slice_count;
    int32_t tile_count;
    int32_t tile_nodes; /* No tile has more. */
    int32_t warps;      /* In a block. */
    int32_t solvers;    /* The warps that solve. One more, if there is one, fetches ahead. */
    bool linked;        /* Whether any tile needs an earlier one. */
    Tile *tiles;        /* With one more that marks the end. */
    Slice *slices;

    /* For each entry. A source is its unknown's byte offset among the tile's slots or, if negative,
     * that unknown's position less the tile's first. */
    int32_t *sources;
    void *values; /* See `value`. */

    /* For each position, and one more. */
    int32_t *rows; /* The index in x and y, or -1 for a partial sum. */
    void *diagonal;
    void *published; /* The unknown. The last element counts the tiles that have started. */

    /* Packs of more than 16 bytes are stored in two halves, so that a warp's loads are adjacent. */
    template <typename Real>
    __device__ Real &value(int64_t index, int32_t entry) const {
        const int32_t run = min(pack, static_cast<int32_t>(sizeof(int4) / sizeof(Real)));
        const int64_t half = entry / run;
        return static_cast<Real *>(values)[(half * pack_count + index) * run + entry % run];
    }
};

/* Readies the kernel for this type and pack, and gives the most nodes that a tile may have. */
assay_status prepare_solver(assay_call *call, assay_type type, int32_t pack, int32_t *capacity);

/* Queues one solve. */
assay_status solve(assay_call *call, const assay_spsv &args, const Plan &plan);

#endif
