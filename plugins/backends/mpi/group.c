/* The MPI group. Its own traffic uses a private communicator, on which any error is fatal. */
#include "binding.h"
#include "launch_settings.h"
#include "settings_notes.h"
#include "synchronized_start.h"

#include <assay/mpi.h>
#include <dlfcn.h>
#include <stdlib.h>

typedef struct mpi_group {
    MPI_Comm private_world;
    MPI_Comm node;
    MPI_Comm public_world; /* For implementations. */
    start_barrier barrier;
} mpi_group;

/* Plugins are loaded locally, but Open MPI's components need its symbols to be global. */
static void make_library_global(void) {
#ifdef OPEN_MPI
    Dl_info library;
    if (dladdr(MPI_COMM_WORLD, &library) != 0) {
        (void)dlopen(library.dli_fname, RTLD_NOW | RTLD_NOLOAD | RTLD_GLOBAL);
    }
#endif
}

static assay_status open_group(void *state, assay_ranks *ranks, assay_reason *reason) {
    mpi_group *self = state;
    make_library_global();
    ASSAY_TRY(assay_mpi_status(reason, MPI_Init(NULL, NULL), "MPI_Init"));
    MPI_Comm_dup(MPI_COMM_WORLD, &self->private_world);
    MPI_Comm_dup(MPI_COMM_WORLD, &self->public_world);
    MPI_Comm_set_errhandler(self->public_world, MPI_ERRORS_RETURN);
    MPI_Comm_split_type(self->private_world, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &self->node);

    MPI_Comm_rank(self->private_world, &ranks->rank);
    MPI_Comm_size(self->private_world, &ranks->count);
    MPI_Comm_rank(self->node, &ranks->local_rank);
    MPI_Comm_size(self->node, &ranks->local_count);
    ranks->local_cores = count_node_cores(self->node);
    /* The supervisor sets this unless the launcher has options that bind the ranks. */
    const char *thread_count = getenv("OMPI_ASSAY_THREADS");
    if (thread_count != NULL) {
        bind_rank(self->node, (int32_t)strtol(thread_count, NULL, 10));
    }
    ranks->communicator = &self->public_world;
    start_barrier_open(&self->barrier, self->private_world, self->node,
                       ranks->local_count > ranks->local_cores);
    return ASSAY_OK;
}

static void close_group(void *state) {
    mpi_group *self = state;
    start_barrier_close(&self->barrier);
    MPI_Comm_free(&self->node);
    MPI_Comm_free(&self->public_world);
    MPI_Comm_free(&self->private_world);
    MPI_Finalize();
}

static void reduce_maximum(void *state, double *values, int32_t count) {
    const mpi_group *self = state;
    MPI_Allreduce(MPI_IN_PLACE, values, count, MPI_DOUBLE, MPI_MAX, self->private_world);
}

static void broadcast_bytes(void *state, void *data, int32_t bytes, int32_t root) {
    const mpi_group *self = state;
    MPI_Bcast(data, bytes, MPI_BYTE, root, self->private_world);
}

static void start_together(void *state) {
    mpi_group *self = state;
    start_barrier_wait(&self->barrier);
}

static const assay_group groups[] = {
    ASSAY_GROUP(.name = "mpi", .state_size = sizeof(mpi_group), .environment = ENVIRONMENT,
                .local_environment = LOCAL_ENVIRONMENT, .crowded_environment = CROWDED_ENVIRONMENT,
                .unbound_environment = UNBOUND_ENVIRONMENT, .slurm_environment = SLURM_ENVIRONMENT,
                .launcher = MPI_LAUNCHER, .slurm_launcher = SLURM_LAUNCHER, .open = open_group,
                .close = close_group, .maximum = reduce_maximum, .broadcast = broadcast_bytes,
                .start_together = start_together),
    ASSAY_END,
};

ASSAY_PLUGIN(.groups = groups, .note_versions = note_mpi_library);
