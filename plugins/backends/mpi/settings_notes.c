#include "settings_notes.h"

#include "control_variables.h"

#include <fnmatch.h>
#include <stdlib.h>

/* The control variables that decide which code a collective runs. No others are recorded, since
 * they may hold credentials, host names or paths. */
static const struct {
    const char *pattern;
    bool omit_zero;
} recorded_variables[] = {
    {"pml"},
    {"btl"},
    {"mtl"},
    {"coll"},
    {"coll_*_priority"},
    {"coll_tuned_use_dynamic_rules"},
    {"coll_tuned_dynamic_rules_filename"},
    {"coll_tuned_*_algorithm", true},
    {"coll_tuned_*_algorithm_segmentsize", true},
    {"btl_vader_single_copy_mechanism"},
    {"btl_vader_eager_limit"},
    {"btl_sm_eager_limit"},
    {"smsc"},
    {"hwloc_base_binding_policy"},
    {"mpi_yield_when_idle"},
    {"MPIR_CVAR_*_INTRA_ALGORITHM", true},
    {"MPIR_CVAR_DEVICE_COLLECTIVES"},
    {"MPIR_CVAR_*COLL_SELECTION_TUNING_JSON_FILE"},
    {"MPIR_CVAR_CH4_NETMOD"},
    {"MPIR_CVAR_CH4_PROGRESS_THROTTLE"},
};

static void note_control_variable(const assay_services *services, int index,
                                  const char *exceptions) {
    control_value value;
    char assignment[MAX_CONTROL_NAME_BYTES + sizeof "OMPI_MCA_="];
    if (!describe_control_variable(index, &value)) {
        return;
    }
    (void)snprintf(assignment, sizeof assignment, "OMPI_MCA_%s=", value.name);
    if (strstr(exceptions, assignment) != NULL) {
        return;
    }
    for (size_t i = 0; i < sizeof recorded_variables / sizeof *recorded_variables; i++) {
        if (fnmatch(recorded_variables[i].pattern, value.name, 0) == 0 &&
            read_control_variable(index, &value) && value.text[0] != '\0' &&
            !(recorded_variables[i].omit_zero && value.integer == 0)) {
            char key[sizeof "mpi." + MAX_CONTROL_NAME_BYTES];
            (void)snprintf(key, sizeof key, "mpi.%s", value.name);
            services->note(key, basename(value.text));
        }
    }
}

void note_mpi_library(const assay_services *services) {
    char version[MPI_MAX_LIBRARY_VERSION_STRING] = "";
    int length = 0;
    MPI_Get_library_version(version, &length);
    version[strcspn(version, ",\n")] = '\0';
    char *colon = strchr(version, ':'); /* MPICH pads its version after a colon. */
    if (colon != NULL) {
        const char *number = colon + 1 + strspn(colon + 1, " \t");
        memmove(colon + 1, number, strlen(number) + 1);
        *colon = ' ';
    }
    services->note("mpi", version);

    const char *exceptions = getenv("OMPI_ASSAY_NOTE_SETTINGS");
    int is_initialized = 0;
    int rank = -1;
    int count = 0;
    MPI_Initialized(&is_initialized);
    if (exceptions != NULL && is_initialized &&
        MPI_Comm_rank(MPI_COMM_WORLD, &rank) == MPI_SUCCESS && rank == 0 &&
        open_tool_interface(services) && MPI_T_cvar_get_num(&count) == MPI_SUCCESS) {
        for (int index = 0; index < count; index++) {
            note_control_variable(services, index, exceptions);
        }
    }
}
