/* Accumulators stay in registers while every array is added to them, so each input is read once and
 * the output is written once. */
#include "combine.h"

#if defined(__x86_64__) && !defined(__clang__)
#define WIDE_VECTORS __attribute__((target_clones("avx2", "default")))
#else
#define WIDE_VECTORS
#endif

/* Vectors per step: enough to hide the latency of an addition. */
enum { VECTOR_BYTES = 32, UNROLL_COUNT = 4 };

/* These work on vectors of any width. A comparison gives a mask of integers. */
#define SUM(a, b) ((a) + (b))
#define SELECT(mask, a, b) \
    (__typeof__(a))(((mask) & (__typeof__(mask))(a)) | (~(mask) & (__typeof__(mask))(b)))
#define MINIMUM(a, b) SELECT((b) < (a), b, a)
#define MAXIMUM(a, b) SELECT((b) > (a), b, a)

#define UNROLLED _Pragma("GCC unroll 4")

/* Continues from `offset` in steps of `vectors` vectors of `width` bytes, while a whole step
 * remains. */
#define COMBINE_STEPS(T, OPERATOR, width, vectors)                                           \
    for (; offset + (int64_t)(width) * (vectors) <= bytes;                                   \
         offset += (int64_t)(width) * (vectors)) {                                           \
        typedef T vector __attribute__((vector_size(width), aligned(sizeof(T)), may_alias)); \
        vector accumulators[vectors];                                                        \
        UNROLLED for (int i = 0; i < (vectors); i++) {                                       \
            accumulators[i] = ((const vector *)((const char *)arrays[0] + offset))[i];       \
        }                                                                                    \
        for (int32_t array = 1; array < count; array++) {                                    \
            const vector *values = (const vector *)((const char *)arrays[array] + offset);   \
            UNROLLED for (int i = 0; i < (vectors); i++) {                                   \
                accumulators[i] = OPERATOR(accumulators[i], values[i]);                      \
            }                                                                                \
        }                                                                                    \
        UNROLLED for (int i = 0; i < (vectors); i++) {                                       \
            ((vector *)((char *)out + offset))[i] = accumulators[i];                         \
        }                                                                                    \
    }

#define COMBINER(name, T, OPERATOR)                                                    \
    WIDE_VECTORS static void name(void *out, const void *const *arrays, int32_t count, \
                                  int64_t bytes) {                                     \
        int64_t offset = 0;                                                            \
        COMBINE_STEPS(T, OPERATOR, VECTOR_BYTES, UNROLL_COUNT)                         \
        COMBINE_STEPS(T, OPERATOR, VECTOR_BYTES, 1)                                    \
        COMBINE_STEPS(T, OPERATOR, sizeof(T), 1)                                       \
    }

COMBINER(sum_f32, float, SUM)
COMBINER(min_f32, float, MINIMUM)
COMBINER(max_f32, float, MAXIMUM)
COMBINER(sum_f64, double, SUM)
COMBINER(min_f64, double, MINIMUM)
COMBINER(max_f64, double, MAXIMUM)
COMBINER(sum_i32, uint32_t, SUM)
COMBINER(min_i32, int32_t, MINIMUM)
COMBINER(max_i32, int32_t, MAXIMUM)
COMBINER(sum_i64, uint64_t, SUM)
COMBINER(min_i64, int64_t, MINIMUM)
COMBINER(max_i64, int64_t, MAXIMUM)

combiner *select_combiner(const assay_collective *args) {
    static combiner *const table[][3] = {[ASSAY_I32] = {sum_i32, min_i32, max_i32},
                                         [ASSAY_I64] = {sum_i64, min_i64, max_i64},
                                         [ASSAY_F32] = {sum_f32, min_f32, max_f32},
                                         [ASSAY_F64] = {sum_f64, min_f64, max_f64}};
    return args->operation >= ASSAY_REDUCE ? table[args->type][args->reduction] : NULL;
}
