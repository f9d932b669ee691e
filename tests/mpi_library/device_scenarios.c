/* Device pointers on rank 1 only. The mock device memory faults on any access, except inside the
 * two functions that this file overrides to imitate a CUDA-aware MPI. */
#include "scenarios.h"

#include <dlfcn.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum { DEVICE_BYTES = 1 << 20 };

static int *device_memory;

static void set_device_access(int protection) {
    EXPECT(device_memory == NULL || mprotect(device_memory, DEVICE_BYTES, protection) == 0);
}

/* Stores the address of MPI's own function `name` in `function`, and allows access. */
static void enter_mpi(const char *name, void *function) {
    const void *address = dlsym(RTLD_NEXT, name);
    memcpy(function, (const void *)&address, sizeof address);
    set_device_access(PROT_READ | PROT_WRITE);
}

int PMPI_Sendrecv(const void *sendbuf, int sendcount, MPI_Datatype sendtype, int dest, int sendtag,
                  void *recvbuf, int recvcount, MPI_Datatype recvtype, int source, int recvtag,
                  MPI_Comm comm, MPI_Status *status) {
    __typeof__(PMPI_Sendrecv) *next = NULL;
    enter_mpi("PMPI_Sendrecv", (void *)&next);
    const int error = next(sendbuf, sendcount, sendtype, dest, sendtag, recvbuf, recvcount,
                           recvtype, source, recvtag, comm, status);
    set_device_access(PROT_NONE);
    return error;
}

int PMPI_Allreduce(const void *sendbuf, void *recvbuf, int count, MPI_Datatype datatype, MPI_Op op,
                   MPI_Comm comm) {
    __typeof__(PMPI_Allreduce) *next = NULL;
    enter_mpi("PMPI_Allreduce", (void *)&next);
    const int error = next(sendbuf, recvbuf, count, datatype, op, comm);
    set_device_access(PROT_NONE);
    return error;
}

static void check_allreduce(int *values, int count, bool is_in_place) {
    int *input = is_in_place ? values : values + count;
    set_device_access(PROT_READ | PROT_WRITE);
    for (int i = 0; i < count; i++) {
        input[i] = i + world_rank;
    }
    set_device_access(PROT_NONE);
    MPI_Allreduce(is_in_place ? MPI_IN_PLACE : input, values, count, MPI_INT, MPI_MAX,
                  MPI_COMM_WORLD);
    set_device_access(PROT_READ | PROT_WRITE);
    for (int i = 0; i < count; i++) {
        EXPECT(values[i] == i + world_size - 1);
    }
}

/* 3 calls are served, and the long one is forwarded. The application loads the driver after the
 * first. */
void run_device_memory(void) {
    repeat_allreduce(MPI_COMM_WORLD, 1);
    int *values =
        mmap(NULL, DEVICE_BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    uintptr_t *range = dlsym(dlopen("libcuda.so.1", RTLD_NOW), "mock_device_memory");
    if (values == MAP_FAILED || range == NULL) {
        abort();
    }
    if (world_rank == 1) {
        device_memory = values;
        range[0] = (uintptr_t)values;
        range[1] = range[0] + DEVICE_BYTES;
    }
    check_allreduce(values, 100, false);
    check_allreduce(values, 100, true);
    check_allreduce(values, 100000, false);
}
