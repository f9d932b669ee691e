/* Declarations shared by the collective operations. */
#ifndef COLLECTIVES_COLLECTIVE_H
#define COLLECTIVES_COLLECTIVE_H

#include <assay/collectives.h>

/* The data flow of one operation: its descriptor's `data`. */
typedef struct collective_traits {
    int32_t operation;
    bool from_root;     /* Only the root has input. */
    bool to_root;       /* Only the root has output. */
    bool sends_many;    /* The input has a block for each rank. */
    bool receives_many; /* The output has a block from each rank. */
    bool reduces;
} collective_traits;

typedef struct collective_state {
    const collective_traits *traits;
    bool in_place;   /* The parameter, which `args` holds only on the ranks that it applies to. */
    int64_t *blocks; /* Holds the arrays of `args`, and the next. */
    int64_t *source_offsets; /* Of the block for this rank, in each rank's input. */
} collective_state;

/* The choices of `counts` and `displacements`, in the order of their tables. */
enum { COUNTS_EQUAL, COUNTS_LINEAR, COUNTS_ONE_LARGE, COUNTS_SOME_EMPTY };
enum { DISPLACEMENTS_PACKED, DISPLACEMENTS_GAPS, DISPLACEMENTS_REVERSED, DISPLACEMENTS_SHUFFLED };

/* The count of `rank` in `pattern`. */
int64_t compute_block_bytes(int32_t rank, int32_t ranks, int64_t bytes, int32_t pattern);

/* Computes the count of each rank from the nominal `bytes`. */
void compute_block_counts(int64_t *counts, int32_t ranks, int64_t bytes, int32_t pattern);

/* Computes the displacement of each block, and returns the size of the buffer in bytes. */
int64_t compute_block_displacements(int64_t *displacements, const int64_t *counts, int32_t ranks,
                                    int32_t pattern);

/* Whether the case's `in_place` applies to `rank`. */
bool collective_is_in_place(const assay_problem *problem, int32_t rank);

/* Reads `bytes`, `root` and `in_place`, and for a reduction `dtype` and `reduction`. */
assay_status read_common_parameters(assay_problem *problem);

/* Reads the file of `traffic` into a row-major matrix of ranks x ranks byte counts. */
assay_status read_traffic(assay_problem *problem, int64_t *traffic);

/* For the operations from ASSAY_GATHERV on, which have a count for each pair of ranks. */
assay_status exchange_prepare(assay_problem *problem, const void *data);
void exchange_reference(const assay_problem *problem, const void *bounds);

assay_status collective_prepare(assay_problem *problem, const void *data);
void collective_release(assay_problem *problem);
void collective_reference(const assay_problem *problem, const void *bounds);

/* Clears the blocks that reduce_scatter in place leaves unspecified. */
void collective_clear_unspecified(const assay_problem *problem, const void *args);

#endif
