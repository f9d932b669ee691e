/* What the collectives' algorithms need from MPI.
 *
 * Everything under kernels/ is shared by the plugins and libassay_mpi. It uses nothing of the
 * harness but the args struct, and calls MPI by its PMPI names, which the library does not
 * intercept. Functions that return int return an MPI error code. */
#ifndef COLLECTIVES_TRANSPORT_H
#define COLLECTIVES_TRANSPORT_H

#include "algorithms/schedule.h"

#include <mpi.h>

/* Returns from the calling function with the error code of `call`, unless it succeeds. */
#define TRY_MPI(call)                    \
    do {                                 \
        const int mpi_error_ = (call);   \
        if (mpi_error_ != MPI_SUCCESS) { \
            return mpi_error_;           \
        }                                \
    } while (0)

/* Collective. The caller frees the map with free(). */
int node_map_create(MPI_Comm communicator, node_map **nodes);

/* Runs the schedule with messages of tag 0. `requests` has steps->max_pending elements. */
int schedule_replay(const schedule *steps, MPI_Comm communicator, MPI_Request *requests);

int wait_for_requests(int count, MPI_Request *requests);

static inline MPI_Op get_mpi_reduction(const assay_collective *args) {
    const MPI_Op reductions[] = {MPI_SUM, MPI_MIN, MPI_MAX};
    return reductions[args->reduction];
}

static inline MPI_Datatype get_mpi_type(assay_type type) {
    switch (type) {
    case ASSAY_I32:
        return MPI_INT32_T;
    case ASSAY_I64:
        return MPI_INT64_T;
    case ASSAY_F32:
        return MPI_FLOAT;
    case ASSAY_F64:
        return MPI_DOUBLE;
    default:
        return MPI_BYTE;
    }
}

#endif
