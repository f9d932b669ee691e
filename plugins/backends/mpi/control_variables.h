/* Reads the MPI library's control variables (Open MPI's MCA parameters) through MPI_T. Their values
 * are those in effect, whether they came from the environment, a file or the launcher. */
#ifndef MPI_CONTROL_VARIABLES_H
#define MPI_CONTROL_VARIABLES_H

#include <assay/base.h>
#include <mpi.h>

enum { MAX_CONTROL_NAME_BYTES = 128, MAX_CONTROL_TEXT_BYTES = 2048 };

typedef struct control_value {
    char name[MAX_CONTROL_NAME_BYTES];
    char text[MAX_CONTROL_TEXT_BYTES]; /* A string, the name of a choice, or a decimal number. */
    int64_t integer;                   /* 0 for a string. */
    MPI_T_enum choices;
} control_value;

/* Initializes MPI_T until the worker exits. Call it before the other functions. */
bool open_tool_interface(const assay_services *services);

/* Sets only `value->name` and `value->choices`, which is cheaper than reading the value. */
bool describe_control_variable(int index, control_value *value);

/* Returns false unless variable `index` exists and is an integer, a boolean or a string. */
bool read_control_variable(int index, control_value *value);

/* The index of the variable called `name`, or -1. */
int find_control_variable(const char *name);

/* Finds the integer of the choice called `name`, which may differ between versions. */
bool find_control_choice(MPI_T_enum choices, const char *name, int *integer);

/* The same for MPICH, whose choices are listed only in the description of variable `index`, in
 * order, as lines of the form "NAME - text". */
bool find_described_choice(int index, const char *name, int *integer);

#endif
