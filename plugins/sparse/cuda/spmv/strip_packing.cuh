/* Packs a CSR matrix into strips. */
#ifndef SPARSE_CUDA_SPMV_STRIP_PACKING_CUH
#define SPARSE_CUDA_SPMV_STRIP_PACKING_CUH

#include "sparse/cuda/spmv/cuts.cuh"
#include "sparse/cuda/spmv/strips.cuh"

struct packing_totals {
    int32_t wide_chunks;
    int32_t most_rows;
};

/* A warp packs chunk `index`. */
template <typename Real, int32_t Entries>
__device__ void pack_chunk(const strip_matrix<Real, Entries> &matrix, int32_t index,
                           const assay_csr &a, const strip_cuts &cuts, packing_totals *totals) {
    const int32_t lane = lane_index();
    const int32_t strip_chunks = matrix.warps * matrix.rounds;
    const int32_t strip = index / strip_chunks;
    const int32_t end = cuts.starts[strip + 1];
    int64_t position =
        cuts.starts[strip] + (int64_t{index % strip_chunks} * warp_lanes + lane) * Entries;
    const int32_t first_row = cuts.rows.row_at(position);
    int32_t row = first_row;
    int32_t entries[Entries];
    uint32_t ends = 0;
    for (int32_t at = 0; at < Entries; at++, position++) {
        entries[at] = no_entry;
        if (position < end) {
            const int32_t entry = a.offsets[row] + (position - cuts.rows.starts[row]);
            entries[at] = entry < a.offsets[row + 1] ? entry : no_entry;
            if (position + 1 == cuts.rows.starts[row + 1]) {
                ends |= 1U << at;
                row++;
            }
        }
    }
    matrix.store.pack(index, a, entries, &totals->wide_chunks);
    matrix.row_ends[int64_t{index} * warp_lanes + lane] = ends;
    const int32_t ended_rows = __reduce_add_sync(all_lanes, __popc(ends));
    if (lane == 0) {
        matrix.first_rows[index] = first_row;
        atomicMax(&totals->most_rows, ended_rows);
        if (!cuts.whole_rows && index % strip_chunks == 0) {
            matrix.carries.rows[strip] = cuts.rows.row_at(end);
        }
    }
}

template <typename Real, int32_t Entries>
assay_status pack_strips(assay_call *call, const assay_csr a, const matrix_survey &survey,
                         int32_t warps, int32_t rounds, strip_matrix<Real, Entries> *packed) {
    strip_cuts cuts;
    ASSAY_TRY(cut_strips(call, a, survey, warps * rounds * warp_lanes * Entries, &cuts));
    strip_matrix<Real, Entries> matrix = {.strips = cuts.strips, .warps = warps, .rounds = rounds};
    const int64_t chunks = matrix.chunks();
    ASSAY_TRY(matrix.store.allocate(call, a, chunks));
    ASSAY_TRY(device_allocate(call, &matrix.first_rows, chunks));
    ASSAY_TRY(device_allocate(call, &matrix.row_ends, chunks * warp_lanes));
    if (!cuts.whole_rows) {
        ASSAY_TRY(matrix.carries.allocate(call, cuts.strips));
    }
    packing_totals *counted = nullptr;
    ASSAY_TRY(device_allocate_zeros(call, &counted, 1));
    ASSAY_TRY(device_for_each(call, chunks * warp_lanes, [=] __device__(int64_t thread) {
        pack_chunk(matrix, thread / warp_lanes, a, cuts, counted);
    }));
    packing_totals totals;
    ASSAY_TRY(device_take(call, &totals, counted));
    release_cuts(call, a, cuts);
    matrix.store.finish(call, totals.wide_chunks);
    matrix.most_rows = totals.most_rows;
    *packed = matrix;
    return ASSAY_OK;
}

#endif
