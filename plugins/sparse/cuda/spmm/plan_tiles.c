/* Plans tiles. The height of a panel comes from a model; the size of a tile is found by measuring
 * the laid-out matrix, since it depends on how many distinct columns each one has. */
#include "traits.h"

enum {
    TILE_THREADS = 256,

    /* A tile's part of the matrix should leave most of the block's shared memory to B. */
    MATRIX_BYTES = 40 << 10,

    /* Longer pieces leave a tile too few warps to hide the latency of shared memory. */
    LONGEST_PIECE = 48,
    SHORTEST_PIECE = 4,

    /* A small product is cut finer until every multiprocessor has this many warps. */
    ENOUGH_WARPS = 12,

    /* What starting and storing a panel costs, in steps. */
    PANEL_STEPS = 4,

    /* With short rows a tile does too little to repay its barriers, unless B is wide. */
    SHORT_ROW = 8,

    /* Products that read fewer bytes of B are done before staging it would pay. A matrix
     * with too few entries to give every multiprocessor tiles needs four times as many. */
    LEAST_GATHERED_BYTES = 10 << 20,
    FEW_ENTRIES = 300000,

    RESERVED_SHARED_BYTES = 1024 /* By CUDA, for each block. */
};

/* The columns of a panel, as a share of its rows' entries. */
static double merged_share(const spmm_profile *profile, int32_t rows) {
    return (profile->panel_columns[rows - 1] + 1.0) / (profile->panel_columns[0] + 1.0);
}

static double panel_length(const assay_spmm *product, const spmm_profile *profile, int32_t rows) {
    return merged_share(profile, rows) * product->a.nnz / product->a.rows * rows;
}

/* A multiprocessor's cycles for each row. Taller panels read fewer rows of B from shared memory, at
 * 128 bytes a cycle, and more zeros from device memory, at 12 bytes a cycle. Wide slices hide part
 * of that. */
static double row_cycles(const assay_spmm *product, const spmm_profile *profile, int32_t loads,
                         int32_t rows) {
    const double length = panel_length(product, profile, rows);
    const double value_bytes = (double)assay_type_size(product->type) * rows;
    const double matrix_share = (sizeof(int32_t) + value_bytes) / 2 / (VECTOR_BYTES * loads);
    const double step_cycles = (double)row_bytes_of(product) / line_bytes * (1 + matrix_share);
    return ((length + PANEL_STEPS) * step_cycles + length * value_bytes / (loads == 1 ? 12 : 20)) /
           rows;
}

/* In a large product a taller panel must win clearly, since it also needs more shared memory. It
 * must also keep the matrix well within twice the size of its CSR form. */
static int32_t choose_panel_rows(const assay_spmm *product, const spmm_profile *profile,
                                 const spmm_plan *plan) {
    const double size = (double)assay_type_size(product->type);
    static const double margins[MOST_PANEL_ROWS] = {1, 1, 0.98, 0.93};
    int32_t best = 1;
    for (int32_t rows = 2; rows <= MOST_PANEL_ROWS; rows++) {
        const double growth = merged_share(profile, rows) * (sizeof(int32_t) + size * rows) /
                              (sizeof(int32_t) + size);
        const double margin = spmm_is_small(product, plan) ? 1 : margins[rows - 1];
        if (growth < 1.4 && row_cycles(product, profile, plan->loads, rows) <
                                margin * row_cycles(product, profile, plan->loads, best)) {
            best = rows;
        }
    }
    return best;
}

static int32_t choose_ways(const assay_spmm *product, const spmm_profile *profile,
                           const spmm_plan *plan) {
    const double length = panel_length(product, profile, plan->panel_rows);
    const double step_bytes =
        sizeof(int32_t) + (double)assay_type_size(product->type) * plan->panel_rows;
    const double warps = (double)product->a.rows / plan->panel_rows * plan->lanes / warp_lanes;
    int32_t ways = 1;
    while (ways * plan->lanes < warp_lanes && length / ways >= 2 * SHORTEST_PIECE &&
           (length / ways > LONGEST_PIECE ||
            length / ways * step_bytes * TILE_THREADS / plan->lanes > MATRIX_BYTES ||
            warps * ways < ENOUGH_WARPS * plan->processors)) {
        ways *= 2;
    }
    return ways;
}

static void set_loads(spmm_plan *plan, assay_type type, int32_t loads) {
    plan->loads = loads;
    plan->slice = plan->lanes * loads * VECTOR_BYTES / (int32_t)assay_type_size(type);
}

static spmm_plan draft_plan(const assay_spmm *product, const spmm_profile *profile) {
    const int64_t vectors = row_bytes_of(product) / VECTOR_BYTES;
    spmm_plan plan = {.method = SPMM_TILES,
                      .width = VECTOR_BYTES / (int32_t)assay_type_size(product->type),
                      .lanes = 1 << clamped(bits_for(vectors - 1), 1, 3),
                      .piece_length = LONGEST_MERGED * MOST_PANEL_ROWS,
                      .split_length = LONGEST_MERGED * MOST_PANEL_ROWS,
                      .long_panel = INT32_MAX,
                      .grid = spmm_agreed_grid(profile),
                      .processors = count_processors()};
    set_loads(&plan, product->type, vectors > plan.lanes ? 2 : 1);
    plan.panel_rows = choose_panel_rows(product, profile, &plan);
    plan.ways = choose_ways(product, profile, &plan);
    plan.sort_panels = TILE_THREADS / plan.lanes / plan.ways;
    if (plan.grid.line > 0) {
        plan.pencil_lines = plan.grid.plane > 0 ? 4 : 8;
        plan.pencil_planes = plan.sort_panels >= 32 ? 4 : 2;
    }
    return plan;
}

static bool can_tile(const assay_spmm *product, const spmm_profile *profile) {
    const int64_t row_bytes = row_bytes_of(product);
    return product->layout == ASSAY_ROW_MAJOR && row_bytes % VECTOR_BYTES == 0 &&
           row_bytes > VECTOR_BYTES && product->a.nnz > 0 && profile->longest_row <= LONGEST_MERGED;
}

/* Tiles need rows of like lengths that share columns. A large product with a narrow B is bound by
 * the bytes of the matrix, which a gather reads as fast unless panels are nearly full. */
static bool worth_trying(const assay_spmm *product, const spmm_profile *profile,
                         const spmm_plan *plan) {
    const int64_t row_bytes = row_bytes_of(product);
    const bool short_rows = panel_length(product, profile, 1) < SHORT_ROW;
    const bool small = spmm_is_small(product, plan);
    if (spmm_is_uneven(product, profile) || (small && short_rows) ||
        product->a.nnz * row_bytes <
            (int64_t)LEAST_GATHERED_BYTES * (product->a.nnz < FEW_ENTRIES ? 4 : 1)) {
        return false;
    }
    if (row_bytes <= (short_rows ? line_bytes : line_bytes / 2) && !small) {
        return merged_share(profile, plan->panel_rows) < 0.6;
    }
    return plan->grid.line > 0 || merged_share(profile, MOST_PANEL_ROWS) < 0.85;
}

/* Whether the measured tiles fit, with two blocks on a multiprocessor so that one copies while the
 * other multiplies, or one where there are no more tiles than that. */
static bool fit_blocks(const assay_spmm *product, const spmm_layout *layout, spmm_plan *plan) {
    const int64_t bytes = spmm_tile_bytes(product->type, plan, &layout->tile);
    const int64_t blocks = assay_cuda_attribute(cudaDevAttrMaxSharedMemoryPerMultiprocessor) /
                           (bytes + RESERVED_SHARED_BYTES);
    const int64_t tiles = divide_up(layout->bundle_count, plan->threads / warp_lanes);
    const int32_t slices = (int32_t)divide_up(product->k, plan->slice);
    plan->slice_blocks =
        clamped(clamped(blocks, 1, 4) * (int64_t)plan->processors / tiles, 1, slices);
    return blocks >= (tiles > plan->processors ? 2 : 1);
}

/* Takes the first of these sizes that fits: wide slices count for more than large tiles. */
static assay_status size_tiles(assay_call *call, const assay_spmm *product, spmm_plan *plan,
                               spmm_layout *layout, bool *fits) {
    static const struct {
        int32_t loads;
        int32_t threads;
    } sizes[] = {{2, 2 * TILE_THREADS},
                 {2, TILE_THREADS},
                 {1, 2 * TILE_THREADS},
                 {1, TILE_THREADS},
                 {1, TILE_THREADS / 2}};
    const int32_t most_loads = plan->loads;
    const int32_t most_threads = plan->ways > 1 ? 2 * TILE_THREADS : TILE_THREADS;
    *fits = false;
    for (size_t size = 0; size < sizeof sizes / sizeof *sizes && !*fits; size++) {
        if (sizes[size].loads <= most_loads && sizes[size].threads <= most_threads) {
            set_loads(plan, product->type, sizes[size].loads);
            plan->threads = sizes[size].threads;
            ASSAY_TRY(spmm_measure_tiles(call, plan, layout));
            *fits = fit_blocks(product, layout, plan);
        }
    }
    return ASSAY_OK;
}

assay_status spmm_try_tiles(assay_call *call, const assay_spmm *product,
                            const spmm_profile *profile, spmm_method wanted, spmm_plan *plan,
                            spmm_layout *layout) {
    if ((wanted != SPMM_AUTO && wanted != SPMM_TILES) || !can_tile(product, profile)) {
        return ASSAY_OK;
    }
    *plan = draft_plan(product, profile);
    if (wanted == SPMM_AUTO && !worth_trying(product, profile, plan)) {
        return ASSAY_OK;
    }
    bool fits = false;
    ASSAY_TRY(spmm_lay_out(call, product, plan, layout));
    ASSAY_TRY(size_tiles(call, product, plan, layout, &fits));
    /* A small product has no other tiles to hide the copying behind. */
    const double most_staged = spmm_is_small(product, plan) ? 0.25 : 0.45;
    const bool reuses_rows = layout->tile.all_columns < most_staged * product->a.nnz;
    if (fits && (reuses_rows || wanted == SPMM_TILES)) {
        return spmm_list_tiles(call, plan, layout);
    }
    assay_release(call, layout->bundles);
    assay_release(call, layout->patterns);
    assay_release(call, layout->values);
    *layout = (spmm_layout){0};
    return ASSAY_OK;
}
