/* SimGrid's own algorithms. */
#ifndef COLLECTIVES_SMPI_H
#define COLLECTIVES_SMPI_H

#include "collectives/kernels/ranks.h"
#include "collectives/library/library.h"

/* A descriptor's `data`. Outside its constraints SimGrid aborts or runs another algorithm. */
typedef struct smpi_algorithm {
    int32_t rank_constraint; /* ANY_RANKS and so on. */
    bool is_node_aware;      /* Its options must start with NODE_AWARE_BARRIER. */
    bool needs_square_factor;
} smpi_algorithm;

/* SimGrid builds the communicators of the nodes in the first call that needs them, with two ring
 * allgathers. This barrier needs them, so `setup` can keep that out of the timed call. */
#define NODE_AWARE_BARRIER "smpi/barrier:mpich_smp,"

assay_status set_up_algorithm(assay_call *call);

#endif
