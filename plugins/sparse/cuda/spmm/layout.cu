/* Writes the pieces of a matrix into bundles, in the format of format.cuh. One thread writes the
 * entries of one group. */
#include "pieces.cuh"

#include <algorithm>

namespace {

constexpr int32_t most_slots = 1 << SLOT_BITS;

/* Deals the sorted pieces out to bundles. A wave of bundles takes consecutive pieces, one slot
 * after another and in alternating directions, which evens out the bundles' lengths. */
struct Deal {
    Pieces pieces;
    int32_t slots;
    int32_t wave;
    int32_t slot_bits;

    __device__ Piece piece(int64_t bundle, int32_t slot, int32_t group) const {
        const int64_t place = bundle % wave;
        const int64_t turn = (bundle - place) * slots + int64_t{slot} * wave +
                             (slot % 2 == 0 ? place : wave - 1 - place);
        return pieces[turn * pieces.groups + group];
    }
};

/* A sweep needs whole waves, each of which fills the device. */
Deal choose_deal(const Pieces &pieces, const spmm_plan &plan, int32_t &bundle_count) {
    const int64_t turns = divide_up(pieces.count, pieces.groups);
    if (plan.method != SPMM_SWEEP) {
        bundle_count = static_cast<int32_t>(turns);
        return {.pieces = pieces, .slots = 1, .wave = 1, .slot_bits = 0};
    }
    const int32_t wave = plan.processors * (SWEEP_THREADS / warp_lanes);
    bundle_count = static_cast<int32_t>(divide_up(turns, int64_t{wave} * plan.slots) * wave);
    const auto slots = static_cast<int32_t>(divide_up(turns, bundle_count));
    return {.pieces = pieces, .slots = slots, .wave = wave, .slot_bits = SLOT_BITS};
}

/* The slot whose next entry has the least column, or -1 when all are used up. */
__device__ int32_t next_slot(const Piece *held, int32_t slots, const int32_t *columns) {
    int32_t best = -1;
    int32_t least = INT32_MAX;
    for (int32_t slot = 0; slot < slots; slot++) {
        if (held[slot].length > 0 && columns[held[slot].first] < least) {
            least = columns[held[slot].first];
            best = slot;
        }
    }
    return best;
}

/* Merges the pieces that a group holds into one sequence of ascending columns. */
template <typename Value>
__device__ void write_entries(const Deal &deal, const spmm_bundle &bundle, int32_t group,
                              Piece *held, int32_t *columns, Value *values) {
    const Panels &panels = deal.pieces.panels;
    const int32_t groups = deal.pieces.groups;
    for (int32_t step = 0; step < bundle.length; step++) {
        const Step place(step, bundle.length, group, groups);
        const int32_t slot = next_slot(held, deal.slots, panels.columns);
        Piece &piece = held[max(slot, 0)];
        for (int32_t row = 0; row < panels.rows; row++) {
            const int32_t source = slot < 0 ? -1 : panels.source(piece.first, row);
            values[place.value<Value>(row, panels.rows)] =
                source < 0 ? -Value{0}
                           : static_cast<const Value *>(panels.matrix.values)[source] + 0;
        }
        columns[place.column()] =
            slot < 0 ? no_column
                     : (panels.columns[piece.first] - bundle.origin) << deal.slot_bits | slot;
        piece.length--;
        piece.first += piece.length > 0 ? piece.stride : 0;
    }
}

template <typename Value>
__device__ void write_group(const Deal &deal, const spmm_layout &layout, const int32_t *starts,
                            int32_t index, int32_t group) {
    const int32_t groups = deal.pieces.groups;
    const spmm_bundle bundle = {.pattern = starts[index] + index * deal.slots * header_steps,
                                .values = starts[index],
                                .origin = deal.wave > 1 ? 0 : deal.piece(index, 0, 0).header.row,
                                .length = starts[index + 1] - starts[index]};
    if (group == 0) {
        layout.bundles[index] = bundle;
    }
    int32_t *pattern = layout.patterns + int64_t{bundle.pattern} * groups;
    Piece held[most_slots];
    for (int32_t slot = 0; slot < deal.slots; slot++) {
        held[slot] = deal.piece(index, slot, group);
        Header header = held[slot].header;
        header.row -= bundle.origin;
        reinterpret_cast<Header *>(pattern)[slot * groups + group] = header;
        if (header.split != 0) {
            layout.parts[header.split - 1] = held[slot].stride / groups;
        }
    }
    write_entries(deal, bundle, group, held, pattern + int64_t{deal.slots} * header_steps * groups,
                  static_cast<Value *>(layout.values) +
                      int64_t{bundle.values} * groups * deal.pieces.panels.rows);
}

} // namespace

/* Sets `starts` to the steps before each bundle, and after the last. */
static assay_status place_bundles(assay_call *call, const Deal deal, int32_t count,
                                  int32_t *starts) {
    const int32_t groups = deal.pieces.groups;
    const int64_t items = int64_t{count} + 1;
    ASSAY_TRY_CUDA(call, cudaMemsetAsync(starts, 0, items * sizeof *starts, assay_stream(call)));
    ASSAY_TRY(device_for_each(call, int64_t{count} * groups, [=] __device__(int64_t index) {
        int32_t length = 0;
        for (int32_t slot = 0; slot < deal.slots; slot++) {
            length += deal.piece(index / groups, slot, index % groups).length;
        }
        atomicMax(&starts[index / groups], length);
    }));
    return device_exclusive_scan(call, starts, items);
}

/* Allocates what the kernels need to add up split rows, as one block that starts at zero. */
static assay_status allocate_split_state(assay_call *call, const assay_spmm &product,
                                         const spmm_plan &plan, int64_t splits,
                                         spmm_layout &layout) {
    if (splits == 0) {
        return ASSAY_OK;
    }
    const int64_t sum_bytes = splits * row_bytes_of(&product);
    const int64_t arrivals = splits * divide_up(product.k, plan.slice);
    const int64_t bytes = sum_bytes + (arrivals + splits) * sizeof(int32_t);
    char *block = nullptr;
    ASSAY_TRY(device_allocate_zeros(call, &block, bytes));
    layout.partial_sums = block;
    layout.arrivals = reinterpret_cast<uint32_t *>(block + sum_bytes);
    layout.parts = reinterpret_cast<int32_t *>(layout.arrivals + arrivals);
    return ASSAY_OK;
}

static assay_status write_bundles(assay_call *call, assay_type type, const Deal deal,
                                  const int32_t *starts, const spmm_layout layout) {
    const int32_t groups = deal.pieces.groups;
    return device_for_each(call, int64_t{layout.bundle_count} * groups,
                           [=] __device__(int64_t index) {
                               const auto bundle = static_cast<int32_t>(index / groups);
                               const auto group = static_cast<int32_t>(index % groups);
                               if (type == ASSAY_F32) {
                                   write_group<float>(deal, layout, starts, bundle, group);
                               } else {
                                   write_group<double>(deal, layout, starts, bundle, group);
                               }
                           });
}

assay_status spmm_lay_out(assay_call *call, const assay_spmm *product, const spmm_plan *plan,
                          spmm_layout *layout) {
    Pieces pieces;
    ASSAY_TRY(cut_pieces(call, product->a, *plan, pieces));
    const Deal deal = choose_deal(pieces, *plan, layout->bundle_count);
    const int64_t count = layout->bundle_count;
    layout->slots = deal.slots;

    int32_t *starts = nullptr;
    int32_t steps = 0;
    ASSAY_TRY(device_allocate(call, &starts, count + 1));
    ASSAY_TRY(place_bundles(call, deal, layout->bundle_count, starts));
    ASSAY_TRY(device_read(call, &steps, starts + count, sizeof steps));

    layout->steps = steps;
    const int64_t pattern_steps = steps + count * deal.slots * header_steps;
    const int64_t values = std::max(int64_t{steps} * pieces.groups * plan->panel_rows, int64_t{1});
    if (pattern_steps > INT32_MAX) {
        return assay_skip(call->reason, "the re-laid matrix is too large for 32-bit offsets");
    }
    ASSAY_TRY(device_allocate(call, &layout->bundles, count));
    ASSAY_TRY(device_allocate(call, &layout->patterns, pattern_steps * pieces.groups));
    ASSAY_TRY(assay_allocate(call, &layout->values, values * assay_type_size(product->type)));
    ASSAY_TRY(allocate_split_state(call, *product, *plan, pieces.split_panels, *layout));
    ASSAY_TRY(write_bundles(call, product->type, deal, starts, *layout));
    assay_release(call, starts);
    release_pieces(call, pieces);
    return ASSAY_OK;
}
