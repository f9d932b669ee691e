/* Cuts a matrix into panels and packs them. The format and its kernel are in panels.cuh. */
#include "sparse/cuda/spmv/formats.cuh"
#include "sparse/cuda/spmv/panels.cuh"

#include <vector>

namespace {

constexpr int32_t chunk_entries = panel_entries * warp_lanes;

/* Taller panels share more of x, but leave less L1 for the loads in flight. */
constexpr int32_t most_shared_bytes = 163 * 1024;

template <typename Real>
struct panel_plan {
    panel_matrix<Real> matrix;
    int32_t panels;
    int32_t shared_bytes;

    void launch(const assay_spmv &args, cudaStream_t stream) const {
        const operands<Real> dense(args);
        multiply_panels<<<panels, panel_threads, shared_bytes, stream>>>(matrix, dense);
        matrix.carries.launch(panels, dense, stream);
    }
};

/* Cuts at equal shares of entries plus rows, or with `whole_rows` at the starts of those rows. */
assay_status cut_evenly(assay_call *call, const assay_csr a, int32_t panels, bool whole_rows,
                        std::vector<panel_start> *cuts) {
    panel_start *starts = nullptr;
    ASSAY_TRY(device_allocate(call, &starts, panels + 1));
    ASSAY_TRY(device_for_each(call, panels + 1, [=] __device__(int64_t panel) {
        const int64_t work = (int64_t{a.nnz} + a.rows) * panel / panels;
        const int32_t row =
            first_where(0, a.rows, [&](int64_t at) { return a.offsets[at + 1] + at + 1 > work; });
        starts[panel] = {row, whole_rows ? a.offsets[row] : static_cast<int32_t>(work - row)};
    }));
    cuts->resize(panels + 1);
    ASSAY_TRY(device_read(call, cuts->data(), starts, cuts->size() * sizeof *starts));
    assay_release(call, starts);
    return ASSAY_OK;
}

/* Divides each panel that has more than `most_rows` rows, and numbers the chunks. */
assay_status limit_rows(assay_call *call, const assay_csr &a, const std::vector<panel_start> &cuts,
                        int32_t most_rows, std::vector<panel_start> *starts) {
    starts->assign(1, {});
    for (size_t cut = 1; cut < cuts.size(); cut++) {
        const int64_t rows = cuts[cut].row - cuts[cut - 1].row;
        const int64_t parts = std::max<int64_t>(divide_up(rows, most_rows), 1);
        for (int64_t part = 1; part <= parts; part++) {
            panel_start next = cuts[cut];
            if (part < parts) {
                next.row = cuts[cut - 1].row + rows * part / parts;
                ASSAY_TRY(device_read(call, &next.entry, a.offsets + next.row, sizeof next.entry));
            }
            const panel_start &last = starts->back();
            next.chunk = last.chunk + divide_up(next.entry - last.entry, chunk_entries);
            starts->push_back(next);
        }
    }
    return ASSAY_OK;
}

/* Gives the entries in order of panel and then of column, as finely as a 32-bit key allows. */
assay_status sort_entries(assay_call *call, const assay_csr a, const panel_start *starts,
                          int32_t panels, int32_t **sorted) {
    const int32_t panel_bits = bits_for(panels - 1);
    const int32_t column_bits = std::min(bits_for(a.cols - 1), 32 - panel_bits);
    const int32_t dropped_bits = bits_for(a.cols - 1) - column_bits;
    int32_t *keys = nullptr;
    int32_t *order = nullptr;
    ASSAY_TRY(device_allocate(call, &keys, a.nnz));
    ASSAY_TRY(device_allocate(call, &order, a.nnz));
    ASSAY_TRY(device_for_each(call, a.nnz, [=] __device__(int64_t entry) {
        const uint32_t panel =
            first_where(1, panels, [&](int32_t at) { return starts[at].entry > entry; }) - 1;
        keys[entry] = panel << column_bits | a.columns[entry] >> dropped_bits;
        order[entry] = entry;
    }));
    ASSAY_TRY(device_sort_pairs(call, keys, order, a.nnz, 0, panel_bits + column_bits));
    assay_release(call, keys);
    *sorted = order;
    return ASSAY_OK;
}

/* One panel of the CSR matrix. Spare slot s stands for the s-th of equal runs of its entries, and
 * belongs to the row that holds that whole run, if one does. */
struct panel_view {
    const int32_t *offsets;
    panel_start start;
    panel_start end;

    __device__ int32_t run_entries() const {
        return (end.entry - start.entry) / spare_slots + 1;
    }

    /* Counted from the panel's first row. */
    __device__ int32_t row_of(int64_t entry) const {
        return first_at_least(offsets + start.row + 1, end.row - start.row, entry + 1);
    }

    __device__ int32_t owner_of(int32_t spare) const {
        return spare_slots + row_of(start.entry + int64_t{spare} * run_entries());
    }

    __device__ int32_t slot_of(int32_t entry) const {
        const int32_t row = row_of(entry);
        const int32_t from = max(offsets[start.row + row], start.entry) - start.entry;
        const int32_t to = min(offsets[start.row + row + 1], end.entry) - start.entry;
        const int32_t first_spare = divide_up(from, run_entries());
        const int32_t spares = max(to / run_entries() - first_spare, 0);
        const int32_t turn = entry % (spares + 1);
        return turn == spares ? spare_slots + row : first_spare + turn;
    }
};

/* A warp packs chunk `index`. */
template <typename Real>
__device__ void pack_chunk(const panel_matrix<Real> &matrix, int32_t index, const assay_csr &a,
                           int32_t panels, const int32_t *order, int32_t *wide_chunks) {
    const panel_start *starts = matrix.starts;
    const int32_t panel =
        first_where(1, panels, [&](int32_t at) { return starts[at].chunk > index; }) - 1;
    const panel_view view = {a.offsets, starts[panel], starts[panel + 1]};
    int64_t rank =
        view.start.entry + int64_t{index - view.start.chunk} * chunk_entries + lane_index();
    int32_t entries[panel_entries];
    uint16_t slots[panel_entries];
    for (int32_t at = 0; at < panel_entries; at++, rank += warp_lanes) {
        entries[at] = rank < view.end.entry ? order[rank] : no_entry;
        slots[at] = rank < view.end.entry ? view.slot_of(entries[at]) : lane_index();
    }
    matrix.store.pack(index, a, entries, wide_chunks);
    matrix.slots[index].store(slots);
}

template <typename Real>
assay_status pack_panels(assay_call *call, const assay_csr a,
                         const std::vector<panel_start> &starts, bool whole_rows,
                         panel_matrix<Real> *packed) {
    const int32_t panels = starts.size() - 1;
    const int64_t chunks = starts.back().chunk;
    panel_matrix<Real> matrix = {};
    ASSAY_TRY(device_allocate(call, &matrix.starts, panels + 1));
    ASSAY_TRY_CUDA(call,
                   cudaMemcpyAsync(matrix.starts, starts.data(), starts.size() * sizeof starts[0],
                                   cudaMemcpyHostToDevice, assay_stream(call)));
    int32_t *order = nullptr;
    ASSAY_TRY(sort_entries(call, a, matrix.starts, panels, &order));
    ASSAY_TRY(matrix.store.allocate(call, a, chunks));
    ASSAY_TRY(device_allocate(call, &matrix.slots, chunks));
    ASSAY_TRY(device_allocate(call, &matrix.spare_owners, int64_t{panels} * spare_slots));
    if (!whole_rows) {
        ASSAY_TRY(matrix.carries.allocate(call, panels));
    }
    ASSAY_TRY(device_for_each(call, int64_t{panels} * spare_slots, [=] __device__(int64_t index) {
        const int32_t panel = index / spare_slots;
        const panel_view view = {a.offsets, matrix.starts[panel], matrix.starts[panel + 1]};
        matrix.spare_owners[index] = view.owner_of(index % spare_slots);
        if (!whole_rows && index % spare_slots == 0) {
            matrix.carries.rows[panel] = view.end.row;
        }
    }));
    int32_t *counted = nullptr;
    ASSAY_TRY(device_allocate_zeros(call, &counted, 1));
    ASSAY_TRY(device_for_each(call, chunks * warp_lanes, [=] __device__(int64_t thread) {
        pack_chunk(matrix, thread / warp_lanes, a, panels, order, counted);
    }));
    int32_t wide_chunks = 0;
    ASSAY_TRY(device_take(call, &wide_chunks, counted));
    matrix.store.finish(call, wide_chunks);
    assay_release(call, order);
    *packed = matrix;
    return ASSAY_OK;
}

} // namespace

template <typename Real>
assay_status panels_setup(assay_call *call, const assay_csr &a, const matrix_survey &survey,
                          void *state) {
    /* A block takes about as long over this many entries as the launch that adds carries. */
    constexpr int32_t longest_whole_row = 4096;
    const bool whole_rows = survey.longest_row <= longest_whole_row;
    int32_t shared_bytes = 0;
    ASSAY_TRY(allow_shared_memory(call, multiply_panels<Real>, &shared_bytes));
    const int32_t most_rows =
        std::min(shared_bytes, most_shared_bytes) / sizeof(Real) - spare_slots - 1;

    /* The fewest whole waves of blocks in which every panel fits. Where rows are so uneven that a
     * few more waves do not do, some panels are divided. */
    const int32_t sms = assay_cuda_attribute(cudaDevAttrMultiProcessorCount);
    const int32_t least_waves = divide_up(a.rows, int64_t{sms} * most_rows);
    std::vector<panel_start> cuts;
    std::vector<panel_start> starts;
    for (int32_t waves = least_waves; waves <= least_waves + 2; waves++) {
        ASSAY_TRY(cut_evenly(call, a, waves * sms, whole_rows, &cuts));
        ASSAY_TRY(limit_rows(call, a, cuts, most_rows, &starts));
        if (starts.size() == cuts.size()) {
            break;
        }
    }

    panel_plan<Real> plan = {.panels = static_cast<int32_t>(starts.size() - 1)};
    for (int32_t panel = 0; panel < plan.panels; panel++) {
        const int32_t slots = spare_slots + starts[panel + 1].row - starts[panel].row + 1;
        plan.shared_bytes = std::max<int32_t>(plan.shared_bytes, slots * sizeof(Real));
    }
    ASSAY_TRY(pack_panels(call, a, starts, whole_rows, &plan.matrix));
    return keep_plan(state, plan);
}

template format_setup panels_setup<float>;
template format_setup panels_setup<double>;
