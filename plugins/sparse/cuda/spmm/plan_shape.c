#include "plan_shape.h"

#include "traits.h"

enum {
    /* With fewer entries than this in all slices, the longest row decides the time. */
    BRIEF_STEPS = 500000,

    /* With fewer than this, most of the device is idle. */
    TINY_STEPS = 20000,

    /* A mean length from which a row's start and end cost little beside its entries. */
    LONG_ROW = 128,

    /* With fewer multiplications, the longer pieces of wide groups leave the device part empty. */
    FEWEST_WIDE_PRODUCTS = 20 * 1000 * 1000,

    FEWEST_PACKED_LOADS = 1200 << 10, /* Stray ones, where a narrow B counts as six columns. */
    FEWEST_ALIGNED_ENTRIES = 512 << 10,
    FEWEST_PACKED_ROWS = 2 << 10 /* Fewer fit L1 as they are. */
};

/* Packing costs a launch and a pass over B, which only many stray entries for each of its rows
 * repay. Near ones often hit L1 anyway, so it takes more of them; close ones count an eighth. */
static bool transposing_pays(const assay_spmm *product, const spmm_profile *profile) {
    const assay_csr *matrix = &product->a;
    const entry_spread spread = spread_of(product, profile);
    const int64_t strays = matrix->nnz - profile->aligned - (int64_t)profile->close / 8 * 7;
    return product->k > 1 && spread != ALIGNED &&
           strays * clamped(product->k, 6, INT32_MAX) >= FEWEST_PACKED_LOADS &&
           matrix->cols >= FEWEST_PACKED_ROWS &&
           strays >= (spread == NEAR ? 6 : 3) * (int64_t)matrix->cols;
}

/* Whether groups of several lanes can read two elements at a time. */
static bool has_pairs(const assay_spmm *product) {
    return product->layout == ASSAY_ROW_MAJOR && product->type == ASSAY_F32 &&
           product->k % 2 == 0 && product->k > 4;
}

/* Rows of an odd width take several times the loads of whole vectors. Aligning them pays if each is
 * read often, and the wider they are the more often, since C is then written element by element. */
static bool aligning_pays(const assay_spmm *product, const spmm_profile *profile) {
    if (has_pairs(product) && product->k > 8 && product->k <= 16 &&
        spread_of(product, profile) <= NEAR) {
        return false;
    }
    const int64_t row_bytes = row_bytes_of(product);
    const int64_t reads = row_bytes <= line_bytes / 2 ? 12 : 50;
    const int32_t longer_side =
        product->a.rows > product->a.cols ? product->a.rows : product->a.cols;
    return row_bytes % VECTOR_BYTES != 0 && product->k > 4 &&
           product->a.nnz >= FEWEST_ALIGNED_ENTRIES && product->a.nnz >= reads * longer_side;
}

static bool packing_pays(const assay_spmm *product, const spmm_profile *profile) {
    return product->layout == ASSAY_ROW_MAJOR ? aligning_pays(product, profile)
                                              : transposing_pays(product, profile);
}

/* The columns of B to pack at a time: all, or up to a cache line for each row, as memory allows. */
static int32_t packed_columns(const assay_spmm *product) {
    const assay_csr *matrix = &product->a;
    const int64_t size = (int64_t)assay_type_size(product->type);
    const int64_t whole_row = divide_up(row_bytes_of(product), VECTOR_BYTES) * VECTOR_BYTES;
    if (whole_row * matrix->cols <= FREE_BYTES) {
        return (int32_t)(whole_row / size);
    }
    const int64_t share = matrix->nnz * entry_bytes(product) * 2 / 3;
    const int64_t allowed = share > FREE_BYTES ? share : FREE_BYTES;
    int64_t bytes = line_bytes;
    while (bytes >= VECTOR_BYTES && (bytes * matrix->cols > allowed || bytes >= 2 * whole_row)) {
        bytes /= 2;
    }
    return bytes < VECTOR_BYTES ? 0 : (int32_t)(bytes / size);
}

static void set_shape(spmm_plan *plan, int32_t lanes, int32_t loads, int32_t slice) {
    plan->lanes = lanes;
    plan->loads = loads;
    plan->slice = slice;
}

/* Two loads for each lane halve the cost of reading the matrix and double the bytes in flight.
 * Slices of two lines are only for rows that fit one, or that fill the last. */
static void shape_vectors(spmm_plan *plan, assay_type type, int64_t bytes) {
    const int32_t width = VECTOR_BYTES / (int32_t)assay_type_size(type);
    const int32_t two_lines = 2 * line_bytes;
    const int32_t widest = bytes < two_lines || bytes % two_lines == 0 ? two_lines : line_bytes;
    int32_t vectors = 1;
    while (vectors < widest / VECTOR_BYTES && vectors < bytes / VECTOR_BYTES) {
        vectors *= 2;
    }
    const int32_t loads = vectors > 4 ? 2 : 1;
    plan->width = width;
    set_shape(plan, vectors / loads, loads, vectors * width);
}

/* The columns of a slice, if `k` is cut evenly into slices of at most `most`. */
static int32_t even_slice(int32_t k, int64_t most) {
    return (int32_t)divide_up(k, divide_up(k, most));
}

/* The fewest loads for each of eight lanes that need no more slices than the most would. */
static int32_t wide_loads(const assay_spmm *product) {
    const int32_t size = (int32_t)assay_type_size(product->type);
    const int32_t most = MOST_ELEMENT_LOADS(size);
    const int64_t needed = divide_up(even_slice(product->k, 8 * (int64_t)most), 8);
    return needed <= 3 ? 3 : needed <= 5 && most > 5 ? 5 : most;
}

/* More lanes waste fewer sectors and L1 cycles on the unaligned ends of their loads, but take fewer
 * rows at a time. They pay for long rows, and for others if the slices keep most lanes busy. */
static void shape_wide(spmm_plan *plan, const assay_spmm *product, const spmm_profile *profile) {
    const int32_t k = product->k;
    const int32_t warp_slice = even_slice(k, 4 * (int64_t)warp_lanes);
    const int32_t half_slice = even_slice(k, 2 * (int64_t)warp_lanes);
    const bool may_widen = (int64_t)product->a.nnz * k >= FEWEST_WIDE_PRODUCTS &&
                           !waits_for_long_rows(product, profile, plan);
    if (may_widen && warp_slice > (mean_length(&product->a) >= LONG_ROW ? 2 : 3) * warp_lanes) {
        set_shape(plan, warp_lanes, (int32_t)divide_up(warp_slice, warp_lanes), warp_slice);
    } else if (may_widen && half_slice > 3 * warp_lanes / 2) {
        set_shape(plan, warp_lanes / 2, 4, half_slice);
    } else {
        const int32_t loads = wide_loads(product);
        set_shape(plan, 8, loads, even_slice(k, 8 * (int64_t)loads));
    }
}

/* For groups of one lane. A single slice is halved if its rows are too few to fill the device. */
static int32_t lone_loads(const assay_spmm *product, const spmm_plan *plan) {
    const bool halved = product->k == 4 && mean_length(&product->a) >= SHORTEST_SPLIT &&
                        product->a.rows < plan->processors * GATHER_THREADS(4);
    return halved ? 2 : clamped(even_slice(product->k, 4), 2, 4);
}

/* One lane for each row coalesces across rows; several coalesce along a row of B. */
static void shape_elements(spmm_plan *plan, const assay_spmm *product,
                           const spmm_profile *profile) {
    const int32_t k = product->k;
    const bool by_rows = product->layout == ASSAY_ROW_MAJOR;
    const int64_t steps = product->a.nnz * divide_up(k, 4);
    const bool brief = k <= (by_rows ? 4 : 16) && steps <= BRIEF_STEPS;
    const bool tiny = steps <= TINY_STEPS && !spmm_is_uneven(product, profile);
    if (brief && (tiny || profile->longest_row > SHORTEST_SPLIT * warp_lanes)) {
        /* A lane for each column gives the long rows, or the few, four times the warps. */
        set_shape(plan, 4, 1, 4);
    } else if (!by_rows || (k <= 4 && spread_of(product, profile) <= NEAR)) {
        const int32_t loads = lone_loads(product, plan);
        set_shape(plan, 1, loads, loads);
    } else if (k > 4 && k <= 8) {
        set_shape(plan, 8, 1, k);
    } else if (k <= 16) {
        set_shape(plan, 4, k <= 4 ? 1 : 4, k);
    } else {
        shape_wide(plan, product, profile);
    }
}

/* Gives a lane up to two loads of pairs, unless that would leave half of a warp's second idle. */
static void pair_elements(spmm_plan *plan) {
    const int32_t slice = plan->slice + plan->slice % 2;
    if (slice <= 4 * plan->lanes && (plan->lanes < warp_lanes || plan->loads == 4)) {
        plan->width = 2;
        set_shape(plan, plan->loads == 1 ? plan->lanes / 2 : plan->lanes, plan->loads == 1 ? 1 : 2,
                  slice);
    }
}

void shape_gather(spmm_plan *plan, const assay_spmm *product, const spmm_profile *profile) {
    const int64_t row_bytes = row_bytes_of(product);
    plan->packed = packing_pays(product, profile) ? packed_columns(product) : 0;
    if (plan->packed > 0) {
        shape_vectors(plan, product->type, plan->packed * (int64_t)assay_type_size(product->type));
    } else if (product->layout == ASSAY_ROW_MAJOR && row_bytes % VECTOR_BYTES == 0) {
        /* L1 holds twice as many rows of half the width. */
        const bool narrow = row_bytes > line_bytes && relies_on_l1(product, profile, plan);
        shape_vectors(plan, product->type, narrow ? line_bytes : row_bytes);
        if (row_bytes > 5 * (int64_t)VECTOR_BYTES && row_bytes < line_bytes &&
            spmm_is_small(product, plan)) {
            /* One load of a whole row meets each of its cache lines once. */
            set_shape(plan, 8, 1, plan->slice);
        }
    } else {
        shape_elements(plan, product, profile);
        if (has_pairs(product)) {
            pair_elements(plan);
        }
    }
}

void shape_sweep(spmm_plan *plan, const assay_spmm *product) {
    const int64_t row_bytes = row_bytes_of(product);
    shape_vectors(plan, product->type, row_bytes < line_bytes ? row_bytes : line_bytes);
    set_shape(plan, plan->lanes * plan->loads, 1, plan->slice);
}
