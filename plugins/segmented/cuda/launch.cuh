/* How the items are cut into tiles, and the kernels' entry points. */
#ifndef SEGMENTED_CUDA_LAUNCH_CUH
#define SEGMENTED_CUDA_LAUNCH_CUH

#include "segmented/cuda/exchange.cuh"

/* A tile is one row of vectors for each thread. With an odd number in a row, threads that each read
 * their own row use all banks of shared memory, so a tile needs no padding and is one plain copy.
 */
constexpr int32_t ROW_VECTORS = 7;
constexpr int32_t ROW_BYTES = ROW_VECTORS * VECTOR_BYTES;
constexpr int32_t TILE_BYTES = THREADS * ROW_BYTES;

template <typename Item>
constexpr int32_t TILE_ITEMS = TILE_BYTES / sizeof(Item);

/* As many as fit in an H100's shared memory; this holds the kernels to 40 registers. */
constexpr int32_t TILES_PER_MULTIPROCESSOR = 6;

enum class reduce_method : uint8_t { BY_TILE, BY_SEGMENT, BY_BLOCK, TINY };

/* The plan of a launch, which follows from the two counts alone. */
struct tiling {
    exchange totals; /* An item for each tile. */
    exchange bounds; /* For each tile and for the end: how many segments end before it. */
    int32_t tiles;
    int32_t tile_items;    /* TILE_ITEMS, or fewer whole rows. */
    int32_t scouts;        /* Blocks ahead of the tiles' own, which fill in `bounds`. */
    int32_t first_scouted; /* Earlier bounds are found by the tiles themselves. */
    bool search_ends;      /* For scan: a tile has few items, and nearly all segments are empty. */
    reduce_method method;
    int32_t least_tiles;    /* The whole tiles from which a segment is too long for one block. */
    int32_t segment_blocks; /* For reduce by segment. */
    int32_t helpers;        /* For reduce by block: each serves up to a warp of tiles, */
    bool helpers_prefetch;  /* or has one, and fetches it while the offsets are on their way. */
    bool wide;              /* For reduce by block: blocks have four times the loads in flight. */
};

void launch_reduce_by_tile(const assay_segmented_reduce &args, const tiling &plan,
                           cudaStream_t stream);
void launch_reduce_by_segment(const assay_segmented_reduce &args, const tiling &plan,
                              cudaStream_t stream);
void launch_reduce_by_block(const assay_segmented_reduce &args, const tiling &plan,
                            cudaStream_t stream);
void launch_reduce_tiny(const assay_segmented_reduce &args, cudaStream_t stream);
void launch_scan(const assay_segmented_scan &args, const tiling &plan, cudaStream_t stream);

#endif
