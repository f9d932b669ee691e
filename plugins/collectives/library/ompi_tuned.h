/* Forces an algorithm of Open MPI's coll/tuned. */
#ifndef COLLECTIVES_OMPI_TUNED_H
#define COLLECTIVES_OMPI_TUNED_H

#include "collectives/kernels/ranks.h"
#include "library.h"

/* The minimum number of elements in a block, below which Open MPI substitutes another algorithm. */
typedef enum count_constraint {
    ANY_COUNT = 0,
    MIN_TWO_SEGMENTS,
    MIN_RANK_COUNT,
    MIN_RANK_COUNT_POWER_OF_TWO, /* The rank count, rounded down to a power of two. */
    MIN_SEGMENT_PER_RANK
} count_constraint;

/* One algorithm of coll/tuned: a descriptor's `data`. Outside its constraints Open MPI fails or
 * silently runs another algorithm, so such cases are skipped. */
typedef struct tuned_algorithm {
    const char *function;    /* As in coll_tuned_FUNCTION_algorithm. */
    const char *name;        /* Open MPI's name for it. */
    int32_t rank_constraint; /* ANY_RANKS and so on. */
    count_constraint count_constraint;
    bool is_segmented; /* It has the tunable `segment`. */
} tuned_algorithm;

/* Collective. Returns a communicator on which `algorithm` is forced, which lasts as long as the
 * worker. Skips the case if another algorithm could run instead. */
assay_status get_forced_communicator(assay_call *call, const tuned_algorithm *algorithm,
                                     MPI_Comm *communicator);

#endif
