/* The process-wide state of libassay_mpi. It is initialized by the first intercepted call, so the
 * library does not depend on how MPI was initialized. */
#ifndef PMPI_LIBRARY_H
#define PMPI_LIBRARY_H

#include "rules.h"

#include <stdatomic.h>

typedef struct library_state {
    atomic_bool is_ready; /* From initialization until MPI_Finalize returns. */
    int world_rank;
    rule_set rules;
    bool has_invalid_rules;
    bool prints_statistics;
    atomic_bool has_started_idup; /* The process has called MPI_Comm_idup. */
    _Atomic uint64_t call_counts[SERVED_OPERATION_COUNT][METHOD_COUNT];
} library_state;

extern __attribute__((visibility("hidden"))) library_state library;

/* Returns false if MPI is not initialized, or is finalized. */
bool library_initialize(void);

/* Calls PMPI_Finalize and prints the statistics. */
int library_finalize(void);

/* Writes one line to standard error. */
__attribute__((format(printf, 1, 2))) void print_message(const char *format, ...);

static inline bool library_ensure_ready(void) {
    return atomic_load_explicit(&library.is_ready, memory_order_acquire) || library_initialize();
}

static inline void count_call(int32_t operation, call_method method) {
    if (library.prints_statistics) {
        atomic_fetch_add_explicit(&library.call_counts[operation][method], 1, memory_order_relaxed);
    }
}

#endif
