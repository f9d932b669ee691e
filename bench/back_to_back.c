/* For bench/pipelined: `back_to_back BYTES...` times back-to-back collectives without the harness.
 * It prints the operation, the bytes and the median microseconds of a call on the slowest rank. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum { REPEAT_COUNT = 7, HUGE_PAGE_BYTES = 2 << 20 };
enum { ALLREDUCE, ALLGATHER, BCAST, OPERATION_COUNT };

static double time_loop(int operation, void *send, void *receive, int bytes) {
    const int call_count = bytes <= 8192 ? 1000 : 32;
    MPI_Barrier(MPI_COMM_WORLD);
    const double start_time = MPI_Wtime();
    for (int i = 0; i < call_count; i++) {
        if (operation == ALLREDUCE) {
            MPI_Allreduce(send, receive, bytes / (int)sizeof(float), MPI_FLOAT, MPI_SUM,
                          MPI_COMM_WORLD);
        } else if (operation == ALLGATHER) {
            MPI_Allgather(send, bytes, MPI_BYTE, receive, bytes, MPI_BYTE, MPI_COMM_WORLD);
        } else {
            MPI_Bcast(send, bytes, MPI_BYTE, 0, MPI_COMM_WORLD);
        }
    }
    double seconds = (MPI_Wtime() - start_time) / call_count;
    MPI_Allreduce(MPI_IN_PLACE, &seconds, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
    return seconds;
}

static int compare_times(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* Large buffers get huge pages, like the harness's operands. */
static void *allocate_touched(size_t bytes) {
    void *memory = aligned_alloc(HUGE_PAGE_BYTES, (bytes / HUGE_PAGE_BYTES + 1) * HUGE_PAGE_BYTES);
    if (!memory) {
        abort();
    }
    madvise(memory, bytes, MADV_HUGEPAGE);
    return memset(memory, 0x3F, bytes);
}

int main(int argc, char **argv) {
    static const char *const names[OPERATION_COUNT] = {"allreduce", "allgather", "bcast"};
    int rank = 0;
    int rank_count = 0;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &rank_count);
    for (int index = 0; index < OPERATION_COUNT * (argc - 1); index++) {
        const int operation = index / (argc - 1);
        const int bytes = (int)strtol(argv[1 + index % (argc - 1)], NULL, 10);
        void *send = allocate_touched(bytes);
        void *receive = allocate_touched((size_t)bytes * rank_count);
        double times[REPEAT_COUNT];
        for (int repeat = 0; repeat < REPEAT_COUNT; repeat++) {
            times[repeat] = time_loop(operation, send, receive, bytes);
        }
        qsort(times, REPEAT_COUNT, sizeof *times, compare_times);
        if (rank == 0) {
            printf("%s %d %.4g\n", names[operation], bytes, 1e6 * times[REPEAT_COUNT / 2]);
        }
        free(receive);
        free(send);
    }
    return MPI_Finalize();
}
