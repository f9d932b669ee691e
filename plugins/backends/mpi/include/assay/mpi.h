/* For implementations whose group is "mpi". */
#ifndef ASSAY_MPI_H
#define ASSAY_MPI_H

#include <assay/plugin.h>
#include <mpi.h>

/* With SimGrid's mpi.h, the plugin's collectives run on this group and device instead. */
#ifdef SMPI_H
#ifdef __cplusplus
extern "C"
#endif
    __attribute__((weak, visibility("default"))) const char assay_simulator[] = "smpi";
#endif

/* All ranks of the case. The harness sends nothing on it, and its errors are returned. */
static inline MPI_Comm assay_communicator(const assay_call *call) {
    return *(const MPI_Comm *)call->ranks->communicator;
}

/* The MPI datatype of a buffer's elements. */
static inline MPI_Datatype assay_mpi_type(assay_type type) {
    const MPI_Datatype types[] = {MPI_BYTE, MPI_INT32_T, MPI_INT64_T, MPI_FLOAT, MPI_DOUBLE};
    return types[type];
}

/* Converts the result of the MPI call `what` to a status and a reason. */
static inline assay_status assay_mpi_status(assay_reason *reason, int error, const char *what) {
    if (error == MPI_SUCCESS) {
        return ASSAY_OK;
    }
    char text[MPI_MAX_ERROR_STRING] = "";
    int length = 0;
    (void)MPI_Error_string(error, text, &length);
    return assay_fail(reason, "%.*s: %s", (int)strcspn(what, "("), what, text);
}

/* Returns from the calling function if the MPI call `expression` fails. */
#define ASSAY_TRY_MPI(call, ...) \
    ASSAY_TRY(assay_mpi_status((call)->reason, (__VA_ARGS__), #__VA_ARGS__))

#endif
