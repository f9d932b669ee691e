#include "library.h"

#include "communicator.h"

#include <inttypes.h>
#include <pthread.h>
#include <stdlib.h>

library_state library;

void print_message(const char *format, ...) {
    char text[1024];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    (void)fprintf(stderr, "assay_mpi: %s\n", text);
}

static void load_rules(void) {
    const char *path = getenv("ASSAY_MPI_RULES");
    assay_reason reason;
    if (path == NULL || *path == '\0' || rule_set_load(&library.rules, path, &reason) == ASSAY_OK) {
        return;
    }
    library.has_invalid_rules = true;
    if (library.world_rank == 0) {
        print_message("ASSAY_MPI_RULES=%s: %s; all calls are forwarded", path, reason.text);
    }
}

static void read_statistics_setting(void) {
    const char *value = getenv("ASSAY_MPI_STATS");
    if (value == NULL || *value == '\0' || strcmp(value, "0") == 0) {
        return;
    }
    library.prints_statistics = library.world_rank == 0 || strcmp(value, "all") == 0;
    if (library.world_rank == 0 && strcmp(value, "all") != 0 && strcmp(value, "1") != 0) {
        print_message("ASSAY_MPI_STATS must be 0, 1 or all (got '%s'); using 1", value);
    }
}

static void initialize_once(void) {
    (void)PMPI_Comm_rank(MPI_COMM_WORLD, &library.world_rank);
    load_rules();
    read_statistics_setting();
    initialize_communicators();
    atomic_store_explicit(&library.is_ready, true, memory_order_release);
}

bool library_initialize(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    int is_initialized = 0;
    int is_finalized = 0;
    (void)PMPI_Initialized(&is_initialized);
    (void)PMPI_Finalized(&is_finalized);
    return is_initialized && !is_finalized && pthread_once(&once, initialize_once) == 0;
}

static void print_counts(const char *name, const uint64_t counts[METHOD_COUNT]) {
    print_message("rank=%d op=%s served=%" PRIu64 " forwarded=%" PRIu64 " shm=%" PRIu64
                  " p2p=%" PRIu64,
                  library.world_rank, name, counts[METHOD_SHM] + counts[METHOD_P2P],
                  counts[METHOD_FORWARD], counts[METHOD_SHM], counts[METHOD_P2P]);
}

static void print_statistics(void) {
    uint64_t totals[METHOD_COUNT] = {0};
    for (int32_t operation = 0; operation < SERVED_OPERATION_COUNT; operation++) {
        uint64_t counts[METHOD_COUNT];
        bool was_called = false;
        for (int method = 0; method < METHOD_COUNT; method++) {
            counts[method] = library.call_counts[operation][method];
            totals[method] += counts[method];
            was_called |= counts[method] > 0;
        }
        if (was_called) {
            print_counts(get_operation_name(operation), counts);
        }
    }
    print_counts("total", totals);
}

/* Attribute callbacks may call collectives inside PMPI_Finalize, so those are still served. */
int library_finalize(void) {
    const bool was_ready = library_ensure_ready();
    const int error = PMPI_Finalize();
    library.is_ready = false;
    if (was_ready && library.prints_statistics) {
        print_statistics();
    }
    return error;
}
