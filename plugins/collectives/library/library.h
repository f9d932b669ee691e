/* The MPI library's own collectives. */
#ifndef COLLECTIVES_LIBRARY_H
#define COLLECTIVES_LIBRARY_H

#include "collectives/common/mpi_args.h"

typedef struct library_state {
    MPI_Comm communicator;
    int32_t rank_count;
    int count; /* Elements in a block. */
    int *counts;
    int *displacements;
    int *send_counts; /* For alltoallv. */
    int *send_displacements;
    bool uses_counts; /* reduce_scatter calls MPI_Reduce_scatter, and not its _block form. */
} library_state;

/* Each takes a call whose state starts with a library_state. */
assay_status library_setup(assay_call *call);
assay_status library_run(assay_call *call);
void library_teardown(assay_call *call);

/* Calls the MPI function of args->operation, and returns its error code. */
int call_library(const assay_collective *args, const library_state *state, int32_t rank);

#define LIBRARY_DEFAULT(family, text, op)                                             \
    ASSAY_IMPLEMENTATION(.name = family ".default", .operation = op, .summary = text, \
                         .group = "mpi", .state_size = sizeof(library_state),         \
                         .setup = library_setup, .run = library_run, .teardown = library_teardown)

/* The rows of FAMILY.default. */
#define LIBRARY_DEFAULTS(...)                                                                    \
    LIBRARY_DEFAULT(__VA_ARGS__, "gather"), LIBRARY_DEFAULT(__VA_ARGS__, "allgather"),           \
        LIBRARY_DEFAULT(__VA_ARGS__, "allgatherv"), LIBRARY_DEFAULT(__VA_ARGS__, "scatter"),     \
        LIBRARY_DEFAULT(__VA_ARGS__, "bcast"), LIBRARY_DEFAULT(__VA_ARGS__, "alltoall"),         \
        LIBRARY_DEFAULT(__VA_ARGS__, "reduce"), LIBRARY_DEFAULT(__VA_ARGS__, "allreduce"),       \
        LIBRARY_DEFAULT(__VA_ARGS__, "reduce_scatter"), LIBRARY_DEFAULT(__VA_ARGS__, "gatherv"), \
        LIBRARY_DEFAULT(__VA_ARGS__, "scatterv"), LIBRARY_DEFAULT(__VA_ARGS__, "alltoallv"),     \
        LIBRARY_DEFAULT(__VA_ARGS__, "barrier"), LIBRARY_DEFAULT(__VA_ARGS__, "pingpong")

#endif
