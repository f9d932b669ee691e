/* The compute ceiling: independent chains of multiply-adds in the widest vector registers. */
#include "host.h"

#include <math.h>
#include <omp.h>
#include <stdlib.h>

/* Enough chains for two FMA units with a latency of five cycles, and few enough for 16 registers.
 */
enum { CHAIN_COUNT = 12, STEP_COUNT = 1 << 13, PASS_COUNT = 128 };

/* Defines a function that returns the operations that it has executed. Every lane converges to 1.
 */
#define DEFINE_CHAINS(name, attributes, element, bytes, multiply_add)            \
    attributes static double name(void) {                                        \
        typedef element vector __attribute__((vector_size(bytes)));              \
        static volatile element opaque_half = 0.5;                               \
        const vector half = (vector){0} + opaque_half;                           \
        vector chains[CHAIN_COUNT];                                              \
        _Pragma("GCC unroll 16") for (int32_t i = 0; i < CHAIN_COUNT; i++) {     \
            chains[i] = half + opaque_half;                                      \
        }                                                                        \
        for (int32_t step = 0; step < STEP_COUNT; step++) {                      \
            _Pragma("GCC unroll 16") for (int32_t i = 0; i < CHAIN_COUNT; i++) { \
                chains[i] = multiply_add(chains[i], half, half);                 \
            }                                                                    \
        }                                                                        \
        vector sum = {0};                                                        \
        _Pragma("GCC unroll 16") for (int32_t i = 0; i < CHAIN_COUNT; i++) {     \
            sum += chains[i];                                                    \
        }                                                                        \
        double lane_total = 0;                                                   \
        for (size_t lane = 0; lane < sizeof(vector) / sizeof(element); lane++) { \
            lane_total += sum[lane];                                             \
        }                                                                        \
        return 2.0 * STEP_COUNT * lane_total;                                    \
    }

typedef double chain_function(void);

#if defined(__aarch64__)
#include <arm_neon.h>
#define MULTIPLY_ADD_F32(a, b, c) vfmaq_f32(c, a, b)
#define MULTIPLY_ADD_F64(a, b, c) vfmaq_f64(c, a, b)
#else
#define MULTIPLY_ADD_F32(a, b, c) ((a) * (b) + (c))
#define MULTIPLY_ADD_F64 MULTIPLY_ADD_F32
#endif
DEFINE_CHAINS(run_baseline_f32, , float, 16, MULTIPLY_ADD_F32)
DEFINE_CHAINS(run_baseline_f64, , double, 16, MULTIPLY_ADD_F64)

#if defined(__x86_64__)
#include <immintrin.h>
DEFINE_CHAINS(run_avx_f32, __attribute__((target("fma"))), float, 32, _mm256_fmadd_ps)
DEFINE_CHAINS(run_avx_f64, __attribute__((target("fma"))), double, 32, _mm256_fmadd_pd)
DEFINE_CHAINS(run_avx512_f32, __attribute__((target("avx512f"))), float, 64, _mm512_fmadd_ps)
DEFINE_CHAINS(run_avx512_f64, __attribute__((target("avx512f"))), double, 64, _mm512_fmadd_pd)
#endif

static chain_function *select_chains(bool is_double) {
#if defined(__x86_64__)
    if (__builtin_cpu_supports("avx512f")) {
        return is_double ? run_avx512_f64 : run_avx512_f32;
    }
    if (__builtin_cpu_supports("fma")) {
        return is_double ? run_avx_f64 : run_avx_f32;
    }
#endif
    return is_double ? run_baseline_f64 : run_baseline_f32;
}

static int compare_rates(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* The sum of each thread's median rate, which a descheduled pass does not change. Types narrower
 * than f32 are computed in f32. */
double host_measure_flop_rate(assay_device_context *context, assay_type type) {
    chain_function *const run_chains = select_chains(type == ASSAY_F64);
    double total_rate = 0;
#pragma omp parallel reduction(+ : total_rate)
    {
        double rates[PASS_COUNT];
#pragma omp barrier
        for (int32_t pass = 0; pass < PASS_COUNT; pass++) {
            const double start_time = omp_get_wtime();
            const double operation_count = run_chains();
            rates[pass] = operation_count / (omp_get_wtime() - start_time);
        }
        qsort(rates, PASS_COUNT, sizeof *rates, compare_rates);
        total_rate += rates[PASS_COUNT / 2];
    }
    return total_rate * fmin((double)context->capacity / omp_get_max_threads(), 1);
}
