#include "communicator.h"

#include <assay/mpi.h>
#include <stdlib.h>

/* Ranks that share a GPU are time-sliced, so a call takes milliseconds per rank. */
enum { MAX_RANKS_PER_GPU = 4 };

assay_status check_nccl_result(assay_reason *reason, ncclResult_t result, const char *what) {
    if (result == ncclSuccess) {
        return ASSAY_OK;
    }
    return assay_explain(reason, ASSAY_FATAL, "%.*s: %s. %s", (int)strcspn(what, "("), what,
                         ncclGetErrorString(result), ncclGetLastError(NULL));
}

/* The maximum number of ranks on any one GPU. Ranks may number the GPUs differently, so UUIDs are
 * compared. */
static assay_status count_ranks_per_gpu(const assay_call *call, int *ranks_per_gpu) {
    struct cudaDeviceProp properties;
    int device = 0;
    ASSAY_TRY_CUDA(call, cudaGetDevice(&device));
    ASSAY_TRY_CUDA(call, cudaGetDeviceProperties(&properties, device));
    cudaUUID_t *uuids = calloc((size_t)call->ranks->count, sizeof *uuids);
    if (uuids == NULL) {
        return assay_fail(call->reason, "out of memory");
    }
    const int error = MPI_Allgather(&properties.uuid, sizeof *uuids, MPI_BYTE, uuids, sizeof *uuids,
                                    MPI_BYTE, assay_communicator(call));
    for (int32_t rank = 0; rank < call->ranks->count; rank++) {
        *ranks_per_gpu += memcmp(&uuids[rank], &properties.uuid, sizeof *uuids) == 0;
    }
    free(uuids);
    ASSAY_TRY(assay_mpi_status(call->reason, error, "MPI_Allgather"));
    ASSAY_TRY_MPI(call, MPI_Allreduce(MPI_IN_PLACE, ranks_per_gpu, 1, MPI_INT, MPI_MAX,
                                      assay_communicator(call)));
    return ASSAY_OK;
}

/* NCCL refuses two ranks on one GPU of one host, so each gets its own host id and uses sockets. */
static void emulate_separate_host(int32_t rank) {
    char name[32];
    (void)snprintf(name, sizeof name, "assay-rank-%d", rank);
    (void)setenv("NCCL_HOSTID", name, true);
    (void)setenv("NCCL_NET", "Socket", true);
    (void)setenv("NCCL_P2P_DISABLE", "1", true);
    (void)setenv("NCCL_SHM_DISABLE", "1", true);
    (void)setenv("NCCL_IB_DISABLE", "1", true);
}

static void destroy_communicator(void *communicator) {
    (void)ncclCommDestroy(communicator);
}

assay_status get_nccl_communicator(const assay_call *call, ncclComm_t *communicator) {
    static const char key[] = "nccl.communicator";
    const assay_ranks *ranks = call->ranks;
    *communicator = call->services->recall(key);
    if (*communicator != NULL) {
        return ASSAY_OK;
    }
    int ranks_per_gpu = 0;
    ASSAY_TRY(count_ranks_per_gpu(call, &ranks_per_gpu));
    if (ranks_per_gpu > MAX_RANKS_PER_GPU) {
        return assay_skip(call->reason, "%d ranks share one GPU (maximum %d)", ranks_per_gpu,
                          MAX_RANKS_PER_GPU);
    }
    if (ranks_per_gpu > 1) {
        emulate_separate_host(ranks->rank);
    }
    if (ranks->local_count == ranks->count) {
        (void)setenv("NCCL_SOCKET_IFNAME", "lo", false);
    }
    ncclUniqueId id = {0};
    if (ranks->rank == 0) {
        TRY_NCCL(call, ncclGetUniqueId(&id));
    }
    ASSAY_TRY_MPI(call, MPI_Bcast(&id, sizeof id, MPI_BYTE, 0, assay_communicator(call)));
    TRY_NCCL(call, ncclCommInitRank(communicator, ranks->count, id, ranks->rank));
    call->services->remember(key, *communicator, destroy_communicator);
    return ASSAY_OK;
}
