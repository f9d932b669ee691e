/* The nccl family: NCCL's own collectives, and the project's flat algorithms on its messages. */
#include "family.h"

#define LIBRARY(op)                                                                     \
    ASSAY_IMPLEMENTATION(.name = "nccl.default", .operation = op,                       \
                         .summary = "NCCL's own choice of algorithm", .device = "cuda", \
                         .group = "mpi", .state_size = sizeof(library_state),           \
                         .setup = library_setup, .run = library_run)

#define REPLAYED(op, variant, function, ranks, nodes, text)                                    \
    ASSAY_IMPLEMENTATION(.name = "nccl." variant, .operation = op, .summary = text,            \
                         .device = "cuda", .group = "mpi", .state_size = sizeof(replay_state), \
                         .data = &(const algorithm){function, ranks, nodes},                   \
                         .setup = replay_setup, .run = replay_run, .teardown = replay_teardown),

/* NCCL has no call for these operations, and documents this form. */
#define GROUPED(op)                                                     \
    REPLAYED(op, "default", exchange_all_at_once, ANY_RANKS, ANY_NODES, \
             "One group of ncclSend and ncclRecv")

static const assay_implementation implementations[] = {
    LIBRARY("gather"),
    LIBRARY("allgather"),
    LIBRARY("allgatherv"),
    LIBRARY("scatter"),
    LIBRARY("bcast"),
    LIBRARY("alltoall"),
    LIBRARY("reduce"),
    LIBRARY("allreduce"),
    LIBRARY("reduce_scatter"),
    GROUPED("gatherv") GROUPED("scatterv") GROUPED("alltoallv") FLAT_ALGORITHMS(REPLAYED)
        EXCHANGE_ALGORITHMS(REPLAYED) ASSAY_END,
};

static void note_versions(const assay_services *services) {
    int code = 0;
    char version[32];
    (void)ncclGetVersion(&code);
    (void)snprintf(version, sizeof version, "%d.%d.%d", code / 10000, code / 100 % 100, code % 100);
    services->note("nccl", version);
}

ASSAY_PLUGIN(.implementations = implementations, .note_versions = note_versions);
