/* The host as two devices, of which each rank sees one: its own, or one that all ranks share. */
#include "backends/host/host.h"

#include <assay/mpi.h>

static assay_status open_shared_device(assay_device_context *context) {
    ASSAY_TRY(host_devices[0].open(context));
    context->capacity = 1;
    context->hardware_id = 1;
    return ASSAY_OK;
}

static assay_status open_own_device(assay_device_context *context) {
    ASSAY_TRY(open_shared_device(context));
    context->hardware_id += (uint64_t)context->ranks->rank;
    return ASSAY_OK;
}

static assay_device devices[3];

__attribute__((constructor)) static void init_descriptors(void) {
    devices[0] = devices[1] = host_devices[0];
    devices[0].name = "own";
    devices[0].open = open_own_device;
    devices[1].name = "shared";
    devices[1].open = open_shared_device;
}

static assay_status run_barrier(assay_call *call) {
    return assay_mpi_status(call->reason, MPI_Barrier(assay_communicator(call)), "MPI_Barrier");
}

#define BARRIER(device_name)                                                              \
    ASSAY_IMPLEMENTATION(.name = "visible." device_name, .operation = "barrier",          \
                         .summary = "MPI_Barrier", .device = device_name, .group = "mpi", \
                         .run = run_barrier)

static const assay_implementation implementations[] = {BARRIER("own"), BARRIER("shared"),
                                                       ASSAY_END};

ASSAY_PLUGIN(.devices = devices, .implementations = implementations);
