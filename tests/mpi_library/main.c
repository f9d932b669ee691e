#include "scenarios.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int world_rank;
int world_size;

void expect_true(bool condition, const char *text, const char *file, int line) {
    if (!condition) {
        (void)fprintf(stderr, "%s:%d: false on rank %d: %s\n", file, line, world_rank, text);
        MPI_Abort(MPI_COMM_WORLD, EXIT_FAILURE);
    }
}

void *allocate_or_abort(size_t bytes) {
    void *memory = calloc(bytes + 1, 1);
    if (memory == NULL) {
        abort();
    }
    return memory;
}

void repeat_allreduce(MPI_Comm communicator, int call_count) {
    int rank = 0;
    int size = 0;
    MPI_Comm_rank(communicator, &rank);
    MPI_Comm_size(communicator, &size);
    for (int call = 0; call < call_count; call++) {
        int sum = rank + call;
        MPI_Allreduce(MPI_IN_PLACE, &sum, 1, MPI_INT, MPI_SUM, communicator);
        EXPECT(sum == size * (size - 1) / 2 + size * call);
    }
}

#define SCENARIO_ROW(name) {#name, run_##name},
static const struct {
    const char *name;
    void (*run)(void);
} scenarios[] = {SCENARIOS(SCENARIO_ROW)};

int main(int argument_count, char **arguments) {
    int thread_level = 0;
    MPI_Init_thread(NULL, NULL, MPI_THREAD_MULTIPLE, &thread_level);
    MPI_Comm_rank(MPI_COMM_WORLD, &world_rank);
    MPI_Comm_size(MPI_COMM_WORLD, &world_size);
    EXPECT(thread_level == MPI_THREAD_MULTIPLE);
    for (int argument = 1; argument < argument_count; argument++) {
        bool is_known = false;
        for (size_t i = 0; i < sizeof scenarios / sizeof *scenarios; i++) {
            if (strcmp(scenarios[i].name, arguments[argument]) == 0) {
                is_known = true;
                scenarios[i].run();
            }
        }
        EXPECT(is_known);
    }
    return MPI_Finalize();
}
