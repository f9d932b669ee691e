/* Communicators, threads, progress and error handlers. */
#include "scenarios.h"

#include <dlfcn.h>
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

static int count_shared_windows(void) {
    char line[512];
    int count = 0;
    FILE *maps = fopen("/proc/self/maps", "r");
    while (maps != NULL && fgets(line, sizeof line, maps) != NULL) {
        count += strstr(line, "memfd:assay-shm") != NULL;
    }
    EXPECT(maps != NULL && fclose(maps) == 0);
    return count;
}

/* NOLINTNEXTLINE(readability-non-const-parameter): the signature is MPI's. */
static int reject_copy(MPI_Comm communicator, int key, void *state, void *value, void *copy,
                       int *is_copied) {
    (void)communicator, (void)key, (void)state, (void)value, (void)copy, (void)is_copied;
    EXPECT(false);
    return MPI_SUCCESS;
}

static int reduce_on_delete(MPI_Comm communicator, int key, void *value, void *state) {
    (void)key, (void)value, (void)state;
    repeat_allreduce(communicator == MPI_COMM_SELF ? MPI_COMM_WORLD : communicator, 1);
    return MPI_SUCCESS;
}

static void set_reducing_attribute(MPI_Comm communicator) {
    int key = MPI_KEYVAL_INVALID;
    MPI_Comm_create_keyval(reject_copy, reduce_on_delete, &key, NULL);
    MPI_Comm_set_attr(communicator, key, NULL);
    MPI_Comm_free_keyval(&key);
}

/* Successive communicators have different members and orders, and may reuse one handle. */
void run_communicator_release(void) {
    const int initial_count = count_shared_windows();
    for (int excluded = 0; excluded <= world_size; excluded++) {
        MPI_Comm communicator = MPI_COMM_NULL;
        MPI_Comm_split(MPI_COMM_WORLD, world_rank == excluded,
                       excluded % 2 == 0 ? world_rank : -world_rank, &communicator);
        set_reducing_attribute(communicator);
        repeat_allreduce(communicator, WARM_UP_CALLS);
        EXPECT(count_shared_windows() == initial_count + (world_rank != excluded));
        MPI_Comm_free(&communicator);
        EXPECT(count_shared_windows() == initial_count);
    }
}

void run_communicator_limit(void) {
    enum { COMMUNICATOR_COUNT = 34, MAX_WINDOWS = 32 };
    MPI_Comm communicators[COMMUNICATOR_COUNT];
    for (int i = 0; i < COMMUNICATOR_COUNT; i++) {
        MPI_Comm_dup(MPI_COMM_WORLD, &communicators[i]);
        repeat_allreduce(communicators[i], WARM_UP_CALLS);
    }
    EXPECT(count_shared_windows() == MAX_WINDOWS);
    for (int i = 0; i < COMMUNICATOR_COUNT; i++) {
        MPI_Comm_free(&communicators[i]);
    }
}

/* 2 * WARM_UP_CALLS calls, all forwarded. */
void run_intercommunicator(void) {
    MPI_Comm local = MPI_COMM_NULL;
    MPI_Comm bridge = MPI_COMM_NULL;
    const bool is_first = world_rank == 0;
    MPI_Comm_split(MPI_COMM_WORLD, is_first, 0, &local);
    MPI_Intercomm_create(local, 0, MPI_COMM_WORLD, is_first, 0, &bridge);
    for (int call = 0; call < WARM_UP_CALLS; call++) {
        const int one = 1;
        int value = 0;
        MPI_Allreduce(&one, &value, 1, MPI_INT, MPI_SUM, bridge);
        EXPECT(value == (is_first ? world_size - 1 : 1));
        MPI_Bcast(&value, 1, MPI_INT, is_first ? MPI_ROOT : 0, bridge);
        EXPECT(value == world_size - 1);
    }
    MPI_Comm_free(&bridge);
    MPI_Comm_free(&local);
}

/* Rank 0 starts a duplication before the collectives, and the others after them. */
void run_pending_idup(void) {
    MPI_Comm communicator = MPI_COMM_NULL;
    MPI_Comm duplicate = MPI_COMM_NULL;
    MPI_Request request = MPI_REQUEST_NULL;
    MPI_Comm_dup(MPI_COMM_WORLD, &communicator);
    if (world_rank != 0) {
        repeat_allreduce(communicator, WARM_UP_CALLS);
    }
    MPI_Comm_idup(MPI_COMM_WORLD, &duplicate, &request);
    if (world_rank == 0) {
        repeat_allreduce(communicator, WARM_UP_CALLS);
    }
    /* NOLINTNEXTLINE(clang-analyzer-optin.mpi.MPI-Checker): it does not know MPI_Comm_idup. */
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    MPI_Comm_free(&duplicate);
    MPI_Comm_free(&communicator);
}

static void *reduce_in_thread(void *communicator) {
    repeat_allreduce(*(MPI_Comm *)communicator, 100);
    MPI_Comm_free(communicator);
    return NULL;
}

/* 300 calls. The threads start in a different order on each rank. */
void run_threads(void) {
    enum { THREAD_COUNT = 3 };
    MPI_Comm communicators[THREAD_COUNT];
    pthread_t threads[THREAD_COUNT];
    for (int i = 0; i < THREAD_COUNT; i++) {
        MPI_Comm_dup(MPI_COMM_WORLD, &communicators[i]);
    }
    for (int i = 0; i < THREAD_COUNT; i++) {
        EXPECT(pthread_create(&threads[i], NULL, reduce_in_thread,
                              &communicators[(i + world_rank) % THREAD_COUNT]) == 0);
    }
    for (int i = 0; i < THREAD_COUNT; i++) {
        EXPECT(pthread_join(threads[i], NULL) == 0);
    }
}

/* Rank 1 reaches the collective only after rank 0, which waits in it, has matched its message. */
void run_progress(void) {
    enum { BYTES = 1 << 20 };
    char *message = allocate_or_abort(BYTES);
    repeat_allreduce(MPI_COMM_WORLD, 1);
    if (world_rank == 0) {
        MPI_Request request = MPI_REQUEST_NULL;
        MPI_Irecv(message, BYTES, MPI_BYTE, MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &request);
        repeat_allreduce(MPI_COMM_WORLD, 1);
        repeat_allreduce(MPI_COMM_WORLD, 1);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
        EXPECT(message[BYTES - 1] == 1);
    } else {
        repeat_allreduce(MPI_COMM_WORLD, 1);
        if (world_rank == 1) {
            MPI_Ssend(memset(message, 1, BYTES), BYTES, MPI_BYTE, 0, 0, MPI_COMM_WORLD);
        }
        repeat_allreduce(MPI_COMM_WORLD, 1);
    }
    free(message);
}

static atomic_bool is_waiting_for_yield;

/* Sends rank 1 a message when libassay_mpi yields. */
__attribute__((visibility("default"))) int sched_yield(void) {
    Dl_info caller;
    if (is_waiting_for_yield && dladdr(__builtin_return_address(0), &caller) != 0 &&
        strstr(caller.dli_fname, "libassay_mpi") != NULL) {
        is_waiting_for_yield = false;
        MPI_Send(NULL, 0, MPI_BYTE, 1, 0, MPI_COMM_WORLD);
    }
    return (int)syscall(SYS_sched_yield);
}

/* Rank 1 reaches the collective only after rank 0 has yielded its CPU in it. */
void run_yield(void) {
    repeat_allreduce(MPI_COMM_WORLD, 1);
    is_waiting_for_yield = world_rank == 0;
    if (world_rank == 1) {
        MPI_Recv(NULL, 0, MPI_BYTE, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    }
    repeat_allreduce(MPI_COMM_WORLD, 1);
}

static int handler_call_count;

/* NOLINTNEXTLINE(readability-non-const-parameter): the signature is MPI's. */
static void count_error(MPI_Comm *communicator, int *error, ...) {
    EXPECT(*communicator == MPI_COMM_WORLD && *error != MPI_SUCCESS);
    handler_call_count++;
}

static void expect_error(int error, int expected_class) {
    int error_class = MPI_SUCCESS;
    MPI_Error_class(error, &error_class);
    EXPECT(error_class == expected_class);
    EXPECT(handler_call_count == 1);
    handler_call_count = 0;
}

void run_errors(void) {
    MPI_Errhandler handler = MPI_ERRHANDLER_NULL;
    MPI_Datatype uncommitted = MPI_DATATYPE_NULL;
    double values[4] = {0};
    MPI_Comm_create_errhandler(count_error, &handler);
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, handler);
    MPI_Type_vector(2, 1, 2, MPI_INT, &uncommitted);
    if (world_rank == 0) {
        expect_error(MPI_Bcast(values, -1, MPI_INT, 0, MPI_COMM_WORLD), MPI_ERR_COUNT);
    }
    expect_error(MPI_Bcast(values, 1, MPI_INT, world_size, MPI_COMM_WORLD), MPI_ERR_ROOT);
    expect_error(MPI_Bcast(values, 1, MPI_DATATYPE_NULL, 0, MPI_COMM_WORLD), MPI_ERR_TYPE);
    expect_error(MPI_Bcast(values, 1, uncommitted, 0, MPI_COMM_WORLD), MPI_ERR_TYPE);
    expect_error(MPI_Bcast(values, 1, MPI_INT, 0, MPI_COMM_NULL), MPI_ERR_COMM);
    expect_error(MPI_Allreduce(values, values + 1, 1, MPI_DOUBLE, MPI_BAND, MPI_COMM_WORLD),
                 MPI_ERR_OP);
    expect_error(MPI_Allreduce(values, MPI_IN_PLACE, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD),
                 MPI_ERR_BUFFER);
    repeat_allreduce(MPI_COMM_WORLD, 1);
    MPI_Type_free(&uncommitted);
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_ARE_FATAL);
    MPI_Errhandler_free(&handler);
}

/* Rank 0 makes its last call inside MPI_Finalize, and the others before it. */
void run_finalize_callback(void) {
    if (world_rank == 0) {
        set_reducing_attribute(MPI_COMM_SELF);
    } else {
        repeat_allreduce(MPI_COMM_WORLD, 1);
    }
}
