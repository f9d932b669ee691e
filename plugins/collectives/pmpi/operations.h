/* The operations that libassay_mpi serves, by their names in a rules file. */
#ifndef PMPI_OPERATIONS_H
#define PMPI_OPERATIONS_H

#include <assay/collective_args.h>

enum { SERVED_OPERATION_COUNT = ASSAY_REDUCE_SCATTER + 1 };

static inline const char *get_operation_name(int32_t operation) {
    static const char *const names[SERVED_OPERATION_COUNT] = {
        "gather",   "allgather", "allgatherv", "scatter",       "bcast",
        "alltoall", "reduce",    "allreduce",  "reduce_scatter"};
    return names[operation];
}

/* Returns -1 if the library does not serve an operation of that name. */
static inline int32_t find_served_operation(const char *name) {
    int32_t operation = SERVED_OPERATION_COUNT - 1;
    while (operation >= 0 && strcmp(name, get_operation_name(operation)) != 0) {
        operation--;
    }
    return operation;
}

#endif
