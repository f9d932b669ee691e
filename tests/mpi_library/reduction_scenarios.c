#include "scenarios.h"

#include <math.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

/* Rank 0 has -1 where the others have 1, which orders differently in an unsigned type. */
#define CHECK_TYPE(T, type)                                                 \
    do {                                                                    \
        const T own = (T)(world_rank == 0 ? -1 : 1);                        \
        const bool is_signed = (T)-1 < 1;                                   \
        T results[3] = {0};                                                 \
        MPI_Allreduce(&own, &results[0], 1, type, MPI_SUM, MPI_COMM_WORLD); \
        MPI_Allreduce(&own, &results[1], 1, type, MPI_MIN, MPI_COMM_WORLD); \
        MPI_Allreduce(&own, &results[2], 1, type, MPI_MAX, MPI_COMM_WORLD); \
        EXPECT(results[0] == (T)(world_size - 2));                          \
        EXPECT(results[1] == (T)(is_signed ? -1 : 1));                      \
        EXPECT(results[2] == (T)(is_signed ? 1 : -1));                      \
    } while (0)

/* 18 calls are served; 7 are forwarded. */
void run_reduction_types(void) {
    CHECK_TYPE(float, MPI_FLOAT);
    CHECK_TYPE(double, MPI_DOUBLE);
    CHECK_TYPE(int, MPI_INT);
    CHECK_TYPE(long, MPI_LONG);
    CHECK_TYPE(int64_t, MPI_INT64_T);
    CHECK_TYPE(unsigned, MPI_UNSIGNED);
    CHECK_TYPE(uint64_t, MPI_UINT64_T);
    CHECK_TYPE(short, MPI_SHORT);
    double parts[2] = {1, 2};
    MPI_Allreduce(MPI_IN_PLACE, parts, 1, MPI_C_DOUBLE_COMPLEX, MPI_SUM, MPI_COMM_WORLD);
    EXPECT(parts[0] == world_size && parts[1] == 2 * world_size);
}

/* Sums that depend on their order, and extrema of signed zeros and NaNs, which depend on the order
 * of the operands. */
void run_identical_bits(void) {
    const int counts[] = {6, 50001};
    const MPI_Op ops[] = {MPI_SUM, MPI_MIN, MPI_MAX};
    for (int call = 0; call < 6; call++) {
        const int count = counts[call / 3];
        const size_t bytes = (size_t)count * sizeof(double);
        double *values = allocate_or_abort(bytes);
        double *first_rank_values = allocate_or_abort(bytes);
        for (int i = 0; i < count; i++) {
            const double choices[] = {
                (world_rank % 2 == 0 ? 1e15 : -1e15) + 0.1 * (i + world_rank) / 3,
                world_rank % 2 == 0 ? 0.0 : -0.0, world_rank == 1 ? NAN : 1.0};
            values[i] = choices[i % 3];
        }
        MPI_Allreduce(MPI_IN_PLACE, values, count, MPI_DOUBLE, ops[call % 3], MPI_COMM_WORLD);
        PMPI_Bcast(memcpy(first_rank_values, values, bytes), count, MPI_DOUBLE, 0, MPI_COMM_WORLD);
        EXPECT(memcmp(values, first_rank_values, bytes) == 0);
        free(values);
        free(first_rank_values);
    }
}

/* Not commutative: the result is the lowest rank's value. The signature is MPI_User_function's. */
/* NOLINTNEXTLINE(readability-non-const-parameter) */
static void select_left_operand(void *left, void *right, int *count, MPI_Datatype *type) {
    (void)type;
    memcpy(right, left, (size_t)*count * sizeof(int));
}

/* 2 calls, both forwarded. */
void run_user_operations(void) {
    MPI_Op op = MPI_OP_NULL;
    int value = 10 + world_rank;
    MPI_Op_create(select_left_operand, false, &op);
    MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_INT, op, MPI_COMM_WORLD);
    MPI_Op_free(&op);
    EXPECT(value == 10);
    int pair[2] = {-world_rank, world_rank};
    MPI_Allreduce(MPI_IN_PLACE, pair, 1, MPI_2INT, MPI_MINLOC, MPI_COMM_WORLD);
    EXPECT(pair[1] == world_size - 1);
}
