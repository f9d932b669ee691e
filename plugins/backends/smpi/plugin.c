/* The smpi group and device. The harness's own synchronization goes through shared memory, so it
 * takes no simulated time and leaves the simulated network idle. */
#include "backends/host/host.h"
#include "simulator.h"

#include <assay/mpi.h>
#include <simgrid/actor.h>
#include <simgrid/barrier.h>
#include <simgrid/engine.h>
#include <simgrid/version.h>

typedef struct smpi_group {
    int32_t rank;
    int32_t rank_count;
    MPI_Comm world;
} smpi_group;

static sg_bar_t barrier;
static void **published; /* Each rank's argument of the group function in progress. */

static assay_status open_group(void *state, assay_ranks *ranks, assay_reason *reason) {
    get_rank_placement(ranks);
    if (barrier == NULL) {
        barrier = sg_barrier_init((unsigned)ranks->count);
        published = xbt_new0(void *, (size_t)ranks->count);
    }
    ASSAY_TRY(assay_mpi_status(reason, MPI_Init(NULL, NULL), "MPI_Init"));
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
    smpi_group *self = state;
    *self = (smpi_group){ranks->rank, ranks->count, MPI_COMM_WORLD};
    ranks->communicator = &self->world;
    return ASSAY_OK;
}

static void close_group(void *state) {
    (void)state;
    MPI_Finalize();
}

static void wait_for_ranks(void *state) {
    (void)state;
    (void)sg_barrier_wait(barrier);
}

static void broadcast_bytes(void *state, void *data, int32_t bytes, int32_t root) {
    const smpi_group *self = state;
    published[self->rank] = data;
    wait_for_ranks(state);
    if (self->rank != root) {
        memcpy(data, published[root], (size_t)bytes);
    }
    wait_for_ranks(state);
}

static void reduce_maximum(void *state, double *values, int32_t count) {
    const smpi_group *self = state;
    published[self->rank] = values;
    wait_for_ranks(state);
    for (int32_t rank = 1; self->rank == 0 && rank < self->rank_count; rank++) {
        const double *others = published[rank];
        for (int32_t i = 0; i < count; i++) {
            values[i] = others[i] > values[i] ? others[i] : values[i];
        }
    }
    broadcast_bytes(state, values, count * (int32_t)sizeof *values, 0);
}

static const assay_group groups[] = {
    ASSAY_GROUP(.name = "smpi", .state_size = sizeof(smpi_group), .open = open_group,
                .close = close_group, .maximum = reduce_maximum, .broadcast = broadcast_bytes,
                .start_together = wait_for_ranks, .simulate = simulate_ranks,
                .get_running_rank = get_running_rank, .delay_rank = sg_actor_sleep_for),
    ASSAY_END};

typedef struct smpi_device {
    host_state host; /* First, for the host device's functions. */
    double start_time;
    double stop_time;
} smpi_device;

static void format_version(char *text, size_t size, const char *suffix) {
    int major = 0;
    int minor = 0;
    int patch = 0;
    sg_version_get(&major, &minor, &patch);
    (void)snprintf(text, size, "SimGrid %d.%d%s", major, minor, suffix);
}

static assay_status open_device(assay_device_context *context) {
    format_version(context->model, sizeof context->model, " (simulated)");
    context->is_host = true;
    context->capacity = INT32_MAX;
    context->resolution = 1e-9;
    return ASSAY_OK;
}

static void start_clock(assay_device_context *context) {
    ((smpi_device *)context->state)->start_time = simgrid_get_clock();
}

static void stop_clock(assay_device_context *context) {
    ((smpi_device *)context->state)->stop_time = simgrid_get_clock();
}

static double get_elapsed(assay_device_context *context) {
    const smpi_device *device = context->state;
    return device->stop_time - device->start_time;
}

static assay_device devices[2];

/* The host's memory with the simulator's clock. */
__attribute__((constructor)) static void define_device(void) {
    devices[0] = host_devices[0];
    devices[0].name = "smpi";
    devices[0].state_size = sizeof(smpi_device);
    devices[0].open = open_device;
    devices[0].start = start_clock;
    devices[0].stop = stop_clock;
    devices[0].elapsed = get_elapsed;
}

static void note_version(const assay_services *services) {
    char version[64];
    format_version(version, sizeof version, "");
    services->note("simgrid", version);
}

ASSAY_PLUGIN(.devices = devices, .groups = groups, .note_versions = note_version);
