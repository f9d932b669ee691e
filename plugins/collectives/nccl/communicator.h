/* An NCCL communicator over the ranks of the MPI group. */
#ifndef NCCL_COMMUNICATOR_H
#define NCCL_COMMUNICATOR_H

#include <assay/cuda.h>
#include <nccl.h>

/* Collective. The communicator lasts as long as the worker. */
assay_status get_nccl_communicator(const assay_call *call, ncclComm_t *communicator);

/* Converts the result of the NCCL call `what` to a status and a reason. After an error the
 * communicator cannot be used again, so the worker has to restart. */
assay_status check_nccl_result(assay_reason *reason, ncclResult_t result, const char *what);

/* Returns from the calling function if the NCCL call `expression` fails. */
#define TRY_NCCL(call, ...) \
    ASSAY_TRY(check_nccl_result((call)->reason, (__VA_ARGS__), #__VA_ARGS__))

#endif
