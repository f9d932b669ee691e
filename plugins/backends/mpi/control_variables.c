#include "control_variables.h"

#include <inttypes.h>
#include <stdlib.h>

static void close_tool_interface(void *marker) {
    free(marker);
    (void)MPI_T_finalize();
}

/* MPI_T_init_thread loads every component, so a worker calls it once. */
bool open_tool_interface(const assay_services *services) {
    static const char key[] = "mpi.tool_interface";
    int provided = 0;
    if (services->recall(key) == NULL) {
        if (MPI_T_init_thread(MPI_THREAD_SINGLE, &provided) != MPI_SUCCESS) {
            return false;
        }
        services->remember(key, malloc(1), close_tool_interface);
    }
    return true;
}

int find_control_variable(const char *name) {
    int index = -1;
    return MPI_T_cvar_get_index(name, &index) == MPI_SUCCESS ? index : -1;
}

static bool get_variable_info(int index, control_value *value, MPI_Datatype *type) {
    int name_length = sizeof value->name;
    return index >= 0 &&
           MPI_T_cvar_get_info(index, value->name, &name_length, NULL, type, &value->choices, NULL,
                               NULL, NULL, NULL) == MPI_SUCCESS;
}

bool describe_control_variable(int index, control_value *value) {
    MPI_Datatype type = MPI_DATATYPE_NULL;
    return get_variable_info(index, value, &type);
}

/* Reads choice `index` of `choices`. Returns false past the last one. */
static bool get_choice(MPI_T_enum choices, int index, char name[MAX_CONTROL_NAME_BYTES],
                       int *integer) {
    int length = MAX_CONTROL_NAME_BYTES;
    return choices != MPI_T_ENUM_NULL &&
           MPI_T_enum_get_item(choices, index, integer, name, &length) == MPI_SUCCESS;
}

bool find_control_choice(MPI_T_enum choices, const char *name, int *integer) {
    char candidate[MAX_CONTROL_NAME_BYTES];
    for (int index = 0; get_choice(choices, index, candidate, integer); index++) {
        if (strcmp(candidate, name) == 0) {
            return true;
        }
    }
    return false;
}

bool find_described_choice(int index, const char *name, int *integer) {
    char description[MAX_CONTROL_TEXT_BYTES] = "";
    int length = sizeof description;
    if (index < 0 || MPI_T_cvar_get_info(index, NULL, NULL, NULL, NULL, NULL, description, &length,
                                         NULL, NULL) != MPI_SUCCESS) {
        return false;
    }
    *integer = 0;
    for (const char *line = strchr(description, '\n'); line != NULL; line = strchr(line, '\n')) {
        line++;
        const size_t name_length = strcspn(line, " \n");
        if (line[name_length + strspn(line + name_length, " ")] != '-') {
            continue;
        }
        if (name_length == strlen(name) && strncmp(line, name, name_length) == 0) {
            return true;
        }
        ++*integer;
    }
    return false;
}

static void format_integer(control_value *value) {
    int integer = 0;
    for (int index = 0; get_choice(value->choices, index, value->text, &integer); index++) {
        if (integer == value->integer) {
            return;
        }
    }
    (void)snprintf(value->text, sizeof value->text, "%" PRId64, value->integer);
}

bool read_control_variable(int index, control_value *value) {
    MPI_Datatype type = MPI_DATATYPE_NULL;
    MPI_T_cvar_handle handle = MPI_T_CVAR_HANDLE_NULL;
    int count = 0;
    *value = (control_value){0};
    if (!get_variable_info(index, value, &type) || type == MPI_DOUBLE ||
        MPI_T_cvar_handle_alloc(index, NULL, &handle, &count) != MPI_SUCCESS) {
        return false;
    }
    /* Open MPI copies a string of any length, whatever `count` says. Linux limits a variable of
     * the environment to 128 KiB. */
    static union {
        char text[(128 << 10) + 1];
        bool boolean;
        int int32;
        int64_t int64;
    } buffer;
    buffer.int64 = 0;
    const bool is_read = MPI_T_cvar_read(handle, &buffer) == MPI_SUCCESS;
    (void)MPI_T_cvar_handle_free(&handle);
    if (type == MPI_CHAR) {
        (void)snprintf(value->text, sizeof value->text, "%.*s", (int)sizeof value->text - 1,
                       buffer.text);
        return is_read;
    }
    if (type == MPI_C_BOOL) {
        value->integer = buffer.boolean;
    } else {
        value->integer = type == MPI_INT || type == MPI_UNSIGNED ? buffer.int32 : buffer.int64;
    }
    format_integer(value);
    return is_read;
}
