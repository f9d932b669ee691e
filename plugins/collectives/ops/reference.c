/* The reference. Each rank generates the other ranks' inputs itself, so no library is trusted. It
 * runs for nearly every timed call, so it does little beyond generating them. */
#include "collective.h"

#include <math.h>

/* Elements reduced at a time, so that the accumulators stay in the L1 cache. */
enum { CHUNK_LENGTH = 1024 };

/* Generates elements first..first+count-1 of the input of `rank`. */
static void generate_input(const assay_problem *problem, int32_t rank, int64_t first, int64_t count,
                           void *values) {
    const collective_traits *traits = ((const collective_state *)problem->state)->traits;
    const assay_collective *args = problem->args;
    const bool is_in_receive = collective_is_in_place(problem, rank) && !traits->from_root;
    const bool gathers = traits->receives_many && !traits->sends_many;
    if (count > 0) {
        assay_fill(problem, is_in_receive ? "receive" : "send", rank,
                   first + (is_in_receive && gathers ? args->displacements[rank] : 0), count,
                   values);
    }
}

/* Reduces input elements first..first+count-1 of all ranks into `output`. A floating-point sum also
 * writes `bounds`, unless that is NULL. */
typedef void chunk_reducer(const assay_problem *problem, int64_t first, int64_t count, void *output,
                           void *bounds);

#define SIMD _Pragma("omp simd")

/* For reductions without rounding. `a` is the result so far and `b` the next rank's element. */
#define EXACT_REDUCER(name, T, expression)                                                     \
    static void name(const assay_problem *problem, int64_t first, int64_t count, void *output, \
                     void *bounds) {                                                           \
        (void)bounds;                                                                          \
        T values[CHUNK_LENGTH];                                                                \
        generate_input(problem, 0, first, count, output);                                      \
        for (int32_t rank = 1; rank < problem->ranks->count; rank++) {                         \
            generate_input(problem, rank, first, count, values);                               \
            SIMD for (int64_t i = 0; i < count; i++) {                                         \
                const T a = ((T *)output)[i];                                                  \
                const T b = values[i];                                                         \
                ((T *)output)[i] = expression;                                                 \
            }                                                                                  \
        }                                                                                      \
    }

#define SUM_REDUCER(name, T, type)                                                             \
    static void name(const assay_problem *problem, int64_t first, int64_t count, void *output, \
                     void *bounds) {                                                           \
        const int32_t rank_count = problem->ranks->count;                                      \
        T values[CHUNK_LENGTH];                                                                \
        double sums[CHUNK_LENGTH];                                                             \
        double magnitudes[CHUNK_LENGTH];                                                       \
        memset(sums, 0, (size_t)count * sizeof *sums);                                         \
        memset(magnitudes, 0, (size_t)count * sizeof *magnitudes);                             \
        for (int32_t rank = 0; rank < rank_count; rank++) {                                    \
            generate_input(problem, rank, first, count, values);                               \
            SIMD for (int64_t i = 0; i < count; i++) {                                         \
                sums[i] += values[i];                                                          \
                magnitudes[i] += fabs((double)values[i]);                                      \
            }                                                                                  \
        }                                                                                      \
        SIMD for (int64_t i = 0; i < count; i++) {                                             \
            ((T *)output)[i] = (T)sums[i];                                                     \
        }                                                                                      \
        if (bounds != NULL) {                                                                  \
            SIMD for (int64_t i = 0; i < count; i++) {                                         \
                ((T *)bounds)[i] = (T)assay_sum_bound(type, rank_count, magnitudes[i]);        \
            }                                                                                  \
        }                                                                                      \
    }

SUM_REDUCER(reduce_sum_f32, float, ASSAY_F32)
SUM_REDUCER(reduce_sum_f64, double, ASSAY_F64)
EXACT_REDUCER(reduce_sum_i32, uint32_t, a + b)
EXACT_REDUCER(reduce_min_f32, float, a < b ? a : b)
EXACT_REDUCER(reduce_min_f64, double, a < b ? a : b)
EXACT_REDUCER(reduce_min_i32, int32_t, a < b ? a : b)
EXACT_REDUCER(reduce_max_f32, float, a > b ? a : b)
EXACT_REDUCER(reduce_max_f64, double, a > b ? a : b)
EXACT_REDUCER(reduce_max_i32, int32_t, a > b ? a : b)

static void reduce_inputs(const assay_problem *problem, const assay_collective *bounds,
                          int64_t first) {
    static chunk_reducer *const reducers[][3] = {
        [ASSAY_I32] = {reduce_sum_i32, reduce_min_i32, reduce_max_i32},
        [ASSAY_F32] = {reduce_sum_f32, reduce_min_f32, reduce_max_f32},
        [ASSAY_F64] = {reduce_sum_f64, reduce_min_f64, reduce_max_f64}};
    const assay_collective *args = problem->args;
    /* NOLINTNEXTLINE(clang-analyzer-core.uninitialized.Assign): `dtype` is one of the three. */
    chunk_reducer *const reduce_chunk = reducers[args->type][args->reduction];
    const int64_t count = assay_collective_count(args);
    const bool has_bounds =
        bounds != NULL && args->reduction == ASSAY_COLLECTIVE_SUM && args->type != ASSAY_I32;
    for (int64_t index = 0; index < count; index += CHUNK_LENGTH) {
        const size_t offset = (size_t)index * assay_type_size(args->type);
        reduce_chunk(
            problem, first + index, count - index < CHUNK_LENGTH ? count - index : CHUNK_LENGTH,
            (char *)args->receive + offset, has_bounds ? (char *)bounds->receive + offset : NULL);
    }
    collective_clear_unspecified(problem, args);
    if (has_bounds) {
        collective_clear_unspecified(problem, bounds);
    }
}

void collective_clear_unspecified(const assay_problem *problem, const void *args) {
    const assay_collective *sizes = problem->args;
    if (sizes->in_place && sizes->extent > sizes->bytes) {
        memset((char *)((const assay_collective *)args)->receive + sizes->bytes, 0,
               (size_t)(sizes->extent - sizes->bytes));
    }
}

void collective_reference(const assay_problem *problem, const void *bounds) {
    const collective_traits *traits = ((const collective_state *)problem->state)->traits;
    const assay_collective *args = problem->args;
    const int32_t own_rank = problem->ranks->rank;
    if ((traits->to_root && own_rank != args->root) || (traits->from_root && args->in_place)) {
        return;
    }
    const int64_t first = traits->sends_many ? own_rank * assay_collective_count(args) : 0;
    if (traits->reduces) {
        reduce_inputs(problem, bounds, first);
    } else if (traits->from_root) {
        generate_input(problem, args->root, first, args->bytes, args->receive);
    } else {
        for (int32_t rank = 0; rank < problem->ranks->count; rank++) {
            generate_input(problem, rank, first, args->counts[rank],
                           (char *)args->receive + args->displacements[rank]);
        }
    }
}
