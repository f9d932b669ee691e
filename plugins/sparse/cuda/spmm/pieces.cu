/* Panels stay within their *region* of a few windows, which keeps neighbours together in L2. Within
 * it, those of most pieces come first, which aligns every panel's pieces within a warp. Long ones
 * follow, since among short ones each would pad a whole bundle. The rest stay within their window,
 * for L1. Last they are sorted by length, so that the pieces of a bundle need little padding. */
#include "pieces.cuh"

namespace {

constexpr int32_t region_windows = 16;

/* The places in a region: split panels, those of 32, 16, ... 2 pieces, long ones, the windows. */
constexpr int32_t place_bits = 5;
constexpr int32_t first_window_place = 7;
static_assert(first_window_place + region_windows <= 1 << place_bits);

/* Longer pieces count as equal. */
constexpr int32_t length_bits = 9;
constexpr int32_t longest_sorted = (1 << length_bits) - 1;

constexpr int32_t most_windows = region_windows << (31 - place_bits - length_bits);

} // namespace

/* Orders the panels of a grid along pencils a few lines wide and a few planes deep, so that any run
 * of them is compact and uses few distinct columns. Pencils go in bands through all the planes,
 * which brings neighbours close enough in time to meet in L2. */
static assay_status order_in_pencils(assay_call *call, const Pieces pieces, const spmm_plan plan) {
    constexpr uint32_t band_pencils = 8;
    const uint32_t rows = pieces.panels.matrix.rows;
    const uint32_t line = plan.grid.line;
    const uint32_t plane = plan.grid.plane > 0 ? plan.grid.plane : rows;
    const uint32_t slabs = rows / plane / plan.pencil_planes + 1;
    const uint32_t runs = line / plan.panel_rows + 1;
    int32_t *keys = pieces.starts;
    ASSAY_TRY(device_for_each(call, pieces.panels.count, [=] __device__(int64_t panel) {
        const uint32_t row = panel * pieces.panels.rows;
        const uint32_t run = row % plane % line / plan.panel_rows;
        const uint32_t across = row % plane / line / plan.pencil_lines;
        const uint32_t slab = row / plane / plan.pencil_planes;
        const uint32_t pencil =
            (across / band_pencils * slabs + slab) * band_pencils + across % band_pencils;
        keys[panel] = pencil * runs + run;
    }));
    return device_sort_pairs(call, keys, pieces.order, pieces.panels.count, 0, 32);
}

static assay_status sort_panels(assay_call *call, const Pieces pieces, int32_t window,
                                int32_t long_panel) {
    const int32_t panels = pieces.panels.count;
    int32_t *keys = pieces.starts;
    ASSAY_TRY(device_for_each(call, panels, [=] __device__(int64_t index) {
        const int32_t panel = pieces.order[index];
        const int32_t count = pieces.count_in(panel);
        const int32_t length = pieces.panels.length(panel);
        const int32_t own_window = static_cast<int32_t>(index) / window;
        int32_t place = first_window_place + own_window % region_windows;
        if (count > pieces.ways || length > long_panel) {
            place = count > pieces.groups ? 0 : first_window_place - __ffs(count);
        }
        keys[index] = (own_window / region_windows << place_bits | place) << length_bits |
                      max(longest_sorted - 1 - (length - 1) / count, 0);
    }));
    const int32_t region_bits = bits_for(panels / window / region_windows);
    return device_sort_pairs(call, keys, pieces.order, panels, 0,
                             region_bits + place_bits + length_bits);
}

/* Fills `starts` and `splits`. `totals` is zero at first. It gets the number of split panels, and
 * then each region's pieces beyond one for each panel. A region is padded to whole bundles. */
static assay_status number_pieces(assay_call *call, const Pieces pieces, int64_t region,
                                  int32_t *totals) {
    const int64_t panels = pieces.panels.count;
    ASSAY_TRY(device_for_each(call, panels, [=] __device__(int64_t rank) {
        const int32_t count = pieces.count_in(pieces.order[rank]);
        pieces.starts[rank] = count;
        pieces.splits[rank] = count > pieces.groups ? atomicAdd(&totals[0], 1) + 1 : 0;
        if (count > 1) {
            atomicAdd(&totals[1 + rank / region], count - 1);
        }
    }));
    ASSAY_TRY(device_for_each(call, panels / region, [=] __device__(int64_t index) {
        const int64_t count = region + totals[1 + index];
        pieces.starts[(index + 1) * region - 1] += -count & (pieces.groups - 1);
    }));
    return device_exclusive_scan(call, pieces.starts, panels + 1);
}

assay_status cut_pieces(assay_call *call, const assay_csr &matrix, const spmm_plan &plan,
                        Pieces &pieces) {
    pieces = {.piece_length = plan.piece_length,
              .split_length = plan.split_length,
              .ways = plan.ways,
              .groups = warp_lanes / plan.lanes};
    ASSAY_TRY(merge_panels(call, matrix, plan.panel_rows, pieces.panels));
    const int64_t panels = pieces.panels.count;
    const int32_t window = clamped(panels / most_windows + 1, plan.sort_panels, INT32_MAX);
    const int64_t region = int64_t{window} * region_windows;
    const int64_t items = 3 * panels + 1 + (panels / region + 2);
    ASSAY_TRY(device_allocate_zeros(call, &pieces.order, items));
    pieces.splits = pieces.order + panels;
    pieces.starts = pieces.splits + panels;
    ASSAY_TRY(device_sequence(call, pieces.order, pieces.panels.count));
    if (plan.pencil_lines > 0) {
        ASSAY_TRY(order_in_pencils(call, pieces, plan));
    }
    ASSAY_TRY(sort_panels(call, pieces, window, plan.long_panel));
    ASSAY_TRY(number_pieces(call, pieces, region, pieces.starts + panels + 1));
    int32_t totals[2];
    ASSAY_TRY(device_read(call, totals, pieces.starts + panels, sizeof totals));
    pieces.count = totals[0];
    pieces.split_panels = totals[1];
    return ASSAY_OK;
}

void release_pieces(assay_call *call, const Pieces &pieces) {
    assay_release(call, pieces.order);
    release_panels(call, pieces.panels);
}
