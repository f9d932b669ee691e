/* Cuts a matrix into pieces and puts them in the order in which the kernels take them. */
#ifndef SPARSE_CUDA_SPMM_PIECES_CUH
#define SPARSE_CUDA_SPMM_PIECES_CUH

#include "format.cuh"
#include "panels.cuh"
#include "sparse/cuda/common/setup.cuh"

/* Every `stride`th entry of a panel. */
struct Piece {
    Header header;
    int32_t first;
    int32_t stride;
    int32_t length;
};

struct Pieces {
    Panels panels;
    int32_t piece_length;
    int32_t split_length;
    int32_t ways;
    int32_t groups;

    int32_t *order;  /* The panels, sorted. */
    int32_t *starts; /* For each of those, its first piece. */
    int32_t *splits; /* For each of those, Header::split. */
    int32_t count;
    int32_t split_panels; /* Those that fill more than one bundle. */

    /* How many pieces a panel has: a power of two that divides the groups of a warp, or a multiple
     * of them. */
    __device__ int32_t count_in(int32_t panel) const {
        const int32_t last = panels.length(panel) - 1;
        const int32_t least = max(last / piece_length + 1, ways);
        return least > groups ? (last / split_length / groups + 1) * groups
                              : 1 << (32 - __clz(least - 1));
    }

    /* In padding and past the end, gives an empty piece that stores nothing. */
    __device__ Piece operator[](int64_t index) const {
        Piece piece{};
        if (index >= count) {
            return piece;
        }
        const int32_t rank = group_of(starts, panels.count, index);
        const int32_t panel = order[rank];
        const auto part = static_cast<int32_t>(index - starts[rank]);
        if (part >= count_in(panel)) {
            return piece;
        }
        const int32_t left = panels.length(panel) - part;
        const int32_t row = panel * panels.rows;
        piece.first = panels.offsets[panel] + part;
        piece.stride = count_in(panel);
        piece.length = left > 0 ? (left - 1) / piece.stride + 1 : 0;
        piece.header.row = row;
        piece.header.rows = part % groups == 0 ? min(panels.rows, panels.matrix.rows - row) : 0;
        piece.header.way_bits = __ffs(min(piece.stride, groups)) - 1;
        piece.header.split = splits[rank];
        return piece;
    }
};

assay_status cut_pieces(assay_call *call, const assay_csr &matrix, const spmm_plan &plan,
                        Pieces &pieces);

void release_pieces(assay_call *call, const Pieces &pieces);

#endif
