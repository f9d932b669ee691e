/* An ordinary MPI application: back-to-back collectives on rotating buffers.
 *
 *     mpi_loop SECONDS OPERATION,... BYTES,...
 *
 * It prints "OPERATION RANKS BYTES MICROSECONDS" for each case, which it times for about SECONDS:
 * the median over batches of the slowest rank's time per call. See bench/mpi-library. */
#include <mpi.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { BUFFER_COUNT = 4, BATCH_COUNT = 5 };

typedef struct loop_case {
    int rank;
    int rank_count;
    int bytes;
    int *counts; /* For allgatherv: they increase with the rank, and their mean is `bytes`. */
    int *displacements;
    MPI_Comm duplicate;
    char *inputs[BUFFER_COUNT];
    char *outputs[BUFFER_COUNT];
} loop_case;

typedef void collective(const loop_case *self, char *input, char *output);

static void call_gather(const loop_case *self, char *input, char *output) {
    MPI_Gather(input, self->bytes, MPI_BYTE, output, self->bytes, MPI_BYTE, 0, MPI_COMM_WORLD);
}

static void call_allgather(const loop_case *self, char *input, char *output) {
    MPI_Allgather(input, self->bytes, MPI_BYTE, output, self->bytes, MPI_BYTE, MPI_COMM_WORLD);
}

static void call_allgatherv(const loop_case *self, char *input, char *output) {
    MPI_Allgatherv(input, self->counts[self->rank], MPI_BYTE, output, self->counts,
                   self->displacements, MPI_BYTE, MPI_COMM_WORLD);
}

static void call_bcast(const loop_case *self, char *input, char *output) {
    MPI_Bcast(self->rank == 0 ? input : output, self->bytes, MPI_BYTE, 0, MPI_COMM_WORLD);
}

static void call_allreduce(const loop_case *self, char *input, char *output) {
    MPI_Allreduce(input, output, self->bytes / (int)sizeof(float), MPI_FLOAT, MPI_SUM,
                  MPI_COMM_WORLD);
}

/* An empty call returns at once, and libassay_mpi forwards it only after examining all arguments.
 */
static void call_empty(const loop_case *self, char *input, char *output) {
    MPI_Allreduce(input, output, 0, MPI_FLOAT, MPI_SUM, self->duplicate);
}

static collective *find_collective(const char *name) {
    static const struct {
        const char *name;
        collective *function;
    } table[] = {{"gather", call_gather},         {"allgather", call_allgather},
                 {"allgatherv", call_allgatherv}, {"bcast", call_bcast},
                 {"allreduce", call_allreduce},   {"empty", call_empty}};
    for (size_t i = 0; i < sizeof table / sizeof *table; i++) {
        if (strcmp(table[i].name, name) == 0) {
            return table[i].function;
        }
    }
    (void)fprintf(stderr, "mpi_loop: unknown operation '%s'\n", name);
    exit(EXIT_FAILURE);
}

static void *allocate_touched(size_t bytes) {
    void *memory = malloc(bytes + 1);
    if (memory == NULL) {
        perror("mpi_loop");
        exit(EXIT_FAILURE);
    }
    return memset(memory, 0x3c, bytes);
}

/* Returns the seconds per call. */
static double time_batch(const loop_case *self, collective *function, long call_count) {
    MPI_Barrier(MPI_COMM_WORLD);
    const double start = MPI_Wtime();
    for (long call = 0; call < call_count; call++) {
        function(self, self->inputs[call % BUFFER_COUNT], self->outputs[call % BUFFER_COUNT]);
    }
    double seconds = MPI_Wtime() - start;
    MPI_Allreduce(MPI_IN_PLACE, &seconds, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
    return seconds / (double)call_count;
}

static int compare_doubles(const void *left, const void *right) {
    const double difference = *(const double *)left - *(const double *)right;
    return (difference > 0) - (difference < 0);
}

static double time_case(loop_case *self, collective *function, double seconds) {
    for (int rank = 0, offset = 0; rank < self->rank_count; offset += self->counts[rank++]) {
        self->counts[rank] = (int)(2L * self->bytes * (rank + 1) / (self->rank_count + 1));
        self->displacements[rank] = offset;
    }
    long call_count = BUFFER_COUNT;
    while (2 * (double)call_count * time_batch(self, function, call_count) <
           seconds / BATCH_COUNT) {
        call_count *= 2;
    }
    double times[BATCH_COUNT];
    for (int batch = 0; batch < BATCH_COUNT; batch++) {
        times[batch] = time_batch(self, function, call_count);
    }
    qsort(times, BATCH_COUNT, sizeof *times, compare_doubles);
    return times[BATCH_COUNT / 2];
}

static void run_size(loop_case *self, const char *operations, double seconds) {
    for (int i = 0; i < BUFFER_COUNT; i++) {
        self->inputs[i] = allocate_touched(2 * (size_t)self->bytes);
        self->outputs[i] = allocate_touched((size_t)self->rank_count * (size_t)self->bytes);
    }
    char *names = strdup(operations);
    for (char *remaining = names; remaining != NULL;) {
        const char *name = strsep(&remaining, ",");
        const double microseconds = 1e6 * time_case(self, find_collective(name), seconds);
        if (self->rank == 0) {
            printf("%s %d %d %.4f\n", name, self->rank_count, self->bytes, microseconds);
        }
    }
    free(names);
    for (int i = 0; i < BUFFER_COUNT; i++) {
        free(self->inputs[i]);
        free(self->outputs[i]);
    }
}

int main(int argument_count, char **arguments) {
    loop_case self = {0};
    if (argument_count != 4) {
        (void)fputs("usage: mpi_loop SECONDS OPERATION,... BYTES,...\n", stderr);
        return EXIT_FAILURE;
    }
    MPI_Init(NULL, NULL);
    MPI_Comm_rank(MPI_COMM_WORLD, &self.rank);
    MPI_Comm_size(MPI_COMM_WORLD, &self.rank_count);
    MPI_Comm_dup(MPI_COMM_WORLD, &self.duplicate);
    self.counts = allocate_touched(2 * (size_t)self.rank_count * sizeof(int));
    self.displacements = self.counts + self.rank_count;
    for (char *remaining = arguments[3]; remaining != NULL;) {
        self.bytes = (int)strtol(strsep(&remaining, ","), NULL, 10);
        run_size(&self, arguments[2], strtod(arguments[1], NULL));
    }
    free(self.counts);
    MPI_Comm_free(&self.duplicate);
    return MPI_Finalize();
}
