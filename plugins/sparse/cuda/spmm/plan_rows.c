/* Chooses how the gather and sweep kernels take a product: the length of its pieces, and their
 * order and launch, from where the matrix's entries lie. */
#include "plan_shape.h"
#include "traits.h"

enum {
    /* Small blocks free their registers soonest. */
    SMALL_BLOCK = 128,

    /* Longer pieces need fewer additions across lanes, but lengthen the kernel's tail. */
    LONGEST_PIECE = 256,
    WARP_PIECE = 160, /* A whole warp has many sums to join for each piece. */

    /* Rows up to this long stay within one warp, since joining warps takes two more trips to L2. */
    UNSPLIT_ROW = 128,

    /* A sorting window of this many bundles keeps their padding near an eighth. */
    WINDOW_BUNDLES = 8,

    /* In rows, for those of an odd width that are scattered. Wide ones share fewer of their
       sectors. */
    WIDE_WINDOW = 1024,
    NARROW_WINDOW = 64,

    /* Beside rows of this mean length, storing parts of sectors costs little. */
    RARELY_STORED = 64,

    /* Shared memory for more slots would leave L1 too little room for loads in flight. */
    SPARED_SLOTS = 2,
    MOST_SLOTS = 12,

    /* Operands this small arrive in L2 before the first dependent load asks for them. */
    WARMED_BYTES = 4 << 20
};

/* The steps of each warp if the product were shared evenly over a full device. */
static int64_t steps_per_warp(const assay_spmm *product, const spmm_plan *plan) {
    const int64_t slices = divide_up(plan->packed > 0 ? plan->packed : product->k, plan->slice);
    return product->a.nnz * slices * plan->lanes / ((int64_t)plan->processors * SWEEP_THREADS);
}

/* Small products get short pieces, which spread them over more lanes. Where that would make the
 * partial sums large, only longer rows are split, which bounds them by the size of the matrix. */
static void choose_lengths(spmm_plan *plan, const assay_spmm *product, bool hurried) {
    const int32_t groups = warp_lanes / plan->lanes;
    const int64_t steps = steps_per_warp(product, plan);
    const int32_t least = groups == 1 ? WARP_PIECE : SHORTEST_SPLIT;
    const int32_t even =
        clamped(SHORTEST_SPLIT + steps / 2, least, LONGEST_PIECE) / CHUNK_STEPS * CHUNK_STEPS;
    const int32_t unsplit = clamped(row_bytes_of(product) / 4, UNSPLIT_ROW, INT32_MAX) / groups;
    const bool affordable = product->a.nnz / groups / even * row_bytes_of(product) <= FREE_BYTES;
    plan->split_length =
        even > unsplit || ((hurried || groups == 1) && affordable) ? even : unsplit;
    plan->piece_length = clamped(CHUNK_STEPS * (1 + steps / 2), 0, plan->split_length);
}

static void adapt_lengths(spmm_plan *plan, const assay_spmm *product, const spmm_profile *profile) {
    if (!spmm_is_uneven(product, profile)) {
        /* Enough rows of like lengths fill the device without being split. */
        const int64_t whole = divide_up(profile->longest_row, warp_lanes / plan->lanes);
        if (whole <= LONGEST_PIECE && product->a.rows >= 4 * plan->processors) {
            plan->split_length = clamped(whole, plan->split_length, INT32_MAX);
        }
    } else if (plan->lanes == 1) {
        /* The long rows of such a matrix often have runs of columns, along which lanes coalesce. */
        plan->piece_length = clamped(plan->piece_length, 0, SHORTEST_SPLIT);
    }
}

/* Whether rows of C can be written in any order without wasting parts of sectors. */
static bool stores_whole_sectors(const assay_spmm *product) {
    return product->layout == ASSAY_ROW_MAJOR && row_bytes_of(product) % sector_bytes == 0;
}

/* Sorting all rows together gives the least padding and starts long work first. It costs nothing
 * where there is no locality to keep, or where L2 holds a slice of B whatever the order. */
static bool sorts_all_rows(const assay_spmm *product, const spmm_plan *plan, entry_spread spread) {
    const int64_t slice_bytes =
        (int64_t)product->a.cols * plan->slice * (int64_t)assay_type_size(product->type);
    const bool fits = slice_bytes <= assay_cuda_attribute(cudaDevAttrL2CacheSize) / 4;
    return spread == FAR ||
           (fits && (spread == MIDDLING || (spread == NEAR && spmm_is_small(product, plan))));
}

/* The sorting window where rows of C share sectors, which must meet in L2. */
static int32_t window_for_partial_sectors(const spmm_plan *plan, const assay_spmm *product,
                                          entry_spread spread) {
    const bool by_rows = product->layout == ASSAY_ROW_MAJOR;
    const bool scattered = by_rows && spread != ALIGNED;
    const bool c_fits =
        product->a.rows * row_bytes_of(product) <= assay_cuda_attribute(cudaDevAttrL2CacheSize) / 3;
    if (scattered && row_bytes_of(product) > VECTOR_BYTES && plan->lanes > 1 &&
        (c_fits || mean_length(&product->a) >= RARELY_STORED)) {
        return sorts_all_rows(product, plan, spread) ? INT32_MAX : WIDE_WINDOW;
    }
    if (scattered && row_bytes_of(product) >= line_bytes) {
        return WIDE_WINDOW;
    }
    if (scattered && plan->lanes == 8) {
        return NARROW_WINDOW;
    }
    /* Short rows spend more on scattered stores than on padding. So do longer ones where each
     * element of a row lies in a line of its own: in C, and unless it is packed in B too. */
    const int32_t strided_short = plan->packed > 0 ? 12 : 32;
    const bool is_short = mean_length(&product->a) <= (by_rows ? 4 : strided_short);
    return (is_short ? 2 : WINDOW_BUNDLES) * (warp_lanes / plan->lanes);
}

/* Taking slices one after another keeps B in L2, but streams row-major operands in short bursts,
 * which only a B that is read many times repays. In a column-major B each stray entry takes a
 * sector for every column, so a minority of them is reason enough. */
static bool goes_by_slices(const assay_spmm *product, const spmm_profile *profile,
                           const spmm_plan *plan) {
    const assay_csr *matrix = &product->a;
    const bool unordered = sorts_all_rows(product, plan, spread_of(product, profile));
    if (product->layout == ASSAY_ROW_MAJOR) {
        return unordered && matrix->nnz >= 6 * (int64_t)matrix->cols;
    }
    return unordered || (plan->packed == 0 && !spmm_is_local(product, profile));
}

static void order_gather(spmm_plan *plan, const assay_spmm *product, entry_spread spread) {
    const int32_t groups = warp_lanes / plan->lanes;
    const int32_t mean = mean_length(&product->a);
    const bool unordered = sorts_all_rows(product, plan, spread);
    plan->long_panel = clamped(2 * (int64_t)mean + 8, 0, INT32_MAX);
    if (!stores_whole_sectors(product)) {
        plan->sort_panels = window_for_partial_sectors(plan, product, spread);
    } else if (unordered) {
        plan->sort_panels = INT32_MAX;
    } else if (plan->threads > SMALL_BLOCK) {
        plan->sort_panels = plan->rounds * plan->threads / plan->lanes;
    } else {
        plan->sort_panels = (spread == ALIGNED ? 1 : 8) * WINDOW_BUNDLES * groups;
    }
}

static bool warms_up(const assay_spmm *product, const spmm_plan *plan) {
    const assay_csr *matrix = &product->a;
    const int64_t bytes = matrix->nnz * entry_bytes(product) + matrix->cols * row_bytes_of(product);
    return plan->packed == 0 && bytes <= WARMED_BYTES &&
           matrix->rows <= WARMED_BYTES / VECTOR_BYTES;
}

/* Whether what all warps would prefetch for their next round leaves most of L2 to B. */
static bool may_prefetch(const assay_spmm *product, const spmm_plan *plan) {
    const int64_t steps = clamped(mean_length(&product->a), 1, plan->piece_length);
    const int64_t groups = (int64_t)plan->processors * GATHER_THREADS(plan->loads) / plan->lanes;
    return plan->packed == 0 &&
           steps * groups * entry_bytes(product) / divide_up(product->k, plan->slice) <=
               assay_cuda_attribute(cudaDevAttrL2CacheSize) / 3;
}

static void size_blocks(spmm_plan *plan, const assay_spmm *product, const spmm_profile *profile) {
    const entry_spread spread = spread_of(product, profile);
    const int32_t mean = clamped(mean_length(&product->a), 1, INT32_MAX);
    plan->threads = SMALL_BLOCK;
    plan->rounds = 1;
    if (spmm_is_small(product, plan)) {
        plan->threads = SMALL_BLOCK / 2;
        plan->warm_up = warms_up(product, plan);
    } else if (relies_on_l1(product, profile, plan)) {
        /* Fewer rounds where there would be too few blocks to share out evenly. */
        plan->threads = GATHER_THREADS(plan->loads);
        plan->rounds = clamped(steps_per_warp(product, plan) / mean / 3, 1, 4);
    } else if (!sorts_all_rows(product, plan, spread)) {
        /* Short rows take several rounds, to spread the cost of starting a block. */
        const int32_t most_rounds = !spmm_is_uneven(product, profile) ? 4 : plan->lanes > 2 ? 2 : 1;
        plan->rounds = clamped(24 / mean, 1, most_rounds);
        plan->prefetch = !plan->slice_major && may_prefetch(product, plan);
    }
}

static bool can_sweep(const assay_spmm *product) {
    const int64_t row_bytes = row_bytes_of(product);
    const int32_t most_slices = UINT16_MAX;
    return product->layout == ASSAY_ROW_MAJOR && row_bytes % VECTOR_BYTES == 0 &&
           row_bytes > VECTOR_BYTES && row_bytes / line_bytes < most_slices &&
           product->a.cols <= INT32_MAX >> SLOT_BITS;
}

/* A sweep pays where a slice of B overflows L2 and a wave uses its rows more than once. Where heavy
 * rows have a large share, so mostly do a few columns, which stay in L2 anyway. */
static bool sweep_pays(const assay_spmm *product, const spmm_profile *profile,
                       const spmm_plan *plan) {
    const assay_csr *matrix = &product->a;
    const double wave_rows = (double)plan->processors * SWEEP_THREADS / plan->lanes * plan->slots;
    const double wave_entries =
        matrix->nnz * (wave_rows < matrix->rows ? wave_rows / matrix->rows : 1);
    const double slice_bytes = (double)matrix->cols * plan->lanes * VECTOR_BYTES;
    return spread_of(product, profile) == FAR && profile->heavy < 0.3 * matrix->nnz &&
           slice_bytes > 0.5 * assay_cuda_attribute(cudaDevAttrL2CacheSize) &&
           wave_entries > 0.7 * matrix->cols && mean_length(matrix) <= LONGEST_PIECE &&
           !spmm_is_small(product, plan);
}

static spmm_plan plan_sweep(const assay_spmm *product, spmm_plan plan) {
    const int32_t shared_bytes = assay_cuda_attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin);
    shape_sweep(&plan, product);
    plan.method = SPMM_SWEEP;
    plan.slots =
        clamped(shared_bytes / (SWEEP_THREADS * VECTOR_BYTES) - SPARED_SLOTS, 1, MOST_SLOTS);
    choose_lengths(&plan, product, false);
    plan.sort_panels = INT32_MAX;
    return plan;
}

spmm_plan spmm_plan_rows(const assay_spmm *product, const spmm_profile *profile,
                         spmm_method wanted) {
    spmm_plan plan = {.method = SPMM_GATHER,
                      .width = 1,
                      .panel_rows = 1,
                      .ways = 1,
                      .grid = spmm_agreed_grid(profile),
                      .processors = count_processors()};
    if (can_sweep(product)) {
        const spmm_plan sweep = plan_sweep(product, plan);
        if (wanted == SPMM_SWEEP || (wanted == SPMM_AUTO && sweep_pays(product, profile, &sweep))) {
            return sweep;
        }
    }
    shape_gather(&plan, product, profile);
    choose_lengths(&plan, product, waits_for_long_rows(product, profile, &plan));
    adapt_lengths(&plan, product, profile);
    plan.slice_major = goes_by_slices(product, profile, &plan);
    size_blocks(&plan, product, profile);
    order_gather(&plan, product, spread_of(product, profile));
    return plan;
}
