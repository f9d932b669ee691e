/* Forces an algorithm of coll/tuned. The component reads its control variables whenever a
 * communicator is created, so they are set through MPI_T for the duration of one duplication. */
#include "ompi_tuned.h"

#include "backends/mpi/control_variables.h"

#include <dlfcn.h>

/* From 4.1 the info key ompi_comm_coll_preference ranks a component above all others. */
#define HAS_COMPONENT_PREFERENCE (OMPI_MAJOR_VERSION * 100 + OMPI_MINOR_VERSION >= 401)

/* A value for an integer control variable. */
typedef struct control_override {
    int index;
    int value;
    int original_value;
} control_override;

/* Reads coll_tuned_PREFIXSUFFIX. */
static assay_status read_tuned_variable(const assay_call *call, const char *prefix,
                                        const char *suffix, control_value *value) {
    char name[MAX_CONTROL_NAME_BYTES];
    (void)snprintf(name, sizeof name, "coll_tuned_%s%s", prefix, suffix);
    if (!read_control_variable(find_control_variable(name), value)) {
        return assay_skip(call->reason, "coll/tuned is not loaded or has no variable %s", name);
    }
    return ASSAY_OK;
}

/* Skips the case if the MCA parameters in effect would override a forced algorithm. */
static assay_status require_forcing_enabled(const assay_call *call) {
    control_value value;
    if (!HAS_COMPONENT_PREFERENCE) {
        return assay_skip(call->reason, "forcing an algorithm needs Open MPI 4.1 or later");
    }
    ASSAY_TRY(read_tuned_variable(call, "priority", "", &value));
    if (value.integer < 0) {
        return assay_skip(call->reason, "coll_tuned_priority=%s disables coll/tuned", value.text);
    }
    ASSAY_TRY(read_tuned_variable(call, "use_dynamic_rules", "", &value));
    if (value.integer == 0) {
        return assay_skip(call->reason, "needs OMPI_MCA_coll_tuned_use_dynamic_rules=1");
    }
    /* The rules are read once, in MPI_Init, and apply to every communicator. */
    ASSAY_TRY(read_tuned_variable(call, "dynamic_rules_filename", "", &value));
    if (value.text[0] != '\0') {
        return assay_skip(call->reason,
                          "the rules file in coll_tuned_dynamic_rules_filename overrides forced "
                          "algorithms; set that MCA parameter to an empty string");
    }
    return ASSAY_OK;
}

/* Open MPI 4.1 declares coll_tuned_allgatherv_algorithm constant, so MPI_T refuses to write it, but
 * reads it for each new communicator like the others. Its MCA interface gives the address. */
static bool write_constant_variable(int index, int value) {
    int (*get_value)(int index, const void *storage, void *source, const char **file) = NULL;
    const void *symbol = dlsym(RTLD_DEFAULT, "mca_base_var_get_value");
    int *storage = NULL;
    memcpy((void *)&get_value, (const void *)&symbol, sizeof symbol);
    if (get_value == NULL || get_value(index, (const void *)&storage, NULL, NULL) != 0 ||
        storage == NULL) {
        return false;
    }
    *storage = value;
    return true;
}

static bool write_control_variable(int index, int value) {
    MPI_T_cvar_handle handle = MPI_T_CVAR_HANDLE_NULL;
    int count = 0;
    if (MPI_T_cvar_handle_alloc(index, NULL, &handle, &count) != MPI_SUCCESS) {
        return false;
    }
    const bool is_written = MPI_T_cvar_write(handle, &value) == MPI_SUCCESS;
    (void)MPI_T_cvar_handle_free(&handle);
    return is_written || write_constant_variable(index, value);
}

/* Changes the variable that `current` was read from, and records how to revert it. */
static assay_status apply_override(const assay_call *call, const control_value *current, int value,
                                   control_override *override) {
    const int index = find_control_variable(current->name);
    if (value != current->integer && !write_control_variable(index, value)) {
        return assay_skip(call->reason, "%s is read-only and set to %s, expected %d", current->name,
                          current->text, value);
    }
    *override = (control_override){index, value, (int)current->integer};
    return ASSAY_OK;
}

static void revert_override(control_override override) {
    if (override.value != override.original_value) {
        (void)write_control_variable(override.index, override.original_value);
    }
}

/* Without the preference, a component of higher priority (han, hcoll, ucc, sm) would be used. */
static assay_status duplicate_with_tuned(const assay_call *call, MPI_Comm *communicator) {
    MPI_Info info = MPI_INFO_NULL;
    ASSAY_TRY_MPI(call, MPI_Info_create(&info));
    ASSAY_TRY_MPI(call, MPI_Info_set(info, "ompi_comm_coll_preference", "tuned"));
    const int error = MPI_Comm_dup_with_info(assay_communicator(call), info, communicator);
    (void)MPI_Info_free(&info);
    return assay_mpi_status(call->reason, error, "MPI_Comm_dup_with_info");
}

static assay_status apply_overrides(const assay_call *call, const tuned_algorithm *algorithm,
                                    int segment_bytes, control_override overrides[2]) {
    control_value current;
    int choice = 0;
    if (!open_tool_interface(call->services)) {
        return assay_fail(call->reason, "MPI_T_init_thread failed");
    }
    ASSAY_TRY(require_forcing_enabled(call));
    ASSAY_TRY(read_tuned_variable(call, algorithm->function, "_algorithm", &current));
    if (!find_control_choice(current.choices, algorithm->name, &choice)) {
        return assay_skip(call->reason, "%s has no choice %s", current.name, algorithm->name);
    }
    ASSAY_TRY(apply_override(call, &current, choice, &overrides[0]));
    if (algorithm->is_segmented) {
        ASSAY_TRY(
            read_tuned_variable(call, algorithm->function, "_algorithm_segmentsize", &current));
        ASSAY_TRY(apply_override(call, &current, segment_bytes, &overrides[1]));
    }
    return ASSAY_OK;
}

/* Nodes can have different parameter files, and no rank may enter the duplication alone. */
static assay_status agree_on_status(const assay_call *call, assay_status status) {
    bool has_failed = status != ASSAY_OK;
    ASSAY_TRY_MPI(call, MPI_Allreduce(MPI_IN_PLACE, &has_failed, 1, MPI_C_BOOL, MPI_LOR,
                                      assay_communicator(call)));
    if (has_failed && status == ASSAY_OK) {
        return assay_skip(call->reason, "the MCA parameters of another rank prevent forcing");
    }
    return status;
}

static int64_t get_min_count(const assay_call *call, count_constraint constraint,
                             int segment_bytes) {
    const assay_collective *args = call->args;
    const int32_t rank_count = call->ranks->count;
    const int64_t element_size = (int64_t)assay_type_size(args->type);
    switch (constraint) {
    case MIN_TWO_SEGMENTS:
        return segment_bytes > 0 ? 2 * (int64_t)segment_bytes : 2;
    case MIN_RANK_COUNT:
        return rank_count;
    case MIN_RANK_COUNT_POWER_OF_TWO:
        return floor_to_power_of_two(rank_count);
    case MIN_SEGMENT_PER_RANK:
        return rank_count * ((segment_bytes + element_size - 1) / element_size);
    default:
        return 0;
    }
}

static assay_status require_supported_case(const assay_call *call, const tuned_algorithm *algorithm,
                                           int segment_bytes) {
    const assay_collective *args = call->args;
    const int64_t min_count = get_min_count(call, algorithm->count_constraint, segment_bytes);
    if (call->ranks->count == 1) {
        return assay_skip(call->reason, "Open MPI does not use coll/tuned with ranks=1");
    }
    ASSAY_TRY(require_ranks(call->reason, call->ranks->count, algorithm->rank_constraint));
    if (assay_collective_count(args) < min_count) {
        return assay_skip(call->reason,
                          "Open MPI substitutes another algorithm below %" PRId64
                          " elements (got %" PRId64 ")",
                          min_count, assay_collective_count(args));
    }
    if ((args->operation == ASSAY_ALLTOALL || args->operation == ASSAY_ALLTOALLV) &&
        args->in_place) {
        return assay_skip(call->reason, "Open MPI substitutes another algorithm for in_place=true");
    }
    return ASSAY_OK;
}

static void free_communicator(void *value) {
    MPI_Comm communicator = value;
    (void)MPI_Comm_free(&communicator);
}

assay_status get_forced_communicator(assay_call *call, const tuned_algorithm *algorithm,
                                     MPI_Comm *communicator) {
    const int segment_bytes =
        algorithm->is_segmented ? (int)assay_tunable(call, "segment")->integer : 0;
    ASSAY_TRY(require_supported_case(call, algorithm, segment_bytes));

    char key[MAX_CONTROL_NAME_BYTES];
    (void)snprintf(key, sizeof key, "ompi.%s.%s.%d", algorithm->function, algorithm->name,
                   segment_bytes);
    *communicator = call->services->recall(key);
    if (*communicator != NULL) {
        return ASSAY_OK;
    }
    control_override overrides[2] = {0};
    assay_status status =
        agree_on_status(call, apply_overrides(call, algorithm, segment_bytes, overrides));
    if (status == ASSAY_OK) {
        status = duplicate_with_tuned(call, communicator);
    }
    revert_override(overrides[0]);
    revert_override(overrides[1]);
    if (status == ASSAY_OK) {
        call->services->remember(key, *communicator, free_communicator);
    }
    return status;
}
