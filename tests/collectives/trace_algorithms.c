/* For LD_PRELOAD: appends the name of each of Open MPI's algorithms that is called with
 * TRACED_COUNT elements to trace.log. The harness's own messages have other counts. */
#include <dlfcn.h>
#include <stdio.h>
#include <string.h>

enum { TRACED_COUNT = 1234 };

typedef int allgather_function(const void *send, int count, void *send_type, void *receive,
                               int receive_count, void *receive_type, void *communicator,
                               void *module);
typedef int allgatherv_function(const void *send, int count, void *send_type, void *receive,
                                const int *counts, const int *displacements, void *receive_type,
                                void *communicator, void *module);
typedef int allreduce_function(const void *send, void *receive, int count, void *type,
                               void *reduction, void *communicator, void *module);

/* Logs the call, and stores the address of the library's function `name` in `function`. */
static void trace_call(const char *name, int count, void *function) {
    FILE *log = count == TRACED_COUNT ? fopen("trace.log", "a") : NULL;
    if (log) {
        fprintf(log, "%s\n", name + strlen("ompi_coll_base_"));
        fclose(log);
    }
    void *address = dlsym(RTLD_NEXT, name);
    memcpy(function, &address, sizeof address);
}

#define TRACE_ALLGATHER(name)                                                                   \
    __attribute__((visibility("default"))) allgather_function name;                             \
    int name(const void *send, int count, void *send_type, void *receive, int receive_count,    \
             void *receive_type, void *communicator, void *module) {                            \
        allgather_function *next = NULL;                                                        \
        trace_call(#name, count, &next);                                                        \
        return next(send, count, send_type, receive, receive_count, receive_type, communicator, \
                    module);                                                                    \
    }

#define TRACE_ALLGATHERV(name)                                                                 \
    __attribute__((visibility("default"))) allgatherv_function name;                           \
    int name(const void *send, int count, void *send_type, void *receive, const int *counts,   \
             const int *displacements, void *receive_type, void *communicator, void *module) { \
        allgatherv_function *next = NULL;                                                      \
        trace_call(#name, count, &next);                                                       \
        return next(send, count, send_type, receive, counts, displacements, receive_type,      \
                    communicator, module);                                                     \
    }

#define TRACE_ALLREDUCE(name)                                                         \
    __attribute__((visibility("default"))) allreduce_function name;                   \
    int name(const void *send, void *receive, int count, void *type, void *reduction, \
             void *communicator, void *module) {                                      \
        allreduce_function *next = NULL;                                              \
        trace_call(#name, count, &next);                                              \
        return next(send, receive, count, type, reduction, communicator, module);     \
    }

TRACE_ALLGATHER(ompi_coll_base_allgather_intra_basic_linear)
TRACE_ALLGATHER(ompi_coll_base_allgather_intra_bruck)
TRACE_ALLGATHER(ompi_coll_base_allgather_intra_ring)
TRACE_ALLGATHER(ompi_coll_base_allgather_intra_two_procs)
TRACE_ALLGATHERV(ompi_coll_base_allgatherv_intra_bruck)
TRACE_ALLGATHERV(ompi_coll_base_allgatherv_intra_ring)
TRACE_ALLGATHERV(ompi_coll_base_allgatherv_intra_two_procs)
TRACE_ALLREDUCE(ompi_coll_base_allreduce_intra_recursivedoubling)
TRACE_ALLREDUCE(ompi_coll_base_allreduce_intra_ring)
