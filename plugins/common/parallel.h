/* Parallel regions that small inputs bypass. With an `if` clause libgomp still creates a team and
 * makes a system call, and operations generate inputs for nearly every timed call. */
#ifndef COMMON_PARALLEL_H
#define COMMON_PARALLEL_H

#include <stdint.h>

/* Loops over at most this many elements run on one thread. */
enum { PARALLEL_THRESHOLD = 1 << 16 };

/* Runs `call` on every thread if `element_count` exceeds PARALLEL_THRESHOLD, and otherwise on the
 * calling thread alone. The callee divides its work with `omp for nowait` or by thread number. */
#define CALL_IN_PARALLEL(element_count, call)       \
    do {                                            \
        if ((element_count) > PARALLEL_THRESHOLD) { \
            _Pragma("omp parallel") call;           \
        } else {                                    \
            call;                                   \
        }                                           \
    } while (0)

#endif
