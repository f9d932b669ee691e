#include "smpi.h"

#include <math.h>

/* SimGrid's 3D mesh is a x a x b, with `a` at least the integer part of the cube root. */
static bool has_square_factor(int32_t rank_count) {
    for (int32_t side = (int32_t)cbrt(rank_count); side <= rank_count / 3; side++) {
        if (rank_count % (side * side) == 0) {
            return true;
        }
    }
    return false;
}

assay_status set_up_algorithm(assay_call *call) {
    const smpi_algorithm *algorithm = call->data;
    const int32_t rank_count = call->ranks->count;
    ASSAY_TRY(require_ranks(call->reason, rank_count, algorithm->rank_constraint));
    if (algorithm->needs_square_factor && !has_square_factor(rank_count)) {
        return assay_skip(call->reason, "ranks must be a x a x b with a >= cbrt(ranks) (got %d)",
                          rank_count);
    }
    ASSAY_TRY(library_setup(call));
    if (algorithm->is_node_aware) {
        ASSAY_TRY_MPI(call, MPI_Barrier(assay_communicator(call)));
    }
    /* SimGrid's table is for MPI_Reduce_scatter. */
    ((library_state *)call->state)->uses_counts = true;
    return ASSAY_OK;
}
