/* One warp solves one slice. It has the entries in its registers before it waits, so the path from
 * one unknown to the next is a load, a vote, a few multiply-adds and shuffles, and a store. */
#ifndef SPARSE_CUDA_SPSV_SLICE_CUH
#define SPARSE_CUDA_SPSV_SLICE_CUH

#include "sparse/cuda/spsv/unknowns.cuh"

#include <type_traits>

template <typename Real>
struct Vectors {
    Real alpha;
    const Real *x;
    Real *y;
};

/* Loads one of `count` packs, which is read only once, with the widest loads that fit it. */
template <typename Item, int32_t pack>
__device__ void load_pack(const Item *packs, uint32_t index, uint32_t count, Item (&items)[pack]) {
    using Vector = std::conditional_t<sizeof items % sizeof(int4) == 0, int4, int2>;
    constexpr uint32_t parts = pack * sizeof(Item) / sizeof(Vector);
    Vector vectors[parts];
#pragma unroll
    for (uint32_t part = 0; part < parts; part++) {
        vectors[part] = __ldcs(reinterpret_cast<const Vector *>(packs) + (index + part * count));
    }
    memcpy(items, vectors, sizeof items);
}

/* One lane's pack of entries. An operand is marked until its unknown has arrived. */
template <typename Real, int32_t pack>
struct Share {
    int32_t sources[pack];
    Real values[pack];
    Real operands[pack];

    __device__ Share(const Plan &plan, const Slice &slice, uint32_t own) {
        const uint32_t filled = slice.filled;
        const uint32_t index =
            (filled & own) != 0 ? slice.first_pack + __popc(filled & (own - 1)) : 0;
        load_pack(plan.sources, index, plan.pack_count, sources);
        load_pack(static_cast<const Real *>(plan.values), index, plan.pack_count, values);
#pragma unroll
        for (int32_t entry = 0; entry < pack; entry++) {
            operands[entry] = with_leading_word(Real{0}, mark);
        }
    }
    /* A far source looks at the slot that stays marked, which spares a test. */
    __device__ void poll_near(const Unknowns<Real> &unknowns) {
#pragma unroll
        for (int32_t entry = 0; entry < pack; entry++) {
            if (is_marked(operands[entry])) {
                load_near(unknowns.slots + max(sources[entry], marked_slot), operands[entry]);
            }
        }
    }
    __device__ void poll_far(const Unknowns<Real> &unknowns) {
#pragma unroll
        for (int32_t entry = 0; entry < pack; entry++) {
            if ((leading_word(operands[entry]) & (sources[entry] >> 31)) == mark) {
                load_far(unknowns.published, sources[entry], operands[entry]);
            }
        }
    }
    __device__ uint32_t lanes_awaiting_far() const {
        uint32_t greatest = 0;
#pragma unroll
        for (int32_t entry = 0; entry < pack; entry++) {
            greatest = max(greatest, leading_word(operands[entry]) & (sources[entry] >> 31));
        }
        return __ballot_sync(all_lanes, greatest == mark);
    }
    __device__ uint32_t complete_lanes() const {
        uint32_t greatest = 0;
#pragma unroll
        for (int32_t entry = 0; entry < pack; entry++) {
            greatest = max(greatest, leading_word(operands[entry]));
        }
        return __ballot_sync(all_lanes, greatest != mark);
    }
    __device__ Real subtracted_from(Real sum) const {
#pragma unroll
        for (int32_t entry = 0; entry < pack; entry++) {
            sum = fma(-values[entry], operands[entry], sum);
        }
        return sum;
    }
};

/* What a lane knows of its node. Only the node's last lane has the numbers. */
template <typename Real>
struct Node {
    uint32_t own; /* This lane's bit. */
    int32_t lane_in_node;
    int32_t index; /* Within the tile. */
    Real right_side;
    Real scale;
};

/* Leaves each node's sum in its last lane. */
template <int32_t steps, typename Real>
__device__ Real sum_over_node(Real sum, int32_t lane_in_node) {
#pragma unroll
    for (int32_t distance = 1; distance < 1 << steps; distance *= 2) {
        const Real earlier = __shfl_up_sync(all_lanes, sum, distance);
        if (lane_in_node >= distance) {
            sum += earlier;
        }
    }
    return sum;
}

/* The last lanes of the nodes whose lanes are all complete: a one added at a node's first lane
 * carries to its last only then. */
__device__ inline uint32_t complete_nodes(uint32_t complete, uint32_t tails) {
    return ((complete & ~tails) + (tails << 1 | 1)) & complete & tails;
}

/* The lanes up to the end of the first wave that has an unsolved node. */
__device__ inline uint32_t through_next_wave(uint32_t unsolved, uint32_t waves) {
    const uint32_t ends = waves & (unsolved | -unsolved);
    return ends ^ (ends - 1);
}

/* Where a slice stands. Each mask has a bit for each lane. */
template <typename Real>
struct Progress {
    uint32_t unsolved; /* The last lanes of the unsolved nodes. */
    uint32_t needed;   /* The lanes that must be complete for the next wave. */
    uint32_t far;      /* The lanes that await earlier tiles. */
    Real result;       /* This lane's unknown, once solved. */
};

/* Solves each wave when all of its operands have arrived, and with it any later node that is ready,
 * until the slice is done or the next wave awaits an earlier tile. */
template <int32_t steps, typename Real, int32_t pack>
__device__ void solve_waves(const Slice &slice, Share<Real, pack> &share, const Node<Real> &node,
                            const Unknowns<Real> &unknowns, Progress<Real> &progress) {
    /* Watching one word takes few issue slots from the warps that can move. */
    while (!unknowns.has_arrived(unknowns.slots + slice.near_gate)) {
    }
    do {
        uint32_t complete = 0;
        do {
            share.poll_near(unknowns);
            complete = share.complete_lanes();
        } while ((progress.needed & ~complete) != 0);
        const Real sum = share.subtracted_from(node.right_side);
        const Real solution = unmarked(sum_over_node<steps>(sum, node.lane_in_node) * node.scale);
        const uint32_t ready = complete_nodes(complete, slice.tails) & progress.unsolved;
        /* All lanes store, since a branch round an atomic would lengthen every step. */
        store_near((ready & node.own) != 0 ? unknowns.near(node.index) : unknowns.idle(), solution);
        if ((ready & node.own) != 0) {
            store_far(unknowns.published, node.index, solution);
            progress.result = solution;
        }
        progress.unsolved &= ~ready;
        progress.needed = through_next_wave(progress.unsolved, slice.waves);
    } while (progress.unsolved != 0 && (progress.needed & progress.far) == 0);
}

/* A loop for each number of shuffles keeps branches off the path between unknowns. */
template <typename... Arguments>
__device__ void solve_waves_of_width(int32_t widest, Arguments &...arguments) {
    if (widest <= 2) {
        widest == 1 ? solve_waves<0>(arguments...) : solve_waves<1>(arguments...);
    } else if (widest <= 8) {
        widest <= 4 ? solve_waves<2>(arguments...) : solve_waves<3>(arguments...);
    } else {
        widest <= 16 ? solve_waves<4>(arguments...) : solve_waves<5>(arguments...);
    }
}

template <typename Real, int32_t pack>
__device__ void solve_slice(const Plan &plan, const Slice &slice, const Unknowns<Real> &unknowns,
                            const Vectors<Real> &vectors, uint32_t own) {
    const uint32_t earlier_tails = slice.tails & (own - 1);
    const int32_t position = slice.first_position + __popc(earlier_tails);
    Share<Real, pack> share(plan, slice, own);
    const Real diagonal = __ldcs(static_cast<const Real *>(plan.diagonal) + position);
    const int32_t row = __ldcs(plan.rows + position);
    if (slice.far_gate != 0) {
        share.poll_far(unknowns);
    }
    const bool has_row = row >= 0 && (slice.tails & own) != 0;
    const Real given = has_row ? __ldg(vectors.x + row) : 0;
    const Real scale = 1 / diagonal;
    const Node<Real> node{own, __clz(earlier_tails) - __clz(own) - 1,
                          position - unknowns.first_position, vectors.alpha * given, scale};
    Progress<Real> progress{slice.tails, slice.waves ^ (slice.waves - 1), 0, 0};
    if (slice.far_gate != 0) {
        /* Watching one word leaves L2 to the warps that can move. */
        progress.far = share.lanes_awaiting_far();
        while ((progress.far & progress.needed) != 0 && !unknowns.is_published(slice.far_gate)) {
        }
    }
    do {
        while ((progress.far & progress.needed) != 0) {
            share.poll_far(unknowns);
            progress.far = share.lanes_awaiting_far();
        }
        share.poll_near(unknowns);
        solve_waves_of_width(slice.widest, slice, share, node, unknowns, progress);
    } while (progress.unsolved != 0);
    if (has_row) {
        vectors.y[row] = progress.result;
    }
}

#endif
