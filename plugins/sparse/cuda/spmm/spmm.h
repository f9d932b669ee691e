/* The stages of cuda.auto for spmm: profile the matrix, choose a plan, lay the matrix out for that
 * plan, and launch. They all see a product whose transpose has already been carried out.
 *
 * A *panel* is one row, or a few neighbours that have many columns in common. Its entries are dealt
 * out to one or more *pieces*. A *group* of lanes multiplies one piece by one *slice* of B's
 * columns. A *bundle* holds the pieces of one warp, and a *tile* the bundles of one block. */
#ifndef SPARSE_CUDA_SPMM_H
#define SPARSE_CUDA_SPMM_H

#include "common/sizes.h"
#include "sparse/cuda/common/analysis.h"

#ifdef __cplusplus
extern "C" {
#endif

enum {
    VECTOR_BYTES = 16, /* The widest load. */
    CHUNK_STEPS = 4,   /* Entries of a piece that are read together: their columns fill one load. */

    MOST_PANEL_ROWS = 4,   /* Taller panels save few more loads and cost registers. */
    LONGEST_MERGED = 4096, /* One thread merges a panel, so longer rows would be slow to set up. */
    GRID_SAMPLES = 31,
    SLOT_BITS = 4, /* A sweep keeps an entry's slot in the low bits of its column. */
    SWEEP_THREADS = 1024
};

/* The most threads of the gather kernel that leave registers for four steps of `loads` loads. */
#define GATHER_THREADS(loads) ((loads) == 1 ? 1024 : (loads) <= 4 ? 768 : (loads) <= 5 ? 640 : 512)

/* The most single elements of this size that a lane loads from one row of B. */
#define MOST_ELEMENT_LOADS(size) (32 / (size))

/* The rows from one line of a structured grid to the next, and from one plane to the next; or 0. */
typedef struct spmm_grid {
    int32_t line;
    int32_t plane;
} spmm_grid;

/* What the plan depends on. The first five count entries, of which long rows give a sample. */
typedef struct spmm_profile {
    uint32_t aligned; /* The row above has an entry in nearly the same column at the same place. */
    uint32_t near;    /* Not aligned, but within reach of L1 from the diagonal. */
    uint32_t close;   /* Those near ones that are so close that L1 serves nearly all of them. */
    uint32_t far;     /* Not aligned, and beyond the reach of L2. */
    uint32_t heavy;   /* In rows many times longer than the mean. */
    uint32_t longest_row;

    /* The columns of all panels in a sample of the rows, when panels have 1, 2, ... rows. */
    uint32_t panel_columns[MOST_PANEL_ROWS];

    spmm_grid grids[GRID_SAMPLES]; /* As single rows suggest them. */
} spmm_profile;

/* In the order of the tunable's choices. */
typedef enum spmm_method { SPMM_AUTO, SPMM_GATHER, SPMM_TILES, SPMM_SWEEP } spmm_method;

typedef struct spmm_plan {
    spmm_method method;

    /* The shape of a group. */
    int32_t width;  /* The elements of one load. */
    int32_t lanes;  /* A power of two, up to a warp. */
    int32_t loads;  /* By one lane from one row of B. */
    int32_t slice;  /* Columns of B in a slice. */
    int32_t packed; /* Columns of B that are copied into aligned rows at a time, or 0. */

    /* The pieces and their order. */
    int32_t panel_rows;
    int32_t ways;         /* The fewest pieces in a panel. */
    int32_t piece_length; /* Longer panels are dealt out to more groups of one warp, */
    int32_t split_length; /* and to more warps once all its pieces would be longer than this. */
    int32_t sort_panels;  /* Panels are sorted by length in windows of this many, */
    int32_t long_panel;   /* and those longer than this in much larger ones. */
    spmm_grid grid;
    int32_t pencil_lines; /* The section of the pencils along which a grid is ordered, or 0. */
    int32_t pencil_planes;

    /* The launch. */
    int32_t processors;
    int32_t threads;
    int32_t rounds;       /* Gather: bundles that a warp takes in turn. */
    bool slice_major;     /* Gather: all blocks work on one slice before the next. */
    bool prefetch;        /* Gather: the matrix, and on a grid B too, is fetched ahead into L2. */
    bool warm_up;         /* Gather: all operands are fetched into L2 at the start. */
    int32_t slice_blocks; /* Tiles: blocks that share out the slices of one tile. */
    int32_t slots;        /* Sweep: the most pieces that a group holds at once. */
} spmm_plan;

/* The greatest needs of a tile, and the distinct columns of all tiles together. */
typedef struct spmm_tile_sizes {
    int32_t columns; /* INT32_MAX if there are too many to count. */
    int32_t steps;
    uint32_t all_columns;
} spmm_tile_sizes;

/* The matrix as the kernels read it; format.cuh has the details. */
typedef struct spmm_layout {
    int32_t bundle_count;
    int32_t steps; /* Of values, in all bundles. */
    int32_t slots; /* Pieces for each group of a bundle. */
    struct spmm_bundle *bundles;
    int32_t *patterns;
    void *values;

    spmm_tile_sizes tile;
    int32_t *tile_lists; /* For each tile its distinct columns, padded with -1 to tile.columns. */

    /* For each row that is split over several bundles: */
    int32_t *parts;     /* their number, */
    uint32_t *arrivals; /* how many have finished, for each slice, */
    void *partial_sums; /* and their k sums so far. Both are zero between calls. */
} spmm_layout;

/* The dense side of one launch: `k` columns of B and C, with strides in elements. */
typedef struct spmm_dense {
    assay_type type;
    int32_t k;
    int32_t b_rows;
    int32_t b_row_stride;
    int32_t b_column_stride;
    int32_t c_row_stride;
    int32_t c_column_stride;
    bool c_vectors; /* The rows of C are whole loads of the plan's width. */
    double alpha;
    double beta;
    const void *b;
    void *c;
} spmm_dense;

assay_status spmm_measure(assay_call *call, const assay_spmm *product, spmm_profile *profile);

/* Plans a gather or a sweep, either of which suits any product that it is chosen for. */
spmm_plan spmm_plan_rows(const assay_spmm *product, const spmm_profile *profile,
                         spmm_method wanted);

/* Plans tiles and lays the matrix out for them. Leaves the layout empty if they do not pay. */
assay_status spmm_try_tiles(assay_call *call, const assay_spmm *product,
                            const spmm_profile *profile, spmm_method wanted, spmm_plan *plan,
                            spmm_layout *layout);

assay_status spmm_lay_out(assay_call *call, const assay_spmm *product, const spmm_plan *plan,
                          spmm_layout *layout);

/* Sets layout->tile for tiles of the plan's size. */
assay_status spmm_measure_tiles(assay_call *call, const spmm_plan *plan, spmm_layout *layout);

/* Lists the columns of each measured tile, and makes its bundles refer to that list. */
assay_status spmm_list_tiles(assay_call *call, const spmm_plan *plan, spmm_layout *layout);

/* Points bundles with equal patterns at one copy. */
assay_status spmm_share_patterns(assay_call *call, const spmm_plan *plan, spmm_layout *layout);

/* Copies the columns of B into rows of `width` elements. */
void spmm_pack(cudaStream_t stream, const spmm_dense *dense, int32_t width, void *packed);

/* Each queues one kernel. */
typedef cudaError_t spmm_multiply(cudaStream_t stream, const spmm_plan *plan,
                                  const spmm_layout *layout, const spmm_dense *dense);
spmm_multiply spmm_gather, spmm_tiles, spmm_sweep;

/* The shared memory of one block of spmm_tiles. */
int64_t spmm_tile_bytes(assay_type type, const spmm_plan *plan, const spmm_tile_sizes *tile);

static inline int32_t clamped(int64_t value, int32_t least, int32_t greatest) {
    if (value < least) {
        return least;
    }
    return value > greatest ? greatest : (int32_t)value;
}

static inline int32_t count_processors(void) {
    return clamped(assay_cuda_attribute(cudaDevAttrMultiProcessorCount), 1, INT32_MAX);
}

/* The bytes of one row of a row-major B. */
static inline int64_t row_bytes_of(const assay_spmm *product) {
    return product->k * (int64_t)assay_type_size(product->type);
}

#ifdef __cplusplus
}
#endif

#endif
